//! The `explain` command: a rule's page, and the reference made of them all.

use anyhow::{Result, bail};
use clap::ValueEnum;
use itertools::Itertools;
use serde_json::{Value, json};
use skill_analysis::rules::{self, GROUPS};
use skill_analysis::{HEURISTIC_NAMES, Rule, prose};

use crate::io::options::Common;
use crate::io::output::{self, BOLD, JSON_VERSION, Status};

#[derive(clap::Args)]
pub struct Args {
    /// A rule's id, or T1 to T6. Without one, every rule is listed
    rule: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub fn run(args: Args) -> Result<Status> {
    let out = args.common.out.as_deref();
    match (args.rule.as_deref().map(find).transpose()?, args.format) {
        (Some(rule), Format::Text) => {
            output::text(out, &page(rule, &format!("{BOLD}{}{BOLD:#}", rule.id)))
        }
        (Some(rule), Format::Markdown) => output::raw(out, &page(rule, &format!("# {}", rule.id))),
        (Some(rule), Format::Json) => output::json(out, &as_json(rule)),
        (None, Format::Text) => output::text(out, &list()),
        (None, Format::Markdown) => output::raw(out, &reference()),
        (None, Format::Json) => output::json(
            out,
            &json!({"version": JSON_VERSION, "rules": rules::all().map(as_json).collect_vec()}),
        ),
    }?;
    Ok(Status::Success)
}

pub fn find(wanted: &str) -> Result<&'static Rule> {
    let test = HEURISTIC_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    if let Some(rule) = rules::find(test.map_or(wanted, |(_, id)| id.as_str())) {
        return Ok(rule);
    }
    match prose::closest(wanted, rules::all().map(|rule| rule.id.as_str())) {
        Some(near) => bail!("no rule is called `{wanted}`; did you mean `{near}`?"),
        None => bail!("no rule is called `{wanted}`; `skill-analyzer explain` lists them"),
    }
}

/// A rule's page in Markdown.
pub fn page(rule: &Rule, heading: &str) -> String {
    format!(
        "{heading}\n\n{}.\n\nSeverity: {}.\n\n{}\n",
        rule.summary,
        rule.severity,
        rule.page.trim()
    )
}

fn as_json(rule: &Rule) -> Value {
    json!({"version": JSON_VERSION, "rule": rule.id, "summary": rule.summary, "severity": rule.severity, "page": rule.page})
}

fn list() -> String {
    let groups = GROUPS.iter().map(|(title, rules)| {
        let rows = rules.iter().map(|rule| format!("  {:23}{}\n", rule.id, rule.summary)).join("");
        format!("{BOLD}{title}{BOLD:#}\n{rows}")
    });
    groups.collect_vec().join("\n")
}

fn reference() -> String {
    let mut text = String::from(
        "# Rules\n\n\
         <!-- Made by `cargo run -- explain --format markdown --out docs/rules.md`. Edit the rule's file. -->\n\n\
         In an editor, critical, high, medium and low findings are errors, warnings, information and hints.\n\
         [Configuration](config.md) shows how to change a severity, or silence one finding.\n\n\
         | Rule | Finds |\n|---|---|\n",
    );
    text.extend(
        rules::all().map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.id, rule.summary)),
    );
    for (title, rules) in GROUPS {
        text += &format!("\n## {title}\n");
        text.extend(rules.iter().map(|rule| page(rule, &format!("\n### {}", rule.id))));
    }
    text
}
