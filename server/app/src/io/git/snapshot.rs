//! Some of a revision's files, copied to a temporary folder so that they can be scanned.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;
use std::thread;

use anyhow::{Context, Result};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::{Repository, Revision, cannot_start};

const LINK_MODE: &str = "120000";

/// Paths that its methods take are absolute ones in the work tree.
pub struct Snapshot {
    top: PathBuf,
    /// Stands for `top`, and has its name.
    copy: PathBuf,
    /// Every file and folder in the revision, from the top.
    paths: FxHashSet<PathBuf>,
    _folder: TempDir,
}

/// A file or a link in a revision.
struct Blob {
    path: PathBuf,
    id: String,
    is_link: bool,
}

impl Snapshot {
    /// Copies the revision's links, and those of its files that are `wanted`.
    ///
    /// Git has no history of what it ignores, or of a submodule's files. So those of `in_use` that
    /// it doesn't see are copied from the work tree, and count as unchanged.
    pub fn new(
        repository: &Repository,
        revision: &Revision,
        wanted: impl Fn(&Path, &FxHashSet<PathBuf>) -> bool,
        in_use: &FxHashSet<PathBuf>,
    ) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let top = repository.top.clone();
        let copy = dunce::canonicalize(folder.path())?.join(top.file_name().unwrap_or_default());
        fs::create_dir_all(copy.join(".git"))?;
        let blobs = blobs(repository, revision)?;
        let paths = blobs.iter().flat_map(|blob| blob.path.ancestors()).map(Path::to_owned);
        let snapshot = Self { top, copy, paths: paths.collect(), _folder: folder };

        let is_wanted = |blob: &&Blob| {
            blob.is_link
                || in_use.contains(&snapshot.top.join(&blob.path))
                || wanted(&blob.path, &snapshot.paths)
        };
        let blobs = blobs.iter().filter(is_wanted).collect_vec();
        let mut links = snapshot.write_files(repository, &blobs).with_context(|| {
            format!(
                "cannot read the files of `{}`. If this is a partial clone, fetch them with \
                 `git diff {} > /dev/null`",
                revision.name,
                revision.commit.as_deref().unwrap_or_default()
            )
        })?;
        links.extend(snapshot.copy_unseen(repository, in_use)?);
        snapshot.write_links(&links)?;
        Ok(snapshot)
    }

    /// Where the copy of a path is, or would be.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.top) {
            Ok(inside) => self.copy.join(inside).components().collect(),
            Err(_) => path.to_owned(),
        }
    }

    /// Whether the revision has the file or folder whose copy would be at `place`.
    pub fn had(&self, place: &Path) -> bool {
        without_dots(place).strip_prefix(&self.copy).is_ok_and(|path| self.paths.contains(path))
    }

    /// Returns each link with its target, to be made later.
    fn write_files(&self, repository: &Repository, blobs: &[&Blob]) -> Result<Vec<[PathBuf; 2]>> {
        let mut command = repository.command(&["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(cannot_start)?;
        let mut input = child.stdin.take().context("git has no input")?;
        let mut output = BufReader::new(child.stdout.take().context("git has no output")?);
        let ids = blobs.iter().map(|blob| format!("{}\n", blob.id)).join("");
        let writer = thread::spawn(move || input.write_all(ids.as_bytes()));

        let mut links = Vec::new();
        let written = blobs.iter().try_for_each(|blob| -> Result<()> {
            let mut header = String::new();
            output.read_line(&mut header)?;
            let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let size = size.with_context(|| format!("git lacks {}", blob.path.display()))?;
            let mut content = output.by_ref().take(size);
            if blob.is_link {
                let mut target = Vec::new();
                content.read_to_end(&mut target)?;
                links.push([blob.path.clone(), path_from(&target)]);
            } else {
                io::copy(&mut content, &mut self.create(&blob.path)?)?;
            }
            Ok(output.read_exact(&mut [0])?)
        });
        // With its output closed, git ends, and so does the writer.
        drop(output);
        child.wait()?;
        _ = writer.join();
        written.map(|()| links)
    }

    /// Copies the files that git doesn't see, and returns the links on the way to them.
    fn copy_unseen(
        &self,
        repository: &Repository,
        in_use: &FxHashSet<PathBuf>,
    ) -> Result<Vec<[PathBuf; 2]>> {
        let seen = repository.records(&["ls-files", "-z", "-co", "--exclude-standard"])?;
        let seen: FxHashSet<PathBuf> = seen.iter().map(|path| path_from(path)).collect();
        let mut links = Vec::new();
        for path in in_use.iter().flat_map(|file| file.ancestors()).unique() {
            // A path is known to git by its real folder.
            let Some(Ok(folder)) = path.parent().map(dunce::canonicalize) else { continue };
            let Ok(folder) = folder.strip_prefix(&self.top) else { continue };
            let inside = folder.join(path.file_name().unwrap_or_default());
            if seen.contains(&inside) || self.paths.contains(&inside) {
                continue;
            }
            if let Ok(target) = fs::read_link(path) {
                links.push([inside, target]);
            } else if path.is_file()
                && let Ok(mut file) = File::open(path)
            {
                io::copy(&mut file, &mut self.create(&inside)?)?;
            }
        }
        Ok(links)
    }

    fn create(&self, inside: &Path) -> io::Result<File> {
        let file = self.copy.join(inside);
        fs::create_dir_all(file.parent().unwrap_or(&self.copy))?;
        File::create(file)
    }

    /// Links come last, after all their folders, so that nothing is ever written through one.
    fn write_links(&self, links: &[[PathBuf; 2]]) -> io::Result<()> {
        for [path, _] in links {
            fs::create_dir_all(self.copy.join(path.parent().unwrap_or(path)))?;
        }
        for [path, target] in links {
            let from = self.top.join(path.parent().unwrap_or(path));
            let target = self.place_of(&without_dots(&from.join(target)));
            // It fails where git would make no link either: on a name that is taken, or on Windows
            // without the right to make one.
            _ = make_link(&target, &self.copy.join(path));
        }
        Ok(())
    }
}

fn blobs(repository: &Repository, revision: &Revision) -> Result<Vec<Blob>> {
    let Some(commit) = &revision.commit else { return Ok(Vec::new()) };
    let blob = |record: &Vec<u8>| {
        let tab = record.iter().position(|&byte| byte == b'\t')?;
        let (mode, kind, id) = str::from_utf8(&record[..tab]).ok()?.split(' ').collect_tuple()?;
        let path = path_from(&record[tab + 1..]);
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        (kind == "blob" && stays_inside).then(|| Blob {
            path,
            id: id.to_owned(),
            is_link: mode == LINK_MODE,
        })
    };
    let records = repository.records(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
    Ok(records.iter().filter_map(blob).collect())
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(windows)]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if target.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
