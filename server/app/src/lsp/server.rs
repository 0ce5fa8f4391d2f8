//! The protocol's handlers. Each takes an edit before its first `await`, so that edits keep their
//! order, and hands a request to a feature on another thread.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities::{self, Abilities};
use super::documents::Documents;
use super::features::{
    Cursor, actions, commands, completion, hover, lens, navigation, rename, tools,
};
use super::state::Shared;
use super::{convert, worker};
use crate::io::options::Common;

const SECTION: &str = "skill-analyzer";

/// How long a newly opened file waits for the index, before it is judged alone for the time being.
const FIRST_ANSWER: Duration = Duration::from_millis(150);

pub struct Backend {
    client: Client,
    flags: Common,
    documents: Documents,
    shared: OnceLock<Arc<Shared>>,
}

impl Backend {
    pub fn new(client: Client, flags: Common) -> Self {
        Self { client, flags, documents: Documents::default(), shared: OnceLock::new() }
    }

    pub async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }

    fn shared(&self) -> &Arc<Shared> {
        self.shared.get().expect("tower-lsp passes nothing on before `initialize`")
    }

    /// Runs a feature on the document at `uri`, with the cursor over `range`.
    async fn at<T: Send + 'static>(
        &self,
        uri: &Url,
        range: Range,
        feature: impl FnOnce(&Cursor) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let cursor = || {
            let file = convert::path(uri)?;
            let shared = self.shared();
            let (snapshot, id) = shared.lock().view(&file, shared.abilities)?;
            let [offset, end] =
                [range.start, range.end].map(|position| self.documents.offset(uri, position));
            Some(Cursor {
                open: snapshot.open.get(&file)?.clone(),
                snapshot,
                id,
                file,
                offset: offset?,
                end: end?,
            })
        };
        let Some(cursor) = guarded(cursor).flatten() else { return Ok(None) };
        off_thread(move || feature(&cursor)).await
    }

    async fn at_position<T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        feature: impl FnOnce(&Cursor) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.at(&place.text_document.uri, Range::new(place.position, place.position), feature).await
    }

    fn set_settings(&self, settings: Value) {
        self.shared().update(|state| {
            if !settings.is_null() && settings != state.settings {
                state.settings = settings;
                state.due.rescan_now();
            }
        });
    }

    async fn pull_settings(&self) {
        if self.shared().abilities.configuration {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
            if let Some(settings) =
                self.client.configuration(vec![item]).await.ok().and_then(|mut all| all.pop())
            {
                self.set_settings(settings);
            }
        }
    }
}

/// A panic in one analysis must not end the server.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Runs `work` where it holds up no edit, and where a panic is only this request's error.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::internal_error())
}

/// Settings come bare, or under the server's name.
fn own_section(mut settings: Value) -> Value {
    settings.get_mut(SECTION).map(Value::take).unwrap_or(settings)
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params.capabilities);
        let listed = params.workspace_folders.filter(|folders| !folders.is_empty());
        let uris = listed.map_or_else(
            || Vec::from_iter(params.root_uri),
            |folders| folders.into_iter().map(|folder| folder.uri).collect(),
        );
        let folders = uris.iter().filter_map(convert::path).collect();
        let options = own_section(params.initialization_options.unwrap_or_default());
        self.shared.get_or_init(|| {
            Arc::new(Shared::new(
                self.client.clone(),
                abilities,
                self.flags.clone(),
                folders,
                options,
            ))
        });
        let server_info =
            ServerInfo { name: SECTION.into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult {
            capabilities: capabilities::offered(abilities),
            server_info: Some(server_info),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        worker::spawn(self.shared().clone());
        tokio::spawn(self.shared().clone().deliver());
        self.pull_settings().await;
    }

    async fn shutdown(&self) -> Result<()> {
        tools::remove_pages();
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let shared = self.shared();
        let Some(file) = convert::path(&uri) else { return };
        self.documents.open(uri.clone(), version, &text);
        guarded(|| shared.edit(&file, uri, version, &text));
        let mut indexed = shared.indexed.subscribe();
        if !*indexed.borrow() {
            shared.update(|_| ());
            let _ = tokio::time::timeout(FIRST_ANSWER, indexed.wait_for(|indexed| *indexed)).await;
        }
        guarded(|| shared.answer(&file));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let shared = self.shared();
        guarded(|| {
            let file = convert::path(&uri)?;
            let text = self.documents.change(&uri, version, &params.content_changes)?;
            shared.edit(&file, uri, version, &text);
            shared.answer(&file);
            Some(())
        });
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.shared().update(|state| state.due.disk_changed());
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.documents.close(&params.text_document.uri);
        guarded(|| convert::path(&params.text_document.uri).map(|file| self.shared().close(&file)));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.shared().update(|state| state.due.disk_changed());
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.get(SECTION).is_none() && self.shared().abilities.configuration {
            return self.pull_settings().await;
        }
        self.set_settings(own_section(params.settings));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let paths = |folders: &[WorkspaceFolder]| {
            folders.iter().filter_map(|folder| convert::path(&folder.uri)).collect::<Vec<_>>()
        };
        let added = paths(&params.event.added);
        let removed = paths(&params.event.removed);
        self.shared().update(|state| {
            state.folders.retain(|folder| !removed.contains(folder) && !added.contains(folder));
            state.folders.extend(added);
            state.due.rescan_now();
        });
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.at_position(params.text_document_position_params, hover::hover).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.at(&params.text_document.uri, params.range, |cursor| {
            Some(actions::actions(cursor, params.context))
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.at(&params.text_document.uri, Range::default(), lens::lenses).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.at(&params.text_document.uri, params.range, lens::inlay_hints).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.at_position(params.text_document_position, |cursor| {
            completion::complete(cursor).map(Into::into)
        })
        .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.at_position(params.text_document_position_params, |cursor| {
            navigation::definition(cursor).map(Into::into)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_name = params.context.include_declaration;
        self.at_position(params.text_document_position, move |cursor| {
            navigation::references(cursor, with_name)
        })
        .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let snapshot = commands::whole_analysis(self.shared()).await?;
        off_thread(move || Some(navigation::symbols(&snapshot, &params.query))).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.at_position(params, rename::prepare).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let folders = self.shared().lock().folders.clone();
        let rename =
            move |cursor: &Cursor| Some(rename::rename(cursor, &params.new_name, &folders));
        self.at_position(params.text_document_position, rename)
            .await?
            .transpose()
            .map_err(Error::invalid_params)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self.shared(), &params.command, params.arguments).await.map(Some)
    }
}
