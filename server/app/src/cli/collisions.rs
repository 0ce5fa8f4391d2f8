//! The `collisions` command: the pairs that duplicate or overlap each other.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use skill_analysis::prose::{count, quote};
use skill_analysis::report::advice::Advice;
use skill_analysis::report::{self, contests};
use skill_analysis::{Analysis, Band, Class, Conflict, SkillId};

use crate::io::options::{Common, Format};
use crate::io::output::{self, BAD, BOLD, DIM, JSON_VERSION, PREDICTION, Status, WARN, plain};
use crate::io::project::Project;

#[derive(clap::Args)]
pub struct Args {
    /// A folder, a manifest.json, or a file or `-` with lines of `[plugin] name: description`
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Serialize)]
struct Collisions<'a> {
    version: u32,
    semantic: bool,
    total_descriptions_analyzed: usize,
    collisions: Vec<Collision<'a>>,
}

#[derive(Serialize)]
struct Collision<'a> {
    skill_a: String,
    skill_b: String,
    classification: Class,
    request: Option<String>,
    phrases: Option<[String; 2]>,
    shared_keywords: Vec<String>,
    note: String,
    overlap: u8,
    shared_triggers: Vec<String>,
    path_a: &'a str,
    path_b: &'a str,
}

pub fn run(args: Args) -> Result<Status> {
    let project = Project::open(&args.common, &args.paths)?;
    let analysis = &project.analysis;
    let ids = report::one_copy_each(analysis, project.reported.iter().copied(), |&id| id);
    let contests = contests::among(analysis, &ids);
    let failing = contests.par_iter().filter(|contest| contest.band >= Band::Fail);
    let result = Collisions {
        version: JSON_VERSION,
        semantic: project.semantic(),
        total_descriptions_analyzed: ids.len(),
        collisions: failing.filter_map(|pair| collision(analysis, pair.a, pair.b)).collect(),
    };
    let out = args.common.out.as_deref();
    match args.format {
        Format::Text => output::text(out, &text(&result)?)?,
        Format::Json => output::json(out, &result)?,
    }
    Ok(Status::Success)
}

fn collision(analysis: &Analysis, a: SkillId, b: SkillId) -> Option<Collision<'_>> {
    let conflict = Conflict::new(analysis, a, b);
    let [skill_a, skill_b] = [a, b].map(|id| match &analysis.entry(id).place.plugin {
        Some(plugin) => format!("{plugin}/{}", analysis.skill(id).name),
        None => analysis.label(id).into_owned(),
    });
    let Advice { action, reason, .. } = Advice::new(analysis, &conflict);
    let plugins =
        if conflict.needs_both_plugins { " It takes both plugins installed." } else { "" };
    Some(Collision {
        skill_a,
        skill_b,
        classification: conflict.class?,
        request: conflict.pair.request,
        phrases: conflict.pair.phrases.map(|phrases| phrases.map(|phrase| phrase.text)),
        shared_keywords: conflict.pair.shared_keywords,
        note: format!("{action}: {reason}{plugins}"),
        overlap: conflict.pair.overlap,
        shared_triggers: conflict.pair.shared_triggers,
        path_a: &analysis.entry(a).path,
        path_b: &analysis.entry(b).path,
    })
}

fn text(result: &Collisions<'_>) -> Result<String> {
    let mut text = String::new();
    for found in &result.collisions {
        let Collision { classification, overlap, .. } = found;
        let style = if *classification == Class::Duplicate { BAD } else { WARN };
        let [a, b, note] = [&found.skill_a, &found.skill_b, &found.note].map(|text| plain(text));
        writeln!(
            text,
            "{style}{classification}{style:#} {BOLD}{a}{BOLD:#} and {BOLD}{b}{BOLD:#} (overlap {overlap})"
        )?;
        match (&found.request, &found.phrases) {
            (Some(request), _) => writeln!(text, "  Both claim {}.", plain(&quote(request)))?,
            (None, Some([a, b])) => {
                writeln!(text, "  {} clashes with {}.", plain(&quote(a)), plain(&quote(b)))?;
            }
            (None, None) => {}
        }
        writeln!(text, "  {note}\n")?;
    }
    let found = match result.collisions.len() {
        0 => "No collisions".to_owned(),
        number => count(number, "collision"),
    };
    let analysed = count(result.total_descriptions_analyzed, "description");
    writeln!(text, "{BOLD}{found} among {analysed}.{BOLD:#}\n{DIM}{PREDICTION}{DIM:#}")?;
    Ok(text)
}
