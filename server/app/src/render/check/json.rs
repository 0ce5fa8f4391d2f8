//! The JSON of `check`.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use skill_analysis::{
    Analysis, Assessment, Band, Class, Conflict, EntryKind, Evidence, Finding, Heuristics, Level,
    Mode, RuleId, Severity, Shape, SkillId, rounded,
};

use super::shown::meets_installed;
use crate::io::output::JSON_VERSION;
use crate::io::project::{Project, Range};
use crate::render::changes::Since;

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    semantic: bool,
    skills: Vec<Skill<'a>>,
    pairs: Vec<Pair<'a>>,
    diagnostics: Vec<Diagnostic<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Since<'a>>,
}

#[derive(Serialize)]
struct Skill<'a> {
    path: &'a str,
    name: &'a str,
    description: Option<&'a str>,
    /// The copy that stands for this one, where that is another file.
    #[serde(skip_serializing_if = "Option::is_none")]
    copy_of: Option<&'a str>,
    triggers: Vec<&'a str>,
    exclusions: Vec<&'a str>,
    handoffs: Vec<&'a str>,
    health: u32,
    tests: Option<&'a Heuristics>,
    risks: BTreeMap<Mode, Level>,
}

#[derive(Serialize)]
pub struct Pair<'a> {
    pub a: &'a str,
    pub b: &'a str,
    pub overlap: u8,
    pub evidence: Evidence,
    pub band: Band,
    pub class: Option<Class>,
    pub collision: f64,
    pub collision_band: Severity,
    collision_parts: CollisionParts,
    pub shape: Option<Shape>,
    pub request: Option<String>,
    pub phrases: Option<[String; 2]>,
    pub shared_triggers: Vec<String>,
    pub shared_keywords: Vec<String>,
}

#[derive(Serialize)]
struct CollisionParts {
    cosine: f64,
    triggers: f64,
    keywords: f64,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    path: &'a str,
    /// The file that `range` is in, where that is a list and so not `path`.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    rule: RuleId,
    severity: Severity,
    message: &'a str,
    range: Range,
    related: Vec<Related<'a>>,
    /// It is between one of the workspace's skills and one of the user's installed ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    installed: bool,
}

#[derive(Serialize)]
struct Related<'a> {
    path: &'a str,
    message: &'a str,
    range: Range,
}

impl<'a> Report<'a> {
    pub fn new(project: &'a Project, assessments: &'a [Assessment]) -> Self {
        let analysis = &project.analysis;
        let diagnostics = assessments.par_iter().flat_map_iter(|assessment| {
            assessment
                .findings
                .iter()
                .map(|finding| Diagnostic::new(project, assessment.id, finding))
        });
        let skills =
            assessments.iter().filter(|it| analysis.entry(it.id).kind() == EntryKind::Skill);
        Self {
            version: JSON_VERSION,
            semantic: project.semantic(),
            skills: skills.map(|assessment| Skill::new(analysis, assessment)).collect(),
            pairs: conflicts(analysis, assessments)
                .into_iter()
                .map(|conflict| Pair::new(analysis, conflict))
                .collect(),
            diagnostics: diagnostics.collect(),
            since: None,
        }
    }

    pub fn since(self, since: Since<'a>) -> Self {
        Self { since: Some(since), ..self }
    }
}

/// Each pair past the pass band, worst first, and once however many copies it has.
pub fn conflicts(analysis: &Analysis, assessments: &[Assessment]) -> Vec<Conflict> {
    let pairs = assessments.iter().flat_map(|assessment| {
        assessment
            .rivals
            .iter()
            .map(|&(rival, _)| (assessment.id.min(rival), assessment.id.max(rival)))
    });
    let group = |id| analysis.standing_copy(id);
    let pairs: Vec<(SkillId, SkillId)> = pairs
        .sorted_by_key(|&(a, b)| (group(a) != a, group(b) != b))
        .unique_by(|&(a, b)| (group(a).min(group(b)), group(a).max(group(b))))
        .collect();
    let mut conflicts: Vec<Conflict> =
        pairs.into_par_iter().map(|(a, b)| Conflict::new(analysis, a, b)).collect();
    conflicts.sort_by_key(|conflict| (u8::MAX - conflict.pair.overlap, conflict.a, conflict.b));
    conflicts
}

impl<'a> Skill<'a> {
    fn new(analysis: &'a Analysis, assessment: &'a Assessment) -> Self {
        let entry = analysis.entry(assessment.id);
        let standing = analysis.standing_copy(assessment.id);
        let parts = &entry.skill.parts;
        let risks = assessment.details.as_deref().into_iter().flat_map(|(_, risks)| risks);
        Self {
            path: &entry.path,
            name: &entry.skill.name,
            description: entry.skill.description(),
            copy_of: (standing != assessment.id).then(|| analysis.entry(standing).path.as_str()),
            triggers: parts.triggers.iter().map(|trigger| trigger.text.as_str()).collect(),
            exclusions: parts.exclusions.iter().map(|exclusion| exclusion.text.as_str()).collect(),
            handoffs: parts
                .handoffs
                .iter()
                .filter(|handoff| {
                    handoff.certain || analysis.resolve(assessment.id, &handoff.target).is_some()
                })
                .map(|handoff| handoff.target.as_str())
                .collect(),
            health: assessment.health,
            tests: assessment.details.as_deref().map(|(tests, _)| tests),
            risks: risks.map(|risk| (risk.mode, risk.level)).collect(),
        }
    }
}

impl<'a> Pair<'a> {
    pub fn new(analysis: &'a Analysis, conflict: Conflict) -> Self {
        let collision = &conflict.pair.collision;
        Self {
            a: &analysis.entry(conflict.a).path,
            b: &analysis.entry(conflict.b).path,
            overlap: conflict.pair.overlap,
            evidence: conflict.pair.evidence,
            band: conflict.band,
            class: conflict.class,
            collision: rounded(collision.score),
            collision_band: conflict.collision_band,
            collision_parts: CollisionParts {
                cosine: rounded(collision.cosine),
                triggers: rounded(collision.triggers),
                keywords: rounded(collision.keywords),
            },
            shape: conflict.pair.shape,
            request: conflict.pair.request,
            phrases: conflict.pair.phrases.map(|phrases| phrases.map(|phrase| phrase.text)),
            shared_triggers: conflict.pair.shared_triggers,
            shared_keywords: conflict.pair.shared_keywords,
        }
    }
}

impl<'a> Diagnostic<'a> {
    fn new(project: &'a Project, id: SkillId, finding: &'a Finding) -> Self {
        let analysis = &project.analysis;
        let related = finding.related.iter().map(|related| Related {
            path: &analysis.entry(related.skill).path,
            message: &related.message,
            range: project.range(related.skill, &related.span),
        });
        Self {
            path: &analysis.entry(id).path,
            file: Some(project.file(id)).filter(|&file| file != analysis.entry(id).path),
            rule: finding.rule,
            severity: finding.severity,
            message: &finding.message,
            range: project.range(id, &finding.span),
            related: related.collect(),
            installed: meets_installed(analysis, id, finding),
        }
    }
}
