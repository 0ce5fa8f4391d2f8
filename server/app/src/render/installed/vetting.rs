//! `installed PATH`: what installing something would do.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;
use skill_analysis::installed::Vetting;
use skill_analysis::prose::{count, fullness};
use skill_analysis::{Host, Severity};

use super::{ClashRow, names, show_clashes};
use crate::render::page::{Page, some_names};

/// How many names are shown, unless all are asked for.
const NAMES_SHOWN: usize = 4;

#[derive(Serialize)]
pub struct HostReport {
    host: Host,
    added: Vec<String>,
    /// Null for a host with no limit.
    room: Option<Room>,
    clashes: Vec<ClashRow>,
    /// The installed entries that would lose text, or their place.
    pushed_out: Vec<String>,
    /// The new ones that would.
    without_room: Vec<String>,
}

#[derive(Serialize)]
struct Room {
    before: usize,
    after: usize,
    limit: usize,
}

impl HostReport {
    pub fn new(vetting: &Vetting<'_>) -> Self {
        let survey = vetting.after;
        let room = vetting.demand_before.zip(survey.listing.demand());
        Self {
            host: survey.listing.host,
            added: names(survey, &vetting.added),
            room: room.map(|(before, (after, limit))| Room { before, after, limit }),
            clashes: vetting.clashes.iter().map(|clash| ClashRow::new(survey, clash)).collect(),
            pushed_out: names(survey, &vetting.pushed_out),
            without_room: names(survey, &vetting.without_room),
        }
    }

    pub fn severities(&self) -> impl Iterator<Item = Severity> {
        let is_crowded = !self.pushed_out.is_empty() || !self.without_room.is_empty();
        let clashes = self.clashes.iter().map(|clash| clash.severity);
        clashes.chain(is_crowded.then_some(Severity::Medium))
    }

    fn overview(&self) -> [String; 4] {
        let room = match self.room {
            Some(Room { before, after, limit }) => {
                format!("{} → {}", fullness(before, limit), fullness(after, limit))
            }
            None => "no limit".to_owned(),
        };
        let added = count(self.added.len(), "entry");
        [self.host.to_string(), added, self.clashes.len().to_string(), room]
    }
}

/// Every host has a row. Unless `all` are asked for, the one in most trouble has the details.
pub fn page(hosts: &[HostReport], all: bool) -> String {
    let mut page = Page::text("If you install it");
    page.table(["Host", "Adds", "Clashes", "Room used"], hosts.iter().map(HostReport::overview));
    let mut troubled = hosts.iter().filter(|host| host.severities().next().is_some()).collect_vec();
    troubled.sort_by_key(|host| Reverse((host.severities().max(), host.clashes.len())));
    if troubled.is_empty() {
        page.paragraph("It clashes with nothing, and pushes nothing out.");
    }
    let most = if all { usize::MAX } else { NAMES_SHOWN };
    for host in troubled.into_iter().take(if all { usize::MAX } else { 1 }) {
        page.heading(&host.host.to_string());
        show_clashes(&mut page, &host.clashes, all);
        let losses = [
            ("It takes the room of", &host.pushed_out),
            ("There is no room for the text of its own", &host.without_room),
        ];
        let losses = losses.iter().filter(|(_, names)| !names.is_empty());
        page.list(losses.map(|(what, names)| format!("{what} {}.", some_names(*names, most))));
    }
    let more = if all { "" } else { " --all shows everything." };
    page.finish_with(&format!("Predicted, and nothing was installed.{more}"))
}
