//! Quoting a request after "Do NOT activate for:".

use super::{Quoted, SPOILS_TEST};
use crate::base::prose::quote;
use crate::library::SkillId;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::trials::{FIRES, Trial, probability};
use crate::syntax::description::edit;
use crate::syntax::description::phrases::{self, BLANK};
use crate::syntax::skill::{Skill, Stems};

/// The probability from which a request that shouldn't fire a skill is worth an exclusion.
pub const AT_RISK: f32 = 0.25;

/// Whether excluding `phrase` would contradict the description: all of its words are in the
/// skill's name and one trigger, or one sentence on what it does.
pub fn claims(skill: &Skill, phrase: &str) -> bool {
    let stems = Stems::of(phrase, skill.language);
    let name = skill.name.replace(['-', '_'], " ");
    let triggers = skill.parts.triggers.iter().map(|trigger| trigger.text.as_str());
    let statements = skill.parts.statement.iter().map(|span| &skill.listing[span.clone()]);
    triggers.chain(statements).chain([""]).any(|claim| {
        let claimed = Stems::of(&format!("{name}. {claim}"), skill.language);
        stems.shared_with(&claimed) == stems.len()
    })
}

/// Whether one of the skill's exclusions has all of the phrase's words already.
pub fn excludes(skill: &Skill, phrase: &str) -> bool {
    let stems = Stems::of(phrase, skill.language);
    skill.parts.negative.iter().any(|clause| {
        let excluded = Stems::of(&skill.listing[clause.clone()], skill.language);
        stems.shared_with(&excluded) == stems.len()
    })
}

/// The name by which the skill can hand a request to `other`. It never names itself.
pub(super) fn handoff_name<'a>(cx: &Context<'a>, other: SkillId) -> Option<&'a str> {
    let name = cx.name_of(other);
    (!name.eq_ignore_ascii_case(&cx.skill.name)).then_some(name)
}

/// The skill that a request should go to, if that is known and not only predicted.
fn owner<'a>(cx: &Context<'a>, trial: &Trial) -> Option<&'a str> {
    handoff_name(cx, trial.request.owner?)
}

/// The exclusion that quotes a request whole, if it is short, is not the skill's own job, and is
/// then predicted to stay out.
pub fn quoting(cx: &Context<'_>, trial: &Trial) -> Option<Quoted> {
    let phrase = phrases::whole(&trial.request.text)?;
    if claims(cx.skill, &phrase) || excludes(cx.skill, &phrase) {
        return None;
    }
    let listing = &cx.skill.listing;
    let quoted = edit::quoted(listing, &phrase);
    let edit = cx.reword(&edit::add_exclusion(listing, &quoted, owner(cx, trial)))?;
    let after = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
    let helps = probability(&after, cx.id, &trial.query) < FIRES;
    (helps && super::keeps_requests(cx, &after)).then_some(Quoted { phrase, edit })
}

/// The fix that keeps the skill from firing on a request.
pub fn against_trial(cx: &Context<'_>, trial: &Trial) -> Option<Fix> {
    let Some(Quoted { phrase, edit }) = quoting(cx, trial) else {
        let title = format!("Write an exclusion for {}", quote(&trial.request.text));
        return blank(cx, &title, owner(cx, trial));
    };
    let caution = if trial.request.origin == Origin::Authored { SPOILS_TEST } else { "" };
    let title = format!("Exclude {}{caution}{}", quote(&phrase), cx.language_note());
    Some(Fix::new(FixKind::Wording, title, cx.id, edit))
}

/// The fix that adds an exclusion for the author to fill in.
pub(super) fn blank(cx: &Context<'_>, title: &str, owner: Option<&str>) -> Option<Fix> {
    super::with_blank(cx, title, &edit::add_exclusion(&cx.skill.listing, BLANK, owner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_claims_its_own_job_and_triggers() {
        let skill = Skill::from_description(
            "tax-prep",
            "Prepares yearly returns. Use when user says: find my lost receipts. Not for payroll runs.",
        );
        assert!(claims(&skill, "prepare my tax return"));
        assert!(claims(&skill, "find receipts"));
        assert!(!claims(&skill, "prepare a wedding speech"));
        assert!(excludes(&skill, "run payroll") && !excludes(&skill, "audit payroll"));
    }
}
