//! A request, made ready for routing.

use rayon::prelude::*;

use super::bag::{Bag, Key, clipped, grams, key};
use crate::text::{self, Language};
use crate::vectors::{Embedder, Vector};

/// Requests embedded in one call. It bounds the memory that full word vectors take.
const BATCH: usize = 1024;

/// Something that a user might type.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    pub text: String,
    pub language: Language,
    pub(super) bag: Bag,
    pub(super) grams: Vec<Key>,
    /// The first content word, which is most often the action asked for.
    pub(super) lead: Option<Key>,
    sentence: Option<Vector>,
}

impl Query {
    /// A query for each text, in order.
    pub fn build(texts: &[&str], embedder: &dyn Embedder) -> Vec<Self> {
        let mut queries: Vec<Self> =
            texts.par_iter().with_min_len(32).map(|text| Self::read(text)).collect();
        let mut wanting: Vec<&mut Self> = queries
            .iter_mut()
            .filter(|query| embedder.available() && embedder.understands(query.language))
            .collect();
        for batch in wanting.chunks_mut(BATCH) {
            let texts: Vec<&str> = batch.iter().map(|query| query.bag.text.as_str()).collect();
            let answers = embedder.embed(&texts);
            for (query, answer) in batch.iter_mut().zip(answers) {
                if let Some(embedding) = answer {
                    query.bag.attach(&embedding);
                    query.sentence = Some(embedding.sentence.clone());
                }
            }
        }
        queries
    }

    /// The whole request's vector, if the model has given one.
    pub fn sentence(&self) -> Option<&Vector> {
        self.sentence.as_ref()
    }

    fn read(whole: &str) -> Self {
        let text = clipped(whole);
        let language = text::language(text);
        let words = text::words(text, language);
        Self {
            text: whole.to_owned(),
            language,
            bag: Bag::new(text, &words),
            grams: grams(text, &words),
            lead: words.iter().find(|word| !word.stop).map(|word| key(&word.stem)),
            sentence: None,
        }
    }
}
