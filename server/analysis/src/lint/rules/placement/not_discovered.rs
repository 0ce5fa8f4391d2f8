use crate::base::prose::count;
use crate::base::severity::Severity;
use crate::hosts::discovery::{Obstacle, SKILL_FILE};
use crate::library::{Load, Reason, paths};
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::risks::{Level, Mode};
use crate::lint::rules::{Failure, Identity, Rule, RuleId, no_fix};
use crate::syntax::reading::Refusal;

impl RuleId {
    pub const NOT_DISCOVERED: Self = Self("not-discovered");
}

pub static RULE: Rule = Rule {
    id: RuleId::NOT_DISCOVERED,
    summary: "A host passes over the skill because of where it is",
    severity: "high; medium where it may be meant, or isn't certain",
    page: "\
A skill can be in a host's folder, or in a plugin, and still never load:

- Claude Code, Gemini CLI and VS Code look one folder deep, so `.claude/skills/kitchen/spices/` is \
missed. Move it to `.claude/skills/spices/`. In a plugin, you can list `./skills/kitchen` under \
`skills` in the manifest instead.
- No host loads a flat `skills/spices.md`. Claude Code keeps the name `synced` for itself.
- A marketplace entry whose source is `./` loads only the skills that it lists.
- A `SKILL.md` directly in a plugin's `skills/` hides the skills beside it. Copilot CLI never looks \
below a `SKILL.md`, and an upload to claude.ai can hold only one.
- Most hosts skip hidden folders. Codex skips a `SKILL.md` that is a link: link the folder instead.
- Claude Code and Copilot CLI skip a file of more than about 1 MB.

Nothing is reported when the host reaches the skill by another path or copy, or for archives, \
templates and the files that another skill points to.",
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
    let is_put_away = cx.entry.place.is_shelved() && !is_forgotten_child(cx);
    if is_put_away || cx.skill.refusal.is_some() {
        return Vec::new();
    }
    let loads = cx.entry.place.loads.iter().filter(|load| cx.hosts().contains(load.host));
    let missed = loads.filter(|load| !is_reached(cx, load)).filter_map(|load| missed(cx, load));
    let worst = missed.min_by_key(|(severity, _)| std::cmp::Reverse(*severity));
    let found = worst.or_else(|| refused_whole(cx));
    let finding = |(severity, message)| Finding::new(severity, cx.skill.name_span(), message);
    Vec::from_iter(found.map(finding))
}

/// Whether the host of `load` finds this skill some other way, or a copy of it.
fn is_reached(cx: &Context<'_>, load: &Load) -> bool {
    let copies = cx.analysis.installs().copies(cx.id).iter().take(MOST_COPIES);
    let places = copies.map(|&id| &cx.analysis.entry(id).place).filter(|place| !place.read_only);
    let mut loads = places.flat_map(|place| &place.loads).filter(|other| other.host == load.host);
    loads.any(|other| matches!(other.obstacle, None | Some(Obstacle::PluginFails)))
}

/// Whether this skill is directly inside another, which never sends an agent to it.
fn is_forgotten_child(cx: &Context<'_>) -> bool {
    let apart = cx.entry.place.apart.as_ref();
    if apart.is_none_or(|apart| apart.reason != Reason::Bundled) {
        return false;
    }
    let outer = paths::parent(paths::parent(&cx.entry.path));
    let mut namesakes =
        cx.analysis.named(paths::name(outer)).iter().map(|&id| cx.analysis.entry(id));
    namesakes.find(|entry| paths::parent(&entry.path) == outer).is_some_and(|parent| {
        let mut references = parent.skill.body.references.iter();
        !parent.skill.mentions_skill_file
            && !references.any(|it| it.text.contains(&cx.skill.folder))
    })
}

/// What keeps a host from taking the file or its folder, wherever that is.
fn refused_whole(cx: &Context<'_>) -> Option<(Severity, String)> {
    let message = cx.hosts().iter().find_map(|host| {
        if let (Some(_), Some(nested)) = (&host.table().upload, &cx.entry.place.nested_skill) {
            return Some(format!(
                "{host} will refuse the upload, because it holds a second skill: \
                 `{nested}/{SKILL_FILE}`. Rename that file, or move it out."
            ));
        }
        let refusal @ Refusal::TooLarge { .. } = cx.skill.read_by(host).err()? else { return None };
        Some(format!("{host} will skip this skill: {refusal}. Move most of it to other files."))
    })?;
    Some((Severity::High, message))
}

fn missed(cx: &Context<'_>, load: &Load) -> Option<(Severity, String)> {
    let host = load.host;
    let obstacle = load.obstacle?;
    let folder = paths::parent(&load.path);
    // What precedes the folders that the host would have to go through, with its `/`.
    let skills = folder.strip_suffix(&load.below).unwrap_or_default();
    let moved = format!("`{skills}{}/`", load.folder().trim_start_matches('.'));
    let why = match obstacle {
        // These have rules of their own.
        Obstacle::FileName | Obstacle::PluginFails => return None,
        Obstacle::TooDeep { limit } => {
            let or_list = if load.plugin().is_some() {
                ", or list its folder under `skills` in the plugin's manifest"
            } else {
                ""
            };
            format!("it looks only {} deep. Move it to {moved}{or_list}", count(limit, "folder"))
        }
        Obstacle::NoFolder => {
            format!("{obstacle}. Move it to `{}/`", paths::join(folder, &cx.skill.name))
        }
        Obstacle::Flat => {
            format!("{obstacle}. Move it to `{}/{SKILL_FILE}`", paths::join(folder, &load.below))
        }
        Obstacle::BelowSkill => {
            format!(
                "it looks no further down than the {SKILL_FILE} above this one. Move one of them"
            )
        }
        Obstacle::NotInManifest => format!(
            "a manifest's `skills` list names each skill to load, and none names this one. Add \
             `./skills/{}` to a plugin's list",
            load.below
        ),
        Obstacle::Hidden => format!("it skips hidden folders. Move it to {moved}"),
        Obstacle::Reserved => format!("it skips a folder called `{}`. Rename it", load.folder()),
        Obstacle::LinkedFile => format!(
            "it skips a {SKILL_FILE} that is a link. Make `{folder}` a link to the skill's folder instead"
        ),
    };
    let may_be_meant = obstacle == Obstacle::NotInManifest || cx.entry.place.is_shelved();
    let is_certain = host.table().version.is_some() && !may_be_meant;
    let severity = if is_certain { Severity::High } else { Severity::Medium };
    let which = if load.path == cx.entry.path { "this skill" } else { &load.path };
    Some((severity, format!("{host} won't find {which}: {why}.")))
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
