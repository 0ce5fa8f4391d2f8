//! What a slow model needs and the built-in one doesn't: its vectors are fetched into its cache in
//! the background, and are then laid into the library.

use std::collections::VecDeque;
use std::time::Instant;

use skill_analysis::SkillId;

use super::State;
use crate::lsp::jobs::library::Reuse;
use crate::lsp::progress::Progress;
use crate::lsp::schedule::Job;

/// How many skills one job embeds. Anything more urgent can run between two jobs.
const AT_ONCE: usize = 32;

/// The skills that the model has yet to embed.
#[derive(Default)]
pub struct Backlog {
    waiting: VecDeque<SkillId>,
    done: usize,
    progress: Option<Progress>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether it has been worked through since the last rebuild.
    pub fn is_worked_off(&self) -> bool {
        self.done > 0 && self.is_empty()
    }

    pub fn take_some(&mut self) -> Vec<SkillId> {
        let count = self.waiting.len().min(AT_ONCE);
        self.done += count;
        self.waiting.drain(..count).collect()
    }
}

impl State {
    /// Takes the skills that a new library has no vectors for. Says whether to embed them before
    /// the rescore: where that would take long, the first diagnostics go by words alone.
    pub(super) fn refill_backlog(&mut self, unembedded: Vec<SkillId>, now: Instant) -> bool {
        let was_worked_off = self.backlog.is_worked_off();
        self.backlog = Backlog::default();
        if !self.models.is_slow {
            return false;
        }
        self.schedule.text_to_embed(now);
        if was_worked_off || unembedded.is_empty() {
            return false;
        }
        self.backlog.waiting = unembedded.into();
        self.backlog.waiting.len() <= AT_ONCE || self.rescore.ever_finished
    }

    pub(super) fn embedded(&mut self, now: Instant) {
        let backlog = &mut self.backlog;
        if backlog.is_empty() {
            self.library.reuse = self.library.reuse.min(Reuse::Fingerprints);
            return self.schedule.book(Job::Rebuild, now);
        }
        let begin = || Progress::begin(&self.editor, "Embedding descriptions");
        let total = backlog.done + backlog.waiting.len();
        backlog.progress.get_or_insert_with(begin).report(backlog.done, total);
        self.schedule.book(Job::Embed, now);
    }

    pub(super) fn warmed(&mut self, now: Instant) {
        // Laying a skill over itself picks up the vectors that it lacked.
        let current = &self.library.current;
        let lacking = self.snapshot().open_ids().into_iter().filter(|&id| !current.has_vectors(id));
        self.library.current = current.with(lacking.map(|id| (id, current.entry(id).clone())));
        self.diagnose_all(now);
    }
}
