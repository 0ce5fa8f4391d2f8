//! Requests: what a user might type, and whether it should fire a skill.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::{Entry, SkillId};
use crate::syntax::description::TriggerKind;
use crate::syntax::skill::Stems;

/// Where a request came from, which says how much a result on it proves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// From a flag, a transcript or a trigger-test file.
    Authored,
    /// From a skill's body, or another skill's requests.
    Derived,
    /// Drafted from descriptions, and not yet saved.
    Generated,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Authored => "authored",
            Self::Derived => "derived",
            Self::Generated => "generated",
        })
    }
}

/// Something a user might type, and whether it should fire the skill.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Request {
    pub text: String,
    pub should_fire: bool,
    pub origin: Origin,
    /// The other skill that it was taken from.
    pub owner: Option<SkillId>,
    /// The user brought it as one that went wrong, and their word counts as observed.
    pub is_reported: bool,
}

impl Request {
    pub fn new(text: impl Into<String>, should_fire: bool, origin: Origin) -> Self {
        Self { text: text.into(), should_fire, origin, owner: None, is_reported: false }
    }
}

/// The requests in a skill's trigger-test files.
pub fn authored(entry: &Entry) -> Vec<Request> {
    let cases = entry.suites.iter().flat_map(|file| &file.suite).flat_map(|suite| &suite.cases);
    let cases = cases.unique_by(|case| (&case.query, case.should_trigger));
    cases.map(|case| Request::new(&case.query, case.should_trigger, Origin::Authored)).collect()
}

/// A request that a skill's author means for that skill.
pub(crate) struct OwnRequest {
    pub text: String,
    pub stems: Stems,
}

pub(crate) fn own_requests(entry: &Entry) -> Vec<OwnRequest> {
    let skill = &entry.skill;
    let tests = authored(entry)
        .into_iter()
        .filter(|request| request.should_fire)
        .map(|request| request.text);
    let examples = skill
        .body
        .examples
        .iter()
        .filter(|example| example.quoted)
        .map(|example| example.text.clone());
    let triggers =
        skill.parts.triggers.iter().filter(|trigger| trigger.kind != TriggerKind::Command);
    let texts = tests.chain(examples).chain(triggers.map(|trigger| trigger.text.clone()));
    let requests =
        texts.take(100).map(|text| OwnRequest { stems: Stems::of(&text, skill.language), text });
    requests.filter(|request| request.stems.len() > 1).collect()
}
