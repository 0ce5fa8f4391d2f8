local t = require('support')

local function report()
  vim.cmd.checkhealth('skill-analyzer')
  t.await('the report', function()
    return vim.bo.filetype == 'checkhealth'
  end)
  local text = t.text(0)
  vim.cmd.bwipeout()
  return text
end

vim.cmd.edit('pr-review/SKILL.md')
t.settle('off')
local healthy = report()
t.contains(healthy, 'OK skill-analyzer ')
t.contains(healthy, 'OK Skills: 5, health ')
t.contains(healthy, 'OK Embedding model: off')

vim.lsp.config('skill_analyzer', { cmd = { 'no-such-server', 'lsp' } })
t.contains(report(), 'ERROR `no-such-server` was not found')
t.finish()
