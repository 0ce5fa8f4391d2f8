//! What each command prints on the fixtures, as text and as JSON.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test snapshots` rewrites the files in
//! `tests/snapshots`. Read their diff before you commit it.

use crate::support::{Sandbox, repository};

/// Snapshots one command line in each of `formats`. Arguments are split as a shell would.
fn snapshot(fixture: &str, name: &str, line: &str, formats: &[&str]) {
    snapshot_in(&Sandbox::with_fixture(fixture), name, line, formats);
}

fn snapshot_in(sandbox: &Sandbox, name: &str, line: &str, formats: &[&str]) {
    let words = shell_words::split(line).unwrap();
    for format in formats {
        let mut args: Vec<&str> = words.iter().map(String::as_str).collect();
        args.extend(["--format", format]);
        let outcome = sandbox.run(&args);
        let mut shown = format!("$ {line}\nstatus {}\n\n{}", outcome.code, outcome.stdout);
        if !outcome.stderr.is_empty() {
            shown += &format!("\n--- standard error\n{}", outcome.stderr);
        }
        let shown = shown.replace(sandbox.root.to_str().unwrap(), "ROOT");
        insta::with_settings!({
            snapshot_path => repository().join("tests/snapshots"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(format!("{name}-{format}"), shown);
        });
    }
}

const BOTH: &[&str] = &["text", "json"];

#[test]
fn check() {
    snapshot("example", "check", "check", &["text", "json", "github"]);
    snapshot("released", "check-released", "check", &["text"]);
}

#[test]
fn check_since() {
    let sandbox = crate::since::committed(Sandbox::with_fixture("example"));
    let description = "Writes a changelog from merged pull requests. Use when user says: \
                       \"write the release notes\", \"what changed in this release\".";
    sandbox.write("changelog/SKILL.md", crate::support::skill_text("changelog", description));
    snapshot_in(&sandbox, "check-since", "check --since main", &["text", "markdown"]);
}

#[test]
fn report() {
    snapshot("example", "report", "report", &["text", "json", "markdown"]);
}

#[test]
fn collisions() {
    snapshot("released", "collisions", "collisions", BOTH);
}

#[test]
fn rank() {
    snapshot("example", "rank", "rank 'scan my diff for bugs' --explain", BOTH);
}

#[test]
fn audit() {
    snapshot("example", "audit", "audit pr-review --query 'scan my diff'", BOTH);
    snapshot(
        "transcripts",
        "audit-transcript",
        "audit tides --transcript sessions/miss.jsonl",
        BOTH,
    );
}

#[test]
fn compare() {
    snapshot("example", "compare", "compare pr-review security-audit", BOTH);
}

#[test]
fn coverage() {
    snapshot("example", "coverage", "coverage release-notes", BOTH);
}

#[test]
fn negative() {
    snapshot("example", "negative", "negative pr-review --not 'check my code for secrets'", BOTH);
}

#[test]
fn test() {
    snapshot("example", "test", "test", BOTH);
    snapshot("example", "test-generate", "test sql-tuning --generate", BOTH);
}

#[test]
fn rewrite() {
    snapshot(
        "example",
        "rewrite",
        "rewrite release-notes --iterate --query 'announce version two'",
        BOTH,
    );
}

#[test]
fn review() {
    snapshot("review", "review", "review seed-order", BOTH);
}

#[test]
fn usage() {
    snapshot("transcripts", "usage", "usage sessions", BOTH);
}

#[test]
fn explain() {
    snapshot("example", "explain", "explain byte-order-mark", BOTH);
}
