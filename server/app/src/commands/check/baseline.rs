//! A record of a library's findings, so that only new ones fail a check.
//!
//! It holds no line, path or message: those change with edits that leave the finding as it was.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use skill_analysis::assessment::Assessment;
use skill_analysis::finding::Finding;
use skill_analysis::install::SkillId;
use skill_analysis::library::Library;
use skill_analysis::prose::count;
use skill_analysis::severity::Severity;
use skill_analysis::text;

use crate::project::{Project, saved};
use crate::{files, output};

const VERSION: u32 = 1;

/// Every score depends a little on every description, so a smaller rise is no change in a pair.
const DRIFT: u8 = 10;

/// The rules whose findings in one skill are told apart by the text that they underline.
const BY_PHRASE: [&str; 4] =
    ["duplicate-trigger", "generic-trigger", "unknown-handoff", "broken-reference"];

/// Those told apart by the frontmatter field that they are in.
const BY_FIELD: [&str; 3] = ["unknown-field", "invalid-field", "truncated-value"];

const OVERLAP: &str = "overlap";

#[derive(Deserialize)]
pub struct Baseline {
    semantic: bool,
    findings: Vec<Record>,
    pairs: Vec<Pair>,
}

/// What makes a finding the same one in a later run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Identity {
    /// The skill's name. A finding about the whole library has none.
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
    identity: Identity,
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

impl Identity {
    pub fn of(library: &Library, id: SkillId, finding: &Finding) -> Self {
        let (skill, rule, span) = (library.skill(id), finding.rule, &finding.span);
        let subject = match finding.rival {
            Some(rival) if rule == OVERLAP => library.skill(rival).name.clone(),
            _ if BY_PHRASE.contains(&rule) => {
                let (start, lines) = skill.source.lines(span);
                let inside = span.start.saturating_sub(start)..span.end.saturating_sub(start);
                text::normalise(lines.get(inside).unwrap_or_default())
            }
            _ if BY_FIELD.contains(&rule) => {
                let mut fields = skill.frontmatter.fields.iter();
                let field = fields.rfind(|field| field.key_span.start <= span.start);
                field.map(|field| field.key.clone()).unwrap_or_default()
            }
            _ => String::new(),
        };
        // This one is put on whichever skill comes first.
        let skill = if rule == "listing-budget" { String::new() } else { skill.name.clone() };
        Self { skill, rule: rule.to_owned(), subject }
    }
}

impl Baseline {
    pub fn of(project: &Project, assessments: &[Assessment]) -> Self {
        let library = &project.library;
        let mut findings = BTreeMap::<Identity, (Severity, usize)>::new();
        let mut pairs = BTreeMap::<[&str; 2], u8>::new();
        for Assessment { id, findings: found, rivals, .. } in assessments {
            let single = found.iter().filter(|finding| finding.rule != OVERLAP);
            let alike = single.into_group_map_by(|finding| Identity::of(library, *id, finding));
            for (identity, same) in alike {
                // Findings come worst first.
                let (severity, count) = findings.entry(identity).or_insert((Severity::Low, 0));
                (*severity, *count) = (same[0].severity.max(*severity), same.len().max(*count));
            }
            for &(rival, overlap) in rivals {
                let worst = pairs.entry(names(library, *id, rival)).or_default();
                *worst = overlap.max(*worst);
            }
        }
        let record = |(identity, (severity, count))| Record { identity, severity, count };
        let pair = |([a, b], overlap): ([&str; 2], u8)| Pair { a: a.into(), b: b.into(), overlap };
        Self {
            semantic: project.semantic(),
            findings: findings.into_iter().map(record).collect(),
            pairs: pairs.into_iter().map(pair).collect(),
        }
    }

    pub fn read(file: &Path) -> Result<Self> {
        saved::read(file, "a baseline from `check --write-baseline`", VERSION)
    }

    /// One record a line, in order, so that the file's diffs can be reviewed and merged.
    pub fn write(&self, file: &Path) -> Result<()> {
        fn list(records: &[impl Serialize]) -> Result<String> {
            let lines: Vec<String> = records.iter().map(serde_json::to_string).try_collect()?;
            Ok(format!("[{}\n  ]", lines.iter().map(|line| format!("\n    {line}")).join(",")))
        }
        let text = format!(
            "{{\n  \"version\": {VERSION},\n  \"semantic\": {},\n  \"findings\": {},\n  \"pairs\": {}\n}}\n",
            self.semantic,
            list(&self.findings)?,
            list(&self.pairs)?,
        );
        files::write(file, text.as_bytes())?;
        output::note(format_args!(
            "recorded {} and {} in {}",
            count(self.findings.len(), "finding"),
            count(self.pairs.len(), "pair"),
            file.display()
        ));
        Ok(())
    }

    /// Drops each finding that is recorded and has grown no worse.
    pub fn leave_out(&self, project: &Project, assessments: &mut [Assessment]) {
        if self.semantic != project.semantic() {
            let [then, now] = if self.semantic { ["with", "without"] } else { ["without", "with"] };
            output::warning(format_args!(
                "the baseline was made {then} the embedding model and this run is {now} it, so \
                 old findings can look new; give both the same --semantic"
            ));
        }
        let library = &project.library;
        let records: FxHashMap<&Identity, &Record> =
            self.findings.iter().map(|record| (&record.identity, record)).collect();
        let pairs: FxHashMap<[&str; 2], u8> =
            self.pairs.iter().map(|pair| ([&*pair.a, &*pair.b], pair.overlap)).collect();

        let mut dropped = 0;
        for Assessment { id, findings, .. } in assessments {
            let (before, mut seen) = (findings.len(), FxHashMap::<Identity, usize>::default());
            findings.retain(|finding| {
                let is_steady = finding.rival.is_some_and(|rival| {
                    let recorded = pairs.get(&names(library, *id, rival));
                    let now = library.index().overlap(*id, rival);
                    recorded.is_some_and(|then| now < then.saturating_add(DRIFT))
                });
                if finding.rule == OVERLAP {
                    return !is_steady;
                }
                let identity = Identity::of(library, *id, finding);
                let Some(record) = records.get(&identity) else { return true };
                let times = *seen.entry(identity).and_modify(|times| *times += 1).or_insert(1);
                times > record.count || (finding.severity > record.severity && !is_steady)
            });
            dropped += before - findings.len();
        }
        output::note(format_args!("left out {} in the baseline", count(dropped, "finding")));
    }
}

fn names(library: &Library, a: SkillId, b: SkillId) -> [&str; 2] {
    let [a, b] = [a, b].map(|id| library.skill(id).name.as_str());
    [a.min(b), a.max(b)]
}
