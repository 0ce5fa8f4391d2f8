//! Edits to frontmatter. Each is read back before it is offered.

use super::lines::{line_at, line_end};
use super::problem::{Cure, ProblemKind};
use super::value::{Field, Scalar, Style, Value};
use super::write::{needs_quotes, spellings};
use super::{Frontmatter, Problem};
use crate::base::span::Edit;

/// The most mistakes that one repair puts right.
const MAX_CURES: usize = 64;
/// Each cure reads the block again, so a large block gets fewer: its size times theirs stays below this.
const CURE_BUDGET: usize = 128 * 1024;

/// One edit that makes broken frontmatter valid.
#[derive(Debug, Clone, PartialEq)]
pub struct Repair {
    pub edit: Edit,
    /// The edit had to guess where something ends, so the author should look at it.
    pub guessed: bool,
}

impl Frontmatter {
    /// Gives `key` the text `value`, and adds the key, or the whole block, if it is absent.
    ///
    /// The value keeps its style unless the style can't hold it, and is wrapped as it was.
    /// Every other byte stays. `head` is the file's text up to at least `body_start`.
    /// A block with a broken fence is left alone: its end is a guess, which an edit can change.
    pub fn set_text(&self, head: &str, key: &str, value: &str) -> Option<Edit> {
        let old = head.get(..self.body_start)?;
        let value = value.trim();
        let is_unsafe = |it: &Problem| {
            it.is_refusal() || matches!(it.kind, ProblemKind::Unclosed | ProblemKind::BadFence)
        };
        if self.problem.as_ref().is_some_and(is_unsafe) {
            return None;
        }
        let new = if let Some(field) = self.field(key) {
            self.rewrite(old, field, value)?
        } else {
            let at = if key == "name" { self.yaml.start } else { self.yaml.end };
            let keyed = self.add_line(head, at, &format!("{key}:")).apply(old);
            let parsed = Self::parse(&keyed);
            parsed.rewrite(&keyed, parsed.field(key)?, value)?
        };
        Some(Edit::between(old, &new))
    }

    /// Adds the line `key: true` to a sound block that lacks the key.
    pub fn add_flag(&self, head: &str, key: &str) -> Option<Edit> {
        let edit = self.add_line(head, self.yaml.end, &format!("{key}: true"));
        let new = Self::parse(&edit.apply(head.get(..self.body_start)?));
        (self.field(key).is_none() && new.problem.is_none() && new.flag(key) == Some(true))
            .then_some(edit)
    }

    /// Adds the line `# comment` at the end of the block.
    pub fn add_comment(&self, head: &str, comment: &str) -> Option<Edit> {
        self.block.as_ref()?;
        let edit = self.add_line(head, self.yaml.end, &format!("# {comment}"));
        let new = Self::parse(&edit.apply(head.get(..self.body_start)?));
        let added = new.comments.last().is_some_and(|last| last.text == comment.trim());
        (added
            && self.scalars().iter().map(|it| &it.text).eq(new.scalars().iter().map(|it| &it.text)))
        .then_some(edit)
    }

    /// Puts every mistake right, keeping each value as it was recovered.
    pub fn repair(&self, head: &str) -> Option<Repair> {
        let old = head.get(..self.body_start)?;
        let mut text = old.to_owned();
        let mut current = self.clone();
        let mut guessed = false;
        let cures = MAX_CURES.min(CURE_BUDGET / old.len().max(1));
        if self.scalars().iter().filter(|it| it.broken && it.truncated_at.is_none()).count() > cures
        {
            return None;
        }
        for _ in 0..cures {
            let Some(problem) = &current.problem else { break };
            guessed |= matches!(problem.kind, ProblemKind::Unclosed | ProblemKind::Hash);
            text = match problem.cure.as_ref()? {
                Cure::Edit(edit) => edit.apply(&text),
                Cure::Rewrite(key_start) => {
                    let field = field_at(&current.fields, *key_start)?;
                    guessed |= text[field.value_span.clone()].contains("\n#");
                    current.rewrite(&text, field, &field.value.scalar()?.text)?
                }
            };
            current = Self::parse(&text);
        }
        let before = self.scalars();
        let after = current.scalars();
        guessed |= !before.iter().map(|it| &it.text).eq(after.iter().map(|it| &it.text));
        let mended = current.problem.is_none() && text != old;
        mended.then(|| Repair { edit: Edit::between(old, &text), guessed })
    }

    /// Inserts a line at `at`, in line with the keys; or a new block that holds the line.
    fn add_line(&self, head: &str, at: usize, line: &str) -> Edit {
        let eol = line_end(head);
        if self.block.is_none() {
            return Edit::insert(self.body_start, format!("---{eol}{line}{eol}---{eol}"));
        }
        let indent = self.fields.first().map_or("", |it| line_at(head, it.key_span.start).indent());
        let gap = if head[..at].ends_with(['\r', '\n']) { "" } else { eol };
        Edit::insert(at, format!("{gap}{indent}{line}{eol}"))
    }

    /// `head` with `value` in `field`, spelt in the first way that reads back and alters no more.
    fn rewrite(&self, head: &str, field: &Field, value: &str) -> Option<String> {
        let others = |frontmatter: &Self, field: &Field| -> Vec<String> {
            let mut own = Vec::new();
            field.value.each_scalar(&mut |scalar| own.push(scalar));
            let scalars = frontmatter.scalars().into_iter();
            let others = scalars.filter(|&it| !own.iter().any(|&own| std::ptr::eq(own, it)));
            others.map(|it| it.text.clone()).collect()
        };
        let before = others(self, field);
        spellings(head, field, value).find(|text| {
            let new = Self::parse(text);
            let Some(written) = field_at(&new.fields, field.key_span.start) else { return false };
            let exact = |it: &Scalar| {
                let is_misread = it.style == Style::Plain && needs_quotes(value);
                it.text == value && !it.broken && it.is_string() && !is_misread
            };
            written.value.scalar().is_some_and(exact)
                && (new.problem.is_none() || self.problem.is_some())
                && new.fields.len() == self.fields.len()
                && others(&new, written) == before
        })
    }

    fn scalars(&self) -> Vec<&Scalar> {
        let mut scalars = Vec::new();
        for field in &self.fields {
            field.value.each_scalar(&mut |scalar| scalars.push(scalar));
        }
        scalars
    }
}

/// The field, at any depth, whose key starts at `at`.
fn field_at(fields: &[Field], at: usize) -> Option<&Field> {
    fields.iter().find_map(|field| match &field.value {
        _ if field.key_span.start == at => Some(field),
        Value::Map(inner) => field_at(inner, at),
        _ => None,
    })
}
