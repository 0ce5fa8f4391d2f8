//! Transcripts and judges.
