//! A file's bytes to text, and back.

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file's text was stored. Each `first_bad` is an offset in the decoded text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    /// Not UTF-8, and read as Western European text.
    Windows1252 {
        first_bad: usize,
    },
    /// Unicode with bytes that mean nothing, which were read as U+FFFD.
    Damaged {
        first_bad: usize,
    },
}

/// Reads any bytes as text. A byte order mark stays in the text, as U+FEFF.
pub fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    if let Some(encoding) = utf16_order(&bytes) {
        let codec = if encoding == Encoding::Utf16Le { UTF_16LE } else { UTF_16BE };
        let (text, damaged) = codec.decode_without_bom_handling(&bytes);
        let first_bad = damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
        let encoding = first_bad.map_or(encoding, |first_bad| Encoding::Damaged { first_bad });
        return (text.into_owned(), encoding);
    }
    let error = match String::from_utf8(bytes) {
        Ok(text) => return (text, Encoding::Utf8),
        Err(error) => error,
    };
    let bytes = error.as_bytes();
    let first_bad = error.utf8_error().valid_up_to();
    if bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii()) {
        let text = WINDOWS_1252.decode_without_bom_handling(bytes).0;
        (text.into_owned(), Encoding::Windows1252 { first_bad })
    } else {
        (String::from_utf8_lossy(bytes).into_owned(), Encoding::Damaged { first_bad })
    }
}

/// The bytes that store `text`, or `None` if something would be lost.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Utf8 => Some(text.as_bytes().to_vec()),
        Encoding::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        Encoding::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        Encoding::Windows1252 { .. } => {
            let (bytes, _, lossy) = WINDOWS_1252.encode(text);
            (!lossy).then(|| bytes.into_owned())
        }
        Encoding::Damaged { .. } => None,
    }
}

/// Recognises UTF-16 by its mark, or by the zero bytes of the ASCII that opens our files.
fn utf16_order(bytes: &[u8]) -> Option<Encoding> {
    match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => Some(Encoding::Utf16Le),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => Some(Encoding::Utf16Be),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_round_trips_with_and_without_a_mark() {
        for text in ["---\nname: café 😀\n", "\u{feff}---\r\n献立"] {
            for encoding in [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be] {
                assert_eq!(decode(encode(text, encoding).unwrap()), (text.into(), encoding));
            }
        }
    }

    #[test]
    fn western_bytes_are_read_and_written_back() {
        let bytes = b"caf\xE9 \x93x\x94".to_vec();
        let (text, encoding) = decode(bytes.clone());
        assert_eq!((&*text, encoding), ("café “x”", Encoding::Windows1252 { first_bad: 3 }));
        assert_eq!(encode(&text, encoding), Some(bytes));
        assert_eq!(encode("献立", encoding), None);
    }

    #[test]
    fn a_stray_byte_spoils_only_itself_and_is_never_written() {
        let (text, encoding) = decode(b"caf\xC3\xA9 \xFF".to_vec());
        assert_eq!((&*text, encoding), ("café \u{fffd}", Encoding::Damaged { first_bad: 6 }));
        assert_eq!(encode(&text, encoding), None);
        assert_eq!(decode(b"a\0b\0c".to_vec()).1, Encoding::Damaged { first_bad: 2 });
    }
}
