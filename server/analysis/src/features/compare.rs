//! The conflict report for a pair: the request that they fight over, and how to part them.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::base::prose::quote;
use crate::base::span::Edit;
use crate::base::text::lexicon::section;
use crate::base::text::{self, Language};
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::lint::fixes::exclusion;
use crate::predict::conflict::{Band, Class, Conflict};
use crate::predict::{Analysis, trials};
use crate::syntax::description::{Parts, TriggerKind, edit, phrases};
use crate::syntax::skill::Skill;

/// How many of each skill's requests are searched for the most ambiguous one.
const CANDIDATES: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub struct Resolution {
    pub conflict: Conflict,
    /// Absent when neither skill names a request.
    pub ambiguous: Option<Ambiguous>,
    /// Absent when the pair passes, and there is nothing to resolve.
    pub strategy: Option<Strategy>,
    /// What to do, in a sentence or two.
    pub advice: String,
    /// The new wording of each description that changes.
    pub wordings: Vec<Wording>,
    /// The edits that make those wordings.
    pub fix: Option<Fix>,
    /// The predicted overlap once `fix` is made.
    pub overlap_after: Option<u8>,
}

/// The request that fits both skills best.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Ambiguous {
    pub query: String,
    pub origin: Origin,
    /// Of the first skill firing, and of the second.
    pub probabilities: [f32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    InputType,
    Action,
    Scope,
    ExplicitExclusion,
    Merge,
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["input type", "action", "scope", "explicit exclusion", "merge"][*self as usize])
    }
}

/// One skill's half of a resolution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wording {
    pub skill: SkillId,
    /// The other skill's territory, which this one now hands over.
    pub excludes: Option<String>,
    /// Shared triggers that it leaves to the other skill.
    pub gives_up: Vec<String>,
    /// The whole listing afterwards.
    pub description: String,
    edit: Edit,
}

impl Resolution {
    pub fn new(analysis: &Analysis, a: SkillId, b: SkillId) -> Self {
        let conflict = Conflict::new(analysis, a, b);
        let before = conflict.pair.overlap;
        let names = [a, b].map(|id| &analysis.skill(id).name);
        let unresolved = |strategy, advice: String| Self {
            conflict: conflict.clone(),
            ambiguous: most_ambiguous(analysis, a, b),
            strategy,
            advice,
            wordings: Vec::new(),
            fix: None,
            overlap_after: None,
        };
        if let Some(why) = never_meet(analysis, a, b) {
            return Self { ambiguous: None, ..unresolved(None, why.into()) };
        }
        if conflict.band == Band::Pass && conflict.pair.shared_triggers.is_empty() {
            return unresolved(None, "Nothing to resolve: few requests would fit both.".into());
        }

        let wordings: Vec<Wording> = [(a, b), (b, a)]
            .into_iter()
            .filter_map(|(own, other)| wording(analysis, own, other, &conflict))
            .collect();
        let edits = wordings.iter().map(|side| (side.skill, side.edit.clone())).collect_vec();
        let after = analysis.with_edits(&edits).local().overlap(a, b);
        let borders = wordings.iter().filter(|side| side.excludes.is_some()).count()
            + usize::from(analysis.hands_off(a, b))
            + usize::from(analysis.hands_off(b, a));
        let still_fails = Band::of(after, &analysis.config().bands) >= Band::Fail;
        if conflict.class == Some(Class::Duplicate) && (borders == 0 || still_fails) {
            let [a, b] = names;
            let advice = format!(
                "Only a merge will do: `{a}` and `{b}` claim the same job, and no wording \
                 taken from them tells the two apart."
            );
            return unresolved(Some(Strategy::Merge), advice);
        }
        let gives_up = wordings.iter().any(|side| !side.gives_up.is_empty());
        if after >= before && !gives_up {
            return unresolved(Some(Strategy::ExplicitExclusion), by_hand(analysis, a, b));
        }

        let strategy = strategy(analysis, &wordings);
        let changed = wordings.iter().map(|side| &analysis.skill(side.skill).name).join(" and ");
        let title = format!("Reword {changed} (overlap {before} → {after})");
        let advice = advice(analysis, strategy, &wordings, [a, b], still_fails);
        Self {
            fix: Some(Fix { title, edits, kind: FixKind::Wording }),
            overlap_after: Some(after),
            wordings,
            ..unresolved(Some(strategy), advice)
        }
    }
}

