//! The threads that run the network.
//!
//! Callers wait on a plain channel and never enter a thread pool. A rayon worker that did would
//! take on other tasks while it waited, and could re-enter whatever it had locked.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use rayon::ThreadPoolBuilder;

use crate::network::{Network, Tokens};
use crate::{Embedding, Error};

/// Larger batches are no faster, and an urgent text would wait longer for one to end.
const BATCH_TOKENS: usize = 128;
const MAX_THREADS: usize = 8;

/// Where a text's result goes, with the number that its caller gave it.
pub type Reply = Sender<(usize, Result<Embedding, Error>)>;

struct Job {
    tokens: Tokens,
    number: usize,
    reply: Reply,
}

/// The order of work: the smallest call first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    call_size: usize,
    arrival: u64,
    length: usize,
}

struct Queue<T> {
    jobs: BTreeMap<Turn, T>,
    arrivals: u64,
    closed: bool,
}

impl<T> Queue<T> {
    fn new() -> Self {
        Self { jobs: BTreeMap::new(), arrivals: 0, closed: false }
    }

    fn push(&mut self, call_size: usize, length: usize, job: T) {
        self.arrivals += 1;
        self.jobs.insert(Turn { call_size, length, arrival: self.arrivals }, job);
    }

    /// The most urgent job, and as many that are as urgent as fit beside it.
    fn pop_batch(&mut self) -> Vec<T> {
        let Some((first, job)) = self.jobs.pop_first() else { return Vec::new() };
        let (mut batch, mut tokens) = (vec![job], first.length);
        while let Some(next) = self.jobs.first_entry()
            && next.key().call_size == first.call_size
            && tokens + next.key().length <= BATCH_TOKENS
        {
            tokens += next.key().length;
            batch.push(next.remove());
        }
        batch
    }
}

struct Shared {
    network: Network,
    queue: Mutex<Queue<Job>>,
    changed: Condvar,
}

impl Shared {
    fn queue(&self) -> MutexGuard<'_, Queue<Job>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sleeps until there is work. `None` means that there will be no more.
    fn next_batch(&self) -> Option<Vec<Job>> {
        let woken = self.changed.wait_while(self.queue(), |q| q.jobs.is_empty() && !q.closed);
        let mut queue = woken.unwrap_or_else(PoisonError::into_inner);
        (!queue.closed).then(|| queue.pop_batch())
    }

    fn work(&self) {
        while let Some(jobs) = self.next_batch() {
            let (batch, callers): (Vec<_>, Vec<_>) =
                jobs.into_iter().map(|job| (job.tokens, (job.number, job.reply))).unzip();
            let outcome = catch_unwind(AssertUnwindSafe(|| self.network.run(&batch)))
                .unwrap_or_else(|_| Err(Error::run("it panicked")));
            let results: Vec<_> = match outcome {
                Ok(embeddings) => embeddings.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error); batch.len()],
            };
            for ((number, reply), result) in callers.into_iter().zip(results) {
                // A caller leaves at its first error.
                _ = reply.send((number, result));
            }
        }
    }
}

/// One thread a core, each running whole batches, however many threads call.
pub struct Workers(Arc<Shared>);

impl Workers {
    pub fn start(network: Network) -> Result<Self, Error> {
        let queue = Mutex::new(Queue::new());
        let workers = Self(Arc::new(Shared { network, queue, changed: Condvar::new() }));
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS) {
            let shared = workers.0.clone();
            // In a pool of its own, so that the matrix kernels stay on this one thread.
            let pool = ThreadPoolBuilder::new().num_threads(1).thread_name(|_| "embed".into());
            pool.build().map_err(Error::run)?.spawn(move || shared.work());
        }
        Ok(workers)
    }

    /// Queues numbered texts, which are part of a call for `call_size` in all.
    pub fn submit(
        &self,
        texts: &[(usize, &str)],
        call_size: usize,
        reply: &Reply,
    ) -> Result<(), Error> {
        let job = |&(number, text): &(usize, &str)| {
            Ok(Job { tokens: self.0.network.tokenize(text)?, number, reply: reply.clone() })
        };
        let jobs = texts.iter().map(job).collect::<Result<Vec<Job>, Error>>()?;
        let mut queue = self.0.queue();
        for job in jobs {
            queue.push(call_size, job.tokens.ids.len(), job);
        }
        self.0.changed.notify_all();
        Ok(())
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.queue().closed = true;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_call_overtakes_a_bulk_one() {
        let mut queue = Queue::new();
        for (length, job) in [(100, "a"), (9, "b"), (60, "c"), (60, "d"), (256, "e")] {
            queue.push(1000, length, job);
        }
        assert_eq!(queue.pop_batch(), ["a", "b"]);
        queue.push(1, 5, "urgent");
        assert_eq!(queue.pop_batch(), ["urgent"]);
        assert_eq!(queue.pop_batch(), ["c", "d"]);
        assert_eq!(queue.pop_batch(), ["e"]);
        assert!(queue.pop_batch().is_empty());
    }
}
