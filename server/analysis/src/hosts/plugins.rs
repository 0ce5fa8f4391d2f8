//! How a host finds plugins, and the skills in them.

use super::Host;

/// How one host loads plugins.
#[derive(Debug, Clone, Copy)]
pub struct PluginRules {
    /// The manifests that say a plugin is written for this host.
    pub manifests: &'static [ManifestFile],
    /// The hosts whose plugins it loads too.
    pub also_loads: &'static [Host],
    /// The folders under `skills` in a manifest take the place of `skills/`, and don't add to it.
    pub listed_skills_replace: bool,
    /// It refuses a plugin whose manifest breaks its schema.
    pub checks_manifests: bool,
    /// A `SKILL.md` directly in a folder of skills hides the skills beside it.
    pub stops_at_skill: bool,
    /// It lists no plugin's skill or command that lacks a description.
    pub needs_description: bool,
    /// A plugin's command replaces its skill of the same name. In a project, the skill wins.
    pub command_wins: bool,
    pub prefix: Prefix,
    /// Where the user's plugins are, in the host's personal folder.
    pub store: Store,
}

/// Which skills a host lists as `plugin:skill`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Never,
    /// Those that it loads through a plugin.
    LoadedByPlugin,
    /// Any whose file is inside a plugin's folder, however the host came to it.
    InsidePlugin,
}

/// How a host keeps its installed plugins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Store {
    /// `plugins/installed_plugins.json` names them.
    Record,
    /// They are in `plugins/cache/<marketplace>/<plugin>/<version>`.
    Cache,
    /// They are the folders in `extensions`.
    Extensions,
}

/// A file that declares a plugin, or a marketplace of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ManifestFile {
    /// From the folder of the plugin or marketplace.
    pub path: &'static str,
    pub is_marketplace: bool,
    /// Text that tells it from another tool's file of the same name.
    pub marker: Option<&'static str>,
}

impl ManifestFile {
    pub(super) const fn plugin(path: &'static str) -> Self {
        Self { path, is_marketplace: false, marker: None }
    }

    pub(super) const fn marketplace(path: &'static str) -> Self {
        Self { path, is_marketplace: true, marker: None }
    }
}

impl PluginRules {
    pub(super) const USUAL: Self = Self {
        manifests: &[],
        also_loads: &[],
        listed_skills_replace: false,
        checks_manifests: false,
        stops_at_skill: false,
        needs_description: false,
        command_wins: false,
        prefix: Prefix::LoadedByPlugin,
        store: Store::Cache,
    };
}

/// Every host's manifests.
pub fn manifest_files() -> impl Iterator<Item = (Host, &'static ManifestFile)> + Clone {
    Host::all().flat_map(|host| host.table().plugins.manifests.iter().map(move |file| (host, file)))
}
