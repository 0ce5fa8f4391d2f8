//! Long work, shown in the editor.

use std::time::Duration;

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tower_lsp::Client;
use tower_lsp::lsp_types::*;

use super::editor::Editor;

/// Work that is over sooner than this is never shown, and no report follows another sooner.
const PACE: Duration = Duration::from_millis(300);

/// A progress bar that ends when it is dropped. It can be moved on from any thread.
pub struct Progress(UnboundedSender<(usize, usize)>);

impl Progress {
    pub fn begin(editor: &Editor, title: &str) -> Self {
        let (sender, counts) = mpsc::unbounded_channel();
        if editor.abilities.progress {
            editor.runtime.spawn(show(editor.client.clone(), title.to_owned(), counts));
        }
        Self(sender)
    }

    pub fn report(&self, done: usize, total: usize) {
        // Nothing listens if the editor shows no progress.
        let _ = self.0.send((done, total));
    }
}

async fn show(client: Client, title: String, mut counts: UnboundedReceiver<(usize, usize)>) {
    tokio::time::sleep(PACE).await;
    if counts.is_closed() {
        return;
    }
    let token = NumberOrString::String(format!("skill-analyzer/{}", client.next_request_id()));
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<request::WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let send = |progress| {
        let params =
            ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) };
        client.send_notification::<notification::Progress>(params)
    };
    let begin = WorkDoneProgressBegin { title, percentage: Some(0), ..Default::default() };
    send(WorkDoneProgress::Begin(begin)).await;
    while let Some(mut newest) = counts.recv().await {
        while let Ok(newer) = counts.try_recv() {
            newest = newer;
        }
        let (done, total) = newest;
        let report = WorkDoneProgressReport {
            message: Some(format!("{done}/{total}")),
            percentage: Some((done * 100 / total.max(1)) as u32),
            cancellable: None,
        };
        send(WorkDoneProgress::Report(report)).await;
        tokio::time::sleep(PACE).await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
