//! The rivals in a contest. They stay the same while the skill that it is held for is edited.

use std::sync::{OnceLock, Weak};

use super::fitness::{Measure, QueryWeights};
use super::index::{Base, Index};
use super::query::Query;
use super::shortlist::{Probe, Search};
use crate::hosts::HostSet;
use crate::library::SkillId;

/// The weight of meaning against wording in the cheap pass.
pub const MEANING: f32 = 0.5;

/// The skills that are nearest to a request, but for one skill and its copies.
#[derive(Debug, Clone)]
pub struct Field {
    pub weights: QueryWeights,
    /// With their cheap scores, best first.
    pub rivals: Vec<(SkillId, f32)>,
    /// Each rival's signals, once they are asked for.
    pub measures: Vec<OnceLock<Measure>>,
    base: Weak<Base>,
    among: Option<SkillId>,
    count: usize,
}

impl Field {
    pub fn new(index: &Index, query: &Query, among: Option<SkillId>, count: usize) -> Self {
        let visibility = among.map(|id| index.doc(id).visibility);
        let corpus = index.corpus_for(among);
        let weights = QueryWeights::new(query, &corpus.statistics);
        let search = Search {
            corpus,
            probe: Probe::new(&query.bag, &weights.weighing),
            meaning: MEANING,
            claimants: Vec::new(),
            hosts: visibility.map_or(HostSet::ALL, |visibility| visibility.hosts),
            apart: visibility.map(|visibility| visibility.group),
        };
        let rivals = search.best(index, count);
        let measures = vec![OnceLock::new(); rivals.len()];
        Self { weights, rivals, measures, base: index.base(), among, count }
    }

    /// The field that `query` keeps, if it is the one for this contest. The first contest in which
    /// no rival has been edited makes it.
    pub fn kept<'a>(
        index: &Index,
        query: &'a Query,
        among: Option<SkillId>,
        count: usize,
    ) -> Option<&'a Self> {
        if among.is_none() || index.changed().any(|id| Some(id) != among) {
            return None;
        }
        let field = query.field.get_or_init(|| Self::new(index, query, among, count));
        let is_same =
            field.base.ptr_eq(&index.base()) && field.among == among && field.count == count;
        is_same.then_some(field)
    }
}
