//! Long random work on one server, and a checkout that changes every file.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::json;

use crate::churn::{self, Churn};
use crate::client::Editor;
use crate::{megabytes, memory, row};

const STEPS: usize = 20_000;
const SAMPLES: usize = 5;
/// The server gets to rest this often, so that the steps meet it in every state.
const REST_EVERY: usize = 500;
const CHECKED_OUT: usize = 1_000;

fn server(binary: &Path, root: &Path, semantic: &str) -> Editor {
    let mut command = Command::new(binary);
    command.arg("lsp");
    Editor::start(command, root, json!({"semantic": semantic}))
}

pub fn run(binary: &Path) {
    println!("generated workspaces");
    let folder = tempfile::tempdir().unwrap();
    let [soaked, checked_out] =
        ["soak", "checkout"].map(|name| dunce::canonicalize(folder.path()).unwrap().join(name));
    [&soaked, &checked_out].iter().for_each(|root| fs::create_dir_all(root.join(".git")).unwrap());
    soak(binary, &soaked);
    checkout(binary, &checked_out);
}

fn soak(binary: &Path, root: &Path) {
    let mut editor = server(binary, root, "required");
    let mut churn = Churn::new(1, 12);
    let mut sizes = Vec::new();
    for step in 1..=STEPS {
        churn.step(&mut editor);
        if step % REST_EVERY == 0 {
            editor.settle();
        }
        if step % (STEPS / SAMPLES) == 0 {
            sizes.push(megabytes(memory(editor.server.id(), "VmRSS")));
        }
    }
    row("memory at each fifth of 20,000 random steps", sizes.iter().join(", "));

    churn::save_all(&mut editor);
    editor.settle();
    let check = Command::new(binary)
        .args(["check", "--semantic", "required", "--format", "json"])
        .current_dir(root)
        .output();
    let expected = churn::checked(&serde_json::from_slice(&check.unwrap().stdout).unwrap());
    assert_eq!(churn::published(&editor), expected);
    row("findings equal to a fresh check's", expected.len());
}

fn checkout(binary: &Path, root: &Path) {
    let write = |words: &str| {
        for number in 0..CHECKED_OUT {
            let folder = root.join(format!("gauge-{number}"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(
                folder.join("SKILL.md"),
                format!("---\nname: gauge-{number}\ndescription: {words} g{number}.\n---\n"),
            )
            .unwrap();
        }
    };
    write("Reads");
    let mut editor = server(binary, root, "off");
    editor.settle();
    let before = editor.publications;
    write("Reads the water level at the tide gauge called");
    editor.until(|editor| editor.publications >= before + CHECKED_OUT);
    row("messages for a checkout of 1,000 files", editor.publications - before);
}
