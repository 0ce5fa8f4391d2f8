//! One skill of a pair, measured against the other.

use itertools::Itertools;

use super::bag::{Bag, closeness};
use super::claim::Claim;
use super::corpus::Doc;
use super::fingerprint::Fingerprint;
use super::fitness::coverage;
use super::keys::{Key, common, largest, mean, ramp, ratio};
use super::packed;

/// A phrase counts in full when its words are together this telling.
pub const FULL_PHRASE: f32 = 1.3;

/// What a word counts for in a listing's emphasis, by how many phrases have it, and in the name.
const REPEATS: [f32; 5] = [0.0, 1.0, 2.5, 4.0, 5.4];
const IN_NAME: f32 = 2.25;

pub struct Side<'a> {
    pub own: &'a Fingerprint,
    pub rival: &'a Fingerprint,
    /// How telling each of its words is.
    pub salience: &'a [f32],
    /// The share of its emphasis that each word has: rare, repeated and named ones most.
    pub emphasis: Vec<f32>,
    /// Each word's best likeness in the rival.
    likeness: Vec<f32>,
    /// For each exclusion of either skill, each word's best likeness in it.
    excluded: Vec<Vec<f32>>,
    /// For each of its own exclusions, how well it describes the rival.
    pub boundaries: Vec<(f32, &'a Bag)>,
}

impl<'a> Side<'a> {
    pub fn both(a: &'a Doc, b: &'a Doc) -> [Self; 2] {
        let (forth, back) = a.fingerprint.bag.align(&b.fingerprint.bag);
        let mut first = Self::new(a, b, forth);
        let mut second = Self::new(b, a, back);
        first.read_exclusions(&mut second);
        second.read_exclusions(&mut first);
        [first, second]
    }

    fn new(doc: &'a Doc, rival: &'a Doc, likeness: Vec<f32>) -> Self {
        let own = &*doc.fingerprint;
        let salience = &doc.weighing.salience;
        let terms = own.bag.terms.iter().zip(salience);
        let mut emphasis =
            terms.map(|(term, s)| s * s * REPEATS[usize::from(term.count)]).collect_vec();
        own.name_terms.iter().for_each(|&at| emphasis[usize::from(at)] *= IN_NAME);
        let total = emphasis.iter().sum();
        emphasis.iter_mut().for_each(|share| *share = ratio(*share, total));
        let rival = &rival.fingerprint;
        Self { own, rival, salience, emphasis, likeness, excluded: vec![], boundaries: vec![] }
    }

    fn read_exclusions(&mut self, rival: &mut Self) {
        for exclusion in &self.own.exclusions {
            let said = |likeness: &[f32]| {
                let words = exclusion.terms.iter().zip(likeness);
                mean(words.map(|(term, &best)| (closeness(best), term.rarity())))
            };
            let (in_own, own_words) = exclusion.align(&self.own.bag);
            let (in_rival, rival_words) = exclusion.align(&self.rival.bag);
            // To exclude what the skill itself claims draws no line.
            let is_foreign = ramp(said(&in_own), 1.0, 0.7);
            self.boundaries.push((said(&in_rival) * is_foreign, exclusion));
            if is_foreign > 0.0 {
                self.excluded.push(own_words);
                rival.excluded.push(rival_words);
            }
        }
    }

    /// From 1 for a phrase that no exclusion speaks of, to 0 for one that an exclusion covers.
    pub fn openness(&self, terms: &[u16]) -> f32 {
        let covered = self.excluded.iter().map(|words| coverage(terms, words, self.salience).0);
        ramp(largest(covered), 0.9, 0.5)
    }

    /// How closely the rival matches a phrase's words, on average.
    pub fn share(&self, terms: &[u16]) -> f32 {
        coverage(terms, &self.likeness, self.salience).0
    }

    /// How well its best open trigger fits the rival: on average, and with no telling word missing.
    pub fn best_trigger(&self) -> (f32, f32) {
        let mut loose = 0f32;
        let mut strict = 0f32;
        for Claim { terms, .. } in &self.own.claims {
            let (share, weight) = coverage(terms, &self.likeness, self.salience);
            if share > 0.0 {
                let size = ramp(weight, 0.0, FULL_PHRASE) * self.openness(terms);
                loose = loose.max(size * share);
                strict = strict.max(size * (1.0 - weight * (1.0 - share)));
            }
        }
        (loose, strict)
    }

