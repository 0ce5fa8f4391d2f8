//! Renaming a skill: the paths that move, and what changes in each file that holds the old name.
//!
//! A mention is changed only where it surely means the skill. The others are given back, for the
//! author to look at.

mod mentions;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use toml::Spanned;

use self::mentions::Mention;
use crate::base::decode::Encoding;
use crate::base::span::{Edit, Span};
use crate::library::config::FILE_NAME as CONFIG_FILE;
use crate::library::{EntryKind, Library, ManifestKind, SkillId, SuiteFile};
use crate::lint::rules::form;
use crate::lint::suppression;
use crate::syntax::frontmatter::needs_quotes;
use crate::syntax::skill::Skill;
use crate::syntax::suite::Format;

pub struct Rename<'a> {
    library: &'a Library,
    target: SkillId,
    pub old: &'a str,
    pub new: &'a str,
    /// The skill, and its copies of the same name.
    pub copies: Vec<SkillId>,
    pub moves: Vec<Move>,
    /// A sentence for each path that keeps the old name.
    pub notes: Vec<String>,
    /// The author's own skills, by their file and by their folder.
    by_path: FxHashMap<&'a Path, SkillId>,
}

/// A folder or a file that gets a new name.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// What a rename does in one file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// In file order.
    pub edits: Vec<Edit>,
    /// The mentions that may mean the skill, and are left as they are.
    pub left: Vec<Span>,
}

/// What a file is to the library, which decides how its mentions are read.
#[derive(Clone, Copy)]
enum Role {
    Skill(SkillId),
    /// A Markdown file in a skill's folder.
    Bundled(SkillId),
    /// Trigger tests, or other JSON or YAML in a skill's folder.
    Data(SkillId),
    Config,
    Manifest,
    Other,
}

impl<'a> Rename<'a> {
    /// `obstacle` says why the caller can't move a path, if it can't. An error is a sentence.
    pub fn new(
        library: &'a Library,
        target: SkillId,
        new: &'a str,
        obstacle: impl Fn(&Path) -> Option<String>,
    ) -> Result<Self, String> {
        if library.entry(target).kind() != EntryKind::Skill {
            return Err(format!(
                "Only a skill can be renamed, and `{}` is none.",
                library.skill(target).name
            ));
        }
        check_name(library, target, new)?;
        let old = library.skill(target).name.as_str();
        let copies = library.installs().copies(target).iter().copied();
        let is_renamed =
            |&id: &SkillId| library.entry(id).is_own_skill() && library.skill(id).name == old;
        let mut by_path = FxHashMap::default();
        for id in library.own_ids() {
            let entry = library.entry(id);
            by_path.insert(entry.file.as_path(), id);
            by_path.extend(own_folder(library, id).map(|folder| (folder, id)));
            by_path.extend(entry.suites.iter().map(|suite| (suite.file.as_path(), id)));
        }
        let mut rename = Self {
            library,
            target,
            old,
            new,
            copies: copies.filter(is_renamed).collect(),
            moves: Vec::new(),
            notes: Vec::new(),
            by_path,
        };
        if old != new {
            for id in rename.copies.clone() {
                rename.plan_moves(id, &obstacle);
            }
        }
        rename.moves = rename.moves.into_iter().unique().collect();
        Ok(rename)
    }

    fn plan_moves(&mut self, id: SkillId, obstacle: impl Fn(&Path) -> Option<String>) {
        let entry = self.library.entry(id);
        let folder = own_folder(self.library, id);
        if let Some(folder) = folder.filter(|folder| folder.ends_with(self.old)) {
            match obstacle(folder) {
                None => self
                    .moves
                    .push(Move { from: folder.into(), to: folder.with_file_name(self.new) }),
                Some(why) => self.notes.push(format!("The folder of {} stays: {why}.", entry.path)),
            }
        }
        for suite in &entry.suites {
            if folder.is_some_and(|folder| suite.file.starts_with(folder)) {
                continue;
            }
            let is_below_skill = entry.file.parent().is_some_and(|own| suite.file.starts_with(own));
            let states_skill = suite.suite.as_ref().is_ok_and(|suite| suite.skill.is_some());
            if let Some(found) = self.move_of_tests(suite).filter(|it| obstacle(&it.from).is_none())
            {
                self.moves.push(found);
            } else if !is_below_skill && !states_skill {
                self.notes.push(format!("Rename {}, or its tests won't run.", suite.path));
            }
        }
    }