/// Why no host would ever choose between the two.
fn never_meet(analysis: &Analysis, a: SkillId, b: SkillId) -> Option<&'static str> {
    let visibility = |id| analysis.installs().visibility(id);
    if analysis.standing_copy(a) == analysis.standing_copy(b) {
        Some("Nothing to resolve: these are copies of one skill.")
    } else if [a, b].iter().any(|&id| analysis.entry(id).manual_only()) {
        Some("Nothing to resolve: a manual-only skill competes with nothing.")
    } else {
        (!visibility(a).competes(visibility(b)))
            .then_some("Nothing to resolve: no host offers both at once.")
    }
}

fn most_ambiguous(analysis: &Analysis, a: SkillId, b: SkillId) -> Option<Ambiguous> {
    let requests = [a, b].into_iter().flat_map(|id| {
        let entry = analysis.entry(id);
        let skill = analysis.skill(id);
        let authored = requests::authored(entry).into_iter().filter(|request| request.should_fire);
        let triggers = skill.parts.triggers.iter();
        let said = triggers.filter(|trigger| trigger.kind != TriggerKind::Command);
        let texts = said.map(|trigger| trigger.text.clone());
        let texts = texts.chain(skill.body.examples.iter().map(|example| example.text.clone()));
        let topics = phrases::topics(&skill.listing, &skill.parts);
        let derived = texts.chain(topics).map(|text| Request::new(text, true, Origin::Derived));
        derived.take(CANDIDATES).chain(authored.take(CANDIDATES))
    });
    let requests = requests.unique_by(|request| text::normalise(&request.text)).collect_vec();
    let [first, second] = [a, b].map(|id| trials::try_requests(analysis, id, requests.clone()));
    let both = first.into_iter().zip(second).map(|(first, second)| Ambiguous {
        query: first.request.text,
        origin: first.request.origin,
        probabilities: [first.probability, second.probability],
    });
    // A lone word fits both skills easily, and shows the least.
    let doubt = |found: &Ambiguous| {
        let weight = if text::word_count(&found.query) > 1 { 1.0 } else { 0.5 };
        weight * found.probabilities[0].min(found.probabilities[1])
    };
    both.min_by(|x, y| doubt(y).total_cmp(&doubt(x)))
}

/// What `own` should say to leave `other` its territory.
fn wording(
    analysis: &Analysis,
    own: SkillId,
    other: SkillId,
    conflict: &Conflict,
) -> Option<Wording> {
    let cx = Context::new(analysis, own);
    let mut description = cx.skill.listing.clone();
    let mut gives_up = Vec::new();
    for phrase in &conflict.pair.shared_triggers {
        let shorter = without_trigger(&description, phrase);
        if let Some(shorter) = shorter.filter(|_| yields(analysis, own, other, phrase)) {
            description = shorter;
            gives_up.push(phrase.clone());
        }
    }
    let excludes = exclusion::boundary(&cx, other).map(|boundary| boundary.phrase);
    if let Some(phrase) = &excludes {
        description = edit::add_exclusion(&description, phrase, Some(cx.name_of(other)));
    }
    let edit = cx.reword(&description)?;
    Some(Wording { skill: own, excludes, gives_up, description, edit })
}

