//! A record of a library's findings, so that only new ones fail a check.
//!
//! It holds no line, path or message: those change with edits that leave the finding as it was.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::severity::Severity;
use crate::base::text;
use crate::library::{EntryKind, SkillId};
use crate::lint::assessment::Assessment;
use crate::lint::finding::Finding;
use crate::lint::rules::{Identity, RuleId};
use crate::predict::Analysis;

/// Every score depends a little on every description, so a smaller rise is no change in a pair.
const DRIFT: u8 = 10;

#[derive(Deserialize)]
pub struct Baseline {
    /// Whether it was made with the embedding model.
    pub semantic: bool,
    findings: Vec<Record>,
    pairs: Vec<Pair>,
}

/// What makes a finding the same one in a later run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FindingKey {
    /// The skill's name, or a manifest's path. A finding about the whole library has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub skill: String,
    pub rule: String,
    /// The rival, phrase or field.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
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

impl FindingKey {
    pub fn of(analysis: &Analysis, id: SkillId, finding: &Finding) -> Self {
        let skill = analysis.skill(id);
        let identity = finding.rule.rule().identity;
        let span = &finding.span;
        let subject = match identity {
            Identity::Skill | Identity::Library => String::new(),
            Identity::Rival => {
                finding.rival.map(|rival| analysis.skill(rival).name.clone()).unwrap_or_default()
            }
            Identity::Phrase => {
                let (start, lines) = skill.source.lines(span);
                let inside = span.start.saturating_sub(start)..span.end.saturating_sub(start);
                text::normalise(lines.get(inside).unwrap_or_default())
            }
            Identity::Field => {
                let mut fields = skill.frontmatter.fields.iter();
                let field = fields.rfind(|field| field.key_span.start <= span.start);
                field.map(|field| field.key.clone()).unwrap_or_default()
            }
        };
        let entry = analysis.entry(id);
        let skill = match identity {
            Identity::Library => String::new(),
            _ if entry.kind() == EntryKind::Manifest => entry.path.clone(),
            _ => skill.name.clone(),
        };
        Self { skill, rule: finding.rule.to_string(), subject }
    }
}

impl Baseline {
    /// The newest format that this release reads, and the one that it writes.
    pub const VERSION: u32 = 1;

    pub fn of(analysis: &Analysis, assessments: &[Assessment]) -> Self {
        let mut findings = BTreeMap::<FindingKey, (Severity, usize)>::new();
        let mut pairs = BTreeMap::<[&str; 2], u8>::new();
        for Assessment { id, findings: found, rivals, .. } in assessments {
            let single = found.iter().filter(|finding| finding.rule != RuleId::OVERLAP);
            let alike = single.into_group_map_by(|finding| FindingKey::of(analysis, *id, finding));
            for (key, same) in alike {
                // Findings come worst first.
                let (severity, count) = findings.entry(key).or_insert((Severity::Low, 0));
                (*severity, *count) = (same[0].severity.max(*severity), same.len().max(*count));
            }
            for &(rival, overlap) in rivals {
                let worst = pairs.entry(names(analysis, *id, rival)).or_default();
                *worst = overlap.max(*worst);
            }
        }
        let record = |(key, (severity, count))| Record { key, severity, count };
        let pair = |([a, b], overlap): ([&str; 2], u8)| Pair { a: a.into(), b: b.into(), overlap };
        Self {
            semantic: analysis.embedder().available(),
            findings: findings.into_iter().map(record).collect(),
            pairs: pairs.into_iter().map(pair).collect(),
        }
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
        Ok(format!(
            "{{\n  \"version\": {},\n  \"semantic\": {},\n  \"findings\": {},\n  \"pairs\": {}\n}}\n",
            Self::VERSION,
            self.semantic,
            list(&self.findings)?,
            list(&self.pairs)?,
        ))
    }

    /// Drops each finding that is recorded and has grown no worse, and says how many that was.
    pub fn leave_out(&self, analysis: &Analysis, assessments: &mut [Assessment]) -> usize {
        let records: FxHashMap<&FindingKey, &Record> =
            self.findings.iter().map(|record| (&record.key, record)).collect();
        let pairs: FxHashMap<[&str; 2], u8> =
            self.pairs.iter().map(|pair| ([&*pair.a, &*pair.b], pair.overlap)).collect();

        let mut dropped = 0;
        for Assessment { id, findings, .. } in assessments {
            let (before, mut seen) = (findings.len(), FxHashMap::<FindingKey, usize>::default());
            findings.retain(|finding| {
                let is_steady = finding.rival.is_some_and(|rival| {
                    let recorded = pairs.get(&names(analysis, *id, rival));
                    let now = analysis.predictor().overlap(*id, rival);
                    recorded.is_some_and(|then| now < then.saturating_add(DRIFT))
                });
                if finding.rule == RuleId::OVERLAP {
                    return !is_steady;
                }
                let key = FindingKey::of(analysis, *id, finding);
                let Some(record) = records.get(&key) else { return true };
                let times = *seen.entry(key).and_modify(|times| *times += 1).or_insert(1);
                times > record.count || (finding.severity > record.severity && !is_steady)
            });
            dropped += before - findings.len();
        }
        dropped
    }
}

fn names(analysis: &Analysis, a: SkillId, b: SkillId) -> [&str; 2] {
    let [a, b] = [a, b].map(|id| analysis.skill(id).name.as_str());
    [a.min(b), a.max(b)]
}
