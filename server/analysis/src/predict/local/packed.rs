//! Vectors in few bits, so that a large library's fit in memory and compare quickly.

use std::f32::consts::PI;
use std::num::NonZeroU64;
use std::sync::LazyLock;

use multiversion::multiversion;

use crate::predict::embedding::{DIMENSIONS, Vector, dot};

const HALF: usize = DIMENSIONS / 2;

/// A weighted sum of vectors, on its way to being packed.
#[derive(Debug, Clone)]
pub struct Sum([f32; DIMENSIONS]);

impl Sum {
    pub const ZERO: Self = Self([0.0; DIMENSIONS]);

    pub fn add(&mut self, vector: &Vector, weight: f32) {
        add_scaled(&mut self.0, &vector.values, weight * vector.scale);
    }

    /// Its direction in whole numbers from `-top` to `top`, unless nothing was added.
    fn rounded(&self, top: f32) -> Option<Vector> {
        let values = round_to(&self.0, top)?;
        Some(Vector { values, scale: 1.0 / (dot(&values, &values) as f32).sqrt() })
    }

    pub fn direction(&self) -> Option<Vector> {
        self.rounded(127.0)
    }
}

/// The sign of each dimension. The share of signs that differ estimates an angle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signs {
    /// Never zero, so that an `Option` of these takes no more room.
    first: NonZeroU64,
    rest: [u64; DIMENSIONS / 64 - 1],
}

/// The cosine for each count of differing signs.
static COSINES: LazyLock<[f32; DIMENSIONS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|apart| libm::cosf(PI * apart as f32 / DIMENSIONS as f32))
});

impl Signs {
    pub fn of(vector: &Vector) -> Self {
        let mut bits = [0; DIMENSIONS / 64];
        for (word, values) in bits.iter_mut().zip(vector.values.chunks_exact(64)) {
            // Each byte of the word takes the signs of one place in eight runs of eight values.
            for (shift, run) in values.chunks_exact(8).enumerate() {
                let run: u64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(run));
                *word |= (run & 0x8080_8080_8080_8080) >> shift;
            }
        }
        let [first, rest @ ..] = bits;
        Self { first: NonZeroU64::new(first).unwrap_or(NonZeroU64::MIN), rest }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        COSINES[self.apart(other)]
    }

    #[inline(always)]
    fn apart(&self, other: &Self) -> usize {
        let differing = |at: usize| (self.rest[at] ^ other.rest[at]).count_ones();
        let first = (self.first.get() ^ other.first.get()).count_ones();
        (first + differing(0) + differing(1) + differing(2) + differing(3) + differing(4)) as usize
    }
}

/// A direction in four bits a dimension.
#[derive(Debug, Clone, PartialEq)]
pub struct Nibbles {
    /// The first half of the dimensions in the high bits, the second in the low.
    values: [i8; HALF],
    scale: f32,
}

impl Nibbles {
    pub fn of(sum: &Sum) -> Option<Self> {
        let Vector { values, scale } = sum.rounded(7.4)?;
        let (high, low) = values.split_at(HALF);
        let mut values = [0; HALF];
        for (both, (high, low)) in values.iter_mut().zip(high.iter().zip(low)) {
            *both = high << 4 | low & 0xf;
        }
        Some(Self { values, scale })
    }

    pub fn cosine(&self, other: &Vector) -> f32 {
        dot_nibbles(&self.values, &other.values) as f32 * (self.scale * other.scale)
    }
}

/// Writes the cosine of `one` with each of `many` to `out`, or `missing` where there is no vector.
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

/// For each vector of either side, its best cosine on the other, and at least 0. A pair that
/// lacks a vector has the cosine `missing`.
pub fn best_cosines(a: &[Option<Signs>], b: &[Option<Signs>], missing: f32) -> [Vec<f32>; 2] {
    let [forth, back] = least_apart(a, b);
    let cosines = |apart: Vec<u32>, own: &[Option<Signs>], others: &[Option<Signs>]| {
        let floor = if others.contains(&None) { missing } else { 0.0 };
        let table = &*COSINES;
        let cosine = |(apart, own): (u32, &Option<Signs>)| match own {
            None if !others.is_empty() => missing,
            _ => table[apart as usize].max(floor),
        };
        apart.into_iter().zip(own).map(cosine).collect()
    };
    [cosines(forth, a, b), cosines(back, b, a)]
}

