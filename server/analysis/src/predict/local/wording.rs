//! A text as phrases of words. Saying a phrase again, or a word again within one, adds nothing.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::keys::{Key, key, key_set};
use super::vocabulary::is_stock;
use crate::base::text::{self, Language, Word};

/// No host lists this many characters, so scoring reads no further.
const LONGEST: usize = 4096;

/// Marks that end a phrase wherever they stand.
const BREAKS: &str = ",;:()!?\"“”—–、，。；：「」";

/// As much of `text` as scoring reads.
pub fn clipped(text: &str) -> &str {
    text.char_indices().nth(LONGEST).map_or(text, |(end, _)| &text[..end])
}

pub struct Wording<'a> {
    pub text: &'a str,
    /// The runs of words between punctuation, or "or".
    pub phrases: Vec<Vec<Word>>,
}

impl<'a> Wording<'a> {
    pub fn of(text: &'a str, language: Language) -> Self {
        let mut phrases = Vec::<Vec<Word>>::new();
        let mut end = 0;
        for word in text::words(text, language) {
            let gap = text.get(end..word.span.start).unwrap_or("");
            end = word.span.end;
            match phrases.last_mut() {
                Some(open) if !is_break(gap) && word.stem != "or" => {
                    if word.stop || open.iter().all(|said| said.stem != word.stem) {
                        open.push(word);
                    }
                }
                _ => phrases.push(vec![word]),
            }
        }
        // The first phrase may be a skill's name, which its description is free to repeat.
        let mut said = FxHashSet::default();
        let mut first = true;
        phrases.retain(|phrase| {
            let content = phrase.iter().filter(|word| !word.stop);
            std::mem::take(&mut first) || said.insert(key_set(content.map(|word| key(&word.stem))))
        });
        Self { text, phrases }
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.phrases.iter().flatten()
    }

    /// Each distinct run of four characters, with how often it comes.
    pub fn grams(&self) -> (Vec<Key>, Vec<u8>) {
        let mut letters = vec![' '];
        for word in self.words() {
            letters.extend(self.text[word.span.clone()].chars().flat_map(char::to_lowercase));
            letters.push(' ');
        }
        let runs = letters.windows(4).map(key).sorted_unstable().dedup_with_count();
        runs.map(|(count, key)| (key, count.min(3) as u8)).unzip()
    }

    /// The pairs of neighbouring content words, from the byte `start` on.
    pub fn bigrams(&self, start: usize) -> Vec<Key> {
        let content = self.words().filter(|word| !word.stop && word.span.start >= start);
        key_set(content.map(|word| &word.stem).tuple_windows::<(_, _)>().map(key))
    }

    /// The runs of three words from the byte `start` on, but for those as stock as "use when the".
    pub fn trigrams(&self, start: usize) -> Vec<Key> {
        let words = self.words().filter(|word| word.span.start >= start);
        let is_telling = |word: &Word| !word.stop && !is_stock(&word.stem);
        let runs = words.map(|word| (&word.stem, is_telling(word))).tuple_windows();
        key_set(runs.filter(|(a, b, c)| a.1 || b.1 || c.1).map(key))
    }
}

/// Whether the text between two words parts them. A dot or dash inside a name does not.
fn is_break(gap: &str) -> bool {
    gap != " "
        && (gap.contains(|c| BREAKS.contains(c))
            || [". ", " - ", " '", "' "].iter().any(|mark| gap.contains(mark)))
}

/// What a word or a run of characters counts for when it comes `count` times.
pub fn damped(count: u8) -> f32 {
    [0.0, 1.0, 1.7, 2.1][usize::from(count.min(3))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_at_punctuation_and_drops_repeats() {
        let text = "pdf. Fill pdf pdf forms in Node.js, sign or seal; pdf, PDF, signs";
        let wording = Wording::of(text, Language::English);
        let phrase = |words: &Vec<Word>| words.iter().map(|w| &text[w.span.clone()]).join(" ");
        let phrases = wording.phrases.iter().map(phrase).collect_vec();
        assert_eq!(phrases, ["pdf", "Fill pdf forms in Node js", "sign", "or seal", "pdf"]);
    }
}
