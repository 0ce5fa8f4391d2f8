//! The built-in model: one vector for each token, whatever its context.
//!
//! `xtask/make_table.py` writes the file, and `data/NOTICE` credits its source. It is read where it
//! lies in the binary, and all sums are of integers, so every machine gets the same vectors.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 4 and 4 | The format's version and the number of tokens, little-endian |
//! | 20 a token | The tokens in order, padded with zeros. `##` marks a later part of a word |
//! | 193 a token | A weight, then 384 values of four bits: the first half in the high bits |

use std::borrow::Cow;
use std::sync::LazyLock;

use multiversion::multiversion;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::{DIMENSIONS, Embedding, Vector, words};

pub const NAME: &str = "built-in";

const FILE: &[u8] = include_bytes!("../data/table.bin");
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 8;
const TOKEN_BYTES: usize = 20;
const HALF: usize = DIMENSIONS / 2;
const ROW_BYTES: usize = 1 + HALF;
const COUNT: usize = u32::from_le_bytes([FILE[4], FILE[5], FILE[6], FILE[7]]) as usize;

const _: () = {
    assert!(u32::from_le_bytes([FILE[0], FILE[1], FILE[2], FILE[3]]) == VERSION);
    assert!(FILE.len() == HEADER_BYTES + COUNT * (TOKEN_BYTES + ROW_BYTES));
    assert!(FILE.len() <= 8_000_000);
};

static BODY: (&[u8], &[u8]) = FILE.split_at(HEADER_BYTES).1.split_at(COUNT * TOKEN_BYTES);

/// Each token's row.
static ROWS: LazyLock<FxHashMap<&[u8; TOKEN_BYTES], usize>> =
    LazyLock::new(|| BODY.0.as_chunks().0.iter().zip(0..COUNT).collect());

/// Anything longer is a hash or an address.
const LONGEST_WORD: usize = 64;

/// More words than any host lists. It keeps a text's sum within 32 bits.
const MOST_WORDS: usize = 1024;

/// The vectors of `text`. A word that isn't in Latin letters and digits gets none.
#[multiversion(targets("x86_64+avx2"))]
pub fn embed(text: &str) -> Embedding {
    let mut sentence = [0; DIMENSIONS];
    let mut spans = words::spans(text);
    spans.truncate(MOST_WORDS);
    let mut words = Vec::with_capacity(spans.len());
    for span in spans {
        let Some(word) = plain(&text[span.clone()]) else { continue };
        let mut sum = [0; DIMENSIONS];
        for token in tokens(&word) {
            add_row(token, &mut sum);
        }
        for (total, value) in sentence.iter_mut().zip(&sum) {
            *total += value;
        }
        words.push((span, Vector::along(&sum)));
    }
    Embedding { sentence: Vector::along(&sentence), words }
}

/// A word in lower case and without accents, if the table can spell it.
fn plain(word: &str) -> Option<Cow<'_, str>> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some(word.into());
    }
    if word.is_ascii() {
        return Some(word.to_ascii_lowercase().into());
    }
    let letters: String = word.nfd().filter(|&c| !is_combining_mark(c)).collect();
    letters.is_ascii().then(|| letters.to_ascii_lowercase().into())
}

/// The rows of a word's tokens, taking the longest that fits each time.
fn tokens(word: &str) -> impl Iterator<Item = usize> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let mark = if start == 0 { "" } else { "##" };
        let mut ends = (start + 1..=word.len()).rev();
        let (end, row) = ends.find_map(|end| Some((end, find(mark, &word[start..end])?)))?;
        start = end;
        Some(row)
    })
}

fn find(mark: &str, letters: &str) -> Option<usize> {
    let mut token = [0; TOKEN_BYTES];
    token.get_mut(mark.len()..mark.len() + letters.len())?.copy_from_slice(letters.as_bytes());
    token[..mark.len()].copy_from_slice(mark.as_bytes());
    ROWS.get(&token).copied()
}

#[inline(always)]
fn add_row(token: usize, sum: &mut [i32; DIMENSIONS]) {
    let [weight, values @ ..] = &BODY.1.as_chunks::<ROW_BYTES>().0[token];
    // The sixteen levels stand for the odd numbers from -15 to 15.
    let weighted = |level: u8| i32::from((2 * i16::from(level) - 15) * i16::from(*weight));
    let (first, second) = sum.split_at_mut(HALF);
    for ((first, second), both) in first.iter_mut().zip(second).zip(values) {
        *first += weighted(both >> 4);
        *second += weighted(both & 0xf);
    }
}

#[cfg(test)]
mod tests {
    use xxhash_rust::xxh3::xxh3_64;

    use super::*;

    fn cosine(a: &str, b: &str) -> f32 {
        let [a, b] = [a, b].map(|text| embed(text).sentence);
        let products = a.values.iter().zip(b.values).map(|(&a, b)| f32::from(a) * f32::from(b));
        products.sum::<f32>() * a.scale * b.scale
    }

    #[test]
    fn meaning_is_matched_across_different_words() {
        assert!(cosine("shrink a photo", "compress the image") > 0.3);
        assert!(cosine("shrink a photo", "plan a birthday party") < 0.15);
    }

    #[test]
    fn case_and_accents_change_nothing() {
        assert_eq!(embed("Re\u{301}sumé").sentence, embed("resume").sentence);
    }

    #[test]
    fn every_word_in_latin_letters_gets_a_vector_and_no_other() {
        let text = "🚀 zqxjv9k “İstanbul” 审查 привет";
        let words: Vec<_> = embed(text).words.into_iter().map(|(span, _)| &text[span]).collect();
        assert_eq!(words, ["zqxjv9k", "İstanbul"]);
        assert_eq!(embed(" ?!").sentence.values, [0; DIMENSIONS]);
    }

    #[test]
    fn a_huge_text_keeps_its_direction() {
        let word = "qz".repeat(LONGEST_WORD / 2);
        assert!(cosine(&word, &format!("{word} ").repeat(10 * MOST_WORDS)) > 0.99);
    }

    /// A new table changes this number. Nothing else may, and no processor or system.
    #[test]
    fn the_bits_are_the_same_everywhere() {
        let bytes = embed("Restart the Kubernetes pods, then reindex.").to_bytes();
        assert_eq!(xxh3_64(&bytes), 2_083_032_201_904_782_050);
    }
}
