//! Reads CSV as a list of cases, one for each row under the header.

use csv::{ReaderBuilder, StringRecord};

use super::shapes::is_query_key;
use crate::base::span::Span;
use crate::syntax::frontmatter::{Field, Item, Scalar, Style, Value};

/// How many rows may stand above the header, as a title does.
const MOST_TITLE_ROWS: usize = 5;

/// The header is the first row that names a request's column and another.
pub(super) fn read(text: &str) -> Item {
    let is_header = |row: &StringRecord| row.len() > 1 && row.iter().any(is_query_key);
    for delimiter in *b",;\t" {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
        // A flexible reader of valid text has no error to give.
        let mut rows = builder.from_reader(text.as_bytes()).into_records().flatten();
        if let Some(header) = rows.by_ref().take(MOST_TITLE_ROWS + 1).find(is_header) {
            let cases = rows.map(|row| case(text, &header, &row)).collect();
            return Item { span: 0..text.len(), value: Value::List(cases) };
        }
    }
    Item { span: 0..0, value: Value::Null }
}

fn case(text: &str, header: &StringRecord, row: &StringRecord) -> Item {
    let start = text.floor_char_boundary(row.position().map_or(0, |at| at.byte() as usize));
    let mut end = start;
    let mut fields = Vec::new();
    for (key, cell) in header.iter().zip(row).filter(|(_, cell)| !cell.is_empty()) {
        let span = place(text, end, cell);
        end = span.end;
        let mut scalar = Scalar::empty(Style::Plain, span.start);
        scalar.push(cell, span.clone());
        let value = Value::Scalar(scalar);
        fields.push(Field { key: key.to_owned(), key_span: span.clone(), value_span: span, value });
    }
    Item { span: start..end, value: Value::Map(fields) }
}

/// Where `cell` is written, at or after `from`. Inside quotes, each of its own is doubled.
fn place(text: &str, from: usize, cell: &str) -> Span {
    let written = cell.replace('"', "\"\"");
    let near = &text[from..text.floor_char_boundary(from + written.len() + 256)];
    near.find(&written).map_or(from..from, |at| from + at..from + at + written.len())
}
