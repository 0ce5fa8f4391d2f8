//! Finds transcripts on disk, and streams them through the engine.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::{DirEntry, WalkBuilder};
use indicatif::ProgressBar;
use skill_analysis::prose::count;
use skill_analysis::transcript::{Reader, Sink, Summary};

use crate::io::output;
use crate::io::project::is_skill_file;

/// The files of a folder that may be transcripts.
const EXTENSIONS: [&str; 6] = ["jsonl", "ndjson", "json", "txt", "md", "log"];

/// The folders beside Claude Code's transcripts that hold other text.
const OTHER_FOLDERS: [&str; 3] = ["tool-results", "memory", ".git"];

const SUBAGENTS: &str = "subagents";

/// Reads a file with its subagents' files, or standard input for `-`. `progress` hears how many
/// bytes of the file each step read.
pub fn stream(path: &Path, progress: impl Fn(usize), sink: &mut Sink<'_>) -> Result<Summary> {
    ensure!(!path.is_dir(), "{} is a folder; `usage` reads those", path.display());
    let mut reader = Reader::default();
    for (id, file) in subagents(path) {
        let mut subagent = Reader::default();
        match feed(&mut subagent, &file, |_| {}, &mut |_, _| {}) {
            Ok(()) => warn_of_broken_lines(&file, &reader.add_subagent(&id, subagent)),
            Err(error) => output::warning(format_args!("{error:#}")),
        }
    }
    feed(&mut reader, path, progress, sink)?;
    Ok(reader.finish(sink))
}

/// The id and file of each subagent of the Claude Code session in `SESSION.jsonl`.
fn subagents(session: &Path) -> Vec<(String, PathBuf)> {
    let folder = session.with_extension("").join(SUBAGENTS);
    if !folder.is_dir() {
        return Vec::new();
    }
    let id = |file: &Path| {
        let name = file.file_name()?.to_str()?;
        Some(name.strip_prefix("agent-")?.strip_suffix(".jsonl")?.to_owned())
    };
    find(&folder).into_iter().filter_map(|file| Some((id(&file)?, file))).collect()
}

/// The session file that [`stream`] reads `file` with, if `file` is a subagent's.
pub fn session_of(file: &Path) -> Option<PathBuf> {
    let folder = file.ancestors().find(|folder| folder.ends_with(SUBAGENTS))?;
    Some(folder.parent()?.with_added_extension("jsonl"))
}

fn feed(
    reader: &mut Reader,
    path: &Path,
    progress: impl Fn(usize),
    sink: &mut Sink<'_>,
) -> Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut input: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).with_context(unreadable)?)
    };
    let mut buffer = vec![0; 256 << 10];
    loop {
        match input.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(length) => {
                reader.feed(&buffer[..length], sink);
                progress(length);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error).with_context(unreadable),
        }
    }
}

/// Why a file is no conversation, if it isn't.
pub fn fault(path: &Path, summary: &Summary) -> Option<String> {
    let why = match (summary.answered, summary.turns, summary.format) {
        (1.., ..) => return None,
        (_, 1.., _) => "no request in it has a reply".to_owned(),
        (.., Some(_)) => format!("it has no message, and {}", count(summary.broken, "broken line")),
        _ => "expected a transcript of Claude Code or Codex, with one JSON object a line, or \
              text with `User:` and `Assistant:` turns"
            .to_owned(),
    };
    Some(format!("{}: no conversation found: {why}", path.display()))
}

/// The files under `folder` that may be transcripts, in path order.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    let is_other = |entry: &DirEntry| OTHER_FOLDERS.iter().any(|name| entry.file_name() == *name);
    let is_candidate = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        let is_text = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
        is_text && path.is_file() && !is_skill_file(path)
    };
    let walk = WalkBuilder::new(folder)
        .standard_filters(false)
        .follow_links(true)
        .filter_entry(move |entry| !is_other(entry))
        .sort_by_file_name(Ord::cmp)
        .build();
    let found = walk.filter_map(|entry| entry.map_err(output::warning).ok());
    found.map(DirEntry::into_path).filter(is_candidate).collect()
}

/// A bar for the bytes of these files.
pub fn progress_bar<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> ProgressBar {
    let sizes = files.into_iter().filter_map(|file| file.metadata().ok());
    output::progress_bar("Reading bytes", sizes.map(|it| it.len() as usize).sum())
}

pub fn warn_of_broken_lines(path: &Path, summary: &Summary) {
    if let Some(line) = summary.first_invalid {
        output::warn_of_invalid_bytes(path.display(), line);
    }
    if let Some(first) = summary.first_broken {
        let file = path.display();
        let lines = count(summary.broken, "broken or cut-off line");
        output::warning(format_args!("{file}: skipped {lines}, from line {first}"));
    }
}
