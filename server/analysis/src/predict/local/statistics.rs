//! How common each word is in one library, and so how much it says.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::bag::Bag;
use super::keys::{Key, ratio};
use super::vocabulary;
use super::wording::damped;
use crate::predict::local::fingerprint::Fingerprint;

/// Word counts start from this many typical skills, since a small library says little.
const PRIOR_SKILLS: f32 = 50.0;

/// How many skills have each key.
#[derive(Debug, Default)]
pub struct Counts(FxHashMap<Key, u32>);

impl Counts {
    fn of<'a>(keys: impl Iterator<Item = &'a Key>) -> Self {
        let mut counts = FxHashMap::default();
        for &key in keys {
            *counts.entry(key).or_default() += 1;
        }
        Self(counts)
    }

    pub fn get(&self, key: Key) -> u32 {
        self.0.get(&key).copied().unwrap_or(0)
    }
}

/// Word statistics, with each group of copies counted once.
#[derive(Debug)]
pub struct Statistics {
    pub skills: usize,
    pub bigrams: Counts,
    pub claims: Counts,
    pub stems: Counts,
    grams: Counts,
    /// The inverse document frequency of a run of characters, for each count.
    gram_idfs: Vec<f32>,
}

/// How much each word of a bag counts in one library.
#[derive(Debug, Clone)]
pub struct Weighing {
    /// The TF-IDF vector, of length 1.
    pub unit: Vec<f32>,
    /// How telling each word is, both here and at large: about 1 for the rarest.
    pub salience: Vec<f32>,
}

impl Statistics {
    pub fn new(fingerprints: &[&Fingerprint]) -> Self {
        let skills = fingerprints.len();
        let idf = |count: usize| libm::logf((1 + skills) as f32 / (1 + count) as f32) + 1.0;
        let each = || fingerprints.iter();
        let count = |keys: fn(&Fingerprint) -> &[Key]| Counts::of(each().flat_map(|it| keys(it)));
        let (grams, (bigrams, stems)) = rayon::join(
            || count(|it| &it.grams),
            || (count(|it| &it.bigrams), count(|it| &it.bag.keys)),
        );
        let claims = Counts::of(each().flat_map(|it| &it.claims).map(|claim| &claim.key));
        Self { skills, bigrams, claims, stems, grams, gram_idfs: (0..=skills).map(idf).collect() }
    }

    pub fn gram_idf(&self, key: Key) -> f32 {
        self.gram_idfs[self.grams.get(key) as usize]
    }

    pub fn weigh(&self, bag: &Bag) -> Weighing {
        let idf = |count: f32| {
            libm::logf((self.skills as f32 + PRIOR_SKILLS + 1.0) / (count + 1.0)) + 1.0
        };
        let idfs = bag.keys.iter().zip(&bag.terms).map(|(&key, term)| {
            idf(self.stems.get(key) as f32 + PRIOR_SKILLS * vocabulary::frequency(term.rarity()))
        });
        let idfs = idfs.collect_vec();
        let rarest = idf(1.0);
        let terms = || bag.terms.iter().zip(&idfs);
        let mut unit = terms().map(|(term, idf)| damped(term.count) * idf).collect_vec();
        let length = unit.iter().map(|value| value * value).sum::<f32>().sqrt();
        unit.iter_mut().for_each(|value| *value = ratio(*value, length));
        let salience = terms().map(|(term, idf)| (idf / rarest * term.rarity()).sqrt()).collect();
        Weighing { unit, salience }
    }
}
