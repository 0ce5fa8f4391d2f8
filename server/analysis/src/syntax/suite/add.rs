//! Adds cases to a trigger-test file, in the shape and layout that it has.

use itertools::Itertools;

use super::shapes::{self, LABEL_KEYS, LABEL_WORDS, List, WINNER_KEY, member, query_field, side};
use super::{Format, Suite, SuiteError, tree};
use crate::base::span::Edit;
use crate::syntax::frontmatter::lines::{line_at, line_end};
use crate::syntax::frontmatter::{Item, Value};

/// The keys under which an empty list is taken to be for cases.
const LIST_KEYS: [&str; 4] = ["cases", "queries", "tests", "prompts"];

/// `text` with each of `skill`'s cases that it lacks. Every byte of it stays. Pass `""` for a new
/// file.
pub fn add_cases(
    text: &str,
    format: Format,
    skill: &str,
    cases: &[(String, bool)],
) -> Result<String, SuiteError> {
    let old = Suite::parse(text, format)?;
    if !matches!(format, Format::Json | Format::Yaml) || old.as_ref().is_some_and(|it| !it.can_add)
    {
        return Err(no_list());
    }
    let mut expected = old.map_or(0, |suite| suite.cases.len());
    let mut text = text.to_owned();
    if format == Format::Json && tree::read(&text, format)?[0].value == Value::Null {
        text.push_str(if text.is_empty() || text.ends_with('\n') { "[]\n" } else { "\n[]\n" });
    }
    for (query, label) in cases.iter().filter(|(query, _)| !query.trim().is_empty()) {
        // The first edit may only make the list that the second adds to.
        for round in 0.. {
            let documents = tree::read(&text, format)?;
            let found = shapes::find(&documents)?;
            if found.cases.iter().any(|case| case.query == query.trim()) {
                expected += usize::from(round > 0);
                break;
            }
            if round == 2 {
                return Err(no_list());
            }
            let skill = found.skill.as_deref().unwrap_or(skill);
            let file = File { text: &text, format, eol: line_end(&text), skill };
            let edit = file.add(&documents[0], &found.lists, query.trim(), *label);
            text = edit.ok_or_else(no_list)?.apply(&text);
        }
    }
    // With a YAML alias, one edit can change several lists.
    let read_back = Suite::parse(&text, format)?.map_or(0, |suite| suite.cases.len());
    let has_cases = cases.iter().any(|(query, _)| !query.trim().is_empty());
    if read_back != expected || (has_cases && read_back == 0) {
        return Err(no_list());
    }
    Ok(text)
}

