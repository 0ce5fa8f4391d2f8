//! Fills the document from a library's assessments.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use skill_analysis::report::contests::{self, Contest};
use skill_analysis::report::{self, advice, clusters, duplicates, top_edits};
use skill_analysis::rules::heuristics::is_hint;
use skill_analysis::{Analysis, Assessment, Band, Finding, SkillId, compare, rounded};

use super::document::{
    Advice, Ambiguous, Change, Cluster, Conflict, Counts, Document, DuplicateTrigger, Heatmap,
    Merge, PairCounts, Resolution, Rewording, RuleCount, Skill, TopEdit, Totals,
};
use super::evidence;
use super::library::Library;
use crate::io::output::{self, JSON_VERSION};
use crate::render::check::json::Pair;

const TOP_EDITS: usize = 5;

impl<'a> Document<'a> {
    /// The first `resolved` conflicts get a resolution.
    pub fn new(analysis: &'a Analysis, assessments: &'a [Assessment], resolved: usize) -> Self {
        let counted = report::counted(analysis, assessments);
        let rivals = counted.iter().map(|found| (found.id, &found.rivals[..])).collect_vec();
        let contests = contests::of(analysis, &rivals);
        let clusters = clusters::of(analysis, &contests);
        let rows = clusters::order(&clusters, &contests);
        let duplicates = duplicates::of(analysis, &counted);
        let path = |id: SkillId| analysis.entry(id).path.as_str();
        let paths = |ids: &[SkillId]| ids.iter().copied().map(path).collect_vec();

        let pairs = |band| contests.iter().filter(|contest| contest.band == band).count();
        let findings = || counted.iter().flat_map(|found| &found.findings);
        let totals = Totals {
            skills: counted.len(),
            files: assessments.len(),
            findings: Counts::of(findings()),
            hints: findings().filter(|finding| is_hint(finding)).count(),
            pairs: PairCounts {
                critical: pairs(Band::Critical),
                fail: pairs(Band::Fail),
                warn: pairs(Band::Warn),
            },
            clusters: clusters.len(),
            clustered_skills: clusters.iter().map(|cluster| cluster.skills.len()).sum(),
            duplicate_triggers: duplicates.len(),
        };
        let rivals = duplicates.iter().flat_map(|found| &found.skills).chain(&rows).copied();
        let skills = skills(analysis, &counted, rivals);
        let health = report::health(analysis, counted.iter().map(|found| (found.id, found.health)));
        let top_edits =
            top_edits::of(analysis, &counted, TOP_EDITS).into_iter().map(|edit| TopEdit {
                title: edit.title,
                skills: paths(&edit.skills),
                gain: to_places(edit.gain, 3),
                health_after: to_places(edit.health_after, 2),
                findings_cleared: edit.findings_cleared,
                merge: edit.merge.map(|fate| Merge::new(analysis, fate)),
                changes: edit.changes.into_iter().map(|it| Change::new(analysis, it)).collect(),
            });
        let duplicate_triggers = duplicates.into_iter().map(|found| DuplicateTrigger {
            skills: paths(&found.skills),
            phrase: found.phrase,
            severity: found.severity,
        });
        let clusters = clusters.into_iter().map(|cluster| Cluster {
            skills: paths(&cluster.skills),
            pairs: cluster.pairs,
            worst_overlap: cluster.worst,
            keywords: cluster.keywords,
        });
        let ids = counted.iter().map(|found| found.id).collect_vec();
        let (verified, failures) = evidence::of(analysis, &ids);
        Self {
            version: JSON_VERSION,
            library: ids.first().map(|&id| Library::of(analysis.entry(id))),
            semantic: analysis.embedder().available(),
            health: to_places(health.unwrap_or_default(), 2),
            totals,
            verified,
            failures,
            comparison: None,
            top_edits: top_edits.collect(),
            conflicts: conflicts(analysis, &contests, resolved),
            duplicate_triggers: duplicate_triggers.collect(),
            clusters: clusters.collect(),
            budgets: analysis.installs().budgets(),
            rules: rule_counts(&counted),
            skills,
            heatmap: Heatmap::new(analysis, &rows, &contests),
        }
    }
}

