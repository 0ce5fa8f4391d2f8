//! Whole layouts, from paths to seats.

use std::sync::Arc;

use itertools::Itertools;

use super::*;
use crate::base::decode::Encoding;
use crate::hosts::discovery::Obstacle;
use crate::hosts::{Host, HostSet};
use crate::library::config::Config;
use crate::syntax::skill::Skill;

const TIDES: &str = "Looks up tide times for a harbour. Use when planning a launch.";
const TIDES_EDITED: &str = "Looks up tide times and heights for any harbour or beach.";
const BREAD: &str = "Suggests bread recipes by flour type. Use when baking a loaf.";

/// A library in a folder called `fixtures`, which must not matter.
struct Library {
    entries: Vec<Entry>,
    installs: Installs,
}

/// Each file is a manifest with its JSON, or `folder` or `folder=name` with a description.
fn library(files: &[(&str, &str)]) -> Library {
    const BASE: &str = "/repo/fixtures";
    let (manifests, skills): (Vec<_>, Vec<_>) = files.iter().partition(|f| f.0.ends_with(".json"));
    let manifest = |&(path, json): &(&str, &str)| {
        let kind = ManifestKind::of(path).unwrap();
        Manifest::parse(kind, &paths::join(BASE, path), json).unwrap()
    };
    let manifests = manifests.iter().map(manifest).collect_vec();
    let file = |label: &str| format!("{}/SKILL.md", label.split('=').next().unwrap());
    let whole = skills.iter().map(|skill| paths::join(BASE, &file(skill.0))).collect_vec();
    let layout = Layout::new(whole.iter().map(String::as_str), &manifests, HostSet::NONE);
    let entry = |(&(label, description), path): (&(&str, &str), &String)| {
        let shown = file(label);
        let folder = paths::name(paths::parent(path));
        let name = label.split_once('=').map_or(folder, |(_, name)| name);
        let text = format!("---\nname: {name}\ndescription: {description}\n---\n");
        let found_file = FoundFile {
            path,
            shown: &shown,
            base: BASE,
            origin: FoundIn::Workspace,
            linked_file: false,
        };
        Entry {
            place: Arc::new(layout.place(&[found_file], false)),
            skill: Arc::new(Skill::parse(folder, &text, Encoding::Utf8)),
            file: path.into(),
            path: shown,
            suites: Vec::new(),
            missing: Vec::new(),
        }
    };
    let entries = skills.iter().zip(&whole).map(entry).collect_vec();
    Library { installs: Installs::new(&entries, &Config::default()), entries }
}

impl Library {
    fn groups(&self) -> Vec<SkillId> {
        (0..self.entries.len()).map(|id| self.installs.visibility(id).group).collect()
    }

    fn corpora(&self) -> Vec<u32> {
        (0..self.entries.len()).map(|id| self.installs.visibility(id).corpus).collect()
    }

    fn competes(&self, a: SkillId, b: SkillId) -> bool {
        self.installs.visibility(a).competes(self.installs.visibility(b))
    }

    fn outcomes(&self) -> Vec<Option<Outcome>> {
        (0..self.entries.len()).map(|id| self.installs.clash(id).map(|c| c.outcome)).collect()
    }
}

