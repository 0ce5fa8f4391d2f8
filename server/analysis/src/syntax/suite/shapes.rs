//! The shapes in which authors keep trigger tests.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{About, Case, SuiteError};
use crate::base::span::Span;
use crate::syntax::frontmatter::{Field, Item, Scalar, Value};

// Keys and words match whatever their case, and with or without `_`, `-` and spaces.
const QUERY_KEYS: &[&str] =
    &["query", "prompt", "q", "text", "input", "request", "user_prompt", "question"];
const SKILL_KEYS: &[&str] = &["skill_name", "skill"];
/// Keys for a label or for a list: that of requests that should fire, and that of the others.
pub(super) const LABEL_KEYS: &[[&str; 2]] = &[
    ["should_trigger", "should_not_trigger"],
    ["should_activate", "should_not_activate"],
    ["should_fire", "should_not_fire"],
    ["should_trigger_prompts", "should_not_trigger_prompts"],
    ["expected_trigger", "expected_no_trigger"],
];
/// Keys whose value may be one of `LABEL_WORDS`, or a map with one of `NESTED_LABEL_KEYS`.
const VERDICT_KEYS: &[&str] = &["expect", "expected", "label", "type", "kind"];
const NESTED_LABEL_KEYS: &[&str] = &["triggers", "trigger", "triggered", "should_trigger"];
pub(super) const LABEL_WORDS: &[[&str; 2]] = &[
    ["trigger", "no-trigger"],
    ["should_trigger", "should_not_trigger"],
    ["fire", "no-fire"],
    ["fire", "not-fire"],
];
/// The key that names the skill which should win a request.
pub(super) const WINNER_KEY: &str = "expected_skill";
/// Keys that only the record of a run has.
const RESULT_KEYS: &[&str] =
    &["trigger_rate", "triggered", "did_trigger", "pass", "passed", "probability"];
/// How many objects may wrap a list of cases.
const MAX_WRAPPERS: usize = 3;

fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes().filter(|b| !b"_- ".contains(b)).map(|b| b.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The row of `pairs` that has `word`, and whether `word` is the row's first.
pub(super) fn side(
    pairs: &'static [[&'static str; 2]],
    word: &str,
) -> Option<([&'static str; 2], bool)> {
    let pair = pairs.iter().find(|pair| pair.iter().any(|known| same_word(known, word)))?;
    Some((*pair, same_word(pair[0], word)))
}

/// The field with the earliest of `keys` whose value is a scalar.
fn lookup<'a>(value: &'a Value, keys: &[&str]) -> Option<(&'a Field, &'a Scalar)> {
    keys.iter().find_map(|key| {
        let field = value.fields().iter().find(|field| same_word(&field.key, key))?;
        Some((field, field.value.scalar()?))
    })
}

/// The value of a map's `key`.
pub(super) fn member<'a>(map: &'a Value, key: &str) -> Option<&'a Value> {
    map.fields().iter().find(|field| same_word(&field.key, key)).map(|field| &field.value)
}

pub(super) fn is_query_key(key: &str) -> bool {
    QUERY_KEYS.iter().any(|known| same_word(known, key))
}

pub(super) fn is_record_of_a_run(cases: &[Item]) -> bool {
    cases.iter().any(|case| lookup(&case.value, RESULT_KEYS).is_some())
}

pub(super) fn query_field(case: &Value) -> Option<&Field> {
    lookup(case, QUERY_KEYS).map(|(field, _)| field)
}

/// A quick test that spares most other files from being parsed.
pub(super) fn may_have_labels(text: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)trigger|should[ _-]?(not[ _-]?)?(activate|fire)|expected[ _-]?skill|skill-used|\b(no_)?fire\b")
            .unwrap()
    });
    WORDS.is_match(text)
}

/// Whether text that can't be parsed was surely meant as trigger tests.
pub(super) fn looks_like_tests(text: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let key = |names: &[&str], then: &str| {
            let names = names.join("|").replace('_', "[_-]?");
            Regex::new(&format!("(?i)(?-u:\\b)({names})[\"'”’]?[ \t]*:{then}")).unwrap()
        };
        let labels = LABEL_KEYS.as_flattened();
        [key(labels, r#"\s*(["']?[a-z]|\[|- )"#), key(QUERY_KEYS, ""), key(RESULT_KEYS, "")]
    });
    let [label, query, result] = &*PATTERNS;
    let two_lists =
        || label.find_iter(text).filter(|it| it.as_str().ends_with(['[', ' '])).count() > 1;
    let has_labels = label.is_match(text) || text.contains("skill-used");
    has_labels && (query.is_match(text) || two_lists()) && !result.is_match(text)
}

/// A list that holds cases.
pub(super) struct List<'a> {
    pub span: Span,
    pub items: &'a [Item],
    /// The field that holds the list, with its label if the key is one.
    pub labelled_by: Option<(&'a Field, bool)>,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    pub cases: Vec<Case>,
    pub skill: Option<String>,
    pub lists: Vec<List<'a>>,
    pub left_out: Option<SuiteError>,
}

