//! Skills known only by name and description: a manifest, or lines of `[plugin] name: description`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use skill_analysis::decode;
use skill_analysis::hosts::HostSet;
use skill_analysis::install::{Entry, Place, Setting};
use skill_analysis::skill::Skill;
use skill_analysis::span::Span;

use super::location::{Cursor, Excerpt, Point};
use crate::output;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

const MAX_BYTES: u64 = 64 << 20;
const MAX_SKILLS: usize = 200_000;

/// Past this many, a list's faults are only counted.
const FAULTS_SHOWN: usize = 10;

/// Text before a colon that has more words than this is prose, not a name.
const NAME_WORDS: usize = 5;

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

struct Item {
    plugin: Option<String>,
    name: (String, Span),
    description: (String, Span),
}

/// An offset in the list, and what is wrong there.
type Fault = (usize, String);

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
            .and_then(|reader| reader.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {path}"))?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "cannot read {path}: it is larger than 64 MiB");
        let text = decode::decode(bytes).0.trim_start_matches('\u{feff}').to_owned();
        Ok(Self { path, file: file.to_owned(), text })
    }

    /// The skills, in the list's order. Each malformed item is reported, and left out.
    pub fn skills(self, hosts: HostSet) -> Result<Vec<(Entry, Listed)>> {
        let items = if self.is_manifest() { manifest(&self.text) } else { lines(&self.text) };
        ensure!(items.len() <= MAX_SKILLS, "{} lists more than 200,000 skills", self.path);
        let list = Arc::new(self);
        let (mut cursor, mut skills, mut faults) = (Cursor::new(&list.text), Vec::new(), 0);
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
        let part = inside
            // Escapes shift every place after them.
            .filter(|&(start, end)| start <= end && written.get(..end) == skill.listing.get(..end))
            .map_or(0..written.len(), |(start, end)| start..end);
        Excerpt::of_value(text, value.span.clone(), value.start, part)
    }
}

/// Where `part`, a slice of `text`, stands in it.
fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn lines(text: &str) -> Vec<Result<Item, Fault>> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let filled = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    filled.map(|each| line(each, text)).collect()
}

fn line(line: &str, text: &str) -> Result<Item, Fault> {
    let fault = |cause: &str| {
        (span_of(line, text).start, format!("{cause}; write `[plugin] name: description`"))
    };
    let rest = line.strip_prefix("- ").unwrap_or(line).trim_start();
    let (plugin, rest) = match rest.strip_prefix('[') {
        Some(rest) => rest.split_once(']').ok_or_else(|| fault("the `[` is never closed"))?,
        None => ("", rest),
    };
    // In `plugin:name: description`, the first colon is part of the name.
    let colon = rest.match_indices([':', '：']).find(|&(at, colon)| {
        let word = rest[at + colon.len()..].split(char::is_whitespace).next();
        colon != ":" || !word.is_some_and(|word| word.ends_with(':'))
    });
    let (at, colon) = colon.ok_or_else(|| fault("there is no colon after the name"))?;
    let (name, description) = (rest[..at].trim(), rest[at + colon.len()..].trim());
    let (plugin, name) = match name.split_once(':') {
        Some((prefix, name)) if plugin.is_empty() => (prefix, name),
        _ => (plugin.trim(), name),
    };
    if !(1..=NAME_WORDS).contains(&name.split_whitespace().count()) {
        return Err(fault("there is no name before the colon"));
    }
    let [name, description] = [name, description].map(|it| (it.to_owned(), span_of(it, text)));
    Ok(Item { plugin: (!plugin.is_empty()).then(|| plugin.to_owned()), name, description })
}

fn manifest(text: &str) -> Vec<Result<Item, Fault>> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a list of `skills`")]
    struct Manifest<'a> {
        #[serde(borrow)]
        skills: Vec<&'a RawValue>,
    }
    let skills = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|manifest: Manifest<'_>| manifest.skills)
    };
    match skills {
        Ok(skills) => skills.into_iter().map(|skill| manifest_item(skill.get(), text)).collect(),
        Err(error) => {
            let before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
            vec![Err((text.floor_char_boundary(offset), format!("not a manifest: {cause}")))]
        }
    }
}

fn manifest_item(json: &str, text: &str) -> Result<Item, Fault> {
    let start = span_of(json, text).start;
    let fields: FxHashMap<String, &RawValue> = serde_json::from_str(json).map_err(|_| {
        (start, "a skill must be an object with a `name` and a `description`".into())
    })?;
    let string = |key: &str| {
        let written = fields.get(key).map(|value| value.get()).filter(|&value| value != "null");
        let read = written.map(|written| {
            let span = span_of(written, text);
            serde_json::from_str::<String>(written)
                .map(|value| (value, span.start + 1..span.end - 1))
                .map_err(|_| (span.start, format!("`{key}` must be a string")))
        });
        read.transpose()
    };
    let name = string("name")?.filter(|(name, _)| !name.trim().is_empty());
    let name = name.ok_or_else(|| (start, "this skill has no `name`".to_owned()))?;
    let description = string("description")?.unwrap_or_else(|| (String::new(), name.1.clone()));
    let plugin = string("plugin")?.map(|(plugin, _)| plugin).filter(|plugin| !plugin.is_empty());
    Ok(Item { plugin, name, description })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<[String; 3], String> {
        let item = line(text, text).map_err(|(_, cause)| cause)?;
        Ok([item.plugin.unwrap_or_default(), item.name.0, item.description.0])
    }

    #[test]
    fn reads_each_way_of_writing_a_line() {
        for (text, expected) in [
            ("[sea] tides: Tides. Use when: asked", ["sea", "tides", "Tides. Use when: asked"]),
            ("- tides:Reads tides: all", ["", "tides", "Reads tides: all"]),
            ("sea:tides: Tides.", ["sea", "tides", "Tides."]),
            ("tides：查询潮汐", ["", "tides", "查询潮汐"]),
            ("[] tides:", ["", "tides", ""]),
        ] {
            assert_eq!(read(text).unwrap(), expected);
        }
    }

    #[test]
    fn names_what_a_line_lacks() {
        for (text, cause) in [
            ("[sea tides: Tides.", "never closed"),
            ("tides", "no colon"),
            (": Tides.", "no name"),
            ("This is a long sentence that ends: here", "no name"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
