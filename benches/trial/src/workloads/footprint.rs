//! What the process uses while nothing is being timed.

use std::thread;
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use stats_alloc::INSTRUMENTED_SYSTEM;

/// Lets workers finish starting, or spinning, and fall asleep.
pub fn settle() {
    thread::sleep(Duration::from_millis(30));
}

/// The processor time that all other threads use, in nanoseconds a second.
pub fn idle_cpu() -> f64 {
    const WATCH: Duration = Duration::from_millis(150);
    settle();
    // This thread's interval encloses the process's, so reading the clocks never counts as use.
    let (own, all) = (ThreadTime::now(), ProcessTime::now());
    thread::sleep(WATCH);
    let (all, own) = (all.elapsed(), own.elapsed());
    all.saturating_sub(own).as_nanos() as f64 / WATCH.as_secs_f64()
}

/// How many more bytes are on the heap after `work` than before it.
pub fn bytes_kept_by(work: impl FnOnce()) -> f64 {
    let before = live_bytes();
    work();
    live_bytes() - before
}

fn live_bytes() -> f64 {
    settle();
    let heap = INSTRUMENTED_SYSTEM.stats();
    assert!(heap.allocations > 0, "only `counted` can count bytes");
    heap.bytes_allocated as f64 - heap.bytes_deallocated as f64
}
