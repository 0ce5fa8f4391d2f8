//! The tone that a task calls for, and rewrites that move a sentence towards it.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::cues::{Cue, Cues};
use super::document::Document;
use super::kind::Kind;
use super::stages::opens_with_verb;
use crate::base::text;

#[derive(Deserialize)]
struct Tables {
    profile: Vec<ToneTarget>,
    rewrite: Vec<Pattern>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/review/tone.toml"))
        .expect("the tone tables are valid")
});

static PATTERNS: LazyLock<Vec<(Regex, &Pattern)>> = LazyLock::new(|| {
    let compiled = |it: &'static Pattern| (Regex::new(&it.find).expect("a valid pattern"), it);
    TABLES.rewrite.iter().map(compiled).collect()
});

/// A word in capitals that gives an order, or a label that raises an alarm.
static SHOUT: LazyLock<Regex> = LazyLock::new(|| {
    let orders = "MUST(?: NOT)?|NEVER|ALWAYS|(?:DO|Do|do) NOT|DON'T|MANDATORY|FORBIDDEN";
    let pattern =
        format!(r"(?-u:\b)(?:{orders})(?-u:\b)|^[^A-Za-z0-9]*(?:CRITICAL|IMPORTANT) ?[:!]");
    Regex::new(&pattern).expect("a valid pattern")
});

/// A kind of task.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToneTarget {
    pub name: String,
    pub aim: String,
    pub avoid: String,
    /// The cue of a description of such a task.
    #[serde(skip_serializing)]
    task: Option<String>,
    /// The types that have this profile when the description names no task.
    #[serde(skip_serializing, default)]
    types: Vec<Kind>,
    /// The cue of the energy that suits it.
    #[serde(skip_serializing)]
    pub(super) energy: String,
    /// Whether hedging works against it.
    #[serde(skip_serializing, default)]
    pub(super) is_bold: bool,
}

impl ToneTarget {
    pub(super) fn of(document: &Document<'_>, kind: Option<Kind>) -> &'static Self {
        let first = text::sentences(&document.description).into_iter().next().unwrap_or_default();
        let cues = Cues::of(&document.description[first]);
        let is_named = |it: &&Self| it.task.as_ref().is_some_and(|task| cues.has(Cue::named(task)));
        let is_usual = |it: &&Self| kind.is_some_and(|kind| it.types.contains(&kind));
        let all = &TABLES.profile;
        all.iter().find(is_named).or(all.iter().find(is_usual)).unwrap_or(&all[0])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shift {
    ThreatToAspiration,
    OrderToTeamwork,
    FlatToLively,
    PressureToPermission,
    ColdToWarm,
    TimidToBold,
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ThreatToAspiration => "threat to aspiration",
            Self::OrderToTeamwork => "order to teamwork",
            Self::FlatToLively => "flat to lively",
            Self::PressureToPermission => "pressure to permission",
            Self::ColdToWarm => "cold to warm",
            Self::TimidToBold => "timid to bold",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    pub sentence: String,
    pub shift: Shift,
}

#[derive(Deserialize)]
struct Pattern {
    shift: Shift,
    find: String,
    put: String,
}

pub(super) fn is_shouted(voice: &str) -> bool {
    SHOUT.is_match(voice)
}

/// A sentence's Markdown after every pattern that is safe on it. Code and quotations are kept.
pub(super) fn rewrite(source: &str) -> Option<Rewrite> {
    let mut sentence = source.to_owned();
    let mut shift = None;
    for (regex, pattern) in PATTERNS.iter() {
        let quoted = text::quotations(&sentence);
        let replaced = regex.replace_all(&sentence, |found: &regex::Captures<'_>| {
            let start = found.name("calm").or(found.get(0)).map_or(0, |it| it.start());
            let is_safe = !quoted.iter().any(|quotation| quotation.outer.contains(&start))
                && found.name("verb").is_none_or(|verb| opens_with_verb(verb.as_str()));
            let mut put = String::new();
            found.expand(if is_safe { &pattern.put } else { "$0" }, &mut put);
            match found.name("calm") {
                Some(loud) if is_safe => put.replace(loud.as_str(), &loud.as_str().to_lowercase()),
                _ => put,
            }
        });
        if replaced != sentence {
            sentence = replaced.into_owned();
            shift = shift.or(Some(pattern.shift));
        }
    }
    let keeps_markup = sentence.matches('*').count() == source.matches('*').count();
    keeps_markup.then_some(Rewrite { shift: shift?, sentence })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewrites_keep_the_instruction() {
        for (before, after) in [
            ("You MUST read the log first.", "We need you to read the log first."),
            ("NEVER delete `MUST.md`.", "We never delete `MUST.md`."),
            ("NEVER share your key.", "Please never share your key."),
            ("Do NOT** edit it.", "Do not** edit it."),
            ("Do NOT edit it, and ALWAYS ask.", "Please don't edit it, and always ask."),
            ("The widths MUST NOT exceed 1.", "The widths must not exceed 1."),
            ("IMPORTANT:** Save first.", "Keep in mind:** Save first."),
            (
                "Check it or you will be penalized.",
                "Check it, so that the result can be relied on.",
            ),
            ("Interrogate the user about dates.", "Ask the user about dates."),
            ("Maybe try a pun.", "Feel free to try a pun."),
            (
                "Do not stop until it passes.",
                "Keep going until it passes; if you get stuck, say what is in the way.",
            ),
        ] {
            assert_eq!(rewrite(before).unwrap().sentence, after);
        }
    }

    #[test]
    fn what_is_not_safe_is_left() {
        for sentence in [
            "Say \"NEVER again\".",
            "Set MUST_RUN to 1.",
            "Read the log.",
            "NEVER",
            "CRITICAL: data loss.",
        ] {
            assert_eq!(rewrite(sentence), None, "{sentence}");
        }
    }
}
