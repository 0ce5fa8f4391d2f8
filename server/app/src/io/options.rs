//! The flags that commands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::{Value, json};
use skill_analysis::suite::{self, Suite};
use skill_analysis::{CONFIG_FILE, Host};

use crate::io::{files, project, workspace};

/// The formats of a command that has no others.
#[derive(Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The workspace [default: the enclosing repository, else the current folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub root: Option<PathBuf>,
    /// Write the result to a file
    #[arg(long, value_name = "FILE", global = true, value_parser = result_file())]
    pub out: Option<PathBuf>,
    /// The config file [default: the nearest skill-analyzer.toml]
    #[arg(long, value_name = "FILE", global = true)]
    pub config: Option<PathBuf>,
    /// How loudly the six trigger tests are reported
    #[arg(long, value_parser = ["recommended", "strict"], global = true)]
    pub profile: Option<String>,
    /// Judge by this host's rules, such as claude-code or codex; repeatable
    #[arg(long, value_name = "HOST", value_delimiter = ',', global = true)]
    pub host: Vec<Host>,
    /// Count your personal and plugin skills as rivals
    #[arg(long, global = true)]
    pub installed: bool,
    /// Whether to use the embedding model [default: auto]
    #[arg(long, value_parser = ["auto", "required", "off"], global = true)]
    pub semantic: Option<String>,
    /// Neither read nor write cached vectors and results
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// Set by a command whose result is made for other people to read.
    #[arg(skip)]
    pub is_shared: bool,
}

impl Common {
    /// The folder that `--root` names, or its default.
    pub fn root(&self) -> Result<PathBuf> {
        let Some(root) = &self.root else {
            return Ok(workspace::find_root(&existing(Path::new("."))?));
        };
        ensure!(!root.is_file(), "{}: --root needs a folder", root.display());
        existing(root)
    }

    /// The flags, as settings to lay over the config file.
    pub fn settings(&self) -> Value {
        json!({
            "profile": self.profile,
            "hosts": (!self.host.is_empty()).then_some(&self.host),
            "installed": self.installed.then_some(true),
            "semantic": self.semantic,
        })
    }
}

/// Reads the path for a result, which must not replace a file that an author wrote for us to read.
pub fn result_file() -> impl TypedValueParser<Value = PathBuf> {
    let is_suite = |file: &Path| {
        let format = suite::Format::of(&file.to_string_lossy())?;
        let (text, _) = workspace::read_text(file).ok()?;
        Some(Suite::parse(&text, format) != Ok(None))
    };
    PathBufValueParser::new().try_map(move |path| {
        let Ok(target) = dunce::canonicalize(&path) else { return Ok(path) };
        let what = if project::is_skill_file(&path) || project::is_skill_file(&target) {
            "a skill"
        } else if target.ends_with(CONFIG_FILE) {
            "the config"
        } else if is_suite(&target) == Some(true) {
            "trigger tests"
        } else {
            return Ok(path);
        };
        Err(format!("the result would replace {what}"))
    })
}

/// The absolute form of a path that the user gave. Links are resolved, but for a file's own.
pub fn existing(path: &Path) -> Result<PathBuf> {
    files::remember_typed(path);
    let resolved = match path.symlink_metadata().map(|_| path.parent().zip(path.file_name())) {
        Ok(Some((folder, name))) if !path.is_dir() => {
            dunce::canonicalize(Path::new(".").join(folder)).map(|folder| folder.join(name))
        }
        _ => dunce::canonicalize(path),
    };
    resolved.with_context(|| format!("cannot open {}", path.display()))
}
