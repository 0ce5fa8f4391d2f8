//! The skills that the hosts on this machine load in the current project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use skill_analysis::installed::{self, Plugin};
use skill_analysis::{Analysis, Config, Embedder, Entry, EntryKind, HOST_FOLDERS, Host};

use super::{is_within, skill_folder};
use crate::io::options::{Common, existing};
use crate::io::workspace::{self, Workspace};
use crate::io::{config, model, output};

pub struct Machine {
    /// Those that were asked for, or else those that have a personal folder.
    pub hosts: Vec<Host>,
    pub plugins: Vec<Plugin>,
    root: PathBuf,
    config: Config,
    embedder: Arc<dyn Embedder>,
}

impl Machine {
    pub fn open(common: &Common) -> Result<Self> {
        let root = common.root()?;
        let config = config::for_command(common, &root)?;
        // A host loads a skill whatever a project's config excludes.
        let config = Config { installed: true, exclude: Vec::new(), ..config };
        let present = HOST_FOLDERS.iter().filter(|&&folder| {
            workspace::personal_folder(folder).is_some_and(|home| home.is_dir())
        });
        let mut hosts = present.map(|folder| folder.owners().main()).unique().collect_vec();
        if !common.host.is_empty() {
            hosts = common.host.iter().copied().unique().collect();
        }
        for host in &hosts {
            let has_folders = !host.table().discovery.reads_personal.is_empty();
            ensure!(has_folders, "{host} keeps no skills on this machine; give another --host");
        }
        let embedder = model::for_command(&config, !common.no_cache)?;
        Ok(Self { hosts, plugins: workspace::installed_plugins(&root), root, config, embedder })
    }

    /// What `host` comes to, with its own skills. `problems` gets what couldn't be read.
    pub fn entries(&self, host: Host, problems: &mut Vec<String>) -> Vec<Entry> {
        let mut folders = Vec::new();
        for &known in HOST_FOLDERS.iter() {
            let folder = self.root.join(known.name);
            let personal = workspace::personal_folder(known).map(|it| workspace::real_path(&it));
            if personal != Some(workspace::real_path(&folder)) {
                let names = known.skills.iter().chain(&known.commands);
                folders.extend(names.map(|name| folder.join(name)).filter(|it| it.is_dir()));
            }
        }
        let workspace = Workspace::scan(&self.root, &folders, &self.config_for(host));
        problems.extend_from_slice(workspace.problems());
        let mut entries = workspace.entries();
        entries.retain(|entry| match entry.kind() {
            EntryKind::BuiltIn => entry.place.hosts.contains(host),
            _ => entry.place.load(host).is_some(),
        });
        entries
    }

    /// What `host` would get from the plugin, marketplace, skill or folder of skills at `path`.
    pub fn newcomers(&self, path: &Path, host: Host, beside: &[Entry]) -> Result<Vec<Entry>> {
        let path = existing(path)?;
        let own_folder = skill_folder(&path);
        ensure!(
            path.is_dir() || own_folder.is_some(),
            "{} is not a SKILL.md or a folder",
            path.display()
        );
        let folder = own_folder.unwrap_or(&path).to_owned();
        let config = Config { installed: false, ..self.config_for(host) };
        let workspace = Workspace::scan(&folder, std::slice::from_ref(&folder), &config);
        workspace.problems().iter().for_each(output::warning);
        let mut found = workspace.entries();
        found.retain(|entry| is_within(entry, &path));
        Ok(installed::install(found, host, beside))
    }

    pub fn analyse(&self, host: Host, mut entries: Vec<Entry>) -> Analysis {
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Analysis::new(entries, self.config_for(host), self.embedder.clone())
    }

    pub fn config_for(&self, host: Host) -> Config {
        Config { hosts: vec![host], ..self.config.clone() }
    }

    /// Whether the results use the embedding model.
    pub fn semantic(&self) -> bool {
        self.embedder.available()
    }
}
