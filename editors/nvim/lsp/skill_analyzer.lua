--- The config for `vim.lsp.enable('skill_analyzer')`.

---@type vim.lsp.Config
return {
  cmd = { 'skill-analyzer', 'lsp' },
  filetypes = { 'markdown', 'json', 'jsonc', 'yaml' },

  -- Not calling `attach` keeps the server off every other file of these types.
  root_dir = function(buf, attach)
    local files = require('skill-analyzer.files')
    local path = vim.api.nvim_buf_get_name(buf)
    if files.is_skill(path) or files.may_hold_tests(path) or files.may_be_loaded(path) then
      attach(files.root(path))
    end
  end,

  -- The settings go with `initialize` too, so that they hold before any download starts.
  before_init = function(params, config)
    local settings = vim.tbl_get(config, 'settings', 'skill-analyzer')
    params.initializationOptions = {
      ['fold-hints'] = true,
      ['skill-analyzer'] = settings and next(settings) and settings or nil,
    }
  end,

  on_attach = function(client, buf)
    -- Else a hint's sign may cover a warning's on the same line.
    vim.diagnostic.config({ severity_sort = true }, vim.lsp.diagnostic.get_namespace(client.id))
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buf })
      return
    end
    -- Neovim 0.11 shows lenses only when asked to.
    local function refresh()
      vim.lsp.codelens.refresh({ bufnr = buf })
    end
    vim.api.nvim_create_autocmd({ 'BufEnter', 'InsertLeave', 'DiagnosticChanged' }, {
      group = vim.api.nvim_create_augroup('skill-analyzer.lens.' .. buf, {}),
      buffer = buf,
      callback = refresh,
    })
    refresh()
  end,
}
