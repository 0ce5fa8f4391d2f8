//! Downloads that go wrong, and the run after.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use skill_embedding::{Error, Files, Pinned, PinnedFile, Store};
use tempfile::TempDir;

use super::hub::{Fault, Hub};

static MODEL: Pinned = Pinned {
    name: "tiny",
    repository: "makers/tiny",
    revision: "12345678",
    tokenizer: PinnedFile {
        path: "tokenizer.json",
        bytes: 2,
        sha256: "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a",
    },
    weights: PinnedFile {
        path: "onnx/model.onnx",
        bytes: 600_000,
        sha256: "d978cce7dafb462595dfef4ee90a89d8a067f6d2f4625449cbec8c796a809617",
    },
};

const TOKENIZER: &str = "/makers/tiny/resolve/12345678/tokenizer.json";
const WEIGHTS: &str = "/makers/tiny/resolve/12345678/onnx/model.onnx";

fn weights() -> Vec<u8> {
    vec![b'w'; MODEL.weights.bytes as usize]
}

/// An empty store, and a hub that has [`MODEL`].
struct Site {
    hub: Hub,
    store: Store,
    home: TempDir,
}

impl Site {
    fn new() -> Self {
        let hub = Hub::start(b"{}".into(), weights());
        let home = tempfile::tempdir().unwrap();
        let store = Store {
            folder: Some(home.path().join("cache")),
            hub_cache: Some(home.path().join("hub")),
            endpoint: hub.url.clone(),
            token: None,
            offline: false,
            timeout: Duration::from_secs(60),
        };
        Self { hub, store, home }
    }

    fn fetch(&self) -> Result<Files, Error> {
        self.store.fetch(&MODEL, &|_| {})
    }

    fn folder(&self) -> PathBuf {
        self.home.path().join("cache/models/tiny-12345678")
    }

    fn partial_files(&self) -> usize {
        let entries = fs::read_dir(self.folder()).unwrap().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(".part")).count()
    }
}

#[test]
fn those_that_start_together_share_one_download_of_the_pinned_revision() {
    let site = Site::new();
    thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| site.fetch().unwrap())));
    site.fetch().unwrap();
    assert_eq!(site.hub.take_requests(), [TOKENIZER, WEIGHTS]);
}

#[test]
fn a_failed_download_names_its_cause_leaves_nothing_and_heals() {
    let mut site = Site::new();
    for (fault, cause) in [
        (Fault::CutOff, "the connection was cut off"),
        (Fault::HangUp, "the connection was cut off"),
        (Fault::Corrupt, "what arrived doesn't match the pinned SHA-256"),
        (Fault::Endless, "what arrived doesn't match the pinned SHA-256"),
        (Fault::Stall, "timed out"),
        (Fault::Silence, "timed out"),
        (Fault::Forbidden, "the server answered 403"),
        (Fault::Busy(100), "the server answered 429"),
    ] {
        site.hub.set_fault(Some(fault));
        site.store.timeout = Duration::from_secs(if cause == "timed out" { 1 } else { 60 });
        let expected = format!("can't download {}{WEIGHTS}: {cause}", site.hub.url);
        assert_eq!(site.fetch().unwrap_err().to_string(), expected, "{fault:?}");
        assert_eq!(site.partial_files(), 0, "{fault:?}");
        assert!(!site.folder().join("model.onnx").exists(), "{fault:?}");
    }
    site.hub.set_fault(None);
    site.hub.take_requests();
    site.fetch().unwrap();
    assert_eq!(site.hub.take_requests(), [WEIGHTS]);
}

#[test]
fn a_busy_hub_is_asked_again() {
    let site = Site::new();
    site.hub.set_fault(Some(Fault::Busy(2)));
    site.fetch().unwrap();
    assert_eq!(site.hub.take_requests(), [TOKENIZER, WEIGHTS, WEIGHTS, WEIGHTS]);
}

#[test]
fn what_a_killed_download_left_is_cleared() {
    let site = Site::new();
    fs::create_dir_all(site.folder()).unwrap();
    fs::write(site.folder().join("left.part"), "half").unwrap();
    site.fetch().unwrap();
    assert_eq!(site.partial_files(), 0);
}

#[test]
fn a_damaged_copy_is_noticed_and_replaced() {
    let site = Site::new();
    let path = site.fetch().unwrap().weights;
    fs::write(&path, "short").unwrap();
    assert_eq!(site.store.find(&MODEL), None);
    site.fetch().unwrap();

    let mut file = File::options().write(true).open(&path).unwrap();
    file.write_all(b"of the same size").unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
    drop(file);
    assert_eq!(site.store.find(&MODEL), None);
    assert!(fs::read(site.fetch().unwrap().weights).unwrap() == weights());
}

#[test]
fn a_copy_in_the_hub_cache_is_used_where_it_lies() {
    let site = Site::new();
    let snapshot = site.home.path().join("hub/models--makers--tiny/snapshots/any");
    fs::create_dir_all(snapshot.join("onnx")).unwrap();
    fs::write(snapshot.join("onnx/model.onnx"), weights()).unwrap();
    // A file that isn't the pinned one is passed over.
    fs::write(snapshot.join("tokenizer.json"), "[]").unwrap();
    assert_eq!(site.fetch().unwrap().weights, snapshot.join("onnx/model.onnx"));
    assert_eq!(site.hub.take_requests(), [TOKENIZER]);
}

#[test]
fn a_cache_folder_that_cant_be_made_is_named() {
    let site = Site::new();
    let cache = site.home.path().join("cache");
    fs::write(&cache, "in the way").unwrap();
    let error = site.fetch().unwrap_err().to_string();
    assert!(error.contains(cache.to_str().unwrap()), "{error}");
    assert!(site.hub.take_requests().is_empty());
}
