local t = require('support')

-- No skill is open, so the command has to start the server.
local request = 'why is this SQL query so slow'
vim.cmd.SkillRank(request)
t.await('the ranking', function()
  return vim.bo.buftype == 'quickfix'
end)
local rows = vim.split(t.text(0), '\n')
t.equal(#rows, 5)
assert(rows[1]:match('^ *%d+%% sql%-tuning '), rows[1])
t.contains(vim.w.quickfix_title, request)

vim.cmd.cfirst()
t.equal(vim.fn.expand('%:.'), 'sql-tuning/SKILL.md')
t.contains(vim.api.nvim_get_current_line(), 'description:')

local file = 'sql-tuning/evals/eval_queries.json'
local function save(command, query)
  vim.cmd(command .. ' ' .. query)
  t.await('the saved test', function()
    return vim.uv.fs_stat(file) and table.concat(vim.fn.readfile(file)):find(query, 1, true)
  end)
end
save('SkillSaveTest', request)
save('SkillSaveTest!', 'bake a cake')
t.equal(vim.json.decode(table.concat(vim.fn.readfile(file))), {
  { query = request, should_trigger = true },
  { query = 'bake a cake', should_trigger = false },
})

vim.cmd.SkillListing('codex')
t.await('the listing', function()
  return t.text(0):find('What Codex lists', 1, true)
end)
t.equal(#vim.lsp.get_clients(), 1)

vim.cmd.edit('sql-tuning/SKILL.md')
vim.cmd.SkillAudit()
t.await('the audit', function()
  return vim.startswith(t.text(0), '# Audit')
end)
t.finish()
