use crate::base::decode::Encoding;
use crate::base::severity::Severity;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const UNREADABLE: Self = Self("unreadable");
}

pub static RULE: Rule = Rule {
    id: RuleId::UNREADABLE,
    summary: "The file can't be read, passes a limit, or isn't UTF-8",
    severity: "high",
    page: "\
Hosts read skills as UTF-8. They find no frontmatter in a UTF-16 file, which is what `>` writes in \
Windows PowerShell, and they refuse or garble bytes from another encoding. Such a file is still \
analysed here. Save it again as UTF-8.

A file is not analysed at all if it can't be opened, is not a regular file, or is larger than \
4 MiB. Nor is frontmatter that is larger than 64 KiB, nests more than 32 levels deep, or has \
aliases that expand without bound.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Put a readable SKILL.md where the host looks.",
    }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let skill = cx.skill;
    let limit = skill.frontmatter.problem.as_ref().filter(|problem| problem.is_refusal());
    let (span, message) = match (&skill.refusal, limit, skill.encoding) {
        (Some(cause), ..) => (0..0, format!("The file wasn't read, because {cause}.")),
        (_, Some(limit), _) => (limit.span.clone(), format!("The fields weren't read, because {}.", limit.kind)),
        (.., Encoding::Utf8 | Encoding::Utf8WithMark) => return Vec::new(),
        (.., Encoding::Utf16Le | Encoding::Utf16Be) => {
            (0..0, "The file is UTF-16, and hosts read only UTF-8, so they can't use it. Save it as UTF-8.".into())
        }
        (.., Encoding::Damaged { first_bad }) => {
            let place = skill.source.position(first_bad);
            let length = place.text[place.column..].chars().next().map_or(0, char::len_utf8);
            let message = "This character is not valid UTF-8, so hosts will refuse the file or garble its text. Save it as UTF-8.";
            (first_bad..first_bad + length, message.into())
        }
    };
    vec![Finding::new(Severity::High, span, message)]
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::RULES;
    use super::super::testing::*;
    use super::*;
    use crate::base::decode::{decode, encode};
    use crate::library::Entry;
    use crate::library::config::Config;
    use crate::syntax::skill::Skill;
    use crate::testing::{analysis_of, entry, findings, underlined};

    /// The one finding on a skill: its message, and the text under it.
    fn only(skill: Skill) -> (String, String) {
        let entry = Entry { skill: Arc::new(skill), ..entry("demo/SKILL.md", "", &[]) };
        let analysis = analysis_of(vec![entry], Config::default());
        let all: Vec<_> = RULES.iter().flat_map(|rule| findings(rule, &analysis)).collect();
        assert_eq!(all.iter().map(|it| it.rule).collect::<Vec<_>>(), [RULE.id]);
        (all[0].message.clone(), underlined(&analysis, &all[0]).to_owned())
    }

    fn saved(bytes: Vec<u8>) -> Skill {
        let (text, encoding) = decode(bytes);
        Skill::parse("demo", &text, encoding)
    }

    #[test]
    fn another_encoding_is_reported_once_and_still_read() {
        let text = format!("{}\nOne.\n\nMarée.\n", with("license: MIT"));
        assert!(only(saved(encode(&text, Encoding::Utf16Le).unwrap())).0.contains("UTF-16"));
        assert_eq!(only(saved(text.chars().map(|c| c as u8).collect())).1, "\u{fffd}");
    }

    #[test]
    fn a_refusal_gives_its_cause_and_nothing_else() {
        let (message, _) = only(Skill::unreadable("demo", "it is a pipe".into()));
        assert_eq!(message, "The file wasn't read, because it is a pipe.");
        let deep = with(&format!("metadata: {}{}", "[".repeat(40), "]".repeat(40)));
        assert_eq!(found(&deep, &[]), "unreadable high [");
    }
}
