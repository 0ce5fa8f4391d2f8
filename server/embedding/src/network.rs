//! The tokenizer and the network: text to tokens, and tokens to vectors.

use std::ops::Range;

use tokenizers::{Tokenizer, TruncationParams};

use crate::bert::Bert;
use crate::{Embedding, Error, Files, Vector, words};

/// The length at which sentence-transformers cuts all-MiniLM-L6-v2's input.
const MAX_TOKENS: usize = 256;
/// One unknown token can cover a long run of CJK words.
const MAX_WORDS: usize = 2 * MAX_TOKENS;

/// A text, ready for the network.
pub struct Tokens {
    pub ids: Vec<u32>,
    /// Each word's bytes, and its tokens.
    words: Vec<(Range<usize>, Range<usize>)>,
}

pub struct Network {
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Network {
    pub fn load(files: &Files) -> Result<Self, Error> {
        let bad_tokenizer = |cause| Error::file(&files.tokenizer, cause);
        let mut tokenizer = Tokenizer::from_file(&files.tokenizer).map_err(bad_tokenizer)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(bad_tokenizer)?;

        let bert =
            Bert::load(&files.weights).map_err(|cause| Error::file(&files.weights, cause))?;
        Ok(Self { tokenizer, bert })
    }

    pub fn tokenize(&self, text: &str) -> Result<Tokens, Error> {
        let encoding = self.tokenizer.encode(text, true).map_err(Error::run)?;
        let pieces = encoding.get_offsets();
        let words = words::spans(text).into_iter().filter_map(|word| {
            let overlaps = |&(start, end): &(usize, usize)| start < word.end && word.start < end;
            let tokens = pieces.iter().position(overlaps)?..pieces.iter().rposition(overlaps)? + 1;
            Some((word, tokens))
        });
        Ok(Tokens { ids: encoding.get_ids().to_vec(), words: words.take(MAX_WORDS).collect() })
    }

    pub fn run(&self, batch: &[Tokens]) -> Result<Vec<Embedding>, Error> {
        let texts: Vec<&[u32]> = batch.iter().map(|tokens| tokens.ids.as_slice()).collect();
        let last_layer = self.bert.run(&texts).map_err(Error::run)?;
        let mut rest = last_layer.as_chunks().0;
        let embeddings = batch.iter().map(|tokens| {
            let rows;
            (rows, rest) = rest.split_at(tokens.ids.len());
            let words = tokens.words.iter().cloned();
            let words = words.map(|(span, pieces)| (span, Vector::pool(&rows[pieces]))).collect();
            Embedding { sentence: Vector::pool(rows), words }
        });
        Ok(embeddings.collect())
    }
}
