//! What scoring needs of one listing.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::bag::Bag;
use super::claim::Claim;
use super::cues;
use super::keys::{Key, key, key_set};
use super::packed::{Nibbles, Sum};
use super::wording::{Wording, clipped};
use crate::base::text::{self, Language};
use crate::base::{SKILLS_PER_TASK, compact};
use crate::predict::embedding::{Embedder, Embedding, Vector};
use crate::syntax::skill::Skill;

/// The most phrases and exclusions that are read from one listing.
const MOST_PHRASES: usize = 64;

/// Skills that a slow model embeds in one call. It bounds the memory that full word vectors take.
const BATCH: usize = 512;

/// One listing's terms and vectors: a pure function of its name, its text and the model.
#[derive(Debug, Clone, PartialEq)]
pub struct Fingerprint {
    pub(super) name: String,
    pub(super) language: Language,
    /// The name and the listing, without exclusions and hand-offs.
    pub(super) bag: Bag,
    /// The places in `bag` of the name's words.
    pub(super) name_terms: Box<[u16]>,
    /// The places in `bag` of each phrase's words.
    pub(super) phrases: Vec<Box<[u16]>>,
    /// Its triggers.
    pub(super) claims: Vec<Claim>,
    /// The phrases that say what it does.
    pub(super) statements: Vec<Claim>,
    pub(super) exclusions: Vec<Bag>,
    pub(super) grams: Vec<Key>,
    pub(super) gram_counts: Vec<u8>,
    pub(super) bigrams: Vec<Key>,
    pub(super) trigrams: Vec<Key>,
    /// The meaning of the positive text, and that of the name.
    pub(super) sentence: Option<Vector>,
    pub(super) title: Option<Vector>,
    /// The meaning of each phrase, with its cosine to `sentence`.
    pub(super) meanings: Vec<(Nibbles, f32)>,
    pub(super) has_command: bool,
    pub(super) is_router: bool,
    pub(super) claims_everything: bool,
    /// The stems of the file types that its name and triggers are about.
    pub(super) file_types: Vec<Key>,
    /// The stems of what it converts from and to.
    pub(super) directions: Vec<[Key; 2]>,
    /// The stems of what it says comes before or after it.
    pub(super) other_stages: Vec<Key>,
    /// The name, as another skill would give it.
    alias: Key,
    /// What may be other skills' names, in its exclusions and hand-offs.
    handoffs: Vec<Key>,
    /// The same in the rest of it.
    mentions: Vec<Key>,
    complete: bool,
}

type Answers = [Option<Arc<Embedding>>];

impl Fingerprint {
    /// The fingerprint of each skill, in order.
    pub fn build(skills: &[&Skill], embedder: &dyn Embedder) -> Vec<Arc<Self>> {
        if embedder.is_instant() {
            let skills = skills.par_iter().with_max_len(SKILLS_PER_TASK);
            return skills.map(|skill| Arc::new(Self::of(skill, embedder))).collect();
        }
        let batch = |skills: &[&Skill]| -> Vec<Arc<Self>> {
            let texts: Vec<_> = skills.par_iter().map(|skill| texts(skill)).collect();
            let wanted = skills.iter().zip(&texts).map(|(s, texts)| wanted(s, texts, embedder));
            let wanted = wanted.collect_vec();
            let mut answers = embedder.embed(&wanted.concat()).into_iter();
            let answers = wanted.iter().map(|own| answers.by_ref().take(own.len()).collect_vec());
            let inputs = skills.par_iter().zip(&texts).zip(answers.collect_vec());
            inputs.map(|((skill, texts), own)| Arc::new(Self::new(skill, texts, &own))).collect()
        };
        skills.chunks(BATCH).flat_map(batch).collect()
    }

