//! The real network, and the cache in front of it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use skill_embedding::{
    Embedding, Encoder, Error, MULTILINGUAL, Pinned, PinnedFile, Progress, Source, Store, Vector,
};

use super::hub::Hub;
use super::{MINILM, real_files};

/// Keeps no vectors on disk.
fn uncached(model: &'static Pinned) -> Encoder {
    Encoder::open(Source::Pinned(model), Store::from_env(), false, &|_| {}).unwrap()
}

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| uncached(&MINILM));

/// An offline store in `folder`, with a copy of the real model.
fn private_store(folder: &Path) -> Store {
    let real = real_files();
    let models = folder.join("models/all-MiniLM-L6-v2-751bff37");
    fs::create_dir_all(&models).unwrap();
    fs::copy(real.tokenizer, models.join("tokenizer.json")).unwrap();
    fs::copy(real.weights, models.join("model.onnx")).unwrap();
    Store {
        folder: Some(folder.into()),
        hub_cache: None,
        endpoint: String::new(),
        token: None,
        offline: true,
        timeout: Duration::from_secs(60),
    }
}

fn open(store: &Store, use_cache: bool) -> Encoder {
    Encoder::open(Source::Pinned(&MINILM), store.clone(), use_cache, &|_| {}).unwrap()
}

/// The embeddings, and how many of them the network had to make.
fn counted(encoder: &Encoder, texts: &[&str]) -> Result<(Vec<Embedding>, u64), Error> {
    let computed = AtomicU64::new(0);
    let progress = |progress| {
        if let Progress::Embed { done, .. } = progress {
            computed.store(done, Ordering::Relaxed);
        }
    };
    let embeddings = encoder.embed(texts, &progress)?;
    Ok((embeddings, computed.into_inner()))
}

fn embed<const N: usize>(encoder: &Encoder, texts: [&str; N]) -> [Embedding; N] {
    counted(encoder, &texts).unwrap().0.try_into().unwrap()
}

fn cosine(a: &Vector, b: &Vector) -> f32 {
    let products = a.values.iter().zip(b.values).map(|(&a, b)| f32::from(a) * f32::from(b));
    products.sum::<f32>() * a.scale * b.scale
}

fn words<'a>(text: &'a str, embedding: &Embedding) -> Vec<&'a str> {
    embedding.words.iter().map(|(span, _)| &text[span.clone()]).collect()
}

#[test]
fn cosines_are_near_those_of_onnxruntime_at_full_precision() {
    let near = |a, b, expected: f32| {
        let found = cosine(a, b);
        assert!((found - expected).abs() < 0.005, "{found} for {expected}");
    };
    let [debug, fix, party] =
        embed(&ENCODER, ["debug the build", "fix compilation errors", "plan a birthday party"]);
    near(&debug.sentence, &fix.sentence, 0.4602);
    near(&debug.sentence, &party.sentence, 0.0745);
    // "Kubernetes" is several pieces.
    let [restart, scale] = embed(&ENCODER, ["Restart Kubernetes, please", "scale the cluster"]);
    near(&restart.words[1].1, &scale.words[2].1, 0.2532);
}

#[test]
fn words_keep_their_bytes_in_the_text() {
    let text = "🚀 Re\u{301}sume\u{301}s: “İstanbul”\u{a0}PDF\r\n审查代码";
    let [embedding] = embed(&ENCODER, [text]);
    let expected = ["Re\u{301}sume\u{301}s", "İstanbul", "PDF", "审", "查", "代", "码"];
    assert_eq!(words(text, &embedding), expected);
}

#[test]
fn empty_and_huge_texts_are_embedded() {
    let long = "word ".repeat(1_000_000);
    let unbroken = "€".repeat(1_000_000);
    let [empty, marks, long, unbroken] = embed(&ENCODER, ["", " ?!\0", &long, &unbroken]);
    assert_eq!([&empty, &marks, &long, &unbroken].map(|found| found.words.len()), [0, 0, 254, 0]);
    assert!((cosine(&empty.sentence, &empty.sentence) - 1.0).abs() < 1e-5);
}

#[test]
fn a_text_gets_the_same_bits_alone_in_a_batch_and_from_any_thread() {
    let nouns = ["code", "plan", "build", "table", "image", "report", "letter", "song", "map"];
    let texts: Vec<String> = [0, 1, 4, 19]
        .iter()
        .flat_map(|&count| nouns.map(|noun| format!("{}{noun}", "check my ".repeat(count))))
        .collect();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    let (together, _) = counted(&ENCODER, &texts).unwrap();

    let encoder = uncached(&MINILM);
    let alone: Vec<_> = texts.iter().flat_map(|&text| embed(&encoder, [text])).collect();
    assert!(alone == together);

    // The first of these also races to load the network.
    let encoder = uncached(&MINILM);
    let threaded: Vec<_> =
        texts.par_chunks(4).flat_map(|some| counted(&encoder, some).unwrap().0).collect();
    assert!(threaded == together);
}

