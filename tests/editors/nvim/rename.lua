local t = require('support')

vim.cmd.edit('flaky-tests/SKILL.md')
t.settle('ready')

-- With a saved buffer the folder is moved first; with an unsaved one, last.
for _, name in ipairs({ 'steady-tests', 'calm-tests' }) do
  vim.fn.search('^name')
  vim.lsp.buf.rename(name)
  t.await('the new name and folder', function()
    local in_folder = vim.endswith(vim.api.nvim_buf_get_name(0), name .. '/SKILL.md')
    return in_folder and t.text(0):find('name: ' .. name .. '\n', 1, true)
  end)
  t.settle('ready')
  vim.api.nvim_buf_set_lines(0, 1, 1, false, { '# unsaved' })
end
vim.cmd('silent write!')
t.contains(table.concat(vim.fn.readfile('calm-tests/SKILL.md'), '\n'), 'name: calm-tests')
t.equal(vim.fn.isdirectory('flaky-tests') + vim.fn.isdirectory('steady-tests'), 0)
t.finish()
