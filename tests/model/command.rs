//! `model status`, a model in a folder of the user's, and `check` with and without a model.

use std::fs;

use serde_json::json;

use super::hub::Fault;
use super::{Machine, real_files};
use crate::support::Outcome;

#[test]
fn status_reports_a_missing_model_without_a_request() {
    let machine = Machine::new();
    let reason = "not downloaded; `skill-analyzer model fetch` gets 91 MB";
    let text = machine.run(&["model", "status"]);
    assert_eq!(text.code, 0);
    assert_eq!(text.stdout.lines().next().unwrap(), format!("all-MiniLM-L6-v2: {reason}"));
    let expected = json!({
        "version": 1, "model": "all-MiniLM-L6-v2",
        "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
        "present": false, "reason": reason, "weights": null, "tokenizer": null,
        "semantic": "auto", "offline": false,
        "cache": {"folder": machine.cache(), "vector_bytes": 0, "vector_limit": 512 << 20},
    });
    assert_eq!(machine.run(&["model", "status", "--format", "json"]).json(), expected);
    assert!(machine.hub.take_requests().is_empty());
}

#[test]
fn the_cache_follows_xdg_cache_home() {
    let machine = Machine::new();
    let xdg = machine.sandbox.home.join("xdg");
    let mut status = machine.command(&["model", "status", "--format", "json"]);
    status.env_remove("SKILL_ANALYZER_CACHE").env("XDG_CACHE_HOME", &xdg);
    assert_eq!(
        Outcome::of(&mut status).json()["cache"]["folder"],
        json!(xdg.join("skill-analyzer"))
    );
}

#[test]
fn the_config_chooses_the_multilingual_model() {
    let machine = Machine::new();
    machine.sandbox.write("skill-analyzer.toml", "model = \"multilingual\"");
    let report = machine.run(&["model", "status", "--format", "json"]).json();
    assert_eq!(report["model"], "paraphrase-multilingual-MiniLM-L12-v2");
}

#[test]
fn a_local_folder_is_tried_and_its_faults_are_named() {
    let (machine, real) = (Machine::new(), real_files());
    machine.sandbox.write("skill-analyzer.toml", "model-path = \"mini\"");
    let fails_with = |cause: &str| {
        let outcome = machine.run(&["model", "fetch"]);
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains(cause), "{}", outcome.stderr);
    };
    fails_with("mini: ");
    let weights = machine.sandbox.write("mini/model.safetensors", "no model");
    fails_with("mini: the model folder has no tokenizer.json");
    let tokenizer = machine.sandbox.write("mini/tokenizer.json", "{");
    fails_with("tokenizer.json: EOF while parsing");
    fs::copy(real.tokenizer, tokenizer).unwrap();
    fails_with("model.safetensors: not a safetensors file");
    fs::write(weights, b"\x02\0\0\0\0\0\0\0{}").unwrap();
    fails_with("it has no 32-bit weight embeddings.word_embeddings.weight");
    let weights = machine.sandbox.write("mini/model.onnx", "no model");
    fails_with("model.onnx: not an ONNX file");

    fs::copy(real.weights, weights).unwrap();
    machine.fetch();
    assert!(machine.hub.take_requests().is_empty());
}

const CHECK: [&str; 5] = ["check", "--format", "json", "--fail-on", "never"];

fn machine_with_skills() -> Machine {
    let machine = Machine::new();
    machine
        .sandbox
        .skill("fix-build", "Repairs broken builds. Use when user says: debug the build.");
    machine
        .sandbox
        .skill("compile", "Fixes compiler errors. Use when user says: it won't compile.");
    machine
}

#[test]
fn auto_goes_on_without_the_model_and_required_does_not() {
    let machine = machine_with_skills();
    let check = |semantic| Outcome::of(machine.command(&CHECK).args(["--semantic", semantic]));
    let off = check("off");
    assert_eq!((off.stderr.as_str(), machine.hub.take_requests().len()), ("", 0));

    machine.hub.set_fault(Some(Fault::Forbidden));
    let auto = check("auto");
    assert_eq!((auto.code, &auto.json()["semantic"]), (0, &json!(false)));
    assert_eq!(auto.json()["pairs"], off.json()["pairs"]);
    for said in ["going on without the embedding model", "answered 403", "(T5) is skipped"] {
        assert!(auto.stderr.contains(said), "{}", auto.stderr);
    }
    let required = check("required");
    assert_eq!((required.code, required.stdout.as_str()), (2, ""));
    assert!(required.stderr.contains("error: the embedding model is required: can't download"));

    machine.hub.set_fault(None);
    assert_eq!(check("auto").json()["semantic"], true);
}

#[test]
fn check_is_the_same_uncached_cold_and_warm() {
    let machine = machine_with_skills();
    let uncached = Outcome::of(machine.command(&CHECK).arg("--no-cache")).json();
    let vectors = machine.cache().join("vectors-1.bin");
    assert!(!vectors.exists());
    assert_eq!(machine.run(&CHECK).json(), uncached);
    let bytes = fs::metadata(&vectors).unwrap().len();
    assert_eq!(machine.run(&CHECK).json(), uncached);
    assert_eq!(fs::metadata(&vectors).unwrap().len(), bytes);
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_a_download_cleanly_and_a_check_not_at_all() {
    use std::os::unix::process::CommandExt;

    let machine = machine_with_skills();
    let on_full_disk = |args: &[&str]| {
        let refuse_large_files = || {
            let limit = libc::rlimit { rlim_cur: 1 << 20, rlim_max: 1 << 20 };
            // SAFETY: plain system calls, with a valid pointer.
            unsafe {
                libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            }
            Ok(())
        };
        let mut command = machine.command(args);
        // SAFETY: the hook neither allocates nor locks.
        Outcome::of(unsafe { command.pre_exec(refuse_large_files) })
    };
    let fetch = on_full_disk(&["model", "fetch"]);
    assert!(fetch.stderr.contains("model.onnx: File too large"), "{}", fetch.stderr);
    assert_eq!((fetch.code, machine.has_model()), (2, false));

    machine.fetch();
    let cramped = on_full_disk(&CHECK);
    assert_eq!((cramped.stderr.as_str(), &cramped.json()["semantic"]), ("", &json!(true)));
    assert_eq!(cramped.json(), machine.run(&CHECK).json());
}
