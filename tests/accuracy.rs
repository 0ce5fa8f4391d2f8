//! The predictions, on small libraries with known answers.
