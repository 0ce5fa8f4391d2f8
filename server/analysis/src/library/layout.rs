//! Reads a skill's [`Place`] from its paths and the manifests around it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::manifest::{Claim, Plugins};
use super::{Apart, Load, Manifest, Place, Reason, Scope, Setting, paths, signs};
use crate::hosts::discovery::{Discovery, HOST_FOLDERS, HostFolder};
use crate::hosts::{Host, HostSet};

/// How a file came to be looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundIn {
    Workspace,
    /// It is open in an editor, or beside such a file, outside the workspace.
    Outside,
    /// It is in one of the user's own skill folders, which is the sighting's base.
    Personal(&'static HostFolder),
    InstalledPlugin,
}

/// One path to a `SKILL.md`.
#[derive(Debug, Clone, Copy)]
pub struct FoundFile<'a> {
    /// The whole path, in the same terms as the layout's.
    pub path: &'a str,
    /// The path for messages.
    pub shown: &'a str,
    /// The folder that was searched. Names from there up never set a skill apart.
    pub base: &'a str,
    pub origin: FoundIn,
    /// The file itself is a link, rather than a folder above it.
    pub linked_file: bool,
}

/// The skill folders and plugins of a workspace.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    skills: FxHashSet<String>,
    plugins: Plugins,
    configured: HostSet,
}

impl Layout {
    /// `files` are all the paths to a `SKILL.md`. `configured` hosts replace the inferred ones.
    pub fn new<'a>(
        files: impl IntoIterator<Item = &'a str>,
        manifests: impl IntoIterator<Item = &'a Manifest>,
        configured: HostSet,
    ) -> Self {
        let skills = files.into_iter().map(|file| paths::parent(file).to_owned()).collect();
        let plugins = Plugins::new(&manifests.into_iter().collect_vec(), &skills);
        Self { skills, plugins, configured }
    }

    /// The place of one real file. The first sighting is its main path.
    pub fn place(&self, found_files: &[FoundFile], forbids_implicit_use: bool) -> Place {
        let mut places = found_files.iter().map(|found_file| self.locate(found_file));
        let mut place = places.next().unwrap_or_default();
        for (other, found_file) in places.zip(found_files.iter().skip(1)) {
            place.other_paths.push(found_file.shown.to_owned());
            if other.apart.is_none() {
                if place.apart.take().is_some() {
                    place.loads.clear();
                }
                place.loads.extend(other.loads);
            }
        }
        let inferred = place.loads.iter().filter(|load| load.intended).map(|load| load.host);
        place.hosts = if self.configured.is_empty() { inferred.collect() } else { self.configured };
        place.manual_only =
            forbids_implicit_use && (place.hosts.is_empty() || place.hosts.contains(Host::Codex));
        place
    }

    fn locate(&self, found_file: &FoundFile) -> Place {
        let folder = paths::parent(found_file.path);
        let mut place = Place {
            read_only: matches!(found_file.origin, FoundIn::Personal(_) | FoundIn::InstalledPlugin),
            collection: collection(folder, found_file.base).to_owned(),
            generated: trees(folder, found_file.base)
                .any(|at| signs::is_generated(paths::name(at))),
            ..Place::default()
        };
        if let Some((known, skills, scope)) = host_folder(found_file) {
            let rank = HOST_FOLDERS.iter().position(|other| other == known).unwrap_or(0);
            place.setting = Setting::HostFolder;
            place.collection = skills.to_owned();
            place.loads.extend(known.readers.iter().map(|host| Load {
                intended: host == known.owner,
                rank,
                ..load(found_file, host, scope.clone(), skills)
            }));
        }
        let claims = self.claims(folder);
        for (at, claim) in claims.iter().unique_by(|(_, claim)| (claim.host, &claim.plugin)) {
            // A path in a manifest may name the skill's own folder.
            let skills = if *at == folder { paths::parent(at) } else { at };
            let load = load(found_file, claim.host, Scope::Plugin(claim.plugin.clone()), skills);
            place.loads.push(load);
        }
        let around = paths::ancestors(folder).take_while(|at| at.len() > found_file.base.len());
        let around = around.filter_map(|at| self.plugins.roots.get(at)).next();
        place.plugin = claims.first().map(|(_, claim)| &claim.plugin).or(around).cloned();
        if place.setting == Setting::Plain {
            if place.plugin.is_some() {
                place.setting = Setting::Plugin;
            } else if paths::name(paths::parent(&place.collection)).starts_with('.')
                && paths::name(&place.collection) == "skills"
            {
                place.setting = Setting::OtherHost;
            }
        }
        place.apart = self.apart(found_file, &place, &claims);
        place
    }

    /// The claims that cover `folder`, nearest first, each with the folder that it is on.
    fn claims<'a>(&'a self, folder: &'a str) -> Vec<(&'a str, &'a Claim)> {
        let on = |at| self.plugins.claims.get(at).into_iter().flatten().map(move |c| (at, c));
        let mut claims = paths::ancestors(folder)
            .flat_map(on)
            .filter(|(at, claim)| !claim.alone || *at == folder)
            .collect_vec();
        // Plugins may nest. One that reaches the skill makes those further up irrelevant.
        let reaches = |at: &str| at.len() >= paths::parent(folder).len();
        let served: HostSet = claims.iter().filter(|c| reaches(c.0)).map(|c| c.1.host).collect();
        claims.retain(|(at, claim)| reaches(at) || !served.contains(claim.host));
        claims
    }

    fn apart(
        &self,
        found_file: &FoundFile,
        place: &Place,
        claims: &[(&str, &Claim)],
    ) -> Option<Apart> {
        let folder = paths::parent(found_file.path);
        let apart = |reason, tree: &str| Some(Apart { reason, tree: tree.to_owned() });
        if found_file.origin == FoundIn::Outside {
            return apart(Reason::Outside, &place.collection);
        }
        // What a manifest publishes is real, whatever the folders on the way are called.
        let published = claims.iter().filter(|(at, _)| at.len() >= paths::parent(folder).len());
        let publisher = published.map(|(_, claim)| claim.declared_in.len()).min();
        let signed = trees(folder, found_file.base)
            .filter(|at| publisher.is_none_or(|publisher| at.len() <= publisher))
            .filter_map(|at| {
                signs::of_tree(paths::name(paths::parent(at)), paths::name(at)).map(|why| (why, at))
            });
        match signed.last() {
            Some((Reason::Translation, tree)) => return apart(Reason::Translation, tree),
            Some((why, tree)) if tree.len() > place.collection.len() => return apart(why, tree),
            Some((why, _)) => return apart(why, &place.collection),
            None if publisher.is_some() => return None,
            None => {}
        }
        let found = |load: &Load| load.intended && load.obstacle.is_none();
        if place.setting == Setting::HostFolder && place.loads.iter().any(found) {
            return None;
        }
        // A stray `SKILL.md` in a folder of skills doesn't make the others its bundled files.
        let is_skill = |at: &&str| self.skills.contains(*at) && paths::name(at) != "skills";
        if let Some(outer) = trees(folder, found_file.base).filter(is_skill).last() {
            return apart(Reason::Bundled, outer);
        }
        let is_blank = folder.len() > found_file.base.len() && signs::is_blank(paths::name(folder));
        apart(Reason::Sample, folder).filter(|_| is_blank)
    }
}

