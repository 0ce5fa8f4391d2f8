//! Sorted sets of hashed terms, and the small arithmetic that signals share.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU64;

use rustc_hash::FxBuildHasher;

/// The hash of a stem, a phrase or a run of characters.
pub type Key = u32;

pub fn key(value: impl Hash) -> Key {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ (hash >> 32)) as Key
}

/// Sorted, without repeats.
pub fn key_set(keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let mut keys: Vec<Key> = keys.into_iter().collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The two positions of each key that both sorted sets have.
pub fn common<'a>(a: &'a [Key], b: &'a [Key]) -> impl Iterator<Item = (usize, usize)> + 'a {
    let mut i = 0;
    let mut j = 0;
    std::iter::from_fn(move || {
        while i < a.len() && j < b.len() {
            let x = a[i];
            let y = b[j];
            let at = (i, j);
            i += usize::from(x <= y);
            j += usize::from(y <= x);
            if x == y {
                return Some(at);
            }
        }
        None
    })
}

/// A bit for each key of a set, which rules out most other keys in one step.
#[derive(Debug, Clone)]
pub struct Filter([u64; 64]);

impl Filter {
    pub fn of(keys: &[Key]) -> Self {
        let mut bits = [0; 64];
        for &key in keys {
            bits[key as usize / 64 % 64] |= 1 << (key % 64);
        }
        Self(bits)
    }

    /// What [`common`] gives, and sooner. `own` are the keys that this was made of.
    pub fn common<'a>(
        &'a self,
        own: &'a [Key],
        others: &'a [Key],
    ) -> impl Iterator<Item = (usize, usize)> + 'a {
        let likely = others
            .chunks(64)
            .enumerate()
            .flat_map(|(chunk, keys)| ones(self.may_have(keys)).map(move |at| 64 * chunk + at));
        likely.filter_map(|theirs| Some((own.binary_search(&others[theirs]).ok()?, theirs)))
    }

    /// A bit for each of up to 64 keys. Testing them together spares a branch for each.
    fn may_have(&self, keys: &[Key]) -> u64 {
        let bit = |key: Key| self.0[key as usize / 64 % 64] >> (key % 64) & 1;
        keys.iter().rev().fold(0, |bits, &key| bits << 1 | bit(key))
    }
}

/// The places of the bits that are set, lowest first.
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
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

/// 0 up to `low`, 1 from `high`, and a straight line between.
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// The mean of values, each given with its weight.
pub fn mean(weighted: impl IntoIterator<Item = (f32, f32)>) -> f32 {
    let add = |(sum, total): (f32, f32), (value, weight): (f32, f32)| {
        (sum + value * weight, total + weight)
    };
    let (sum, total) = weighted.into_iter().fold((0.0, 0.0), add);
    ratio(sum, total)
}

/// The largest value, or 0 if none is larger.
pub fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;

    use super::*;

    proptest! {
        #[test]
        fn a_filter_finds_what_a_merge_does(a in vec(0..9000u32, 0..500), b in vec(0..9000u32, 0..500)) {
            let [a, b] = [a, b].map(key_set);
            assert!(Filter::of(&a).common(&a, &b).eq(common(&a, &b)));
        }
    }
}
