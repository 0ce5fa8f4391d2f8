//! A request, made ready for routing.

use std::sync::OnceLock;

use itertools::Itertools;
use rayon::prelude::*;

use super::bag::Bag;
use super::field::Field;
use super::keys::{Key, key};
use super::wording::{Wording, clipped};
use crate::base::text::{self, Language};
use crate::predict::embedding::{Embedder, Embedding, Vector};

/// Requests that a slow model embeds in one call. It bounds the memory that full word vectors take.
const BATCH: usize = 1024;

/// Fewer requests than this are not worth handing to another thread.
const FOR_A_THREAD: usize = 32;

/// After one of these, the rest of a phrase says what the user doesn't want.
const REFUSALS: [&str; 7] = ["without", "don't", "not", "no", "never", "instead", "rather"];

/// Something that a user might type.
#[derive(Debug, Clone)]
pub struct Query {
    pub text: String,
    pub language: Language,
    pub(super) bag: Bag,
    pub(super) grams: Vec<Key>,
    pub(super) bigrams: Vec<Key>,
    /// The first word that isn't filler, which is most often the action asked for.
    pub(super) lead: Option<Key>,
    /// The places in `bag` of the words for what the user doesn't want.
    pub(super) refused: Box<[u16]>,
    sentence: Option<Vector>,
    /// The rivals of the first skill that it was routed for.
    pub(super) field: OnceLock<Field>,
}

impl Query {
    /// A query for each text, in order.
    pub fn build(texts: &[&str], embedder: &dyn Embedder) -> Vec<Self> {
        let batch = |texts: &[&str]| -> Vec<Self> {
            let languages = texts.iter().map(|text| text::language(clipped(text))).collect_vec();
            let understood = |language| embedder.available() && embedder.understands(language);
            let wanted = texts.iter().zip(&languages).filter(|entry| understood(*entry.1));
            let wanted = wanted.map(|(text, _)| clipped(text)).collect_vec();
            let mut answers = embedder.embed(&wanted).into_iter();
            let mut answer = |language| understood(language).then(|| answers.next()?).flatten();
            let inputs = texts.iter().zip(languages);
            inputs
                .map(|(text, language)| Self::new(text, language, answer(language).as_deref()))
                .collect()
        };
        if embedder.is_instant() && texts.len() > FOR_A_THREAD {
            texts.par_chunks(FOR_A_THREAD).flat_map_iter(batch).collect()
        } else {
            texts.chunks(BATCH).flat_map(batch).collect()
        }
    }

    /// The whole request's vector, if the model has given one.
    pub fn sentence(&self) -> Option<&Vector> {
        self.sentence.as_ref()
    }

    fn new(text: &str, language: Language, embedding: Option<&Embedding>) -> Self {
        let wording = Wording::of(clipped(text), language);
        let mut bag = Bag::new(&wording);
        if let Some(embedding) = embedding {
            bag.attach(&wording, embedding);
        }
        let lead = wording.words().find(|word| !word.stop && !text::is_filler(&word.stem));
        let refused = wording.phrases.iter().flat_map(|words| {
            words.iter().skip_while(|word| !REFUSALS.contains(&word.stem.as_str())).skip(1)
        });
        let is_new = |word: &&text::Word| {
            let first = bag.find(key(&word.stem)).map(|at| bag.terms[at].start as usize);
            first == Some(word.span.start)
        };
        Self {
            text: text.to_owned(),
            language,
            grams: wording.grams().0,
            bigrams: wording.bigrams(0),
            lead: lead.map(|word| key(&word.stem)),
            refused: bag.places(refused.filter(is_new)),
            sentence: embedding.map(|embedding| embedding.sentence.clone()),
            bag,
            field: OnceLock::new(),
        }
    }
}
