//! Routing examples: the labelled requests, and others made from them.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::data::{self, Labelled, LabelledRequest};
use crate::library::SkillId;
use crate::predict::Query;
use crate::predict::embedding::Embedder;
use crate::predict::local::{Contest, Fingerprint, Index};
use crate::syntax::description::{edit, phrases};
use crate::syntax::skill::Skill;

/// The sizes of the small libraries that are cut from each real one.
pub const SMALL_SIZES: [usize; 3] = [1, 2, 5];

/// The size to which each is padded with other libraries' skills.
pub const LARGE_SIZE: usize = 500;

/// Requests that no library of the data is for.
const OFF_TOPIC: &str = include_str!("../../../data/scores/off-topic.txt");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Kind {
    /// A labelled request, in its own library or in one of another size.
    Labelled(Option<usize>),
    /// A request that fits nothing, likewise.
    OffTopic(Option<usize>),
    /// A labelled request, after its skill has excluded a near miss. `before` is the position of
    /// the same request's trial without the exclusion, and `cause` that of the near miss.
    Excluding { before: usize, cause: usize },
}

#[derive(Serialize)]
pub struct Trial {
    pub library: String,
    pub kind: Kind,
    pub skill: SkillId,
    pub query: String,
    pub fires: bool,
    pub contest: Contest,
    /// The skill's place in the contest, if it made the shortlist.
    pub place: Option<usize>,
}

impl Trial {
    /// If so, it is judged by whichever skill leads.
    pub fn is_off_topic(&self) -> bool {
        matches!(self.kind, Kind::OffTopic(_))
    }
}

pub fn gather(sets: &[Labelled<LabelledRequest>], embedder: &dyn Embedder) -> Vec<Trial> {
    let off_topic = Query::build(&OFF_TOPIC.lines().collect_vec(), embedder);
    let mut trials = Vec::new();
    let all = sets.iter().map(|set| set.fingerprints(embedder)).collect_vec();
    for (at, (set, fingerprints)) in sets.iter().zip(&all).enumerate() {
        let index = data::index_of(fingerprints.iter().cloned());
        let texts = set.labels.iter().map(|label| label.query.as_str()).collect_vec();
        let queries = Query::build(&texts, embedder);
        let trial = |kind, index: &Index, skill, query: &Query, fires| {
            let contest = index.contest(query, Some(skill), 1);
            let place = contest.skills.iter().position(|&id| id == skill);
            let library = set.name.clone();
            let query = query.text.clone();
            Trial { library, kind, skill, query, fires, contest, place }
        };
        let labelled = |kind, index: &Index, skill, at: usize| {
            trial(kind, index, skill, &queries[at], set.labels[at].fires)
        };
        let own = |skill| set.labels.iter().positions(move |label| label.skill == skill);
        let first = trials.len();
        let each = set.labels.par_iter().enumerate();
        trials.par_extend(each.map(|(at, l)| labelled(Kind::Labelled(None), &index, l.skill, at)));

        let near_misses = (0..queries.len()).filter(|&at| {
            !set.labels[at].fires && trials[first + at].place.is_some_and(|place| place < 2)
        });
        let (causes, edited): (Vec<usize>, Vec<Skill>) = near_misses
            .filter_map(|at| {
                let skill = &set.skills[set.labels[at].skill];
                let phrase = phrases::as_exclusion(texts[at])?;
                let listing = edit::add_exclusion(&skill.listing, &phrase, None);
                Some((at, Skill::from_description(&skill.name, &listing)))
            })
            .unzip();
        let edited = Fingerprint::build(&edited.iter().collect_vec(), embedder);
        trials.par_extend(causes.into_par_iter().zip(edited).flat_map_iter(
            |(cause, fingerprint)| {
                let skill = set.labels[cause].skill;
                let index = index.with(vec![(skill, fingerprint)]);
                let asked = own(skill).filter(|&at| at == cause || set.labels[at].fires);
                let kind = |at| Kind::Excluding { before: first + at, cause: first + cause };
                asked.map(|at| labelled(kind(at), &index, skill, at)).collect_vec()
            },
        ));

        let unfit =
            |size, index: &Index, query| trial(Kind::OffTopic(size), index, 0, query, false);
        trials.extend(off_topic.iter().map(|query| unfit(None, &index, query)));
        let others = all[at + 1..].iter().chain(&all[..at]).flatten();
        let padding = others.take(LARGE_SIZE.saturating_sub(fingerprints.len()));
        let large = data::index_of(fingerprints.iter().chain(padding).cloned());
        let size = Some(LARGE_SIZE);
        let each = set.labels.par_iter().enumerate();
        trials.par_extend(each.map(|(at, l)| labelled(Kind::Labelled(size), &large, l.skill, at)));
        trials.extend(off_topic.iter().map(|query| unfit(size, &large, query)));

        let skills = set.labels.iter().map(|label| label.skill).unique();
        for (skill, size) in skills.cartesian_product(SMALL_SIZES) {
            let small = data::sample(fingerprints, &[skill], size);
            trials.extend(own(skill).map(|at| labelled(Kind::Labelled(Some(size)), &small, 0, at)));
            let some = off_topic.iter().skip(skill % 10).step_by(10);
            trials.extend(some.map(|query| unfit(Some(size), &small, query)));
        }
    }
    trials
}
