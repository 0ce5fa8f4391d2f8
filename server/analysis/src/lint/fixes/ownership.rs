//! An overlap, as a choice of which skill keeps the contested request.
//!
//! The other skill yields: the phrase is taken out of its triggers, and excluded with a hand-off.

use itertools::Itertools;

use super::exclusion::{self, claims, excludes, handoff_name};
use crate::base::prose::quote;
use crate::base::span::Edit;
use crate::base::text;
use crate::library::SkillId;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::conflict::{Class, Conflict};
use crate::predict::trials::{FIRES, probability};
use crate::predict::{Analysis, Query, Shape};
use crate::syntax::description::{Parts, Trigger, edit, phrases};
use crate::syntax::skill::{Skill, Stems};

/// The most phrases that one choice hands over, and the most that are tried for it.
const MOST_PHRASES: usize = 3;

/// The [`fit`] from which a phrase is a skill's own job, unless it names another's subject.
const OWN_JOB: f32 = 0.5;

/// Two skills that would still share more phrases than this need more than a hand-off.
const MOST_LEFT_SHARED: usize = 1;

/// One way to settle a pair. Only the yielding skill's description changes.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub owner: SkillId,
    pub yielder: SkillId,
    /// What the owner keeps, in its own words.
    pub phrases: Vec<String>,
    /// The triggers that are taken out of the yielder's description, in its words.
    pub removed: Vec<String>,
    /// The yielder's listing afterwards.
    pub listing: String,
    pub edit: Edit,
    /// How much better the first phrase fits the owner's name and opening than the yielder's.
    lead: f32,
}

impl Choice {
    pub fn fix(&self, analysis: &Analysis) -> Fix {
        let more = match self.phrases.len() - 1 {
            0 => String::new(),
            others => format!(" and {others} more"),
        };
        let title = format!(
            "Leave {}{more} to {}, and exclude it in {}{}",
            quote(&self.phrases[0]),
            analysis.label(self.owner),
            analysis.label(self.yielder),
            Context::new(analysis, self.yielder).language_note(),
        );
        Fix::new(FixKind::Wording, title, self.yielder, self.edit.clone())
    }
}

/// The fixes for an overlap with `rival`, best first.
pub fn fixes(cx: &Context<'_>, rival: SkillId) -> Vec<Fix> {
    let conflict = Conflict::new(cx.analysis, cx.id, rival);
    if let Some(Shape::Wrapper(wrapper)) = conflict.pair.shape {
        return Vec::from_iter(manual_only(cx.analysis, wrapper));
    }
    let choices = choices(cx.analysis, &conflict);
    let mut fixes = choices.iter().map(|choice| choice.fix(cx.analysis)).collect_vec();
    let is_open = conflict.class != Some(Class::Duplicate)
        && choices.iter().all(|choice| choice.owner != rival)
        && !cx.analysis.hands_off(cx.id, rival);
    if is_open && let Some(name) = handoff_name(cx, rival) {
        let title = format!("Add a line where you say which requests go to {name}");
        fixes.extend(exclusion::blank(cx, &title, Some(name)));
    }
    fixes
}

/// A skill that only runs another needn't be offered to the model beside it.
fn manual_only(analysis: &Analysis, id: SkillId) -> Option<Fix> {
    let skill = analysis.skill(id);
    if analysis.entry(id).place.read_only {
        return None;
    }
    let edit = skill.frontmatter.add_flag(skill.source.head(), "disable-model-invocation")?;
    let title =
        format!("Set disable-model-invocation in {}, which only runs the other", skill.name);
    Some(Fix::new(FixKind::Wording, title, id, edit))
}

/// At most one choice for each owner, the likelier owner first. Two skills that seem to do the
/// same job have none, unless a single phrase is all that both list.
pub fn choices(analysis: &Analysis, conflict: &Conflict) -> Vec<Choice> {
    let Conflict { a, b, .. } = *conflict;
    if conflict.class == Some(Class::Duplicate) && conflict.pair.shared_triggers.len() != 1 {
        return Vec::new();
    }
    let sides = [(a, b), (b, a)].into_iter();
    let mut choices =
        sides.filter_map(|(owner, yielder)| choice(analysis, owner, yielder)).collect_vec();
    choices.sort_by(|x, y| y.lead.total_cmp(&x.lead).then(x.owner.cmp(&y.owner)));
    if let Some(Shape::General(general)) = conflict.pair.shape {
        choices.sort_by_key(|choice| choice.yielder != general);
    }
    // Giving a phrase to the skill that it fits less is an alternative, and never the only advice.
    if choices.iter().all(|choice| choice.lead < 0.0) {
        choices.clear();
    }
    choices
}

