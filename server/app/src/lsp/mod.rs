//! The language server.
//!
//! A keystroke is scored at once against the last settled library ([`state`]). Everything slow
//! happens on one background thread ([`worker`]), which ends by building the library afresh, as
//! `check` does ([`settle`]). Requests read a [`snapshot`], and never wait for that thread.

mod capabilities;
mod convert;
mod documents;
mod features;
mod loader;
mod outbox;
mod progress;
mod scanner;
mod server;
mod settle;
mod snapshot;
mod state;
mod transport;
mod watcher;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use tower::ServiceExt;
use tower_lsp::jsonrpc::Request;
use tower_lsp::{LspService, Server};

use self::server::Backend;
use crate::io::output::Status;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because clients pass it: standard input and output are the only transport
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    common: crate::io::options::Common,
}

pub fn run(args: Args) -> Result<Status> {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .with_max_level(tracing::Level::WARN)
        .init();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(async {
        let service = LspService::build(|client| Backend::new(client, args.common));
        let (service, socket) =
            service.custom_method(transport::MALFORMED, Backend::malformed).finish();
        let shut_down = Arc::new(AtomicBool::new(false));
        let service = service.map_request(move |request| mend_lifecycle(request, &shut_down));
        let (input, client_gone) = transport::input();
        // With its default of four, slow requests could hold up an edit.
        let server = Server::new(input, tokio::io::stdout(), socket).concurrency_level(64);
        tokio::select! {
            () = server.serve(service) => {}
            () = client_gone => {}
        }
    });
    features::tools::remove_pages();
    runtime.shutdown_background();
    Ok(Status::Success)
}

/// tower-lsp hangs on `exit` while its input is open, and refuses `shutdown` with null params.
fn mend_lifecycle(request: Request, shut_down: &AtomicBool) -> Request {
    match (request.method(), request.id()) {
        ("exit", _) => std::process::exit(i32::from(!shut_down.load(Ordering::Relaxed))),
        ("shutdown", Some(id)) => {
            shut_down.store(true, Ordering::Relaxed);
            Request::build("shutdown").id(id.clone()).finish()
        }
        _ => request,
    }
}
