//! A message's content, which both hosts write as a string or as a list of blocks.

use itertools::Itertools;

use super::json::{Json, Object};

/// The blocks of some content, each with its type.
pub fn blocks<'a>(content: Option<Json<'a>>) -> impl Iterator<Item = (String, Object<'a>)> {
    let blocks = content.and_then(Json::list).into_iter().flatten().filter_map(Json::object);
    blocks.filter_map(|block| Some((block.text("type")?, block)))
}

/// The text of each block that has one.
pub fn texts(content: Option<Json<'_>>) -> impl Iterator<Item = String> {
    blocks(content).filter_map(|(_, block)| block.text("text"))
}

/// Content that is a string, or else the text of its blocks.
pub fn text_of(content: Option<Json<'_>>) -> String {
    content.and_then(Json::text).unwrap_or_else(|| texts(content).join("\n"))
}

/// The text between `<tag>` and `</tag>`.
pub fn within<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0)
}
