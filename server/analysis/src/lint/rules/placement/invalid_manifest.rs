use crate::base::prose::clip;
use crate::base::severity::Severity;
use crate::base::span::{Edit, Span};
use crate::hosts::discovery::is_skill_file;
use crate::library::manifest::{DeclaredPath, Fault, FaultKind, Plugin};
use crate::library::{EntryKind, Manifest, ManifestKind, paths};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix, FixKind};
use crate::lint::rules::{Identity, Rule, RuleId, shelved};

impl RuleId {
    pub const INVALID_MANIFEST: Self = Self("invalid-manifest");
}

pub static RULE: Rule = Rule {
    id: RuleId::INVALID_MANIFEST,
    summary: "A plugin's or a marketplace's manifest keeps skills from loading",
    severity: "critical where the host refuses the plugin; lower for a path that leads nowhere",
    page: "\
One slip in `plugin.json` or `marketplace.json` can cost a plugin all its skills. Claude Code \
refuses a plugin for:

- JSON that isn't strictly valid, or a `name` that is missing or has a space.
- A path that doesn't start with `./`, or a folder under `agents`.
- An entry that has `\"strict\": false` and lists parts, when the plugin has a `plugin.json` too.

It ignores a path under `skills` that is a file or a glob, or that doesn't exist.

```json
{\"name\": \"sea\", \"skills\": [\"./extra/knots\"]}
```

`check --fix` adds a missing `./`. The other fixes wait for you. A manifest has no comments, so to \
silence a finding, exclude the file or use a baseline.",
    failure: None,
    identity: Identity::Phrase,
    needs_file: true,
    check,
    fix,
};

/// A finding, with the title and the new text of its fix.
struct Report {
    finding: Finding,
    fix: Option<(FixKind, String, String)>,
}

impl Report {
    fn new(severity: Severity, span: &Span, message: String) -> Self {
        Self { finding: Finding::new(severity, span.clone(), message), fix: None }
    }

    fn with_path(self, kind: FixKind, path: &str) -> Self {
        let title = format!("Change to `{}`", clip(path, 70));
        Self { fix: Some((kind, title, serde_json::Value::from(path).to_string())), ..self }
    }
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    reports(cx).into_iter().map(|report| report.finding).collect()
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let report = reports(cx).into_iter().find(|report| report.finding.span == finding.span);
    let Some((kind, title, text)) = report.and_then(|report| report.fix) else { return Vec::new() };
    let kind = if shelved::role(cx).is_some() { FixKind::Wording } else { kind };
    vec![Fix::new(kind, title, cx.id, Edit::replace(finding.span.clone(), text))]
}

fn reports(cx: &Context<'_>) -> Vec<Report> {
    if cx.entry.kind() != EntryKind::Manifest {
        return Vec::new();
    }
    let path = &cx.entry.path;
    let parse = |kind| Manifest::parse(kind, path, cx.skill.source.head());
    let Some(manifest) = ManifestKind::of(path).and_then(parse) else { return Vec::new() };
    let is_missing = |path: &String| cx.entry.missing.binary_search(path).is_ok();
    let mut reports: Vec<_> =
        manifest.faults.iter().map(|fault| refusal(&manifest, fault)).collect();
    for plugin in manifest.plugins.iter().filter(|plugin| !plugin.is_refused) {
        let name = clip(&plugin.name, 70);
        if let Some(span) = &plugin.source_span
            && is_missing(&plugin.reference(""))
        {
            let source = clip(&plugin.source, 70);
            let message = format!("`{source}` doesn't exist, so `{name}` can't be installed.");
            reports.push(Report::new(Severity::High, span, message));
        } else if let Some(span) = &plugin.claims_whole
            && !is_missing(&manifest.own_manifest(plugin))
        {
            let message = format!(
                "{} will load no skill of `{name}`: with `\"strict\": false` this entry is the whole \
                 definition, and {} is another. Set `strict` to true.",
                manifest.host,
                manifest.own_manifest(plugin)
            );
            let fix = Some((FixKind::Wording, "Set `strict` to true".into(), "true".into()));
            reports.push(Report { fix, ..Report::new(Severity::Critical, span, message) });
        } else {
            let is_missing = |path: &DeclaredPath| is_missing(&plugin.reference(&path.text));
            let ignored =
                plugin.paths().filter_map(|path| dead_end(plugin, path, is_missing(path)));
            reports.extend(ignored);
        }
    }
    reports
}

fn refusal(manifest: &Manifest, Fault { span, kind }: &Fault) -> Report {
    let host = manifest.host;
    let whole = if manifest.is_marketplace { "marketplace" } else { "plugin" };
    let report = |message| Report::new(Severity::Critical, span, message);
    match kind {
        FaultKind::NotJson(cause) => {
            report(format!("Invalid JSON: {cause}. {host} can't load the {whole}."))
        }
        FaultKind::Needs(key, what) => {
            report(format!("`{key}` must be {what}, or {host} will refuse to load the plugin."))
        }
        FaultKind::BarePath(path) => {
            let report = report(format!(
                "`{}` must start with `./`, or {host} will load no skill of the plugin.",
                clip(path, 70)
            ));
            let is_inside = !path.starts_with(['/', '~', '$']) && !path.contains([':', '\\']);
            if is_inside && !path.contains("..") {
                report.with_path(FixKind::Safe, &format!("./{path}"))
            } else {
                report
            }
        }
    }
}

