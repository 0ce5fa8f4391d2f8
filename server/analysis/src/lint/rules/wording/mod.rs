//! What a description says.

mod broken_reference;
pub mod generic_trigger;
mod triggers_in_body;
mod unfilled_blank;
mod unknown_handoff;
mod vague_description;

use super::Rule;

pub const RULES: &[&Rule] = &[
    &vague_description::RULE,
    &generic_trigger::RULE,
    &triggers_in_body::RULE,
    &unfilled_blank::RULE,
    &unknown_handoff::RULE,
    &broken_reference::RULE,
];
