//! One file in, the findings of all the rules of form out.

use super::RULES;
use crate::hosts::Host;
use crate::lint::finding::FixKind;
use crate::lint::rules::Rule;
use crate::testing::{findings, fixes, single, underlined};

pub const GOOD: &str = "description: Looks up tide times. Use when someone plans a launch.";

pub fn file(yaml: &str) -> String {
    format!("---\n{yaml}\n---\n\n# Demo\n")
}

/// A sound file with `yaml` added.
pub fn with(yaml: &str) -> String {
    file(&format!("name: demo\n{GOOD}\n{yaml}"))
}

/// A sound file with another description.
pub fn described(value: &str) -> String {
    file(&format!("name: demo\ndescription: {value}"))
}

/// Each finding as "rule severity underlined-text", so that a test sees any cascade.
pub fn found(text: &str, hosts: &[Host]) -> String {
    let analysis = single(text, hosts);
    let all = RULES.iter().flat_map(|rule| findings(rule, &analysis));
    let lines = all.map(|it| format!("{} {} {}", it.rule, it.severity, underlined(&analysis, &it)));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn message(rule: &Rule, text: &str, hosts: &[Host]) -> String {
    findings(rule, &single(text, hosts)).remove(0).message
}

/// The text after a rule's best fix, which must end its finding, and whether the fix is safe.
pub fn fixed(rule: &Rule, text: &str, hosts: &[Host]) -> (String, bool) {
    let fix = fixes(rule, &single(text, hosts)).remove(0);
    let new = fix.edits[0].1.apply(text);
    assert_eq!(findings(rule, &single(&new, hosts)), []);
    (new, fix.kind == FixKind::Safe)
}
