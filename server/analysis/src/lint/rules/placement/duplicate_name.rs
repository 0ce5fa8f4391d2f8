use crate::base::severity::Severity;
use crate::hosts::discovery::{NamedBy, Precedence};
use crate::library::{Clash, EntryKind, Outcome};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::Mode;
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const DUPLICATE_NAME: Self = Self("duplicate-name");
}

pub static RULE: Rule = Rule {
    id: RuleId::DUPLICATE_NAME,
    summary: "One host would load two different skills under one name",
    severity: "critical; high where the host lists both; lower where it may be intended, or isn't certain",
    page: "\
Most hosts keep one skill for each name, and drop the other without a word. Which one stays, and \
what counts as the name, depends on the host:

| Host | The name is | It keeps |
|---|---|---|
| Claude Code | the folder | the personal skill over the project's; a skill over a command, but in a plugin the command |
| Codex | `name` | both |
| Gemini CLI | `name` | the project's over the personal one, and `.agents` over `.gemini` |
| Copilot CLI | `name` | the project's over the personal one; `.github`, then `.agents`, then `.claude` |
| OpenCode | `name` | whichever loads last |

A skill that is named like one of the host's own replaces it, except in Codex. Rename one of the two, or delete the one that is left over. Copies of one skill, such as mirrors \
for other hosts, are not reported; nor are skills in different plugins, which get the plugin's \
name as a prefix. Run with `--installed` to check against your personal skills.",
    failure: Some(Failure { mode: Mode::F4, risk: None, advice: "Rename one of the skills." }),
    identity: Identity::Skill,
    needs_file: false,
    check,
    fix: no_fix,
};

/// Whether a host drops this skill for its namesake.
pub fn is_shadowed(cx: &Context<'_>) -> bool {
    cx.analysis.installs().clash(cx.id).is_some_and(|clash| clash.outcome == Outcome::Loses)
}

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let clash = cx.analysis.installs().clash(cx.id).map(|clash| namesake(cx, clash));
    Vec::from_iter(clash.or_else(|| built_in(cx)))
}

fn namesake(cx: &Context<'_>, clash: &Clash) -> Finding {
    let Clash { host, name, outcome, .. } = clash;
    let other = cx.analysis.entry(clash.others[0]);
    let more =
        if clash.count > 1 { format!(" and {} more", clash.count - 1) } else { String::new() };
    let is_command = other.kind() == EntryKind::Command;
    let installed = match (other.place.read_only, is_command) {
        (true, true) => "your own command ",
        (true, false) => "your installed skill ",
        (false, true) => "the command ",
        (false, false) => "",
    };
    let is_placed = !host.table().discovery.reads.is_empty();
    let will = if clash.certain { "will" } else { "may" };
    let effect = match outcome {
        _ if !is_placed && !clash.certain => {
            "If they are installed together, most hosts keep only one".to_owned()
        }
        _ if !is_placed => "Most hosts keep only one, and nothing says which".to_owned(),
        Outcome::Loses => format!("{host} {will} use that one, and never load this one"),
        Outcome::Wins => format!("{host} {will} use this one in its place"),
        Outcome::BothListed => format!("{host} {will} list both, so the name can't pick one"),
        Outcome::Unpredictable => format!("{host} {will} keep only one, and nothing says which"),
    };
    let by_folder = host.table().discovery.identity == NamedBy::Folder;
    let remedy = if is_command {
        "Delete or rename the command: the skill can be typed as one"
    } else if by_folder {
        "Rename one of the folders"
    } else {
        "Rename one"
    };
    let severity = match outcome {
        // Overriding a personal skill in one project is what the precedence is for.
        Outcome::Wins if other.place.read_only || is_command => Severity::Low,
        _ if !clash.certain => Severity::Medium,
        Outcome::BothListed => Severity::High,
        _ => Severity::Critical,
    };
    let link = cx.entry.place.loads.iter().find(|load| load.host == *host);
    let link = link.filter(|load| load.path != cx.entry.path);
    let link =
        link.map_or_else(String::new, |load| format!(", and this one is linked as {}", load.path));
    let message = format!(
        "`{name}` is also the name of {installed}{}{more}{link}. {effect}. {remedy}.",
        other.path
    );
    let finding = Finding::new(severity, cx.skill.name_span(), message).against(clash.others[0]);
    clash.others.iter().fold(finding, |finding, &id| {
        finding.related(id, cx.analysis.skill(id).name_span(), format!("Also called `{name}`"))
    })
}

