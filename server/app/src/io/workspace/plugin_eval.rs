//! Reads the other files of a `claude plugin eval` case.

use std::path::Path;

use itertools::Itertools;
use skill_analysis::suite::plugin_eval::{self, CASE_FILE, Files, GRADERS_FOLDER, PROMPT_FILE};
use skill_analysis::suite::{Suite, SuiteError};

use super::{paths, read_text};
use crate::io::files;

/// Whether `file` is named as a part of a case is. What a case says depends on all its parts.
pub fn is_part(file: &Path) -> bool {
    [PROMPT_FILE, CASE_FILE].contains(&paths::name(file))
        || paths::name(paths::parent(file)) == GRADERS_FOLDER
}

/// The case whose prompt is in `file`, which reads `text`.
pub fn parse(file: &Path, text: &str) -> Result<Option<Suite>, SuiteError> {
    let folder = paths::parent(file);
    let is_prompt = paths::name(file) == PROMPT_FILE;
    if !is_prompt && (paths::name(file) != CASE_FILE || folder.join(PROMPT_FILE).is_file()) {
        return Ok(None);
    }
    let read = |part: &Path| {
        if files::is_linked_out(part) && !files::is_linked_out(file) {
            return None;
        }
        read_text(part).ok().map(|(text, _)| text)
    };
    let graders = folder.join(GRADERS_FOLDER).read_dir().into_iter().flatten().flatten();
    let graders = graders.map(|found| found.path()).filter(|it| paths::name(it).ends_with(".md"));
    let graders = graders.sorted().filter_map(|grader| read(&grader)).collect_vec();
    if is_prompt {
        let case = read(&folder.join(CASE_FILE));
        plugin_eval::parse(&Files { prompt: Some(text), case: case.as_deref(), graders: &graders })
    } else {
        plugin_eval::parse(&Files { prompt: None, case: Some(text), graders: &graders })
    }
}
