//! Reads JSON and YAML into one kind of tree.

use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::{Format, SuiteError};
use crate::base::span::Span;
use crate::syntax::frontmatter::{Field, Item, Scalar, Style, Value, mark_length, read_document};

pub(super) fn read(text: &str, format: Format) -> Result<Item, SuiteError> {
    let start = mark_length(text);
    if format == Format::Yaml {
        return read_document(text).map_err(|problem| SuiteError {
            message: format!("invalid YAML: {}", problem.kind),
            span: problem.span,
        });
    }
    let json = Json { text, start };
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    match parse_to_ast(&text[start..], &CollectOptions::default(), &options) {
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
