//! The `model` command, and `check` with each kind of model.

use std::fs;
use std::io::Read;
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::hub::Fault;
use super::{Machine, real_files};
use crate::support::Outcome;

const MULTILINGUAL: &str = "model = \"multilingual\"";
const CHECK: [&str; 5] = ["check", "--format", "json", "--fail-on", "never"];

#[test]
fn the_built_in_model_needs_no_network_and_no_cache() {
    let machine = Machine::new("model = \"english\"");
    let check = Outcome::of(machine.command(&CHECK).args(["--semantic", "required"]));
    assert_eq!((check.stderr.as_str(), &check.json()["semantic"]), ("", &json!(true)));
    let expected = json!({
        "version": 1, "model": "built-in", "revision": null,
        "present": true, "reason": null, "weights": null, "tokenizer": null,
        "semantic": "auto", "offline": false,
        "cache": {"folder": machine.cache(), "vector_bytes": 0, "vector_limit": 512 << 20},
    });
    for action in ["status", "fetch"] {
        assert_eq!(machine.run(&["model", action, "--format", "json"]).json(), expected);
    }
    assert!(machine.hub.take_requests().is_empty() && !machine.cache().exists());
}

#[test]
fn status_reports_a_missing_model_without_a_request() {
    let machine = Machine::new(MULTILINGUAL);
    let name = "paraphrase-multilingual-MiniLM-L12-v2";
    let reason = "not downloaded; `skill-analyzer model fetch` gets 479 MB";
    let text = machine.run(&["model", "status"]);
    assert_eq!(text.code, 0);
    assert_eq!(text.stdout.lines().next().unwrap(), format!("{name}: {reason}"));
    let report = machine.run(&["model", "status", "--format", "json"]).json();
    assert_eq!((&report["present"], &report["reason"]), (&json!(false), &json!(reason)));
    assert!(machine.hub.take_requests().is_empty());
}

#[test]
fn the_cache_follows_xdg_cache_home() {
    let machine = Machine::new("");
    let xdg = machine.sandbox.home.join("xdg");
    let mut status = machine.command(&["model", "status", "--format", "json"]);
    status.env_remove("SKILL_ANALYZER_CACHE").env("XDG_CACHE_HOME", &xdg);
    assert_eq!(
        Outcome::of(&mut status).json()["cache"]["folder"],
        json!(xdg.join("skill-analyzer"))
    );
}

#[test]
fn offline_and_off_make_no_request() {
    let machine = Machine::new(MULTILINGUAL);
    let offline = Outcome::of(machine.command(&["model", "fetch"]).env("HF_HUB_OFFLINE", "1"));
    assert_eq!(offline.code, 2);
    assert!(offline.stderr.ends_with("isn't downloaded, and HF_HUB_OFFLINE is set\n"));
    assert_eq!(machine.run(&["model", "fetch", "--semantic", "off"]).code, 2);
    assert!(machine.hub.take_requests().is_empty());
}

#[test]
fn a_download_sends_the_token() {
    let machine = Machine::new(MULTILINGUAL);
    machine.run(&["model", "fetch"]);
    assert_eq!((machine.hub.take_requests().len(), machine.hub.authorization()), (1, None));
    Outcome::of(machine.command(&["model", "fetch"]).env("HF_TOKEN", "made-up"));
    assert_eq!(machine.hub.authorization().as_deref(), Some("Bearer made-up"));
}

#[test]
fn a_download_goes_through_a_socks_proxy_or_not_at_all() {
    let machine = Machine::new(MULTILINGUAL);
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    let (sender, greeting) = mpsc::channel();
    thread::spawn(move || {
        let mut version = [0];
        proxy.accept().unwrap().0.read_exact(&mut version).unwrap();
        sender.send(version).unwrap();
    });
    let outcome = Outcome::of(machine.command(&["model", "fetch"]).env("ALL_PROXY", address));
    assert_eq!((outcome.code, machine.hub.take_requests().len()), (2, 0));
    assert_eq!(greeting.recv_timeout(Duration::from_secs(60)), Ok([5]));
}

#[test]
fn auto_goes_on_without_the_model_and_required_does_not() {
    let machine = Machine::new(MULTILINGUAL);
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
}

#[test]
fn a_local_folder_is_tried_and_its_faults_are_named() {
    let machine = Machine::new("model-path = \"mini\"");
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
    fs::copy(real_files().tokenizer, tokenizer).unwrap();
    fails_with("model.safetensors: not a safetensors file");
    fs::write(weights, b"\x02\0\0\0\0\0\0\0{}").unwrap();
    fails_with("model.safetensors: there is no 32-bit value for word_embeddings.weight");
    machine.sandbox.write("mini/model.onnx", "no model");
    fails_with("model.onnx: not an ONNX model");
}

#[test]
fn with_a_local_folder_check_is_the_same_uncached_cold_and_warm() {
    let real = real_files();
    let machine = Machine::new("model-path = \"mini\"");
    fs::copy(real.tokenizer, machine.sandbox.write("mini/tokenizer.json", "")).unwrap();
    fs::copy(real.weights, machine.sandbox.write("mini/model.onnx", "")).unwrap();
    let cached_bytes = || {
        machine.run(&["model", "status", "--format", "json"]).json()["cache"]["vector_bytes"]
            .clone()
    };
    let uncached = Outcome::of(machine.command(&CHECK).arg("--no-cache")).json();
    assert_eq!((&uncached["semantic"], cached_bytes()), (&json!(true), json!(0)));
    assert_eq!(machine.run(&CHECK).json(), uncached);
    let bytes = cached_bytes();
    assert_ne!(bytes, 0);
    assert_eq!(machine.run(&CHECK).json(), uncached);
    assert_eq!(cached_bytes(), bytes);
    assert!(machine.hub.take_requests().is_empty());
}
