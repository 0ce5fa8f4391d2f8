//! The answers of `installed`, as short pages and as JSON.

mod steps;
pub mod survey;
pub mod vetting;

use std::{env, path::Path};

use serde::Serialize;
use skill_analysis::installed::{Clash, ClashKind, Survey};
use skill_analysis::prose::{count, quote};
use skill_analysis::{EntryKind, Severity, SkillId};

use crate::io::output::JSON_VERSION;
use crate::render::page::Page;

/// How many clashes are shown, unless all are asked for.
const CLASHES_SHOWN: usize = 5;

pub fn json(semantic: bool, hosts: &[impl Serialize]) -> impl Serialize {
    serde_json::json!({"version": JSON_VERSION, "semantic": semantic, "hosts": hosts})
}

#[derive(Serialize)]
struct ClashRow {
    /// The two listed names.
    a: String,
    b: String,
    /// A built-in has none.
    a_path: Option<String>,
    b_path: Option<String>,
    kind: &'static str,
    severity: Severity,
    message: String,
}

impl ClashRow {
    fn new(survey: &Survey<'_>, clash: &Clash) -> Self {
        let ids = [clash.a, clash.b];
        let are_namesakes = clash.a != clash.b && survey.name(clash.a) == survey.name(clash.b);
        let [a, b] = ids.map(|id| {
            let entry = survey.analysis.entry(id);
            match entry.kind() {
                EntryKind::BuiltIn => format!("the built-in `{}`", survey.name(id)),
                _ if are_namesakes => from_home(&entry.file),
                _ => format!("`{}`", survey.name(id)),
            }
        });
        let (kind, message) = match &clash.kind {
            ClashKind::Shadows => ("shadows", format!("{a} hides {b}, which has the same name")),
            ClashKind::SameName => ("same-name", format!("{a} has the same name as {b}")),
            ClashKind::Copy => ("copy", format!("{a} is a copy of {b}")),
            ClashKind::Duplicate(overlap) => {
                ("duplicate", format!("{a} does the same job as {b} (overlap {overlap})"))
            }
            ClashKind::Overlap(overlap) => {
                ("overlap", format!("{a} competes with {b} (overlap {overlap})"))
            }
            ClashKind::ClaimsAll => ("claims-all", format!("{a} claims every request")),
            ClashKind::Trigger(phrase) => {
                ("trigger", format!("{a} and {b} both claim {}", quote(phrase)))
            }
        };
        let [a, b] = ids.map(|id| survey.name(id).to_owned());
        let [a_path, b_path] = ids.map(|id| path(survey, id));
        Self { a, b, a_path, b_path, kind, severity: clash.severity, message }
    }
}

fn show_clashes(page: &mut Page, clashes: &[ClashRow], all: bool) {
    let shown = if all { clashes.len() } else { clashes.len().min(CLASHES_SHOWN) };
    let header = match clashes.len() - shown {
        0 => "Clash".to_owned(),
        _ => format!("Clash (the worst {shown} of {})", clashes.len()),
    };
    let rows = clashes[..shown].iter().map(|it| [it.severity.to_string(), it.message.clone()]);
    page.table(["Severity", &header], rows);
}

fn path(survey: &Survey<'_>, id: SkillId) -> Option<String> {
    let entry = survey.analysis.entry(id);
    (entry.kind() != EntryKind::BuiltIn).then(|| entry.path.clone())
}

fn names(survey: &Survey<'_>, ids: &[SkillId]) -> Vec<String> {
    ids.iter().map(|&id| survey.name(id).to_owned()).collect()
}

/// A path with `~` for the home folder.
fn from_home(path: &Path) -> String {
    match env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
        Some(inside) => Path::new("~").join(inside).display().to_string(),
        None => path.display().to_string(),
    }
}

/// "1 entry loses", "2 entries lose".
fn entries_lose(number: usize) -> String {
    format!("{} {}", count(number, "entry"), if number == 1 { "loses" } else { "lose" })
}
