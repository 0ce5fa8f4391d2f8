//! The checks that a description written by a model must pass.

use itertools::Itertools;

use crate::base::prose::{and_list, quote};
use crate::base::span::Edit;
use crate::base::text::{self, one_line};
use crate::lint::context::Context;
use crate::syntax::description::phrases::BLANK;
use crate::syntax::skill::{Skill, Stems};

/// How many words that are nowhere in the skill a refusal names.
const NAMED: usize = 6;

/// What a prompt asks of every description.
pub const RULES: &str = "\
- Keep the author's language, voice, order and sentences. Change what the evidence calls for, and \
no more: lose no condition, hand-off or command, and don't move a warning.
- Claim nothing that the skill's own text doesn't say it does, and drop none of its jobs. Name no \
product, tool or number that its text doesn't.
- Open with what the skill does. Then say when to use it, by kinds of request, in the words that \
users choose. Don't paste a test: cover the kind of request that it stands for.
- Add an exclusion only where the evidence shows a mix-up. Follow the form and language of any \
that it has, or else end with: Do NOT activate for: a kind of request (use its-name). Never exclude \
anything that its body covers, and hand off only to a skill that is shown.
- Write one paragraph of plain text, with no Markdown and no angle brackets.";

/// The edit that gives a skill the description `new`, or the fault that rules it out.
///
/// `sources` is all that the description may draw on, and `limit` the most characters of the listing.
pub fn checked(
    cx: &Context<'_>,
    new: &str,
    sources: &str,
    limit: usize,
) -> Result<Option<Edit>, String> {
    let name = &cx.skill.name;
    let old = cx.skill.description().unwrap_or_default().trim_end();
    let new = one_line(new);
    let listing = format!("{new}{}", &cx.skill.listing[old.len()..]);
    let length = listing.chars().count();
    if length > limit {
        return Err(format!(
            "the description of `{name}` has {length} characters, and {limit} is the limit"
        ));
    }
    if new == one_line(old) {
        return Ok(None);
    }
    let is_foreign = |c: char| c.is_control() || ("<>".contains(c) && !old.contains(c));
    if new.is_empty() || new.contains(is_foreign) || new.contains(BLANK) {
        return Err(format!("the description of `{name}` is empty, or isn't plain text"));
    }
    let edit = cx.reword(&listing);
    let edit =
        edit.ok_or_else(|| format!("the description of `{name}` can't be written to its file"))?;
    let skill = cx.skill.edited(&edit);
    for handoff in skill.parts.handoffs.iter().filter(|handoff| handoff.certain) {
        let target = &handoff.target;
        let is_unknown = cx.analysis.resolve(cx.id, target).is_none();
        if !old.contains(target) && (target == name || is_unknown) {
            return Err(format!("`{name}` hands off to `{target}`, which is no other skill here"));
        }
    }
    let invented = invented(&skill, sources);
    if !invented.is_empty() {
        let words = and_list(invented.iter().take(NAMED).map(|word| quote(word)));
        return Err(format!("`{name}` now claims {words}, which its own text never does"));
    }
    Ok(Some(edit))
}

/// The words by which a description claims more than `sources` do: any new name or number, and
/// the new words of a sentence on what the skill does, if they are most of it.
fn invented(skill: &Skill, sources: &str) -> Vec<String> {
    let known = Stems::of(sources, skill.language);
    let lowered = sources.to_lowercase();
    let telling = |text: &str| {
        let words = text::words(text, skill.language).into_iter();
        let words = words.filter(|word| !word.stop && !text::is_everyday(&word.stem));
        let is_new = |word: &text::Word| {
            !known.contains(&word.stem)
                && !lowered.contains(&text[word.span.clone()].to_lowercase())
        };
        words.map(|word| (is_new(&word), word.span)).collect_vec()
    };
    let mut invented = Vec::new();
    let claimed = skill.parts.positive_text(&skill.listing);
    for (is_new, span) in telling(&claimed) {
        let word = &claimed[span.clone()];
        let before = claimed[..span.start].trim_end();
        let is_inside = before.ends_with(|c: char| c.is_alphanumeric() || c == ',');
        let is_name = word.chars().skip(usize::from(!is_inside)).any(char::is_uppercase);
        if is_new && (is_name || word.contains(|c: char| c.is_ascii_digit())) {
            invented.push(word.to_owned());
        }
    }
    for sentence in skill.parts.statement.iter().map(|span| &skill.listing[span.clone()]) {
        let words = telling(sentence);
        let new = words.iter().filter(|(is_new, _)| *is_new).collect_vec();
        if new.len() > 1 && new.len() * 2 > words.len() {
            invented.extend(new.iter().map(|(_, span)| sentence[span.clone()].to_owned()));
        }
    }
    invented.into_iter().unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    const TIDES: &str = "Looks up tide times for a harbour.";

    fn check(new: &str) -> Result<Option<Edit>, String> {
        let analysis = testing::described(&[("tides", TIDES), ("sea-swell", "Forecasts waves.")]);
        checked(&Context::new(&analysis, 0), new, TIDES, 120)
    }

    #[test]
    fn a_users_words_and_a_real_handoff_pass() {
        let new =
            "Looks up tide times. Use when asked about low water. Not for waves (use sea-swell).";
        assert!(check(new).unwrap().is_some());
        assert_eq!(check(TIDES), Ok(None));
    }

    #[test]
    fn each_fault_is_named() {
        for (new, fault) in [
            ("Looks up tide times from NOAA.", "\"NOAA\""),
            ("Looks up tide times. Books ferry tickets and hotels.", "\"ferry\""),
            ("Looks up tide times. Not for waves (use wave-watch).", "`wave-watch`"),
            ("Looks up <b>tide</b> times.", "plain text"),
            (&TIDES.repeat(4), "120 is the limit"),
        ] {
            assert!(check(new).unwrap_err().contains(fault), "{new}");
        }
    }
}
