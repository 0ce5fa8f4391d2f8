//! The words that get a vector. They are found in the text, so every tokenizer gives the same.

use std::ops::{Range, RangeInclusive};

use unicode_segmentation::UnicodeSegmentation;

/// Kana, Han and Hangul syllables.
const CJK: [RangeInclusive<char>; 7] = [
    '\u{3040}'..='\u{30FF}',
    '\u{3400}'..='\u{4DBF}',
    '\u{4E00}'..='\u{9FFF}',
    '\u{AC00}'..='\u{D7AF}',
    '\u{F900}'..='\u{FAFF}',
    '\u{FF66}'..='\u{FF9F}',
    '\u{20000}'..='\u{3FFFF}',
];

/// Runs of letters and digits, with their accents. Each CJK character is a word.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut in_run = false;
    for (start, grapheme) in text.grapheme_indices(true) {
        let is_letter = grapheme.starts_with(char::is_alphanumeric);
        let stands_alone = grapheme.starts_with(|c| CJK.iter().any(|range| range.contains(&c)));
        let end = start + grapheme.len();
        match words.last_mut() {
            _ if !is_letter => {}
            Some(word) if in_run && !stands_alone => word.end = end,
            _ => words.push(start..end),
        }
        in_run = is_letter && !stands_alone;
    }
    words
}

#[cfg(test)]
mod tests {
    fn words(text: &str) -> Vec<&str> {
        super::spans(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn punctuation_and_emoji_are_left_out() {
        assert_eq!(words("Fix k8s-pods, now! 🚀"), ["Fix", "k8s", "pods", "now"]);
    }

    #[test]
    fn a_decomposed_accent_stays_in_its_word() {
        assert_eq!(words("re\u{301}sume\u{301} x"), ["re\u{301}sume\u{301}", "x"]);
    }

    #[test]
    fn each_cjk_character_is_a_word() {
        assert_eq!(words("审查PR代码。テスト"), ["审", "查", "PR", "代", "码", "テ", "ス", "ト"]);
    }
}
