//! How the work is shared between the main file and the bundled ones.

use itertools::Itertools;

use super::{Signal, Signals};
use crate::base::prose::{and_list, count};
use crate::base::span::Span;
use crate::features::review::bundle::Bundled;
use crate::features::review::cues::{Cue, Cues};
use crate::features::review::document::Document;
use crate::lint::context::Context;

/// The lines past which a reference should be split, and past which it needs a contents list.
const LONG: usize = 200;
const NEEDS_CONTENTS: usize = 100;
/// How near its top a reference's contents list stands, in lines.
const TOP: usize = 40;
const FILES_NAMED: usize = 3;

impl Signals {
    pub fn add_files(&mut self, cx: &Context<'_>, document: &Document<'_>, files: &[Bundled]) {
        let housekeeping = Cue::named("file.housekeeping");
        let generic = Cue::named("file.generic");
        let is_reference =
            |file: &&Bundled| file.path.ends_with(".md") && !Cues::of(&file.path).has(housekeeping);
        let references = files.iter().filter(is_reference).collect_vec();
        let mut set = |name, files: Vec<&Bundled>| {
            let places = files.iter().filter_map(|file| mention(document, file));
            let signal = Signal::size(files.len(), places);
            self.set(name, signal.naming(names(files.iter().map(|file| file.path.as_str()))));
        };
        let those = |test: &dyn Fn(&Bundled) -> bool| {
            references.iter().copied().filter(|file| test(file)).collect_vec()
        };
        let (linked, others): (Vec<&Bundled>, Vec<&Bundled>) =
            references.iter().partition(|file| mention(document, file).is_some());
        let (chained, orphans) = others.into_iter().partition(|file| {
            linked.iter().filter_map(|other| other.text()).any(|text| text.contains(file.name()))
        });
        let has_references = !linked.is_empty();
        set("references", linked);
        set("chained-files", chained);
        set("orphan-files", orphans);
        let lines = |file: &Bundled| file.text().map(|text| text.lines().count());
        set("long-files", those(&|file| lines(file) > Some(LONG)));
        set("empty-files", those(&|file| file.text().is_some_and(|text| text.trim().is_empty())));
        set(
            "unindexed-files",
            those(&|file| lines(file) > Some(NEEDS_CONTENTS) && !has_contents(file)),
        );
        set("generic-names", those(&|file| Cues::of(file.name()).has(generic)));

        let references = cx.skill.body.references.iter();
        let broken = references.filter(|it| cx.entry.missing.contains(&it.text)).collect_vec();
        let signal = Signal::count(broken.iter().map(|it| it.span.clone()));
        self.set("broken-links", signal.naming(names(broken.iter().map(|it| it.text.as_str()))));
        let size = self.get("lines").cloned().unwrap_or_default();
        self.set(if has_references { "lines-beside-files" } else { "lines-in-one-file" }, size);
    }
}

/// Where the body names a file, or a folder that it points to as a whole.
fn mention(document: &Document<'_>, file: &Bundled) -> Option<Span> {
    let body = document.body();
    let folder = || {
        let folder = &file.path[..=file.path.rfind('/')?];
        let is_whole = |&(at, _): &(usize, &str)| {
            !body[at + folder.len()..].starts_with(char::is_alphanumeric)
        };
        body.match_indices(folder).find(is_whole)
    };
    let (at, name) = body.match_indices(file.name()).next().or_else(folder)?;
    Some(document.body_start + at..document.body_start + at + name.len())
}

fn has_contents(file: &Bundled) -> bool {
    let contents = Cue::named("heading.contents");
    let mut top = file.text().unwrap_or_default().lines().take(TOP);
    top.any(|line| line.contains("](#") || (line.starts_with('#') && Cues::of(line).has(contents)))
}

fn names<'a>(paths: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = paths.len().checked_sub(FILES_NAMED).filter(|&more| more > 0);
    let named = paths.take(FILES_NAMED).map(|path| format!("`{path}`"));
    and_list(named.chain(more.map(|more| count(more, "other"))))
}
