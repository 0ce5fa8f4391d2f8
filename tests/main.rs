//! End-to-end tests: the binary and the protocol, as users meet them.

mod accuracy;
mod cases;
mod check;
mod ci;
mod debug;
mod encodings;
mod evidence;
mod files;
mod installed;
mod layers;
mod limits;
mod listing;
mod lsp;
mod model;
mod released;
mod report;
mod review;
mod since;
mod snapshots;
mod support;
mod terminal;
mod test_formats;
mod verify;
mod workspace;
mod writing;
