//! A judge's answers, kept by a hash of all that they depend on. No request is stored.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use dashmap::DashMap;
use skill_embedding::Store;
use xxhash_rust::xxh3::xxh3_128;

use crate::io::files;

/// Past this size, the file is cut to its newer half.
const MOST_BYTES: u64 = 4 << 20;

/// A larger file is no script.
const LARGEST_SCRIPT: u64 = 1 << 20;

pub struct Cache {
    /// Stands for the command and its script.
    judge: u128,
    answers: DashMap<u128, String>,
    /// One "key answer" a line, oldest first.
    file: Option<PathBuf>,
}

impl Cache {
    /// Unless it is `on_disk`, it starts empty and lasts for one run.
    pub fn open(words: &[String], on_disk: bool) -> Self {
        let folder = if on_disk { Store::from_env().folder } else { None };
        Self::at(words, folder.map(|folder| folder.join("judge-answers")))
    }

    fn at(words: &[String], file: Option<PathBuf>) -> Self {
        let script = words.iter().find_map(|word| script(Path::new(word)));
        let stored = file.as_ref().and_then(|file| tail(file, MOST_BYTES).ok()).unwrap_or_default();
        let entry = |line: &str| {
            let (key, answer) = line.strip_suffix('\n')?.split_once(' ')?;
            Some((u128::from_str_radix(key, 16).ok()?, answer.to_owned()))
        };
        Self {
            judge: xxh3_128(format!("{words:?} {script:?}").as_bytes()),
            answers: stored.split_inclusive('\n').filter_map(entry).collect(),
            file,
        }
    }

    /// One key for each time that a question is asked.
    pub fn keys<const TRIES: usize>(&self, question: &str) -> [u128; TRIES] {
        std::array::from_fn(|at| xxh3_128(format!("{} {at} {question}", self.judge).as_bytes()))
    }

    pub fn get(&self, key: u128) -> Option<String> {
        self.answers.get(&key).map(|answer| answer.value().clone())
    }

    /// Stores an answer at once, so that an interrupted run loses none.
    pub fn put(&self, key: u128, answer: &str) {
        self.answers.insert(key, answer.to_owned());
        if let Some(file) = &self.file {
            // A cache that can't be written costs calls, and changes no result.
            let _ = append(file, &format!("{key:032x} {answer}\n"));
        }
    }
}

/// The text of a small text file, so that a judge's script can't change unnoticed.
fn script(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|it| it.is_file() && it.len() <= LARGEST_SCRIPT)?;
    fs::read_to_string(path).ok()
}

fn append(path: &Path, line: &str) -> anyhow::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(line.as_bytes())?;
    let length = file.metadata()?.len();
    drop(file);
    if length > MOST_BYTES {
        files::write(path, tail(path, MOST_BYTES / 2)?.as_bytes())?;
    }
    Ok(())
}

/// The whole lines among the last `most` bytes of a file.
fn tail(path: &Path, most: u64) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(most)))?;
    file.take(most).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let whole = if start == 0 { &*text } else { text.split_once('\n').map_or("", |it| it.1) };
    Ok(whole.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_drops_its_older_half() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("answers");
        let open = || Cache::at(&["judge".into()], Some(file.clone()));
        let cache = open();
        let answer = "x".repeat(100_000);
        (0..45).for_each(|key| cache.put(key, &answer));
        assert!(file.metadata().unwrap().len() < MOST_BYTES * 3 / 4);
        assert_eq!([0, 44].map(|key| open().get(key)), [None, Some(answer)]);
    }
}
