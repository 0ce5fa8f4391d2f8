//! The manifests and the hosts' settings, which say what loads.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use skill_analysis::{FoundIn, Host, HostFolder, HostSettings, Manifest, ManifestKind};

use super::walk::Base;
use super::{installed, paths, read_text};

pub fn kind(file: &Path) -> Option<ManifestKind> {
    // Most files are ruled out by their name alone.
    let name = paths::name(file);
    if !name.ends_with(".json") {
        return None;
    }
    ManifestKind::of(&paths::slashed(file))
}

/// Whether hosts keep manifests in a folder of this name, which is then read even if ignored.
pub fn is_manifest_folder(name: &str) -> bool {
    ManifestKind::all().any(|kind| {
        let folder = kind.file.path.rsplit_once('/').map(|(folder, _)| folder);
        folder == Some(name)
    })
}

/// The manifests of a plugin or marketplace that the searched folder is only a part of.
pub fn above(base: &Base, root: &Path) -> Vec<PathBuf> {
    let folders =
        base.folder.ancestors().skip(1).enumerate().take_while(|(up, at)| match base.origin {
            FoundIn::Workspace => at.starts_with(root),
            FoundIn::Outside => *up == 0,
            FoundIn::Personal(_) | FoundIn::InstalledPlugin(_) => false,
        });
    let files = folders.cartesian_product(ManifestKind::all());
    files.map(|((_, at), kind)| at.join(kind.file.path)).filter(|file| file.is_file()).collect()
}

/// The paths in the manifest at `file` that aren't on disk, sorted.
pub fn missing(file: &Path, text: &str) -> Vec<String> {
    let parse = |kind| Manifest::parse(kind, &paths::slashed(file), text);
    let Some(manifest) = kind(file).and_then(parse) else { return Vec::new() };
    let root = Path::new(&manifest.root);
    let references = manifest.references().into_iter().sorted().dedup();
    references.filter(|path| !path.is_empty() && !root.join(path).exists()).collect()
}

/// Whether a file may hold a host's settings for a project.
pub fn is_settings(file: &Path) -> bool {
    let files = Host::all().filter_map(|host| host.table().settings);
    files.flat_map(|files| files.project).any(|name| file.ends_with(name))
}

/// The project's settings, over the user's own if those are wanted, and each file's trouble.
pub fn settings(root: &Path, with_personal: bool) -> (HostSettings, Vec<(PathBuf, String)>) {
    let mut settings = HostSettings::default();
    let mut problems = Vec::new();
    for host in Host::all() {
        let Some(files) = host.table().settings else { continue };
        let (folder, name) = files.personal;
        let folder = if with_personal { HostFolder::named(folder) } else { None };
        let personal = folder.and_then(installed::personal_folder).map(|home| home.join(name));
        for file in personal.into_iter().chain(files.project.iter().map(|name| root.join(name))) {
            let added = match read_text(&file) {
                Ok((text, _)) => settings.add(host, paths::name(&file), &text),
                Err(error) if is_absent(&error) => continue,
                Err(error) => Err(error.to_string()),
            };
            if let Err(cause) = added {
                problems.push((file, format!("{cause}; its settings are left out")));
            }
        }
    }
    (settings, problems)
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
