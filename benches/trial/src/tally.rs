//! Counts the jobs that have run. Each thread has a counter of its own, so that none is contended.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// Beyond this many threads, some share a counter. The total is still right.
const SLOTS: usize = 256;

/// Two cache lines, since some processors fetch them in pairs.
#[repr(align(128))]
struct Counter(AtomicU64);

static COUNTERS: [Counter; SLOTS] = [const { Counter(AtomicU64::new(0)) }; SLOTS];
static THREADS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static MINE: &'static Counter = &COUNTERS[THREADS.fetch_add(1, Relaxed) % SLOTS];
}

pub fn count() {
    MINE.with(|counter| counter.0.fetch_add(1, Relaxed));
}

pub fn total() -> u64 {
    COUNTERS.iter().map(|counter| counter.0.load(Relaxed)).sum()
}
