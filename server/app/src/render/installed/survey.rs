//! `installed` with no path: each host's list, and what to switch off.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::installed::{SourceKind, Survey, Uses};
use skill_analysis::prose::{count, fullness, grouped};
use skill_analysis::{EntryKind, Host, Listed, ListingUsage};

use super::steps::{self, StepRow};
use super::{ClashRow, entries_lose, names, path, show_clashes};
use crate::render::page::{Page, some_names};

/// How many names and steps are shown, unless all are asked for.
const NAMES_SHOWN: usize = 3;
const STEPS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct HostReport {
    host: Host,
    names_only: bool,
    budget: Option<ListingUsage>,
    skills: Vec<Skill>,
    /// The names of those that lose text, or their place, for want of room.
    lose_text: Vec<String>,
    never_fired: Vec<String>,
    clashes: Vec<ClashRow>,
    advice: Vec<StepRow>,
    settings_file: Option<String>,
    /// The settings of all the advice, together.
    setting: Option<String>,
    /// A setting that makes room for everything, in place of the advice.
    more_room: Option<String>,
    /// The user's entries, and the plugins among their sources.
    #[serde(skip)]
    entries: usize,
    #[serde(skip)]
    plugins: usize,
    #[serde(skip)]
    demand: Option<(usize, usize)>,
    /// How many entries the transcripts speak of.
    #[serde(skip)]
    observed: usize,
}

#[derive(Serialize)]
struct Skill {
    name: String,
    text: String,
    kind: EntryKind,
    path: Option<String>,
    plugin: Option<String>,
    cut: Option<String>,
    /// How often the transcripts show it loaded. Null if they don't show it on offer.
    uses: Option<usize>,
}

impl HostReport {
    pub fn new(survey: &Survey<'_>, uses: &Uses) -> Self {
        let Survey { listing, sources, .. } = survey;
        let host = listing.host;
        let skill = |listed: &Listed| {
            let plugin = survey.source(listed.id).filter(|it| it.kind == SourceKind::Plugin);
            Skill {
                name: listed.name.clone(),
                text: listed.text.clone(),
                kind: survey.analysis.entry(listed.id).kind(),
                path: path(survey, listed.id),
                plugin: plugin.map(|source| source.name.clone()),
                cut: listed.cut.map(|cut| cut.to_string()),
                uses: uses.of(listed.id),
            }
        };
        let advice = survey.advice(uses).iter().map(|it| StepRow::new(survey, it)).collect_vec();
        let never_fired = survey.entries().filter(|&id| uses.of(id) == Some(0)).collect_vec();
        let demand = listing.demand();
        let overflow = demand.filter(|(demand, limit)| demand > limit);
        let more_room = overflow.zip(host.table().switches.room);
        Self {
            host,
            names_only: listing.names_only,
            budget: listing.usage,
            skills: listing.entries.iter().map(skill).collect(),
            lose_text: names(survey, &survey.losers),
            never_fired: names(survey, &never_fired),
            clashes: survey.clashes.iter().map(|clash| ClashRow::new(survey, clash)).collect(),
            settings_file: steps::settings_file(host),
            setting: steps::setting(host, &advice),
            more_room: more_room
                .map(|((demand, _), setting)| setting(demand.next_multiple_of(1000))),
            advice,
            entries: survey.entries().count(),
            plugins: sources.iter().filter(|source| source.kind == SourceKind::Plugin).count(),
            demand,
            observed: survey.entries().filter(|&id| uses.of(id).is_some()).count(),
        }
    }

    fn overview(&self) -> [String; 4] {
        let mut entries = self.entries.to_string();
        if self.plugins > 0 {
            entries += &format!(", with {}", count(self.plugins, "plugin"));
        }
        let mut room = match self.demand {
            Some((demand, limit)) => {
                format!("{} ({} of {})", fullness(demand, limit), grouped(demand), grouped(limit))
            }
            None => "no limit".to_owned(),
        };
        if self.names_only {
            room += "; it lists names only";
        }
        [self.host.to_string(), entries, self.clashes.len().to_string(), room]
    }

    fn show(&self, page: &mut Page, all: bool) {
        let host = self.host;
        let most = if all { usize::MAX } else { NAMES_SHOWN };
        let mut facts = Vec::new();
        if !self.lose_text.is_empty() {
            let lose = entries_lose(self.lose_text.len());
            facts.push(format!("{lose} text: {}.", some_names(&self.lose_text, most)));
        }
        if !self.never_fired.is_empty() {
            let never = some_names(&self.never_fired, most);
            let share = format!("{} of {}", self.never_fired.len(), self.observed);
            facts.push(format!("{share} never fired in the transcripts: {never}."));
        }
        page.heading(&host.to_string());
        page.list(facts);
        show_clashes(page, &self.clashes, all);
        if self.advice.is_empty() {
            page.paragraph("Nothing needs switching off.");
        } else {
            self.show_advice(page, all);
        }
        if let (Some(setting), Some(file)) = (&self.more_room, &self.settings_file) {
            page.figure(&[
                format!("Or keep them all, at a cost in context on every request. In {file}:"),
                format!("  {setting}"),
            ]);
        }
    }

    fn show_advice(&self, page: &mut Page, all: bool) {
        let number = if all { usize::MAX } else { STEPS_SHOWN };
        let shown = &self.advice[..self.advice.len().min(number)];
        let mut title = "Switch off".to_owned();
        if shown.len() < self.advice.len() {
            title += &format!(" {}, these first", self.advice.len());
        }
        if let Some((demand, limit)) = self.demand
            && demand > limit
        {
            let freed: usize = self.advice.iter().map(|step| step.frees).sum();
            title += &format!(", to bring the list to {}", fullness(demand - freed, limit));
        }
        page.heading(&title);
        let row = |step: &StepRow| [grouped(step.frees), step.name.clone(), step.reason.clone()];
        page.table(["Frees", "What", "Why"], shown.iter().map(row));
        steps::show(page, self.host, shown);
    }
}

/// Every host has a row. Unless `all` are asked for, the one in most trouble has the details.
pub fn page(hosts: &[HostReport], all: bool) -> String {
    let mut page = Page::text("Installed skills");
    if hosts.iter().all(|host| host.entries == 0) {
        return page.finish_with("No host on this machine has a skill or a plugin installed.");
    }
    page.table(["Host", "Entries", "Clashes", "Room used"], hosts.iter().map(HostReport::overview));
    let in_use = hosts.iter().filter(|host| host.entries > 0);
    let worst_first = in_use
        .sorted_by_key(|host| Reverse((host.lose_text.len(), host.clashes.len(), host.entries)));
    let shown = worst_first.take(if all { usize::MAX } else { 1 }).collect_vec();
    for host in &shown {
        host.show(&mut page, all);
    }
    let mut footer = "Predicted, and nothing was changed.".to_owned();
    if !all {
        footer += " --all shows everything.";
    }
    if shown.iter().any(|host| !host.lose_text.is_empty() && host.observed == 0) {
        footer += " --transcripts DIR ranks by your use.";
    }
    page.finish_with(&footer)
}
