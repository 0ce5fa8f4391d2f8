//! Other skills' trigger tests, which a rewrite must not break unannounced.

use rayon::prelude::*;

use crate::library::{SkillId, requests};
use crate::predict::Analysis;
use crate::predict::trials::{self, FIRES, Trial, probability};

pub(crate) struct Bystanders(Vec<(SkillId, Trial)>);

/// Another skill's test, whose result a change reverses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flip {
    pub skill: SkillId,
    pub query: String,
    /// The result after the change.
    pub passes: bool,
}

impl Bystanders {
    /// The tests of every skill that competes with `id`.
    pub fn new(analysis: &Analysis, id: SkillId) -> Self {
        let analysis = &analysis.without_verdicts();
        let visibility = |id| analysis.installs().visibility(id);
        let others = analysis.ids().into_par_iter().filter(|&other| {
            !analysis.entry(other).suites.is_empty() && visibility(id).competes(visibility(other))
        });
        let others: Vec<SkillId> = others.collect();
        let tests = others.into_iter().flat_map(|other| {
            let trials =
                trials::try_requests(analysis, other, requests::authored(analysis.entry(other)));
            trials.into_iter().filter(|trial| trial.reliable).map(move |trial| (other, trial))
        });
        Self(tests.collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The tests that are predicted to go the other way in `after`.
    pub fn flipped(&self, after: &Analysis) -> Vec<Flip> {
        let flips = self.0.par_iter().filter_map(|(skill, trial)| {
            let fires = probability(after, *skill, &trial.query) >= FIRES;
            (fires != trial.fires()).then(|| Flip {
                skill: *skill,
                query: trial.request.text.clone(),
                passes: fires == trial.request.should_fire,
            })
        });
        flips.collect()
    }
}
