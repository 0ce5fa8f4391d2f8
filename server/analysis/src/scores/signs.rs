//! Vectors cut down to one bit a dimension, for comparing many at once.

use std::f32::consts::PI;
use std::sync::LazyLock;

use multiversion::multiversion;

use crate::vectors::{DIMENSIONS, Vector};

/// The sign of each dimension. The share of signs that differ estimates the angle between two vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Signs([u64; DIMENSIONS / 64]);

/// The cosine for each count of differing signs.
static COSINES: LazyLock<[f32; DIMENSIONS + 1]> =
    LazyLock::new(|| std::array::from_fn(|apart| (PI * apart as f32 / DIMENSIONS as f32).cos()));

impl Signs {
    pub fn of(vector: &Vector) -> Self {
        let mut bits = [0; DIMENSIONS / 64];
        for (word, values) in bits.iter_mut().zip(vector.values.chunks_exact(64)) {
            *word = values.iter().fold(0, |word, &value| word << 1 | u64::from(value > 0));
        }
        Self(bits)
    }

    #[inline(always)]
    fn apart(&self, other: &Self) -> usize {
        let (a, b) = (&self.0, &other.0);
        let differing = |at: usize| (a[at] ^ b[at]).count_ones();
        (differing(0) + differing(1) + differing(2) + differing(3) + differing(4) + differing(5))
            as usize
    }
}

/// Writes the cosine between `one` and each of `many` to `out`. It is `missing` where one has no vector.
#[multiversion(targets("x86_64+popcnt"))]
pub fn cosines(one: &Signs, many: &[Option<Signs>], missing: f32, out: &mut [f32]) {
    let table = &*COSINES;
    for (other, out) in many.iter().zip(out) {
        *out = match other {
            Some(other) => table[one.apart(other)],
            None => missing,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flipped(count: usize) -> Signs {
        let values = std::array::from_fn(|at| if at < count { -1 } else { 1 });
        Signs::of(&Vector { values, scale: 1.0 })
    }

    #[test]
    fn differing_signs_give_the_angle() {
        let many = [Some(flipped(0)), Some(flipped(128)), Some(flipped(384)), None];
        let mut out = [0.0; 4];
        cosines(&flipped(0), &many, 0.25, &mut out);
        assert_eq!(out.map(|cosine| (cosine * 100.0).round()), [100.0, 50.0, -100.0, 25.0]);
    }
}
