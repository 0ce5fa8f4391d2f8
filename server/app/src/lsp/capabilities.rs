//! What the client can do, and what the server offers.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::features::commands;

#[derive(Debug, Clone, Copy, Default)]
pub struct Abilities {
    pub progress: bool,
    pub configuration: bool,
    pub applies_edits: bool,
    pub action_literals: bool,
    /// It asks for a code action's edit once the action is chosen.
    pub resolves_edits: bool,
    pub related_information: bool,
    /// It wants the six tests' hints as one diagnostic.
    pub folds_hints: bool,
    /// It puts the diagnostics under the pointer above a hover.
    pub hovers_diagnostics: bool,
    pub markdown_in_hovers: bool,
    pub markdown_in_completions: bool,
    pub versioned_edits: bool,
    pub renames_folders: bool,
    /// An open document keeps its unsaved text when its folder is moved.
    pub moves_buffers: bool,
    pub shows_documents: bool,
    pub code_lens: bool,
    pub refreshes_code_lens: bool,
    /// It wants `skill-analyzer/status` notifications.
    pub status: bool,
    /// It answers `skill-analyzer/chooseModel` and `skill-analyzer/askModel`.
    pub chooses_models: bool,
}

impl Abilities {
    /// Two abilities are taken out of the initialization `options`, because Helix's users can set
    /// those, and can't set a capability.
    pub fn of(client: &ClientCapabilities, options: &mut Value) -> Self {
        let mut take = |key: &str| {
            let option = options.as_object_mut().and_then(|options| options.remove(key));
            option == Some(Value::Bool(true))
        };
        let all = serde_json::to_value(client).unwrap_or_default();
        let has = |pointer| all.pointer(pointer).is_some_and(|value| value == true);
        let lists = |pointer, wanted: &str| {
            let list = all.pointer(pointer).and_then(|list| list.as_array());
            list.is_some_and(|list| list.iter().any(|item| item == wanted))
        };
        let renames_folders = lists("/workspace/workspaceEdit/resourceOperations", "rename");
        Self {
            progress: has("/window/workDoneProgress"),
            configuration: has("/workspace/configuration"),
            applies_edits: has("/workspace/applyEdit"),
            action_literals: all
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some(),
            resolves_edits: has("/textDocument/codeAction/dataSupport")
                && lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            folds_hints: take("fold-hints"),
            hovers_diagnostics: has("/experimental/skillAnalyzerHoversDiagnostics"),
            related_information: has("/textDocument/publishDiagnostics/relatedInformation"),
            markdown_in_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            markdown_in_completions: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges") || renames_folders,
            renames_folders,
            moves_buffers: has("/experimental/skillAnalyzerMovesBuffers"),
            shows_documents: take("show-documents") || has("/window/showDocument/support"),
            code_lens: all.pointer("/textDocument/codeLens").is_some(),
            refreshes_code_lens: has("/workspace/codeLens/refreshSupport"),
            chooses_models: has("/experimental/skillAnalyzerModels"),
            status: has("/experimental/skillAnalyzerStatus"),
        }
    }
}

/// Diagnostics are pushed only: a client that could also pull them would show each twice.
pub fn offered(abilities: Abilities) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let kinds =
        vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, CodeActionKind::REFACTOR];
    let code_actions = if abilities.action_literals {
        CodeActionOptions {
            code_action_kinds: Some(kinds),
            resolve_provider: Some(abilities.resolves_edits),
            ..Default::default()
        }
        .into()
    } else {
        true.into()
    };
    let commands = commands::COMMANDS.iter().map(|command| command.name).chain([commands::STATUS]);
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        code_action_provider: Some(code_actions),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        // The same figures as the code lens, for a client that has none.
        inlay_hint_provider: (!abilities.code_lens).then_some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![" ".into()]),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: commands.map(String::from).collect(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..Default::default()
    }
}
