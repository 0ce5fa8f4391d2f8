//! Long work, shown in the editor.

use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use tokio::sync::watch;
use tower_lsp::Client;
use tower_lsp::lsp_types::*;

use super::state::Shared;

/// Work that is over sooner than this is never shown, and no report follows another sooner.
const PACE: Duration = Duration::from_millis(300);

/// A progress bar that ends when it is dropped. It can be moved on from any thread.
pub struct Progress(watch::Sender<(u64, u64)>);

impl Progress {
    pub fn begin(shared: &Shared, title: &'static str) -> Self {
        let (sender, counts) = watch::channel((0, 0));
        if shared.abilities.progress {
            shared.runtime.spawn(show(shared.client.clone(), title, counts));
        }
        Self(sender)
    }

    pub fn report(&self, done: u64, total: u64) {
        self.0.send_replace((done, total));
    }
}

async fn show(client: Client, title: &'static str, mut counts: watch::Receiver<(u64, u64)>) {
    static NEXT: AtomicI32 = AtomicI32::new(0);
    tokio::time::sleep(PACE).await;
    let token = NumberOrString::Number(NEXT.fetch_add(1, Ordering::Relaxed));
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if counts.has_changed().is_err()
        || client.send_request::<request::WorkDoneProgressCreate>(create).await.is_err()
    {
        return;
    }
    let send = |progress| {
        let params =
            ProgressParams { token: token.clone(), value: ProgressParamsValue::WorkDone(progress) };
        client.send_notification::<notification::Progress>(params)
    };
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin {
        title: title.into(),
        percentage: Some(0),
        ..Default::default()
    }))
    .await;
    while counts.changed().await.is_ok() {
        let (done, total) = *counts.borrow_and_update();
        let message = Some(format!("{done}/{total}"));
        let percentage = Some((done * 100 / total.max(1)) as u32);
        send(WorkDoneProgress::Report(WorkDoneProgressReport {
            message,
            percentage,
            cancellable: None,
        }))
        .await;
        tokio::time::sleep(PACE).await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