#[multiversion(targets("x86_64+popcnt"))]
fn least_apart(a: &[Option<Signs>], b: &[Option<Signs>]) -> [Vec<u32>; 2] {
    let [mut forth, mut back] = [a, b].map(|side| vec![DIMENSIONS as u32; side.len()]);
    for (one, forth) in a.iter().zip(&mut forth) {
        let Some(one) = *one else { continue };
        let mut least = *forth;
        for (other, back) in b.iter().zip(&mut back) {
            if let Some(other) = other {
                let apart = one.apart(other) as u32;
                least = least.min(apart);
                *back = apart.min(*back);
            }
        }
        *forth = least;
    }
    [forth, back]
}

/// The cosine of two vectors, if both are there.
pub fn cosine(a: &Option<Vector>, b: &Option<Vector>) -> Option<f32> {
    Some(a.as_ref()?.cosine(b.as_ref()?))
}

/// `sum`, scaled so that its largest value is `top`, and rounded. `None` if it is all zeros.
#[multiversion(targets("x86_64+avx2"))]
fn round_to(sum: &[f32; DIMENSIONS], top: f32) -> Option<[i8; DIMENSIONS]> {
    // Adding this leaves a small whole number in a float's lowest bits. Unlike a cast, it compiles
    // to vector instructions.
    const TO_LOW_BITS: f32 = (3 << 22) as f32;
    let mut largest = 0;
    for value in sum {
        largest = value.abs().to_bits().max(largest);
    }
    if largest == 0 {
        return None;
    }
    let step = top / f32::from_bits(largest);
    let mut values = [0; DIMENSIONS];
    for (value, &total) in values.iter_mut().zip(sum) {
        let whole = (total * step + 0.5f32.copysign(total)).trunc();
        *value = (whole + TO_LOW_BITS).to_bits() as i8;
    }
    Some(values)
}

#[multiversion(targets("x86_64+avx2"))]
fn add_scaled(sum: &mut [f32; DIMENSIONS], values: &[i8; DIMENSIONS], weight: f32) {
    for (sum, &value) in sum.iter_mut().zip(values) {
        *sum += f32::from(value) * weight;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn dot_nibbles(packed: &[i8; HALF], values: &[i8; DIMENSIONS]) -> i32 {
    let mut total = 0i32;
    for (at, &both) in packed.iter().enumerate() {
        let high = i16::from(both >> 4);
        let low = i16::from(both << 4 >> 4);
        let products = high * i16::from(values[at]) + low * i16::from(values[HALF + at]);
        total = total.wrapping_add(i32::from(products));
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flipped(count: usize) -> Vector {
        let sign = |at: usize| if at.is_multiple_of(2) { 1 } else { -1 };
        let values = std::array::from_fn(|at| if at < count { -sign(at) } else { sign(at) });
        Vector { values, scale: 1.0 / (DIMENSIONS as f32).sqrt() }
    }

    fn percent(cosine: f32) -> i32 {
        (cosine * 100.0).round() as i32
    }

    #[test]
    fn differing_signs_give_the_angle() {
        let many = [Some(0), Some(128), Some(384), None].map(|n| Some(Signs::of(&flipped(n?))));
        let mut out = [0.0; 4];
        cosines(&Signs::of(&flipped(0)), &many, 0.25, &mut out);
        assert_eq!(out.map(percent), [100, 50, -100, 25]);
    }

    #[test]
    fn a_packed_sum_keeps_its_direction() {
        let mut sum = Sum::ZERO;
        assert_eq!(sum.direction(), None);
        sum.add(&flipped(288), 3.0);
        assert_eq!(percent(sum.direction().unwrap().cosine(&flipped(0))), -50);
        let packed = Nibbles::of(&sum).unwrap();
        assert_eq!([288, 0].map(|n| percent(packed.cosine(&flipped(n)))), [100, -50]);
    }

    #[test]
    fn each_side_gets_its_best_cosine() {
        let signs = |counts: &[Option<usize>]| -> Vec<_> {
            counts.iter().map(|count| Some(Signs::of(&flipped((*count)?)))).collect()
        };
        let best = |a, b| {
            let sides = best_cosines(&signs(a), &signs(b), 0.25);
            sides.map(|side| side.into_iter().map(percent).collect::<Vec<_>>())
        };
        assert_eq!(best(&[Some(0), Some(384)], &[Some(128)]), [vec![50, 0], vec![50]]);
        assert_eq!(best(&[Some(0), None], &[Some(384)]), [vec![0, 25], vec![25]]);
        assert_eq!(best(&[None], &[]), [vec![0], vec![]]);
    }
}
