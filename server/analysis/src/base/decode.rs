//! A file's bytes to text, and back.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::base::source::Position;

/// How a file's text was stored. A file is UTF-8 unless its byte order mark says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
    /// Some bytes are invalid, and were read as U+FFFD. `first_bad` is an offset in the text.
    Damaged {
        first_bad: usize,
    },
}

impl Encoding {
    /// What to tell the author of a file with invalid bytes.
    pub const INVALID_BYTES: &str = "a byte here is not valid UTF-8; save the file as UTF-8";

    /// The line of `text`, from 1, that holds the first invalid byte.
    pub fn invalid_line(self, text: &str) -> Option<usize> {
        match self {
            Self::Damaged { first_bad } => Some(Position::of(text, first_bad).line + 1),
            _ => None,
        }
    }
}

/// Reads any bytes as text. A byte order mark is no part of the text.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let (text, used, has_invalid_bytes) = UTF_8.decode(&bytes);
    let encoding = if has_invalid_bytes {
        Encoding::Damaged { first_bad: text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0) }
    } else if used == UTF_16LE {
        Encoding::Utf16Le
    } else if used == UTF_16BE {
        Encoding::Utf16Be
    } else if text.len() < bytes.len() {
        Encoding::Utf8WithMark
    } else {
        Encoding::Utf8
    };
    (text.into_owned(), encoding)
}

/// The bytes that store `text`. There are none for a damaged file, whose bytes would be lost.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    let marked = || format!("\u{feff}{text}");
    match encoding {
        Encoding::Utf8 => Some(text.into()),
        Encoding::Utf8WithMark => Some(marked().into()),
        Encoding::Utf16Le => Some(marked().encode_utf16().flat_map(u16::to_le_bytes).collect()),
        Encoding::Utf16Be => Some(marked().encode_utf16().flat_map(u16::to_be_bytes).collect()),
        Encoding::Damaged { .. } => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;
    use super::*;

    #[test]
    fn unicode_round_trips() {
        for text in ["---\nname: café 😀\n", "---\r\n献立", ""] {
            for encoding in [Utf8, Utf8WithMark, Utf16Le, Utf16Be] {
                assert_eq!(decode(encode(text, encoding).unwrap()), (text.into(), encoding));
            }
        }
    }

    #[test]
    fn an_invalid_byte_spoils_only_itself_and_is_never_written() {
        let (text, encoding) = decode(b"caf\xC3\xA9\r\ncaf\xE9!".to_vec());
        assert_eq!(text, "café\r\ncaf\u{fffd}!");
        assert_eq!(encoding.invalid_line(&text), Some(2));
        assert_eq!(encode(&text, encoding), None);
    }
}
