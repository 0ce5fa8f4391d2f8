//! The YAML block that opens a `SKILL.md`: reading it, however broken, and editing it.
//!
//! Every span here is a range of bytes in the file's decoded text.

mod comments;
mod diagnose;
mod edit;
mod fence;
pub(crate) mod lines;
mod problem;
mod reader;
mod recover;
mod scalar;
#[cfg(test)]
mod tests;
mod value;
mod write;

use itertools::Itertools;

pub use self::write::needs_quotes;
pub(crate) use fence::mark_length;
pub use problem::{Problem, ProblemKind};
pub use value::{Field, Item, Scalar, Style, Value};

use crate::base::span::{Phrase, Span};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Frontmatter {
    /// The block with its fences, if the file has one.
    pub block: Option<Span>,
    /// What is between the fences.
    pub yaml: Span,
    /// No edit by this module passes this offset.
    pub body_start: usize,
    /// The fields as their author meant them, even where there is a problem.
    pub fields: Vec<Field>,
    pub problem: Option<Problem>,
    /// The text after each comment's `#`, trimmed.
    pub comments: Vec<Phrase>,
}

impl Frontmatter {
    /// Reads the start of a file. It never fails, and looks at little more than 64 KiB.
    pub fn parse(text: &str) -> Self {
        let Some(mut block) = fence::find(text) else {
            return Self { body_start: mark_length(text), ..Self::default() };
        };
        let (mut fields, mut problem) = read_fields(text, block.yaml.clone());
        if problem.is_some() && block.problem.is_none() {
            // With no closing fence, a rule in the body passes for one.
            let shorter = fence::unclosed(text, block.opening.clone(), block.yaml.clone());
            if text[shorter.body_start..block.yaml.end].trim_start().starts_with('#')
                && problem.as_ref().is_some_and(|it| it.span.start >= shorter.body_start)
            {
                block = shorter;
                (fields, problem) = read_fields(text, block.yaml.clone());
            }
        }
        if problem.as_ref().is_some_and(Problem::is_refusal) {
            (fields, block.problem) = (Vec::new(), None);
        }
        fields.iter_mut().for_each(|field| comments::restore_cut_text(text, field));
        Self {
            block: Some(block.opening.start..block.end),
            body_start: block.body_start,
            problem: block.problem.or(problem).or_else(|| duplicate(&fields)),
            comments: comments::find(text, block.yaml.clone(), &fields),
            yaml: block.yaml,
            fields,
        }
    }

    /// The field called `key`; the last, if there are several.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// The value of `key`, if it is a scalar.
    pub fn text(&self, key: &str) -> Option<&Scalar> {
        self.field(key)?.value.scalar()
    }

    /// The value of `key`, if it spells a boolean.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.text(key)?.flag()
    }
}

/// Reads the YAML document in `span`, by the rules that frontmatter is read by, if it is sound.
pub(crate) fn read_document(text: &str, span: Span) -> Result<Item, Problem> {
    reader::read(text, span.clone()).or_else(|problem| {
        if problem.is_refusal() || span.len() > fence::MAX_BYTES {
            return Err(problem);
        }
        match read_fields(text, span.clone()) {
            (fields, None) => Ok(Item { span, value: Value::Map(fields) }),
            _ => Err(problem),
        }
    })
}

fn read_fields(text: &str, yaml: Span) -> (Vec<Field>, Option<Problem>) {
    let read = match reader::read(text, yaml.clone()) {
        Err(refusal) if refusal.is_refusal() => return (Vec::new(), Some(refusal)),
        read => read.map(|root| root.value),
    };
    match (read, reader::check_strictly(text, yaml.clone())) {
        (Ok(Value::Map(fields)), Ok(())) => (fields, None),
        (Ok(Value::Null), Ok(())) => (Vec::new(), None),
        (_, strict) => {
            let (fields, problem) = recover::recover(text, yaml);
            (fields, problem.or(strict.err()))
        }
    }
}

fn duplicate(fields: &[Field]) -> Option<Problem> {
    match fields.iter().duplicates_by(|field| field.key.as_str()).next() {
        Some(again) => {
            Some(Problem::new(ProblemKind::DuplicateKey(again.key.clone()), again.key_span.clone()))
        }
        None => fields.iter().find_map(|field| duplicate(field.value.fields())),
    }
}
