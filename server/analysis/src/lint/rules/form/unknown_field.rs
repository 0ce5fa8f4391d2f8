use itertools::Itertools;

use super::{excerpt, offer, outcomes};
use crate::base::severity::Severity;
use crate::base::span::Edit;
use crate::hosts::Host;
use crate::hosts::parsing::{self, FieldSpec, Flaw};
use crate::library::EntryKind;
use crate::lint::context::Context;
use crate::lint::finding::{Finding, Fix};
use crate::lint::rules::{Identity, Rule, RuleId};
use crate::syntax::frontmatter::{Field, Frontmatter};

impl RuleId {
    pub const UNKNOWN_FIELD: Self = Self("unknown-field");
}

pub static RULE: Rule = Rule {
    id: RuleId::UNKNOWN_FIELD,
    summary: "A field that the skill's hosts don't read",
    severity: "low; medium where it holds the only triggers; high for a misspelt field, or a host that refuses it",
    page: "\
Hosts ignore fields that they don't know, so a misspelt one silently does nothing, and trigger \
phrases under a key of your own never reach the model. An upload to claude.ai refuses any key but \
the six in the Agent Skills spec. Where nothing shows which host a skill is for, every field that \
some host reads is accepted.

```yaml
allowed_tools: Read   # meant as allowed-tools
version: \"1.2\"        # belongs under metadata
```

The fixes correct the spelling, or join an unindented line to the description that it fell out of. \
Both change what a host does, so `check --fix` leaves them to you.",
    failure: None,
    identity: Identity::Field,
    needs_file: false,
    check,
    fix,
};

/// What to do instead, for keys that authors expect to have an effect.
const ADVICE: [(&[&str], &str); 2] = [
    (
        &["trigger", "triggers", "keywords", "not_for"],
        "The model never sees it: say this in `description`.",
    ),
    (&["tools"], "A skill's tools go in `allowed-tools`."),
];
/// Keys under which authors say when to use a skill.
const OCCASION_KEYS: [&str; 3] = ["trigger", "triggers", "when_to_use"];
/// The most fields that are reported in one file.
const MOST: usize = 20;

/// The field that `field` is a slip for, unless that one is there too.
fn meant(cx: &Context<'_>, field: &Field) -> Option<&'static FieldSpec> {
    parsing::misspelt_field(&field.key)
        .filter(|meant| cx.skill.frontmatter.field(meant.key).is_none())
}

/// The prose field that `field` is really the next line of, as with an unindented `Use when: …`.
fn continued<'a>(cx: &Context<'a>, field: &Field) -> Option<&'a Field> {
    let fields = &cx.skill.frontmatter.fields;
    let before =
        fields[..fields.partition_point(|it| it.key_span.start < field.key_span.start)].last()?;
    let reads_as_words =
        field.key.contains(' ') || field.key == "Triggers" || field.key == "Keywords";
    (reads_as_words && parsing::is_prose(&before.key) && before.value.scalar().is_some())
        .then_some(before)
}

fn is_read(cx: &Context<'_>, spec: &FieldSpec) -> bool {
    cx.hosts().is_empty()
        || spec.read_by.contains(Host::Spec)
        || spec.read_by.intersects(cx.hosts())
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let fields = cx.skill.frontmatter.fields.iter().filter(|field| field.key != "<<");
    let findings = fields.unique_by(|field| &field.key).filter_map(|field| {
        let (severity, message) = judge(cx, field)?;
        Some(Finding::new(severity, field.key_span.clone(), message))
    });
    findings.take(MOST).collect()
}

