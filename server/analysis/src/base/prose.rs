//! Small pieces of the English in messages.

use std::fmt::Display;

/// `text` on one line, cut to about `limit` characters at a word's end.
pub fn clip(text: &str, limit: usize) -> String {
    let mut line = String::new();
    for word in text.split_whitespace().take(limit + 1) {
        line.extend(word.chars().take(limit + 1).chain([' ']));
    }
    line.pop();
    let Some((end, _)) = line.char_indices().nth(limit) else { return line };
    let end = line[..end].rfind(' ').filter(|&space| space > end / 2).unwrap_or(end);
    format!("{}…", line[..end].trim_end_matches([',', ';', ':', '.']))
}

/// A phrase or request in quotes, short enough for a message.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", clip(text, 70))
}

/// "a", "a and b", "a, b and c".
pub fn and_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "1 skill", "2 skills", "3 queries".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// A share from 0 to 1 as "42%".
pub fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The edits between two words, if there are no more than `most`.
pub fn edit_distance(a: &str, b: &str, most: usize) -> Option<usize> {
    // An edit brings in or takes out at most two letters, which rules out most pairs cheaply.
    let letters = |word: &str| word.chars().fold(0_u64, |set, c| set | 1 << (c as u32 % 64));
    let may_be_near = a.chars().count().abs_diff(b.chars().count()) <= most
        && (letters(a) ^ letters(b)).count_ones() as usize <= 2 * most;
    may_be_near.then(|| strsim::osa_distance(a, b)).filter(|&edits| edits <= most)
}

/// "570%". It is rounded up, so that a list that overflows is never at 100.
pub fn fullness(demand: usize, limit: usize) -> String {
    format!("{}%", (demand * 100).div_ceil(limit.max(1)))
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&word, &candidate);
        if word.len() > 2 && candidate.contains(&word) { edits.max(0.6) } else { edits }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored
        .filter(|(likeness, _)| *likeness >= 0.55)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, best)| best)
}

/// 8609 as "8,609".
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_at_a_word() {
        assert_eq!(clip("one  two,\nthree", 12), "one two…");
        assert_eq!(clip("one two", 7), "one two");
        assert_eq!(clip("整理会议记录", 3), "整理会…");
    }

    #[test]
    fn lists_and_counts() {
        assert_eq!(and_list(["a"]), "a");
        assert_eq!(and_list(["a", "b", "c"]), "a, b and c");
        assert_eq!(
            [count(1, "query"), count(2, "query"), count(0, "key")],
            ["1 query", "2 queries", "0 keys"]
        );
    }

    #[test]
    fn counts_slips_up_to_a_limit() {
        assert_eq!(
            [
                edit_distance("bill-pay", "bill-apy", 1),
                edit_distance("tide", "side", 1),
                edit_distance("tide", "sade", 1)
            ],
            [Some(1), Some(1), None]
        );
    }

    #[test]
    fn suggests_only_near_misses() {
        assert_eq!(closest("ovrelap", ["file-name", "overlap"]), Some("overlap"));
        assert_eq!(closest("zebra", ["file-name", "overlap"]), None);
    }
}
