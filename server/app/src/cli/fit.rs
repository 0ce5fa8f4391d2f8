//! The `fit` command: refits the scoring weights, and measures them on libraries left out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use skill_analysis::fit::{self, Data, Fitting, LabelFile, Libraries};
use skill_analysis::{Config, Semantic};

use crate::io::options::existing;
use crate::io::output::{self, Status};
use crate::io::workspace::{self, Workspace};
use crate::io::{files, model};

const HEADER: &str =
    "# Written by `skill-analyzer fit DATA --weights FILE`. See docs/accuracy.md.\n";

#[derive(clap::Args)]
pub struct Args {
    /// A folder with queries.jsonl, routing/, pairs.jsonl and pairs/
    data: PathBuf,
    /// Write the fitted weights to this file
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Only count the words of the skills in DATA/libraries, and write their rarity to this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["weights", "dump"])]
    rarity: Option<PathBuf>,
    /// Write every example's signals to this file, as JSON lines
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    if let Some(file) = &args.rarity {
        write(file, &fit::rarity_table(&libraries(&args.data.join("libraries"))?))?;
        return Ok(Status::Success);
    }
    let requests = labels(&args.data.join("queries.jsonl"), &args.data.join("routing"))?;
    let pairs = labels(&args.data.join("pairs.jsonl"), &args.data.join("pairs"))?;
    let data = Data::parse(requests, pairs).map_err(|error| anyhow!(error))?;
    let config = Config { semantic: Semantic::Required, ..Config::default() };
    let model = model::for_command(&config, true)?;
    let fitting = Fitting::new(&data, &*model);
    if let Some(file) = &args.dump {
        write(file, &fitting.dump())?;
    }
    let report = fitting.report();
    output::raw(
        None,
        &format!("Each library is scored by weights fitted on the others.\n{report}"),
    )?;
    if let Some(file) = &args.weights {
        write(file, &format!("{HEADER}{}", fitting.weights()))?;
    }
    Ok(Status::Success)
}

fn labels(file: &Path, folder: &Path) -> Result<LabelFile> {
    let path = file.display().to_string();
    let text = workspace::read_input(file)?;
    Ok(LabelFile { path, text, libraries: libraries(folder)? })
}

/// The skills under each folder in `folder`.
fn libraries(folder: &Path) -> Result<Libraries> {
    let mut found = Libraries::new();
    for entry in fs::read_dir(existing(folder)?)? {
        let (name, root) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if root.is_dir() {
            let entries =
                Workspace::scan(&root, std::slice::from_ref(&root), &Config::default()).entries();
            let skills = entries.into_iter().map(|entry| entry.skill).collect();
            found.insert(name.to_string_lossy().into_owned(), skills);
        }
    }
    Ok(found)
}

fn write(file: &Path, text: &str) -> Result<()> {
    files::write(file, text.as_bytes()).context("the result is not saved")
}
