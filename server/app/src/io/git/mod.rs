//! Reads a repository through the `git` program.
//!
//! Only commands that print stored objects and paths are used, and fetching is off. So none of the
//! repository's hooks, filters or helpers is run, and nothing in it is changed.

mod snapshot;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};

pub use self::snapshot::Snapshot;

/// A git hook inherits these. They would lead to another repository or index than the folder's own.
const INHERITED: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
}

/// A revision as the user named it, and the commit that is read for it.
pub struct Revision {
    pub name: String,
    /// `None` before a repository's first commit.
    pub commit: Option<String>,
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let top = folder.ancestors().find(|at| at.join(".git").exists()).with_context(|| {
            format!(
                "--since needs a git repository, and {} isn't in one. Run it in a clone, or \
                 record the library with `check --write-baseline FILE` and pass --baseline",
                folder.display()
            )
        })?;
        Ok(Self { top: top.to_owned() })
    }

    /// For a branch that has moved on, this is the commit at which `HEAD` left it.
    pub fn revision(&self, name: &str) -> Result<Revision> {
        let wanted = format!("{name}^{{commit}}");
        let found = self.answer(&["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]);
        let Some(commit) = found? else {
            if name == "HEAD" {
                return Ok(Revision { name: name.to_owned(), commit: None });
            }
            bail!(self.advice_on_unknown(name)?);
        };
        // A shallow clone may lack the fork, and a new branch has no `HEAD` yet.
        let fork = self.answer(&["merge-base", &commit, "HEAD"]).ok().flatten();
        Ok(Revision { name: name.to_owned(), commit: Some(fork.unwrap_or(commit)) })
    }

    fn advice_on_unknown(&self, name: &str) -> Result<String> {
        let remote = format!("refs/remotes/origin/{name}");
        if self.answer(&["rev-parse", "--verify", "--quiet", &remote]).is_ok_and(|it| it.is_some())
        {
            return Ok(format!("there is no local branch `{name}`; try --since origin/{name}"));
        }
        if self.answer(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true") {
            return Ok(format!(
                "`{name}` isn't in this shallow clone. Fetch the history with `git fetch \
                 --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or give \
                 actions/checkout `fetch-depth: 0`"
            ));
        }
        Ok(format!(
            "git knows no commit called `{name}`. Give a branch, tag or commit, such as \
             origin/main or HEAD~1, and run `git fetch` first if it is new"
        ))
    }

    /// The line that a command prints, or `None` when it answers no, with status 1.
    fn answer(&self, args: &[&str]) -> Result<Option<String>> {
        let output = self.run(args)?;
        if output.status.code() == Some(1) {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&self.printed(output)?).trim().to_owned()))
    }

    /// The records that a command prints with `-z`.
    fn records(&self, args: &[&str]) -> Result<Vec<Vec<u8>>> {
        let printed = self.printed(self.run(args)?)?;
        let records = printed.split(|&byte| byte == 0).filter(|record| !record.is_empty());
        Ok(records.map(<[u8]>::to_vec).collect())
    }

    fn run(&self, args: &[&str]) -> Result<Output> {
        self.command(args).output().map_err(cannot_start)
    }

    fn printed(&self, output: Output) -> Result<Vec<u8>> {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let top = self.top.display();
        ensure!(output.status.success(), "git can't read {top}: {}", complaint.trim());
        Ok(output.stdout)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.top);
        command.args(["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor="]).args(args);
        for name in INHERITED {
            command.env_remove(name);
        }
        // A partial clone fetches what it lacks. An older git heeds only the second of these.
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command.stdin(Stdio::null());
        command
    }
}

fn cannot_start(error: std::io::Error) -> anyhow::Error {
    if error.kind() == ErrorKind::NotFound {
        return anyhow!(
            "--since needs git, and there is no `git` on PATH. Install it, or use --baseline"
        );
    }
    anyhow!(error).context("cannot run git")
}
