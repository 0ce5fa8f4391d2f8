//! Bytes to text and back, in the encodings that people save files in.
