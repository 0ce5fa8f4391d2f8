local t = require('support')

vim.cmd.edit('pr-review/SKILL.md')
local own, rival = vim.api.nvim_get_current_buf(), vim.fn.bufadd('security-audit/SKILL.md')
t.settle('ready')

local function overlap(buf)
  return vim.iter(t.warnings(buf)):find(function(found)
    return found.code == 'overlap'
  end)
end

-- The rival's file is not open, and has its squiggle all the same.
t.await('both squiggles', function()
  return overlap(own) and overlap(rival)
end)
t.contains(overlap(own).message, 'security-audit')
t.contains(overlap(rival).message, 'pr-review')

t.await('the code lens', function()
  vim.cmd.redraw()
  local marks = vim.api.nvim_buf_get_extmarks(own, -1, 0, -1, { details = true })
  return vim.inspect(marks):find('Health %d+')
end)

vim.fn.search('^description')
vim.lsp.buf.hover()
t.await('the hover', function()
  return vim.b.lsp_floating_preview
end)
local hover = t.text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
t.contains(hover:gsub('\\', ''), 'security-audit')
assert(vim.startswith(hover, '**F3 collision'), hover)
t.contains(hover, 'T6:')
local hints = vim.tbl_filter(function(found)
  return found.message:find('T%d')
end, vim.diagnostic.get(own))
t.equal(#hints, 1)

vim.api.nvim_win_set_cursor(0, { overlap(own).lnum + 1, overlap(own).col })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, 'Leave "a code review" to pr-review')
  end,
})
t.await('both files to clear', function()
  return #t.warnings(own) + #t.warnings(rival) == 0
end)
t.await('a window on the rival', function()
  return vim.fn.bufwinid(rival) ~= -1
end)
t.equal(vim.api.nvim_get_current_buf(), own)
t.settle('ready')
t.contains(t.text(rival):gsub('%s+', ' '), 'Do NOT activate for:')
for _, buf in ipairs({ own, rival }) do
  t.equal(t.warnings(buf), {})
end
t.finish()
