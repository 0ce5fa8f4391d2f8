//! The phrase of each skill that best shows what the two fight over.

use itertools::Itertools;

use super::bag::closeness;
use super::claim::Claim;
use super::keys::{largest, mean, ramp};
use super::side::{FULL_PHRASE, Side};

/// How closely the rival must match a phrase for it to be compared with the rival's phrases.
const WORTH_SHOWING: f32 = 0.3;

/// The range of likeness over which two triggers come to be one request in other words.
const SAME_REQUEST: (f32, f32) = (0.6, 0.9);

/// Phrases that are together this telling show as much as any can.
const TELLING: f32 = 2.2;

/// What a phrase of a description's opening counts for, beside a trigger.
const STATEMENT: f32 = 0.85;

/// How many of each skill's phrases are compared.
const MOST_COMPARED: usize = 12;

/// A phrase of each skill, and how they compare.
pub struct Clash<'a> {
    pub phrases: [&'a Claim; 2],
    /// How closely each covers the other.
    covered: [f32; 2],
    /// How telling the slighter one is.
    weight: f32,
    /// How far no exclusion settles them.
    openness: f32,
}

impl<'a> Clash<'a> {
    fn new(sides: &[Side<'a>; 2], phrases: [&'a Claim; 2]) -> Self {
        let covered = [(0, 1), (1, 0)].map(|(own, other)| {
            let side = &sides[own];
            mean(phrases[own].places().map(|at| {
                let theirs = phrases[other].places();
                let best = largest(theirs.map(|to| side.own.bag.likeness(at, &side.rival.bag, to)));
                (closeness(best), side.salience[at])
            }))
        });
        let weight = |at: usize| phrases[at].places().map(|to| sides[at].salience[to]).sum::<f32>();
        let openness = |at: usize| sides[at].openness(&phrases[at].terms);
        Self {
            phrases,
            covered,
            weight: weight(0).min(weight(1)),
            openness: openness(0).min(openness(1)),
        }
    }

    /// The two phrases that an author would most readily see as rivals, if any are alike.
    pub fn plainest(sides: &[Side<'a>; 2]) -> Option<Self> {
        let [ours, theirs] = sides.each_ref().map(|side| {
            nearest(side, side.own.claims.iter().chain(&side.own.statements), WORTH_SHOWING)
        });
        let all = ours.iter().cartesian_product(&theirs).map(|(a, b)| Self::new(sides, [a, b]));
        let alike = all.filter(|clash| clash.likeness() * clash.openness >= WORTH_SHOWING);
        let rated = alike.map(|clash| (clash.plainness(sides), clash));
        rated.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, clash)| clash)
    }

    /// Whether both list the same trigger.
    pub fn is_one_phrase(&self) -> bool {
        let [a, b] = self.phrases;
        a.key == b.key && (a.is_trigger || b.is_trigger)
    }

    fn likeness(&self) -> f32 {
        (self.covered[0] * self.covered[1]).sqrt()
    }

    /// Alike, telling, open, in a user's words, and near the heart of at least one of the skills.
    fn plainness(&self, sides: &[Side; 2]) -> f32 {
        let held = |at: usize| self.phrases[at].places().map(|to| sides[at].emphasis[to]).sum();
        let heart = ramp(largest([held(0), held(1)]), -0.2, 0.2);
        let kinds = self.phrases.map(|phrase| if phrase.is_trigger { 1.0 } else { STATEMENT });
        self.likeness()
            * ramp(self.weight, 0.0, TELLING)
            * self.openness
            * heart
            * kinds[0]
            * kinds[1]
    }
}

/// How surely the two have triggers that are one request, which no exclusion settles.
pub fn same_request(sides: &[Side; 2]) -> f32 {
    let [ours, theirs] =
        sides.each_ref().map(|side| nearest(side, side.own.claims.iter(), SAME_REQUEST.0));
    let spoken =
        ours.iter().cartesian_product(&theirs).filter(|(a, b)| a.is_request || b.is_request);
    let best = largest(spoken.map(|(a, b)| {
        let Clash { covered, weight, openness, .. } = Clash::new(sides, [a, b]);
        covered[0].min(covered[1]) * ramp(weight, 0.0, FULL_PHRASE) * openness
    }));
    ramp(best, SAME_REQUEST.0, SAME_REQUEST.1)
}

/// The phrases that the rival matches best, from `floor` up.
fn nearest<'a>(
    side: &Side,
    phrases: impl Iterator<Item = &'a Claim>,
    floor: f32,
) -> Vec<&'a Claim> {
    let rated = phrases.map(|phrase| (side.share(&phrase.terms), phrase));
    let best = rated
        .filter(|(share, _)| *share >= floor)
        .sorted_by(|a, b| b.0.total_cmp(&a.0).then(b.1.terms.len().cmp(&a.1.terms.len())));
    best.take(MOST_COMPARED).map(|(_, phrase)| phrase).collect()
}
