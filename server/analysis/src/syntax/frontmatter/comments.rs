//! Tells comments from text that a `#` cuts off.

use super::lines::{line_at, lines, trim};
use super::scalar::read_loosely;
use super::value::{Field, Style, Value};
use crate::base::span::{Phrase, Span};
use crate::hosts::parsing::is_prose;

/// How comments for tools and for maintainers begin.
const REMARKS: [&str; 12] = [
    "skill-analyzer",
    "todo",
    "fixme",
    "note",
    "noqa",
    "yamllint",
    "prettier",
    "cspell",
    "markdownlint",
    "required",
    "optional",
    "max ",
];

/// Whether `comment`, which starts with `#`, is meant as one after the unquoted prose `before`.
fn is_remark(before: &str, comment: &str) -> bool {
    let said = comment.trim_start_matches('#').trim_start().to_lowercase();
    let spaced = comment[1..].starts_with(char::is_whitespace);
    let finished = before.trim_end().ends_with(['.', '!', '?', '。']);
    let set_apart = before.ends_with("  ") || before.ends_with('\t');
    let labelled = REMARKS.iter().any(|remark| said.starts_with(remark));
    // "Finds #TODO notes. Use when…" goes on as prose.
    let is_task = ["#TODO", "#FIXME", "#NOTE"].iter().any(|label| comment.starts_with(label))
        && !comment.contains(". ");
    (labelled && (spaced || finished || is_task || said.starts_with(REMARKS[0])))
        || (spaced && (finished || set_apart))
}

/// Gives back to an unquoted value the rest of its line, if a `#` took it by accident.
pub(super) fn restore_cut_text(text: &str, field: &mut Field) {
    let Span { start, end } = field.value_span;
    let empty = start == end;
    if !empty && !field.value.scalar().is_some_and(|s| s.style == Style::Plain && !s.broken) {
        return;
    }
    let after = &text[end..];
    if !after.starts_with([' ', '\t']) || !after.trim_start_matches([' ', '\t']).starts_with('#') {
        return;
    }
    let rest = trim(text, end..line_at(text, end).end());
    let comment = &text[rest.clone()];
    let colour = empty && comment.len() > 1 && !comment.contains(char::is_whitespace);
    if !colour && (!is_prose(&field.key) || is_remark(&text[start..rest.start], comment)) {
        return;
    }
    field.value_span = if empty { rest.start } else { start }..end_of_prose(text, start, rest.end);
    let mut scalar = read_loosely(text, field.value_span.clone(), Style::Plain, false);
    scalar.truncated_at = Some(rest.start);
    field.value = Value::Scalar(scalar);
}

/// Where the unquoted prose in `start..end` stops: before a real comment on its last line.
pub(super) fn end_of_prose(text: &str, start: usize, end: usize) -> usize {
    let line = line_at(text, end).start.max(start);
    let mut hashes = text[line..end].match_indices(" #").map(|(at, _)| line + at + 1).take(16);
    let comment = hashes.find(|&at| is_remark(&text[start..at], &text[at..end]));
    trim(text, start..comment.unwrap_or(end)).end
}

/// The comments in `yaml`: every `#` that follows white space outside a scalar.
pub(super) fn find(text: &str, yaml: Span, fields: &[Field]) -> Vec<Phrase> {
    if !text[yaml.clone()].contains('#') {
        return Vec::new();
    }
    let mut scalars = Vec::new();
    for field in fields {
        field.value.each_scalar(&mut |scalar| scalars.push(scalar.span()));
    }
    scalars.sort_by_key(|span| span.start);
    let in_scalar = |at: usize| {
        let before = &scalars[..scalars.partition_point(|span| span.start <= at)];
        before.last().is_some_and(|span| span.contains(&at))
    };
    let comments = lines(text, yaml).filter_map(|line| {
        let (at, _) = line.text.match_indices('#').find(|&(at, _)| {
            (at == 0 || line.text[..at].ends_with([' ', '\t'])) && !in_scalar(line.start + at)
        })?;
        let span = trim(text, line.start + at + 1..line.end());
        Some(Phrase { text: text[span.clone()].to_owned(), span })
    });
    comments.collect()
}
