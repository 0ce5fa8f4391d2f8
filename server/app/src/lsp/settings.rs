//! The workspace's folders, the config of each, and its verdicts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use skill_analysis::{CONFIG_FILE, Config, VerdictFile};

use crate::io::options::Common;
use crate::io::{config, verdicts, workspace};

#[derive(Default, PartialEq)]
pub struct Settings {
    /// The repository around the first folder. Skills' paths are shown from it.
    pub root: PathBuf,
    pub folders: Vec<PathBuf>,
    /// The first folder's config. The model and `installed` are its to set for the whole library.
    pub config: Config,
    /// Each folder's config, outermost folder first, unless the first folder's serves them all.
    own_configs: Vec<(PathBuf, Arc<Config>)>,
    /// Those of the file at `root`.
    pub verdicts: Arc<VerdictFile>,
    /// Every place where a file that was read for these settings is, or could appear.
    pub watched_files: Vec<PathBuf>,
    /// What is wrong with those files or the editor's settings.
    pub troubles: Vec<Trouble>,
    /// A config file can't be read, so the library may hold skills that it excludes.
    pub has_broken_config: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    pub message: String,
    /// The file and its line, from 1. The editor's settings have none.
    pub place: Option<(PathBuf, usize)>,
}

impl Settings {
    /// Reads each folder's config file, and lays the flags and the editor's settings over it. With
    /// no folders, the config is the one for `lone_file`.
    pub fn read(
        folders: Vec<PathBuf>,
        lone_file: Option<&Path>,
        flags: &Common,
        from_editor: &Value,
    ) -> Self {
        let first = folders.first().map(PathBuf::as_path).or(lone_file.and_then(Path::parent));
        let first = first.unwrap_or(Path::new("."));
        let mut settings = Self { root: workspace::find_root(first), ..Self::default() };
        settings.config = settings.read_config(first, flags, from_editor);
        let mut needs_own = false;
        for folder in &folders {
            let config = settings.read_config(folder, flags, from_editor);
            // The same patterns mean something else from another root.
            let excludes_elsewhere =
                !config.exclude.is_empty() && workspace::find_root(folder) != settings.root;
            needs_own |= config != settings.config || excludes_elsewhere;
            settings.own_configs.push((folder.clone(), Arc::new(config)));
        }
        if !needs_own {
            settings.own_configs.clear();
        }
        settings.own_configs.sort_by(|a, b| a.0.cmp(&b.0));
        settings.read_verdicts();
        settings.troubles.sort();
        settings.troubles.dedup();
        settings.folders = folders;
        settings
    }

    fn read_verdicts(&mut self) {
        self.watched_files.push(verdicts::path(&self.root));
        match verdicts::read(&self.root) {
            Ok(file) => {
                if let Some(message) = verdicts::damage(&file) {
                    let place = Some((verdicts::path(&self.root), file.damaged[0]));
                    self.troubles.push(Trouble { message, place });
                }
                self.verdicts = Arc::new(file);
            }
            Err(error) => self.troubles.push(Trouble {
                message: format!("{error:#}; going on with no verdicts"),
                place: Some((verdicts::path(&self.root), 1)),
            }),
        }
    }

    /// Whether the skills that were read under `other` are right for these settings too.
    pub fn finds_same_skills(&self, other: &Self) -> bool {
        self.root == other.root
            && self.folders == other.folders
            && self.config == other.config
            && self.own_configs == other.own_configs
    }

    fn read_config(&mut self, folder: &Path, flags: &Common, from_editor: &Value) -> Config {
        let root = workspace::find_root(folder);
        let above = folder.ancestors().take_while(|above| above.starts_with(&root));
        self.watched_files.extend(above.map(|above| above.join(CONFIG_FILE)));
        self.watched_files.extend(flags.config.iter().flat_map(std::path::absolute));

        let mut config = Config::default();
        if let Some(file) = flags.config.clone().or_else(|| config::find(folder, &root)) {
            match config::read(&file) {
                Ok(read) => config = read,
                Err(error) => {
                    self.has_broken_config = true;
                    let line = error.downcast_ref::<config::Mistake>().map_or(1, |it| it.line);
                    self.troubles.push(Trouble {
                        message: format!("{error}; going on with the default settings"),
                        place: Some((file, line)),
                    });
                }
            }
        }
        // Key by key, so that one typo can't switch a download back on.
        let layers = [&flags.settings(), from_editor];
        for (key, value) in layers.into_iter().filter_map(Value::as_object).flatten() {
            match config.overridden(&json!({key: value})) {
                Ok(overridden) => config = overridden,
                Err(error) => {
                    let message = format!("the setting `{key}` is ignored: {error}");
                    self.troubles.push(Trouble { message, place: None });
                }
            }
        }
        config
    }

    /// A workspace with these folders and configs, which hasn't looked at the disk yet.
    pub fn empty_workspace(&self) -> workspace::Workspace {
        let mut workspace = workspace::Workspace::empty(&self.root, &self.folders, &self.config);
        let own = self.own_configs.iter().map(|(folder, own)| (folder.clone(), Config::clone(own)));
        workspace.set_own_configs(own.collect());
        workspace
    }

    /// The config of the innermost folder that holds `file`, where folders' configs differ.
    pub fn own_config(&self, file: &Path) -> Option<Arc<Config>> {
        let own = self.own_configs.iter().rfind(|(folder, _)| file.starts_with(folder));
        own.map(|(_, config)| config.clone())
    }

    /// The folders, and the repository around each.
    pub fn bounds(&self) -> Vec<PathBuf> {
        let roots = self.folders.iter().map(|folder| workspace::find_root(folder));
        roots.chain(self.folders.iter().cloned()).chain([self.root.clone()]).collect()
    }

    /// Whether `file` seems to be in the workspace, but a link takes it out.
    pub fn leads_outside(&self, file: &Path) -> bool {
        let bounds = self.bounds();
        let real = workspace::real_path(file);
        bounds.iter().any(|folder| file.starts_with(folder))
            && !bounds.iter().any(|folder| real.starts_with(workspace::real_path(folder)))
    }
}