/// The folders between a skill's own and the base, innermost first.
fn trees<'a>(folder: &'a str, base: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let base = base.len();
    paths::ancestors(folder).skip(1).take_while(move |at| at.len() > base)
}

/// The nearest folder called `skills`, else the one that holds the skill's own.
fn collection<'a>(folder: &'a str, base: &str) -> &'a str {
    let mut above = paths::ancestors(folder).skip(1).take_while(|at| at.len() >= base.len());
    let named = above.find(|at| paths::name(at).eq_ignore_ascii_case("skills"));
    named.unwrap_or(paths::parent(folder))
}

/// The host folder that a file is in, the path of its `skills`, and what installs with it.
fn host_folder<'a>(found_file: &FoundFile<'a>) -> Option<(&'static HostFolder, &'a str, Scope)> {
    match found_file.origin {
        FoundIn::Personal(known) => Some((known, found_file.base, Scope::Personal)),
        FoundIn::InstalledPlugin => None,
        FoundIn::Workspace | FoundIn::Outside => paths::ancestors(found_file.path).find_map(|at| {
            let hidden = paths::parent(at);
            let known = HostFolder::named(paths::name(hidden))?;
            let project = Scope::Project(paths::parent(hidden).to_owned());
            known.keeps_skills_in(paths::name(at)).then_some((known, at, project))
        }),
    }
}

/// How `host` comes to a file from `skills`, a folder that it reads.
fn load(found_file: &FoundFile, host: Host, scope: Scope, skills: &str) -> Load {
    let below = paths::below(paths::parent(found_file.path), skills).unwrap_or_default();
    let mut discovery = Discovery::of(host);
    if matches!(scope, Scope::Plugin(_)) {
        discovery = Discovery { needs_folder: false, reserved: None, ..discovery };
    }
    Load {
        host,
        scope,
        path: found_file.shown.to_owned(),
        below: below.to_owned(),
        intended: true,
        rank: 0,
        obstacle: discovery.obstacle(below, found_file.linked_file),
    }
}
