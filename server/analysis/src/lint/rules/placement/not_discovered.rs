use crate::base::prose::count;
use crate::base::severity::Severity;
use crate::hosts::discovery::{Obstacle, SKILL_FILE};
use crate::library::{Load, paths};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};

impl RuleId {
    pub const NOT_DISCOVERED: Self = Self("not-discovered");
}

pub static RULE: Rule = Rule {
    id: RuleId::NOT_DISCOVERED,
    summary: "A host passes over the skill because of where it is",
    severity: "high",
    page: "\
A skill can be in a host's folder, or in a plugin, and still never load:

- Claude Code and Gemini CLI look one folder deep, so `.claude/skills/kitchen/spices/` is missed. \
Move it to `.claude/skills/spices/`. In a plugin, you can list `./skills/kitchen` under `skills` \
in the manifest instead.
- Claude Code needs each skill in a folder of its own, and keeps the name `synced` for itself.
- Codex looks six folders deep, skips hidden folders, and skips a `SKILL.md` that is a link. Link \
the skill's folder instead.

Nothing is reported when the host reaches the skill by another path or copy, or for archives, \
templates and files bundled inside another skill.",
    failure: Some(Failure {
        mode: Mode::F1,
        risk: Some(Level::High),
        advice: "Put a readable SKILL.md where the host looks.",
    }),
    identity: Identity::Skill,
    needs_file: true,
    check,
    fix: no_fix,
};

/// How many copies are searched for one that loads, so that thousands don't take their square.
const MOST_COPIES: usize = 64;

fn check(cx: &Context<'_>) -> Vec<Finding> {
    let place = &cx.entry.place;
    if place.is_shelved() || cx.skill.refusal.is_some() {
        return Vec::new();
    }
    let is_reached = |missed: &Load| {
        let copies = cx
            .analysis
            .installs()
            .copies(cx.id)
            .iter()
            .take(MOST_COPIES)
            .map(|&id| &cx.analysis.entry(id).place);
        let mut loads = copies.filter(|place| !place.read_only).flat_map(|place| &place.loads);
        loads.any(|load| load.host == missed.host && load.obstacle.is_none())
    };
    let missed =
        place.loads.iter().filter(|load| cx.hosts().contains(load.host)).find_map(|load| {
            let obstacle = load.obstacle.filter(|_| !is_reached(load))?;
            Some(Finding::new(Severity::High, cx.skill.name_span(), message(cx, load, obstacle)))
        });
    Vec::from_iter(missed)
}

fn message(cx: &Context<'_>, load: &Load, obstacle: Obstacle) -> String {
    let host = load.host;
    let folder = paths::parent(&load.path);
    // What precedes the folders that the host would have to go through, with its `/`.
    let skills = folder.strip_suffix(&load.below).unwrap_or_default();
    let moved = format!("`{skills}{}/`", load.folder().trim_start_matches('.'));
    let why = match obstacle {
        Obstacle::TooDeep { limit } => {
            let or_list = if load.plugin().is_some() {
                ", or list its folder under `skills` in the plugin's manifest"
            } else {
                ""
            };
            format!("it looks only {} deep. Move it to {moved}{or_list}", count(limit, "folder"))
        }
        Obstacle::NoFolder => {
            let own = paths::join(folder, &cx.skill.name);
            format!("each skill needs a folder of its own. Move it to `{own}/`")
        }
        Obstacle::Hidden => format!("it skips hidden folders. Move it to {moved}"),
        Obstacle::Reserved => {
            format!("it keeps the name `{}` for itself. Rename the folder", load.folder())
        }
        Obstacle::LinkedFile => format!(
            "it skips a {SKILL_FILE} that is a link. Make `{folder}` a link to the skill's folder instead"
        ),
    };
    let which = if load.path == cx.entry.path { "this skill" } else { &load.path };
    format!("{host} won't find {which}: {why}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::Host;
    use crate::lint::rules::placement::placed;
    use crate::testing;

    const DEEP: &str = ".claude/skills/sea/tides/SKILL.md";

    fn found(paths: &[&str], hosts: &[Host]) -> Vec<String> {
        let files: Vec<_> = paths.iter().map(|&path| (path, "Looks up tide times.")).collect();
        let findings = testing::findings(&RULE, &placed(&files, Some("tides"), hosts));
        findings.into_iter().map(|finding| finding.message).collect()
    }

    #[test]
    fn says_where_to_move_the_skill() {
        assert_eq!(
            found(&[DEEP], &[]),
            [
                "Claude Code won't find this skill: it looks only 1 folder deep. Move it to `.claude/skills/tides/`."
            ]
        );
        assert!(found(&[".claude/skills/SKILL.md"], &[])[0].ends_with("`.claude/skills/tides/`."));
        assert!(
            found(&[".agents/skills/.tides/SKILL.md"], &[])[0]
                .ends_with("`.agents/skills/tides/`.")
        );
    }

    #[test]
    fn is_quiet_where_the_host_recurses_or_the_skill_is_put_away() {
        assert!(found(&[DEEP], &[Host::Cursor]).is_empty());
        assert!(found(&[DEEP, ".claude/skills/tides/SKILL.md"], &[]).is_empty());
        assert!(found(&[".agents/skills/sea/tides/SKILL.md"], &[]).is_empty());
        assert!(found(&["skills/sea/tides/SKILL.md"], &[]).is_empty());
        assert!(found(&[".claude/skills/archive/tides/SKILL.md"], &[]).is_empty());
    }
}
