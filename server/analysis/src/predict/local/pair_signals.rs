//! The signals that say whether two skills claim the same requests.

use itertools::Itertools;
use serde::Serialize;

use super::index::Index;
use super::keys::{common, ramp, ratio};
use super::shape::Shape;
use super::side::Side;
use super::weights::signals;
use super::{clash, packed};
use crate::library::SkillId;

/// The shortest and the longest listing, in distinct content words, that length tells apart.
const LENGTHS: (usize, usize) = (12, 80);

/// The range over which two listings that cover each other come to say the same.
const SAME: (f32, f32) = (0.65, 0.85);

/// The cover from which two that aren't short do the same job, if nothing else tells them apart.
const SAME_JOB: f32 = 0.58;

signals! {
    /// What speaks for an overlap, then what speaks against it.
    OverlapSignals {
        bias,
        /// How well the best trigger of either fits the other, unless an exclusion covers it.
        best_trigger,
        /// The mean of each one's best.
        best_triggers,
        /// How far each has a trigger of which the other lacks no telling word.
        mutual_triggers,
        /// Whether they have triggers that are one request.
        same_request,
        /// The quoted triggers that they share, and few others do.
        shared_triggers,
        /// How far the phrases of each name what the other is mainly about.
        core,
        /// How strongly a phrase of each is drawn to the other's meaning.
        pull,
        /// How strongly their names are.
        name_pull,
        /// The word pairs that only they share.
        word_pairs,
        /// The TF-IDF cosine of runs of four characters.
        letters,
        /// For short listings with few words in common: how near they are in meaning.
        paraphrase,

        /// The share of their names' words that both have, which marks a family.
        family,
        /// How far each repeats a word of its name that the other lacks.
        named_subjects,
        /// How far both repeat some word that the other lacks.
        subjects,
        /// Long runs of the same words, while each is named for its own subject.
        template,
        /// The share of such runs, by how telling the words are in which the names differ.
        renamed_runs,
        /// Whether either has a slash command, and so is mostly asked for by name.
        command,
        /// How many of the two put the other before or after themselves.
        stages,
        /// How far they hand each other the other's own work, while no request stays contested.
        handoffs,
        /// Likewise, how far both exclude what the other claims.
        exclusions,
        /// Likewise, how many of the two name the other outside a hand-off.
        mentions,
        /// The shorter one's length, since long texts share words by chance.
        length,
        /// The smaller number of triggers, for the same reason.
        triggers,
    }
}

/// What is known of a pair, before it is weighed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PairMeasure {
    pub signals: OverlapSignals,
    /// Whether both have vectors.
    pub semantic: bool,
    /// The TF-IDF cosine.
    pub wording: f32,
    /// How surely the two say the same, from 0 to 1.
    pub sameness: f32,
    pub shape: Option<Shape>,
}

impl Index {
    /// The signals behind [`overlap`](Self::overlap), the same both ways round.
    pub fn measure_pair(&self, a: SkillId, b: SkillId) -> PairMeasure {
        let ids = [a.min(b), a.max(b)];
        self.measure_sides(ids, &Side::both(self.doc(ids[0]), self.doc(ids[1])))
    }

    /// `ids` are those of `sides`, the lower first.
    pub(super) fn measure_sides(&self, ids: [SkillId; 2], sides: &[Side; 2]) -> PairMeasure {
        let docs = ids.map(|id| self.doc(id));
        let statistics = &self.corpus_of(ids[0]).statistics;
        let [p, q] = [sides[0].own, sides[1].own];
        let each = |signal: &dyn Fn(&Side) -> f32| signal(&sides[0]).midpoint(signal(&sides[1]));
        let both = |signal: &dyn Fn(&Side) -> f32| signal(&sides[0]).min(signal(&sides[1]));

        let meaning = packed::cosine(&p.sentence, &q.sentence);
        let wording = docs[1].probe().add_cosine(0.0, docs[0]).min(1.0);
        let anchored = sides.iter().all(Side::is_anchored);
        let covered = if anchored { 0.0 } else { both(&|side| side.covered()) };
        let sameness = ramp(covered, SAME.0, SAME.1);
        let [first, second] = sides.each_ref().map(Side::best_trigger);
        let same_request = clash::same_request(sides);
        let settled = (1.0 - same_request) * (1.0 - sameness);

        let claims = p.claims.iter().cartesian_product(&q.claims);
        let quoted = claims.filter(|(x, y)| x.key == y.key && (x.quoted || y.quoted));
        let rare = quoted.map(|(x, _)| 1.0 / (statistics.claims.get(x.key).max(2) - 1) as f32);
        let word_pairs = common(&p.bigrams, &q.bigrams).map(|(at, _)| p.bigrams[at]);
        let word_pairs = word_pairs.filter(|&key| statistics.bigrams.get(key) <= 2);
        let fewest_runs = p.trigrams.len().min(q.trigrams.len()) as f32;
        let runs = ratio(common(&p.trigrams, &q.trigrams).count() as f32, fewest_runs);
        let in_both_names = p.name_terms.len() - sides[0].own_name().count();
        let in_either_name = p.name_terms.len() + q.name_terms.len() - in_both_names;
        let shorter = p.bag.len().min(q.bag.len());
        let longer = p.bag.len().max(q.bag.len());
        // Long listings of one job share words, so only short ones can be pure paraphrases.
        let terse = ramp(shorter as f32, 2.0, 4.0) * ramp(longer as f32, 30.0, 14.0);
        let nearness = meaning.map_or(0.0, |meaning| ramp(meaning - wording, 0.12, 0.4));

        let signals = OverlapSignals {
            bias: 1.0,
            best_trigger: first.0.max(second.0),
            best_triggers: first.0.midpoint(second.0),
            mutual_triggers: first.1.min(second.1),
            same_request,
            shared_triggers: libm::log1pf(rare.sum()),
            core: sides[0].core(&sides[1]).midpoint(sides[1].core(&sides[0])),
            pull: each(&|side| side.pull()),
            name_pull: each(&|side| side.name_pull()),
            word_pairs: libm::log1pf(word_pairs.count() as f32),
            letters: docs[0].letter_cosine(docs[1], statistics),
            paraphrase: terse * ramp(wording, 0.3, 0.1) * nearness,
            family: ratio(in_both_names as f32, in_either_name as f32),
            named_subjects: each(&|side| side.named_subject()),
            subjects: both(&|side| side.subject().map_or(0.0, |subject| subject.0)),
            template: if anchored { ramp(runs, 0.2, 0.3) } else { 0.0 },
            renamed_runs: runs * both(&|side| side.name_lack()) * (1.0 - sameness),
            command: f32::from(p.has_command || q.has_command),
            stages: each(&|side| f32::from(side.is_other_stage())) * (1.0 - sameness),
            handoffs: each(&|side| side.handoff()) * settled,
            exclusions: both(&|side| ramp(side.boundary(), 0.1, 0.7)) * settled,
            mentions: each(&|side| f32::from(side.own.mentions(side.rival))) * settled,
            length: libm::logf(shorter.clamp(LENGTHS.0, LENGTHS.1) as f32),
            triggers: libm::log1pf(p.claims.len().min(q.claims.len()) as f32),
        };
        let is_parted = signals.handoffs + signals.exclusions + signals.stages > 0.0;
        let is_same_job =
            sameness > 0.0 || (covered >= SAME_JOB && shorter >= LENGTHS.0 && !is_parted);
        let shape = Shape::of(sides, ids, &signals, is_same_job);
        PairMeasure { signals, semantic: meaning.is_some(), wording, sameness, shape }
    }
}
