use itertools::Itertools;

use crate::base::prose::quote;
use crate::base::severity::Severity;
use crate::base::span::Span;
use crate::base::text::{Language, Stem, content_stems, is_action_verb, is_everyday};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};
use crate::syntax::skill::Skill;

impl RuleId {
    pub const VAGUE_DESCRIPTION: Self = Self("vague-description");
}

pub static RULE: Rule = Rule {
    id: RuleId::VAGUE_DESCRIPTION,
    summary: "The description names no job, or no occasion for it",
    severity: "medium",
    page: "\
An agent chooses a skill by its name and description alone. One that could describe any skill is \
passed over, or picked at random.

```yaml
# Vague
description: A powerful assistant that helps with many common tasks.
# Clear
description: Works out who owes what after a shared trip. Use when someone wants to split a bill.
```

The rule finds a template's placeholder left in, a description made of everyday words, and a short \
one that has neither a verb for the job nor a \"Use when\". Only the placeholder is looked for in \
languages other than English.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::Medium),
        advice: "Say what the skill does, and when to use it.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

/// Anything shorter is `description-too-short`.
const SHORTEST: usize = 40;
/// With more words of some subject than this, a description gives a request enough to match.
const FEW_SUBJECTS: usize = 3;

/// In bytes.
const OPENING: usize = 100;

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let skill = cx.skill;
    if !cx.is_offered()
        || skill.frontmatter.problem.is_some()
        || skill.listing.chars().count() < SHORTEST
    {
        return Vec::new();
    }
    if let Some(span) = placeholder(skill) {
        let message = format!(
            "{} is a placeholder, and an agent will read it as it stands. Say what the skill does and when to use it.",
            quote(&skill.listing[span.clone()])
        );
        return vec![Finding::new(Severity::Medium, skill.file_span(span), message)];
    }
    Vec::from_iter(
        shortfall(skill).map(|message| Finding::new(Severity::Medium, skill.anchor(), message)),
    )
}

/// A note that opens the description, or a lone trigger in square brackets.
fn placeholder(skill: &Skill) -> Option<Span> {
    let listing = &skill.listing;
    if ["TODO:", "TODO -", "[TODO", "FIXME:", "TBD"].iter().any(|note| listing.starts_with(note)) {
        return Some(0..listing.find(['\n', '.']).unwrap_or(listing.len()));
    }
    let [only] = &skill.parts.triggers[..] else { return None };
    let inside = only.text.strip_prefix('[')?.strip_suffix(']')?;
    (!inside.contains('[')).then(|| only.span.clone())
}

fn shortfall(skill: &Skill) -> Option<&'static str> {
    if skill.language != Language::English {
        return None;
    }
    let claimed = skill.parts.positive_text(&skill.listing);
    // The opening words nearly always settle it, which spares reading the rest.
    let opening = &claimed[..claimed.floor_char_boundary(OPENING)];
    let opening = opening.rsplit_once(' ').map_or("", |(whole_words, _)| whole_words);
    if subjects(&content_stems(opening, skill.language)) > FEW_SUBJECTS {
        return None;
    }
    let stems = content_stems(&claimed, skill.language);
    let subjects = subjects(&stems);
    let has_job = stems.iter().any(|stem| is_action_verb(stem));
    let has_occasion = !skill.parts.triggers.is_empty();
    if subjects == 0 || (subjects == 1 && !has_job) {
        Some(
            "The description is too general to choose this skill by. Name the job that it does, and the things that it works on.",
        )
    } else if subjects <= FEW_SUBJECTS && !has_job && !has_occasion {
        Some(
            "The description says neither what job the skill does nor when to use it. Open with a verb, and add \"Use when …\".",
        )
    } else {
        None
    }
}

fn subjects(stems: &[Stem]) -> usize {
    stems.iter().filter(|stem| !is_everyday(stem)).unique().count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn found(description: &str) -> Vec<String> {
        let analysis = testing::described(&[("demo", description)]);
        let findings = testing::findings(&RULE, &analysis);
        findings.iter().map(|finding| testing::underlined(&analysis, finding).to_owned()).collect()
    }

    #[test]
    fn finds_descriptions_that_say_too_little() {
        for description in [
            "A powerful assistant that helps with many common tasks.",
            "Helps with various things. Use when the user needs help.",
            "General guidance and best practices for gardens and lawns.",
        ] {
            assert_eq!(found(description), ["description"], "{description}");
        }
    }

    #[test]
    fn underlines_a_placeholder() {
        assert_eq!(
            found("Plans garden beds. Use when asked to [fill this in]."),
            ["[fill this in]"]
        );
    }

    #[test]
    fn leaves_alone_what_is_plain_but_clear() {
        for description in [
            "Works out who owes what after a shared trip.",
            "Compost ratios, crop rotation, frost dates and seed spacing.",
            "Use when the dough will not rise, or a loaf comes out dense.",
            "Un assistant qui aide pour les tâches de tous les jours.",
            "Helps.",
        ] {
            assert_eq!(found(description), [""; 0], "{description}");
        }
    }
}
