//! Reads a file's [`Place`] from its paths and the manifests around it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plugins::{Claim, Plugins};
use super::{Apart, EntryKind, Load, Manifest, Place, Reason, Scope, Setting, paths, signs};
use crate::hosts::discovery::{
    Discovery, HOST_FOLDERS, HostFolder, NamedBy, Obstacle, SKILL_FILE, is_skill_file,
};
use crate::hosts::plugins::Prefix;
use crate::hosts::settings::Settings;
use crate::hosts::{Host, HostSet};

/// How a file came to be looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundIn {
    Workspace,
    /// It is open in an editor, or beside such a file, outside the workspace.
    Outside,
    /// It is in the user's own folder of skills or commands, which is the base.
    Personal(&'static HostFolder),
    /// It is in a plugin that this host has installed.
    InstalledPlugin(Host),
}

/// One path to a file.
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
    /// For each skill's folder that holds another skill, the first of those, from that folder.
    nested: FxHashMap<String, String>,
    plugins: Plugins,
    configured: HostSet,
    settings: Arc<Settings>,
}

impl Layout {
    /// `files` are all the paths to a `SKILL.md`. `configured` hosts replace the inferred ones.
    pub fn new<'a>(
        files: impl IntoIterator<Item = &'a str>,
        manifests: impl IntoIterator<Item = &'a Manifest>,
        configured: HostSet,
    ) -> Self {
        let skills: FxHashSet<_> =
            files.into_iter().map(|file| paths::parent(file).to_owned()).collect();
        let mut nested: FxHashMap<String, String> = FxHashMap::default();
        for inner in skills.iter().sorted() {
            if let Some(outer) = paths::ancestors(inner).skip(1).find(|at| skills.contains(*at)) {
                let below = paths::below(inner, outer).unwrap_or_default();
                nested.entry(outer.to_owned()).or_insert_with(|| below.to_owned());
            }
        }
        let plugins = Plugins::new(&manifests.into_iter().collect_vec(), &skills);
        Self { skills, nested, plugins, configured, settings: Arc::default() }
    }

    pub fn with_settings(self, settings: Arc<Settings>) -> Self {
        Self { settings, ..self }
    }

    /// Whether a Markdown file is worth placing: it may be a command, or a skill with no folder.
    pub fn may_list(&self, path: &str) -> bool {
        let holder = paths::name(paths::parent(path));
        let is_of_commands = |at| {
            let name = Some(paths::name(at));
            self.plugins.commands.contains_key(at)
                || HOST_FOLDERS.iter().any(|it| it.commands == name)
        };
        HOST_FOLDERS.iter().any(|folder| folder.keeps_skills_in(holder))
            || paths::ancestors(path).any(is_of_commands)
    }

    /// The place of one real Markdown file. The first path is its main one. A file that isn't a
    /// `SKILL.md` has loads only if it is a command, or lies directly in a folder of skills.
    pub fn place(&self, found_files: &[FoundFile], forbids_implicit_use: bool) -> Place {
        let mut places = found_files.iter().map(|found_file| {
            let mut place = self.locate(found_file);
            // Other hosts could load the plugin, but they haven't installed it.
            if let FoundIn::InstalledPlugin(host) = found_file.origin {
                place.loads.retain(|load| load.host == host);
            }
            place
        });
        let mut place = places.next().unwrap_or_default();
        let home = place.plugin.clone();
        for (other, found_file) in places.zip(found_files.iter().skip(1)) {
            place.other_paths.push(found_file.shown.to_owned());
            if other.apart.is_none() {
                if place.apart.take().is_some() {
                    place.loads.clear();
                }
                place.loads.extend(other.loads);
            }
        }
        for load in place.loads.iter_mut().filter(|load| load.prefix.is_none()) {
            if load.host.table().plugins.prefix == Prefix::InsidePlugin {
                load.prefix.clone_from(&home);
            }
        }
        let inferred = place.loads.iter().filter(|load| load.intended).map(|load| load.host);
        let inferred: HostSet = inferred.collect();
        // A command is written for its own host, whichever the skills are judged by.
        let is_inferred = self.configured.is_empty() || place.kind == EntryKind::Command;
        place.hosts = if is_inferred { inferred } else { self.configured };
        place.manual_only = forbids_implicit_use;
        place.settings = self.settings.clone();
        place
    }

    /// The place of a manifest.
    pub fn manifest_place(&self, found_file: &FoundFile) -> Place {
        let signed = signed_tree(paths::parent(found_file.path), found_file.base, None);
        let apart = signed.map(|(reason, tree)| Apart { reason, tree: tree.to_owned() });
        Place { kind: EntryKind::Manifest, apart, ..Place::default() }
    }

    fn locate(&self, found_file: &FoundFile) -> Place {
        let folder = paths::parent(found_file.path);
        let place = Place {
            read_only: matches!(
                found_file.origin,
                FoundIn::Personal(_) | FoundIn::InstalledPlugin(_)
            ),
            collection: collection(folder, found_file.base).to_owned(),
            generated: trees(folder, found_file.base)
                .any(|at| signs::is_generated(paths::name(at))),
            ..Place::default()
        };
        let name = paths::name(found_file.path);
        if is_skill_file(name) {
            let mut place = self.locate_skill(found_file, folder, place);
            place.nested_skill = self.nested.get(folder).cloned();
            if name != SKILL_FILE {
                for load in &mut place.loads {
                    load.obstacle = load.obstacle.or(Some(Obstacle::FileName));
                }
            }
            return place;
        }
        let stem = found_file.path.strip_suffix(".md").unwrap_or(found_file.path);
        let command = self.locate_command(found_file, stem, place.clone());
        if !command.loads.is_empty() {
            return command;
        }
        // Where the file's own folder would be, had it one.
        let mut place = self.locate_skill(found_file, stem, place);
        place.loads.retain(|load| !load.below.contains('/') && !self.skills.contains(folder));
        for load in &mut place.loads {
            load.obstacle = Some(Obstacle::Flat);
        }
        place
    }

    fn locate_skill(&self, found_file: &FoundFile, folder: &str, mut place: Place) -> Place {
        if let Some(within) = HostPath::of(found_file, |known, child| known.keeps_skills_in(child))
        {
            place.setting = Setting::HostFolder;
            place.collection = within.folder.to_owned();
            for mut load in within.loads(found_file, folder) {
                let discovery = &load.host.table().discovery;
                load.obstacle = self.obstacle(discovery, found_file, folder, within.folder);
                place.loads.push(load);
            }
        }
        let claims = self.claims(folder);
        for &(at, claim) in &claims {
            place.loads.push(self.plugin_load(found_file, folder, at, claim));
        }
        let around = paths::ancestors(folder).take_while(|at| at.len() >= found_file.base.len());
        let mut around = around.filter_map(|at| Some((at, self.plugins.roots.get(at)?)));
        let claimed =
            claims.iter().find(|(_, claim)| claim.obstacle != Some(Obstacle::NotInManifest));
        place.plugin = claimed.map(|(_, claim)| claim.plugin.clone());
        if let Some((root, plugin)) = around.next() {
            // A plugin that is the whole workspace doesn't own the workspace's other skills.
            if root.len() > found_file.base.len() {
                place.plugin.get_or_insert_with(|| plugin.clone());
            }
            for load in place.loads.iter_mut().filter(|load| load.prefix.is_none()) {
                if load.host.table().plugins.prefix == Prefix::InsidePlugin {
                    load.prefix = Some(plugin.clone());
                }
            }
        }
        if place.setting == Setting::Plain {
            if place.plugin.is_some() {
                place.setting = Setting::Plugin;
            } else if paths::name(paths::parent(&place.collection)).starts_with('.')
                && paths::name(&place.collection) == "skills"
            {
                place.setting = Setting::OtherHost;
            }
        }
        place.apart = self.apart(found_file, folder, &place, &claims);
        place
    }

    /// `stem` is the file's path without its `.md`.
    fn locate_command(&self, found_file: &FoundFile, stem: &str, mut place: Place) -> Place {
        place.kind = EntryKind::Command;
        let folder = paths::parent(stem);
        let mut publisher = None;
        if let Some(within) = HostPath::of(found_file, |known, child| known.commands == Some(child))
        {
            place.setting = Setting::HostFolder;
            place.collection = within.folder.to_owned();
            place.loads.extend(within.loads(found_file, stem));
            publisher = Some(within.folder.len());
        }
        for at in paths::ancestors(found_file.path) {
            for claim in self.plugins.commands.get(at).into_iter().flatten() {
                let commands = if at == found_file.path { folder } else { at };
                place.setting = Setting::Plugin;
                place.collection = commands.to_owned();
                place.plugin.get_or_insert_with(|| claim.plugin.clone());
                place.loads.push(claim.load(found_file, stem, commands));
                publisher = Some(claim.declared_in.len());
            }
        }
        // A folder with a `SKILL.md` is one skill, and its other files are no commands.
        let is_bundled = folder.len() > place.collection.len() && self.skills.contains(folder);
        place.loads.retain(|it| it.host.table().discovery.finds_command(&it.below) && !is_bundled);
        let signed = signed_tree(folder, found_file.base, publisher);
        place.apart = signed.map(|(reason, tree)| Apart { reason, tree: tree.to_owned() });
        place
    }

    /// The claims that cover `folder`, each with the folder that it is on. Of one plugin's claims
    /// the best is kept: one on the folder above, then one on the skill itself, then the nearest.
    fn claims<'a>(&'a self, folder: &'a str) -> Vec<(&'a str, &'a Claim)> {
        let on = |at| self.plugins.skills.get(at).into_iter().flatten().map(move |c| (at, c));
        let mut claims = paths::ancestors(folder)
            .flat_map(on)
            .filter(|(at, claim)| !claim.alone || *at == folder)
            .collect_vec();
        // Plugins may nest. One that reaches the skill makes those further up irrelevant.
        let reaches = |&(at, claim): &(&str, &Claim)| {
            at.len() >= paths::parent(folder).len()
                && claim.obstacle != Some(Obstacle::NotInManifest)
        };
        let served: HostSet = claims.iter().filter(|it| reaches(it)).map(|it| it.1.host).collect();
        claims.retain(|it| reaches(it) || !served.contains(it.1.host));
        claims.sort_by_key(|&(at, claim)| {
            let is_plain_parent = at == paths::parent(folder) && !self.skills.contains(at);
            (claim.obstacle.is_some(), !is_plain_parent)
        });
        let plugin = |&(_, claim): &(&str, &'a Claim)| {
            let leaves_out = claim.obstacle == Some(Obstacle::NotInManifest);
            (claim.host, (!leaves_out).then_some(&claim.plugin))
        };
        claims.into_iter().unique_by(plugin).collect()
    }

    /// How a plugin's claim on the folder `at` leads its host to the skill in `folder`.
    fn plugin_load(&self, found_file: &FoundFile, folder: &str, at: &str, claim: &Claim) -> Load {
        let table = claim.host.table();
        // A path in a manifest may name the skill's own folder.
        let skills = if at == folder { paths::parent(at) } else { at };
        let discovery = Discovery {
            needs_folder: false,
            reserved: &[],
            stops_at_skill: table.plugins.stops_at_skill && at != folder,
            ..table.discovery
        };
        let mut load = claim.load(found_file, folder, skills);
        load.obstacle = load.obstacle.or(self.obstacle(&discovery, found_file, folder, skills));
        load.rank = usize::from(paths::name(skills) != "skills");
        if at == folder {
            load.named_by = NamedBy::Name;
        }
        load
    }

    /// What hides the skill in `folder` from a host that reads `skills`.
    fn obstacle(
        &self,
        discovery: &Discovery,
        found_file: &FoundFile,
        folder: &str,
        skills: &str,
    ) -> Option<Obstacle> {
        let below = paths::below(folder, skills).unwrap_or_default();
        let mut above = paths::ancestors(folder).skip(1).take_while(|at| at.len() >= skills.len());
        let is_stopped = discovery.stops_at_skill && above.any(|at| self.skills.contains(at));
        let obstacle = discovery.obstacle(below, found_file.linked_file);
        obstacle.or(is_stopped.then_some(Obstacle::BelowSkill))
    }

    fn apart(
        &self,
        found_file: &FoundFile,
        folder: &str,
        place: &Place,
        claims: &[(&str, &Claim)],
    ) -> Option<Apart> {
        let apart = |reason, tree: &str| Some(Apart { reason, tree: tree.to_owned() });
        if found_file.origin == FoundIn::Outside {
            return apart(Reason::Outside, &place.collection);
        }
        // What a manifest publishes, or a host finds in its own folder, is real, whatever the
        // folders on the way are called.
        let published = claims.iter().filter(|(at, claim)| {
            at.len() >= paths::parent(folder).len()
                && claim.obstacle != Some(Obstacle::NotInManifest)
        });
        let found = |load: &Load| load.intended && load.obstacle.is_none();
        let is_found = place.setting == Setting::HostFolder && place.loads.iter().any(found);
        let publishers = published.map(|(_, claim)| claim.declared_in.len());
        let publisher = publishers.chain(is_found.then_some(place.collection.len())).min();
        match signed_tree(folder, found_file.base, publisher) {
            Some((Reason::Translation, tree)) => return apart(Reason::Translation, tree),
            Some((why, tree)) if tree.len() > place.collection.len() => return apart(why, tree),
            Some((why, _)) => return apart(why, &place.collection),
            None if publisher.is_some() => return None,
            None => {}
        }
        // A stray `SKILL.md` in a folder of skills doesn't make the others its bundled files.
        let is_skill = |at: &&str| self.skills.contains(*at) && paths::name(at) != "skills";
        if let Some(outer) = trees(folder, found_file.base).filter(is_skill).last() {
            return apart(Reason::Bundled, outer);
        }
        if folder.len() > found_file.base.len() && signs::is_blank(paths::name(folder)) {
            return apart(Reason::Sample, folder);
        }
        None
    }
}

