//! Skills known only by name and description: a manifest, or lines of `[plugin] name: description`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use skill_analysis::{Entry, HostSet, Place, Setting, Skill, Span};

use super::items::{Item, escaped_length, lines, manifest};
use super::location::{Cursor, Excerpt, Point};
use crate::io::output;
use crate::io::workspace::{self, FILE_LIMIT, MOST_SKILLS};

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// Past this many, a list's faults are only counted.
const FAULTS_SHOWN: usize = 10;

/// One input, read.
pub struct List {
    /// As results show it.
    path: String,
    file: PathBuf,
    text: String,
}

/// Where a skill stands in its list.
pub struct Listed {
    list: Arc<List>,
    name: Value,
    description: Value,
}

/// A value as it is written, without its quotes.
struct Value {
    span: Span,
    start: Point,
}

impl List {
    /// Reads a file, a pipe or standard input.
    pub fn read(file: &Path, root: &Path) -> Result<Self> {
        let (path, reader): (String, io::Result<Box<dyn Read>>) = if file == Path::new(STDIN) {
            ("<stdin>".to_owned(), Ok(Box::new(io::stdin())))
        } else {
            let shown = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
            let shown = shown.replace(std::path::MAIN_SEPARATOR, "/");
            (shown, File::open(file).map(|file| Box::new(file) as _))
        };
        let mut bytes = Vec::new();
        reader
            .and_then(|reader| reader.take(FILE_LIMIT + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {path}"))?;
        ensure!(bytes.len() as u64 <= FILE_LIMIT, "cannot read {path}: it is larger than 64 MiB");
        let text = workspace::input_text(bytes, &path)?;
        Ok(Self { path, file: file.to_owned(), text })
    }

    /// The skills, in the list's order. Each malformed item is reported, and left out.
    pub fn skills(self, hosts: HostSet) -> Result<Vec<(Entry, Listed)>> {
        let items = if self.is_manifest() { manifest(&self.text) } else { lines(&self.text) };
        ensure!(items.len() <= MOST_SKILLS, "{} lists more than 200,000 skills", self.path);
        if let [Err((offset, cause))] = &items[..] {
            let Point { line, column } = Cursor::new(&self.text).at(*offset);
            bail!("{}:{line}:{column}: {cause}", self.path);
        }
        let list = Arc::new(self);
        let mut cursor = Cursor::new(&list.text);
        let mut skills = Vec::new();
        let mut faults = 0;
        let mut seen = FxHashMap::default();
        for item in items {
            match item {
                Ok(item) => {
                    let entry = list.entry(&item, hosts, &mut seen);
                    let mut spans = [item.name.1, item.description.1];
                    let swapped = spans[0].start > spans[1].start;
                    spans.rotate_left(usize::from(swapped));
                    let mut values = spans.map(|span| Value { start: cursor.at(span.start), span });
                    values.rotate_left(usize::from(swapped));
                    let [name, description] = values;
                    skills.push((entry, Listed { list: list.clone(), name, description }));
                }
                Err((offset, cause)) => {
                    faults += 1;
                    if faults <= FAULTS_SHOWN {
                        let Point { line, column } = cursor.at(offset);
                        output::error(format_args!("{}:{line}:{column}: {cause}", list.path));
                    }
                }
            }
        }
        if faults > FAULTS_SHOWN {
            output::error(format_args!("{}: {} more like these", list.path, faults - FAULTS_SHOWN));
        }
        Ok(skills)
    }

    fn is_manifest(&self) -> bool {
        let start = self.text.trim_start();
        self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
            || start.strip_prefix('[').unwrap_or(start).trim_start().starts_with('{')
    }

    /// Its path is the list's, then `#plugin:name`, then a number if that was `seen` before.
    fn entry(&self, item: &Item, hosts: HostSet, seen: &mut FxHashMap<String, usize>) -> Entry {
        let plugin = item.plugin.as_ref().map_or_else(String::new, |plugin| format!("{plugin}:"));
        let path = format!("{}#{plugin}{}", self.path, item.name.0);
        let times = *seen.entry(path.clone()).and_modify(|times| *times += 1).or_insert(1);
        Entry {
            path: if times > 1 { format!("{path}~{times}") } else { path },
            file: self.file.clone(),
            skill: Arc::new(Skill::from_description(&item.name.0, &item.description.0)),
            place: Arc::new(item.place(hosts)),
            suites: Vec::new(),
            missing: Vec::new(),
        }
    }
}

impl Item {
    fn place(&self, hosts: HostSet) -> Place {
        let setting = if self.plugin.is_some() { Setting::Plugin } else { Setting::Plain };
        Place { plugin: self.plugin.clone(), setting, hosts, ..Place::default() }
    }
}

impl Listed {
    pub fn path(&self) -> &str {
        &self.list.path
    }

    /// The part of the list that stands for `span` of the skill's made-up file.
    pub fn excerpt(&self, skill: &Skill, span: &Span) -> Excerpt<'_> {
        let text = &self.list.text;
        let inside = skill.listing_offset(span.start).zip(skill.listing_offset(span.end));
        let value = if inside.is_some() { &self.description } else { &self.name };
        let written = &text[value.span.clone()];
        let at = |offset| match self.list.is_manifest() {
            true => {
                escaped_length(&skill.listing[..skill.listing.floor_char_boundary(offset)], written)
            }
            false => written.floor_char_boundary(offset),
        };
        let part = inside.map_or(0..written.len(), |(start, end)| at(start)..at(end.max(start)));
        Excerpt::of_value(text, value.span.clone(), value.start, part)
    }
}
