//! Splits a stream of bytes into lines of text, none of them large.
//!
//! A huge line is nearly always one huge JSON string: an image, or a tool's output. Such a string
//! is shortened as it passes, so the rest of its record is still read.

use std::mem;

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE};

use crate::base::decode::{Encoding, decode};

/// The bytes that are kept of one string, and of one line.
const LONGEST_STRING: usize = 512 << 10;
const LONGEST_LINE: usize = 4 << 20;

/// How many bytes tell UTF-16 from the rest.
const OPENING: usize = 4;

/// Never blank.
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

#[derive(Default)]
pub struct Lines {
    opening: Vec<u8>,
    utf16: Option<Decoder>,
    splitter: Splitter,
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
    pub fn feed(&mut self, mut bytes: &[u8], emit: &mut impl FnMut(Line)) {
        if self.opening.len() < OPENING {
            let (head, rest) = bytes.split_at(bytes.len().min(OPENING - self.opening.len()));
            self.opening.extend(head);
            if self.opening.len() < OPENING {
                return;
            }
            // Windows PowerShell saves a command's output as UTF-16.
            let codec = match decode(self.opening.clone()).1 {
                Encoding::Utf16Le => Some(UTF_16LE),
                Encoding::Utf16Be => Some(UTF_16BE),
                _ => None,
            };
            self.utf16 = codec.map(|codec| codec.new_decoder_without_bom_handling());
            self.pass(&self.opening.clone(), emit);
            bytes = rest;
        }
        self.pass(bytes, emit);
    }

    pub fn finish(&mut self, emit: &mut impl FnMut(Line)) {
        if self.opening.len() < OPENING {
            self.splitter.feed(&self.opening, emit);
        }
        self.splitter.end_line(emit);
    }

    fn pass(&mut self, bytes: &[u8], emit: &mut impl FnMut(Line)) {
        let Some(decoder) = &mut self.utf16 else { return self.splitter.feed(bytes, emit) };
        // No byte of UTF-16 takes over three of UTF-8, so all of the input is read.
        let mut text = String::with_capacity(bytes.len() * 3 + 16);
        let _ = decoder.decode_to_string(bytes, &mut text, false);
        self.splitter.feed(text.as_bytes(), emit);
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
        while let Some(&first) = bytes.first().filter(|_| self.line.len() < LONGEST_LINE) {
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
        let mut bytes = mem::take(&mut self.line);
        // Files that were joined have a byte order mark each, and a crash leaves zero bytes.
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        bytes.drain(..mark + bytes[mark..].iter().take_while(|&&byte| byte == 0).count());
        let text = decode(bytes).0;
        if !text.trim().is_empty() {
            emit(Line { number: self.ended, text });
        }
    }
}