impl Claim {
    /// The host's way to `path`, by this claim on the folder `from`.
    fn load(&self, found_file: &FoundFile, path: &str, from: &str) -> Load {
        let has_prefix = self.host.table().plugins.prefix != Prefix::Never;
        Load {
            prefix: has_prefix.then(|| self.prefix.clone()),
            intended: self.intended,
            obstacle: self.obstacle,
            ..Load::new(self.host, Scope::Plugin(self.plugin.clone()), found_file.shown, path, from)
        }
    }
}

/// The host's folder of skills or commands that a file is in.
struct HostPath<'a> {
    known: &'static HostFolder,
    /// Such as `.claude/skills`.
    folder: &'a str,
    scope: Scope,
    /// It belongs to a project further down than the one that was searched.
    in_subproject: bool,
}

impl<'a> HostPath<'a> {
    fn of(found_file: &FoundFile<'a>, holds: impl Fn(&HostFolder, &str) -> bool) -> Option<Self> {
        let folder = found_file.base;
        match found_file.origin {
            FoundIn::Personal(known) if holds(known, paths::name(folder)) => {
                Some(Self { known, folder, scope: Scope::Personal, in_subproject: false })
            }
            FoundIn::Personal(_) | FoundIn::InstalledPlugin(_) => None,
            FoundIn::Workspace | FoundIn::Outside => {
                paths::ancestors(found_file.path).find_map(|folder| {
                    let known = HostFolder::named(paths::name(paths::parent(folder)))?;
                    let project = paths::parent(paths::parent(folder));
                    holds(known, paths::name(folder)).then(|| Self {
                        known,
                        folder,
                        scope: Scope::Project(project.to_owned()),
                        in_subproject: project.len() > found_file.base.len(),
                    })
                })
            }
        }
    }

    /// The way to `path` for each host that reads this folder.
    fn loads(&self, found_file: &FoundFile, path: &str) -> impl Iterator<Item = Load> {
        let owners = self.known.owners();
        Host::all().filter_map(move |host| {
            let discovery = &host.table().discovery;
            let is_personal = self.scope == Scope::Personal;
            let reads = if is_personal { discovery.reads_personal } else { discovery.reads };
            Some(Load {
                rank: reads.iter().position(|name| *name == self.known.name)?,
                intended: owners.contains(host),
                in_subproject: self.in_subproject,
                ..Load::new(host, self.scope.clone(), found_file.shown, path, self.folder)
            })
        })
    }
}

/// The outermost folder above `folder` whose name sets it apart. Those with a path longer than
/// `publisher` don't count.
fn signed_tree<'a>(
    folder: &'a str,
    base: &str,
    publisher: Option<usize>,
) -> Option<(Reason, &'a str)> {
    let above = trees(folder, base).filter(|at| publisher.is_none_or(|length| at.len() <= length));
    let sign = |at| Some((signs::of_tree(paths::name(paths::parent(at)), paths::name(at))?, at));
    above.filter_map(sign).last()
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
