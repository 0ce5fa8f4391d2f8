//! What a fix would take out and put in, in a few lines.

use itertools::Itertools;
use similar::{Algorithm, DiffTag};
use skill_analysis::prose::clip;
use skill_analysis::{Analysis, Fix};

/// The characters of one change that are shown.
const LONGEST: usize = 160;

/// The fix's title, then a line for each run of words that goes or comes.
pub fn describe(analysis: &Analysis, fix: &Fix) -> Vec<String> {
    let mut lines = vec![fix.title.clone()];
    for (id, edit) in &fix.edits {
        let head = analysis.skill(*id).source.head();
        if fix.edits.len() > 1 {
            lines.push(format!("in {}:", analysis.entry(*id).path));
        }
        if edit.span.end <= head.len() {
            lines.extend(changed_words(head, &edit.apply(head)));
        } else {
            lines.extend(changed_words("", &edit.text));
        }
    }
    lines
}

/// Words are compared, and not lines, since a fix may wrap a description anew.
fn changed_words(before: &str, after: &str) -> Vec<String> {
    let [old, new] = [before, after].map(|text| text.split_whitespace().collect_vec());
    let mut lines = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, gone, come) = operation.as_tag_tuple();
        for (sign, words) in [('-', &old[gone]), ('+', &new[come])] {
            if tag != DiffTag::Equal && !words.is_empty() {
                lines.push(format!("{sign} {}", clip(&words.join(" "), LONGEST)));
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_wrapping_is_no_change() {
        let changed = changed_words("a: Reads the tides. Old.", "a: Reads\n  the tides. Is new.");
        assert_eq!(changed, ["- Old.", "+ Is new."]);
    }
}
