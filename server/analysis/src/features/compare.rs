//! The conflict report for a pair: the request that they fight over, and how to part them.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::prose::{and_list, quote};
use crate::base::text;
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::finding::Fix;
use crate::lint::fixes::ownership::{self, Choice};
use crate::predict::conflict::{Band, Class, Conflict};
use crate::predict::{Analysis, trials};
use crate::syntax::description::TriggerKind;

/// How many of each skill's requests are searched for the most ambiguous one.
const CANDIDATES: usize = 24;

/// The least probability with both skills at which a request is ambiguous.
const A_CHANCE: f32 = 0.1;

#[derive(Debug, Clone, PartialEq)]
pub struct Resolution {
    pub conflict: Conflict,
    /// Absent when no request of either has a chance with both.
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
}

impl Resolution {
    /// The likelier owner keeps what is contested.
    pub fn new(analysis: &Analysis, a: SkillId, b: SkillId) -> Self {
        Self::keeping(analysis, a, b, None)
    }

    /// With an `owner`, that skill keeps what is contested.
    pub fn keeping(analysis: &Analysis, a: SkillId, b: SkillId, owner: Option<SkillId>) -> Self {
        let conflict = Conflict::new(analysis, a, b);
        let names = [a, b].map(|id| analysis.label(id));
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

        let choices = ownership::choices(analysis, &conflict);
        let is_duplicate = conflict.class == Some(Class::Duplicate);
        if is_duplicate && choices.is_empty() {
            let [a, b] = names;
            let advice = format!(
                "Only a merge will do: `{a}` and `{b}` claim the same job, and no wording \
                 taken from them tells the two apart."
            );
            return unresolved(Some(Strategy::Merge), advice);
        }
        let chosen = choices.iter().find(|choice| owner.is_none_or(|owner| choice.owner == owner));
        let Some(choice) = chosen else {
            let advice = by_hand(analysis, a, b, owner);
            return unresolved(Some(Strategy::ExplicitExclusion), advice);
        };
        let mut advice = format!("Let {}.", keeps(analysis, choice));
        if let Some(other) = choices.iter().find(|other| other.owner != choice.owner) {
            advice += &format!(" The other choice is to let {}.", keeps(analysis, other));
        }
        if is_duplicate {
            advice += " They read much alike, so consider a merge too.";
        }
        let fix = choice.fix(analysis);
        let wording = Wording {
            skill: choice.yielder,
            excludes: Some(choice.phrases.join(", ")),
            gives_up: choice.removed.clone(),
            description: choice.listing.clone(),
        };
        Self {
            overlap_after: Some(analysis.with_edits(&fix.edits).local().overlap(a, b)),
            fix: Some(fix),
            wordings: vec![wording],
            ..unresolved(Some(Strategy::ExplicitExclusion), advice)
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
        let derived = texts.map(|text| Request::new(text, true, Origin::Derived));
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
    let contested = both.filter(|found| found.probabilities.iter().all(|&own| own >= A_CHANCE));
    contested.min_by(|x, y| doubt(y).total_cmp(&doubt(x)))
}

/// "`a` keep "this"".
fn keeps(analysis: &Analysis, choice: &Choice) -> String {
    let phrases = and_list(choice.phrases.iter().map(|phrase| quote(phrase)));
    format!("`{}` keep {phrases}", analysis.label(choice.owner))
}

/// What the author must write, when the descriptions hold no wording that helps.
fn by_hand(analysis: &Analysis, a: SkillId, b: SkillId, owner: Option<SkillId>) -> String {
    if analysis.hands_off(a, b) && analysis.hands_off(b, a) {
        return "Each already hands requests to the other. If they still get mixed up, open each \
                description with what only that skill does."
            .into();
    }
    let is_first_owner = owner.map_or(analysis.hands_off(a, b), |owner| owner == a);
    let (from, to) = if is_first_owner { (b, a) } else { (a, b) };
    format!(
        "No whole phrase of theirs can be handed over. Name what only `{}` \
         does, and add it to `{}`: \"Do NOT activate for: … (use {}).\"",
        analysis.label(to),
        analysis.label(from),
        analysis.skill(to).name
    )
}