#[test]
fn the_source_stands_for_its_mirrors_bundles_backups_and_translations() {
    let library = library(&[
        (".claude/skills/tides", TIDES),
        (".gemini/skills/tides", TIDES_EDITED),
        (".kiro/skills/tides", TIDES),
        ("backup/tides", BREAD),
        ("dist/acme-tides", TIDES),
        ("docs/ja/skills/tides", "港の満潮と干潮の時刻を調べます。"),
        ("plugins/sea/.claude-plugin/plugin.json", r#"{"name": "sea"}"#),
        ("plugins/sea/skills/tides", TIDES_EDITED),
        ("skills/tides", TIDES),
        ("skills/tides.bak=tides", TIDES_EDITED),
    ]);
    assert_eq!(library.groups(), [7; 9]);
    assert_eq!(library.installs.copies(2), [7, 0, 1, 2, 3, 4, 5, 6, 8]);
    assert_eq!(library.outcomes(), [None; 9]);
}

#[test]
fn a_source_stays_one_with_its_prefixed_export_while_it_is_edited() {
    let edited = format!("{TIDES} Covers beaches too.");
    let library = library(&[
        (".claude-plugin/plugin.json", r#"{"name": "all"}"#),
        ("skills/sea-tides", TIDES),
        ("skills/kitchen-tides", BREAD),
        ("sea/tides", &edited),
    ]);
    assert_eq!(library.groups(), [2, 1, 2]);
}

#[test]
fn one_description_under_two_names_is_two_rivals() {
    assert!(library(&[("skills/tides", TIDES), ("skills/sea-tides", TIDES)]).competes(0, 1));
}

#[test]
fn trees_that_load_alone_get_their_own_world() {
    let library = library(&[
        ("skills/tides", TIDES),
        ("skills/testing/bread", BREAD),
        ("skills/backup", BREAD),
        ("i18n/it/maree", TIDES),
        ("i18n/it/pane", BREAD),
        ("tests/one/skills/a", TIDES),
        ("tests/two/skills/b", TIDES),
        ("skills/tides/steps/ebb", TIDES),
        (".claude/skills/_archive/c", TIDES),
        ("template", TIDES),
    ]);
    assert_eq!(library.corpora(), [0, 0, 0, 1, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_library_of_examples_alone_is_the_main_one() {
    let library = library(&[("examples/a", TIDES), ("examples/b", BREAD), ("tests/c", BREAD)]);
    assert_eq!(library.corpora(), [0, 0, 2]);
}

#[test]
fn names_clash_in_such_a_library_too() {
    let library = library(&[("examples/a=x", TIDES), ("examples/b=x", BREAD)]);
    assert_eq!(library.outcomes(), [Some(Outcome::Unpredictable); 2]);
}

#[test]
fn a_published_plugin_is_real_whatever_it_is_called() {
    let library = library(&[
        (
            ".claude-plugin/marketplace.json",
            r#"{"name": "m", "owner": {}, "plugins": [{"name": "t", "source": "./templates"}]}"#,
        ),
        ("templates/skills/a", TIDES),
        ("examples/.claude-plugin/plugin.json", r#"{"name": "e"}"#),
        ("examples/skills/b", BREAD),
        ("skills/c", BREAD),
    ]);
    assert_eq!(library.corpora(), [0, 1, 0]);
}

#[test]
fn skills_compete_only_where_one_host_reads_both() {
    let folders = [".claude/skills/a", ".gemini/skills/b", "skills/c", ".kiro/skills/d"];
    let apart = library(&folders.map(|folder| (folder, TIDES)));
    let pairs = (0..4).array_combinations().filter(|&[a, b]| apart.competes(a, b)).collect_vec();
    assert_eq!(pairs, [[0, 2], [1, 2], [2, 3]]);
    assert!(library(&[(".claude/skills/a", TIDES), (".cursor/skills/b", BREAD)]).competes(0, 1));
}

#[test]
fn a_manual_only_skill_competes_with_nothing() {
    let manual = format!("{TIDES}\ndisable-model-invocation: true");
    assert!(!library(&[("a", TIDES), ("b", &manual)]).competes(0, 1));
}

#[test]
fn a_marketplace_can_split_one_folder_between_plugins() {
    let library = library(&[
        (
            ".claude-plugin/marketplace.json",
            r#"{"name": "m", "owner": {}, "plugins": [
                {"name": "sea", "source": "./", "skills": ["./skills/a", "./skills/b"]},
                {"name": "land", "source": "./", "skills": ["./skills/c"]}]}"#,
        ),
        ("skills/a", TIDES),
        ("skills/b", TIDES),
        ("skills/c", TIDES),
        ("skills/d", TIDES),
    ]);
    let plugins = library.entries.iter().map(|entry| entry.place.plugin.as_deref()).collect_vec();
    assert_eq!(plugins, [Some("sea"), Some("sea"), Some("land"), None]);
    assert_eq!([1, 2, 3].map(|b| library.installs.needs_both_plugins(0, b)), [false, true, false]);
}

#[test]
fn namesakes_in_two_plugins_are_rivals_but_no_clash() {
    let library = library(&[
        ("a/.claude-plugin/plugin.json", r#"{"name": "a"}"#),
        ("b/.codex-plugin/plugin.json", r#"{"name": "b"}"#),
        ("b/.claude-plugin/plugin.json", r#"{"name": "b", "skills": "./extra"}"#),
        ("a/skills/status", TIDES),
        ("b/skills/status", BREAD),
        ("b/skills/kitchen/loaf", BREAD),
    ]);
    assert!(library.competes(0, 1));
    assert_eq!(library.outcomes(), [None; 3]);
    assert_eq!(library.entries[1].place.hosts, HostSet::of(&[Host::ClaudeCode, Host::Codex]));
    let loads = library.entries[2].place.loads.iter().filter(|load| load.intended);
    let obstacles = loads.map(|l| (l.host, l.obstacle)).sorted_by_key(|l| l.0);
    assert_eq!(
        obstacles.collect_vec(),
        [(Host::ClaudeCode, Some(Obstacle::TooDeep { limit: 1 })), (Host::Codex, None)]
    );
}

#[test]
fn each_host_settles_a_name_its_own_way() {
    use Outcome::*;
    let outcomes = |a, b| library(&[(a, TIDES), (b, BREAD)]).outcomes();
    assert_eq!(outcomes(".claude/skills/a=x", ".claude/skills/b=x"), [None, None]);
    assert_eq!(outcomes(".claude/skills/x", "web/.claude/skills/x"), [None, None]);
    assert_eq!(outcomes(".claude/skills/x", ".gemini/skills/x"), [None, None]);
    assert_eq!(outcomes(".agents/skills/a=x", ".agents/skills/b=x"), [Some(BothListed); 2]);
    assert_eq!(outcomes(".agents/skills/x", ".gemini/skills/x"), [Some(Wins), Some(Loses)]);
    assert_eq!(outcomes("skills/a=x", "skills/b=x"), [Some(Unpredictable); 2]);
}

#[test]
fn ten_thousand_namesakes_each_name_only_a_few() {
    let folders = (0..10_000).map(|n| format!("skills/s{n}=tides")).collect_vec();
    let library = library(&folders.iter().map(|folder| (folder.as_str(), TIDES)).collect_vec());
    let clash = library.installs.clash(9_999).unwrap();
    assert_eq!((clash.count, clash.others.len()), (9_999, 5));
}

#[test]
fn a_budget_counts_each_listed_skill_once() {
    let manual = format!("{TIDES}\ndisable-model-invocation: true");
    let library = library(&[
        (".claude/skills/a", BREAD),
        (".claude/skills/b", TIDES),
        (".claude/skills/c", &manual),
        (".claude/skills/deep/d", TIDES),
        ("skills/a", BREAD),
    ]);
    let [budget] = library.installs.budgets() else { panic!("one budget") };
    assert_eq!(
        (budget.host, &*budget.set, budget.skills),
        (Host::ClaudeCode, "`.claude/skills`", 2)
    );
    assert_eq!(budget.used, format!("- a: {BREAD}\n- b: {TIDES}\n").len());
    assert_eq!(budget.largest, [(1, TIDES.len()), (4, BREAD.len())]);
}

#[test]
fn a_test_file_goes_to_the_nearest_skill_that_it_names() {
    let library = library(&[
        ("skills/tides", TIDES),
        ("pack/skills/tides", TIDES),
        ("skills/bake-bread", BREAD),
        ("skills/unit-test", BREAD),
    ]);
    let owners = SuiteOwners::new(&library.entries);
    for (path, stated, owner) in [
        ("skills/tides/anything.json", None, Some(0)),
        ("skills/tides/evals/deep/bake-bread.json", None, Some(0)),
        ("evals/tides/triggering.json", None, Some(0)),
        ("pack/evals/trigger/eval-tides.yaml", None, Some(1)),
        ("evals/trigger_evals_bread.json", None, Some(2)),
        ("evals/unit-test.queries.json", None, Some(3)),
        ("evals/one.json", Some("kitchen:bake-bread"), Some(2)),
        ("evals/trigger-tests.json", None, None),
        ("evals/spring-tides.json", None, None),
    ] {
        assert_eq!(owners.owner(path, stated), owner, "{path}");
    }
}