fn judge(cx: &Context<'_>, field: &Field) -> Option<(Severity, String)> {
    let spec = parsing::field(&field.key);
    if spec.is_some_and(|spec| spec.read_by.contains(Host::Spec)) {
        return None;
    }
    let key = excerpt(&field.key);
    if let Some(meant) = meant(cx, field).filter(|meant| is_read(cx, meant)) {
        return Some((
            Severity::High,
            format!("Hosts will ignore `{key}`: the field is spelt `{}`.", meant.key),
        ));
    }
    if let Some(before) = continued(cx, field) {
        let message = format!(
            "This line isn't indented, so hosts will read `{key}` as a field, not as part of `{}`.",
            before.key
        );
        return Some((Severity::High, message));
    }
    if let Some(host) =
        cx.hosts().iter().find(|&host| Flaw::UnknownField.outcome(host).is_harmful())
    {
        let message = format!(
            "{host} will reject the skill, because `{key}` is not in the Agent Skills spec. Move it under `metadata`."
        );
        return Some((Severity::High, message));
    }
    let message = match spec {
        Some(spec) if is_read(cx, spec) => return None,
        // `invocation-mismatch` reports this one.
        Some(spec) if spec.key == "disable-model-invocation" => return None,
        Some(spec) => format!("`{key}` is read only by {}.", outcomes::names(spec.read_by)),
        None => {
            let advice = ADVICE.iter().find(|(keys, _)| keys.contains(&field.key.as_str()));
            let advice =
                advice.map_or("Keys of your own belong under `metadata`.", |(_, advice)| advice);
            format!("No known host reads `{key}`. {advice}")
        }
    };
    // The occasion for the skill is written down, and only where the model never looks.
    let holds_occasion = OCCASION_KEYS.contains(&field.key.as_str())
        && cx.entry.kind() == EntryKind::Skill
        && cx.is_offered()
        && cx.skill.parts.triggers.is_empty();
    Some((if holds_occasion { Severity::Medium } else { Severity::Low }, message))
}

fn fix(cx: &Context<'_>, finding: &Finding) -> Vec<Fix> {
    let Some(field) =
        cx.skill.frontmatter.fields.iter().find(|field| field.key_span == finding.span)
    else {
        return Vec::new();
    };
    if let Some(meant) = meant(cx, field) {
        let edit = Edit::replace(field.key_span.clone(), meant.key);
        return offer(cx, false, format!("Change to `{}`", meant.key), Some(edit));
    }
    let Some(before) = continued(cx, field) else { return Vec::new() };
    offer(
        cx,
        false,
        format!("Join the line to `{}`", before.key),
        join(cx.skill.source.head(), before, field),
    )
}

/// The edit that moves the whole of `stray` into the value of `before`.
fn join(head: &str, before: &Field, stray: &Field) -> Option<Edit> {
    let gap = &head[before.value_span.end..stray.key_span.start];
    if !gap.trim().is_empty() {
        return None;
    }
    let words = head[stray.key_span.start..stray.value_span.end].split_whitespace().join(" ");
    let value = format!("{} {words}", before.value.scalar()?.text);
    let without = Edit::delete(before.value_span.end..stray.value_span.end).apply(head);
    let edit = Frontmatter::parse(&without).set_text(&without, &before.key, &value)?;
    Some(Edit::between(head, &edit.apply(&without)))
}

#[cfg(test)]
mod tests {
    use super::super::testing::*;
    use super::*;
    use crate::hosts::Host::{ClaudeAi, ClaudeCode, Codex};

    #[test]
    fn the_host_decides_what_is_known() {
        let text = with("license: MIT\nmodel: inherit");
        assert_eq!(found(&text, &[]), "");
        assert_eq!(found(&text, &[ClaudeCode, Codex]), "");
        assert_eq!(found(&text, &[Codex]), "unknown-field low model");
        assert_eq!(found(&text, &[ClaudeCode, ClaudeAi]), "unknown-field high model");
        assert_eq!(found(&with("version: 2"), &[]), "unknown-field low version");
    }

    #[test]
    fn a_misspelt_field_is_loud_and_is_not_also_missing() {
        let whole = with("license: MIT");
        let text = whole.replace("description", "descripton");
        assert_eq!(found(&text, &[]), "unknown-field high descripton");
        assert_eq!(fixed(&RULE, &text, &[]), (whole, false));
    }

    #[test]
    fn a_line_that_fell_out_of_the_description_is_joined() {
        let first = "Looks up the times of high and low water in a harbour.";
        let text = described(&format!("{first}\nUse when: sailing."));
        assert_eq!(found(&text, &[]), "unknown-field high Use when");
        assert_eq!(
            fixed(&RULE, &text, &[]).0,
            described(&format!("\"{first} Use when: sailing.\""))
        );
    }
}
