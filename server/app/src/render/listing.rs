//! A host's listing, as a page and as JSON.

use serde::Serialize;
use skill_analysis::prose::{count, grouped};
use skill_analysis::{Absence, EntryKind, Host, Library, Listed, Listing, ListingUsage};

use crate::io::output::JSON_VERSION;
use crate::render::page::Page;

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    host: Host,
    /// The version that was run. Null where the facts come from documents.
    host_version: Option<&'static str>,
    names_only: bool,
    budget: Option<ListingUsage>,
    skills: Vec<Shown<'a>>,
    left_out: Vec<LeftOut<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    name: &'a str,
    text: &'a str,
    kind: EntryKind,
    /// A built-in has none.
    path: Option<&'a str>,
    /// Why the text isn't the whole description.
    cut: Option<String>,
}

#[derive(Serialize)]
struct LeftOut<'a> {
    name: &'a str,
    kind: EntryKind,
    path: Option<&'a str>,
    reason: String,
}

impl<'a> Report<'a> {
    pub fn new(library: &'a Library, listing: &'a Listing) -> Self {
        let path = |id| {
            let entry = library.entry(id);
            (entry.kind() != EntryKind::BuiltIn).then_some(entry.path.as_str())
        };
        let shown = |listed: &'a Listed| Shown {
            name: &listed.name,
            text: &listed.text,
            kind: library.entry(listed.id).kind(),
            path: path(listed.id),
            cut: listed.cut.map(|cut| cut.to_string()),
        };
        let left_out = listing.left_out.iter().map(|(id, why)| LeftOut {
            name: &library.skill(*id).name,
            kind: library.entry(*id).kind(),
            path: path(*id),
            reason: why.to_string(),
        });
        Self {
            version: JSON_VERSION,
            host: listing.host,
            host_version: listing.host.table().version,
            names_only: listing.names_only,
            budget: listing.usage,
            skills: listing.entries.iter().map(shown).collect(),
            left_out: left_out.collect(),
        }
    }
}

/// `new_page` is [`Page::text`] or [`Page::markdown`].
pub fn page(library: &Library, listing: &Listing, new_page: fn(&str) -> Page) -> String {
    let host = listing.host;
    let is_placed = !host.table().discovery.reads.is_empty();
    let title = if is_placed { format!("What {host} lists") } else { "What a host lists".into() };
    let mut page = new_page(&title);
    let (built_ins, written): (Vec<&Listed>, Vec<_>) =
        listing.entries.iter().partition(|it| library.entry(it.id).kind() == EntryKind::BuiltIn);
    page.paragraph(&summary(listing, written.len(), built_ins.len()));
    if listing.names_only
        && let Some(setting) = host.table().listing.names_only_unless
    {
        page.paragraph(&format!(
            "By default, {host} shows its model only the names. The texts below are what it shows \
             with {setting}."
        ));
    }

    if !written.is_empty() {
        page.heading("Listed");
        page.list(written.iter().map(|it| format!("{}: {}", it.name, it.text)));
    }
    if !built_ins.is_empty() {
        page.heading(&format!("{host}'s own"));
        page.paragraph(&built_ins.iter().map(|it| &*it.name).collect::<Vec<_>>().join(", "));
    }
    let mut cut =
        written.iter().filter_map(|it| Some(format!("{}: {}", it.name, it.cut?))).peekable();
    if cut.peek().is_some() {
        page.heading("Not as written");
        page.list(cut);
    }
    if !listing.left_out.is_empty() {
        page.heading("Left out");
        page.list(left_out(library, listing));
    }
    page.finish_with(&match host.table().version {
        Some(version) => format!("Predicted from how {host} {version} behaves."),
        None if is_placed => format!("Predicted from the documents of {host}."),
        None => "Each skill is taken as installed.".to_owned(),
    })
}

fn summary(listing: &Listing, written: usize, built_ins: usize) -> String {
    let mut summary = count(written, "entry");
    if built_ins > 0 {
        summary += &format!(", and {built_ins} of its own");
    }
    if let Some(usage) = listing.usage {
        let [used, limit] = [usage.used, usage.limit].map(grouped);
        summary +=
            &format!(". In full, they would take {used} characters, and there is room for {limit}");
        if let Some(tokens) = usage.context_window {
            summary += &format!(" with a {}-token context", grouped(tokens));
        }
    }
    summary + "."
}

/// One line for each entry. Those that are in none of the host's folders share a line.
fn left_out(library: &Library, listing: &Listing) -> Vec<String> {
    const FEW: usize = 5;
    let is_elsewhere = |why: &Absence| *why == Absence::Elsewhere;
    let elsewhere = listing.left_out.iter().filter(|(_, why)| is_elsewhere(why)).count();
    let named = listing.left_out.iter().filter(|(_, why)| elsewhere <= FEW || !is_elsewhere(why));
    let mut lines: Vec<_> =
        named.map(|(id, why)| format!("{}: {why}", library.entry(*id).path)).collect();
    if elsewhere > FEW {
        let skills = count(elsewhere, "skill");
        lines.push(format!("{skills} that aren't in a folder or a plugin that the host reads"));
    }
    lines
}