fn choice(analysis: &Analysis, owner: SkillId, yielder: SkillId) -> Option<Choice> {
    let cx = Context::new(analysis, yielder);
    let keeper = analysis.skill(owner);
    let lead = |phrase: &str| fit(keeper, phrase) - fit(cx.skill, phrase);
    let by_lead = |x: &String, y: &String| lead(y).total_cmp(&lead(x));
    let (mut shared, own): (Vec<String>, Vec<String>) = phrases::whole_triggers(&keeper.parts)
        .partition(|phrase| listed_as(&cx.skill.parts, cx.skill, phrase).is_some());
    shared.sort_by(by_lead);
    let names_owner = |phrase: &str| !subject_words(phrase, keeper, cx.skill).is_empty();
    let can_yield = |phrase: &String| {
        let names_yielder =
            name_words(phrase, cx.skill).any(|word| !name_stems(keeper).contains(&word));
        !names_yielder && (names_owner(phrase) || fit(cx.skill, phrase) < OWN_JOB)
    };

    // The phrases that both list are what the two fight over, so nothing else settles the pair.
    if !shared.is_empty() {
        let yielded = shared.iter().filter(|phrase| can_yield(phrase)).enumerate();
        let yielded = yielded.filter(|(at, phrase)| *at == 0 || lead(phrase) > 0.0);
        let yielded = yielded.map(|(_, phrase)| phrase.clone()).take(MOST_PHRASES).collect_vec();
        let fewest = shared.len().saturating_sub(MOST_LEFT_SHARED).max(1);
        return (fewest..=yielded.len())
            .rev()
            .find_map(|length| attempt(&cx, owner, &yielded[..length]));
    }
    let judged = analysis.pair_verdict(owner, yielder).fresh();
    let judged = judged.and_then(|verdict| phrases::whole(verdict.both_claim.as_ref()?));
    if judged.is_none() && analysis.hands_off(yielder, owner) {
        return None;
    }
    let likeness = |phrase: &String| {
        let stems = Stems::of(phrase, keeper.language);
        stems.shared_with(&cx.skill.stems) as f32 / stems.len().max(1) as f32
    };
    let near = own.into_iter().filter(|phrase| fit(cx.skill, phrase) > 0.0 && names_owner(phrase));
    let near = near.filter(can_yield).sorted_by(|x, y| likeness(y).total_cmp(&likeness(x)));
    let mut candidates = judged.into_iter().filter(can_yield).chain(near.take(MOST_PHRASES));
    candidates.find_map(|phrase| attempt(&cx, owner, &[phrase]))
}

/// From 0 to 2: the share of a phrase's words in a skill's name, plus that in its first sentence.
pub fn fit(skill: &Skill, phrase: &str) -> f32 {
    let stems = Stems::of(phrase, skill.language);
    let shared = stems.shared_with(&name_stems(skill)) + stems.shared_with(&opening_stems(skill));
    shared as f32 / stems.len().max(1) as f32
}

fn name_stems(skill: &Skill) -> Stems {
    Stems::of(&skill.name.replace(['-', '_'], " "), skill.language)
}

fn opening_stems(skill: &Skill) -> Stems {
    let opening = text::sentences(&skill.listing).into_iter().next().unwrap_or_default();
    Stems::of(&skill.listing[opening], skill.language)
}

/// The stems of `phrase` that are in a skill's name.
fn name_words(phrase: &str, skill: &Skill) -> impl Iterator<Item = text::Stem> {
    let name = name_stems(skill);
    text::content_stems(phrase, skill.language).into_iter().filter(move |stem| name.contains(stem))
}

/// The stems by which a phrase names the owner's subject: a word of its name, or a proper name in
/// its first sentence, that the other skill has in neither place.
fn subject_words(phrase: &str, owner: &Skill, other: &Skill) -> Vec<text::Stem> {
    let words = text::words(phrase, owner.language).into_iter();
    let mut stems = name_words(phrase, owner).collect_vec();
    for word in words.filter(|word| !word.stop && word.span.start > 0) {
        let written = &phrase[word.span];
        let is_proper =
            written.starts_with(char::is_uppercase) && written.contains(char::is_lowercase);
        if is_proper && opening_stems(owner).contains(&word.stem) {
            stems.push(word.stem);
        }
    }
    let theirs = [name_stems(other), opening_stems(other)];
    stems.retain(|stem| !text::is_filler(stem) && theirs.iter().all(|it| !it.contains(stem)));
    stems
}

/// The position of the trigger that has the same words as `phrase`, in any order and form.
fn listed_as(parts: &Parts, skill: &Skill, phrase: &str) -> Option<usize> {
    let stems = Stems::of(phrase, skill.language);
    parts.triggers.iter().position(|trigger| Stems::of(&trigger.text, skill.language) == stems)
}

