//! A record of a library's findings, so that only new ones fail a check.
//!
//! It holds no line, path or message: those change with edits that leave the finding as it was.

mod blame;
mod comparison;
mod key;
pub(super) mod past;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(super) use self::comparison::Comparison;
pub use self::key::FindingKey;
use self::past::SkillRecord;
use crate::base::severity::Severity;
use crate::library::SkillId;
use crate::lint::assessment::Assessment;
use crate::lint::rules::{self, RuleId};
use crate::predict::Analysis;

/// The rules of the release that wrote the first format, which doesn't list them.
const FIRST_RULES: &str = "overlap duplicate-trigger no-boundary keyword-coverage specificity \
    negative-gap first-response trigger-coverage description-length vague-description \
    generic-trigger triggers-in-body unknown-handoff broken-reference missing-frontmatter \
    missing-description invalid-yaml truncated-value missing-name invalid-name name-mismatch \
    invalid-field unknown-field description-too-long description-too-short byte-order-mark \
    unreadable body-too-long duplicate-name file-name not-discovered listing-budget";

#[derive(Deserialize)]
pub struct Baseline {
    version: u32,
    /// Whether it was made with the embedding model.
    pub semantic: bool,
    /// The rules that its release had.
    #[serde(default = "first_rules")]
    rules: Vec<String>,
    #[serde(default)]
    skills: Vec<SkillRecord>,
    findings: Vec<Record>,
    pairs: Vec<Pair>,
}

fn first_rules() -> Vec<String> {
    FIRST_RULES.split(' ').map(str::to_owned).collect()
}

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    key: FindingKey,
    severity: Severity,
    /// The most times that one file has it.
    count: usize,
}

/// Every pair past the pass band is kept, since mending one rival of a skill shows its sixth.
#[derive(Serialize, Deserialize)]
struct Pair {
    a: String,
    b: String,
    overlap: u8,
}

impl Baseline {
    /// The newest format that this release reads, and the one that it writes.
    pub const VERSION: u32 = 2;

    pub fn of(analysis: &Analysis, assessments: &[Assessment]) -> Self {
        let skills = analysis.checked_ids().map(|id| SkillRecord::of(analysis, id));
        Self {
            skills: skills.sorted().dedup().collect(),
            ..Self::labelled(analysis, assessments, |id| key::label(analysis, id))
        }
    }

    /// The findings and pairs alone, with each skill called by `label`.
    pub(super) fn labelled<'a>(
        analysis: &Analysis,
        assessments: &[Assessment],
        label: impl Fn(SkillId) -> &'a str,
    ) -> Self {
        let mut findings = BTreeMap::<FindingKey, (Severity, usize)>::new();
        let mut pairs = BTreeMap::<[&str; 2], u8>::new();
        for Assessment { id, findings: found, rivals, .. } in assessments {
            let single = found.iter().filter(|finding| finding.rule != RuleId::OVERLAP);
            let key = |finding: &&_| FindingKey::labelled(analysis, *id, finding, &label);
            for (key, same) in single.into_group_map_by(key) {
                let (severity, count) = findings.entry(key).or_insert((Severity::Low, 0));
                // Findings come worst first.
                *severity = same[0].severity.max(*severity);
                *count = same.len().max(*count);
            }
            // When the verdict on a pair goes stale, its prediction comes back, and is no news.
            let judged = analysis.judged_rivals(*id).map(|(rival, _)| rival);
            let predicted = judged.map(|rival| (rival, analysis.local().overlap(*id, rival)));
            for (rival, overlap) in rivals.iter().copied().chain(predicted) {
                if overlap > analysis.config().bands.overlap[0] {
                    let worst = pairs.entry(sorted(label(*id), label(rival))).or_default();
                    *worst = overlap.max(*worst);
                }
            }
        }
        let record = |(key, (severity, count))| Record { key, severity, count };
        let pair = |([a, b], overlap): ([&str; 2], u8)| Pair { a: a.into(), b: b.into(), overlap };
        Self {
            version: Self::VERSION,
            semantic: analysis.embedder().available(),
            rules: rules::all().map(|rule| rule.id.to_string()).sorted().collect(),
            skills: Vec::new(),
            findings: findings.into_iter().map(record).collect(),
            pairs: pairs.into_iter().map(pair).collect(),
        }
    }

    /// The first format can't tell a reworded skill from an unchanged one.
    pub fn is_first_format(&self) -> bool {
        self.version == 1
    }

    fn knows(&self, rule: RuleId) -> bool {
        self.rules.iter().any(|known| known == rule.as_str())
    }

    /// How many findings it records, and how many pairs.
    pub fn size(&self) -> (usize, usize) {
        (self.findings.len(), self.pairs.len())
    }

    /// One record a line, in order, so that the file's diffs can be reviewed and merged.
    pub fn to_json(&self) -> serde_json::Result<String> {
        fn list(records: &[impl Serialize]) -> serde_json::Result<String> {
            let lines: Vec<String> = records.iter().map(serde_json::to_string).try_collect()?;
            Ok(format!("[{}\n  ]", lines.iter().map(|line| format!("\n    {line}")).join(",")))
        }
        let fields = [
            ("version", self.version.to_string()),
            ("semantic", self.semantic.to_string()),
            ("rules", serde_json::to_string(&self.rules)?),
            ("skills", list(&self.skills)?),
            ("findings", list(&self.findings)?),
            ("pairs", list(&self.pairs)?),
        ];
        let mut lines = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}"));
        Ok(format!("{{\n{}\n}}\n", lines.join(",\n")))
    }

    /// Keeps only the new findings, each on the file that changed, and says how many were old.
    pub fn leave_out(&self, analysis: &Analysis, assessments: &mut [Assessment]) -> usize {
        let pasts = if self.is_first_format() {
            let in_pairs = self.pairs.iter().flat_map(|pair| [&*pair.a, &*pair.b]);
            let names = self.findings.iter().map(|record| &*record.key.skill).chain(in_pairs);
            past::from_names(analysis, &names.collect())
        } else {
            past::from_records(analysis, &self.skills)
        };
        Comparison::new(self, analysis, &pasts).keep_new(assessments, |_, _| false)
    }
}

fn sorted<'a>(a: &'a str, b: &'a str) -> [&'a str; 2] {
    [a.min(b), a.max(b)]
}
