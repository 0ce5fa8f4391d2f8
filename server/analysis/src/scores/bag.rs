//! A text as sorted sets of hashed terms.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::rarity;
use super::signs::{self, Signs};
use crate::span::Span;
use crate::text::{self, Language, Word};
use crate::vectors::Embedding;

/// The hash of a stem, a phrase or a run of characters.
pub type Key = u32;

/// The likeness of two different words when either has no vector: about what chance gives.
const UNKNOWN_LIKENESS: f32 = 0.3;

/// No host lists this many characters, so scoring reads no further.
const LONGEST: usize = 4096;

pub fn key(value: impl Hash) -> Key {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ (hash >> 32)) as Key
}

/// Sorted, without repeats.
pub fn key_set(keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let mut keys: Vec<Key> = keys.into_iter().collect();
    keys.sort_unstable();
    keys.dedup();
    keys.shrink_to_fit();
    keys
}

/// The two positions of each key that both sorted sets have.
pub fn common<'a>(a: &'a [Key], b: &'a [Key]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let (mut i, mut j) = (0, 0);
    std::iter::from_fn(move || {
        while i < a.len() && j < b.len() {
            let (x, y, at) = (a[i], b[j], (i, j));
            i += usize::from(x <= y);
            j += usize::from(y <= x);
            if x == y {
                return Some(at);
            }
        }
        None
    })
}

pub fn jaccard(a: &[Key], b: &[Key]) -> f32 {
    let shared = common(a, b).count();
    ratio(shared as f32, (a.len() + b.len() - shared) as f32)
}

/// `part / whole`, or 0 of nothing.
pub fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// As much of `text` as scoring reads.
pub fn clipped(text: &str) -> &str {
    text.char_indices().nth(LONGEST).map_or(text, |(end, _)| &text[..end])
}

/// The distinct runs of four characters in `words`, with one space between words.
pub fn grams(text: &str, words: &[Word]) -> Vec<Key> {
    let mut letters = vec![' '];
    for word in words {
        letters.extend(text[word.span.clone()].chars().flat_map(char::to_lowercase));
        letters.push(' ');
    }
    key_set(letters.windows(4).map(key))
}

/// One distinct content word of a text.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    /// Where it first stands.
    pub span: Span,
    pub count: u32,
    /// How rare it is in skill descriptions at large, from 0 to 1.
    pub rarity: f32,
}

/// A text's distinct content words. The three lists run in step, sorted by key.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Bag {
    pub text: String,
    pub keys: Vec<Key>,
    pub terms: Vec<Term>,
    pub vectors: Vec<Option<Signs>>,
}

impl Bag {
    pub fn of(text: &str, language: Language) -> Self {
        Self::new(text, &text::words(text, language))
    }

    pub fn new(text: &str, words: &[Word]) -> Self {
        let content = words.iter().filter(|word| !word.stop);
        let sorted = content.map(|word| (key(&word.stem), word)).sorted_by_key(|entry| entry.0);
        let (mut keys, mut terms): (Vec<Key>, Vec<Term>) = sorted
            .dedup_by_with_count(|a, b| a.0 == b.0)
            .map(|(count, (key, word))| {
                let rarity = rarity::general(key);
                (key, Term { span: word.span.clone(), count: count as u32, rarity })
            })
            .unzip();
        keys.shrink_to_fit();
        terms.shrink_to_fit();
        Self { text: text.to_owned(), vectors: vec![None; keys.len()], keys, terms }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        self.keys.binary_search(&key).ok()
    }

    pub fn has(&self, key: Key) -> bool {
        self.find(key).is_some()
    }

    /// The word at a position, as it was written.
    pub fn word(&self, at: usize) -> &str {
        &self.text[self.terms[at].span.clone()]
    }

    /// Gives each word the vector of its first use in `embedding`, which is of this text.
    pub fn attach(&mut self, embedding: &Embedding) {
        for (term, vector) in self.terms.iter().zip(&mut self.vectors) {
            let at = embedding.words.partition_point(|(span, _)| span.end <= term.span.start);
            let word = embedding.words.get(at).filter(|(span, _)| span.start < term.span.end);
            *vector = word.map(|(_, vector)| Signs::of(vector));
        }
    }

    /// Takes the vectors of the words that `earlier` has too.
    pub fn inherit(&mut self, earlier: &Self) {
        for (own, theirs) in common(&self.keys, &earlier.keys) {
            self.vectors[own] = self.vectors[own].or(earlier.vectors[theirs]);
        }
    }

    /// Writes how alike the word at `at` is to each word of `other`: 1 for the same stem.
    pub fn likeness(&self, at: usize, other: &Self, out: &mut [f32]) {
        match &self.vectors[at] {
            Some(vector) => signs::cosines(vector, &other.vectors, UNKNOWN_LIKENESS, out),
            None => out.fill(UNKNOWN_LIKENESS),
        }
        if let Some(same) = other.find(self.keys[at]) {
            out[same] = 1.0;
        }
    }

    /// For each word here its best likeness in `other`, and the same from the other side.
    pub fn align(&self, other: &Self) -> (Vec<f32>, Vec<f32>) {
        let mut back = vec![0.0; other.len()];
        let mut row = back.clone();
        let forth = (0..self.len()).map(|at| {
            self.likeness(at, other, &mut row);
            let mut best = 0.0;
            for (&likeness, back) in row.iter().zip(&mut back) {
                *back = if likeness > *back { likeness } else { *back };
                best = if likeness > best { likeness } else { best };
            }
            best
        });
        (forth.collect(), back)
    }
}

/// The mean of `values` under `weights`.
pub fn weighted_mean(values: &[f32], weights: &[f32]) -> f32 {
    ratio(values.iter().zip(weights).map(|(v, w)| v * w).sum(), weights.iter().sum())
}
