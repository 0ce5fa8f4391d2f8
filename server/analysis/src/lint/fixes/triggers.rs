//! Quoting a request after "Use when user says:".

use super::{Quoted, SPOILS_TEST};
use crate::base::prose::{edit_distance, quote};
use crate::base::text;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::trials::{Trial, probability};
use crate::syntax::description::edit;
use crate::syntax::description::phrases::{self, BLANK};
use crate::syntax::skill::Skill;

/// Shorter words are often one letter apart without either being a slip.
const SHORTEST_MISSPELT: usize = 5;

/// The trigger that quotes a request whole, if it is short and no skill lists it yet.
pub fn quoting(cx: &Context<'_>, trial: &Trial) -> Option<Quoted> {
    let phrase = phrases::whole(&trial.request.text)?;
    let is_taken = cx.analysis.claimants(cx.id, &text::normalise(&phrase)).next().is_some();
    if is_taken || trial.is_excluded || misspells(cx.skill, &phrase) {
        return None;
    }
    let new = edit::add_triggers(&cx.skill.listing, std::slice::from_ref(&phrase));
    let edit = cx.reword(&new)?;
    let after = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
    let helps =
        probability(&after, cx.id, &trial.query) > probability(cx.analysis, cx.id, &trial.query);
    (helps && super::keeps_requests(cx, &after)).then_some(Quoted { phrase, edit })
}

/// Whether a word of `phrase` is a slip for one of the description's. Tests are misspelt on purpose.
fn misspells(skill: &Skill, phrase: &str) -> bool {
    let listing = text::normalise(&skill.listing);
    let phrase = text::normalise(phrase);
    let mut new_words = phrase.split(' ').filter(|word| {
        word.len() >= SHORTEST_MISSPELT && !skill.stems.contains(&text::stem(word, skill.language))
    });
    new_words.any(|word| listing.split(' ').any(|known| edit_distance(word, known, 1) == Some(1)))
}

/// The fix that makes a missed request fire the skill.
pub fn for_trial(cx: &Context<'_>, trial: &Trial) -> Option<Fix> {
    if trial.is_excluded {
        return None;
    }
    let Some(Quoted { phrase, edit }) = quoting(cx, trial) else {
        let title = format!("Write a trigger for {}", quote(&trial.request.text));
        let new = edit::add_triggers(&cx.skill.listing, &[BLANK.to_owned()]);
        return super::with_blank(cx, &title, &new);
    };
    let caution = if trial.request.origin == Origin::Authored { SPOILS_TEST } else { "" };
    let title = format!("Add the trigger {}{caution}{}", quote(&phrase), cx.language_note());
    Some(Fix::new(FixKind::Wording, title, cx.id, edit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::requests::Request;
    use crate::testing;

    fn fix_for(request: &str) -> (Fix, String) {
        let analysis = testing::described(&[("tides", "Looks up tide times for a harbour.")]);
        let requests = vec![Request::new(request, true, Origin::Authored)];
        let cx = Context::with_requests(&analysis, 0, requests);
        let fix = for_trial(&cx, &cx.trials()[0]).unwrap();
        let listing = analysis.with_edits(&fix.edits).skill(0).listing.clone();
        (fix, listing)
    }

    #[test]
    fn a_short_request_is_added_as_typed_with_a_warning() {
        let (fix, listing) = fix_for("can my keel clear the bar");
        assert!(listing.contains("can my keel clear the bar"), "{listing}");
        assert!(fix.kind == FixKind::Wording && fix.title.ends_with(SPOILS_TEST));
    }

    #[test]
    fn a_long_or_misspelt_request_leaves_a_blank() {
        for request in ["We sail at noon. Can my keel clear the bar?", "depth in the harbuor"] {
            let (fix, listing) = fix_for(request);
            assert!(fix.kind == FixKind::Blank && listing.contains(BLANK), "{listing}");
        }
    }
}
