use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{excerpt, hooks, offer, outcomes, set};
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::hosts::parsing::{self, FieldSpec, Kind, Type};
use crate::hosts::{Host, HostSet};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::frontmatter::{Field, Value};
use crate::syntax::reading::Refusal;

impl RuleId {
    pub const INVALID_FIELD: Self = Self("invalid-field");
}

pub static RULE: Rule = Rule {
    id: RuleId::INVALID_FIELD,
    summary: "A field has the wrong type or value, or passes its limit",
    severity: "high; low where the host doesn't care",
    page: "\
A host can't use a field whose value it doesn't understand, and seldom says so. YAML can change a \
value's type unasked: text in square brackets is a list, and an indented line with a colon in it \
is a map.

```yaml
description: [Looks up tide times]   # a list, not text
disable-model-invocation: always     # true or false
effort: extreme                      # low, medium, high, xhigh or max
```

`compatibility` has at most 500 characters, and an upload refuses XML tags in a description. \
The fixes quote text that YAML misread, or correct a near miss.

In `hooks`, an event holds a list of matchers, and a matcher holds a list of hooks. Claude Code \
ignores a malformed one. Under `PreToolUse` or `PermissionRequest` it drops all of the skill's hooks, \
and its `allowed-tools` too.

```yaml
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:   # often left out
        - type: command
          command: ./check.sh
```",
    failure: None,
    identity: Identity::Field,
    needs_file: false,
    check,
    fix,
};

fn known<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'a Field, &'static FieldSpec)> {
    let frontmatter = &cx.skill.frontmatter;
    let problem = frontmatter.problem.as_ref().map(|problem| problem.span.start);
    let sound = move |field: &&Field| !problem.is_some_and(|at| field.value_span.contains(&at));
    frontmatter
        .fields
        .iter()
        .filter(sound)
        .filter_map(|field| Some((field, parsing::field(&field.key)?)))
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    known(cx)
        .filter_map(|(field, spec)| {
            let fault = refused_type(cx, field).or_else(|| wrong_value(cx, field, spec));
            fault.or_else(|| lesser_fault(cx, field, spec))
        })
        .chain(hooks::check(cx))
        .collect()
}

/// A value of a type for which one of the skill's hosts skips the whole skill.
fn refused_type(cx: &Context<'_>, field: &Field) -> Option<Finding> {
    let is_refused =
        |host| matches!(cx.skill.read_by(host), Err(Refusal::WrongType(key)) if key == field.key);
    let hosts = cx.hosts().filter(is_refused);
    let actual = match cx.skill.frontmatter.type_of(&field.key) {
        _ if hosts.is_empty() => return None,
        // An empty name or description has a rule of its own.
        Type::Null if matches!(&*field.key, "name" | "description") => return None,
        Type::Null | Type::Absent => "empty",
        Type::Text => "text",
        Type::Number => "a number",
        Type::Boolean => "true or false",
        Type::List | Type::Other => "a list",
        Type::Map => "a map",
    };
    let wanted = match parsing::field(&field.key)?.kind {
        Kind::Flag => "`true` or `false`, with no quotes",
        Kind::Map => "a map of keys and values",
        _ => "text",
    };
    let message = format!(
        "`{}` must be {wanted}, but YAML reads this as {actual}. {} will skip the skill.",
        field.key,
        outcomes::names(hosts)
    );
    Some(Finding::new(Severity::High, field.value_span.clone(), message))
}

/// What the value must be, if it isn't.
fn expectation(value: &Value, spec: &FieldSpec) -> Option<String> {
    let must = match (spec.kind, value) {
        (_, Value::Null) | (Kind::Map, Value::Map(_)) | (Kind::TextOrList, Value::List(_)) => {
            return None;
        }
        (Kind::Flag, Value::Scalar(it)) if it.flag().is_some() => return None,
        (Kind::OneOf(values), Value::Scalar(it)) if values.contains(&it.text.as_str()) => {
            return None;
        }
        (Kind::Flag | Kind::OneOf(_), _) => {
            spec.values().iter().map(|it| format!("`{it}`")).join(" or ")
        }
        (Kind::Map, _) => "a map of keys and values".into(),
        (_, Value::List(_)) => "text, but YAML reads this as a list".into(),
        (_, Value::Map(_)) => "text, but YAML reads this as a map".into(),
        (_, Value::Scalar(it)) => {
            // The name and the description have rules of their own.
            if matches!(spec.key, "name" | "description") {
                return None;
            }
            let limit = spec.limit?;
            let length = Some(it.text.chars().count()).filter(|&length| length > limit)?;
            format!("at most {limit} characters, but has {length}")
        }
    };
    Some(must)
}

fn wrong_value(cx: &Context<'_>, field: &Field, spec: &FieldSpec) -> Option<Finding> {
    let must = expectation(&field.value, spec)?;
    let readers =
        if cx.hosts().is_empty() { spec.read_by } else { spec.read_by.intersection(cx.hosts()) };
    let (severity, effect) = if readers.contains(Host::Spec) {
        (Severity::High, "That breaks the Agent Skills spec".to_owned())
    } else if !readers.is_empty() {
        (Severity::High, format!("{} can't use it", outcomes::names(readers)))
    } else if spec.read_by.contains(Host::Spec) {
        (
            Severity::Low,
            format!(
                "That breaks the Agent Skills spec, though {} won't read it",
                outcomes::names(cx.hosts())
            ),
        )
    } else {
        return None;
    };
    Some(Finding::new(
        severity,
        field.value_span.clone(),
        format!("`{}` must be {must}. {effect}.", spec.key),
    ))
}

