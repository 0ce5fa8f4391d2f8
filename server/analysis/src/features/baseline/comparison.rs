//! Tells a new finding from an old one, and from drift.
//!
//! Every score depends a little on every description, so any edit moves them all. A finding that
//! rests on a score is therefore new only when a skill that it is about has changed.

use rustc_hash::FxHashMap;

use super::past::{Change, Past};
use super::{Baseline, FindingKey, Record, blame, sorted};
use crate::library::{EntryKind, SkillId};
use crate::lint::assessment::Assessment;
use crate::lint::finding::Finding;
use crate::lint::rules::{Rule, RuleId, heuristics, pairs};
use crate::predict::Analysis;
use crate::predict::conflict::Band;

/// The rise from which a reworded pair is worse. Half of it is enough to enter a higher band.
const RISE: u8 = 10;

/// The first format has no descriptions, and its scores are another model's. A pair that it knows
/// is worse only when it has risen this far, into the critical band.
const RISE_SINCE_FIRST_FORMAT: u8 = 50;

pub struct Comparison<'a> {
    baseline: &'a Baseline,
    analysis: &'a Analysis,
    pasts: &'a [Past],
    records: FxHashMap<&'a FindingKey, &'a Record>,
    pairs: FxHashMap<[&'a str; 2], u8>,
}

impl<'a> Comparison<'a> {
    /// `pasts` are by id.
    pub fn new(baseline: &'a Baseline, analysis: &'a Analysis, pasts: &'a [Past]) -> Self {
        let records = baseline.findings.iter().map(|record| (&record.key, record)).collect();
        let pairs = baseline.pairs.iter().map(|pair| ([&*pair.a, &*pair.b], pair.overlap));
        Self { baseline, analysis, pasts, records, pairs: pairs.collect() }
    }

    /// Keeps the findings that are new, or that `is_wanted`, and puts each on the file that changed.
    /// Returns how many were old.
    pub fn keep_new(
        &self,
        assessments: &mut [Assessment],
        is_wanted: impl Fn(SkillId, &Finding) -> bool,
    ) -> usize {
        let mut old = 0;
        for Assessment { id, findings, .. } in assessments.iter_mut() {
            let all = findings.len();
            let mut seen = FxHashMap::<FindingKey, usize>::default();
            findings.retain(|finding| {
                let key = FindingKey::labelled(self.analysis, *id, finding, |id| self.label(id));
                let record = self.records.get(&key).copied();
                let times = *seen.entry(key).and_modify(|times| *times += 1).or_insert(1);
                is_wanted(*id, finding) || self.is_new(*id, finding, record, times)
            });
            old += all - findings.len();
        }
        blame::move_to_causes(self.analysis, self.pasts, assessments);
        old
    }

    /// `times` counts this finding among those of its file that have its key.
    fn is_new(
        &self,
        id: SkillId,
        finding: &Finding,
        record: Option<&Record>,
        times: usize,
    ) -> bool {
        if !self.can_have_changed(id, finding) {
            return false;
        }
        let pair_is_worse = || finding.rival.is_none_or(|rival| self.pair_is_worse(id, rival));
        if finding.rule == RuleId::OVERLAP {
            return pair_is_worse();
        }
        let Some(record) = record else { return true };
        if times > record.count {
            return true;
        }
        finding.severity > record.severity && (!is_among(pairs::RULES, finding) || pair_is_worse())
    }

    /// Whether the baseline could have held this finding, and something that it rests on changed.
    fn can_have_changed(&self, id: SkillId, finding: &Finding) -> bool {
        let own = self.pasts[id].change;
        let others = blame::others(finding).map(|other| self.pasts[other].change);
        let most = others.fold(own, Change::max);
        let is_known = self.baseline.knows(finding.rule);
        if self.baseline.is_first_format() {
            let is_skill = |id| self.analysis.entry(id).kind() == EntryKind::Skill;
            let knew_the_files = is_skill(id) && finding.rival.is_none_or(is_skill);
            if !is_known || !(knew_the_files || own == Change::Added) {
                return false;
            }
            if [RuleId::OVERLAP, RuleId::DUPLICATE_TRIGGER].contains(&finding.rule) {
                return true;
            }
        }
        if is_among(pairs::RULES, finding) {
            most >= Change::Reworded
        } else if is_among(heuristics::RULES, finding) || !is_known {
            own >= Change::Edited || most >= Change::Reworded
        } else {
            true
        }
    }

    /// Whether two skills overlap more than they did, through a change to one of them.
    pub fn pair_is_worse(&self, a: SkillId, b: SkillId) -> bool {
        let change = self.pasts[a].change.max(self.pasts[b].change);
        if change == Change::Added {
            return true;
        }
        let bands = &self.analysis.config().bands;
        let recorded = self.pairs.get(&sorted(self.label(a), self.label(b)));
        let then = recorded.copied().unwrap_or(bands.overlap[0]);
        let now = self.analysis.predictor().overlap(a, b);
        let rise = now.saturating_sub(then);
        if self.baseline.is_first_format() {
            return rise >= RISE_SINCE_FIRST_FORMAT && Band::of(now, bands) == Band::Critical;
        }
        let is_higher_band = Band::of(now, bands) > Band::of(then, bands);
        change == Change::Reworded && rise >= if is_higher_band { RISE / 2 } else { RISE }
    }

    fn label(&self, id: SkillId) -> &'a str {
        &self.pasts[id].label
    }
}

fn is_among(rules: &[&Rule], finding: &Finding) -> bool {
    rules.iter().any(|rule| rule.id == finding.rule)
}
