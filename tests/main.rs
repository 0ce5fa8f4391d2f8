//! End-to-end tests: the binary and the protocol, as users meet them.

mod accuracy;
mod cases;
mod encodings;
mod model;
mod support;
mod workspace;
