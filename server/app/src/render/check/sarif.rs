//! SARIF 2.1.0, which code scanning services read.

use std::path::Path;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};
use skill_analysis::baseline::FindingKey;
use skill_analysis::{Assessment, Rule, Severity, SkillId, Span, rules};
use xxhash_rust::xxh3::xxh3_64;

use super::shown::{Shown, fold_copies};
use crate::io::output::plain;
use crate::io::project::{Project, Range};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn log(project: &Project, assessments: &[Assessment], all: bool) -> impl Serialize {
    let findings = fold_copies(&project.analysis, assessments);
    let shown = findings.iter().filter(|shown| all || shown.finding.severity > Severity::Low);
    let run = [
        (
            "tool",
            json!({"driver": {
                "name": "skill-analyzer",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules::all().map(rule).collect_vec(),
            }}),
        ),
        ("columnKind", json!("unicodeCodePoints")),
        ("properties", json!({"semantic": project.semantic()})),
        ("results", shown.map(|shown| result(project, shown)).collect()),
    ];
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = Value::Array(vec![Value::from_iter(run)]);
    log
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": format!("{}. Severity: {}.", rule.summary, rule.severity)},
        "help": {"text": rule.page, "markdown": rule.page},
    })
}

fn result(project: &Project, &Shown { id, finding, .. }: &Shown<'_>) -> Value {
    let level = match finding.severity {
        Severity::Critical => "error",
        Severity::High => "warning",
        Severity::Medium | Severity::Low => "note",
    };
    let related = finding.related.iter().enumerate().map(|(number, related)| {
        json!({
            "id": number + 1,
            "message": message(&related.message),
            "physicalLocation": location(project, related.skill, &related.span),
        })
    });
    let FindingKey { skill, rule, subject } = FindingKey::of(&project.analysis, id, finding);
    let fingerprint = format!("{:016x}", xxh3_64([skill, rule, subject].join("\n").as_bytes()));
    json!({
        "ruleId": finding.rule,
        "ruleIndex": rules::all().position(|rule| rule.id == finding.rule).map_or(-1, |at| at as i64),
        "level": level,
        "message": message(&finding.message),
        "locations": [{"physicalLocation": location(project, id, &finding.span)}],
        "relatedLocations": related.collect_vec(),
        // GitHub reads only the second.
        "partialFingerprints": {
            "skillAnalyzer/v1": fingerprint,
            "primaryLocationLineHash": fingerprint,
        },
        "properties": {"severity": finding.severity},
    })
}

/// In a message, square brackets make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let escapes = [("\\", r"\\"), ("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")];
    json!({"text": escapes.iter().fold(plain(text), |text, (from, to)| text.replace(from, to))})
}

fn location(project: &Project, id: SkillId, span: &Span) -> Value {
    let Range { start, end } = project.range(id, span);
    let file = project.file(id);
    let path = utf8_percent_encode(file, ESCAPED).to_string();
    let artifact = if Path::new(file).is_absolute() {
        // A drive's colon stays as it is.
        json!({"uri": format!("file:///{}", path.trim_start_matches('/').replacen("%3A", ":", 1))})
    } else {
        json!({"uri": path, "uriBaseId": "%SRCROOT%"})
    };
    json!({
        "artifactLocation": artifact,
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}
