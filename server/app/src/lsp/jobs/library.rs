//! The jobs that build and score the library.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use skill_analysis::{Analysis, Context, Embedder, RIVALS_SHOWN, SkillId};
use tokio_util::sync::CancellationToken;

use super::Outcome;
use crate::lsp::documents::Open;
use crate::lsp::features::diagnostics;
use crate::lsp::features::status::Score;
use crate::lsp::outbox::Publication;
use crate::lsp::snapshot::{Ids, Snapshot};

pub struct Diagnosed {
    pub publication: Publication,
    /// The versions that this answers: several, where a burst of edits was merged.
    pub versions: Vec<i32>,
}

pub fn diagnose(snapshot: &Snapshot, open: &Arc<Open>, versions: Vec<i32>) -> Outcome {
    let found = diagnostics::of_document(snapshot, open);
    let publication = Publication::new(open.uri.clone(), Some(open.version), found);
    Outcome::Diagnosed(Diagnosed { publication, versions })
}

/// One skill's results.
pub struct Scored {
    pub id: SkillId,
    /// For its files as they are while closed. Open ones are left to [`diagnose`].
    pub publications: Vec<Publication>,
    pub score: Option<Score>,
}

/// `None` if it was cancelled.
fn score(snapshot: &Snapshot, ids: &[SkillId], cancel: &CancellationToken) -> Option<Vec<Scored>> {
    let score = |&id: &SkillId| {
        if cancel.is_cancelled() {
            return None;
        }
        if snapshot.analysis.entry(id).place.read_only {
            return Some(Scored { id, publications: Vec::new(), score: None });
        }
        let snapshot = snapshot.for_skill(id);
        let findings = snapshot.analysis.findings(id);
        let publications = diagnostics::of_closed(&snapshot, id, &findings);
        Some(Scored { id, publications, score: Score::of(&snapshot.analysis, id, &findings) })
    };
    ids.par_iter().map(score).collect()
}

pub fn rescore(snapshot: &Snapshot, ids: &[SkillId], cancel: &CancellationToken) -> Outcome {
    score(snapshot, ids, cancel).map_or(Outcome::Cancelled, Outcome::Rescored)
}

/// Scores the skills whose findings the edits most likely changed: their rivals before and after,
/// and those whose trigger tests are open. The rescore that follows catches any other.
pub fn rivals(
    snapshot: &Snapshot,
    before: &Analysis,
    edited: &[SkillId],
    cancel: &CancellationToken,
) -> Outcome {
    let tests = snapshot.open.iter().filter(|open| !open.is_skill);
    let mut ids = tests.filter_map(|open| snapshot.owner(open)).collect_vec();
    for &id in edited {
        if snapshot.open.iter().all(|open| open.file != snapshot.analysis.entry(id).file) {
            ids.push(id);
        }
        ids.extend(rivals_of(before, id));
        ids.extend(rivals_of(&snapshot.analysis, id));
    }
    let ids = ids.into_iter().unique().collect_vec();
    // One at a time, to leave the other cores to the next keystroke.
    let scored = ids.chunks(1).map(|id| score(snapshot, id, cancel)?.pop());
    scored.collect::<Option<_>>().map_or(Outcome::Cancelled, Outcome::Rivals)
}

fn rivals_of(analysis: &Analysis, id: SkillId) -> Vec<SkillId> {
    let pass = analysis.config().bands.overlap[0];
    let rivals = analysis.predictor().rivals(id).into_iter();
    let close = rivals.filter(|(_, overlap)| *overlap > pass).map(|(rival, _)| rival);
    let keys = analysis.trigger_keys(id).iter();
    close.chain(keys.flat_map(|key| analysis.claimants(id, key).take(RIVALS_SHOWN))).collect()
}

/// What the last library is good for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reuse {
    /// The model has changed.
    Nothing,
    /// The settings have changed, or edits were laid over it.
    Fingerprints,
    /// All of it, if the skills are the same.
    Everything,
}

pub struct Rebuilt {
    pub analysis: Analysis,
    pub ids: Ids,
    /// The skills that a slow model has yet to embed, open ones first.
    pub unembedded: Vec<SkillId>,
}

pub fn rebuild(snapshot: &Snapshot, reuse: Reuse, embedder: Arc<dyn Embedder>) -> Outcome {
    let last = &snapshot.analysis;
    let entries = snapshot.workspace.entries();
    if reuse == Reuse::Everything && last.ids().map(|id| last.entry(id)).eq(&entries) {
        return Outcome::Rebuilt(None);
    }
    let config = snapshot.settings.config.clone();
    let analysis = match reuse {
        Reuse::Nothing => Analysis::new(entries, config, embedder),
        Reuse::Fingerprints | Reuse::Everything => last.rebuilt(entries, config, embedder),
    };
    let analysis = analysis.with_verdicts(snapshot.settings.verdicts.clone());
    let ids: Ids = analysis.ids().map(|id| (analysis.entry(id).file.clone(), id)).collect();
    let open = snapshot.open.iter().filter_map(|open| ids.get(&open.entry.as_ref()?.file).copied());
    let all = open.chain(analysis.ids()).unique();
    let unembedded = all.filter(|&id| !analysis.has_vectors(id)).collect();
    Outcome::Rebuilt(Some(Rebuilt { analysis, ids, unembedded }))
}

/// Puts these skills' vectors in a slow model's cache, for the next rebuild.
pub fn embed(snapshot: &Snapshot, ids: &[SkillId]) -> Outcome {
    snapshot.analysis.fetch_vectors(ids, &*snapshot.computing);
    Outcome::Embedded
}

/// Puts in a slow model's cache what the open documents' diagnostics, hovers and fixes will ask for.
pub fn warm(snapshot: Snapshot, cancel: &CancellationToken) -> Outcome {
    let mut snapshot = snapshot.with_model();
    let ids = snapshot.open_ids();
    let unchanged = ids.iter().map(|&id| (id, snapshot.analysis.entry(id).clone())).collect_vec();
    snapshot.analysis = snapshot.analysis.with(unchanged);
    for open in snapshot.open.iter().rev().take_while(|_| !cancel.is_cancelled()) {
        diagnostics::of_document(&snapshot, open);
    }
    if let Some(&id) = ids.first() {
        let cx = Context::new(&snapshot.analysis, id);
        let triggers = cx.skill.parts.triggers.iter().take(64);
        snapshot.computing.embed(&triggers.map(|trigger| trigger.text.as_str()).collect_vec());
        for finding in cx.findings().iter().take_while(|_| !cancel.is_cancelled()) {
            cx.fixes(finding);
        }
    }
    if cancel.is_cancelled() { Outcome::Cancelled } else { Outcome::Warmed }
}
