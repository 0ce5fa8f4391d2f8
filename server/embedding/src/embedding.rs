//! What the model makes of a text, and its form in the cache.

use std::array;
use std::ops::Range;

/// The length of every vector.
pub const DIMENSIONS: usize = 384;

const VECTOR_BYTES: usize = DIMENSIONS + 4;
const WORD_BYTES: usize = 8 + VECTOR_BYTES;

/// A direction, in eight bits a dimension. `values` times `scale` has length 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    pub values: [i8; DIMENSIONS],
    pub scale: f32,
}

impl Vector {
    /// The direction of the mean of `rows`.
    pub(crate) fn pool<'a>(rows: impl IntoIterator<Item = &'a [f32; DIMENSIONS]>) -> Self {
        let mut sum = [0f32; DIMENSIONS];
        for row in rows {
            sum.iter_mut().zip(row).for_each(|(total, value)| *total += value);
        }
        let largest = sum.iter().fold(0f32, |largest, value| largest.max(value.abs()));
        Self::new(sum.map(|value| (value * (127.0 / largest)).round() as i8))
    }

    /// The direction of `sum`, by integer arithmetic alone.
    #[inline(always)]
    pub(crate) fn along(sum: &[i32; DIMENSIONS]) -> Self {
        let mut largest = 1;
        for value in sum {
            largest = largest.max(value.abs());
        }
        let factor = (127 << 24) / largest;
        let mut values = [0; DIMENSIONS];
        for (value, total) in values.iter_mut().zip(sum) {
            *value = ((total * factor + (1 << 23)) >> 24) as i8;
        }
        Self::new(values)
    }

    #[inline(always)]
    fn new(values: [i8; DIMENSIONS]) -> Self {
        let mut squares = 0;
        for &value in &values {
            squares += i32::from(value) * i32::from(value);
        }
        Self { values, scale: 1.0 / (squares.max(1) as f32).sqrt() }
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.values.map(i8::cast_unsigned));
        bytes.extend(self.scale.to_le_bytes());
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (values, scale) = bytes.split_first_chunk::<DIMENSIONS>()?;
        let values = array::from_fn(|at| values[at].cast_signed());
        Some(Self { values, scale: f32::from_le_bytes(scale.try_into().ok()?) })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    /// The meaning of the whole text.
    pub sentence: Vector,
    /// Each word's bytes in the text, and its meaning.
    pub words: Vec<(Range<usize>, Vector)>,
}

impl Embedding {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(VECTOR_BYTES + self.words.len() * WORD_BYTES);
        self.sentence.write(&mut bytes);
        for (span, vector) in &self.words {
            bytes.extend((span.start as u32).to_le_bytes());
            bytes.extend((span.end as u32).to_le_bytes());
            vector.write(&mut bytes);
        }
        bytes
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (sentence, rest) = bytes.split_at_checked(VECTOR_BYTES)?;
        let mut words = Vec::with_capacity(rest.len() / WORD_BYTES);
        for word in rest.chunks(WORD_BYTES) {
            let (start, word) = word.split_first_chunk()?;
            let (end, vector) = word.split_first_chunk()?;
            let span = u32::from_le_bytes(*start) as usize..u32::from_le_bytes(*end) as usize;
            words.push((span, Vector::read(vector)?));
        }
        Some(Self { sentence: Vector::read(sentence)?, words })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(from: f32) -> [f32; DIMENSIONS] {
        array::from_fn(|at| from + at as f32)
    }

    #[test]
    fn a_pooled_vector_has_length_one() {
        let vector = Vector::pool([&ramp(-300.0), &ramp(-100.0)]);
        let length: f32 =
            vector.values.iter().map(|&v| (f32::from(v) * vector.scale).powi(2)).sum();
        assert!((length - 1.0).abs() < 1e-5, "{length}");
        assert_eq!((vector.values[0], vector.values[200]), (-127, 0));
    }

    #[test]
    fn nothing_pools_to_zeros() {
        assert_eq!(Vector::pool([]), Vector { values: [0; DIMENSIONS], scale: 1.0 });
    }

    #[test]
    fn bytes_round_trip_and_a_cut_is_noticed() {
        let words = vec![(3..9, Vector::pool([&ramp(-50.0)]))];
        let embedding = Embedding { sentence: Vector::pool([&ramp(-7.0)]), words };
        let bytes = embedding.to_bytes();
        assert_eq!(Embedding::from_bytes(&bytes), Some(embedding));
        assert_eq!(Embedding::from_bytes(&bytes[..bytes.len() - 1]), None);
    }
}
