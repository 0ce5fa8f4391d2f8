//! The protocol's handlers. They run no rule and touch no file: each sends the event loop an event,
//! before its first `await` so that events keep the client's order.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::anyhow;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::capabilities::{self, Abilities};
use super::editor::Editor;
use super::events::{DiskChange, Event, Events, Needs, Request};
use super::features::commands::{self, Call};
use super::features::{Cursor, actions, completion, hover, lens, navigation, pages, rename};
use super::snapshot::Snapshot;
use super::{convert, event_loop};
use crate::io::options::Common;
use crate::io::output::plain;

const SECTION: &str = "skill-analyzer";

pub struct Backend {
    client: Client,
    flags: Common,
    /// The model that the user named when the server was started.
    model_name: Option<String>,
    /// Set by `initialize`, before which tower-lsp passes nothing on.
    session: OnceLock<(Editor, Events)>,
}

impl Backend {
    pub fn new(client: Client, flags: Common, model_name: Option<String>) -> Self {
        Self { client, flags, model_name, session: OnceLock::new() }
    }

    pub async fn malformed(&self) -> Result<()> {
        Err(Error::parse_error())
    }

    fn session(&self) -> &(Editor, Events) {
        self.session.get().expect("`initialize` comes first")
    }

    fn editor(&self) -> &Editor {
        &self.session().0
    }

    fn send(&self, event: Event) {
        self.session().1.send(event);
    }

    /// Has `work` run on another thread. Its token is cancelled if the client cancels the request.
    async fn request<T: Send + 'static>(
        &self,
        needs: Needs,
        work: impl FnOnce(Snapshot, CancellationToken) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let cancel = CancellationToken::new();
        // tower-lsp cancels a request by dropping its future, and this guard with it.
        let _guard = cancel.clone().drop_guard();
        let run = Box::new(move |snapshot| {
            if !cancel.is_cancelled() {
                let _ = reply.send(work(snapshot, cancel));
            }
        });
        self.send(Event::Request(Request { needs, run }));
        answer.await.map_err(|_| Error::internal_error())
    }

    /// Runs a feature on the document at `uri`, with the cursor over `range`.
    async fn at<T: Send + 'static>(
        &self,
        uri: Url,
        range: Range,
        feature: impl FnOnce(&Cursor) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let work = move |snapshot, _| feature(&Cursor::new(&snapshot, &uri, range)?);
        self.request(Needs::Nothing, work).await
    }

    async fn at_position<T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        feature: impl FnOnce(&Cursor) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.at(place.text_document.uri, Range::new(place.position, place.position), feature).await
    }

    async fn pull_settings(&self) {
        if !self.editor().abilities.configuration {
            return;
        }
        let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
        if let Some(settings) =
            self.client.configuration(vec![item]).await.unwrap_or_default().pop()
        {
            self.send(Event::Settings(settings));
        }
    }
}

/// Settings come bare, or under the server's name.
fn own_section(mut settings: Value) -> Value {
    settings.get_mut(SECTION).map(Value::take).unwrap_or(settings)
}

/// The folders that URIs name. A client with none may send `file://`, which is the whole disk.
fn folders<'a>(uris: impl IntoIterator<Item = &'a Url>) -> Vec<PathBuf> {
    uris.into_iter().filter_map(convert::path).filter(|path| path.parent().is_some()).collect()
}

fn initial_folders(params: &InitializeParams) -> Vec<PathBuf> {
    if let Some(listed) = params.workspace_folders.as_ref().filter(|listed| !listed.is_empty()) {
        return folders(listed.iter().map(|folder| &folder.uri));
    }
    #[expect(deprecated, reason = "some clients send nothing else")]
    let root_path = params.root_path.as_ref().and_then(|path| Url::from_file_path(path).ok());
    folders(params.root_uri.as_ref().or(root_path.as_ref()))
}

