//! Finds the frontmatter block in a file.

use super::lines::{Line, line_end, lines};
use super::problem::{Limit, Problem, ProblemKind};
use crate::base::span::{Edit, Span};

pub(super) const MAX_BYTES: usize = 64 * 1024;

pub(super) struct Block {
    pub opening: Span,
    /// What is between the fences.
    pub yaml: Span,
    /// The end of the closing fence.
    pub end: usize,
    pub body_start: usize,
    pub problem: Option<Problem>,
}

/// The length of the byte order mark that opens `text`. Only an editor's buffer can have one.
pub(crate) fn mark_length(text: &str) -> usize {
    text.len() - text.trim_start_matches('\u{feff}').len()
}

fn is_fence(line: &Line) -> bool {
    line.text.strip_prefix("---").is_some_and(|rest| rest.trim_matches([' ', '\t']).is_empty())
}

/// A fence, or what a slip or a word processor makes of one.
fn resembles_fence(line: &Line) -> bool {
    let text = line.text.trim();
    text == "..." || (text.len() > 1 && text.chars().all(|c| "-–—".contains(c)))
}

fn bad_fence(line: &Line) -> Problem {
    let span = line.start..line.end();
    Problem::new(ProblemKind::BadFence, span.clone()).cured_by(Edit::replace(span, "---"))
}

pub(super) fn find(file: &str) -> Option<Block> {
    let start = mark_length(file);
    // Room for the largest block allowed, and its fences.
    let text = &file[..file.floor_char_boundary(start + MAX_BYTES + 1024)];
    let mut rest = text[start..].trim_start();
    while rest.starts_with("<!--") {
        rest = rest.split_once("-->")?.1.trim_start();
    }
    let mut following = lines(text, text.len() - rest.len()..text.len());
    let opening = following.next().filter(resembles_fence)?;
    let first = following.clone().find(|line| !line.is_blank() && !line.is_comment());
    let regular = opening.start == start && is_fence(&opening);
    if !regular && first.and_then(|line| line.key()).is_none() {
        return None;
    }

    let closing = following.find(is_fence).filter(|line| line.start - opening.next <= MAX_BYTES);
    let mut block = match closing {
        Some(closing) => closed(opening.content(), opening.next, &closing),
        None => unclosed(text, opening.content(), opening.next..text.len()),
    };
    if block.yaml.len() > MAX_BYTES {
        let problem = Problem::new(ProblemKind::Limit(Limit::Size), opening.content());
        let end = opening.end();
        let body_start = opening.next;
        let yaml = body_start..body_start;
        return Some(Block { yaml, end, body_start, problem: Some(problem), ..block });
    }
    if !is_fence(&opening) {
        block.problem = Some(bad_fence(&opening));
    } else if opening.start > start && block.problem.is_none() {
        let before = text[start..opening.start].trim();
        let eol = line_end(text);
        let moved = if before.is_empty() { String::new() } else { format!("{eol}{before}") };
        let cure =
            Edit::replace(start..block.end, [&text[opening.start..block.end], &moved].concat());
        block.problem =
            Some(Problem::new(ProblemKind::LateFence, opening.content()).cured_by(cure));
    }
    Some(block)
}

fn closed(opening: Span, start: usize, closing: &Line) -> Block {
    let problem = (!is_fence(closing)).then(|| bad_fence(closing));
    let end = closing.content().end;
    let body_start = closing.next;
    Block { opening, yaml: start..closing.start, end, body_start, problem }
}

/// The block that an author meant who left out the closing fence, or mistyped it.
pub(super) fn unclosed(text: &str, opening: Span, within: Span) -> Block {
    let mut end = opening.end;
    let mut next = within.start;
    let mut after_blank = false;
    for line in lines(text, within.clone()) {
        if resembles_fence(&line) && line.indent().len() < 2 {
            return closed(opening, within.start, &line);
        }
        let flush = !line.is_blank() && line.indent().is_empty();
        if flush && after_blank && line.key().is_none() {
            break;
        }
        after_blank = line.is_blank();
        if !after_blank {
            (end, next) = (line.end(), line.next);
        }
    }
    let cure = Edit::insert(end, format!("{}---", line_end(text)));
    let problem = Some(Problem::new(ProblemKind::Unclosed, opening.clone()).cured_by(cure));
    Block { opening, yaml: within.start..next, end, body_start: next, problem }
}
