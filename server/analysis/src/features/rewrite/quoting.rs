//! What a rewrite can do with no model: quote requests, and apply the rules' own fixes.

use super::{Change, ChangeKind};
use crate::base::prose::quote;
use crate::base::span::Edit;
use crate::library::SkillId;
use crate::library::requests::{Origin, Request};
use crate::lint::context::Context;
use crate::lint::finding::FixKind;
use crate::lint::fixes::{Quoted, exclusion, ownership, triggers};
use crate::lint::rules::RuleId;
use crate::predict::conflict::Band;
use crate::predict::{Analysis, trials};
use crate::syntax::description::edit;

/// The most times that one rule's fix is applied.
const MOST_FIXES: usize = 5;

/// A description under revision.
#[derive(Clone)]
pub(crate) struct Work {
    pub id: SkillId,
    /// With the steps so far.
    pub analysis: Analysis,
    /// The requests that it may learn from, and must not break.
    pub requests: Vec<Request>,
    pub changes: Vec<Change>,
}

impl Work {
    pub fn new(analysis: Analysis, id: SkillId, requests: Vec<Request>) -> Self {
        Self { id, analysis, requests, changes: Vec::new() }
    }

    pub fn listing(&self) -> &str {
        &self.analysis.skill(self.id).listing
    }

    pub fn context(&self) -> Context<'_> {
        let authored = self.requests.iter().filter(|request| request.origin == Origin::Authored);
        Context::with_requests(&self.analysis, self.id, authored.cloned().collect())
    }

    pub fn take(&mut self, edit: Edit, changes: impl IntoIterator<Item = Change>) {
        self.analysis = self.analysis.with_edits(&[(self.id, edit)]);
        self.changes.extend(changes);
    }

    /// Quotes a request that goes wrong, as a trigger or an exclusion, if it can be quoted.
    pub fn quote(&mut self, request: &Request) {
        let cx = self.context();
        let trial = trials::try_requests(&self.analysis, self.id, vec![request.clone()]).remove(0);
        let (quoted, kind, rule, reason) = if request.should_fire {
            let quoted = triggers::quoting(&cx, &trial);
            (
                quoted,
                ChangeKind::TriggerAdded,
                RuleId::KEYWORD_COVERAGE,
                "It should fire the skill.",
            )
        } else {
            let quoted = exclusion::quoting(&cx, &trial);
            (
                quoted,
                ChangeKind::ExclusionAdded,
                RuleId::NEGATIVE_GAP,
                "It shouldn't fire the skill.",
            )
        };
        let Some(Quoted { phrase, edit }) = quoted else { return };
        let mut reason = reason.to_owned();
        if request.origin == Origin::Authored {
            reason += " Once quoted it tests nothing, so keep a test in other words.";
        }
        self.take(edit, [Change::new(kind, phrase, rule, reason)]);
    }

    /// Applies a rule's complete fixes, each of which adds or removes triggers.
    pub fn apply_fixes(&mut self, rule: RuleId) {
        for _ in 0..MOST_FIXES {
            let cx = self.context();
            let found = rule.rule().findings(&cx).into_iter().find_map(|finding| {
                let fixes = cx.fixes(&finding);
                Some((fixes.into_iter().find(|fix| fix.kind == FixKind::Wording)?, finding))
            });
            let Some((mut fix, finding)) = found else { return };
            let (_, edit) = fix.edits.remove(0);
            let old = &cx.skill.parts.triggers;
            let new = &cx.skill.edited(&edit).parts.triggers;
            let mut changes = Vec::new();
            for (kind, from, to) in
                [(ChangeKind::TriggerRemoved, old, new), (ChangeKind::TriggerAdded, new, old)]
            {
                let differing =
                    from.iter().filter(|it| to.iter().all(|other| other.text != it.text));
                changes.extend(
                    differing.map(|it| Change::new(kind, &it.text, rule, &finding.message)),
                );
            }
            self.take(edit, changes);
        }
    }

    /// Yields to each close rival the phrase that plainly fits it better.
    pub fn yield_to_rivals(&mut self) {
        let conflicts = self.context().conflicts().to_vec();
        for conflict in conflicts.iter().filter(|conflict| conflict.band >= Band::Fail) {
            let best = ownership::choices(&self.analysis, conflict).into_iter().next();
            let Some(choice) = best.filter(|choice| choice.yielder == self.id) else { continue };
            let owner = &self.analysis.skill(choice.owner).name;
            let change = |kind, phrase: &String| {
                let reason = format!("{} fits `{owner}` better.", quote(phrase));
                Change::new(kind, phrase, RuleId::OVERLAP, reason)
            };
            let removed = choice.removed.iter().map(|it| change(ChangeKind::TriggerRemoved, it));
            let excluded = choice.phrases.iter().map(|it| change(ChangeKind::ExclusionAdded, it));
            let changes: Vec<Change> = removed.chain(excluded).collect();
            self.take(choice.edit, changes);
        }
    }

    pub fn add_first_response(&mut self) {
        let cx = self.context();
        if cx.skill.parts.first_response.is_some() {
            return;
        }
        let new = edit::add_first_response(self.listing(), &cx.skill.name);
        let Some(edit) = cx.reword(&new) else { return };
        let change = Change::new(
            ChangeKind::FirstResponseAdded,
            format!("Using the {} skill.", cx.skill.name),
            RuleId::FIRST_RESPONSE,
            "It shows when the skill has loaded.",
        );
        self.take(edit, [change]);
    }
}
