//! The two formats of a list of skills.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use skill_analysis::Span;

/// Text before a colon that has more words than this is prose, not a name.
const NAME_WORDS: usize = 5;

/// One skill of a list. Each text comes with the place where it is written.
pub struct Item {
    pub plugin: Option<String>,
    pub name: (String, Span),
    pub description: (String, Span),
}

/// An offset in the list, and what is wrong there.
type Fault = (usize, String);

/// How much of `written`, the inside of a JSON string, it takes to say its start `read`.
pub fn escaped_length(read: &str, written: &str) -> usize {
    let length = read.chars().fold(0, |at, character| match written.as_bytes().get(at..) {
        Some([b'\\', b'u', ..]) => at + 6 * character.len_utf16(),
        Some([b'\\', ..]) => at + 2,
        _ => at + character.len_utf8(),
    });
    written.floor_char_boundary(length)
}

/// Where `part`, a slice of `text`, stands in it.
fn span_of(part: &str, text: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub fn lines(text: &str) -> Vec<Result<Item, Fault>> {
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
    let name = rest[..at].trim();
    let description = rest[at + colon.len()..].trim();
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

pub fn manifest(text: &str) -> Vec<Result<Item, Fault>> {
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
    fn an_escape_is_as_long_as_it_is_written() {
        assert_eq!(escaped_length("\"é😀潮", r#"\"\u00e9\ud83d\ude00潮 rest"#), 2 + 6 + 12 + 3);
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
