//! Other skills' trigger tests, which a rewrite must not break unannounced.

use rayon::prelude::*;

use crate::install::SkillId;
use crate::library::Library;
use crate::queries::{self, FIRES, Trial, probability};
use crate::skill::Stems;

pub(in crate::debug) struct Bystanders(Vec<(SkillId, Trial, Stems)>);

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
    pub fn new(library: &Library, id: SkillId) -> Self {
        let seat = |id| library.installs().seat(id);
        let others = library.ids().into_par_iter().filter(|&other| {
            !library.entry(other).suites.is_empty() && seat(id).competes(seat(other))
        });
        let others: Vec<SkillId> = others.collect();
        let tests = others.into_iter().flat_map(|other| {
            let trials =
                queries::try_requests(library, other, queries::authored(library.entry(other)));
            trials.into_iter().filter(|trial| trial.reliable).map(move |trial| {
                let stems = Stems::of(&trial.request.text, trial.query.language);
                (other, trial, stems)
            })
        });
        Self(tests.collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The tests that go the other way in `after`. With `words`, only those that have one are tried.
    pub fn flipped(&self, after: &Library, words: Option<&Stems>) -> Vec<Flip> {
        let tried = self
            .0
            .par_iter()
            .filter(|(_, _, stems)| words.is_none_or(|words| words.shared_with(stems) > 0));
        let flips = tried.filter_map(|(skill, trial, _)| {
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
