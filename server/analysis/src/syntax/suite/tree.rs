//! Reads each format into one kind of tree.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::{Format, SuiteError, table};
use crate::base::span::Span;
use crate::syntax::frontmatter::lines::lines;
use crate::syntax::frontmatter::{Field, Item, Scalar, Style, Value, mark_length, read_document};

/// The file's documents. There is always one, and only YAML can have more.
pub(super) fn read(text: &str, format: Format) -> Result<Vec<Item>, SuiteError> {
    let whole = mark_length(text)..text.len();
    let root = match format {
        Format::Yaml => return yaml(text, whole),
        Format::Json => json(text, whole)?,
        Format::JsonLines => {
            let filled = lines(text, whole.clone()).filter(|line| !line.is_blank());
            let cases = filled.map(|line| json(text, line.start..line.end()));
            Item { value: Value::List(cases.collect::<Result<_, _>>()?), span: whole }
        }
        Format::Csv => table::read(text),
        Format::Prompt | Format::Toml => Item { span: 0..0, value: Value::Null },
    };
    Ok(vec![root])
}

fn yaml(text: &str, whole: Span) -> Result<Vec<Item>, SuiteError> {
    let mut starts = vec![whole.start];
    let mut has_content = false;
    for line in lines(text, whole) {
        if has_content && line.text.split([' ', '\t']).next() == Some("---") {
            starts.push(line.start);
        }
        has_content |= !line.is_blank() && !line.is_comment() && !line.text.starts_with('%');
    }
    starts.push(text.len());
    let documents = starts.windows(2).map(|ends| {
        let mut root = read_document(text, ends[0]..ends[1]).map_err(|problem| SuiteError {
            message: format!("invalid YAML: {}", problem.kind),
            span: problem.span,
        })?;
        merge_keys(&mut root.value);
        Ok(root)
    });
    documents.collect()
}

/// Puts the fields that each `<<` key refers to in its place. A map's own fields win.
fn merge_keys(value: &mut Value) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| merge_keys(&mut item.value)),
        Value::Map(fields) => {
            fields.iter_mut().for_each(|field| merge_keys(&mut field.value));
            let Some(at) = fields.iter().position(|field| field.key == "<<") else { return };
            let merged = fields.remove(at).value;
            let maps = merged.items().iter().map(|item| &item.value).chain([&merged]);
            for field in maps.flat_map(Value::fields) {
                if !fields.iter().any(|own| own.key == field.key) {
                    fields.push(field.clone());
                }
            }
        }
        Value::Null | Value::Scalar(_) => {}
    }
}

fn json(text: &str, within: Span) -> Result<Item, SuiteError> {
    let start = within.start;
    let json = Json { text, start };
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    match parse_to_ast(&text[within], &CollectOptions::default(), &options) {
        Ok(parsed) => Ok(match parsed.value {
            Some(value) => json.item(value),
            None => Item { span: start..start, value: Value::Null },
        }),
        Err(error) => {
            let span = json.span(&error.range());
            let cause = if text[span.start..].starts_with(['“', '”', '‘', '’']) {
                "a curly quote can't open a string; use `\"`".to_owned()
            } else {
                error.kind().to_string().to_lowercase()
            };
            Err(SuiteError { span, message: format!("invalid JSON: {cause}") })
        }
    }
}

/// A JSON document that begins at `start`.
struct Json<'a> {
    text: &'a str,
    start: usize,
}

impl Json<'_> {
    fn span(&self, node: &impl Ranged) -> Span {
        let start = self.start + node.start();
        let end = self.start + node.end();
        self.text.floor_char_boundary(start)..self.text.ceil_char_boundary(end)
    }

    fn item(&self, node: ast::Value) -> Item {
        let span = self.span(&node);
        let scalar = |text: &str, style, place: Span| {
            let mut scalar = Scalar::empty(style, place.start);
            scalar.push(text.trim(), place);
            Value::Scalar(scalar)
        };
        let value = match node {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::StringLit(string) => {
                scalar(&string.value, Style::DoubleQuoted, span.start + 1..span.end - 1)
            }
            ast::Value::NumberLit(_) | ast::Value::BooleanLit(_) => {
                scalar(&self.text[span.clone()], Style::Plain, span.clone())
            }
            ast::Value::Array(array) => {
                Value::List(array.elements.into_iter().map(|node| self.item(node)).collect())
            }
            ast::Value::Object(object) => {
                Value::Map(object.properties.into_iter().map(|it| self.field(it)).collect())
            }
        };
        Item { span, value }
    }

    fn field(&self, property: ast::ObjectProp) -> Field {
        let key_span = self.span(&property.name);
        let item = self.item(property.value);
        Field {
            key: property.name.into_string(),
            key_span,
            value_span: item.span,
            value: item.value,
        }
    }
}
