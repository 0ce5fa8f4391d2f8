//! Speed and memory: `cargo bench -- WORKSPACE...`. See `docs/performance.md`.

#[path = "../../tests/lsp/churn.rs"]
mod churn;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/lsp/client.rs"]
mod client;
mod commands;
mod server;
mod soak;
mod workspace;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Args {
    /// Folders of skills. They are only read
    workspaces: Vec<PathBuf>,
    /// Run only these parts
    #[arg(long, value_enum, value_delimiter = ',')]
    only: Vec<Part>,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_skill-analyzer"))]
    binary: PathBuf,
    /// Another linter to time beside `check`; it gets the workspace as its argument
    #[arg(long, value_name = "PROGRAM")]
    beside: Option<PathBuf>,
    /// Another language server to time beside ours; it gets no arguments
    #[arg(long, value_name = "PROGRAM")]
    beside_server: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Check,
    Server,
    Soak,
}

fn row(measure: &str, value: impl Display) {
    println!("  {measure:48}{value}");
}

fn name(program: &Path) -> String {
    program.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A size that Linux reports for a running process, in MB.
fn memory(process: u32, key: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: u64 = status
        .lines()
        .find_map(|line| line.strip_prefix(key))?
        .split_whitespace()
        .nth(1)?
        .parse()
        .ok()?;
    Some(kilobytes / 1024)
}

fn megabytes(size: Option<u64>) -> String {
    size.map_or_else(|| "not measured on this system".into(), |size| format!("{size} MB"))
}

fn main() {
    let args = Args::parse();
    let wants = |part| args.only.is_empty() || args.only.contains(&part);
    for workspace in &args.workspaces {
        // Cargo runs a benchmark in its package's folder, and the shell remembers the user's.
        let workspace =
            std::env::var_os("PWD").map_or_else(PathBuf::new, PathBuf::from).join(workspace);
        let workspace = dunce::canonicalize(&workspace)
            .unwrap_or_else(|error| panic!("{}: {error}", workspace.display()));
        println!("{}", workspace.display());
        if wants(Part::Check) {
            commands::run(&args.binary, &workspace, args.beside.as_deref());
        }
        if wants(Part::Server) {
            server::run(&args.binary, &workspace, args.beside_server.as_deref());
        }
    }
    if wants(Part::Soak) {
        soak::run(&args.binary);
    }
}
