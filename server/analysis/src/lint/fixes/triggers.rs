//! Adding phrases to "Use when user says:", and taking one away.

use itertools::Itertools;

use crate::base::prose::{percent, quote};
use crate::base::text;
use crate::lint::context::Context;
use crate::lint::finding::{Fix, FixKind};
use crate::predict::trials::probability;
use crate::syntax::description::{edit, phrases};

/// The most phrases that one fix adds.
const AT_ONCE: usize = 3;

/// The fix that adds the phrase at the heart of each of these trials, by position, worst first.
pub fn for_trials(cx: &Context<'_>, indexes: &[usize]) -> Option<Fix> {
    let is_free = |phrase: &str| {
        let key = text::normalise(phrase);
        let taken = cx.analysis.trigger_keys(cx.id).contains(&key)
            || cx.analysis.claimants(cx.id, &key).next().is_some();
        !taken && !phrases::is_generic(phrase)
    };
    let hearts = indexes
        .iter()
        .filter_map(|&index| Some((index, phrases::heart(&cx.trials()[index].request.text)?)));
    let hearts = hearts
        .filter(|(_, phrase)| is_free(phrase))
        .unique_by(|(_, phrase)| text::normalise(phrase));
    let (chosen, added): (Vec<usize>, Vec<String>) = hearts.take(AT_ONCE).unzip();
    // As many as the host's limit has room for.
    let (added, edit) = (1..=added.len()).rev().find_map(|length| {
        Some((
            &added[..length],
            cx.reword(&edit::add_triggers(&cx.skill.listing, &added[..length]))?,
        ))
    })?;
    let after = cx.analysis.with_edits(&[(cx.id, edit.clone())]);
    let trial = &cx.trials()[chosen[0]];
    let old = probability(cx.analysis, cx.id, &trial.query);
    let new = probability(&after, cx.id, &trial.query);
    let what = match added {
        [one] => format!("the trigger {}", quote(one)),
        _ => format!("{} and {} more", quote(&added[0]), added.len() - 1),
    };
    let title =
        format!("Add {what} (fires {} → {}){}", percent(old), percent(new), cx.language_note());
    (new > old && super::keeps_requests(cx, &after))
        .then(|| Fix::new(FixKind::Wording, title, cx.id, edit))
}
