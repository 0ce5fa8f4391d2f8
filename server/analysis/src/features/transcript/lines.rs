//! Splits a stream of bytes into lines of text, none of them large.
//!
//! A huge line is nearly always one huge JSON string: an image, or a tool's output. Such a string
//! is shortened as it passes, so the rest of its record is still read.

use std::mem;

use encoding_rs::{Decoder, UTF_8};

/// The bytes that are kept of one string, and of one line.
const LONGEST_STRING: usize = 512 << 10;
const LONGEST_LINE: usize = 4 << 20;

/// Never blank.
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

pub struct Lines {
    /// Reads UTF-8, or what a byte order mark names.
    decoder: Decoder,
    splitter: Splitter,
    /// The number of the first line with an invalid byte.
    pub first_invalid: Option<usize>,
}

impl Default for Lines {
    fn default() -> Self {
        Self { decoder: UTF_8.new_decoder(), splitter: Splitter::default(), first_invalid: None }
    }
}

#[derive(Default)]
struct Splitter {
    line: Vec<u8>,
    ended: usize,
    after_return: bool,
    /// Where the open string's content starts in `line`.
    string: Option<usize>,
    after_backslash: bool,
}

impl Lines {
    pub fn feed(&mut self, bytes: &[u8], emit: &mut impl FnMut(Line)) {
        // No byte becomes more than three of UTF-8, so all of the input is read.
        let mut text = String::with_capacity(bytes.len() * 3 + 16);
        let (_, _, has_invalid_bytes) = self.decoder.decode_to_string(bytes, &mut text, false);
        let first_bad = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(text.len());
        self.splitter.feed(&text.as_bytes()[..first_bad], emit);
        if has_invalid_bytes {
            self.first_invalid.get_or_insert(self.splitter.ended + 1);
        }
        self.splitter.feed(&text.as_bytes()[first_bad..], emit);
    }

    pub fn finish(&mut self, emit: &mut impl FnMut(Line)) {
        self.splitter.end_line(emit);
    }
}

impl Splitter {
    fn feed(&mut self, mut bytes: &[u8], emit: &mut impl FnMut(Line)) {
        while let Some(&first) = bytes.first() {
            let after_return = mem::replace(&mut self.after_return, first == b'\r');
            let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
            if end > 0 {
                self.extend(&bytes[..end]);
            } else if !(first == b'\n' && after_return) {
                self.end_line(emit);
            }
            bytes = &bytes[end.max(1)..];
        }
    }

    /// Adds bytes that hold no line end.
    fn extend(&mut self, mut bytes: &[u8]) {
        while self.line.len() < LONGEST_LINE
            && let Some(&first) = bytes.first()
        {
            let is_escaped = mem::take(&mut self.after_backslash);
            let length = match first {
                b'"' | b'\\' => 1,
                _ => memchr::memchr2(b'"', b'\\', bytes).unwrap_or(bytes.len()),
            };
            if first == b'"' && !is_escaped {
                self.quote();
            } else {
                self.after_backslash = first == b'\\' && !is_escaped;
                let limit = self.string.map_or(LONGEST_LINE, |start| start + LONGEST_STRING);
                self.line.extend(&bytes[..length.min(limit - self.line.len())]);
            }
            bytes = &bytes[length..];
        }
    }

    fn quote(&mut self) {
        match self.string.take() {
            None => self.string = Some(self.line.len() + 1),
            Some(start) if self.line.len() - start == LONGEST_STRING => {
                // The cut may have fallen inside an escape, of which `\uXXXX` is the longest.
                while self.line[start..].iter().rev().take(6).any(|&byte| byte == b'\\') {
                    self.line.pop();
                }
            }
            Some(_) => {}
        }
        self.line.push(b'"');
    }

    fn end_line(&mut self, emit: &mut impl FnMut(Line)) {
        self.ended += 1;
        (self.string, self.after_backslash) = (None, false);
        // Shortening a string may have cut a character in two.
        let line = String::from_utf8_lossy(&self.line);
        // Files that were joined have a byte order mark each, and a crash leaves zero bytes.
        let text = line.trim_start_matches(['\u{feff}', '\0']).to_owned();
        self.line.clear();
        if !text.trim().is_empty() {
            emit(Line { number: self.ended, text });
        }
    }
}
