//! Finding the answers in what a model wrote.

use serde_json::{Map, Value};

use super::question::Rejection;

/// Each `{` starts a parse, so a reply made of little else is given up on.
const MOST_TRIES: usize = 1000;

/// A JSON object from each item's number to its answer.
pub struct Reply(Map<String, Value>);

impl Reply {
    /// The last such object in `text`: models think aloud first, and wrap JSON in code fences.
    pub fn find(text: &str) -> Result<Self, Rejection> {
        if text.trim().is_empty() {
            return Err(Rejection::Empty);
        }
        for (start, _) in text.rmatch_indices('{').take(MOST_TRIES) {
            let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
            if let Some(Ok(Value::Object(object))) = values.next()
                && object.keys().any(|key| key.parse::<usize>().is_ok())
            {
                return Ok(Self(object));
            }
        }
        Err(Rejection::Unreadable(text.to_owned()))
    }

    /// The text given for an item, from 1, or `None` for null.
    pub fn answer(&self, number: usize) -> Result<Option<&str>, String> {
        match self.0.get(&number.to_string()) {
            Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.trim())),
            Some(_) => Err("the answer is neither text nor null".into()),
            None => Err("the reply gives no answer".into()),
        }
    }
}

/// Whether `text` is null, written as a word.
pub fn means_null(text: &str) -> bool {
    text.eq_ignore_ascii_case("none") || text.eq_ignore_ascii_case("null")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_last_object_whatever_surrounds_it() {
        let text =
            "Like {\"1\": \"a\"}? No.\n```json\n{\"1\": \"b {x}\", \"2\": null, \"3\": 4}\n```";
        let reply = Reply::find(text).unwrap();
        assert_eq!([reply.answer(1), reply.answer(2)], [Ok(Some("b {x}")), Ok(None)]);
        assert!(reply.answer(3).is_err() && reply.answer(4).is_err());
    }

    #[test]
    fn a_cut_off_reply_or_a_refusal_has_no_answers() {
        for text in ["{\"1\": \"tides\", \"2\": \"kn", "I can't help with that.", "{}", " "] {
            assert!(Reply::find(text).is_err(), "{text}");
        }
    }
}
