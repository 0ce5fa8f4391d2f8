--- What the plugin's commands do.

local files = require('skill-analyzer.files')

local M = {}

local ROWS = 10
--- The probability from which a skill is predicted to fire.
local FIRES = 0.5

local function fail(message)
  vim.notify('skill-analyzer: ' .. message, vim.log.levels.ERROR)
end

--- This buffer's client, else the one for the current folder, which is started if need be.
---@return vim.lsp.Client?
local function client()
  local attached = vim.lsp.get_clients({ name = 'skill_analyzer', bufnr = 0 })[1]
  if attached then
    return attached
  end
  local cwd = vim.fn.getcwd()
  local config = vim.tbl_extend('force', vim.lsp.config.skill_analyzer, {
    root_dir = files.root(cwd) or cwd,
  })
  local id = vim.lsp.start(config, { attach = false, silent = true })
  local started = id and vim.lsp.get_client_by_id(id)
  local ready = started
    and vim.wait(10000, function()
      return started.initialized == true
    end, 10)
  return ready and started or nil
end

local function execute(command, arguments, on_result)
  local server = client()
  if not server then
    return fail('the server did not start; see :checkhealth skill-analyzer')
  end
  local params = { command = 'skill-analyzer.' .. command, arguments = arguments }
  server:request('workspace/executeCommand', params, function(err, result)
    if err then
      return fail(err.message)
    end
    on_result(result)
  end)
end

local function title(query, result)
  local best = result.ranking[1]
  return ('%s for "%s": %s%s'):format(
    best.evidence:gsub('^%l', string.upper),
    query,
    best.probability >= FIRES and best.name or 'no skill',
    result.semantic and '' or ' (from words alone)'
  )
end

--- Lists the skills in the quickfix window, best first.
---@param query string
---@param ask_model boolean Whether a real model decides, in place of the router.
function M.rank(query, ask_model)
  execute(ask_model and 'ask' or 'rank', { query, ROWS }, function(result)
    if #result.ranking == 0 then
      return fail('there are no skills in this workspace')
    end
    local width, items = 0, {}
    for _, skill in ipairs(result.ranking) do
      width = math.max(width, vim.fn.strdisplaywidth(skill.name))
    end
    for index, skill in ipairs(result.ranking) do
      items[index] = {
        -- A host's own skill has no file.
        filename = type(skill.uri) == 'string' and vim.uri_to_fname(skill.uri) or nil,
        lnum = skill.line + 1,
        -- Shown in place of the file's name.
        module = ('%3.0f%% %s%s'):format(
          skill.probability * 100,
          skill.name,
          (' '):rep(width - vim.fn.strdisplaywidth(skill.name) + 1)
        ),
        text = (skill.reliable and '' or 'Unreliable: in another language. ') .. skill.why,
      }
    end
    vim.fn.setqflist({}, ' ', { title = title(query, result), items = items })
    vim.cmd('botright copen ' .. #items)
    vim.wo.wrap = false
  end)
end

--- Runs one of the server's commands on the skill in this buffer. The server shows the outcome.
---@param command string
function M.on_skill(command)
  if not files.is_skill(vim.api.nvim_buf_get_name(0)) then
    return fail('open a SKILL.md first')
  end
  execute(command, { vim.uri_from_bufnr(0) }, function() end)
end

--- Has the server open a page with what a host lists.
---@param host string Empty for the host that most skills are written for.
function M.listing(host)
  execute('listing', host ~= '' and { host } or nil, function() end)
end

--- Adds a request to the trigger tests of the skill in this buffer.
---@param query string
---@param should_trigger boolean
function M.save_test(query, should_trigger)
  if not files.is_skill(vim.api.nvim_buf_get_name(0)) then
    return fail('open the SKILL.md that the test is for')
  end
  execute('saveTest', { vim.uri_from_bufnr(0), query, should_trigger }, function(result)
    vim.notify(result.message)
    vim.cmd.checktime()
  end)
end

return M
