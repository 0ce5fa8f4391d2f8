//! The tokenizer and the network: text to tokens, and tokens to vectors.

use std::ops::Range;
use std::sync::Arc;

use rten::{Model, NodeId, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

use crate::{DIMENSIONS, Embedding, Error, Files, Vector, bert, words};

pub const INPUT: &str = "input_ids";
pub const OUTPUT: &str = "last_hidden_state";
/// The length at which sentence-transformers cuts all-MiniLM-L6-v2's input.
const MAX_TOKENS: usize = 256;
/// One unknown token can cover a long run of CJK words.
const MAX_WORDS: usize = 2 * MAX_TOKENS;

/// A text, ready for the network.
pub struct Tokens {
    pub ids: Vec<i32>,
    /// Each word's bytes, and its tokens.
    words: Vec<(Range<usize>, Range<usize>)>,
}

pub struct Network {
    tokenizer: Tokenizer,
    model: Model,
    ids: NodeId,
    /// Further inputs, each with the value that fills it.
    constants: Vec<(NodeId, i32)>,
    last_layer: NodeId,
}

impl Network {
    pub fn load(files: &Files) -> Result<Self, Error> {
        let bad_tokenizer = |cause| Error::file(&files.tokenizer, cause);
        let mut tokenizer = Tokenizer::from_file(&files.tokenizer).map_err(bad_tokenizer)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(bad_tokenizer)?;

        let model = if files.weights.extension().is_some_and(|kind| kind == "safetensors") {
            bert::load(&files.weights)
        } else {
            Model::load_file(&files.weights).map_err(Into::into)
        };
        let model = model.map_err(|cause| Error::file(&files.weights, cause))?;
        let node = |name| model.node_id(name).map_err(|cause| Error::file(&files.weights, cause));
        let (ids, last_layer) = (node(INPUT)?, node(OUTPUT)?);
        let constants = [("attention_mask", 1), ("token_type_ids", 0)]
            .into_iter()
            .filter_map(|(name, value)| Some((model.find_node(name)?, value)))
            .collect();
        Ok(Self { tokenizer, model, ids, constants, last_layer })
    }

    pub fn tokenize(&self, text: &str) -> Result<Tokens, Error> {
        let encoding = self.tokenizer.encode(text, true).map_err(Error::run)?;
        let pieces = encoding.get_offsets();
        let words = words::spans(text).into_iter().filter_map(|word| {
            let overlaps = |&(start, end): &(usize, usize)| start < word.end && word.start < end;
            let tokens = pieces.iter().position(overlaps)?..pieces.iter().rposition(overlaps)? + 1;
            Some((word, tokens))
        });
        Ok(Tokens {
            ids: encoding.get_ids().iter().map(|id| id.cast_signed()).collect(),
            words: words.take(MAX_WORDS).collect(),
        })
    }

    /// Embeds texts of one length. With no padding, a text's bits don't depend on its batch.
    pub fn run(&self, batch: &[Tokens], pool: &Arc<ThreadPool>) -> Result<Vec<Embedding>, Error> {
        let length = batch.first().map_or(0, |tokens| tokens.ids.len());
        let shape = [batch.len(), length];
        let ids: Vec<i32> = batch.iter().flat_map(|tokens| &tokens.ids).copied().collect();
        let mut inputs = vec![(self.ids, NdTensor::from_data(shape, ids).into())];
        for &(node, value) in &self.constants {
            inputs.push((node, NdTensor::full(shape, value).into()));
        }
        let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
        let [output] =
            self.model.run_n(inputs, [self.last_layer], Some(options)).map_err(Error::run)?;
        let output: NdTensor<f32, 3> = output.try_into().map_err(Error::run)?;
        if output.shape() != [batch.len(), length, DIMENSIONS] {
            let found = output.size(2);
            return Err(Error::run(format!("its vectors have {found} values, not {DIMENSIONS}")));
        }

        let values = output.into_data();
        let texts = values.as_chunks::<DIMENSIONS>().0.chunks(length).zip(batch);
        let embeddings = texts.map(|(rows, tokens)| Embedding {
            sentence: Vector::pool(rows),
            words: (tokens.words.iter().cloned())
                .map(|(span, pieces)| (span, Vector::pool(&rows[pieces])))
                .collect(),
        });
        Ok(embeddings.collect())
    }
}
