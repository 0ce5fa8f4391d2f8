//! What a folder's name says about the skills under it.

use super::Reason;

/// Words that mark a backup when they end a name, as in `notes.bak`.
const BACKUP_ENDINGS: &str =
    "archive archived backup backups bak copy deprecated disabled old orig";
/// Further names of backups, archives, drafts and other checkouts.
const BACKUPS: &str = "archives attic draft drafts graveyard inactive legacy obsolete retired \
    snapshots trash unused wip worktree worktrees";
/// Words that say nothing of a folder's subject, so that `old-skills` reads as `old`.
const NEUTRAL: &str = "agents claude codex cursor gemini plugin plugins skill skills";
/// Whole names of test fixtures, templates and examples.
const SAMPLES: &str = "boilerplate demo demos evals example examples fixture fixtures \
    mocks sample samples scaffold scaffolds skeleton template templates test test-data \
    test-fixtures test-skills testdata tests";
/// Names that mark a template even on the skill's own folder.
const BLANKS: &str = "skill-skeleton skill-template template template-skill";
/// Whole names of a build's output.
const GENERATED: &str = "build bundle bundles dist export exports generated mirror mirrors out \
    output third-party vendor vendored";
/// Words of a folder whose subfolders are languages.
const TRANSLATIONS: &str = "doc docs i18n l10n lang langs locale locales translation translations";
/// Language codes that mean nothing else as a folder's name.
const LANGUAGES: &str = "ar cn de es fr ja jp ko nl pt ru sv th tr tw vi zh";
/// Language codes that are also everyday abbreviations, such as `hr` and `it`.
const AMBIGUOUS_LANGUAGES: &str = "bg bn ca cs da el en et fa fi he hi hr hu id it kr lt lv ms nb \
    no pl ro sk sl sr sw ta uk ur";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

/// Lower case, with `-` between words, and without the marks that hide a folder or sort it first.
fn plain(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// Why the skills under the folder `name`, inside `parent`, don't load with the rest.
pub fn of_tree(parent: &str, name: &str) -> Option<Reason> {
    if name == "skills" {
        return None;
    }
    let words = plain(name);
    if is_language(&plain(parent), &words) {
        return Some(Reason::Translation);
    }
    // `ad-copy` and `cloud-backup` are subjects; `ads copy` and `cloud.backup` are not.
    let has_backup_ending = name.trim_start_matches('.').contains(['.', ' ']) && is_backup(name);
    let mut salience =
        words.split('-').filter(|word| !has(NEUTRAL, word) && !is_number(word)).peekable();
    let says_only_backup = salience.peek().is_some()
        && salience.all(|word| has(BACKUP_ENDINGS, word) || has(BACKUPS, word));
    if has_backup_ending || says_only_backup {
        return Some(Reason::Backup);
    }
    has(SAMPLES, &words).then_some(Reason::Sample)
}

/// Whether a skill's own folder name marks it as a blank to copy from.
pub fn is_blank(name: &str) -> bool {
    let plain = plain(name);
    has(BLANKS, &plain) || (name.starts_with('_') && has(SAMPLES, &plain))
}

/// Whether a name ends as a backup's does, a date or counter aside: `notes copy 2`.
pub fn is_backup(name: &str) -> bool {
    let name = plain(name);
    let mut words = name.rsplit('-').filter(|word| !is_number(word));
    words.next().is_some_and(|word| has(BACKUP_ENDINGS, word))
}

/// A date's part, a counter, or a version such as `v2`.
fn is_number(word: &str) -> bool {
    word.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_generated(name: &str) -> bool {
    has(GENERATED, &plain(name))
}

/// Reads `ja`, `pt-br`, `zh-hans`, `skills-zh`, and `it` under `i18n`.
fn is_language(parent: &str, name: &str) -> bool {
    let (name, expected) = match name.strip_prefix("skills-") {
        Some(rest) => (rest, false),
        None => (name, parent.split('-').any(|word| has(TRANSLATIONS, word))),
    };
    let (code, region) = name.split_once('-').unwrap_or((name, ""));
    let is_region = region.len() == 2 || matches!(region, "hans" | "hant" | "419");
    (region.is_empty() || is_region)
        && (has(LANGUAGES, code)
            || ((expected || code == region) && has(AMBIGUOUS_LANGUAGES, code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_set_a_tree_apart() {
        for (parent, name, reason) in [
            ("docs", "zh-CN", Reason::Translation),
            ("", "pt_BR", Reason::Translation),
            ("", "skills.ja", Reason::Translation),
            ("skills-i18n", "it", Reason::Translation),
            ("", "_Archive", Reason::Backup),
            ("", "old-skills-v1", Reason::Backup),
            ("", "skills.bak", Reason::Backup),
            ("", "backup-2025-03-01", Reason::Backup),
            ("", "skills copy 2", Reason::Backup),
            ("", "__fixtures__", Reason::Sample),
            ("", "test_data", Reason::Sample),
        ] {
            assert_eq!(of_tree(parent, name), Some(reason), "{name}");
        }
    }

    #[test]
    fn categories_are_not_signs() {
        for name in [
            "testing",
            "hr",
            "it",
            "docs",
            "backup-tools",
            "de-risking",
            "ad-copy",
            "test-automation",
        ] {
            assert_eq!(of_tree("skills", name), None, "{name}");
        }
    }
}
