//! A case of `claude plugin eval`: a folder with a prompt, and graders that check the Skill tool.
//!
//! The prompt is the body of `prompt.md`, or `execution.prompt` in `case.yaml`. The graders are the
//! frontmatter of each `graders/*.md`, and the `graders` list in `case.yaml`.

use super::shapes::member;
use super::{About, Case, Format, Suite, SuiteError, tree};
use crate::base::text::trim_span;
use crate::syntax::frontmatter::{Frontmatter, Scalar, Style, Value};

pub const PROMPT_FILE: &str = "prompt.md";
pub const CASE_FILE: &str = "case.yaml";
pub const GRADERS_FOLDER: &str = "graders";

/// The texts of one case's files.
#[derive(Default)]
pub struct Files<'a> {
    pub prompt: Option<&'a str>,
    pub case: Option<&'a str>,
    pub graders: &'a [String],
}

/// Spans are in `prompt.md` if there is one, else in `case.yaml`. `Ok(None)` means that the case
/// doesn't check which skill fires.
pub fn parse(files: &Files<'_>) -> Result<Option<Suite>, SuiteError> {
    let case = match files.case.map(|text| (text, tree::read(text, Format::Yaml))) {
        Some((_, Ok(mut documents))) => documents.swap_remove(0).value,
        Some((text, Err(error))) if text.contains("tool_used") && text.contains("Skill") => {
            return Err(match files.prompt {
                Some(_) => SuiteError { span: 0..0, message: format!("{CASE_FILE} has {error}") },
                None => error,
            });
        }
        _ => Value::Null,
    };
    let listed = member(&case, "graders").map_or(&[][..], Value::items);
    let in_files = files.graders.iter().map(|text| Value::Map(Frontmatter::parse(text).fields));
    let graders = listed.iter().map(|item| item.value.clone()).chain(in_files);
    let checks: Vec<(String, bool)> = graders.filter_map(|grader| check(&grader)).collect();
    if checks.is_empty() {
        return Ok(None);
    }
    let in_case = member(member(&case, "execution").unwrap_or(&case), "prompt");
    let query = match files.prompt {
        Some(text) => Some(body(text)),
        None => in_case.and_then(Value::scalar).cloned(),
    };
    let Some(query) = query.filter(|query| !query.text.is_empty()) else {
        return Err(SuiteError { span: 0..0, message: "this case has no prompt".into() });
    };
    let cases = checks
        .into_iter()
        .map(|(pattern, fires)| Case::new(&query, fires, About::Matching(pattern)));
    Ok(Some(Suite { cases: cases.collect(), ..Suite::default() }))
}

fn body(prompt: &str) -> Scalar {
    let start = Frontmatter::parse(prompt).body_start;
    let span = trim_span(prompt, start..prompt.len(), char::is_whitespace);
    let mut scalar = Scalar::empty(Style::Plain, span.start);
    let lines: Vec<&str> = prompt[span.clone()].split(['\r', '\n']).map(str::trim).collect();
    let lines: Vec<&str> = lines.into_iter().filter(|line| !line.is_empty()).collect();
    scalar.push(&lines.join(" "), span);
    scalar
}

/// A Skill grader's pattern, and whether a skill that matches it should fire.
fn check(grader: &Value) -> Option<(String, bool)> {
    let text = |key| Some(member(grader, key)?.scalar()?.text.as_str());
    if text("type") != Some("tool_used") || text("tool") != Some("Skill") {
        return None;
    }
    let should_fire = match (text("min"), text("max")) {
        (_, Some("0")) => false,
        // It passes either way.
        (Some("0"), _) => return None,
        _ => true,
    };
    Some((text("input_match").unwrap_or_default().to_owned(), should_fire))
}
