//! Downloads that go wrong, and the run after.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use super::hub::Fault;
use super::{Machine, real_files};
use crate::support::Outcome;

const REVISION: &str = "/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";

fn paths(files: &[&str]) -> Vec<String> {
    files.iter().map(|file| format!("{REVISION}/{file}")).collect()
}

fn partial_files(machine: &Machine) -> usize {
    let entries = fs::read_dir(machine.model_folder()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(".part")).count()
}

#[test]
fn the_pinned_revision_is_downloaded_once() {
    let machine = Machine::new();
    let first = machine.run(&["model", "fetch"]);
    assert_eq!(first.stderr, "note: downloading the embedding model (91 MB)\n");
    assert!(first.stdout.starts_with("all-MiniLM-L6-v2: verified\n"), "{}", first.stdout);
    assert_eq!(machine.hub.take_requests(), paths(&["tokenizer.json", "onnx/model.onnx"]));

    assert_eq!(machine.run(&["model", "fetch"]).stderr, "");
    assert_eq!(machine.hub.take_requests(), paths(&[]));
}

#[test]
fn a_failed_download_names_its_cause_leaves_nothing_and_heals() {
    let machine = Machine::new();
    for (fault, cause) in [
        (Fault::CutOff, "the connection was cut off"),
        (Fault::HangUp, "the connection was cut off"),
        (Fault::Corrupt, "what arrived doesn't match the pinned SHA-256"),
        (Fault::Endless, "what arrived doesn't match the pinned SHA-256"),
        (Fault::Stall, "timed out"),
        (Fault::Silence, "timed out"),
        (Fault::Forbidden, "the server answered 403"),
    ] {
        machine.hub.set_fault(Some(fault));
        let seconds = if cause == "timed out" { "1" } else { "60" };
        let mut fetch = machine.command(&["model", "fetch"]);
        let outcome = Outcome::of(fetch.env("HF_HUB_DOWNLOAD_TIMEOUT", seconds));
        let url = format!("{}{REVISION}/onnx/model.onnx", machine.hub.url);
        let expected = format!("error: can't download {url}: {cause}");
        assert_eq!(outcome.stderr.lines().last(), Some(expected.as_str()), "{fault:?}");
        assert_eq!((outcome.code, partial_files(&machine)), (2, 0), "{fault:?}");
        assert!(!machine.model_folder().join("model.onnx").exists(), "{fault:?}");
    }
    machine.hub.set_fault(None);
    machine.hub.take_requests();
    machine.fetch();
    assert_eq!(machine.hub.take_requests(), paths(&["onnx/model.onnx"]));
}

#[test]
fn what_a_killed_download_left_is_cleared() {
    let machine = Machine::new();
    machine.hub.set_fault(Some(Fault::Stall));
    let mut child = machine.command(&["model", "fetch"]).stderr(Stdio::null()).spawn().unwrap();
    while !machine.hub.take_requests().iter().any(|path| path.ends_with(".onnx")) {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((partial_files(&machine), machine.has_model()), (1, false));

    machine.hub.set_fault(None);
    machine.fetch();
    assert_eq!((partial_files(&machine), machine.has_model()), (0, true));
}

#[test]
fn processes_that_start_together_share_one_download() {
    let machine = Machine::new();
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| machine.fetch())));
    assert_eq!(machine.hub.take_requests(), paths(&["tokenizer.json", "onnx/model.onnx"]));
}

#[test]
fn a_damaged_copy_is_noticed_and_replaced() {
    let machine = Machine::new();
    machine.fetch();
    let weights = || File::options().write(true).open(machine.model_folder().join("model.onnx"));

    weights().unwrap().set_len(1000).unwrap();
    assert!(!machine.has_model());
    machine.fetch();

    // The same size, and a network that would still load.
    let mut file = weights().unwrap();
    file.seek(SeekFrom::Start(50_000_000)).unwrap();
    file.write_all(b"damage").unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(file);
    assert!(!machine.has_model());
    machine.fetch();
    assert!(machine.has_model());
}

#[test]
fn offline_and_off_make_no_request() {
    let machine = Machine::new();
    let offline = Outcome::of(machine.command(&["model", "fetch"]).env("HF_HUB_OFFLINE", "1"));
    let expected = "error: all-MiniLM-L6-v2 isn't downloaded, and HF_HUB_OFFLINE is set\n";
    assert_eq!((offline.code, offline.stderr.as_str()), (2, expected));
    assert_eq!(machine.run(&["model", "fetch", "--semantic", "off"]).code, 2);
    assert_eq!(machine.hub.take_requests(), paths(&[]));
}

#[test]
fn a_copy_in_the_hub_cache_is_used_where_it_lies() {
    let (machine, real) = (Machine::new(), real_files());
    let hub = machine.sandbox.home.join("hf/hub");
    let snapshot = hub.join("models--Xenova--all-MiniLM-L6-v2/snapshots/any");
    fs::create_dir_all(snapshot.join("onnx")).unwrap();
    fs::copy(real.weights, snapshot.join("onnx/model.onnx")).unwrap();
    // A file that isn't the pinned one is passed over.
    fs::write(snapshot.join("tokenizer.json"), "{}").unwrap();

    let report = machine.run(&["model", "fetch", "--format", "json"]).json();
    assert_eq!(report["weights"], snapshot.join("onnx/model.onnx").to_str().unwrap());
    assert_eq!(machine.hub.take_requests(), paths(&["tokenizer.json"]));

    let mut status = machine.command(&["model", "status", "--format", "json"]);
    status.env("HF_HOME", machine.sandbox.home.join("elsewhere"));
    assert_eq!(Outcome::of(&mut status).json()["present"], false);
    assert_eq!(Outcome::of(status.env("HF_HUB_CACHE", hub)).json()["present"], true);
}

#[test]
fn a_cache_folder_that_cant_be_made_is_named() {
    let machine = Machine::new();
    fs::write(machine.cache(), "in the way").unwrap();
    let outcome = machine.run(&["model", "fetch"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains(machine.cache().to_str().unwrap()), "{}", outcome.stderr);
    assert_eq!(machine.hub.take_requests(), paths(&[]));
}
