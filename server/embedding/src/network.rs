//! A tokenizer and a network: text to tokens, and tokens to vectors.

use std::path::PathBuf;

use tokenizers::{Tokenizer, TruncationParams};

use crate::weights::Weights;
use crate::{DIMENSIONS, Embedding, Error, Files, Vector, words};

/// The length at which sentence-transformers cuts all-MiniLM-L6-v2's input.
const MAX_TOKENS: usize = 256;
/// One unknown token can cover a long run of CJK words.
const MAX_WORDS: usize = 2 * MAX_TOKENS;

pub struct Network {
    tokenizer: Tokenizer,
    weights: Weights,
    path: PathBuf,
}

impl Network {
    pub fn load(files: &Files) -> Result<Self, Error> {
        let bad_tokenizer = |cause| Error::file(&files.tokenizer, cause);
        let mut tokenizer = Tokenizer::from_file(&files.tokenizer).map_err(bad_tokenizer)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(bad_tokenizer)?;

        let path = files.weights.clone();
        let weights = Weights::load(&path).map_err(|cause| Error::file(&path, cause))?;
        Ok(Self { tokenizer, weights, path })
    }

    /// The mean of the last layer over the whole text, and over each word's tokens.
    pub fn embed(&self, text: &str) -> Result<Embedding, Error> {
        let encoding = self.tokenizer.encode(text, true).map_err(Error::run)?;
        let last_layer =
            self.weights.run(encoding.get_ids()).map_err(|cause| Error::file(&self.path, cause))?;
        let rows = last_layer.as_chunks::<DIMENSIONS>().0;
        let tokens = encoding.get_offsets();
        let words = words::spans(text).into_iter().filter_map(|word| {
            let overlaps = |&(start, end): &(usize, usize)| start < word.end && word.start < end;
            let own = tokens.iter().position(overlaps)?..=tokens.iter().rposition(overlaps)?;
            Some((word, Vector::pool(&rows[own])))
        });
        Ok(Embedding { sentence: Vector::pool(rows), words: words.take(MAX_WORDS).collect() })
    }
}
