local t = require('support')

-- Opened first and alone, a trigger-test file starts the server.
vim.cmd.edit('release-notes/evals/eval_queries.json')
local tests = vim.api.nvim_get_current_buf()
t.settle('ready')
local wrong = '  {"query": "why is this SQL query so slow", "should_trigger": true},'
vim.api.nvim_buf_set_lines(tests, 1, 1, false, { wrong })
t.await('a squiggle that names the winner', function()
  local found = vim.diagnostic.get(tests, { lnum = 1 })[1]
  return found and found.message:find('sql-tuning', 1, true)
end)

local elsewhere = vim.fn.tempname()
vim.fn.mkdir(elsewhere .. '/.git', 'p')
local others = vim.tbl_map(function(file)
  vim.cmd('hide edit ' .. file)
  return vim.api.nvim_get_current_buf()
end, { 'README.md', 'package.json', 'pr-review/notes.md', elsewhere .. '/evals/triggers.json' })

vim.cmd('hide edit pr-review/SKILL.md')
t.await('the skill to attach', function()
  return t.client(0)
end)
t.equal(vim.tbl_filter(t.client, others), {})
t.equal(#vim.lsp.get_clients(), 1)

for _, file in ipairs({ '.claude-plugin/plugin.json', 'commands/tides.md' }) do
  vim.cmd('hide edit ' .. file)
  t.await(file .. ' to attach', function()
    return t.client(0)
  end)
end

-- Outside any repository, the skills beside the open one are its rivals.
vim.fn.delete('.git', 'rf')
vim.cmd('hide edit security-audit/SKILL.md')
t.await('a server with no root', function()
  return t.client(0) and t.client(0).root_dir == nil
end)
local namespace = vim.lsp.diagnostic.get_namespace(t.client(0).id)
t.await('its finding', function()
  return vim.inspect(vim.diagnostic.get(0, { namespace = namespace })):find('pr-review', 1, true)
end)
t.finish()
