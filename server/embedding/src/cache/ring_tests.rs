use std::fs::{self, File};
use std::path::PathBuf;
use std::thread;

use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

use super::Key;
use super::ring::Ring;

const LIMIT: u64 = 256 << 10;

fn key(number: u32) -> Key {
    xxh3_128(&number.to_le_bytes())
}

fn value(number: u32) -> Vec<u8> {
    number.to_le_bytes().repeat(400 + number as usize % 300)
}

struct Place(PathBuf, #[expect(dead_code, reason = "removes the folder when dropped")] TempDir);

impl Place {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(folder.path().join("new/vectors.bin"), folder)
    }

    fn open(&self) -> Ring {
        Ring::open(&self.0, LIMIT).unwrap()
    }
}

fn fill(ring: &Ring, numbers: std::ops::Range<u32>) {
    numbers.for_each(|number| ring.put(key(number), &value(number)).unwrap());
}

/// Those of `0..count` that are cached. Each must have its own value.
fn held(ring: &Ring, count: u32) -> Vec<u32> {
    let is_held = |&number: &u32| {
        ring.get(key(number)).inspect(|found| assert_eq!(*found, value(number))).is_some()
    };
    (0..count).filter(is_held).collect()
}

#[test]
fn what_one_process_writes_another_reads_at_once() {
    let place = Place::new();
    let (a, b) = (place.open(), place.open());
    fill(&a, 0..2);
    fill(&b, 1..4);
    assert_eq!(held(&a, 9), [0, 1, 2, 3]);
    assert_eq!(held(&b, 9), [0, 1, 2, 3]);
}

#[test]
fn the_limit_holds_and_the_newest_stay() {
    let place = Place::new();
    let ring = place.open();
    fill(&ring, 0..3000);
    assert!(fs::metadata(&place.0).unwrap().len() <= LIMIT);
    let held = held(&ring, 3000);
    assert!(held.ends_with(&Vec::from_iter(2920..3000)) && held[0] > 2800, "{held:?}");
    assert!(ring.put(key(0), &vec![0; LIMIT as usize]).is_err());
}

#[test]
fn writers_at_once_lose_nothing_that_they_stored() {
    let place = Place::new();
    let write = |start: u32| {
        let ring = place.open();
        let stored = |&number: &u32| ring.put(key(number), &value(number)).is_ok();
        (start..start + 30).filter(stored).collect::<Vec<_>>()
    };
    let stored = thread::scope(|scope| {
        [0, 30, 60].map(|start| scope.spawn(move || write(start))).map(|w| w.join().unwrap())
    });
    assert!(stored.concat().len() >= 30);
    assert_eq!(held(&place.open(), 90), stored.concat());
}

#[test]
fn damage_is_only_ever_a_miss_and_heals() {
    let damages: [fn(&mut Vec<u8>); 7] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(3),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.truncate(bytes.len() - 1),
        |bytes| bytes.fill(0xff),
        |bytes| bytes.iter_mut().step_by(7).for_each(|byte| *byte ^= 0x10),
        |bytes| bytes.iter_mut().step_by(5003).for_each(|byte| *byte ^= 1),
    ];
    for (number, damage) in damages.into_iter().enumerate() {
        let place = Place::new();
        let ring = place.open();
        fill(&ring, 0..20);
        let mut bytes = fs::read(&place.0).unwrap();
        damage(&mut bytes);
        fs::write(&place.0, bytes).unwrap();
        assert!(held(&ring, 20).len() < 20, "damage {number}");
        fill(&ring, 0..20);
        assert_eq!(held(&ring, 20).len(), 20, "damage {number}");
    }
}

#[test]
fn a_cache_that_cant_be_written_is_still_read() {
    let place = Place::new();
    fill(&place.open(), 0..2);
    // A folder in the lock's place stops writes even for root.
    let lock = place.0.with_extension("lock");
    fs::remove_file(&lock).unwrap();
    fs::create_dir(&lock).unwrap();
    let ring = place.open();
    assert!(ring.put(key(2), &value(2)).is_err());
    assert_eq!(held(&ring, 3), [0, 1]);
}

#[test]
fn a_lock_that_is_never_let_go_blocks_nobody() {
    let place = Place::new();
    let ring = place.open();
    fill(&ring, 0..1);
    let lock = File::open(place.0.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    assert!(ring.put(key(1), &value(1)).is_err());
    assert_eq!(held(&ring, 2), [0]);
    lock.unlock().unwrap();
    fill(&ring, 1..2);
    assert_eq!(held(&ring, 2), [0, 1]);
}
