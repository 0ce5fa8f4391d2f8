//! Which words of a description are names, and which product a skill is about.

use itertools::Itertools;

use super::claims::{NO_PRODUCT, PRODUCTS};
use crate::base::text::{self, Language};
use crate::library::SkillId;
use crate::predict::Analysis;
use crate::syntax::skill::Skill;

/// The product that a skill is named for, as its description writes it: a well-known one, or one
/// that opens the names of several skills.
pub(crate) fn subject(analysis: &Analysis, id: SkillId) -> Option<String> {
    let skill = analysis.skill(id);
    let name = skill.name.to_lowercase();
    let name = name.split(['-', '_', ' ', ':']).collect_vec();
    let is_family = || {
        let prefix = format!("{}-", name[0]);
        nearby(analysis, id).filter(|other| other.name.starts_with(&prefix)).count() >= 3
    };
    let is_product = |word: &str| {
        let key = word.to_lowercase().replace('.', "");
        let is_known =
            PRODUCTS.contains(&*key) && name.contains(&&*key) && word.contains(char::is_uppercase);
        is_known
            || (key == name[0]
                && !NO_PRODUCT.contains(&*key)
                && is_family()
                && is_name(analysis, id, word))
    };
    let positive = skill.parts.positive_text(&skill.listing);
    let words = positive.split_whitespace().collect_vec();
    let at = words.iter().position(|word| is_product(bare(word)))?;
    let (first, next) = (bare(words[at]), words.get(at + 1).map_or("", |word| bare(word)));
    // A name of two words is always written so; "Python API" is not one.
    let pair = format!("{first} {next}");
    let count =
        |phrase: &str| nearby(analysis, id).filter(|other| other.listing.contains(phrase)).count();
    let goes_on = next.starts_with(char::is_uppercase)
        && count(&pair) * 2 > count(first)
        && is_name(analysis, id, next);
    Some(if goes_on { pair } else { first.to_owned() })
}

/// The skills whose wording shows what is a name in this library.
fn nearby(analysis: &Analysis, id: SkillId) -> impl Iterator<Item = &Skill> {
    const REACH: usize = 200;
    (id.saturating_sub(REACH)..analysis.len().min(id + REACH)).map(|other| analysis.skill(other))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether the descriptions around a skill give `word` its capital in mid-sentence, and hardly
/// ever write it without.
pub(crate) fn is_name(analysis: &Analysis, id: SkillId, word: &str) -> bool {
    let lower = word.to_lowercase();
    if lower == word || text::is_everyday(&text::stem(&lower, Language::English)) {
        return false;
    }
    let (mut as_name, mut as_word) = (usize::from(word.chars().skip(1).any(char::is_uppercase)), 0);
    for other in nearby(analysis, id) {
        for (before, found) in other.listing.split_whitespace().tuple_windows() {
            let is_inside = before.ends_with(char::is_alphabetic);
            as_name += usize::from(is_inside && bare(found) == word);
            as_word += usize::from(is_inside && bare(found) == lower);
        }
    }
    as_name > as_word * 2
}
