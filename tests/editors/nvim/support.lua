local M = {}

function M.await(what, ready)
  assert(vim.wait(180000, ready, 50), 'gave up waiting for ' .. what)
end

function M.equal(actual, expected)
  local message = ('expected %s, got %s'):format(vim.inspect(expected), vim.inspect(actual))
  assert(vim.deep_equal(actual, expected), message)
end

function M.contains(text, part)
  assert(text:find(part, 1, true), ('expected %q in:\n%s'):format(part, text))
end

function M.text(buf)
  return table.concat(vim.api.nvim_buf_get_lines(buf, 0, -1, false), '\n')
end

function M.client(buf)
  return vim.lsp.get_clients({ name = 'skill_analyzer', bufnr = buf })[1]
end

--- A buffer's warnings and errors.
function M.warnings(buf)
  return vim.diagnostic.get(buf, { severity = { min = vim.diagnostic.severity.WARN } })
end

--- Waits until the server has nothing left to do, with its model in the given state.
function M.settle(model)
  M.await('the server to start', M.client)
  M.await('the server to settle', function()
    local params = { command = 'skill-analyzer.status', arguments = {} }
    local response = M.client():request_sync('workspace/executeCommand', params, 60000)
    return response and response.result.idle and response.result.model == model
  end)
end

function M.finish()
  io.stdout:write('finished\n')
end

return M
