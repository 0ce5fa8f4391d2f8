--- Enables the server and adds the commands.

local M = {}

--- The commands that work on the open skill.
local TOOLS = {
  { name = 'SkillVerify', command = 'verify', desc = 'Ask a real model about this skill' },
  { name = 'SkillRewrite', command = 'rewrite', desc = "Rewrite this skill's description" },
  { name = 'SkillDraftTests', command = 'draftTests', desc = "Draft this skill's trigger tests" },
  { name = 'SkillAudit', command = 'audit', desc = 'Show why this skill misses or misfires' },
  { name = 'SkillReview', command = 'review', desc = "Show this skill's quality review" },
}

--- Those in which, with `!`, a real model writes.
local CAN_USE_MODEL = { rewrite = true, draftTests = true, review = true }

---@param config? vim.lsp.Config Laid over the defaults, as by `vim.lsp.config`.
function M.setup(config)
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.notify('skill-analyzer needs Neovim 0.11 or later', vim.log.levels.ERROR)
  end
  vim.lsp.config('skill_analyzer', config or {})
  vim.lsp.enable('skill_analyzer')

  vim.api.nvim_create_user_command('SkillRank', function(call)
    require('skill-analyzer.commands').rank(call.args, call.bang)
  end, {
    nargs = '+',
    bang = true,
    desc = 'List the skills by their chance of winning a request (with !, ask a real model)',
  })

  for _, tool in ipairs(TOOLS) do
    vim.api.nvim_create_user_command(tool.name, function(call)
      local command = call.bang and tool.command .. 'WithModel' or tool.command
      require('skill-analyzer.commands').on_skill(command)
    end, { desc = tool.desc, bang = CAN_USE_MODEL[tool.command] })
  end

  vim.api.nvim_create_user_command('SkillListing', function(call)
    require('skill-analyzer.commands').listing(call.args)
  end, { nargs = '?', desc = 'Show what a host lists to its model' })

  vim.api.nvim_create_user_command('SkillSaveTest', function(call)
    require('skill-analyzer.commands').save_test(call.args, not call.bang)
  end, {
    nargs = '+',
    bang = true,
    desc = 'Save a request that should trigger this skill (with !, that should not)',
  })
end

return M
