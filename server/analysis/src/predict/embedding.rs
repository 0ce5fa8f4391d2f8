//! Embeddings, as the engine sees them.

use std::sync::Arc;

use multiversion::multiversion;

use crate::base::span::Span;
use crate::base::text::Language;

/// The length of every vector.
pub const DIMENSIONS: usize = 384;

/// A direction, in eight bits a dimension. `values` times `scale` has length 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    pub values: [i8; DIMENSIONS],
    pub scale: f32,
}

impl Vector {
    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 * (self.scale * other.scale)
    }
}

#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn dot(a: &[i8; DIMENSIONS], b: &[i8; DIMENSIONS]) -> i32 {
    let mut total = 0i32;
    for (&a, &b) in a.iter().zip(b) {
        total = total.wrapping_add(i32::from(a).wrapping_mul(i32::from(b)));
    }
    total
}

/// What the model makes of one text.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    pub sentence: Vector,
    /// Each word's place in the text, and its vector in that context. Punctuation is left out.
    pub words: Vec<(Span, Vector)>,
}

/// A source of embeddings.
pub trait Embedder: Send + Sync {
    /// One answer for each text: `None` where there is no model, or the vector isn't ready.
    /// Many texts in one call cost less than many calls.
    fn embed(&self, texts: &[&str]) -> Vec<Option<Arc<Embedding>>>;

    /// Whether there is a model.
    fn available(&self) -> bool;

    /// Whether a text costs next to nothing, and its answer never changes.
    fn is_instant(&self) -> bool;

    /// Whether the model's vectors mean anything in `language`.
    fn understands(&self, language: Language) -> bool;
}

/// The embedder for work without a model.
pub struct NoModel;

impl Embedder for NoModel {
    fn embed(&self, texts: &[&str]) -> Vec<Option<Arc<Embedding>>> {
        vec![None; texts.len()]
    }

    fn available(&self) -> bool {
        false
    }

    fn is_instant(&self) -> bool {
        true
    }

    fn understands(&self, _: Language) -> bool {
        false
    }
}
