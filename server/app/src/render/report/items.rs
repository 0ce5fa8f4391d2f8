//! An edit, a conflict or a cluster, put into words.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag};
use skill_analysis::compare::Strategy;
use skill_analysis::prose::{and_list, clip, count, percent, quote};

use super::document::{Change, Cluster, Conflict, Rewording, Skill, TopEdit};

/// How many skills, words or phrases one line names.
const NAMED: usize = 6;

/// How much of a changed text is shown, in characters.
const CHANGE: usize = 400;

/// A numbered item of a page.
pub struct Item {
    pub title: String,
    pub lines: Vec<(char, String)>,
}

/// What to call each skill, by its path.
pub struct Names<'a>(FxHashMap<&'a str, String>);

impl<'a> Names<'a> {
    /// Skills that share a name are told apart by their plugin, or else by their path.
    pub fn new(skills: &[Skill<'a>]) -> Self {
        let by_name = skills.iter().counts_by(|skill| skill.name);
        let in_plugin = skills.iter().counts_by(|skill| (skill.plugin, skill.name));
        let name = |&Skill { name, plugin, path, .. }: &Skill<'a>| match plugin {
            _ if by_name[name] == 1 => name.to_owned(),
            Some(prefix) if in_plugin[&(plugin, name)] == 1 => format!("{prefix}/{name}"),
            _ => path.to_owned(),
        };
        Self(skills.iter().map(|skill| (skill.path, name(skill))).collect())
    }

    pub fn of<'b>(&'b self, path: &'b str) -> &'b str {
        self.0.get(path).map_or(path, String::as_str)
    }

    pub fn list(&self, paths: &[&str]) -> String {
        let more = (paths.len() > NAMED).then(|| format!("{} more", paths.len() - NAMED));
        and_list(paths.iter().take(NAMED).map(|path| self.of(path).to_owned()).chain(more))
    }
}

impl Item {
    fn new(title: String, remarks: impl IntoIterator<Item = String>) -> Self {
        Self { title, lines: remarks.into_iter().map(|remark| (' ', remark)).collect() }
    }

    pub fn top_edit(edit: &TopEdit<'_>) -> Self {
        let places = if edit.gain < 0.1 { 3 } else { 2 };
        let gain = match edit.findings_cleared {
            0 => format!("Health +{:.places$}.", edit.gain),
            cleared => {
                format!("Health +{:.places$}, and {} fewer.", edit.gain, count(cleared, "finding"))
            }
        };
        let merge = edit.merge.iter().map(|merge| {
            format!(
                "Move what only {} says into {}, then delete it and point its hand-offs there.",
                merge.from, merge.into
            )
        });
        let mut item = Self::new(edit.title.clone(), [gain].into_iter().chain(merge));
        item.lines.extend(edit.changes.iter().flat_map(changed));
        item
    }

    pub fn conflict(conflict: &Conflict<'_>, names: &Names<'_>) -> Self {
        let Conflict { pair, advice, resolution, stale, needs_both_plugins } = conflict;
        let class = pair.class.map_or_else(String::new, |class| format!(", {class}"));
        let title = format!(
            "{}: overlap {} ({}{class}), {}{}",
            names.list(&[pair.a, pair.b]),
            pair.overlap,
            pair.band,
            pair.evidence,
            if *stale { ", as its verdict is stale" } else { "" }
        );
        let shared = match (&pair.request, &pair.phrases) {
            (Some(request), _) => Some(format!("Both claim {}.", quote(request))),
            (None, Some([a, b])) => Some(format!("{} clashes with {}.", quote(a), quote(b))),
            (None, None) => None,
        };
        let ambiguous = resolution.as_ref().and_then(|it| it.ambiguous.as_ref()).map(|found| {
            let chances = and_list(found.probabilities.map(|chance| percent(chance as f32)));
            format!("Most ambiguous: {} ({}): {chances}.", quote(&found.query), found.origin)
        });
        let goes = advice.merge.as_ref().map_or_else(String::new, |merge| {
            format!(" Move `{}` into `{}`.", names.of(merge.from), names.of(merge.into))
        });
        let plugins = if *needs_both_plugins { " It takes both plugins installed." } else { "" };
        let verdict = format!(
            "{} ({} confidence): {}{goes}{plugins}",
            advice.action, advice.confidence, advice.reason
        );
        let wording = resolution.as_ref().filter(|it| it.strategy != Some(Strategy::Merge));
        let wording = wording.map(|found| {
            let lead = if advice.merge.is_some() { "Or keep both. " } else { "" };
            format!("{lead}{}", found.summary)
        });
        Self::new(title, [shared, ambiguous, Some(verdict), wording].into_iter().flatten())
    }

    pub fn cluster(cluster: &Cluster<'_>, names: &Names<'_>) -> Self {
        let size = format!(
            "{} in {}, with overlap up to {}.",
            count(cluster.skills.len(), "skill"),
            count(cluster.pairs, "pair"),
            cluster.worst_overlap
        );
        let words = match &cluster.keywords[..] {
            [] => String::new(),
            words => format!(" They fight over: {}.", words.join(", ")),
        };
        Self::new(names.list(&cluster.skills), [size + &words])
    }
}

/// A file's path, then each run of words that a change removes or adds.
fn changed(change: &Change<'_>) -> Vec<(char, String)> {
    let Rewording { before, after } = change.listing.as_ref().unwrap_or(&change.lines);
    let [before, after] = [before, after].map(|text| text.split_whitespace().collect_vec());
    // In a description, the word before a new phrase only changes its comma.
    let is_noise = |it: char| change.listing.is_some() && it.is_ascii_punctuation();
    let [old, new] = [&before, &after]
        .map(|words| words.iter().map(|word| word.trim_matches(is_noise)).collect_vec());
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal);
    let changes = changes.map(|operation| (operation.old_range(), operation.new_range()));
    // A lone word that both texts have is chance, and would break a phrase in two.
    let changes = changes.coalesce(|first, next| match next.0.start - first.0.end {
        ..=1 => Ok((first.0.start..next.0.end, first.1.start..next.1.end)),
        _ => Err((first, next)),
    });
    let runs = changes.flat_map(|(old, new)| [('-', &before[old]), ('+', &after[new])]);
    let runs = runs.filter(|(_, words)| !words.is_empty());
    let runs = runs.map(|(sign, words)| (sign, clip(&words.join(" "), CHANGE)));
    [(' ', format!("In {}:", change.path))].into_iter().chain(runs).collect()
}
