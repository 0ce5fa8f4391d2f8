//! The result of `usage`, as it is shown.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::prose::{count, percent};
use skill_analysis::transcript::{Counts, Miss, Usage};
use skill_analysis::{Analysis, SkillId};

use crate::render::page::Page;

/// The most names in one list of the text. JSON has them all.
const MOST_NAMES: usize = 40;

#[derive(Default, Serialize)]
pub struct Files {
    pub transcripts: usize,
    /// Those that hold no conversation.
    pub other_files: usize,
    pub broken_lines: usize,
}

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    files: Files,
    requests: usize,
    /// Most fired first.
    skills: Vec<Row<'a>>,
    never_fired: Vec<&'a str>,
    missed: Vec<Missed<'a>>,
    /// How often skills from outside the workspace fired.
    other_skills: &'a BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(skip)]
    id: SkillId,
    name: &'a str,
    path: &'a str,
    fired: usize,
    typed: usize,
    missed: usize,
    /// Null when no transcript lists the skills on offer.
    offered: Option<bool>,
    manual_only: bool,
}

#[derive(Serialize)]
pub struct Missed<'a> {
    /// What `--pick` takes.
    pub number: usize,
    #[serde(skip)]
    pub id: SkillId,
    pub skill: &'a str,
    pub query: &'a str,
    probability: f32,
    file: &'a str,
    line: usize,
    turn: usize,
    loaded_instead: Option<&'a str>,
    /// Whether the skill's trigger tests have it.
    saved: bool,
}

impl<'a> Report<'a> {
    pub fn new(
        analysis: &'a Analysis,
        usage: &'a Usage,
        ids: impl Iterator<Item = SkillId>,
        files: Files,
    ) -> Self {
        let row = |id| {
            let entry = analysis.entry(id);
            let Counts { fired, typed, missed, was_offered, .. } = &usage.skills[id];
            Row {
                id,
                name: &entry.skill.name,
                path: &entry.path,
                fired: *fired,
                typed: *typed,
                missed: *missed,
                offered: usage.has_listings.then_some(*was_offered || *fired > 0),
                manual_only: entry.manual_only(),
            }
        };
        let order = |row: &Row<'a>| (Reverse((row.fired, row.typed, row.missed)), row.name, row.id);
        let skills = ids.map(row).sorted_by_key(order).collect_vec();
        let misses = skills
            .iter()
            .flat_map(|row| usage.skills[row.id].misses.iter().map(move |miss| (row, miss)));
        let missed = misses.zip(1..).map(|((row, miss), number)| {
            let Miss { request, file, line, turn, probability, instead, is_saved } = miss;
            Missed {
                number,
                id: row.id,
                skill: row.name,
                query: request,
                probability: *probability,
                file,
                line: *line,
                turn: *turn,
                loaded_instead: instead.as_deref(),
                saved: *is_saved,
            }
        });
        Self {
            files,
            requests: usage.requests,
            never_fired: skills.iter().filter(|it| it.never_fired()).map(|it| it.name).collect(),
            missed: missed.collect(),
            skills,
            other_skills: &usage.strangers,
        }
    }

    pub fn missed(&self) -> &[Missed<'a>] {
        &self.missed
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Missed<'a>> {
        self.missed.iter().filter(|missed| !missed.saved)
    }

    pub fn show(&self, will_write: bool) -> Page {
        let [transcripts, requests] =
            [count(self.files.transcripts, "transcript"), count(self.requests, "request")];
        let mut page = Page::text(&format!("Skills in {transcripts} ({requests})"));
        if self.files.other_files > 0 {
            let others = count(self.files.other_files, "other file");
            page.paragraph(&format!("No conversation was found in {others}."));
        }
        let active = self.skills.iter().filter(|row| row.fired + row.typed + row.missed > 0);
        let cells = |row: &Row<'_>| {
            [row.fired.to_string(), row.typed.to_string(), row.missed.to_string(), row.name.into()]
        };
        page.table(["Fired", "Typed", "Probably missed", "Skill"], active.map(cells));

        let idle = self.skills.iter().filter(|row| row.never_fired());
        let (absent, idle): (Vec<_>, Vec<_>) = idle.partition(|row| row.offered == Some(false));
        let strangers = self.other_skills.iter().sorted_by_key(|(_, times)| Reverse(**times));
        page.facts([
            ("Never fired", names(idle.iter().map(|row| row.name.to_owned()))),
            (
                "Never fired, and in no list on offer",
                names(absent.iter().map(|row| row.name.into())),
            ),
            ("From elsewhere", names(strangers.map(|(name, times)| format!("{name} ({times})")))),
        ]);

        for group in self.missed.chunk_by(|a, b| a.id == b.id) {
            page.heading(&format!("Where {} probably should have fired", group[0].skill));
            page.table(["#", "Fits", "Request"], group.iter().map(Missed::cells));
        }
        if !will_write && self.unsaved().next().is_some() {
            page.paragraph(
                "`--write` adds the requests that you choose to the skills' trigger tests. \
                 `audit SKILL --transcript FILE` finds why one was missed.",
            );
        }
        page
    }
}

impl Row<'_> {
    /// A manual-only skill isn't meant to.
    fn never_fired(&self) -> bool {
        self.fired == 0 && !self.manual_only
    }
}

impl Missed<'_> {
    fn cells(&self) -> [String; 3] {
        let Self { query, file, line, .. } = self;
        let loaded = self.loaded_instead.map_or("no skill".into(), |name| format!("`{name}`"));
        let saved = if self.saved { "; it is a test already" } else { "" };
        let request = format!("\"{query}\"\n→ {loaded} loaded ({file}:{line}){saved}");
        [self.number.to_string(), percent(self.probability), request]
    }
}

fn names(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(MOST_NAMES);
    names.take(MOST_NAMES).chain((more > 0).then(|| format!("and {more} more"))).join(", ")
}
