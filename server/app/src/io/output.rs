//! Results go to standard output or a file; everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use skill_analysis::{Encoding, Severity};

use crate::io::files;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// The `version` of every JSON result.
pub const JSON_VERSION: u32 = 1;

/// The line that ends a text result made of scores.
pub const PREDICTION: &str = "Scores predict an agent's choice; they don't observe it.";

pub fn severity_style(severity: Severity) -> Style {
    match severity {
        Severity::Critical => BAD,
        Severity::High => WARN,
        Severity::Medium => AnsiColor::Blue.on_default().bold(),
        Severity::Low => DIM,
    }
}

/// Writes a result for people. Its colours are dropped unless it goes to a terminal.
pub fn text(out: Option<&Path>, styled: &str) -> Result<()> {
    match out {
        Some(_) => raw(out, &anstream::adapter::strip_str(styled).to_string()),
        None => print(anstream::stdout().lock(), styled),
    }
}

/// As [`text`], for a result so long that it is made a part at a time.
pub fn text_in_parts(out: Option<&Path>, mut parts: impl Iterator<Item = String>) -> Result<()> {
    match out {
        Some(_) => text(out, &parts.collect::<String>()),
        None => parts.try_for_each(|part| text(None, &part)),
    }
}

pub fn json(out: Option<&Path>, value: &impl Serialize) -> Result<()> {
    let mut text = serde_json::to_string_pretty(value)?;
    text.push('\n');
    raw(out, &text)
}

/// Writes a result exactly as it is.
pub fn raw(out: Option<&Path>, text: &str) -> Result<()> {
    match out {
        Some(file) => files::write(file, text.as_bytes()),
        None => print(io::stdout().lock(), text),
    }
}

fn print(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// A bar on standard error, drawn only on a terminal, and wiped when it is dropped.
pub fn progress_bar(label: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

static ERRED: AtomicBool = AtomicBool::new(false);

/// Reports bad input. The command may go on, but it will end with status 2.
pub fn error(message: impl Display) {
    ERRED.store(true, Ordering::Relaxed);
    report(BAD, "error", message);
}

/// Whether [`error`] was called.
pub fn erred() -> bool {
    ERRED.load(Ordering::Relaxed)
}

pub fn warning(message: impl Display) {
    report(WARN, "warning", message);
}

pub fn warn_of_invalid_bytes(file: impl Display, line: usize) {
    warning(format_args!("{file}:{line}: {}", Encoding::INVALID_BYTES));
}

pub fn note(message: impl Display) {
    report(BOLD, "note", message);
}

fn report(style: Style, label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ =
        writeln!(anstream::stderr(), "{style}{label}{style:#}: {}", plain(&message.to_string()));
}

/// A skill's text as one line that a terminal will show and not obey.
pub fn plain(text: &str) -> String {
    let shown = |character| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// How a command ended: its exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// `--fail-on` was met, or a trigger test failed.
    Failed = 1,
    BadInput = 2,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_escape_codes() {
        assert_eq!(plain("a\u{1b}[31m\nb\u{202e}"), "a\u{fffd}[31m b\u{fffd}");
    }
}
