//! Any bytes, as a transcript: they read the same whole as in pieces.

#![no_main]

use skill_analysis::transcript::{self, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut reader, mut turns) = (Reader::default(), Vec::new());
    for piece in bytes.chunks(bytes.len() % 61 + 1) {
        reader.feed(piece, &mut |turn, _| turns.push(turn));
    }
    let summary = reader.finish(&mut |turn, _| turns.push(turn));
    assert_eq!((turns, summary), transcript::read(bytes));
});
