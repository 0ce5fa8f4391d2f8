use crate::context::Context;
use crate::decode::Encoding;
use crate::finding::Finding;
use crate::install::SkillId;
use crate::rules::{Rule, no_fix};
use crate::severity::Severity;

pub const RULE: Rule = Rule {
    id: "unreadable",
    summary: "The file can't be read, passes a limit, or isn't UTF-8",
    severity: "high; low for all but the first of many that fail alike",
    page: "\
Hosts read skills as UTF-8. They find no frontmatter in a UTF-16 file, which is what `>` writes in \
Windows PowerShell, and they refuse or garble bytes from another encoding. Such a file is still \
analysed here. Save it again as UTF-8.

A file is not analysed at all if it can't be opened, is not a regular file, or is larger than \
4 MiB. Nor is frontmatter that is larger than 64 KiB, nests more than 32 levels deep, or has \
aliases that expand without bound.",
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let skill = cx.skill;
    let limit = skill.frontmatter.problem.as_ref().filter(|problem| problem.is_refusal());
    let (span, message) = match (&skill.refusal, limit, skill.encoding) {
        (Some(cause), ..) => return vec![refused(cx, cause)],
        (_, Some(limit), _) => (limit.span.clone(), format!("The fields weren't read, because {}.", limit.kind)),
        (.., Encoding::Utf8) => return Vec::new(),
        (.., Encoding::Utf16Le | Encoding::Utf16Be) => {
            (0..0, "The file is UTF-16, and hosts read only UTF-8, so they won't find its frontmatter. Save it as UTF-8.".into())
        }
        (.., Encoding::Windows1252 { first_bad } | Encoding::Damaged { first_bad }) => {
            let place = skill.source.position(first_bad);
            let length = place.text[place.column..].chars().next().map_or(0, char::len_utf8);
            let message = "This character is not valid UTF-8, so hosts will refuse the file or garble its text. Save it as UTF-8.";
            (first_bad..first_bad + length, message.into())
        }
    };
    vec![Finding::new(Severity::High, span, message)]
}

/// When many files in one folder fail alike, as links do in a partial checkout, one speaks for all.
fn refused(cx: &Context<'_>, cause: &str) -> Finding {
    const MANY: usize = 10;
    let message = format!("The file wasn't read, because {cause}.");
    let fails_alike = |&id: &SkillId| {
        let other = cx.library.entry(id);
        let kind = other.skill.refusal.as_ref().and_then(|cause| cause.split('`').next());
        kind == cause.split('`').next() && other.place.collection == cx.entry.place.collection
    };
    let mut alike = cx.library.own_ids().filter(fails_alike);
    let is_first = alike.next() == Some(cx.id);
    match alike.take(if is_first { usize::MAX } else { MANY }).count() {
        ..MANY => Finding::new(Severity::High, 0..0, message),
        _ if !is_first => Finding::new(Severity::Low, 0..0, message),
        others => {
            let message = format!("{message} {others} more skills beside it fail in the same way.");
            Finding::new(Severity::High, 0..0, message)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::RULES;
    use super::super::testing::*;
    use super::*;
    use crate::config::Config;
    use crate::decode::{decode, encode};
    use crate::install::Entry;
    use crate::skill::Skill;
    use crate::testing::{entry, findings, library_of, underlined};

    /// The one finding on a skill: its message, and the text under it.
    fn only(skill: Skill) -> (String, String) {
        let entry = Entry { skill: Arc::new(skill), ..entry("demo/SKILL.md", "", &[]) };
        let library = library_of(vec![entry], Config::default());
        let all: Vec<_> = RULES.iter().flat_map(|rule| findings(rule, &library)).collect();
        assert_eq!(all.iter().map(|it| it.rule).collect::<Vec<_>>(), [RULE.id]);
        (all[0].message.clone(), underlined(&library, &all[0]).to_owned())
    }

    fn saved(text: &str, encoding: Encoding) -> Skill {
        let (text, encoding) = decode(encode(text, encoding).unwrap());
        Skill::parse("demo", &text, encoding)
    }

    #[test]
    fn another_encoding_is_reported_once_and_still_read() {
        let text = format!("{}\nOne.\n\nMarée.\n", with("license: MIT"));
        assert!(only(saved(&format!("\u{feff}{text}"), Encoding::Utf16Le)).0.contains("UTF-16"));
        assert_eq!(only(saved(&text, Encoding::Windows1252 { first_bad: 0 })).1, "é");
    }

    #[test]
    fn a_refusal_gives_its_cause_and_nothing_else() {
        let (message, _) = only(Skill::unreadable("demo", "it is a pipe".into()));
        assert_eq!(message, "The file wasn't read, because it is a pipe.");
        let deep = with(&format!("metadata: {}{}", "[".repeat(40), "]".repeat(40)));
        assert_eq!(found(&deep, &[]), "unreadable high [");
    }

    #[test]
    fn many_broken_links_are_one_warning() {
        let loud = |count: usize| {
            let link = |n| Entry {
                skill: Arc::new(Skill::unreadable("demo", format!("it is a link to `{n}`"))),
                ..entry(&format!("{n}/SKILL.md"), "", &[])
            };
            let library = library_of((0..count).map(link).collect(), Config::default());
            let all = library.ids().flat_map(|id| RULE.findings(&Context::new(&library, id)));
            all.filter(|it| it.severity == Severity::High).map(|it| it.message).collect::<Vec<_>>()
        };
        assert_eq!(loud(3).len(), 3);
        let one = "The file wasn't read, because it is a link to `0`. 11 more skills beside it fail in the same way.";
        assert_eq!(loud(12), [one]);
    }
}
