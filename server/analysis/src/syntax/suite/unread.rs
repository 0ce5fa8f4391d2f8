//! Says why a file that looks like trigger tests gave no case.

use super::shapes::{self, LABEL_KEYS, query_field, side};
use super::{Format, SuiteError, tree};
use crate::base::span::Span;
use crate::syntax::frontmatter::{Field, Value};

/// For a file called `name` in which [`Suite::parse`](super::Suite::parse) found nothing: the
/// cause, unless the file was never meant as trigger tests.
pub fn why_unread(name: &str, text: &str, format: Format) -> Option<SuiteError> {
    let name = name.to_lowercase();
    let is_named_so = name.contains("trigger")
        && ["test", "eval", "quer", "case", "prompt"].iter().any(|word| name.contains(word))
        && !["schema", "result", "report", "config"].iter().any(|word| name.contains(word));
    if !is_named_so && !shapes::may_have_labels(text) {
        return None;
    }
    if format == Format::Toml {
        let at = text.find("should_trigger")?;
        return Some(cause(at..at, "TOML isn't read; use JSON, YAML or CSV"));
    }
    match tree::read(text, format) {
        Ok(documents) if shapes::is_record_of_a_run(documents[0].value.items()) => None,
        Ok(documents) => {
            let in_tree = documents.iter().find_map(|root| in_value(&root.value, is_named_so));
            in_tree.or_else(|| in_text(text, format))
        }
        Err(error) if is_named_so => Some(error),
        Err(_) => None,
    }
}

fn cause(span: Span, message: &str) -> SuiteError {
    SuiteError { span, message: message.to_owned() }
}

/// For a file so incomplete that only a column's name or an assertion's shows what it is for.
fn in_text(text: &str, format: Format) -> Option<SuiteError> {
    let (sign, message) = match format {
        Format::Csv => ("should_trigger", "no row has both a `query` and a `should_trigger`"),
        Format::Yaml => ("- type: skill-used", "no test has both `vars` and a skill's name"),
        _ => return None,
    };
    text.find(sign).map(|at| cause(at..at + sign.len(), message))
}

fn in_value(value: &Value, is_named_so: bool) -> Option<SuiteError> {
    let items = value.items();
    if shapes::is_record_of_a_run(items) {
        return None;
    }
    let in_list = items.iter().find_map(|item| in_case(&item.value, is_named_so));
    in_list.or_else(|| value.fields().iter().find_map(|field| in_field(field, is_named_so)))
}

fn in_field(field: &Field, is_named_so: bool) -> Option<SuiteError> {
    let first = field.value.items().first();
    let is_labelled = side(LABEL_KEYS, &field.key).is_some();
    if let Some(first) = first
        && is_labelled
        && !first.value.fields().is_empty()
    {
        return Some(cause(first.span.clone(), "this case has no `query`"));
    }
    if is_named_so && first.is_some_and(|first| is_sentence(&first.value)) {
        let message =
            format!("`{}` is neither `should_trigger` nor `should_not_trigger`", field.key);
        return Some(cause(field.key_span.clone(), &message));
    }
    in_value(&field.value, is_named_so)
}

fn in_case(case: &Value, is_named_so: bool) -> Option<SuiteError> {
    let flag = case.fields().iter().find(|field| {
        let key = field.key.to_lowercase();
        ["trigger", "activat", "fire"].iter().any(|word| key.contains(word))
            && field.value.scalar().is_some_and(|value| value.flag().is_some())
    });
    let checks_a_skill = shapes::member(case, "assert").is_some_and(|assertions| {
        let mut types =
            assertions.items().iter().filter_map(|it| shapes::member(&it.value, "type"));
        types.any(|kind| kind.scalar().is_some_and(|kind| kind.text.ends_with("skill-used")))
    });
    let start = case.fields().first()?.key_span.clone();
    match (query_field(case), flag) {
        _ if checks_a_skill => Some(cause(
            start,
            "this test needs its request in `vars`, and a skill's name as `value`",
        )),
        (Some(_), Some(flag)) => {
            let message = format!("`{}` isn't a known label; use `should_trigger`", flag.key);
            Some(cause(flag.key_span.clone(), &message))
        }
        (Some(_), None) if is_named_so => Some(cause(start, "this case has no `should_trigger`")),
        (None, Some(flag)) if is_named_so || side(LABEL_KEYS, &flag.key).is_some() => {
            Some(cause(start, "this case has no `query`"))
        }
        _ => None,
    }
}

fn is_sentence(value: &Value) -> bool {
    value.scalar().is_some_and(|scalar| scalar.text.split_whitespace().nth(2).is_some())
}