/// Has the skill of `cx` yield `phrases`, if its description then still reads well, doesn't
/// contradict itself, and is predicted to lose each of them to `owner`.
fn attempt(cx: &Context<'_>, owner: SkillId, phrases: &[String]) -> Option<Choice> {
    let name = handoff_name(cx, owner)?;
    let keeper = cx.analysis.skill(owner);
    let mut listing = cx.skill.listing.clone();
    let mut removed = Vec::new();
    let mut subjects = Vec::new();
    for phrase in phrases {
        let wanted = Stems::of(phrase, cx.skill.language);
        let is_shared = listed_as(&cx.skill.parts, cx.skill, phrase).is_some();
        let subject = if is_shared { Vec::new() } else { subject_words(phrase, keeper, cx.skill) };
        // With the phrase goes any trigger that names its subject, and says no more than it does.
        let goes = |trigger: &Trigger| {
            let stems = Stems::of(&trigger.text, cx.skill.language);
            let is_inside = stems.shared_with(&wanted) == stems.len();
            stems == wanted || (is_inside && subject.iter().any(|word| stems.contains(word)))
        };
        while let Some(trigger) = Parts::parse(&listing).triggers.into_iter().find(goes) {
            listing = edit::remove_trigger(&listing, &trigger.span)?;
            removed.push(trigger.text);
        }
        subjects.extend(subject_words(phrase, keeper, cx.skill));
    }
    let rest = Skill::from_description(&cx.skill.name, &listing);
    let has_lost_too_much =
        removed.len() > MOST_PHRASES || (!removed.is_empty() && rest.parts.triggers.is_empty());
    let contradicts = subjects.iter().any(|word| rest.stems.contains(word))
        || phrases.iter().any(|phrase| claims(&rest, phrase));
    if has_lost_too_much || contradicts || phrases.iter().any(|phrase| excludes(&rest, phrase)) {
        return None;
    }
    let quoted = phrases.iter().map(|phrase| edit::quoted(&listing, phrase)).join(", ");
    let listing = edit::add_exclusion(&listing, &quoted, Some(name));
    let edit = cx.reword(&listing)?;

    let after = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
    let texts = phrases.iter().map(String::as_str).collect_vec();
    let is_settled = Query::build(&texts, after.embedder()).iter().all(|query| {
        let new = probability(&after, cx.id, query);
        new < FIRES && probability(&after, owner, query) >= FIRES
    });
    if !is_settled || !super::keeps_requests(cx, &after) {
        return None;
    }
    let lead = fit(keeper, &phrases[0]) - fit(cx.skill, &phrases[0]);
    Some(Choice { owner, yielder: cx.id, phrases: phrases.to_vec(), removed, listing, edit, lead })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    const BERTHS: &str =
        "Books berths in a marina. Use when user says: \"plan my crossing\", \"book a mooring\".";

    /// Each fix's kind, and the listing that it changes as it then reads.
    fn outcomes(skills: [(&str, &str); 2]) -> Vec<(FixKind, String)> {
        let analysis = testing::described(&skills);
        let outcome = |fix: &Fix| {
            (fix.kind, analysis.with_edits(&fix.edits).skill(fix.edits[0].0).listing.clone())
        };
        fixes(&Context::new(&analysis, 0), 1).iter().map(outcome).collect()
    }

    #[test]
    fn either_skill_may_keep_a_shared_phrase() {
        let tides = "Looks up tide times. Use when user says: \"low water\", \"plan my crossing\".";
        let listings = outcomes([("tides", tides), ("berths", BERTHS)]).into_iter().map(|it| it.1);
        assert_eq!(
            listings.collect_vec(),
            [
                "Books berths in a marina. Use when user says: \"book a mooring\". \
                 Do NOT activate for: \"plan my crossing\" (use tides).",
                "Looks up tide times. Use when user says: \"low water\". \
                 Do NOT activate for: \"plan my crossing\" (use berths).",
            ]
        );
    }

    #[test]
    fn no_skill_yields_its_own_job() {
        let own =
            "Plans a sea crossing. Use when user says: \"plan my crossing\", \"pick a route\".";
        let found = outcomes([("crossings", own), ("berths", BERTHS)]);
        assert!(found[0].1.ends_with("\"plan my crossing\" (use crossings)."), "{found:?}");
        assert_eq!(found[1..].iter().map(|it| it.0).collect_vec(), [FixKind::Blank]);
    }

    #[test]
    fn a_general_skill_yields_its_specialists_subject() {
        let general = "Answers sailing questions. Use when user says: \"trim a sail\", \"knots\".";
        let knots = "Teaches knots. Use when user says: \"which knot holds a sail\".";
        assert_eq!(
            outcomes([("boating", general), ("knots", knots)])[0].1,
            "Answers sailing questions. Use when user says: \"trim a sail\". \
             Do NOT activate for: \"which knot holds a sail\" (use knots)."
        );
    }

    #[test]
    fn no_skill_excludes_a_subject_that_it_still_describes() {
        let tides = "Looks up tide times. Also covers berths and fuel. \
                     Use when user says: \"low water\", \"find berths\".";
        let berths = "Books berths. Use when user says: \"find berths\", \"book a mooring\".";
        let found = outcomes([("tides", tides), ("berths", berths)]);
        assert!(found.iter().all(|it| !it.1.contains("\"find berths\" (use")), "{found:?}");
    }

    #[test]
    fn with_no_whole_phrase_the_author_gets_a_blank() {
        let skills = [("tides", "Looks up tide times."), ("swell", "Forecasts waves and tides.")];
        let blank = "Looks up tide times. Do NOT activate for: [FILL-IN] (use swell).";
        assert_eq!(outcomes(skills), [(FixKind::Blank, blank.to_owned())]);
    }

    #[test]
    fn no_skill_hands_off_to_its_own_name() {
        assert_eq!(outcomes([("berths", "Looks up tide times."), ("berths", BERTHS)]), []);
    }
}
