//! Finding and reading the config file.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use skill_analysis::{CONFIG_FILE, Config};

use crate::io::options::Common;
use crate::io::{output, workspace};

/// The config file nearest to `folder`, looking no higher than `root`.
pub fn find(folder: &Path, root: &Path) -> Option<PathBuf> {
    let folders = folder.ancestors().take_while(|folder| folder.starts_with(root)).chain([root]);
    folders.map(|folder| folder.join(CONFIG_FILE)).find(|file| file.exists())
}

/// Reads a config file. An error names the file, and the line where there is one.
pub fn read(file: &Path) -> Result<Config> {
    let name = file.display();
    let (text, _) = workspace::read_text(file).map_err(|error| anyhow!("{name}: {error}"))?;
    let config = Config::parse(&text).map_err(|error| anyhow!("{name}:{}: {error}", error.line))?;
    let folder = file.parent().unwrap_or(file);
    Ok(Config { model_path: config.model_path.map(|path| folder.join(path)), ..config })
}

/// The config for a command that works in `folder`, with its flags laid over the file. A bad file
/// is reported, and the command goes on without it.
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
    let config =
        file.map_or_else(|| Ok(Config::default()), |file| read(&file)).unwrap_or_else(|error| {
            output::error(format_args!("{error}; going on with the default settings"));
            Config::default()
        });
    config.overridden(&common.settings()).map_err(|error| anyhow!(error))
}
