//! Finding and reading the config file.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use skill_analysis::{CONFIG_FILE, Config};

use crate::io::options::Common;
use crate::io::{files, output, workspace};

/// The config file nearest to `folder`, looking no higher than `root`.
pub fn find(folder: &Path, root: &Path) -> Option<PathBuf> {
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(root)).chain([root]);
    folders.map(|folder| folder.join(CONFIG_FILE)).find(|file| file.exists())
}

/// A mistake in a config file.
#[derive(Debug)]
pub struct Mistake {
    file: PathBuf,
    /// From 1.
    pub line: usize,
    cause: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file.display(), self.line, self.cause)
    }
}

/// Reads a config file. An error names the file, and the line where there is one.
pub fn read(file: &Path) -> Result<Config> {
    let name = file.display();
    let (text, encoding) =
        workspace::read_text(file).map_err(|error| anyhow!("{name}: {error}"))?;
    if let Some(line) = encoding.invalid_line(&text) {
        output::warn_of_invalid_bytes(&name, line);
    }
    let config = Config::parse(&text).map_err(|error| {
        anyhow!(Mistake { file: file.to_owned(), line: error.line, cause: error.message })
    })?;
    let folder = file.parent().unwrap_or(file);
    Ok(Config { model_path: config.model_path.map(|path| folder.join(path)), ..config })
}

/// The config for a command that works in `folder`, with its flags laid over the file. A bad file
/// is reported, and the command goes on without it but writes no file.
pub fn for_command(common: &Common, folder: &Path) -> Result<Config> {
    let root = common.root.as_deref().map_or_else(
        || workspace::find_root(folder),
        |root| dunce::canonicalize(root).unwrap_or_default(),
    );
    let file = match &common.config {
        Some(file) if !file.exists() => bail!("{}: no such config file", file.display()),
        Some(file) => Some(file.clone()),
        None => find(folder, &root),
    };
    files::confine_to([&root]);
    let mut config = match file.as_deref().map(read) {
        None => Config::default(),
        Some(Ok(config)) => config,
        Some(Err(error)) => {
            output::error(format_args!("{error}; going on with the default settings"));
            files::forbid("nothing is written while the config is broken");
            Config::default()
        }
    };
    if config.exclude.iter().any(|pattern| pattern.contains(char::REPLACEMENT_CHARACTER)) {
        files::forbid("nothing is written while the config's `exclude` has an invalid byte");
    }
    // Whoever committed the setting can't consent for the person who runs the command.
    if config.installed && !common.installed && (common.is_shared || common.out.is_some()) {
        output::note(
            "your installed skills are left out of a result to share; --installed adds them",
        );
        config.installed = false;
    }
    config.overridden(&common.settings()).map_err(|error| anyhow!(error))
}
