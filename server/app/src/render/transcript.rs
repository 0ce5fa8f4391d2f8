//! What a transcript showed of one skill.

use std::path::Path;

use serde::Serialize;
use skill_analysis::prose::{and_list, count};
use skill_analysis::transcript::{Citation, Format};

use crate::render::page::Page;

/// What a transcript showed, as it is reported.
#[derive(Serialize)]
pub struct Section<'a> {
    pub file: String,
    pub format: Option<Format>,
    pub turns: usize,
    pub broken_lines: usize,
    pub account: &'a str,
    pub cited: &'a [Citation],
    pub notes: &'a [String],
    #[serde(skip)]
    pub is_healthy: bool,
}

impl Section<'_> {
    pub fn show(&self, page: &mut Page) {
        let name = Path::new(&self.file).file_name().unwrap_or_default().display();
        page.heading(&format!("Seen in {name} ({})", count(self.turns, "turn")));
        if self.is_healthy {
            page.paragraph(self.account);
        }
        let row = |Citation { turn, line, request, loaded }: &Citation| {
            let loaded = if loaded.is_empty() { "-".into() } else { and_list(loaded) };
            let request =
                request.as_ref().map_or("(not recorded)".into(), |it| format!("\"{it}\""));
            [turn.to_string(), line.to_string(), loaded, request]
        };
        page.table(["Turn", "Line", "Loaded", "Request"], self.cited.iter().map(row));
        page.list(self.notes);
    }
}
