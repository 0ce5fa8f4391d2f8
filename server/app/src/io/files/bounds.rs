//! Where this process may write.
//!
//! Anyone who commits to a repository can put a link in it. So no write follows a link out of the
//! workspace or repository that holds the link. A path that takes no such link may be anywhere.

use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Result, bail};

/// More links than this on one path are a loop.
const MOST_LINKS: usize = 40;

/// One process has one of these, so that no caller can write without it.
static BOUNDS: Mutex<Bounds> =
    Mutex::new(Bounds { workspaces: Vec::new(), typed: Vec::new(), forbidden: None });

struct Bounds {
    /// Real paths.
    workspaces: Vec<PathBuf>,
    /// The paths from the command line that take a link.
    typed: Vec<Route>,
    /// Why nothing may be written.
    forbidden: Option<&'static str>,
}

fn bounds() -> MutexGuard<'static, Bounds> {
    BOUNDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks folders as workspaces, which no link inside them may lead a write out of.
pub fn confine_to<'a>(folders: impl IntoIterator<Item = &'a PathBuf>) {
    let mut bounds = bounds();
    for real in folders.into_iter().flat_map(dunce::canonicalize) {
        if !bounds.workspaces.contains(&real) {
            bounds.workspaces.push(real);
        }
    }
}

/// Notes the links in a path from the command line, which is about to be resolved.
pub fn remember_typed(path: &Path) {
    if let Ok(route) = Route::of(path)
        && !route.links.is_empty()
    {
        bounds().typed.push(route);
    }
}

/// Refuses every later write, with this reason.
pub fn forbid(reason: &'static str) {
    bounds().forbidden = Some(reason);
}

/// The real file that a write to `file` changes, if it may be changed.
pub fn allowed_target(file: &Path) -> Result<PathBuf> {
    let bounds = bounds();
    if let Some(reason) = bounds.forbidden {
        bail!(reason);
    }
    let Route { real, links } = Route::of(file)?;
    let typed = bounds.typed.iter().filter(|route| real.starts_with(&route.real));
    for link in links.iter().chain(typed.flat_map(|route| &route.links)) {
        if bounds.leaves_by(link, &real) {
            bail!("{} is a link that leads out of the workspace", link.display());
        }
    }
    Ok(real)
}

/// Whether a link on the way to `file` leads out of the workspace.
pub fn is_linked_out(file: &Path) -> bool {
    let Ok(Route { real, links }) = Route::of(file) else { return false };
    links.iter().any(|link| bounds().leaves_by(link, &real))
}

impl Bounds {
    /// Whether `target` is outside the workspace that holds `link`. Git's own folder is outside.
    fn leaves_by(&self, link: &Path, target: &Path) -> bool {
        let outermost = self.workspaces.iter().filter(|folder| link.starts_with(folder)).min();
        let repository = || link.ancestors().skip(1).find(|folder| folder.join(".git").exists());
        let Some(home) = outermost.map(PathBuf::as_path).or_else(repository) else {
            return false;
        };
        match target.strip_prefix(home) {
            Ok(inside) => inside.iter().any(|part| part.eq_ignore_ascii_case(".git")),
            Err(_) => true,
        }
    }
}

/// Where a path leads, whether or not a file is there yet.
struct Route {
    real: PathBuf,
    /// The real path of each link on the way.
    links: Vec<PathBuf>,
}

impl Route {
    fn of(path: &Path) -> io::Result<Self> {
        let mut route = Self { real: PathBuf::new(), links: Vec::new() };
        route.follow(&std::path::absolute(path)?)?;
        Ok(route)
    }

    fn follow(&mut self, path: &Path) -> io::Result<()> {
        for part in dunce::simplified(path).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = self.real.pop(),
                _ => self.real.push(part),
            }
            let Ok(next) = fs::read_link(&self.real) else { continue };
            if self.links.len() == MOST_LINKS {
                return Err(io::Error::other("its links lead in a circle"));
            }
            self.links.push(self.real.clone());
            self.real.pop();
            self.follow(&next)?;
        }
        Ok(())
    }
}