/// A path that the host accepts, and loads nothing from.
fn dead_end(plugin: &Plugin, path: &DeclaredPath, is_missing: bool) -> Option<Report> {
    let shown = clip(&path.text, 70);
    let report = |message| Report::new(Severity::Medium, &path.span, message);
    let folder = paths::parent(&path.text);
    if plugin.skills.contains(path) && is_skill_file(paths::name(&path.text)) && !is_missing {
        let message =
            format!("`{shown}` is a file, so the host ignores it. Name the skill's folder.");
        return Some(report(message).with_path(FixKind::Wording, &format!("{folder}/")));
    }
    if !is_missing {
        return None;
    }
    if !path.text.contains('*') {
        // A plugin with no skills often names the usual folder all the same.
        let names_a_skill = plugin.skills.contains(path) && paths::join("", &path.text) != "skills";
        let severity = if names_a_skill { Severity::Medium } else { Severity::Low };
        let message = format!("`{shown}` doesn't exist, so nothing loads from it.");
        return Some(Report::new(severity, &path.span, message));
    }
    let report = report(format!("`{shown}` is a glob, so the host ignores it. Name a folder."));
    let folder = path.text.split('*').next().filter(|folder| folder.ends_with('/'));
    Some(match folder {
        Some(folder) => report.with_path(FixKind::Wording, folder),
        None => report,
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::base::decode::Encoding;
    use crate::library::{Entry, Place};
    use crate::predict::Analysis;
    use crate::syntax::skill::Skill;
    use crate::testing;

    fn analysis(file: &str, text: &str, missing: &[&str]) -> Analysis {
        let entry = Entry {
            skill: Arc::new(Skill::data_file(text, Encoding::Utf8)),
            place: Arc::new(Place { kind: EntryKind::Manifest, ..Place::default() }),
            missing: missing.iter().map(|&path| path.to_owned()).collect(),
            ..testing::entry(file, "", &[])
        };
        testing::analysis_of(vec![entry], Default::default())
    }

    /// Each finding as "severity underlined-text", and what its fix writes there.
    fn found(file: &str, text: &str, missing: &[&str]) -> Vec<String> {
        let analysis = analysis(file, text, missing);
        let line = |finding: &Finding| {
            let fixes = Context::new(&analysis, 0).fixes(finding);
            let fixes = fixes.iter().map(|fix| format!(" {:?} {}", fix.kind, fix.edits[0].1.text));
            let underlined = testing::underlined(&analysis, finding);
            format!("{} {underlined}{}", finding.severity, fixes.collect::<String>())
        };
        testing::findings(&RULE, &analysis).iter().map(line).collect()
    }

    const PLUGIN: &str = ".claude-plugin/plugin.json";

    #[test]
    fn only_a_host_that_checks_refuses_a_bare_path() {
        let text = r#"{"name": "sea", "skills": ["extra", "../up"]}"#;
        assert_eq!(
            found(PLUGIN, text, &[]),
            [r#"critical "extra" Safe "./extra""#, r#"critical "../up""#]
        );
        assert_eq!(found(".cursor-plugin/plugin.json", text, &[]), [""; 0]);
    }

    #[test]
    fn bad_json_and_a_bad_name_are_pointed_at() {
        assert_eq!(found(PLUGIN, "{\n  \"name\": \"é\",\n}", &[]), ["critical }"]);
        assert_eq!(found(PLUGIN, r#"{"name": "my sea"}"#, &[]), [r#"critical "name""#]);
        assert_eq!(found(PLUGIN, "", &[]), ["critical "]);
    }

    #[test]
    fn paths_that_lead_nowhere() {
        let text = r#"{"name": "sea", "skills": ["./a/SKILL.md", "./b/*", "./c", "./d"]}"#;
        assert_eq!(
            found(PLUGIN, text, &["b/*", "c"]),
            [
                r#"medium "./a/SKILL.md" Wording "./a/""#,
                r#"medium "./b/*" Wording "./b/""#,
                r#"medium "./c""#
            ]
        );
    }

    #[test]
    fn an_entry_conflicts_only_with_a_manifest_that_is_there() {
        let text = r#"{"name": "m", "owner": {}, "plugins": [
            {"name": "sea", "source": "./p", "strict": false, "skills": "./x"}]}"#;
        let found = |missing| found(".claude-plugin/marketplace.json", text, missing);
        assert_eq!(found(&[]), ["critical false Wording true"]);
        assert_eq!(found(&["p/.claude-plugin/plugin.json"]), [""; 0]);
        assert_eq!(found(&["p", "p/x"]), [r#"high "./p""#]);
    }
}