/// Taking the name of a host's own skill is allowed, and often meant.
fn built_in(cx: &Context<'_>) -> Option<Finding> {
    if cx.entry.place.is_shelved() {
        return None;
    }
    let (host, name) = cx.hosts().iter().find_map(|host| {
        let name = cx.entry.unprefixed_name(host)?;
        let is_on = !cx.entry.place.settings.of(host).no_built_ins;
        (is_on && host.table().listing.has_built_in(&name)).then_some((host, name))
    })?;
    let table = host.table();
    let is_listed = table.listing.built_in(&name).is_some();
    let severity =
        if is_listed || cx.analysis.config().installed { Severity::Medium } else { Severity::Low };
    let effect = if table.discovery.precedence == Precedence::KeepsBoth {
        "will list both, so the name can't pick one. Rename this one"
    } else {
        "will use this one in its place. Rename this one to keep both"
    };
    let message = format!("{host} comes with a skill called `{name}`, and {effect}.");
    Some(Finding::new(severity, cx.skill.name_span(), message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host;
    use crate::lint::rules::placement::placed;
    use crate::testing;

    fn found(a: &str, b: &str, hosts: &[Host]) -> Vec<(Severity, String)> {
        let files = [(a, "Looks up tide times for a harbour."), (b, "Suggests bread recipes.")];
        let findings = testing::findings(&RULE, &placed(&files, Some("helper"), hosts));
        findings.into_iter().map(|finding| (finding.severity, finding.message)).collect()
    }

    #[test]
    fn says_which_skill_the_host_uses() {
        let message = "`helper` is also the name of .agents/skills/b/SKILL.md. \
            Gemini CLI will use that one, and never load this one. Rename one.";
        assert_eq!(
            found(".gemini/skills/a/SKILL.md", ".agents/skills/b/SKILL.md", &[]),
            [(Severity::Critical, message.to_owned())]
        );
    }

    #[test]
    fn only_the_loser_is_shadowed() {
        let files =
            [(".gemini/skills/a/SKILL.md", "Tides."), (".agents/skills/a/SKILL.md", "Bread.")];
        let analysis = placed(&files, None, &[]);
        assert_eq!([0, 1].map(|id| is_shadowed(&Context::new(&analysis, id))), [true, false]);
    }

    #[test]
    fn is_loud_only_where_the_clash_is_certain() {
        let severity = |a, b, hosts: &[Host]| found(a, b, hosts).first().map(|found| found.0);
        assert_eq!(severity("a/SKILL.md", "b/SKILL.md", &[]), Some(Severity::Critical));
        assert_eq!(severity("a/SKILL.md", "b/SKILL.md", &[Host::Codex]), Some(Severity::High));
        assert_eq!(severity("a/SKILL.md", "b/SKILL.md", &[Host::ClaudeCode]), None);
        assert_eq!(severity("x/a/SKILL.md", "y/a/SKILL.md", &[]), Some(Severity::Medium));
        let cursor = ".cursor/skills/a/SKILL.md";
        let claude = ".claude/skills/a/SKILL.md";
        assert_eq!(severity(cursor, claude, &[]), Some(Severity::Medium));
    }

    #[test]
    fn a_bundled_name_is_a_note_in_claude_codes_folder_alone() {
        let [(severity, message)] = &found(".claude/skills/debug/SKILL.md", "x/SKILL.md", &[])[..]
        else {
            panic!("one finding")
        };
        assert_eq!((*severity, message.contains("called `debug`")), (Severity::Low, true));
        assert_eq!(found(".agents/skills/debug/SKILL.md", "x/SKILL.md", &[]), []);
    }
}
