//! The steps that give a description its canonical shape, and the account of what it still lacks.

use itertools::Itertools;

use super::work::Work;
use super::{Change, ChangeKind};
use crate::base::prose::{clip, count};
use crate::base::span::Span;
use crate::base::text::grammar::{Form, verb};
use crate::base::text::{self, Language};
use crate::lint::heuristics::Grade;
use crate::lint::rules::RuleId;
use crate::predict::Analysis;
use crate::predict::conflict::Class;
use crate::syntax::description::edit;
use crate::syntax::skill::Skill;

/// The fewest triggers that earn a description its points for specificity.
const FEW_TRIGGERS: usize = 5;

/// Moves sentences on what the skill does ahead of those on when to use it.
pub(super) fn reorder(work: &mut Work<'_>) {
    let Some((listing, moved)) = reordered(work.skill()) else { return };
    let reason = "What a skill does comes before when to use it.".into();
    let change =
        Change { kind: ChangeKind::Moved, text: clip(&moved, 60), finding: "structure", reason };
    if let Some(attempt) = work.attempt(&listing) {
        work.take(attempt, change);
    }
}

/// The listing in order, and what moved. A sentence moves only if it can't lean on the one before.
fn reordered(skill: &Skill) -> Option<(String, String)> {
    let (listing, parts) = (&skill.listing, &skill.parts);
    if skill.language != Language::English || listing.contains('\n') || !listing.ends_with('.') {
        return None;
    }
    let sentences = text::sentences(listing);
    let first = sentences.iter().position(|span| !parts.statement.contains(span))?;
    let stands_alone = |span: &&Span| {
        let sentence = listing[(*span).clone()].to_lowercase();
        let mut words = sentence.split([' ', ',', '.']);
        let opens_with_verb = matches!(words.next().and_then(verb), Some((_, Form::Third)));
        let looks_back =
            words.any(|word| ["also", "it", "them", "these", "this", "those"].contains(&word));
        parts.statement.contains(span) && opens_with_verb && !looks_back
    };
    let (moved, kept): (Vec<_>, Vec<_>) = sentences[first..].iter().partition(stands_alone);
    let written =
        |spans: Vec<&Span>| spans.into_iter().map(|span| &listing[span.clone()]).join(" ");
    let pieces = [written(sentences[..first].iter().collect()), written(moved), written(kept)];
    let new = pieces.iter().filter(|piece| !piece.is_empty()).join(" ");
    // With nothing before them, they would open the description with a detail.
    let is_whole = first > 0 && !pieces[1].is_empty() && new.len() == listing.len();
    is_whole.then(|| (new, pieces[1].clone()))
}

/// Adds a First response line, if there is room left for one.
pub(super) fn add_first_response(work: &mut Work<'_>) {
    let skill = work.skill();
    let is_silenced = work.context().silences(RuleId::FIRST_RESPONSE, None);
    if skill.language != Language::English || skill.parts.first_response.is_some() || is_silenced {
        return;
    }
    let listing = edit::add_first_response(&skill.listing, &skill.name);
    let was_full = work.is_full;
    if let Some(attempt) = work.attempt(&listing) {
        let line = attempt.analysis.skill(work.id).parts.first_response.as_ref();
        let change = Change {
            kind: ChangeKind::FirstResponseAdded,
            text: line.map(|line| line.text.clone()).unwrap_or_default(),
            finding: RuleId::FIRST_RESPONSE.as_str(),
            reason: "A line that names the skill shows when it has loaded.".into(),
        };
        work.take(attempt, change);
    }
    work.is_full = was_full;
}

/// What only the author can supply.
pub(super) fn needs(work: &Work<'_>, before: &Analysis) -> Vec<String> {
    let (cx, mut needs) = (work.context(), Vec::new());
    let parts = &cx.skill.parts;
    if parts.statement.is_empty() {
        needs.push(
            "Open with a sentence on what the skill does: it says only when to use it.".into(),
        );
    }
    if parts.triggers.len() < FEW_TRIGGERS {
        needs.push(format!(
            "It has {}, and no more could be drawn from the skill's text. Give requests in a user's words, \
             with `--query` or in a trigger-test file.",
            count(parts.triggers.len(), "trigger")
        ));
    }
    for conflict in cx.conflicts().iter().filter(|conflict| conflict.class.is_some()) {
        let name = cx.name_of(conflict.b);
        needs.push(match conflict.class {
            Some(Class::Duplicate) => {
                format!("It does the same job as `{name}`: merge the two, or give each its own.")
            }
            _ => format!(
                "It competes with `{name}` (overlap {} → {}): `compare` suggests wording for both.",
                before.predictor().overlap(work.id, conflict.b),
                conflict.pair.overlap
            ),
        });
    }
    let line = &cx.heuristics().first_response;
    if line.result == Grade::Warn {
        needs.push("Name the skill in its First response line.".into());
    }
    if work.is_full {
        needs.push(format!(
            "Shorten it: the host lists {} characters, which left no room for more.",
            cx.limit()
        ));
    }
    needs
}
