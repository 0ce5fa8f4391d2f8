//! The ways in which two alike skills can stand to each other.

use serde::Serialize;

use super::cues;
use super::keys::common;
use super::pair_signals::OverlapSignals;
use super::side::Side;
use crate::library::SkillId;

/// How closely a general skill covers its specialist, and by how much that beats the reverse.
const COVERS_SPECIALIST: f32 = 0.4;
const BROADER_BY: f32 = 0.2;

/// A known shape of a pair. Where the two play different parts, it holds the skill that it names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// They do the same job.
    Duplicate,
    /// One asks to load for every request.
    ClaimsEverything(SkillId),
    /// One says that it passes requests on, so it is meant to share the other's ground.
    Router(SkillId),
    /// One's body only runs the other.
    Wrapper(SkillId),
    /// One is general, and lists the job of the other.
    General(SkillId),
    /// One template, filled in for two subjects.
    TemplatedSiblings,
    /// One undoes what the other does, or converts the other way.
    OppositeDirections,
    DifferentFileTypes,
    /// One comes before or after the other.
    DifferentStages,
}

impl Shape {
    /// The shape that the two listings show. `ids` are those of `sides`.
    pub(super) fn of(
        sides: &[Side; 2],
        ids: [SkillId; 2],
        signals: &OverlapSignals,
        is_same_job: bool,
    ) -> Option<Self> {
        let only = |has: &dyn Fn(usize) -> bool| match (has(0), has(1)) {
            (true, false) => Some(ids[0]),
            (false, true) => Some(ids[1]),
            _ => None,
        };
        if let Some(id) = only(&|at| sides[at].own.claims_everything) {
            return Some(Self::ClaimsEverything(id));
        }
        if are_opposite(sides) {
            return Some(Self::OppositeDirections);
        }
        if have_different_file_types(&sides[0]) {
            return Some(Self::DifferentFileTypes);
        }
        if let Some(id) = only(&|at| sides[at].own.is_router) {
            return Some(Self::Router(id));
        }
        if is_same_job {
            return Some(Self::Duplicate);
        }
        if signals.stages > 0.0 {
            return Some(Self::DifferentStages);
        }
        if signals.template >= 0.5 {
            return Some(Self::TemplatedSiblings);
        }
        let covered = sides.each_ref().map(Side::covered);
        let is_general = |at: usize| {
            let inner = covered[1 - at];
            let lists_more = 2 * sides[at].own.phrases.len() >= 3 * sides[1 - at].own.phrases.len();
            lists_more && inner >= COVERS_SPECIALIST && inner - covered[at] >= BROADER_BY
        };
        only(&is_general).map(Self::General)
    }

    /// Whether it says which of the two takes a request, however alike their words are.
    pub fn tells_apart(self) -> bool {
        matches!(self, Self::Router(_) | Self::OppositeDirections | Self::DifferentFileTypes)
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Duplicate => "duplicate",
            Self::ClaimsEverything(_) => "claims-everything",
            Self::Router(_) => "router",
            Self::Wrapper(_) => "wrapper",
            Self::General(_) => "general-and-specialist",
            Self::TemplatedSiblings => "templated-siblings",
            Self::OppositeDirections => "opposite-directions",
            Self::DifferentFileTypes => "different-file-types",
            Self::DifferentStages => "different-stages",
        }
    }
}

impl Serialize for Shape {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

fn are_opposite([a, b]: &[Side; 2]) -> bool {
    let is_one_way = |side: &Side, [from, to]: [_; 2]| {
        side.own.directions.contains(&[from, to]) && !side.own.directions.contains(&[to, from])
    };
    let mut directions = a.own.directions.iter();
    directions.any(|&[from, to]| is_one_way(a, [from, to]) && is_one_way(b, [to, from]))
        || a.name_word().zip(b.name_word()).is_some_and(|(a, b)| cues::are_opposites(a, b))
}

/// Whether each is for some file types, and never speaks of the other's.
fn have_different_file_types(side: &Side) -> bool {
    [[side.own, side.rival], [side.rival, side.own]].iter().all(|[own, other]| {
        !own.file_types.is_empty() && common(&own.file_types, &other.bag.keys).next().is_none()
    })
}
