//! A server at rest reports exactly what a fresh `check` would.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::churn::{self, Churn};
use super::client::{Editor, uri};
use crate::support::Sandbox;

/// Three rounds of random work. After each, `check` gives the expected diagnostics.
fn holds(
    mut churn: Churn,
    mut editor: Editor,
    skills: usize,
    check: impl Fn() -> BTreeSet<String>,
) {
    (0..skills).for_each(|_| churn.create(&editor));
    for round in 0..3 {
        for step in 0..40 {
            churn.step(&mut editor);
            if step == 20 {
                editor.settle();
            }
        }
        churn.create(&editor);
        churn::save_all(&mut editor);
        // `check` reports a file once, and the server also in each tab that reaches it by a link.
        for file in editor.buffers.clone().into_keys() {
            if dunce::canonicalize(&file).unwrap() != file {
                editor.close(file);
            }
        }
        let expected = check();
        editor.settle();
        let actual = churn::published(&editor);
        let missing: Vec<&String> = expected.difference(&actual).collect();
        let extra: Vec<&String> = actual.difference(&expected).collect();
        assert!(
            !expected.is_empty() && missing.is_empty() && extra.is_empty(),
            "round {round}: missing {missing:#?}, extra {extra:#?}"
        );
    }
}

fn holds_in_one_root(churn: Churn, semantic: &str, skills: usize) {
    let sandbox = Sandbox::new();
    let check = || churn::checked(&sandbox.json(&["check", "--semantic", semantic]));
    holds(churn, super::start(&sandbox, semantic), skills, check);
}

#[test]
fn without_the_model() {
    (1..=3).for_each(|seed| holds_in_one_root(Churn::new(seed, 1), "off", 8));
}

#[test]
fn with_the_model() {
    holds_in_one_root(Churn::new(4, 1), "required", 8);
}

/// A network's vectors are fetched in the background, in several steps for this many skills.
#[test]
fn with_a_slow_model() {
    let sandbox = Sandbox::new();
    let real = crate::model::real_files();
    fs::copy(real.tokenizer, sandbox.write("mini/tokenizer.json", "")).unwrap();
    fs::copy(real.weights, sandbox.write("mini/model.onnx", "")).unwrap();
    sandbox.write("skill-analyzer.toml", "model-path = \"mini\"");
    let flags = ["--no-cache", "--semantic", "required"];
    let run = |command: &'static str| [&[command], &flags[..]].concat();
    let editor = Editor::start(sandbox.command(&run("lsp")), &sandbox.root, json!({}));
    holds(Churn::new(13, 8), editor, 50, || churn::checked(&sandbox.json(&run("check"))));
}

/// A library this large is scored through an overlay while it is edited.
#[test]
fn in_a_large_library() {
    holds_in_one_root(Churn::new(5, 20), "off", 160);
}

#[test]
#[cfg(unix)]
fn with_links() {
    for seed in 6..=9 {
        let mut churn = Churn::new(seed, 1);
        churn.makes_links = true;
        holds_in_one_root(churn, "off", 8);
    }
}

/// Each root's skills are judged against all, by that root's config.
#[test]
fn with_several_roots() {
    for seed in 10..=12 {
        let sandbox = Sandbox::new();
        let roots = [sandbox.root.clone(), sandbox.home.join("second")];
        fs::create_dir_all(roots[1].join(".git")).unwrap();
        let configs = ["[rules]\nspecificity = \"off\"\n", "profile = \"strict\"\n"];
        for (root, config) in roots.iter().zip(configs) {
            sandbox.write(root.join("skill-analyzer.toml"), config);
        }
        let mut churn = Churn::new(seed, 1);
        churn.places.extend([roots[1].join("skills"), roots[1].join(".claude/skills")]);
        churn.makes_links = seed == 12;
        let mut editor = Editor::spawn(sandbox.command(&["lsp"]), &sandbox.root);
        let folders = roots.each_ref().map(|root| json!({"uri": uri(root), "name": "root"}));
        editor.initialize(json!(folders), json!({"semantic": "off"}));

        let check_root = |root: &Path| {
            let config = root.join("skill-analyzer.toml");
            let [first, second, config] =
                [&roots[0], &roots[1], &config].map(|path| path.to_str().unwrap());
            let mut report =
                sandbox.json(&["check", first, second, "--config", config, "--semantic", "off"]);
            let is_in_root = |found: &Value| {
                sandbox.root.join(found["path"].as_str().unwrap()).starts_with(root)
            };
            report["diagnostics"].as_array_mut().unwrap().retain(is_in_root);
            churn::checked(&report)
        };
        holds(churn, editor, 12, || &check_root(&roots[0]) | &check_root(&roots[1]));
    }
}