/// `listing` without this trigger, if it has others and still reads well.
pub(super) fn without_trigger(listing: &str, phrase: &str) -> Option<String> {
    let triggers = Parts::parse(listing).triggers;
    let key = text::normalise(phrase);
    let trigger = triggers.iter().find(|trigger| text::normalise(&trigger.text) == key)?;
    edit::remove_trigger(listing, &trigger.span).filter(|_| triggers.len() > 1)
}

/// Whether a phrase that both skills claim belongs to `other`, as the better fit for it.
pub(super) fn yields(analysis: &Analysis, own: SkillId, other: SkillId, phrase: &str) -> bool {
    let [mine, theirs] = [own, other].map(|id| {
        let request = Request::new(phrase, true, Origin::Derived);
        trials::try_requests(analysis, id, vec![request])[0].probability
    });
    (mine, other) < (theirs, own)
}

/// The respect in which the two excluded territories differ.
fn strategy(analysis: &Analysis, wordings: &[Wording]) -> Strategy {
    let territories = wordings.iter().filter_map(|side| side.excludes.as_deref());
    let Some((first, second)) = territories.collect_tuple() else {
        return Strategy::ExplicitExclusion;
    };
    let is_english = |side: &Wording| analysis.skill(side.skill).language == Language::English;
    let axes = [
        (Strategy::Action, "action", 1),
        (Strategy::Scope, "scope", usize::MAX),
        (Strategy::InputType, "input", usize::MAX),
    ];
    let differs = |&(_, axis, reach): &(Strategy, &str, usize)| {
        let [first, second] = [first, second].map(|phrase| kinds(axis, phrase, reach));
        !first.is_empty() && !second.is_empty() && first.iter().all(|kind| !second.contains(kind))
    };
    let found = axes.into_iter().find(differs).filter(|_| wordings.iter().all(is_english));
    found.map_or(Strategy::ExplicitExclusion, |(strategy, ..)| strategy)
}

/// The lines of one section of `contrasts.txt` that the first `reach` words of `phrase` are on.
fn kinds(axis: &str, phrase: &str, reach: usize) -> Vec<usize> {
    let mut stems = text::content_stems(phrase, Language::English);
    stems.truncate(reach);
    let has = |word: &str| stems.contains(&text::stem(word, Language::English));
    section(include_str!("../../data/debug/contrasts.txt"), axis)
        .positions(|line| line.split(' ').any(has))
        .collect()
}

fn advice(
    analysis: &Analysis,
    strategy: Strategy,
    wordings: &[Wording],
    pair: [SkillId; 2],
    still_fails: bool,
) -> String {
    let other = |side: &Wording| &analysis.skill(pair[usize::from(side.skill == pair[0])]).name;
    let shares = wordings.iter().rev().filter_map(|side| {
        let kept = side.excludes.as_ref().or(side.gives_up.first())?;
        Some(format!("`{}` takes {}", other(side), quote(kept)))
    });
    let lead = match strategy {
        Strategy::InputType => "Part them by what they are given",
        Strategy::Action => "Part them by what they do",
        Strategy::Scope => "Part them by how much they take on",
        Strategy::ExplicitExclusion | Strategy::Merge => "Say which requests go where",
    };
    let rest = if still_fails { " They stay close even so: consider a merge." } else { "" };
    format!("{lead}: {}.{rest}", shares.format(", and "))
}

/// What the author must write, when the descriptions hold no wording that helps.
fn by_hand(analysis: &Analysis, a: SkillId, b: SkillId) -> String {
    if analysis.hands_off(a, b) && analysis.hands_off(b, a) {
        return "Each already hands requests to the other. If they still get mixed up, open each \
                description with what only that skill does."
            .into();
    }
    let (from, to) = if analysis.hands_off(a, b) { (b, a) } else { (a, b) };
    let [from, to]: [&Skill; 2] = [from, to].map(|id| analysis.skill(id));
    format!(
        "No wording taken from the two descriptions both fits and helps. Name what only `{to}` \
         does, and add it to `{}`: \"Do NOT activate for: … (use {to}).\"",
        from.name,
        to = to.name
    )
}
