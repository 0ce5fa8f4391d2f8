//! Turns the text of one file, from disk or from an editor, into what the analysis takes.

use std::{fs, io, panic, path::Path, sync::Arc};

use itertools::Itertools;
use skill_analysis::suite::{Format, Suite};
use skill_analysis::{Encoding, EntryKind, Place, Skill, SuiteFile, is_skill_file_name};

use super::{manifests, paths};

pub fn skill(file: &Path, text: Result<(&str, Encoding), &io::Error>) -> Arc<Skill> {
    // A file that has no folder of its own goes by its own name.
    let has_folder = is_skill_file_name(paths::name(file));
    let folder = if has_folder { paths::parent(file).file_name() } else { file.file_stem() };
    let folder = folder.unwrap_or_default().to_string_lossy();
    let parsed = text.map_err(|error| cause(file, error)).and_then(|(text, encoding)| {
        panic::catch_unwind(|| Skill::parse(&folder, text, encoding))
            .map_err(|_| "reading it hit a bug in skill-analyzer".to_owned())
    });
    Arc::new(parsed.unwrap_or_else(|cause| Skill::unreadable(&folder, cause)))
}

fn cause(file: &Path, error: &io::Error) -> String {
    match (fs::read_link(file), error.kind()) {
        (Ok(target), io::ErrorKind::NotFound) => {
            format!("it is a link to `{}`, which doesn't exist", paths::slashed(&target))
        }
        _ => error.to_string(),
    }
}

/// `None` when the file holds no trigger tests.
pub fn suite(root: &Path, file: &Path, text: String, encoding: Encoding) -> Option<Arc<SuiteFile>> {
    let format = Format::of(paths::name(file))?;
    let suite = panic::catch_unwind(|| Suite::parse(&text, format)).ok()?.transpose()?;
    let path = paths::shown(root, file);
    Some(Arc::new(SuiteFile { path, file: file.to_owned(), text, encoding, suite }))
}

/// The skill's references that lead nowhere, from its folder or from any above it up to `top`.
///
/// Authors also write paths from the plugin's or the repository's folder, and agents find those.
pub fn missing(skill: &Skill, place: &Place, file: &Path, top: &Path) -> Vec<String> {
    if place.kind == EntryKind::Manifest {
        return manifests::missing(file, skill.source.head());
    }
    let own = paths::parent(file);
    let folders = || own.ancestors().take_while(|at| *at == own || at.starts_with(top));
    let references = skill.body.references.iter().map(|reference| &reference.text).unique();
    references.filter(|to| !folders().any(|at| at.join(to).exists())).cloned().collect()
}
