//! Times the model and its cache on a file with one text on each line.
//!
//! ```sh
//! cargo run --release -p skill-embedding --example throughput -- TEXTS [multilingual]
//! ```

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use skill_embedding::{ENGLISH, Encoder, MULTILINGUAL, Source, Store, cache_usage};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = fs::read_to_string(env::args().nth(1).ok_or("name a file of texts")?)?;
    let texts: Vec<&str> = file.lines().collect();
    let model = if env::args().nth(2).is_some() { &MULTILINGUAL } else { &ENGLISH };

    // The usual copy of the model, with an empty vector cache.
    let files = Store::from_env().fetch(model, &|_| {})?;
    let folder = files.tokenizer.parent().ok_or("the model has no folder")?;
    let cache = tempfile::tempdir()?;
    let store = Store { folder: Some(cache.path().into()), ..Store::from_env() };
    let start = Instant::now();
    let encoder = Encoder::open(Source::Folder(folder.into()), store, true, &|_| {})?;
    println!("load: {:.0?}", start.elapsed());

    let time = |texts: &[&str]| {
        let start = Instant::now();
        encoder.embed(texts, &|_| {}, &mut |_, _| {}).map(|()| start.elapsed())
    };
    let finished = AtomicBool::new(false);
    let (cold, urgent) = thread::scope(|scope| {
        let bulk = scope.spawn(|| {
            let cold = time(&texts);
            finished.store(true, Ordering::Relaxed);
            cold
        });
        let urgent = (0..).take_while(|_| !finished.load(Ordering::Relaxed)).map(|edit| {
            thread::sleep(Duration::from_millis(250));
            time(&[&format!("a phrase that is being typed, at edit {edit}")])
        });
        let urgent: Result<Vec<_>, _> = urgent.collect();
        (bulk.join().expect("the bulk call panicked"), urgent)
    });
    println!("{} texts, none cached: {:.2?}", texts.len(), cold?);
    let mut urgent = urgent?;
    urgent.sort();
    if let Some(worst) = urgent.last() {
        println!(
            "one phrase meanwhile: median {:.0?}, worst {worst:.0?}",
            urgent[urgent.len() / 2]
        );
    }
    println!("the same, all cached: {:.1?}", time(&texts)?);
    println!("cache file: {} MB", cache_usage(Some(cache.path())).bytes / 1_000_000);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("peak memory: {}", peak.trim());
    }
    Ok(())
}
