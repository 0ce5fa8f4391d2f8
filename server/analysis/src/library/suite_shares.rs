//! Gives each case of a trigger-test file to the skill that it is about.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use regex::RegexBuilder;

use super::suite_owners::{WORKSPACE_ENDING, evals_folder};
use super::{Entry, SkillId, SuiteFile, SuiteOwners, paths};
use crate::base::decode::Encoding;
use crate::syntax::suite::{About, Case, Suite, SuiteError};

/// The most memory that a grader's pattern may take, in bytes.
const LARGEST_PATTERN: usize = 1 << 20;

/// What comes of one trigger-test file.
#[derive(Debug, Clone, Default)]
pub struct Shares {
    /// For each skill, the file with that skill's cases alone.
    pub files: Vec<(SkillId, Arc<SuiteFile>)>,
    /// Why cases were left out, or may be misread.
    pub warnings: Vec<SuiteError>,
}

impl SuiteOwners {
    /// `entries` are those that these owners were made from.
    pub fn share(&self, entries: &[Entry], file: &Arc<SuiteFile>) -> Shares {
        let mut shares = Shares::default();
        if let Encoding::Damaged { first_bad } = file.encoding {
            let message = Encoding::INVALID_BYTES.to_owned();
            shares.warnings.push(SuiteError { span: first_bad..first_bad, message });
        }
        let stated = file.suite.as_ref().ok().and_then(|suite| suite.skill.as_deref());
        let owner = self.owner(&file.path, stated);
        let suite = match (&file.suite, owner) {
            (Ok(suite), _) => suite,
            (Err(_), Some(id)) => return Shares { files: vec![(id, file.clone())], ..shares },
            (Err(error), None) => {
                if !is_sample(&file.path) {
                    shares.warnings.push(not_run(error));
                }
                return shares;
            }
        };
        shares.warnings.extend(suite.left_out.as_ref().map(not_run));

        let mut by_skill: BTreeMap<SkillId, Vec<Case>> = BTreeMap::new();
        let mut homeless = Vec::new();
        for case in &suite.cases {
            match self.subjects(entries, &file.path, owner, case) {
                Ok(subjects) => {
                    for (id, should_trigger) in subjects {
                        by_skill
                            .entry(id)
                            .or_default()
                            .push(Case { should_trigger, ..case.clone() });
                    }
                }
                Err(message) => homeless.push(SuiteError { span: case.span.clone(), message }),
            }
        }
        shares.warnings.extend(homeless.iter().unique_by(|error| &error.message).map(not_run));
        if is_sample(&file.path) {
            shares.warnings.clear();
        }
        // A skill's `NAME-workspace` is scratch space, and no home for new tests.
        let can_add = suite.can_add
            && owner.is_some()
            && !paths::parent(&file.path).ends_with(WORKSPACE_ENDING);
        for (id, cases) in by_skill {
            let own = if cases == suite.cases && can_add == suite.can_add {
                file.clone()
            } else {
                let suite = Ok(Suite { cases, can_add, ..suite.clone() });
                Arc::new(SuiteFile { suite, ..SuiteFile::clone(file) })
            };
            shares.files.push((id, own));
        }
        shares
    }

    /// Each skill that `case` is about, with whether it should fire; or why there is none.
    fn subjects(
        &self,
        entries: &[Entry],
        path: &str,
        owner: Option<SkillId>,
        case: &Case,
    ) -> Result<Vec<(SkillId, bool)>, String> {
        let label = case.should_trigger;
        match (&case.about, owner) {
            (About::Owner, Some(id)) => Ok(vec![(id, label)]),
            (About::Owner, None) => Err("the file is for no skill here; put it in a skill's \
                 `evals` folder, or name it for the skill"
                .to_owned()),
            (About::Winner(name), Some(id)) => {
                let skill = &entries[id].skill;
                let name = name.rsplit(':').next().unwrap_or(name);
                Ok(vec![(id, name == skill.name || name == skill.folder)])
            }
            (About::Winner(name) | About::Skill(name), _) => match self.named(name, path) {
                Some(id) => Ok(vec![(id, label)]),
                // What isn't here can't fire.
                None if !label => Ok(Vec::new()),
                None => Err(format!("no skill here is called `{name}`")),
            },
            (About::Matching(pattern), _) => {
                let ids = self.matching(entries, path, pattern)?;
                match (&ids[..], label) {
                    ([_], _) | (_, false) => Ok(ids.into_iter().map(|id| (id, label)).collect()),
                    ([], _) => Err(format!("no skill here matches `input_match: {pattern}`")),
                    _ => Err("its Skill grader accepts several skills; name one in `input_match`"
                        .to_owned()),
                }
            }
        }
    }

    /// The skills that a grader's pattern accepts, in the plugin that the case at `path` is in.
    fn matching(
        &self,
        entries: &[Entry],
        path: &str,
        pattern: &str,
    ) -> Result<Vec<SkillId>, String> {
        let regex =
            RegexBuilder::new(pattern).size_limit(LARGEST_PATTERN).build().map_err(|_| {
                format!(
                    "`input_match: {pattern}` is invalid, or has a look-around or back-reference"
                )
            })?;
        let plugin = paths::parent(evals_folder(path).unwrap_or_default());
        let mut ids = self.all_within(plugin);
        ids.retain(|&id| {
            let Entry { skill, place, .. } = &entries[id];
            let prefix = place.plugin.as_ref().map(|plugin| format!("{plugin}:"));
            let prefixes = [prefix.unwrap_or_default(), String::new()];
            let mut names = prefixes.iter().cartesian_product([&skill.name, &skill.folder]);
            names.any(|(prefix, name)| regex.is_match(&format!(r#"{{"skill":"{prefix}{name}"}}"#)))
        });
        // `tide` also matches `tide-tables`, but its author means the skill of that very name.
        let bare = pattern.rsplit(':').next().unwrap_or(pattern);
        Ok(ids
            .iter()
            .find(|&&id| entries[id].skill.name == bare)
            .map_or(ids.clone(), |&id| vec![id]))
    }
}

/// Whether a file is a template or a fixture, by its folder, so that nobody means it to run.
fn is_sample(path: &str) -> bool {
    let samples = ["assets", "examples", "fixtures", "references", "templates", "testdata"];
    let mut folders = paths::ancestors(path).skip(1);
    folders.any(|folder| samples.contains(&paths::name(folder)))
}

fn not_run(error: &SuiteError) -> SuiteError {
    SuiteError { span: error.span.clone(), message: format!("trigger tests are left out: {error}") }
}
