//! Libraries for the tests of these rules.

use crate::hosts::Host;
use crate::library::config::Config;
use crate::library::{Entry, Place, paths};
use crate::predict::Analysis;
use crate::testing;

/// A library of paths and descriptions, each skill named `name` or else for its folder.
pub fn placed(files: &[(&str, &str)], name: Option<&str>, hosts: &[Host]) -> Analysis {
    let entry = |&(path, description): &(&str, &str)| {
        let name = name.unwrap_or(paths::name(paths::parent(path)));
        let place = Place::of(path, hosts).into();
        Entry { place, ..testing::entry(path, &testing::skill_text(name, description), &[]) }
    };
    let config = Config { hosts: hosts.to_vec(), ..Config::default() };
    testing::analysis_of(files.iter().map(entry).collect(), config)
}
