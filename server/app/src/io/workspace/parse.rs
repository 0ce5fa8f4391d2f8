//! Turns the text of one file, from disk or from an editor, into what the analysis takes.

use std::{fs, io, panic, path::Path, sync::Arc};

use itertools::Itertools;
use skill_analysis::suite::{self, Format, Suite, SuiteError};
use skill_analysis::{Encoding, EntryKind, Place, Setting, Skill, SuiteFile, is_skill_file_name};

use super::{manifests, paths, plugin_eval};
use crate::io::files;

pub fn skill(file: &Path, text: Result<(&str, Encoding), &io::Error>) -> Arc<Skill> {
    // A file that has no folder of its own goes by its own name.
    let has_folder = is_skill_file_name(paths::name(file));
    let folder = if has_folder { paths::parent(file).file_name() } else { file.file_stem() };
    let folder = folder.unwrap_or_default().to_string_lossy();
    let parsed = text.map_err(|error| cause(file, error)).and_then(|(text, encoding)| {
        panic::catch_unwind(|| Skill::parse(&folder, text, encoding))
            .map_err(|_| "reading it hit a bug in skill-analyzer".to_owned())
    });
    let parsed = parsed.and_then(|skill| {
        if leaks(file, &skill) {
            return Err("it is a link to a file outside the workspace that is not a skill".into());
        }
        Ok(skill)
    });
    Arc::new(parsed.unwrap_or_else(|cause| Skill::unreadable(&folder, cause)))
}

/// Whether a link would put the text of some other file on this machine into results.
fn leaks(file: &Path, skill: &Skill) -> bool {
    if !file.is_symlink() || !files::is_linked_out(file) {
        return false;
    }
    let real = paths::real(file);
    let is_described = paths::name(&real).ends_with(".md") && skill.description().is_some();
    !is_described && !is_skill_file_name(paths::name(&real))
}

fn cause(file: &Path, error: &io::Error) -> String {
    match (fs::read_link(file), error.kind()) {
        (Ok(target), io::ErrorKind::NotFound) => {
            format!("it is a link to `{}`, which doesn't exist", paths::slashed(&target))
        }
        _ => error.to_string(),
    }
}

/// `None` when the file was never meant as trigger tests.
pub fn suite(root: &Path, file: &Path, text: String, encoding: Encoding) -> Option<Arc<SuiteFile>> {
    let name = paths::name(file);
    let format = Format::of(name)?;
    let unread = |cause| Ok(Suite { left_out: Some(cause), ..Suite::default() });
    let parse = || {
        let own = Suite::parse(&text, format).transpose();
        own.or_else(|| plugin_eval::parse(file, &text).transpose())
            .or_else(|| suite::why_unread(name, &text, format).map(unread))
    };
    let suite = panic::catch_unwind(parse).ok()??;
    let path = paths::shown(root, file);
    let found = SuiteFile { path, file: file.to_owned(), text, encoding, suite };
    // A skill that is linked in brings its own tests. No other outside file is quoted.
    let is_a_skills = || {
        let real = paths::real(file);
        real.ancestors().any(|folder| folder.join(skill_analysis::SKILL_FILE).is_file())
    };
    if files::is_linked_out(file) && !is_a_skills() {
        let message = "they are behind a link that leads out of the workspace".to_owned();
        let suite = unread(SuiteError { span: 0..0, message });
        return Some(Arc::new(SuiteFile { text: String::new(), suite, ..found }));
    }
    Some(Arc::new(found))
}

/// The skill's references that lead nowhere, from its folder or from any above it up to `top`.
///
/// Authors also write paths from the plugin's or the repository's folder, or from the one that
/// `paths` names, and agents find those.
pub fn missing(skill: &Skill, place: &Place, file: &Path, top: &Path) -> Vec<String> {
    if place.kind == EntryKind::Manifest {
        return manifests::missing(file, skill.source.head());
    }
    let own = paths::parent(file);
    let folders = || own.ancestors().take_while(|at| *at == own || at.starts_with(top));
    let references = skill.body.references.iter().map(|reference| &reference.text).unique();
    let scoped = skill.scope_folders().into_iter().map(|folder| top.join(folder)).collect_vec();
    let exists = |to: &str| {
        // An installed plugin is outside the project, so an agent looks only beside the skill.
        if place.setting == Setting::Plugin && to.starts_with("references/") {
            return own.join(to).exists();
        }
        folders().chain(scoped.iter().map(|at| &**at)).any(|at| at.join(to).exists())
    };
    references.filter(|to| !exists(to)).cloned().collect()
}
