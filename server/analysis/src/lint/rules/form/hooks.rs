//! The part of `invalid-field` that reads inside `hooks`: events, their matchers, and their hooks.

use itertools::Itertools;

use super::{excerpt, offer, outcomes};
use crate::base::prose::edit_distance;
use crate::base::severity::Severity;
use crate::base::span::{Edit, Span};
use crate::hosts::HostSet;
use crate::hosts::hooks::{EVENTS, GUARD_EVENTS, TYPES};
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::syntax::frontmatter::{Field, Item, Value};

struct Fault {
    span: Span,
    /// A sentence on what is wrong.
    cause: String,
    fix: Option<(String, Edit)>,
}

impl Fault {
    fn new(span: &Span, cause: impl Into<String>) -> Self {
        Self { span: span.clone(), cause: cause.into(), fix: None }
    }
}

pub fn check(cx: &Context<'_>) -> Vec<Finding> {
    let hosts = if cx.hosts().is_empty() { HostSet::ALL } else { cx.hosts() };
    let readers = hosts.filter(|host| host.reads("hooks"));
    if readers.is_empty() {
        return Vec::new();
    }
    let findings = faults(cx).into_iter().map(|(event, fault)| {
        let loss = if GUARD_EVENTS.contains(&event) {
            "load the skill with no hooks and no `allowed-tools`"
        } else {
            "ignore it"
        };
        // An unknown event may be one that a newer release has.
        let is_sure = EVENTS.contains(&event) || fault.fix.is_some();
        let severity = if is_sure { Severity::High } else { Severity::Medium };
        let message = format!("{} {} will {loss}.", fault.cause, outcomes::names(readers));
        Finding::new(severity, fault.span, message)
    });
    findings.collect()
}

/// A fix makes a hook start to run, so it waits for the author.
pub fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let fault = faults(cx).into_iter().find(|(_, fault)| fault.span == finding.span);
    let Some((title, edit)) = fault.and_then(|(_, fault)| fault.fix) else { return Vec::new() };
    offer(cx, false, title, Some(edit))
}

/// The first fault under each event.
fn faults<'a>(cx: &Context<'a>) -> Vec<(&'a str, Fault)> {
    let frontmatter = &cx.skill.frontmatter;
    if frontmatter.problem.is_some() {
        return Vec::new();
    }
    let events = frontmatter.field("hooks").map_or(&[][..], |hooks| hooks.value.fields());
    let head = cx.skill.source.head();
    events.iter().filter_map(|event| Some((event.key.as_str(), in_event(head, event)?))).collect()
}

fn in_event(head: &str, event: &Field) -> Option<Fault> {
    if !EVENTS.contains(&event.key.as_str()) {
        return Some(unknown_event(event));
    }
    match &event.value {
        Value::Null => None,
        Value::List(matchers) => matchers.iter().find_map(|matcher| in_matcher(head, matcher)),
        _ => {
            let cause = format!("`{}` must be a list, whose items each have `hooks`.", event.key);
            Some(Fault::new(&event.key_span, cause))
        }
    }
}

fn unknown_event(event: &Field) -> Fault {
    let letters = event.key.to_lowercase().replace(['-', '_'], "");
    let meant = EVENTS.iter().find(|it| edit_distance(&it.to_lowercase(), &letters, 1).is_some());
    let fix = meant.map(|meant| {
        (format!("Change to `{meant}`"), Edit::replace(event.key_span.clone(), *meant))
    });
    let example = meant.unwrap_or(&EVENTS[0]);
    let cause = format!("`{}` is not a hook's event, as `{example}` is.", excerpt(&event.key));
    Fault { fix, ..Fault::new(&event.key_span, cause) }
}

fn in_matcher(head: &str, matcher: &Item) -> Option<Fault> {
    if let Some(pattern) = get(&matcher.value, "matcher")
        && !is_text(&pattern.value)
    {
        return Some(Fault::new(
            &pattern.key_span,
            "`matcher` must be text, such as `Edit|Write`.",
        ));
    }
    match get(&matcher.value, "hooks") {
        Some(Field { value: Value::List(hooks), .. }) => hooks.iter().find_map(in_hook),
        Some(field) => Some(Fault::new(&field.key_span, "This `hooks` must be a list.")),
        None => {
            let cause = "A hook's `type` and `command` belong in a list under `hooks`, beside any `matcher`.";
            let fix = nested(head, matcher).map(|edit| ("Move it under `hooks`".to_owned(), edit));
            Some(Fault { fix, ..Fault::new(&opening(matcher), cause) })
        }
    }
}