pub(super) fn find(documents: &[Item]) -> Result<Found<'_>, SuiteError> {
    let stated = |root: &Item| lookup(&root.value, SKILL_KEYS).map(|(_, name)| name.text.clone());
    let mut found = Found { skill: documents.iter().find_map(stated), ..Found::default() };
    for root in documents {
        let before = found.cases.len();
        match query_field(&root.value) {
            Some(query) if documents.len() > 1 => found.add_labelled(&root.value, query)?,
            _ => {}
        }
        found.walk(&root.value, &root.span, 0)?;
        if let Some(skill) = stated(root)
            && found.skill.as_ref() != Some(&skill)
        {
            found.cases[before..].iter_mut().for_each(|it| it.about = About::Skill(skill.clone()));
        }
    }
    if found.skill.is_none() {
        let items = found.lists.iter().flat_map(|list| list.items);
        let names = items.map(|item| lookup(&item.value, SKILL_KEYS).map(|(_, name)| &name.text));
        found.skill = names.dedup().exactly_one().ok().flatten().cloned();
    }
    Ok(found)
}

impl<'a> Found<'a> {
    fn walk(&mut self, value: &'a Value, span: &Span, depth: usize) -> Result<(), SuiteError> {
        if let Value::List(items) = value {
            return self.labelled_cases(items, span);
        }
        let fields = if depth < MAX_WRAPPERS { value.fields() } else { &[] };
        for field in fields {
            match side(LABEL_KEYS, &field.key) {
                // Beside a query, such a list names skills.
                Some(_) if query_field(value).is_some() => {}
                Some((_, label)) if matches!(field.value, Value::List(_) | Value::Null) => {
                    let items = field.value.items();
                    for item in items {
                        let query = query_field(&item.value).map_or(&item.value, |it| &it.value);
                        self.add(query, label, About::Owner);
                    }
                    let span = field.value_span.clone();
                    let labelled_by = Some((field, label));
                    self.lists.push(List { span, items, labelled_by });
                }
                _ => self.walk(&field.value, &field.value_span, depth + 1)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, query: &Value, should_trigger: bool, about: About) {
        if let Some(query) = query.scalar().filter(|query| !query.text.is_empty()) {
            self.cases.push(Case::new(query, should_trigger, about));
        }
    }

    /// Adds a case that carries its own label, or names its winner.
    fn add_labelled(&mut self, case: &Value, query: &Field) -> Result<(), SuiteError> {
        if let Some(label) = label(case)? {
            self.add(&query.value, label, About::Owner);
            return Ok(());
        }
        match (member(case, WINNER_KEY), &self.skill) {
            (Some(Value::Null), _) => self.add(&query.value, false, About::Owner),
            (Some(Value::Scalar(winner)), Some(skill)) => {
                self.add(&query.value, winner.text == *skill, About::Owner);
            }
            (Some(Value::Scalar(winner)), None) => {
                self.add(&query.value, true, About::Winner(winner.text.clone()));
            }
            _ => self.left_out = self.left_out.take().or_else(|| unknown_word(case)),
        }
        Ok(())
    }

    /// Reads a list whose members carry their own labels.
    fn labelled_cases(&mut self, items: &'a [Item], span: &Span) -> Result<(), SuiteError> {
        if is_record_of_a_run(items) || items.iter().all(|item| query_field(&item.value).is_none())
        {
            return Ok(());
        }
        let before = self.cases.len();
        for item in items {
            if let Some(query) = query_field(&item.value) {
                self.add_labelled(&item.value, query)?;
            } else if label(&item.value)?.is_some() {
                let span = item.value.fields()[0].key_span.clone();
                return Err(SuiteError { span, message: "this case has no `query`".into() });
            }
        }
        if self.cases.len() > before {
            self.lists.push(List { span: span.clone(), items, labelled_by: None });
        }
        Ok(())
    }
}

/// The complaint about a case whose expectation is one word that isn't a label.
fn unknown_word(case: &Value) -> Option<SuiteError> {
    let (field, word) = lookup(case, &["expect", "expected"])?;
    let message = format!("`{}` must be `trigger` or `no-trigger`", field.key);
    (!word.text.contains(' ')).then(|| SuiteError { span: field.value_span.clone(), message })
}

fn label(case: &Value) -> Result<Option<bool>, SuiteError> {
    for field in case.fields() {
        let (Some((_, positive)), Some(said)) =
            (side(LABEL_KEYS, &field.key), field.value.scalar())
        else {
            continue;
        };
        let names_a_skill = said.text.contains(['-', ':']) || field.key.starts_with("expected");
        match said.flag() {
            Some(flag) => return Ok(Some(flag == positive)),
            None if names_a_skill => {}
            None => {
                let message = format!("`{}` must be true or false", field.key);
                return Err(SuiteError { span: field.value_span.clone(), message });
            }
        }
    }
    let verdicts = case.fields().iter();
    let mut verdicts = verdicts.filter(|it| VERDICT_KEYS.iter().any(|key| same_word(key, &it.key)));
    let verdict = verdicts.find_map(|field| match field.value.scalar() {
        // A `type` or `kind` of "trigger" says what is tested, not what should happen.
        Some(word)
            if matches!(&*word.text, "trigger" | "fire")
                && matches!(&*field.key, "type" | "kind") =>
        {
            None
        }
        Some(word) => side(LABEL_WORDS, &word.text).map(|(_, label)| label),
        None => lookup(&field.value, NESTED_LABEL_KEYS)?.1.flag(),
    });
    Ok(verdict)
}