fn refusal(error: anyhow::Error) -> Error {
    Error::invalid_params(plain(&format!("{error:#}")))
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let mut options = params.initialization_options.clone().unwrap_or_default();
        let abilities = Abilities::of(&params.capabilities, &mut options);
        let folders = initial_folders(&params);
        tracing::info!("starting in {folders:?}, with {abilities:?}");
        let options = own_section(options);
        let editor = Editor { client: self.client.clone(), runtime: Handle::current(), abilities };
        let events = event_loop::start(editor.clone(), self.flags.clone(), folders, options);
        let events = events.map_err(refusal)?;
        self.session.get_or_init(|| (editor, events));
        let server_info =
            ServerInfo { name: SECTION.into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult {
            capabilities: capabilities::offered(abilities),
            server_info: Some(server_info),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.send(Event::Initialized);
        self.pull_settings().await;
    }

    async fn shutdown(&self) -> Result<()> {
        tokio::task::spawn_blocking(pages::remove_all).await.map_err(|_| Error::internal_error())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.send(Event::Opened(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        self.send(Event::Edited { uri, version, changes: params.content_changes });
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let paths = Vec::from_iter(convert::path(&params.text_document.uri));
        self.send(Event::Disk(DiskChange::of(paths)));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.send(Event::Closed(params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let paths = params.changes.iter().filter_map(|change| convert::path(&change.uri));
        self.send(Event::Disk(DiskChange::of(paths.collect())));
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if params.settings.get(SECTION).is_none() && self.editor().abilities.configuration {
            return self.pull_settings().await;
        }
        self.send(Event::Settings(own_section(params.settings)));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let added = folders(params.event.added.iter().map(|folder| &folder.uri));
        let removed = folders(params.event.removed.iter().map(|folder| &folder.uri));
        self.send(Event::Folders { added, removed });
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.at_position(params.text_document_position_params, hover::hover).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let actions = |cursor: &Cursor| Some(actions::actions(cursor, params.context));
        self.at(params.text_document.uri, params.range, actions).await
    }

    async fn code_action_resolve(&self, mut action: CodeAction) -> Result<CodeAction> {
        let Some(data) = action.data.clone() else { return Ok(action) };
        let actions::Origin { uri, range } =
            serde_json::from_value(data).map_err(|error| refusal(error.into()))?;
        let title = action.title.clone();
        let edit = self.at(uri, range, move |cursor| actions::resolve(cursor, &title)).await?;
        match edit.unwrap_or_else(|| Err(anyhow!("the file has changed; open the menu again"))) {
            Ok(edit) => action.edit = Some(edit),
            // Not every editor shows a request's error.
            Err(error) => {
                self.editor().tell(MessageType::ERROR, &format!("nothing is changed: {error:#}"));
                action.command = None;
            }
        }
        Ok(action)
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.at(params.text_document.uri, Range::default(), lens::lenses).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.at(params.text_document.uri, params.range, lens::inlay_hints).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let is_invoked =
            params.context.is_some_and(|it| it.trigger_kind == CompletionTriggerKind::INVOKED);
        let complete =
            move |cursor: &Cursor| completion::complete(cursor, is_invoked).map(Into::into);
        self.at_position(params.text_document_position, complete).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        let definition = |cursor: &Cursor| navigation::definition(cursor).map(Into::into);
        self.at_position(params.text_document_position_params, definition).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_name = params.context.include_declaration;
        let references = move |cursor: &Cursor| navigation::references(cursor, with_name);
        self.at_position(params.text_document_position, references).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        let symbols = move |snapshot, _| Some(navigation::symbols(&snapshot, &params.query));
        self.request(Needs::Index, symbols).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.at_position(params, rename::prepare).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let editor = self.editor().clone();
        let rename = move |cursor: &Cursor| Some(rename::rename(cursor, &params.new_name, &editor));
        self.at_position(params.text_document_position, rename).await?.transpose().map_err(refusal)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        if params.command == commands::STATUS {
            let (reply, status) = oneshot::channel();
            self.send(Event::AskStatus(reply));
            return Ok(Some(json!(status.await.map_err(|_| Error::internal_error())?)));
        }
        let command = commands::find(&params.command).map_err(refusal)?;
        let (editor, events) = self.session().clone();
        let model_name = self.model_name.clone();
        let run = move |snapshot: Snapshot, cancel| {
            // A command is asked for, so it may wait for the model.
            let snapshot = snapshot.with_model();
            (command.run)(&Call {
                snapshot,
                arguments: params.arguments,
                cancel,
                editor,
                events,
                model_name,
            })
        };
        self.request(command.needs, run).await?.map(Some).map_err(refusal)
    }
}
