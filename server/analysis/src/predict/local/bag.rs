//! A text's distinct content words, and how alike they are to another text's.

use itertools::Itertools;

use super::keys::{Key, common, key, ramp};
use super::packed::{self, Signs, Sum};
use super::vocabulary::{is_stock, rarity_percent};
use super::wording::Wording;
use crate::base::text;
use crate::predict::embedding::{Embedding, Vector};

/// The likeness of two unrelated words, and of any two when either has no vector.
const CHANCE: f32 = 0.3;

/// What a word such as "please" counts for, beside any other.
const FILLER: f32 = 0.3;

/// A likeness as a share of the way from chance to the same word.
pub fn closeness(likeness: f32) -> f32 {
    ramp(likeness, CHANCE, 1.0)
}

/// One distinct content word of a text.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    /// The bytes of its first use. Scoring reads no text that is too long for these.
    pub start: u16,
    end: u16,
    /// How many distinct content words come before it.
    pub order: u16,
    /// How many phrases have it.
    pub count: u8,
    pub filler: bool,
    /// False for a word that any description might have.
    pub keyword: bool,
    rarity_percent: u8,
}

impl Term {
    /// How rare it is in skill descriptions at large, from 0 to 1.
    pub fn rarity(&self) -> f32 {
        f32::from(self.rarity_percent) / 100.0
    }

    /// What it counts for in a request, whatever the library.
    pub fn substance(&self) -> f32 {
        if self.filler { FILLER } else { 1.0 }
    }

    /// What it counts for by its place: a text says first what matters most.
    pub fn prominence(&self) -> f32 {
        1.0 / (1.0 + f32::from(self.order) / 6.0)
    }
}

/// `keys`, `terms` and `vectors` run in step, sorted by key.
#[derive(Debug, Clone, PartialEq)]
pub struct Bag {
    pub text: String,
    pub keys: Vec<Key>,
    pub terms: Vec<Term>,
    vectors: Vec<Option<Signs>>,
    /// What the text is about: the sum of its words' vectors, the rare ones counting most.
    pub topic: Option<Vector>,
}

impl Bag {
    pub fn new(wording: &Wording) -> Self {
        let content = wording.words().filter(|word| !word.stop);
        let sorted = content.map(|word| (key(&word.stem), word)).sorted_by_key(|entry| entry.0);
        let (keys, mut terms): (Vec<Key>, Vec<Term>) = sorted
            .dedup_by_with_count(|a, b| a.0 == b.0)
            .map(|(count, (key, word))| {
                let term = Term {
                    start: word.span.start as u16,
                    end: word.span.end as u16,
                    order: 0,
                    count: count.min(4) as u8,
                    filler: text::is_filler(&word.stem),
                    keyword: !is_stock(&word.stem),
                    rarity_percent: rarity_percent(key),
                };
                (key, term)
            })
            .unzip();
        for (term, order) in terms.iter_mut().sorted_by_key(|term| term.start).zip(0..) {
            term.order = order;
        }
        let text = wording.text.to_owned();
        let vectors = vec![None; keys.len()];
        Self { text, keys, terms, vectors, topic: None }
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

    /// The places here of some words' stems, fillers aside.
    pub fn places<'a>(&self, words: impl IntoIterator<Item = &'a text::Word>) -> Box<[u16]> {
        let places = words.into_iter().filter(|w| !w.stop).filter_map(|w| self.find(key(&w.stem)));
        places.filter(|&at| !self.terms[at].filler).map(|at| at as u16).sorted().dedup().collect()
    }

    /// The word at a place, as it was written.
    pub fn word(&self, at: usize) -> &str {
        &self.text[self.terms[at].start as usize..self.terms[at].end as usize]
    }

    /// Gives each word the mean of its vectors in `embedding`, and returns those in full.
    pub fn attach(&mut self, wording: &Wording, embedding: &Embedding) -> Vec<Option<Vector>> {
        let mut uses: Vec<Vec<&Vector>> = vec![Vec::new(); self.len()];
        for word in wording.words().filter(|word| !word.stop) {
            let at = embedding.words.partition_point(|(span, _)| span.end <= word.span.start);
            let found = embedding.words.get(at).filter(|(span, _)| span.start < word.span.end);
            if let (Some(place), Some((_, vector))) = (self.find(key(&word.stem)), found) {
                uses[place].push(vector);
            }
        }
        let merge = |uses: &Vec<&Vector>| {
            if uses.len() < 2 {
                return uses.first().copied().cloned();
            }
            let mut sum = Sum::ZERO;
            uses.iter().for_each(|vector| sum.add(vector, 1.0));
            sum.direction()
        };
        let vectors = uses.iter().map(merge).collect_vec();
        let mut topic = Sum::ZERO;
        for (term, vector) in self.terms.iter().zip(&vectors) {
            if let Some(vector) = vector {
                topic.add(vector, term.rarity() * term.substance() * f32::from(term.count.min(3)));
            }
        }
        self.topic = topic.direction();
        self.vectors = vectors.iter().map(|vector| vector.as_ref().map(Signs::of)).collect();
        vectors
    }

    /// Takes the vectors of the words that `earlier` has too.
    pub fn inherit(&mut self, earlier: &Self) {
        for (own, theirs) in common(&self.keys, &earlier.keys) {
            self.vectors[own] = self.vectors[own].or(earlier.vectors[theirs]);
        }
    }

    /// How alike the word at `at` is to that of `other` at `to`: 1 for the same stem.
    pub fn likeness(&self, at: usize, other: &Self, to: usize) -> f32 {
        match (&self.vectors[at], &other.vectors[to]) {
            _ if self.keys[at] == other.keys[to] => 1.0,
            (Some(own), Some(theirs)) => own.cosine(theirs),
            _ => CHANCE,
        }
    }

    /// For each word here its best likeness in `other`, and the same from the other side.
    pub fn align(&self, other: &Self) -> (Vec<f32>, Vec<f32>) {
        let [mut forth, mut back] = packed::best_cosines(&self.vectors, &other.vectors, CHANCE);
        for (own, theirs) in common(&self.keys, &other.keys) {
            forth[own] = 1.0;
            back[theirs] = 1.0;
        }
        (forth, back)
    }
}
