--- Which files the server is for.

local M = {}

--- What shows that a folder holds skills.
local SIGNS = {
  'SKILL.md',
  'skill-analyzer.toml',
  'skills',
  '.agents/skills',
  '.claude/skills',
  '.github/skills',
}

local function has(folder, name)
  return vim.uv.fs_stat(vim.fs.joinpath(folder, name)) ~= nil
end

--- The workspace of a file or folder. With none, the server reads the skills beside the open one.
---@param path string
---@return string?
function M.root(path)
  return vim.fs.root(path, '.git') or vim.fs.root(path, 'skill-analyzer.toml')
end

---@param path string
function M.is_skill(path)
  return vim.fs.basename(path):lower() == 'skill.md'
end

local function is_among_skills(path)
  local root = M.root(path)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'skill_analyzer' })) do
    if root and client.root_dir == root then
      return true
    end
  end
  for folder in vim.fs.parents(path) do
    for _, sign in ipairs(root and SIGNS or { 'SKILL.md' }) do
      if has(folder, sign) then
        return true
      end
    end
    if folder == root then
      break
    end
  end
  return false
end

--- Whether a file is where trigger tests are kept. The server decides by its content.
---@param path string
function M.may_hold_tests(path)
  path = vim.fs.normalize(path, { expand_env = false })
  if not (path:match('%.jsonc?$') or path:match('%.ya?ml$')) then
    return false
  end
  if has(vim.fs.dirname(path), 'SKILL.md') then
    return true
  end
  local named = path:find('/evals/', 1, true) or vim.fs.basename(path):find('trigger', 1, true)
  return named ~= nil and is_among_skills(path)
end

local MANIFESTS = { 'plugin.json', 'marketplace.json', 'gemini-extension.json' }

--- Whether a file may be a manifest, a command, or a skill with no folder. The server decides.
---@param path string
function M.may_be_loaded(path)
  path = vim.fs.normalize(path, { expand_env = false })
  if path:match('/%.claude/commands/.*%.md$') or path:match('/%.%l+%-plugin/[^/]*%.json$') then
    return true
  end
  local named = vim.list_contains(MANIFESTS, vim.fs.basename(path))
    or path:match('/commands/.*%.md$')
    or path:match('/skills/[^/]*%.md$')
  return named ~= nil and is_among_skills(path)
end

return M
