//! The form of the frontmatter and the file.

mod body_too_long;
mod byte_order_mark;
mod description_too_long;
mod description_too_short;
mod hooks;
mod invalid_field;
mod invalid_name;
mod invalid_yaml;
mod missing_description;
mod missing_frontmatter;
mod missing_name;
mod name_mismatch;
mod names;
mod outcomes;
#[cfg(test)]
mod testing;
mod truncated_value;
mod unknown_field;
pub mod unreadable;

pub use self::names::fault as name_fault;
use super::{Rule, shelved};
use crate::base::prose;
use crate::base::span::{Edit, Span};
use crate::hosts::parsing::misspelt_field;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::syntax::frontmatter::Value;

pub const RULES: &[&Rule] = &[
    &missing_frontmatter::RULE,
    &missing_description::RULE,
    &invalid_yaml::RULE,
    &truncated_value::RULE,
    &missing_name::RULE,
    &invalid_name::RULE,
    &name_mismatch::RULE,
    &invalid_field::RULE,
    &unknown_field::RULE,
    &description_too_long::RULE,
    &description_too_short::RULE,
    &byte_order_mark::RULE,
    &unreadable::RULE,
    &body_too_long::RULE,
];

/// The rules that a command is held to. It needs no name, and no frontmatter at all.
pub const COMMAND_RULES: &[&Rule] = &[
    &missing_description::RULE,
    &invalid_yaml::RULE,
    &truncated_value::RULE,
    &invalid_field::RULE,
    &unknown_field::RULE,
    &description_too_long::RULE,
    &byte_order_mark::RULE,
    &unreadable::RULE,
];

/// Where to report that `key` is absent or empty, unless another finding explains that.
fn lacks(cx: &Context<'_>, key: &str) -> Option<Span> {
    let frontmatter = &cx.skill.frontmatter;
    if frontmatter.problem.is_some() {
        return None;
    }
    let block = frontmatter.block.as_ref()?;
    let Some(field) = frontmatter.field(key) else {
        let mut meant = frontmatter.fields.iter().filter_map(|field| misspelt_field(&field.key));
        return (!meant.any(|meant| meant.key == key)).then_some(block.start..block.start + 3);
    };
    let empty =
        field.value == Value::Null || field.value.scalar().is_some_and(|it| it.text.is_empty());
    empty.then(|| field.key_span.clone())
}

/// The edit that gives `key` the text `value`.
fn set(cx: &Context<'_>, key: &str, value: &str) -> Option<Edit> {
    cx.skill.frontmatter.set_text(cx.skill.source.head(), key, value)
}

/// The fix that makes `edit`, if there is one. Unless it is `safe`, it waits for the author.
fn offer(cx: &Context<'_>, safe: bool, title: impl Into<String>, edit: Option<Edit>) -> Vec<Fix> {
    let kind = if safe && shelved::role(cx).is_none() { FixKind::Safe } else { FixKind::Wording };
    edit.map(|edit| Fix::new(kind, title, cx.id, edit)).into_iter().collect()
}

/// An author's key or value, short enough for a message, on one line.
fn excerpt(text: &str) -> String {
    prose::clip(text, 70)
}
