//! The `review` command: a scored audit of one skill's quality.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use skill_analysis::review::{Classification, Kind, Review};

use super::subject;
use crate::io::options::Common;
use crate::io::output::{self, Status};
use crate::io::project::Project;
use crate::io::{bundle, writer};
use crate::render::page::Page;
use crate::render::review::Report;
use crate::render::versioned;

/// Files of standing instructions, which look like skills and aren't.
const MEMORY_FILES: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"];

#[derive(clap::Args)]
pub struct Args {
    /// A skill's name, folder or file
    skill: String,
    /// Score it as this type, in place of the one guessed
    #[arg(long = "type", value_name = "TYPE", value_parser = kind_parser())]
    kind: Option<Kind>,
    #[command(flatten)]
    writer: writer::Flags,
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

pub fn run(mut args: Args) -> Result<Status> {
    args.common.is_shared = args.format == Some(Format::Markdown);
    let name = Path::new(&args.skill).file_name().unwrap_or_default();
    if MEMORY_FILES.iter().any(|memory| name.eq_ignore_ascii_case(memory)) {
        bail!(
            "{} is not a skill: an agent loads it in every conversation, so it has no description \
             to fire on and the rubrics don't fit it. Give a SKILL.md, or its folder",
            args.skill
        );
    }
    let writer = args.writer.open()?;
    let (project, ids) = Project::with_skills(&args.common, &[&args.skill])?;
    let analysis = &project.analysis;
    let id = ids[0];
    let entry = analysis.entry(id);
    let out = args.common.out.as_deref();
    if let Some(cause) = &entry.skill.refusal {
        bail!("cannot review {}, because {cause}", entry.path);
    }
    let text = subject::text(entry)?;
    let files = bundle::read(&entry.file);

    let is_markdown = out.and_then(Path::extension).is_some_and(|ending| ending == "md");
    let format = args.format.unwrap_or(if is_markdown { Format::Markdown } else { Format::Text });
    let mut review = Review::new(analysis, id, &text, &files, args.kind);
    let can_ask = format != Format::Json && io::stdin().is_terminal() && io::stderr().is_terminal();
    if can_ask
        && let Some(kind) = confirm(&review.classification, io::stdin().lock(), io::stderr())?
    {
        review = Review::new(analysis, id, &text, &files, Some(kind));
    }
    if let Some(writer) = &writer {
        let judged = review.by_model(&text, &files, writer);
        if writer.is_waiting()? {
            return Ok(Status::Success);
        }
        review = judged.map_err(|error| anyhow!(error))?;
    }
    let report = Report::new(analysis, id, &review);
    match format {
        Format::Text => output::text(out, &report.show(Page::text))?,
        Format::Markdown => output::raw(out, &report.show(Page::markdown))?,
        Format::Json => output::json(out, &versioned(&project, &report))?,
    }
    Ok(Status::Success)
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
