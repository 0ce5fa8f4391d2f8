//! A MiniLM encoder, run on rten's kernels.
//!
//! It is written out here, and not run as an ONNX graph, for the sake of 8-bit products with one
//! scale for each token. The published 8-bit graph has one scale for a whole batch, which is less
//! exact and makes a text's vector depend on its neighbours.
//!
//! A batch is its texts' rows end to end, with no padding. Every step works on one row or on one
//! text, so a text gets the same bits in any batch.

mod attention;
mod linear;
mod weights;

use std::path::Path;

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use self::attention::attend;
use self::linear::Linear;
pub use self::linear::weight_range;
use self::weights::{Tensor, Weights};
use crate::DIMENSIONS;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const INNER_WIDTH: usize = 4 * DIMENSIONS;
const EPSILON: f32 = 1e-12;

pub struct Bert {
    words: Tensor,
    positions: Vec<f32>,
    /// What marks a token as part of the first segment, which here is the only one.
    segment: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(path: &Path) -> Result<Self> {
        let mut weights = Weights::open(path)?;
        let mut table = |name| weights.table(&format!("embeddings.{name}_embeddings.weight"));
        let (words, positions) = (table("word")?, table("position")?.all()?);
        let segment = table("token_type")?.row(0)?;
        let norm = Norm::load(&mut weights, "embeddings")?;
        let mut layers = vec![Layer::load(&mut weights, 0)?];
        while weights.has(&format!("encoder.layer.{}.output.dense.bias", layers.len())) {
            layers.push(Layer::load(&mut weights, layers.len())?);
        }
        Ok(Self { words, positions, segment, norm, layers })
    }

    /// The last layer: one row for each token of each text.
    pub fn run(&self, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let lengths: Vec<usize> = texts.iter().map(|ids| ids.len()).collect();
        let mut hidden = Vec::with_capacity(lengths.iter().sum::<usize>() * DIMENSIONS);
        for ids in texts {
            let mut positions = self.positions.chunks(DIMENSIONS);
            for &id in *ids {
                let mut row = self.words.row(id as usize)?;
                add(&mut row, &self.segment);
                add(&mut row, positions.next().ok_or("it has too few positions")?);
                hidden.extend(row);
            }
        }
        self.norm.apply(&mut hidden);
        for layer in &self.layers {
            layer.apply(&mut hidden, &lengths)?;
        }
        Ok(hidden)
    }
}

struct Layer {
    /// Query, key and value, side by side.
    projections: Linear,
    mix: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

impl Layer {
    fn load(weights: &mut Weights, number: usize) -> Result<Self> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let projections =
            ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        Ok(Self {
            projections: Linear::load(weights, &projections, DIMENSIONS, DIMENSIONS)?,
            mix: Linear::load(weights, &[name("attention.output.dense")], DIMENSIONS, DIMENSIONS)?,
            attention_norm: Norm::load(weights, &name("attention.output"))?,
            widen: Linear::load(weights, &[name("intermediate.dense")], DIMENSIONS, INNER_WIDTH)?,
            narrow: Linear::load(weights, &[name("output.dense")], INNER_WIDTH, DIMENSIONS)?,
            output_norm: Norm::load(weights, &name("output"))?,
        })
    }

    fn apply(&self, hidden: &mut [f32], lengths: &[usize]) -> Result<()> {
        let context = attend(&self.projections.apply(hidden)?, lengths)?;
        add(hidden, &self.mix.apply(&context)?);
        self.attention_norm.apply(hidden);

        let mut wide = self.widen.apply(hidden)?;
        Gelu {}.map_mut(&mut wide);
        add(hidden, &self.narrow.apply(&wide)?);
        self.output_norm.apply(hidden);
        Ok(())
    }
}

/// Layer normalisation.
struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn load(weights: &mut Weights, name: &str) -> Result<Self> {
        let mut vector = |part| weights.vector(&format!("{name}.LayerNorm.{part}"), DIMENSIONS);
        Ok(Self { scale: vector("weight")?, bias: vector("bias")? })
    }

    fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_mut(DIMENSIONS) {
            let mean = Sum::new(row).dispatch() / DIMENSIONS as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / DIMENSIONS as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + EPSILON).sqrt(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

fn add(to: &mut [f32], values: &[f32]) {
    to.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}