    /// The move that keeps a test file with its skill: of the file, or of its folder in `evals`.
    fn move_of_tests(&self, suite: &SuiteFile) -> Option<Move> {
        let in_evals = suite.file.ancestors().position(|folder| folder.ends_with("evals"));
        suite.file.ancestors().take(in_evals.unwrap_or(1)).find_map(|path| {
            let name = path.file_name()?.to_str()?;
            let span = mentions::in_file_name(name, self.old)?;
            let to = path.with_file_name(Edit::replace(span, self.new).apply(name));
            Some(Move { from: path.into(), to })
        })
    }

    /// Where a file is after the moves.
    pub fn moved(&self, file: &Path) -> PathBuf {
        let moved = |Move { from, to }: &Move| Some(to.join(file.strip_prefix(from).ok()?));
        self.moves.iter().find_map(moved).map_or(file.into(), |path| path.components().collect())
    }

    /// What changes in `text`, which is all that `file` now holds.
    pub fn changes(&self, file: &Path, text: &str) -> Result<Changes, String> {
        let role = self.role(file);
        let mut edits = match role {
            Role::Skill(id) => self.in_frontmatter(id, text)?,
            Role::Config => self.in_accepted_pairs(text),
            _ => Vec::new(),
        };
        let taken = edits.iter().map(|edit| edit.span.clone()).collect_vec();
        let mut left = Vec::new();
        for mention in mentions::find(text, self.old) {
            let span = mention.span.clone();
            if taken.iter().any(|taken| taken.start < span.end && span.start < taken.end) {
                continue;
            }
            match self.replacement(file, role, &mention) {
                Some(new) => edits.push(Edit::replace(span, new)),
                None if mention.may_be_name() => left.push(span),
                None => {}
            }
        }
        edits.sort_by_key(|edit| edit.span.start);
        Ok(Changes { edits, left })
    }