    /// The fingerprint of `skill`, a later draft of this one. It keeps these vectors where the
    /// embedder has none yet, so that scores don't jump while the author types.
    pub fn edited(&self, skill: &Skill, embedder: &dyn Embedder) -> Self {
        let mut next = Self::of(skill, embedder);
        if !next.complete {
            next.title = next.title.or_else(|| self.title.clone());
            if next.sentence.is_none() {
                next.bag.inherit(&self.bag);
                next.bag.topic.clone_from(&self.bag.topic);
                next.sentence.clone_from(&self.sentence);
                next.meanings.clone_from(&self.meanings);
            }
            for exclusion in next.exclusions.iter_mut().filter(|bag| bag.topic.is_none()) {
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
        self.handoffs.contains(&other.alias)
    }

    /// Whether the listing has `other`'s name outside its exclusions and hand-offs.
    pub(super) fn mentions(&self, other: &Self) -> bool {
        self.alias != other.alias && self.mentions.contains(&other.alias)
    }

    pub(super) fn name_has(&self, stem: Key) -> bool {
        self.name_terms.iter().any(|&at| self.bag.keys[usize::from(at)] == stem)
    }

    /// The first phrase of more than a word that says what it does, or else when to use it.
    pub(super) fn opening(&self) -> Option<&Claim> {
        self.statements.iter().chain(&self.claims).find_or_first(|claim| claim.terms.len() > 1)
    }

    fn of(skill: &Skill, embedder: &dyn Embedder) -> Self {
        let texts = texts(skill);
        Self::new(skill, &texts, &embedder.embed(&wanted(skill, &texts, embedder)))
    }

    /// `answers` has one entry for each of `texts`, or is empty.
    fn new(skill: &Skill, texts: &[String], answers: &Answers) -> Self {
        let language = skill.language;
        let parts = &skill.parts;
        let read = |text, embedding: Option<&Embedding>| {
            let wording = Wording::of(text, language);
            let mut bag = Bag::new(&wording);
            let vectors = embedding.map(|embedding| bag.attach(&wording, embedding));
            (bag, wording, vectors.unwrap_or_default())
        };
        let answer = |at: usize| answers.get(at)?.as_deref();
        let whole = format!("{}. {}", texts[0], texts[1]);
        let embedding = answer(1).map(|text| joined(answer(0), text, whole.len() - texts[1].len()));
        let (bag, wording, vectors) = read(&whole, embedding.as_ref());
        let sentence = embedding.map(|embedding| embedding.sentence);
        let title = clipped(&skill.name).len();
        let phrases = wording.phrases.iter().map(|words| bag.places(words));
        let phrases = phrases.filter(|terms| !terms.is_empty()).take(MOST_PHRASES).collect_vec();
        let meaning = |terms: &[u16]| {
            let sentence = sentence.as_ref()?;
            let mut sum = Sum::ZERO;
            for at in terms.iter().map(|&at| usize::from(at)) {
                sum.add(vectors[at].as_ref()?, bag.terms[at].rarity());
            }
            let packed = Nibbles::of(&sum)?;
            let cosine = packed.cosine(sentence);
            Some((packed, cosine))
        };
        let meanings = phrases.iter().filter_map(|terms| meaning(terms)).collect_vec();
        let handoffs = parts.handoffs.iter().map(|handoff| alias(&handoff.target));
        let negative = parts.negative.iter().map(|span| &skill.listing[span.clone()]);
        let (grams, gram_counts) = wording.grams();
        compact(&Self {
            name: skill.name.clone(),
            language,
            name_terms: bag.places(wording.words().take_while(|word| word.span.start < title)),
            claims: Claim::triggers(skill, &bag),
            statements: Claim::statements(skill, &bag),
            exclusions: (2..texts.len()).map(|at| read(&texts[at], answer(at)).0).collect(),
            bigrams: wording.bigrams(title),
            trigrams: wording.trigrams(title),
            alias: alias(&skill.name),
            handoffs: key_set(handoffs.chain(negative.flat_map(hyphenated))),
            mentions: key_set(hyphenated(&texts[1])),
            complete: answers.iter().all(Option::is_some),
            bag,
            phrases,
            grams,
            gram_counts,
            sentence,
            title: answer(0).map(|name| name.sentence.clone()),
            has_command: cues::has_command(clipped(&skill.listing)),
            is_router: parts.is_router,
            claims_everything: parts.claim_to_everything.is_some(),
            file_types: cues::file_types(skill),
            directions: cues::directions(&wording),
            other_stages: cues::other_stages(&wording),
            meanings,
        })
    }
}

/// The name, the positive text, then each exclusion.
fn texts(skill: &Skill) -> Vec<String> {
    let title = clipped(&skill.name).replace(['-', '_', ':'], " ");
    let positive = text::one_line(clipped(&skill.parts.positive_text(&skill.listing)));
    let exclusions = skill.parts.exclusions.iter().take(MOST_PHRASES);
    let exclusions = exclusions.map(|phrase| text::one_line(clipped(&phrase.text)));
    [title, positive].into_iter().chain(exclusions).collect()
}

/// The words of a name, then those of a text that starts at the byte `start`, with its meaning.
fn joined(name: Option<&Embedding>, text: &Embedding, start: usize) -> Embedding {
    let moved =
        text.words.iter().map(|(at, word)| (at.start + start..at.end + start, word.clone()));
    let words = name.iter().flat_map(|name| name.words.iter().cloned()).chain(moved);
    Embedding { sentence: text.sentence.clone(), words: words.collect() }
}

fn wanted<'a>(skill: &Skill, texts: &'a [String], embedder: &dyn Embedder) -> Vec<&'a str> {
    if embedder.available() && embedder.understands(skill.language) {
        texts.iter().map(String::as_str).collect()
    } else {
        Vec::new()
    }
}

/// The alias of each word with a hyphen, which may be a skill's name.
fn hyphenated(text: &str) -> impl Iterator<Item = Key> {
    let words = clipped(text).split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.contains('-')).map(alias)
}

/// A skill's name without its plugin, slash, case or separators.
fn alias(name: &str) -> Key {
    let bare = name.rsplit([':', '/']).next().unwrap_or(name);
    key(bare.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
}
