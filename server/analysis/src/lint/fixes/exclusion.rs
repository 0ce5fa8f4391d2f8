//! Inserting or extending "Do NOT activate for:".

use crate::base::prose::{percent, quote};
use crate::base::span::Edit;
use crate::library::SkillId;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::Analysis;
use crate::predict::trials::{FIRES, probability};
use crate::syntax::description::{edit, phrases};
use crate::syntax::skill::{Skill, Stems};

/// Whether excluding `phrase` would contradict what the skill's description says it does.
pub fn claims(skill: &Skill, phrase: &str) -> bool {
    let stems = Stems::of(phrase, skill.language);
    let is_inside =
        |trigger: Stems| !trigger.is_empty() && trigger.shared_with(&stems) == trigger.len();
    let mut triggers =
        skill.parts.triggers.iter().map(|trigger| Stems::of(&trigger.text, skill.language));
    stems.shared_with(&skill.stems) * 3 > stems.len() * 2
        || stems.is_empty()
        // "Any change" takes in the skill's own work too.
        || phrase.split(' ').any(|word| ["any", "anything", "every", "everything"].contains(&word))
        || triggers.any(is_inside)
}

/// One skill's half of a boundary with a rival.
pub struct Boundary {
    /// The rival's own territory, as it is excluded.
    pub phrase: String,
    pub edit: Edit,
    /// The overlap once this half alone is made.
    pub overlap: u8,
    /// The library with this half made.
    analysis: Analysis,
}

/// The exclusion and hand-off that would leave `rival` its own territory, if one is true to both
/// descriptions and breaks none of the skill's requests.
pub fn boundary(cx: &Context<'_>, rival: SkillId) -> Option<Boundary> {
    if cx.analysis.hands_off(cx.id, rival) {
        return None;
    }
    let other = cx.analysis.skill(rival);
    let topics = phrases::topics(&other.listing, &other.parts);
    topics.into_iter().filter(|topic| !claims(cx.skill, topic)).take(3).find_map(|phrase| {
        let edit =
            cx.reword(&edit::add_exclusion(&cx.skill.listing, &phrase, Some(&other.name)))?;
        let after = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
        let overlap = after.local().overlap(cx.id, rival);
        super::keeps_requests(cx, &after).then_some(Boundary {
            phrase,
            edit,
            overlap,
            analysis: after,
        })
    })
}

/// The fixes that draw a boundary with `rival`: in both files, then in this one.
pub fn against_rival(cx: &Context<'_>, rival: SkillId) -> Vec<Fix> {
    let name = cx.name_of(rival);
    let before = cx.analysis.local().overlap(cx.id, rival);
    let other = Context::new(cx.analysis, rival);
    let here = boundary(cx, rival);
    let there = boundary(&other, cx.id);
    let mut fixes = Vec::new();
    let mut offer = |title: String, note: &str, after: u8, edits| {
        if after < before {
            let title = format!("{title} (overlap {before} → {after}){note}");
            fixes.push(Fix { title, edits, kind: FixKind::Wording });
        }
    };
    if let (Some(here), Some(there)) = (&here, &there) {
        let edits = vec![(cx.id, here.edit.clone()), (rival, there.edit.clone())];
        let both = here.analysis.with([(rival, there.analysis.entry(rival).clone())]);
        let after = both.local().overlap(cx.id, rival);
        let note = cx.language_note().max(other.language_note());
        offer(format!("Add \"Do NOT activate for:\" here and in {name}"), note, after, edits);
    }
    match (here, there) {
        (Some(Boundary { edit, overlap, .. }), _) => {
            let title = format!("Add \"Do NOT activate for:\" here only, for {name}");
            offer(title, cx.language_note(), overlap, vec![(cx.id, edit)]);
        }
        (None, Some(Boundary { edit, overlap, .. })) => {
            let title = format!("Add \"Do NOT activate for:\" in {name}, with a hand-off here");
            offer(title, other.language_note(), overlap, vec![(rival, edit)]);
        }
        (None, None) => {}
    }
    fixes
}

/// The fix that keeps the skill from firing on one of its trials, by position.
pub fn against_trial(cx: &Context<'_>, index: usize) -> Option<Fix> {
    let trial = &cx.trials()[index];
    let phrase =
        phrases::as_exclusion(&trial.request.text).filter(|phrase| !claims(cx.skill, phrase))?;
    let owner =
        trial.request.owner.or(trial.lost_to().map(|route| route.skill)).map(|id| cx.name_of(id));
    let edit = cx.reword(&edit::add_exclusion(&cx.skill.listing, &phrase, owner))?;
    let analysis = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
    let after = probability(&analysis, cx.id, &trial.query);
    let before = probability(cx.analysis, cx.id, &trial.query);
    let old = percent(before);
    let new = percent(after);
    let title = format!(
        "Do NOT activate for {} (misfire {old} → {new}){}",
        quote(&phrase),
        cx.language_note()
    );
    (after < FIRES.min(before - 0.1) && super::keeps_requests(cx, &analysis))
        .then(|| Fix::new(FixKind::Wording, title, cx.id, edit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_claims_its_own_words_and_triggers() {
        let skill = Skill::from_description(
            "desk",
            "Runs manuscript jobs. Use when user says: typos, page numbers.",
        );
        assert!(claims(&skill, "running manuscript jobs"));
        assert!(claims(&skill, "correcting grammar and typos"));
        assert!(claims(&skill, "making any change"));
        assert!(!claims(&skill, "designing a manuscript cover"));
    }
}