    fn role(&self, file: &Path) -> Role {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if name == CONFIG_FILE {
            return Role::Config;
        }
        if ManifestKind::of(&file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            .is_some()
        {
            return Role::Manifest;
        }
        match file.ancestors().find_map(|path| self.by_path.get(path)) {
            Some(&id) if self.library.entry(id).file == file => Role::Skill(id),
            Some(&id) if Format::of(&name).is_some() => Role::Data(id),
            Some(&id) if name.ends_with(".md") => Role::Bundled(id),
            _ => Role::Other,
        }
    }

    /// Whether `name`, in one of the files of the skill `from`, is the renamed skill.
    fn means_target(&self, from: SkillId, name: &str) -> bool {
        let group = |id| self.library.standing_copy(id);
        let is_own_name = self.copies.contains(&from) && name.eq_ignore_ascii_case(self.old);
        is_own_name || self.library.resolve(from, name).map(group) == Some(group(self.target))
    }

    /// The name, the first response, hand-offs and suppression comments.
    fn in_frontmatter(&self, id: SkillId, text: &str) -> Result<Vec<Edit>, String> {
        let entry = self.library.entry(id);
        // The file may have changed since the library read it.
        let skill = Skill::parse(&entry.skill.folder, text, Encoding::default());
        let mut edits = Vec::new();
        let mut in_listing = Vec::new();
        if self.copies.contains(&id) {
            if skill.name != self.old {
                return Err(format!("{} has just changed; try again.", entry.path));
            }
            let edit = skill.frontmatter.set_text(text, "name", self.new);
            let edit = edit.ok_or(format!("Mend the frontmatter of {} first.", entry.path))?;
            edits.push(whole_name_edit(&skill, text, edit));
            if let Some(line) = &skill.parts.first_response {
                let found = mentions::find(&skill.listing[line.span.clone()], self.old);
                let last = found.last().map(|mention| mention.span.clone());
                in_listing
                    .extend(last.map(|at| line.span.start + at.start..line.span.start + at.end));
            }
        }
        for handoff in skill.parts.handoffs.iter().filter(|to| self.means_target(id, &to.target)) {
            let written = skill.listing[handoff.span.clone()].to_ascii_lowercase();
            let found = mentions::find(&written, &handoff.target.to_ascii_lowercase()).last();
            let start = handoff.span.start;
            in_listing.extend(found.map(|name| start + name.span.start..start + name.span.end));
        }
        // A valid name needs no escape in any style of YAML.
        let spans = in_listing.into_iter().unique().map(|span| skill.file_span(span));
        edits.extend(spans.map(|span| Edit::replace(span, self.new)));

        for comment in &skill.frontmatter.comments {
            let Some((_, rival)) = suppression::parse(&comment.text) else { continue };
            if rival.eq_ignore_ascii_case(self.old) && self.means_target(id, rival) {
                let start =
                    text[comment.span.clone()].rfind(rival).map(|at| comment.span.start + at);
                edits.extend(start.map(|at| Edit::replace(at..at + rival.len(), self.new)));
            }
        }
        Ok(edits)
    }

    fn in_accepted_pairs(&self, text: &str) -> Vec<Edit> {
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Pairs {
            accepted_pairs: Vec<Vec<Spanned<String>>>,
        }
        let group = |id| self.library.standing_copy(id);
        let has_namesake =
            self.library.named(self.old).iter().any(|&id| group(id) != group(self.target));
        if has_namesake {
            return Vec::new();
        }
        let Ok(Pairs { accepted_pairs }) = toml::from_str(text) else { return Vec::new() };
        let names = accepted_pairs.iter().flatten().filter(|name| name.get_ref() == self.old);
        names.map(|name| Edit::replace(name.span(), format!("\"{}\"", self.new))).collect()
    }

    /// The text for a mention that surely means the skill, or one of the paths that move.
    fn replacement(&self, file: &Path, role: Role, mention: &Mention<'_>) -> Option<String> {
        let owner = match role {
            Role::Other => return None,
            Role::Config | Role::Manifest => None,
            Role::Skill(id) | Role::Bundled(id) | Role::Data(id) => Some(id),
        };
        if let Some(path) = mention.path() {
            // Authors write paths from the file's folder, and from any above it.
            let mut targets = file.ancestors().skip(1).map(|folder| mentions::join(folder, path));
            let is_moved = targets.any(|target| self.moves.iter().any(|to| to.from == target));
            return is_moved.then(|| self.new.to_owned());
        }
        let owner = owner?;
        let mut plugins = self.copies.iter().flat_map(|&id| self.library.entry(id).place.plugins());
        if plugins.any(|plugin| mention.is_in_plugin(plugin)) {
            return Some(self.new.to_owned());
        }
        if !self.means_target(owner, self.old) {
            return None;
        }
        let is_data = matches!(role, Role::Data(_));
        if is_data && mention.is_value_of_skill_key() {
            let quote = if needs_quotes(self.new) && !mention.is_quoted() { "\"" } else { "" };
            return Some(format!("{quote}{}{quote}", self.new));
        }
        // A skill is often named after the tool that it is about, which its own files speak of.
        let may_be_tool = self.copies.contains(&owner) || is_data;
        let is_sure = if mention.is_invocation() {
            mention.is_compound() || file.ends_with("openai.yaml")
        } else if mention.is_marked_up() && !may_be_tool {
            mention.is_compound() || mention.is_listed_among_skills() || mention.links_to_skill()
        } else {
            false
        };
        (is_sure || mention.is_called_a_skill()).then(|| self.new.to_owned())
    }
}

fn check_name(library: &Library, target: SkillId, new: &str) -> Result<(), String> {
    if library.entry(target).place.read_only {
        return Err("An installed skill can't be renamed from here.".into());
    }
    if new.is_empty() {
        return Err("A name can't be empty.".into());
    }
    if let Some(fault) = form::name_fault(new) {
        return Err(format!("A name {fault}."));
    }
    let own = library.installs().visibility(target);
    for &id in library.named(new) {
        let other = library.installs().visibility(id);
        if other.group != own.group && other.corpus == own.corpus {
            return Err(format!("{} has that name already.", library.entry(id).path));
        }
    }
    Ok(())
}

/// A skill's folder, unless that is the whole repository.
fn own_folder(library: &Library, id: SkillId) -> Option<&Path> {
    let entry = library.entry(id);
    if entry.path.contains('/') { entry.file.parent() } else { None }
}

/// `edit`, widened to the whole old name, which then isn't also taken for a mention.
fn whole_name_edit(skill: &Skill, text: &str, edit: Edit) -> Edit {
    let Some(field) = skill.frontmatter.field("name") else { return edit };
    let span = field.value_span.start.min(edit.span.start)..field.value_span.end.max(edit.span.end);
    let new = [&text[span.start..edit.span.start], &edit.text, &text[edit.span.end..span.end]];
    Edit::replace(span, new.concat())
}
