//! A folder may import only from the folders listed before it. `docs/architecture.md` says why.

use std::fs;

use crate::support::repository;

/// Each crate's layers, lowest first. Folders in one inner list may not import each other.
const ENGINE: &[&[&str]] =
    &[&["base"], &["hosts"], &["syntax"], &["library"], &["predict"], &["lint"], &["features"]];
const APP: &[&[&str]] = &[&["io"], &["render"], &["cli", "lsp"]];

/// The top-level modules that `code` names. `depth` is how many `super`s lead to the crate's root.
fn modules_named(code: &str, depth: usize) -> Vec<String> {
    let code = code.replace(&"super::".repeat(depth), "crate::");
    let mut modules = Vec::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for path in line.split("crate::").skip(1) {
            // A group, as in `crate::{a, b}`, gives an empty name, which no layer has.
            modules.push(path.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect());
        }
    }
    modules
}

fn upward_imports(source: &str, layers: &[&[&str]]) -> Vec<String> {
    let source = repository().join(source);
    let level = |module: &str| layers.iter().position(|folders| folders.contains(&module));
    let mut faults = Vec::new();
    for found in ignore::Walk::new(&source) {
        let file = found.unwrap().into_path();
        let path = file.strip_prefix(&source).unwrap();
        let parts: Vec<&str> = path.iter().map(|part| part.to_str().unwrap()).collect();
        let is_test = parts.iter().any(|part| ["tests", "tests.rs", "testing.rs"].contains(part));
        if is_test || file.extension().is_none_or(|ending| ending != "rs") {
            continue;
        }
        let Some(own) = level(parts[0]) else {
            assert!(["lib.rs", "main.rs"].contains(&parts[0]), "{path:?} is in no layer");
            continue;
        };
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let depth = parts.len() - usize::from(path.ends_with("mod.rs"));
        for module in modules_named(code, depth) {
            if module != parts[0] && level(&module).is_none_or(|other| other >= own) {
                faults.push(format!("{} imports `crate::{module}`", path.display()));
            }
        }
    }
    faults
}

#[test]
fn the_engine_imports_only_downward() {
    assert_eq!(upward_imports("server/analysis/src", ENGINE), [""; 0]);
}

#[test]
fn the_app_imports_only_downward_and_its_two_fronts_stay_apart() {
    assert_eq!(upward_imports("server/app/src", APP), [""; 0]);
}

#[test]
fn an_upward_import_is_caught() {
    let upside_down: &[&[&str]] = &[&["cli", "lsp"], &["render"], &["io"]];
    assert!(!upward_imports("server/app/src", upside_down).is_empty());
    assert_eq!(modules_named("use super::super::lint::X;\nuse crate::{a, b};", 2), ["lint", ""]);
}
