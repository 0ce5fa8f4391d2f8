//! Where a skill lives, and what a host makes of that.

mod duplicate_name;
mod file_name;
mod listing_budget;
mod not_discovered;

pub use duplicate_name::is_shadowed;

use super::Rule;

pub const RULES: &[&Rule] =
    &[&duplicate_name::RULE, &file_name::RULE, &not_discovered::RULE, &listing_budget::RULE];

/// A library of paths and descriptions, each skill named `name` or else for its folder.
#[cfg(test)]
fn placed(
    files: &[(&str, &str)],
    name: Option<&str>,
    hosts: &[crate::hosts::Host],
) -> crate::library::Library {
    use crate::{config::Config, install, testing};
    let entry = |&(path, description): &(&str, &str)| {
        let name = name.unwrap_or(install::paths::name(install::paths::parent(path)));
        let place = install::Place::of(path, hosts).into();
        install::Entry {
            place,
            ..testing::entry(path, &testing::skill_text(name, description), &[])
        }
    };
    let config = Config { hosts: hosts.to_vec(), ..Config::default() };
    testing::library_of(files.iter().map(entry).collect(), config)
}
