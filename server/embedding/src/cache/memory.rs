//! A bounded cache in memory, which forgets what has gone longest unused.

use std::mem;

use rustc_hash::FxHashMap;

use super::Key;

/// Two generations. When the young one has half the limit, the old one is dropped.
#[derive(Default)]
pub struct Memory {
    limit: usize,
    young: FxHashMap<Key, Vec<u8>>,
    young_bytes: usize,
    old: FxHashMap<Key, Vec<u8>>,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn get(&mut self, key: Key) -> Option<Vec<u8>> {
        if let Some(value) = self.old.remove(&key) {
            self.put(key, value);
        }
        self.young.get(&key).cloned()
    }

    pub fn put(&mut self, key: Key, value: Vec<u8>) {
        if self.young_bytes + value.len() > self.limit / 2 {
            self.old = mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += value.len();
        self.young.insert(key, value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stays_within_its_limit_and_keeps_what_is_in_use() {
        let mut memory = Memory::new(1000);
        for key in 0..200 {
            memory.put(key, vec![key as u8; 100]);
            assert_eq!(memory.get(0), Some(vec![0; 100]));
            assert!(memory.young.len() + memory.old.len() <= 10);
        }
        assert_eq!(memory.get(199), Some(vec![199; 100]));
        assert_eq!(memory.get(1), None);
    }
}
