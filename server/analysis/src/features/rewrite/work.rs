//! A description under revision. Each step is tried on the library before it is taken.

use super::Change;
use super::bystanders::{Bystanders, Flip};
use crate::base::text;
use crate::library::SkillId;
use crate::library::requests::{Origin, Request};
use crate::lint::context::Context;
use crate::predict::trials::{self, FIRES, probability};
use crate::predict::{Analysis, Query};
use crate::syntax::skill::{Skill, Stems};

/// The most words that a rewrite grows a description to.
const MOST_WORDS: usize = 400;

#[derive(Clone)]
pub(crate) struct Work<'a> {
    pub id: SkillId,
    /// With the steps so far.
    pub analysis: Analysis,
    pub lessons: Vec<Lesson>,
    pub changes: Vec<Change>,
    /// Whether a step was refused for want of room.
    pub is_full: bool,
    bystanders: &'a Bystanders,
    /// Other skills' tests that the steps so far have broken.
    broken: Vec<Flip>,
}

/// A request that the rewrite may learn from, and must not break.
#[derive(Clone)]
pub(crate) struct Lesson {
    pub request: Request,
    pub probability: f32,
    /// Whether a judge saw it go wrong, whatever the router predicts.
    pub seen_failing: bool,
    query: Query,
}

/// A wording that fits the host, and its effects.
pub(super) struct Attempt {
    pub analysis: Analysis,
    probabilities: Vec<f32>,
}

impl Lesson {
    fn error_at(&self, probability: f32) -> f32 {
        if self.request.should_fire { 1.0 - probability } else { probability }
    }

    fn fails_at(&self, probability: f32) -> bool {
        (probability >= FIRES) != self.request.should_fire
    }

    /// How far the prediction is from what should happen, from 0 to 1.
    pub fn error(&self) -> f32 {
        self.error_at(self.probability)
    }

    pub fn fails(&self) -> bool {
        self.seen_failing || self.fails_at(self.probability)
    }

    pub fn is_authored(&self) -> bool {
        self.request.origin == Origin::Authored
    }

    pub fn query(&self) -> &Query {
        &self.query
    }
}

impl<'a> Work<'a> {
    pub fn new(
        analysis: Analysis,
        id: SkillId,
        requests: Vec<Request>,
        bystanders: &'a Bystanders,
    ) -> Self {
        let trials = trials::try_requests(&analysis, id, requests).into_iter();
        let lessons = trials.filter(|trial| trial.reliable).map(|trial| Lesson {
            request: trial.request,
            probability: trial.probability,
            seen_failing: false,
            query: trial.query,
        });
        let (lessons, changes, broken) = (lessons.collect(), Vec::new(), Vec::new());
        Self { id, analysis, lessons, changes, is_full: false, bystanders, broken }
    }

    pub fn skill(&self) -> &Skill {
        self.analysis.skill(self.id)
    }

    /// The skill as it now reads, tried on the authored lessons.
    pub fn context(&self) -> Context<'_> {
        let authored = self.lessons.iter().filter(|lesson| lesson.is_authored());
        Context::with_requests(
            &self.analysis,
            self.id,
            authored.map(|it| it.request.clone()).collect(),
        )
    }

    /// Tries `listing`. `None` if it changes nothing, or the host has no room for it.
    pub(super) fn attempt(&mut self, listing: &str) -> Option<Attempt> {
        let cx = Context::new(&self.analysis, self.id);
        let (old, limit) = (&cx.skill.listing, cx.limit());
        if text::word_count(listing) > MOST_WORDS.max(text::word_count(old))
            || listing.chars().count() > limit.max(old.chars().count())
        {
            self.is_full = true;
            return None;
        }
        let analysis = self.analysis.with_edits(&[(self.id, cx.reword(listing)?)]);
        let probabilities = self
            .lessons
            .iter()
            .map(|lesson| probability(&analysis, self.id, &lesson.query))
            .collect();
        Some(Attempt { analysis, probabilities })
    }

    /// How much nearer an attempt brings one lesson to what should happen.
    pub(super) fn gain(&self, attempt: &Attempt, lesson: usize) -> f32 {
        self.lessons[lesson].error() - self.lessons[lesson].error_at(attempt.probabilities[lesson])
    }

    /// Takes an attempt, unless it makes a passing lesson fail, or breaks more tests of other
    /// skills than it mends of its own. Returns whether it did.
    pub(super) fn take(&mut self, attempt: Attempt, change: Change) -> bool {
        let results = || self.lessons.iter().zip(attempt.probabilities.iter().copied());
        let was_failing = |lesson: &Lesson| lesson.fails_at(lesson.probability);
        let mended = results()
            .filter(|(lesson, new)| {
                lesson.is_authored() && was_failing(lesson) && !lesson.fails_at(*new)
            })
            .count();
        // What the author wrote outweighs what was drafted for them.
        let counts = |lesson: &Lesson| lesson.is_authored() || mended == 0;
        if results()
            .any(|(lesson, new)| counts(lesson) && !was_failing(lesson) && lesson.fails_at(new))
        {
            return false;
        }
        let words = Stems::of(&change.text, self.skill().language);
        let mut broken = self.bystanders.flipped(&attempt.analysis, Some(&words));
        broken.retain(|flip| !flip.passes && !self.broken.contains(flip));
        if broken.len() > mended {
            return false;
        }
        for (lesson, new) in self.lessons.iter_mut().zip(attempt.probabilities) {
            lesson.probability = new;
        }
        self.broken.extend(broken);
        self.analysis = attempt.analysis;
        self.changes.push(change);
        true
    }

    /// The positions of the lessons on one side, worst first.
    pub(super) fn worst_first(&self, should_fire: bool) -> Vec<usize> {
        let mut side: Vec<usize> = (0..self.lessons.len())
            .filter(|&at| self.lessons[at].request.should_fire == should_fire)
            .collect();
        let badness = |at: usize| {
            let lesson = &self.lessons[at];
            lesson.error() + f32::from(lesson.seen_failing) + 2.0 * f32::from(lesson.is_authored())
        };
        side.sort_by(|&a, &b| badness(b).total_cmp(&badness(a)));
        side
    }
}
