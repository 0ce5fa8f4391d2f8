//! What scoring needs of one listing.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::bag::{Bag, Key, clipped, grams, key, key_set};
use crate::description::TriggerKind;
use crate::skill::Skill;
use crate::text::{self, Language};
use crate::vectors::{Embedder, Embedding, Vector};

/// The most triggers, and the most exclusions, that are read from one listing.
const MOST_PHRASES: usize = 64;

/// Skills embedded in one call. It bounds the memory that full word vectors take.
const BATCH: usize = 256;

/// A phrase that a skill claims.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Claim {
    pub text: String,
    /// The same for phrases that differ only in case, spacing and punctuation.
    pub key: Key,
    pub kind: TriggerKind,
}

/// One listing's terms and vectors: a pure function of its name, its text and the model.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    pub(super) name: String,
    pub(super) language: Language,
    /// The name and the listing, without exclusions and hand-offs.
    pub(super) bag: Bag,
    pub(super) sentence: Option<Vector>,
    pub(super) name_keys: Vec<Key>,
    pub(super) grams: Vec<Key>,
    /// Neighbouring content words.
    pub(super) bigrams: Vec<Key>,
    /// Runs of three words of any kind.
    pub(super) trigrams: Vec<Key>,
    pub(super) claims: Vec<Claim>,
    pub(super) exclusions: Vec<Bag>,
    /// The names that it hands requests to.
    handoffs: Vec<Key>,
    /// The name and the folder, as a hand-off would give them.
    aliases: [Key; 2],
    complete: bool,
}

impl Profile {
    /// The profile of each skill, in order.
    pub fn build(skills: &[&Skill], embedder: &dyn Embedder) -> Vec<Arc<Self>> {
        let mut profiles: Vec<Self> = skills.par_iter().map(|skill| Self::read(skill)).collect();
        for batch in profiles.chunks_mut(BATCH) {
            let texts: Vec<Vec<&str>> = batch.iter().map(|p| p.wanted(embedder)).collect();
            let mut answers = embedder.embed(&texts.concat()).into_iter();
            let answers: Vec<Vec<_>> =
                texts.iter().map(|own| answers.by_ref().take(own.len()).collect()).collect();
            batch.par_iter_mut().zip(answers).for_each(|(profile, own)| profile.attach(&own));
        }
        profiles.into_iter().map(Arc::new).collect()
    }

    /// The profile of `skill`, a later draft of this one. It keeps these vectors where the
    /// embedder has none yet, so that scores don't jump while the author types.
    pub fn edited(&self, skill: &Skill, embedder: &dyn Embedder) -> Self {
        let mut next = Self::read(skill);
        let answers = embedder.embed(&next.wanted(embedder));
        next.attach(&answers);
        if !next.complete {
            if next.sentence.is_none() {
                next.sentence.clone_from(&self.sentence);
                next.bag.inherit(&self.bag);
            }
            for (exclusion, _) in
                next.exclusions.iter_mut().zip(&answers[1..]).filter(|(_, own)| own.is_none())
            {
                self.exclusions.iter().for_each(|earlier| exclusion.inherit(earlier));
            }
        }
        next
    }

    /// Whether every vector that it wants is present, and its own.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub(super) fn hands_to(&self, other: &Self) -> bool {
        other.aliases.iter().any(|alias| self.handoffs.contains(alias))
    }

    /// All but the vectors.
    fn read(skill: &Skill) -> Self {
        let (language, parts) = (skill.language, &skill.parts);
        let title = clipped(&skill.name).replace(['-', '_', ':'], " ");
        let positive = parts.positive_text(&skill.listing);
        let text = format!("{title}. {}", clipped(&positive).split_whitespace().join(" "));
        let words = text::words(&text, language);
        let (named, told) = words.split_at(words.partition_point(|w| w.span.start < title.len()));
        let content = || told.iter().filter(|word| !word.stop).map(|word| key(&word.stem));
        let claims = parts.triggers.iter().take(MOST_PHRASES).map(|trigger| Claim {
            text: trigger.text.clone(),
            key: key(text::normalise(&trigger.text)),
            kind: trigger.kind,
        });
        let exclusions = parts.exclusions.iter().take(MOST_PHRASES);
        Self {
            name: skill.name.clone(),
            language,
            bag: Bag::new(&text, &words),
            sentence: None,
            name_keys: key_set(named.iter().filter(|word| !word.stop).map(|word| key(&word.stem))),
            grams: grams(&text, &words),
            bigrams: key_set(content().tuple_windows::<(_, _)>().map(key)),
            trigrams: key_set(told.windows(3).map(|w| key((&w[0].stem, &w[1].stem, &w[2].stem)))),
            claims: claims.unique_by(|claim| claim.key).collect(),
            exclusions: exclusions.map(|phrase| Bag::of(clipped(&phrase.text), language)).collect(),
            handoffs: key_set(parts.handoffs.iter().map(|handoff| alias(&handoff.target))),
            aliases: [alias(&skill.name), alias(&skill.folder)],
            complete: true,
        }
    }

    /// The texts to embed: the positive text, then each exclusion.
    fn wanted(&self, embedder: &dyn Embedder) -> Vec<&str> {
        if !(embedder.available() && embedder.understands(self.language)) {
            return Vec::new();
        }
        std::iter::once(&self.bag).chain(&self.exclusions).map(|bag| bag.text.as_str()).collect()
    }

    fn attach(&mut self, answers: &[Option<Arc<Embedding>>]) {
        self.complete = answers.iter().all(Option::is_some);
        self.sentence = answers.first().and_then(|first| Some(first.as_ref()?.sentence.clone()));
        for (bag, answer) in std::iter::once(&mut self.bag).chain(&mut self.exclusions).zip(answers)
        {
            if let Some(embedding) = answer {
                bag.attach(embedding);
            }
        }
    }
}

/// A skill's name without its plugin, slash, case or separators.
fn alias(name: &str) -> Key {
    let bare = name.rsplit([':', '/']).next().unwrap_or(name);
    key(bare.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
}