fn no_list() -> SuiteError {
    SuiteError {
        span: 0..0,
        message: "the file is left alone: it has no list of trigger tests to add to".into(),
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

struct File<'a> {
    text: &'a str,
    format: Format,
    eol: &'a str,
    skill: &'a str,
}

impl File<'_> {
    fn add(&self, root: &Item, lists: &[List], query: &str, label: bool) -> Option<Edit> {
        let eol = self.eol;
        let fits = |list: &&List| list.labelled_by.is_none_or(|(_, side)| side == label);
        if let Some(list) = lists.iter().find(fits) {
            // An empty list takes its keys from another.
            let model = list.items.last().or_else(|| lists.iter().find_map(|it| it.items.last()));
            return Some(self.append(list, model, query, label));
        }
        match (lists.first().and_then(|list| list.labelled_by), &root.value) {
            (Some((other, _)), _) => {
                let key = self.key(side(LABEL_KEYS, &other.key)?.0[usize::from(!label)]);
                let indent = line_at(self.text, other.key_span.start).indent();
                let comma = if self.text[root.span.start..].starts_with('{') { "," } else { "" };
                Some(Edit::insert(other.key_span.start, format!("{key}: []{comma}{eol}{indent}")))
            }
            (None, Value::List(items)) if items.is_empty() => {
                let list = List { span: root.span.clone(), items, labelled_by: None };
                Some(self.append(&list, None, query, label))
            }
            (None, Value::Map(fields)) => {
                let field = fields.iter().find(|field| {
                    LIST_KEYS.contains(&field.key.as_str())
                        && field.value == Value::List(Vec::new())
                })?;
                let list = List { span: field.value_span.clone(), items: &[], labelled_by: None };
                Some(self.append(&list, None, query, label))
            }
            (None, Value::Null) => {
                let is_fresh_line = line_at(self.text, self.text.len()).is_blank();
                let gap = if is_fresh_line { "" } else { eol };
                let query = quoted(query);
                let case = format!("{gap}- query: {query}{eol}  should_trigger: {label}{eol}");
                Some(Edit::insert(self.text.len(), case))
            }
            _ => None,
        }
    }

    fn key(&self, name: &str) -> String {
        if self.format == Format::Json { quoted(name) } else { name.to_owned() }
    }

    /// The `key: value` pairs of a new case, named as in `model`. A bare string has none.
    fn pairs(&self, list: &List, model: Option<&Value>, query: &str, label: bool) -> Vec<String> {
        let pair = |key: &str, value: &str| format!("{}: {value}", self.key(key));
        let query_key = model.and_then(query_field).map(|field| field.key.as_str());
        if list.labelled_by.is_some() {
            return query_key.map(|key| pair(key, &quoted(query))).into_iter().collect();
        }
        let fields = model.map_or(&[][..], Value::fields);
        let as_flag = fields.iter().find_map(|field| {
            field.value.scalar()?.flag()?;
            let (_, positive) = side(LABEL_KEYS, &field.key)?;
            Some(pair(&field.key, &(label == positive).to_string()))
        });
        let as_word = fields.iter().filter(|it| it.key.starts_with("expect")).find_map(|field| {
            let (words, _) = side(LABEL_WORDS, &field.value.scalar()?.text)?;
            Some(pair(&field.key, &quoted(words[usize::from(!label)])))
        });
        let as_winner = model
            .and_then(|model| member(model, WINNER_KEY))
            .map(|_| pair(WINNER_KEY, &if label { quoted(self.skill) } else { "null".to_owned() }));
        let label = as_flag
            .or(as_word)
            .or(as_winner)
            .unwrap_or_else(|| pair("should_trigger", &label.to_string()));
        vec![pair(query_key.unwrap_or("query"), &quoted(query)), label]
    }

    fn append(&self, list: &List, model: Option<&Item>, query: &str, label: bool) -> Edit {
        let text = self.text;
        let eol = self.eol;
        let last = list.items.last();
        let pairs = self.pairs(list, model.map(|item| &item.value), query, label);
        let inline =
            if pairs.is_empty() { quoted(query) } else { format!("{{{}}}", pairs.join(", ")) };
        let Some(last) = last else {
            let outer = line_at(text, list.span.start).indent();
            return if text[list.span.clone()].starts_with('[') {
                let end = list.span.start + 1;
                let close =
                    if list.span.len() == 2 { [eol, outer].concat() } else { String::new() };
                let close = if self.format == Format::Yaml { format!("{close} ") } else { close };
                Edit::insert(end, format!("{eol}{outer}  {inline}{close}"))
            } else {
                let gap = if list.span.is_empty() { " " } else { "" };
                Edit::replace(list.span.clone(), format!("{gap}[{inline}]"))
            };
        };
        let line = line_at(text, last.span.start);
        let indent = line.indent();
        if !text[list.span.start..].starts_with('[') || !text[..list.span.end].ends_with(']') {
            return self
                .append_to_block(last, &if pairs.is_empty() { vec![inline] } else { pairs });
        }
        let first_key = last.value.fields().first().map(|it| line_at(text, it.key_span.start));
        let case = match first_key.filter(|key| key.start > line.start) {
            Some(key) => {
                let lines =
                    pairs.iter().map(|pair| format!("{eol}{}{pair}", key.indent())).join(",");
                format!("{{{lines}{eol}{indent}}}")
            }
            None => inline,
        };
        let own_line = line.content().start == last.span.start;
        let gap = if own_line { [eol, indent].concat() } else { " ".into() };
        // A comment at the end of the line stays with the case that it is about.
        let rest = last.span.end..line_at(text, last.span.end).end();
        let after = text[rest.clone()].trim();
        let comment = after.trim_start_matches(',').trim_start();
        let is_comment = comment.starts_with("//")
            || comment.starts_with('#')
            || comment.starts_with("/*") && comment.find("*/") == Some(comment.len() - 2);
        if !is_comment {
            Edit::insert(last.span.end, format!(",{gap}{case}"))
        } else if after.starts_with(',') {
            Edit::insert(rest.end, format!("{eol}{indent}{case},"))
        } else {
            Edit::replace(rest.clone(), format!(",{}{eol}{indent}{case}", &text[rest]))
        }
    }

    /// Adds a member made of `lines` after `last`, in a YAML list with dashes.
    fn append_to_block(&self, last: &Item, lines: &[String]) -> Edit {
        let eol = self.eol;
        let first = line_at(self.text, last.span.start);
        let mut dash = line_at(self.text, last.span.start);
        while dash.start > 0 && !dash.text.trim_start().starts_with('-') {
            let above = self.text[..dash.start].trim_end_matches(['\r', '\n']);
            dash = line_at(self.text, above.len());
        }
        let outer = dash.indent();
        let (opening, inner) = if dash.start == first.start {
            let gap = dash.text.trim_start().get(1..).unwrap_or_default();
            let gap = " ".repeat((gap.len() - gap.trim_start().len()).max(1));
            (format!("-{gap}"), format!("{outer} {gap}"))
        } else {
            (format!("-{eol}{}", first.indent()), first.indent().to_owned())
        };
        let case = lines.join(&format!("{eol}{inner}"));
        Edit::insert(
            line_at(self.text, last.span.end).end(),
            format!("{eol}{outer}{opening}{case}"),
        )
    }
}