fn conflicts<'a>(
    analysis: &'a Analysis,
    contests: &[Contest],
    resolved: usize,
) -> Vec<Conflict<'a>> {
    let verdict = |contest: &Contest| analysis.pair_verdict(contest.a, contest.b);
    let is_listed = |contest: &&Contest| contest.is_shown || verdict(contest).fresh().is_some();
    let shown = contests.iter().filter(is_listed).collect_vec();
    let bar = output::progress_bar("Trying new wording", shown.len().min(resolved));
    // The costly ones are all at the start, so they are shared out one at a time.
    let conflicts = shown.par_iter().with_max_len(1).enumerate().map(|(rank, contest)| {
        let conflict = skill_analysis::Conflict::new(analysis, contest.a, contest.b);
        let advice::Advice { action, confidence, fate, reason } =
            advice::Advice::new(analysis, &conflict);
        let merge = fate.map(|fate| Merge::new(analysis, fate));
        let resolution = (rank < resolved).then(|| Resolution::new(analysis, contest));
        bar.inc(resolution.is_some().into());
        Conflict {
            stale: verdict(contest).is_stale(),
            needs_both_plugins: conflict.needs_both_plugins,
            advice: Advice { action, confidence, reason, merge },
            resolution,
            pair: Pair::new(analysis, conflict),
        }
    });
    conflicts.collect()
}

/// The counted skills, then the rivals that are only named.
fn skills<'a>(
    analysis: &'a Analysis,
    counted: &[&'a Assessment],
    rivals: impl Iterator<Item = SkillId>,
) -> Vec<Skill<'a>> {
    let own = counted.iter().map(|&found| (found.id, Some(found)));
    let all = own.chain(rivals.map(|id| (id, None))).unique_by(|(id, _)| *id);
    let skills = all.map(|(id, assessment)| {
        let entry = analysis.entry(id);
        let found = assessment.map_or(&[][..], |it| &it.findings);
        Skill {
            path: &entry.path,
            name: &entry.skill.name,
            plugin: entry.place.plugin.as_deref(),
            health: assessment.map(|assessment| assessment.health),
            copies: analysis.installs().copies(id).len() - 1,
            findings: Counts::of(found.iter()),
            id,
            found,
        }
    });
    skills.collect()
}

/// The rules that cost health, costliest first.
fn rule_counts(counted: &[&Assessment]) -> Vec<RuleCount> {
    let findings = counted.iter().flat_map(|assessment| {
        let costly = assessment.findings.iter().filter(|finding| !is_hint(finding));
        costly.map(|finding| (finding.rule, (assessment.id, finding.severity.cost())))
    });
    let counts = findings.into_group_map().into_iter().map(|(rule, found)| RuleCount {
        rule,
        findings: found.len(),
        skills: found.iter().map(|(id, _)| id).dedup().count(),
        points: found.iter().map(|(_, cost)| cost).sum(),
    });
    counts.sorted_by_key(|count| (Reverse(count.points), count.rule)).collect()
}

fn to_places(number: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (number * scale).round() / scale
}

impl Counts {
    fn of<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut counts = [0; 4];
        findings.for_each(|finding| counts[finding.severity as usize] += 1);
        let [low, medium, high, critical] = counts;
        Self { critical, high, medium, low }
    }
}

impl<'a> Merge<'a> {
    fn new(analysis: &'a Analysis, fate: advice::Fate) -> Self {
        Self { from: &analysis.entry(fate.goes).path, into: &analysis.entry(fate.stays).path }
    }
}

impl<'a> Change<'a> {
    fn new(analysis: &'a Analysis, change: top_edits::Change) -> Self {
        Self {
            path: &analysis.entry(change.skill).path,
            lines: Rewording { before: change.before, after: change.after },
            listing: change.listing.map(|[before, after]| Rewording { before, after }),
        }
    }
}

impl<'a> Resolution<'a> {
    fn new(analysis: &'a Analysis, contest: &Contest) -> Self {
        let found = compare::Resolution::new(analysis, contest.a, contest.b);
        let edits = found.fix.iter().flat_map(|fix| &fix.edits);
        let changes = edits.map(|(id, edit)| {
            let skill = analysis.skill(*id);
            Change::new(analysis, top_edits::Change::between(*id, skill, &skill.edited(edit)))
        });
        Self {
            strategy: found.strategy,
            summary: found.advice,
            ambiguous: found.ambiguous.map(|found| Ambiguous {
                query: found.query,
                origin: found.origin,
                probabilities: found.probabilities.map(rounded),
            }),
            overlap_after: found.overlap_after,
            changes: changes.collect(),
        }
    }
}

impl<'a> Heatmap<'a> {
    fn new(analysis: &'a Analysis, rows: &[SkillId], contests: &[Contest]) -> Self {
        let row: FxHashMap<SkillId, usize> = rows.iter().copied().zip(0..).collect();
        let cells = contests.iter().map(|contest| {
            let [a, b] = [row[&contest.a], row[&contest.b]];
            (a.min(b), a.max(b), contest.overlap)
        });
        Self {
            skills: rows.iter().map(|&id| analysis.entry(id).path.as_str()).collect(),
            cells: cells.sorted_unstable().collect(),
            bands: analysis.config().bands.overlap,
        }
    }
}
