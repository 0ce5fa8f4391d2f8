local t = require('support')

vim.cmd.edit('release-notes/SKILL.md')
local skill = vim.api.nvim_get_current_buf()
t.settle('ready')
t.equal(t.warnings(skill), {})

local function lens()
  local params = { textDocument = { uri = vim.uri_from_bufnr(skill) } }
  return t.client(skill):request_sync('textDocument/codeLens', params, 60000).result[2].command.title
end

vim.cmd.SkillVerify()
t.await('the verdicts', function()
  return #t.warnings(skill) > 0
end)
t.contains(t.warnings(skill)[1].message, 'goes to `sql-tuning` (judged)')
t.equal(lens(), '1 verified, 3 failing')

vim.cmd('4normal! Iand ')
t.contains(lens(), '4 stale')
vim.cmd.undo()
t.equal(lens(), '1 verified, 3 failing')

vim.cmd('SkillRank! this test is flaky')
t.await('the ranking', function()
  return vim.bo.buftype == 'quickfix'
end)
t.equal(vim.w.quickfix_title, 'Judged for "this test is flaky": sql-tuning')
t.finish()