fn in_hook(hook: &Item) -> Option<Fault> {
    let kind = get(&hook.value, "type").and_then(|field| field.value.scalar());
    let Some((kind, needed)) = TYPES.iter().find(|it| kind.is_some_and(|kind| kind.text == it.0))
    else {
        let types = TYPES.iter().map(|(kind, _)| format!("`{kind}`")).join(", ");
        return Some(Fault::new(&opening(hook), format!("A hook needs a `type`, one of {types}.")));
    };
    let has_text = |key: &str| get(&hook.value, key).is_some_and(|field| is_text(&field.value));
    if let Some(key) = needed.iter().find(|key| !has_text(key)) {
        let cause = format!("A hook of type `{kind}` needs a `{key}`, as text.");
        return Some(Fault::new(&opening(hook), cause));
    }
    let timeout = get(&hook.value, "timeout")?;
    is_text(&timeout.value)
        .then(|| Fault::new(&timeout.value_span, "`timeout` must be a number of seconds."))
}

/// The edit that moves a matcher's other fields, each on one line, into a list under `hooks`.
fn nested(head: &str, matcher: &Item) -> Option<Edit> {
    get(&matcher.value, "type")?;
    let fields = matcher.value.fields();
    let moved = if fields.first()?.key == "matcher" { &fields[1..] } else { fields };
    let span = moved.first()?.key_span.start..moved.last()?.value_span.end;
    let before = head[..span.start].rsplit('\n').next()?;
    let lines = head[span.clone()].lines().map(str::trim_start).collect_vec();
    let is_plain = before.chars().all(|c| matches!(c, ' ' | '-')) && lines.len() == moved.len();
    if !is_plain || moved.iter().any(|field| field.key == "matcher") {
        return None;
    }
    let end = if head.contains("\r\n") { "\r\n" } else { "\n" };
    let new_line = format!("{end}{}", " ".repeat(before.len()));
    let hook = lines.join(&format!("{new_line}    "));
    Some(Edit::replace(span, format!("hooks:{new_line}  - {hook}")))
}

fn get<'a>(map: &'a Value, key: &str) -> Option<&'a Field> {
    map.fields().iter().find(|field| field.key == key)
}

fn is_text(value: &Value) -> bool {
    value.scalar().is_some_and(|scalar| scalar.is_string())
}

/// An item's first key, or else all of it.
fn opening(item: &Item) -> Span {
    item.value.fields().first().map_or(&item.span, |field| &field.key_span).clone()
}

#[cfg(test)]
mod tests {
    use super::super::invalid_field::RULE;
    use super::super::testing::*;
    use crate::hosts::Host::{ClaudeCode, Codex};

    /// `tests/hosts/bodies.test.ts` puts the same lines to the real host.
    #[test]
    fn a_fault_is_what_stops_a_hook_in_the_host() {
        for line in include_str!("../../../../../../fixtures/hosts/hooks.txt").lines() {
            let (verdict, hooks) = line.split_once(' ').unwrap();
            let found = found(&with(&format!("hooks: {hooks}")), &[ClaudeCode]);
            assert_eq!(found.starts_with("invalid-field"), verdict == "fails", "{line}: {found}");
        }
    }

    #[test]
    fn the_message_says_what_is_lost() {
        let under = |event: &str| with(&format!("hooks:\n  {event}: ./check.sh"));
        assert!(message(&RULE, &under("PreToolUse"), &[]).ends_with("no `allowed-tools`."));
        assert!(message(&RULE, &under("Stop"), &[]).ends_with("will ignore it."));
        assert_eq!(found(&under("AfterTea"), &[ClaudeCode]), "invalid-field medium AfterTea");
        assert!(!found(&under("Stop"), &[Codex]).contains("invalid-field"));
    }

    #[test]
    fn fixes_nest_a_hook_and_correct_an_event() {
        let flat = "hooks:\n  Stop:\n    - matcher: a\n      type: command\n      command: b";
        let sound = "hooks:\n  Stop:\n    - matcher: a\n      hooks:\n        - type: command\n          command: b";
        assert_eq!(fixed(&RULE, &with(flat), &[ClaudeCode]), (with(sound), false));
        let [flat_alone, sound_alone] =
            [flat, sound].map(|it| with(&it.replace("matcher: a\n      ", "")));
        assert_eq!(fixed(&RULE, &flat_alone, &[ClaudeCode]).0, sound_alone);
        assert_eq!(fixed(&RULE, &with(&sound.replace("Stop", "stop")), &[]).0, with(sound));
    }
}
