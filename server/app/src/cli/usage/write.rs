//! Adds missed requests to trigger tests, once their owner has chosen them.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use skill_analysis::Analysis;
use skill_analysis::prose::count;
use skill_analysis::trigger_tests::saving;

use super::report::{Missed, Report};
use crate::io::files;
use crate::io::output::{self, plain};

/// A request, and whether it should fire its skill.
type Choice<'a> = (&'a Missed<'a>, bool);

/// Shows each request whole, and asks what to do with it. Nothing is the default.
pub fn ask<'a>(report: &'a Report<'a>, answers: &mut impl BufRead) -> Result<Vec<Choice<'a>>> {
    let mut chosen = Vec::new();
    for missed in report.unsaved() {
        let number = missed.number;
        let query = plain(missed.query);
        let skill = plain(missed.skill);
        write!(
            io::stderr(),
            "\n{number}. \"{query}\"\nSave it as a test of `{skill}`? \
             y = should fire, x = should not fire, n = skip, q = skip the rest [n] "
        )?;
        let mut answer = String::new();
        let is_closed = answers.read_line(&mut answer).context("cannot read the answer")? == 0;
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => chosen.push((missed, true)),
            "x" => chosen.push((missed, false)),
            answer if is_closed || answer.starts_with('q') => break,
            _ => {}
        }
    }
    Ok(chosen)
}

/// The requests with these numbers, or all for none.
pub fn picked<'a>(report: &'a Report<'a>, numbers: &[usize]) -> Result<Vec<Choice<'a>>> {
    if numbers.is_empty() {
        return Ok(report.unsaved().map(|missed| (missed, true)).collect());
    }
    let pick = |&number: &usize| {
        let missed = report.missed().iter().find(|missed| missed.number == number);
        Ok((missed.context(format!("nothing was written: no request is number {number}"))?, true))
    };
    numbers.iter().sorted().map(pick).collect()
}

/// `chosen` is in the report's order, which keeps each skill's requests together.
pub fn save(analysis: &Analysis, chosen: &[Choice<'_>]) {
    if chosen.is_empty() {
        output::note("no test was added");
    }
    for group in chosen.chunk_by(|a, b| a.0.id == b.0.id) {
        let cases = group.iter().map(|(missed, label)| (missed.query.into(), *label)).collect_vec();
        let saved =
            saving::add_tests(analysis.entry(group[0].0.id), &cases).map_err(|it| anyhow!(it));
        match saved.and_then(|saved| files::save_tests(&saved).map(|()| saved)) {
            Ok(saved) => {
                output::note(format_args!(
                    "added {} to {}",
                    count(saved.added, "test"),
                    saved.path
                ));
            }
            Err(error) => output::error(format_args!("{error:#}")),
        }
    }
}
