//! What makes a finding the same one in a later run.

use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::library::{EntryKind, Library, SkillId};
use crate::lint::finding::Finding;
use crate::lint::rules::Identity;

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

impl FindingKey {
    pub fn of(library: &Library, id: SkillId, finding: &Finding) -> Self {
        Self::labelled(library, id, finding, |id| label(library, id))
    }

    /// The key, with each skill called by `label`.
    pub(super) fn labelled<'a>(
        library: &Library,
        id: SkillId,
        finding: &Finding,
        label: impl Fn(SkillId) -> &'a str,
    ) -> Self {
        let skill = library.skill(id);
        let identity = finding.rule.rule().identity;
        let span = &finding.span;
        let subject = match identity {
            Identity::Skill | Identity::Library => String::new(),
            Identity::Rival => finding.rival.map_or("", &label).to_owned(),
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
        let skill = if identity == Identity::Library { "" } else { label(id) };
        Self { skill: skill.to_owned(), rule: finding.rule.to_string(), subject }
    }
}

/// What a baseline's file calls an entry.
pub(super) fn label(library: &Library, id: SkillId) -> &str {
    let entry = library.entry(id);
    if entry.kind() == EntryKind::Manifest { &entry.path } else { &entry.skill.name }
}
