//! What makes a valid name, and when one can be changed.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{excerpt, offer, set};
use crate::hosts::discovery::NamedBy;
use crate::hosts::{Host, parsing};
use crate::lint::context::Context;
use crate::lint::finding::Fix;
use crate::syntax::frontmatter::Scalar;

/// The `name` as written, unless it is empty or is part of what the YAML got wrong.
pub fn written<'a>(cx: &Context<'a>) -> Option<&'a Scalar> {
    let frontmatter = &cx.skill.frontmatter;
    let field = frontmatter.field("name")?;
    let spoilt =
        frontmatter.problem.as_ref().is_some_and(|it| field.value_span.contains(&it.span.start));
    field.value.scalar().filter(|name| !name.text.is_empty() && !spoilt)
}

/// The rule of the Agent Skills spec that `name` breaks. It follows "a name".
pub fn fault(name: &str) -> Option<String> {
    let name: String = name.nfkc().collect();
    let limit = parsing::field("name").and_then(|field| field.limit).unwrap_or(usize::MAX);
    if let Some(bad) =
        name.chars().find(|&c| c != '-' && (!c.is_alphanumeric() || c.is_uppercase()))
    {
        let what = match bad {
            _ if bad.is_uppercase() => "capitals".to_owned(),
            _ if bad.is_whitespace() => "spaces".to_owned(),
            _ => format!("`{}`", bad.escape_debug()),
        };
        Some(format!("can hold lower-case letters, digits and hyphens, but not {what}"))
    } else if name.split('-').any(str::is_empty) {
        Some("can't start or end with a hyphen, or have two in a row".into())
    } else {
        (name.chars().count() > limit).then(|| format!("can have at most {limit} characters"))
    }
}

/// Whether two names are the same, however their accents are composed.
pub fn same(a: &str, b: &str) -> bool {
    a.nfkc().eq(b.nfkc())
}

/// The valid name nearest to `text`, if there is one.
pub fn slug(text: &str) -> Option<String> {
    let lower = text.nfc().collect::<String>().to_lowercase();
    let slug =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    fault(&slug).is_none().then_some(slug)
}

/// Whether the skill's folder is only the place that its repository was cloned to.
pub fn is_checkout(cx: &Context<'_>) -> bool {
    !cx.entry.path.contains('/') && cx.entry.place.loads.is_empty()
}

/// Whether every one of the skill's hosts calls it by its folder, whatever its `name` says.
pub fn known_by_folder(cx: &Context<'_>) -> bool {
    let by_folder = |host: Host| host.table().discovery.identity == NamedBy::Folder;
    !cx.hosts().is_empty() && cx.hosts().iter().all(by_folder) && cx.entry.place.plugin.is_none()
}

/// The fix that sets `name`. Unless it is `safe`, its title says that the skill is renamed.
pub fn rename(cx: &Context<'_>, name: &str, safe: bool) -> Vec<Fix> {
    let verb = if safe { "Set the name to" } else { "Rename the skill to" };
    offer(cx, safe, format!("{verb} `{}`", excerpt(name)), set(cx, "name", name))
}
