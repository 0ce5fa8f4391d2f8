//! The `review` command: a scored audit of one skill's quality.

mod bundle;
mod show;

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::review::{Classification, Finding, Kind, Review};

use super::Status;
use super::audit::versioned;
use super::common::Common;
use crate::page::Page;
use crate::project::Project;
use crate::{output, workspace};

/// Files of standing instructions, which look like skills and aren't.
const MEMORY_FILES: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"];

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name, folder or file
    skill: String,
    /// Score it as this type, in place of the one guessed
    #[arg(long = "type", value_name = "TYPE", value_parser = kind_parser())]
    kind: Option<Kind>,
    /// [default: markdown when --out ends in .md, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

fn kind_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| name.parse::<Kind>())
}

#[derive(Serialize)]
struct Report<'a> {
    skill: &'a str,
    path: &'a str,
    basis: &'static str,
    #[serde(flatten)]
    review: &'a Review,
    most_valuable_change: Option<&'a Finding>,
    baseline: &'static str,
}

impl<'a> Report<'a> {
    fn new(library: &'a Library, id: SkillId, review: &'a Review) -> Self {
        Self {
            skill: &library.skill(id).name,
            path: &library.entry(id).path,
            basis: show::BASIS,
            review,
            most_valuable_change: review.most_valuable_change(),
            baseline: show::BASELINE,
        }
    }
}

pub fn run(args: Args) -> Result<Status> {
    let name = Path::new(&args.skill).file_name().unwrap_or_default();
    if MEMORY_FILES.iter().any(|memory| name.eq_ignore_ascii_case(memory)) {
        bail!(
            "{} is not a skill: an agent loads it in every conversation, so it has no description \
             to fire on and the rubrics don't fit it. Give a SKILL.md, or its folder",
            args.skill
        );
    }
    let (project, ids) = Project::with_skills(&args.common, &[&args.skill])?;
    let (library, id) = (&project.library, ids[0]);
    let (entry, out) = (library.entry(id), args.common.out.as_deref());
    if let Some(cause) = &entry.skill.refusal {
        bail!("cannot review {}, because {cause}", entry.path);
    }
    let (text, _) =
        workspace::read_text(&entry.file).with_context(|| format!("cannot read {}", entry.path))?;
    let files = bundle::read(&entry.file);

    let is_markdown = out.and_then(Path::extension).is_some_and(|ending| ending == "md");
    let format = args.format.unwrap_or(if is_markdown { Format::Markdown } else { Format::Text });
    let mut review = Review::new(library, id, &text, &files, args.kind);
    let can_ask = format != Format::Json && io::stdin().is_terminal() && io::stderr().is_terminal();
    if can_ask
        && let Some(kind) = confirm(&review.classification, io::stdin().lock(), io::stderr())?
    {
        review = Review::new(library, id, &text, &files, Some(kind));
    }
    let report = Report::new(library, id, &review);
    match format {
        Format::Text => output::text(out, &report.show(Page::text))?,
        Format::Markdown => output::raw(out, &report.show(Page::markdown))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    Ok(Status::Success)
}

/// The review of one skill, as a Markdown page. `text` is its file, as the library has it.
pub fn markdown(library: &Library, id: SkillId, text: &str) -> String {
    let review = Review::new(library, id, text, &bundle::read(&library.entry(id).file), None);
    Report::new(library, id, &review).show(Page::markdown)
}

/// Asks which type the skill is, if the guess is unsure. `None` leaves the guess as it is.
fn confirm(
    guess: &Classification,
    input: impl BufRead,
    mut prompt: impl Write,
) -> Result<Option<Kind>> {
    let (kind, Some(other), false) = (guess.kind, guess.alternative, guess.is_given) else {
        return Ok(None);
    };
    writeln!(prompt, "The type is unsure: {kind} fits best, and {other} nearly as well.")?;
    let mut answers = input.lines();
    loop {
        write!(
            prompt,
            "Score it as (r)eference, (w)orkflow, (i)nteractive or (p)rinciple? [{kind}] "
        )?;
        let Some(answer) = answers.next().transpose()? else { return Ok(None) };
        let answer = Some(answer.trim()).filter(|it| !it.is_empty()).unwrap_or(kind.name());
        if let Ok(chosen) = answer.parse() {
            return Ok(Some(chosen));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unsure_guess_is_confirmed() {
        let answer = |alternative, typed: &str| {
            let guess = Classification {
                kind: Kind::Workflow,
                is_given: false,
                signs: vec![],
                alternative,
            };
            confirm(&guess, typed.as_bytes(), io::sink()).unwrap()
        };
        let unsure = Some(Kind::Reference);
        assert_eq!(answer(unsure, "what\np\n"), Some(Kind::Principle));
        assert_eq!(answer(unsure, "\n"), Some(Kind::Workflow));
        assert_eq!((answer(unsure, ""), answer(None, "p\n")), (None, None));
    }
}