    /// Routes each phrase by meaning: its cosine to the rival, less half that to its own skill.
    pub fn pull(&self) -> f32 {
        let Some((rival, _)) = self.rival.sentence.as_ref().zip(self.own.sentence.as_ref()) else {
            return 0.0;
        };
        let pulls = self.own.meanings.iter().map(|(phrase, own)| phrase.cosine(rival) - own / 2.0);
        pulls.fold(-0.3, f32::max)
    }

    /// Routes its name by meaning: the cosine to the rival, less that to its own description.
    pub fn name_pull(&self) -> f32 {
        let to = |other: &Fingerprint| packed::cosine(&self.own.title, &other.sentence);
        to(self.rival).zip(to(self.own)).map_or(0.0, |(rival, own)| rival - own)
    }

    /// The places of its name's words that the rival's name lacks.
    pub fn own_name(&self) -> impl Iterator<Item = usize> {
        let places = self.own.name_terms.iter().map(|&at| usize::from(at));
        places.filter(|&at| !self.rival.name_has(self.own.bag.keys[at]))
    }

    /// The stem by which its name differs from the rival's, if there is just one.
    pub fn name_word(&self) -> Option<Key> {
        self.own_name().exactly_one().ok().map(|at| self.own.bag.keys[at])
    }

    /// Whether the rival says that this skill's work comes before or after its own.
    pub fn is_other_stage(&self) -> bool {
        let mut name = self.own_name().map(|at| self.own.bag.keys[at]).peekable();
        name.peek().is_some() && name.all(|key| self.rival.other_stages.contains(&key))
    }

    /// How much of the rival's emphasis its two best phrases hold, their names' common words aside.
    pub fn core(&self, rival: &Self) -> f32 {
        let keys = &self.own.bag.keys;
        let mut held = vec![0.0; keys.len()];
        for (own, theirs) in common(keys, &self.rival.bag.keys) {
            if !(self.own.name_has(keys[own]) && self.rival.name_has(keys[own])) {
                held[own] = rival.emphasis[theirs];
            }
        }
        let mut best = [0f32; 2];
        for terms in &self.own.phrases {
            let held: f32 = terms.iter().map(|&at| held[usize::from(at)]).sum();
            if held > 0.0 {
                let share = self.share(terms);
                best[0] = best[0].max(held.sqrt() * share * share);
                best.sort_by(f32::total_cmp);
            }
        }
        best[0].midpoint(best[1])
    }

    /// How telling a word is, if the rival has nothing like it.
    fn lack(&self, at: usize) -> f32 {
        self.salience[at] * (1.0 - closeness(self.likeness[at]))
    }

    /// How strongly a word is what this skill alone is about: it is repeated, and the rival lacks it.
    fn subject_strength(&self, at: usize) -> f32 {
        match self.own.bag.terms[at].count {
            1 => 0.0,
            count => self.lack(at) * libm::logf(count.into()),
        }
    }

    /// The strength and place of the word that most sets it apart.
    pub fn subject(&self) -> Option<(f32, usize)> {
        let strengths = (0..self.own.bag.len()).map(|at| (self.subject_strength(at), at));
        strengths.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The same strength, among the words of its name.
    pub fn named_subject(&self) -> f32 {
        largest(self.own_name().map(|at| self.subject_strength(at)))
    }

    /// How telling the rarest word of its name is that the rival lacks.
    pub fn name_lack(&self) -> f32 {
        largest(self.own_name().map(|at| self.lack(at)))
    }

    /// Whether its name has a word that its description uses, and the rival lacks.
    pub fn is_anchored(&self) -> bool {
        self.own_name().any(|at| self.likeness[at] < 1.0 && self.own.bag.terms[at].count > 1)
    }

    /// How well its best exclusion describes the rival.
    pub fn boundary(&self) -> f32 {
        largest(self.boundaries.iter().map(|boundary| boundary.0))
    }

    /// How far it hands the rival's own work to the rival. The name alone counts for nothing.
    pub fn handoff(&self) -> f32 {
        if self.own.hands_to(self.rival) { ramp(self.boundary(), 0.1, 0.5) } else { 0.0 }
    }

    /// How closely the rival covers its description, the name aside.
    pub fn covered(&self) -> f32 {
        let is_told = |&at: &usize| {
            self.own.bag.terms[at].count > 1 || !self.own.name_terms.contains(&(at as u16))
        };
        let under = |weights: &[f32]| {
            let told = (0..self.own.bag.len()).filter(is_told);
            mean(told.map(|at| (closeness(self.likeness[at]), weights[at])))
        };
        under(&self.emphasis).midpoint(under(self.salience))
    }
}