/// A fault in a value of the right type.
fn lesser_fault(cx: &Context<'_>, field: &Field, spec: &FieldSpec) -> Option<Finding> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?[A-Za-z][^<>]*>").unwrap());
    let strict = |hosts: HostSet| hosts.iter().any(|host| host.table().validates);
    let (severity, span, message) = match (spec.key, &field.value) {
        ("description", Value::Scalar(text)) => {
            let host = cx.hosts().iter().find(|host| host.table().upload.is_some())?;
            let message = format!("{host} will reject a description that holds an XML tag.");
            (Severity::High, text.file_span(TAG.find(&text.text)?.range()), message)
        }
        ("allowed-tools", Value::List(_)) if strict(cx.hosts()) => {
            let message = "The Agent Skills spec wants `allowed-tools` on one line, with spaces between them.";
            (Severity::Medium, field.key_span.clone(), message.to_owned())
        }
        ("metadata", Value::Map(entries)) if strict(cx.hosts()) => {
            let nested =
                entries.iter().find(|it| matches!(it.value, Value::List(_) | Value::Map(_)))?;
            let key = excerpt(&nested.key);
            let message = format!(
                "The Agent Skills spec allows only text in `metadata`, and `{key}` is not text."
            );
            (Severity::Low, nested.key_span.clone(), message)
        }
        ("agent" | "background", Value::Scalar(_))
            if cx.hosts().intersects(spec.read_by)
                && cx.skill.frontmatter.field("context").is_none() =>
        {
            let message = format!(
                "{} will ignore `{}` without `context: fork`.",
                outcomes::names(spec.read_by),
                spec.key
            );
            (Severity::Low, field.key_span.clone(), message)
        }
        _ => return None,
    };
    Some(Finding::new(severity, span, message))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let Some((field, spec)) = known(cx).find(|(field, _)| field.value_span == finding.span) else {
        return hooks::fix(cx, finding);
    };
    let written = &cx.skill.source.head()[field.value_span.clone()];
    match (&field.value, spec.kind) {
        (Value::List(_) | Value::Map(_), Kind::Prose) => {
            let text = written.split_whitespace().join(" ");
            offer(cx, false, "Quote the value", set(cx, spec.key, &text))
        }
        (Value::List(_), _) if spec.key == "argument-hint" && written.starts_with('[') => {
            offer(cx, true, "Quote the value", set(cx, spec.key, written))
        }
        (Value::Scalar(said), Kind::Flag) if said.flag().is_some() => {
            let value = (said.flag() == Some(true)).to_string();
            let title = format!("Change to `{value}`");
            offer(cx, true, title, Some(Edit::replace(field.value_span.clone(), value)))
        }
        (Value::Scalar(said), _) if said.text.len() < 20 => {
            let near = |value: &&&str| {
                crate::base::prose::edit_distance(value, &said.text.to_lowercase(), 1).is_some()
            };
            let Some(value) = spec.values().iter().find(near) else { return Vec::new() };
            let edit = Edit::replace(field.value_span.clone(), *value);
            offer(cx, false, format!("Change to `{value}`"), Some(edit))
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeAi, ClaudeCode, Codex};

    #[test]
    fn what_some_host_reads_is_accepted() {
        let text =
            with("allowed-tools:\n  - Read\nargument-hint: [file]\nuser-invocable: no\nlicense:");
        assert_eq!(found(&text, &[]), "");
        assert_eq!(found(&text, &[ClaudeCode]), "");
    }

    #[test]
    fn a_wrong_value_is_loud_where_it_is_read() {
        assert_eq!(found(&with("user-invocable: never"), &[]), "invalid-field high never");
        assert_eq!(found(&with("effort: extreme"), &[ClaudeCode]), "invalid-field high extreme");
        assert_eq!(found(&with("effort: extreme"), &[Codex]), "unknown-field low effort");
        let long = "é".repeat(501);
        let text = with(&format!("compatibility: {long}"));
        assert_eq!(found(&text, &[]), format!("invalid-field high {long}"));
        assert_eq!(found(&text, &[ClaudeCode]), format!("invalid-field low {long}"));
    }

    #[test]
    fn a_description_that_yaml_misreads_is_not_also_missing() {
        let text = described("\n  Reads tide tables for a harbour. Use when: sailing.");
        assert_eq!(
            found(&text, &[]),
            "invalid-field high Reads tide tables for a harbour. Use when: sailing."
        );
        let quoted = described("\n  \"Reads tide tables for a harbour. Use when: sailing.\"");
        assert_eq!(fixed(&RULE, &text, &[]), (quoted, false));
    }

    #[test]
    fn a_type_that_costs_the_whole_skill_is_mended() {
        for (wrong, right) in [
            ("argument-hint: [month]", "argument-hint: \"[month]\""),
            ("user-invocable: no", "user-invocable: false"),
        ] {
            assert_eq!(fixed(&RULE, &with(wrong), &[Host::CopilotCli]), (with(right), true));
        }
    }

    #[test]
    fn a_near_miss_is_corrected() {
        assert_eq!(
            fixed(&RULE, &with("user-invocable: flase"), &[]).0,
            with("user-invocable: false")
        );
    }

    #[test]
    fn lesser_faults_depend_on_the_host() {
        let tagged = described("Wraps each tide time in a <time> element for a web page.");
        assert_eq!(found(&tagged, &[ClaudeAi]), "invalid-field high <time>");
        assert_eq!(found(&tagged, &[]), "");
        assert_eq!(found(&with("metadata:\n  tags: [a]"), &[ClaudeAi]), "invalid-field low tags");
        assert_eq!(found(&with("metadata:\n  tags: [a]"), &[]), "");
        assert_eq!(found(&with("agent: Explore"), &[ClaudeCode]), "invalid-field low agent");
    }
}
