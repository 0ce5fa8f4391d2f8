--- `:checkhealth skill-analyzer`

local M = {}

local function check_program(command)
  if vim.fn.executable(command) == 0 then
    return vim.health.error(('`%s` was not found'):format(command), {
      'Put the binary from a release archive or from `cargo install` on PATH.',
      "Or name it: setup({ cmd = { '/path/to/skill-analyzer', 'lsp' } })",
    })
  end
  local path = vim.fn.exepath(command)
  local outcome = vim.system({ path, '--version' }, { text = true }):wait(10000)
  if outcome.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(outcome.stdout), path))
  else
    vim.health.error(('%s does not run: %s'):format(path, vim.trim(outcome.stderr or '')))
  end
end

local function check_client(client)
  vim.health.start('Workspace ' .. (client.root_dir or 'of files outside any repository'))
  local params = { command = 'skill-analyzer.status', arguments = {} }
  local response = client:request_sync('workspace/executeCommand', params, 10000)
  local status = response and response.result
  if not status then
    return vim.health.error('The server does not answer', 'See ' .. vim.lsp.log.get_filename())
  end
  local health = type(status.health) == 'number' and (', health ' .. status.health) or ''
  vim.health.ok(('Skills: %d%s'):format(status.skills, health))
  if status.model == 'unavailable' then
    vim.health.warn(
      'Embedding model: unavailable, so only words are compared: ' .. tostring(status.modelError),
      'Run `skill-analyzer model fetch`.'
    )
  else
    vim.health.ok('Embedding model: ' .. status.model)
  end
end

function M.check()
  vim.health.start('Set-up')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  local cmd = vim.lsp.config.skill_analyzer.cmd
  if type(cmd) == 'table' then
    check_program(cmd[1])
  end
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('skill_analyzer') then
    vim.health.warn('The server is not enabled', "Call require('skill-analyzer').setup().")
  end
  local clients = vim.lsp.get_clients({ name = 'skill_analyzer' })
  if #clients == 0 then
    vim.health.info('No server is running. One starts when you open a SKILL.md.')
  end
  vim.iter(clients):each(check_client)
end

return M