#[test]
fn without_the_cache_the_disk_is_left_alone_and_a_text_is_embedded_once() {
    let folder = tempfile::tempdir().unwrap();
    let store = private_store(folder.path());
    let encoder = open(&store, false);
    assert_eq!(counted(&encoder, &["one", "two", "one"]).unwrap().1, 2);
    assert_eq!(counted(&encoder, &["two", "three"]).unwrap().1, 1);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "only the model");

    assert_eq!(counted(&open(&store, true), &["one"]).unwrap().1, 1);
    assert_eq!(open(&store, false).cached("one"), None);
}

#[test]
fn a_damaged_or_blocked_vector_cache_changes_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let store = private_store(folder.path());
    let vectors = folder.path().join("vectors-2");
    let run = || counted(&open(&store, true), &["merge two branches"]).unwrap();
    let (expected, _) = run();
    assert_eq!(run(), (expected.clone(), 0));

    let file = fs::read_dir(&vectors).unwrap().next().unwrap().unwrap().path();
    File::options().write(true).open(file).unwrap().write_all(b"a few bytes of damage").unwrap();
    assert_eq!(run(), (expected.clone(), 1));
    assert_eq!(run(), (expected.clone(), 0));

    fs::remove_dir_all(&vectors).unwrap();
    fs::write(&vectors, "in the way").unwrap();
    let encoder = open(&store, true);
    assert_eq!(counted(&encoder, &["merge two branches"]).unwrap(), (expected.clone(), 1));
    assert_eq!(encoder.cached("merge two branches").as_ref(), expected.first());
}

#[test]
fn cached_texts_never_read_the_weights_and_weights_that_rot_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = private_store(folder.path());
    let expected = embed(&open(&store, true), ["seen before"]);

    // Damage that keeps the size and the time: only reading the file could show it.
    let weights = store.find(&MINILM).unwrap().weights;
    let mut file = File::options().write(true).open(weights).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all(&[0xff; 4096]).unwrap();
    file.set_modified(modified).unwrap();
    drop(file);
    let encoder = open(&store, true);
    assert_eq!(embed(&encoder, ["seen before"]), expected);

    let hub = Hub::start(Vec::new(), fs::read(real_files().weights).unwrap());
    let online = open(&Store { endpoint: hub.url.clone(), offline: false, ..store }, true);
    assert_eq!(counted(&encoder, &["new"]), Err(Error::Offline { model: MINILM.name }));
    assert_eq!(embed(&online, ["new"]), embed(&ENCODER, ["new"]));
    assert_eq!(hub.take_requests().len(), 1);
}

#[test]
fn safetensors_weights_give_what_their_onnx_export_gives() {
    static ORIGINAL: Pinned = Pinned {
        name: "all-MiniLM-L6-v2",
        repository: "sentence-transformers/all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        tokenizer: PinnedFile {
            path: "tokenizer.json",
            bytes: 466_247,
            sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
        weights: PinnedFile {
            path: "model.safetensors",
            bytes: 90_868_376,
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    };
    let texts = ["sort the old photos", "Translate subtitles into Portuguese."];
    for (own, exported) in embed(&uncached(&ORIGINAL), texts).iter().zip(embed(&ENCODER, texts)) {
        assert!(cosine(&own.sentence, &exported.sentence) > 0.9999);
        assert!(cosine(&own.words[1].1, &exported.words[1].1) > 0.9999);
    }
}

#[test]
#[ignore = "downloads 480 MB"]
fn the_multilingual_model_bridges_languages() {
    let texts = ["review my code", "Prüfe meinen Code!", "审查我的代码", "bake a cake"];
    let [english, german, chinese, cake] = embed(&uncached(&MULTILINGUAL), texts);
    let likeness =
        [&german, &chinese, &cake].map(|other| cosine(&english.sentence, &other.sentence));
    assert!(likeness[0] > 0.7 && likeness[1] > 0.7 && likeness[2] < 0.3, "{likeness:?}");
    assert_eq!(words(texts[1], &german), ["Prüfe", "meinen", "Code"]);
    assert_eq!(words(texts[2], &chinese), ["审", "查", "我", "的", "代", "码"]);
}
