//! JSON that is parsed only as far as it is asked about. A field of the wrong type is absent.

use std::fmt;

use serde::de::{Deserializer, Error, Visitor};
use serde_json::value::RawValue;

#[derive(Clone, Copy)]
pub struct Json<'a>(&'a RawValue);

#[derive(Default)]
pub struct Object<'a>(rustc_hash::FxHashMap<&'a str, &'a RawValue>);

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().map(Self)
    }

    pub fn object(self) -> Option<Object<'a>> {
        serde_json::from_str(self.0.get()).ok().map(Object)
    }

    pub fn list(self) -> Option<impl Iterator<Item = Json<'a>>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.0.get()).ok()?;
        Some(items.into_iter().map(Self))
    }

    /// A string, even one with half of a surrogate pair, as JavaScript writes when it cuts text.
    pub fn text(self) -> Option<String> {
        serde_json::Deserializer::from_str(self.0.get()).deserialize_bytes(Lossy).ok()
    }
}

impl<'a> Object<'a> {
    /// Absent when it is null, too.
    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        self.0.get(key).copied().filter(|value| value.get() != "null").map(Json)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.text()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.0.get().parse().ok()
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        self.get(key)?.0.get().parse().ok()
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }

    /// Empty when there is none.
    pub fn object(&self, key: &str) -> Self {
        self.get(key).and_then(Json::object).unwrap_or_default()
    }

    /// The names in a list of strings, or of objects with a `name`.
    pub fn names(&self, key: &str) -> Option<Vec<String>> {
        let name = |item: Json<'_>| item.text().or_else(|| item.object()?.text("name"));
        Some(self.get(key)?.list()?.filter_map(name).collect())
    }
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
