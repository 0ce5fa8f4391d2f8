//! The language server. `docs/server.md` says how it works.
//!
//! The protocol's handlers ([`server`]) only send [`events`] to the [`event_loop`], which owns all
//! the state. It hands a [`snapshot`] to [`jobs`] and [`features`], which run on other threads.

mod asking;
mod capabilities;
mod convert;
mod documents;
mod editor;
mod edits;
mod event_loop;
mod events;
mod features;
mod jobs;
mod model;
mod outbox;
mod progress;
mod schedule;
mod server;
mod settings;
mod snapshot;
mod transport;
mod watcher;

use anyhow::{Context, Result};
use tower::ServiceExt;
use tower_lsp::{LspService, Server};
use tracing::Level;

use self::server::Backend;
use crate::io::output::Status;

const LOG_VARIABLE: &str = "SKILL_ANALYZER_LOG";

/// How many requests can be under way. Past it, edits would wait behind them.
const CONCURRENT_REQUESTS: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted because clients pass it: standard input and output are the only transport
    #[arg(long)]
    stdio: bool,
    /// How much to log on standard error: error, warn, info, debug or trace [default:
    /// SKILL_ANALYZER_LOG, else warn]
    #[arg(long, value_name = "LEVEL")]
    log: Option<Level>,
    /// The model that "Verify this skill" asks, as for `verify --with` [default:
    /// $SKILL_ANALYZER_WITH]
    #[arg(long, value_name = "NAME")]
    with: Option<String>,
    #[command(flatten)]
    common: crate::io::options::Common,
}

pub fn run(args: Args) -> Result<Status> {
    let level = match (args.log, std::env::var(LOG_VARIABLE)) {
        (Some(level), _) => level,
        (None, Ok(level)) if !level.is_empty() => level.parse().context(LOG_VARIABLE)?,
        (None, _) => Level::WARN,
    };
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).init();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let output = transport::output().context("cannot open standard output")?;
    runtime.block_on(async {
        let service = LspService::build(|client| Backend::new(client, args.common, args.with));
        let (service, socket) =
            service.custom_method(transport::MALFORMED, Backend::malformed).finish();
        let mut shut_down = false;
        let service = service.map_request(move |request| transport::mend(request, &mut shut_down));
        let (input, client_gone) = transport::input();
        let server = Server::new(input, output, socket);
        tokio::select! {
            () = server.concurrency_level(CONCURRENT_REQUESTS).serve(service) => {}
            () = client_gone => {}
        }
    });
    features::pages::remove_all();
    runtime.shutdown_background();
    Ok(Status::Success)
}
