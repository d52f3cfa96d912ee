//! What a pool keeps on the heap, by a counting allocator.
//!
//! The allocator counts for the whole process. So this is a binary of its own, with one test.

use std::alloc::System;
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use poolproof::{Executor, ForkJoinPool, Policy, Queue, fork};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Room for a pool's own structures. Each scenario would exceed it by keeping 16 bytes a round.
const SLACK: usize = 8 * 1024;
const JOBS: usize = 5_000;
const WORKERS: usize = 600;

#[test]
fn the_heap_does_not_grow_with_use() {
    the_count_sees_handles_that_are_kept();
    huge_settings_allocate_nothing_up_front();
    finished_jobs_leave_nothing();
    cancelled_and_evicted_jobs_leave_nothing();
    expired_workers_leave_nothing();
    dismissed_workers_leave_nothing();
    a_dropped_fork_join_pool_frees_its_deques();
}

fn live_bytes() -> usize {
    let counts = HEAP.stats();
    counts
        .bytes_allocated
        .saturating_sub(counts.bytes_deallocated)
}

/// For what nothing announces, such as a thread's end. No passing test waits for this clock.
fn eventually(holds: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(20) {
        if holds() {
            return true;
        }
        thread::yield_now();
    }
    false
}

#[track_caller]
fn assert_leaves_nothing(rounds: usize, round: impl FnMut(usize)) {
    let before = live_bytes();
    (0..rounds).for_each(round);
    let settled = eventually(|| live_bytes() <= before + SLACK);
    let growth = live_bytes().saturating_sub(before);
    assert!(settled, "{rounds} rounds left {growth} bytes");
}

fn the_count_sees_handles_that_are_kept() {
    let pool = Executor::single();
    let mut handles = Vec::with_capacity(WORKERS);
    let before = live_bytes();
    handles.extend((0..WORKERS).map(|_| pool.submit(|| ()).unwrap()));
    pool.wait_idle();
    assert!(live_bytes() > before + SLACK);
}

fn huge_settings_allocate_nothing_up_front() {
    let before = HEAP.stats().bytes_allocated;
    let builder = Executor::builder().core(usize::MAX).max(usize::MAX);
    let builder = builder.queue(Queue::Bounded(usize::MAX));
    let built = builder.keep_alive(Duration::MAX).build().unwrap();
    let resized = Executor::fixed(1).unwrap();
    resized.set_max(usize::MAX).unwrap();
    resized.set_core(usize::MAX).unwrap();
    let pools = [
        built,
        resized,
        Executor::fixed(usize::MAX).unwrap(),
        Executor::cached(),
    ];
    let allocated = HEAP.stats().bytes_allocated - before;
    assert!(allocated <= SLACK, "four pools took {allocated} bytes");
    for pool in pools {
        assert_eq!(pool.stats().pool_size, 0);
        assert_eq!(pool.submit(|| 6 * 7).unwrap().join().unwrap(), 42);
        assert_eq!(pool.stats().pool_size, 1);
    }
}

fn finished_jobs_leave_nothing() {
    let pool = Executor::fixed(2).unwrap();
    let rounds = JOBS / 5;
    assert_leaves_nothing(rounds, |_| {
        let fail = || resume_unwind(Box::new([0_u8; 64]));
        let data = [0_u8; 64];
        pool.execute(move || assert_eq!(data, [0; 64])).unwrap();
        pool.execute(fail).unwrap();
        drop(pool.submit(move || data).unwrap());
        drop(pool.submit(fail).unwrap());
        pool.submit(move || data).unwrap().join().unwrap();
        pool.wait_idle();
    });
    assert_eq!(pool.stats().completed, JOBS as u64);
}

/// The only worker stays busy, so nothing but the cancel or the eviction can free a job.
fn cancelled_and_evicted_jobs_leave_nothing() {
    for (queue, cancels) in [(Queue::Unbounded, true), (Queue::Bounded(4), false)] {
        let builder = Executor::builder().core(1).queue(queue);
        let pool = builder.when_full(Policy::DiscardOldest).build().unwrap();
        let (_gate, opened) = mpsc::channel::<()>();
        pool.execute(move || _ = opened.recv()).unwrap();
        assert_leaves_nothing(JOBS, |_| {
            let handle = pool.submit(|| ()).unwrap();
            if cancels {
                assert!(handle.cancel());
            }
        });
    }
}

fn expired_workers_leave_nothing() {
    let builder = Executor::builder().core(0).keep_alive(Duration::ZERO);
    let pool = builder.build().unwrap();
    assert_leaves_nothing(WORKERS, |_| {
        pool.execute(|| ()).unwrap();
        pool.wait_idle();
        assert!(eventually(|| pool.stats().pool_size == 0));
    });
}

fn dismissed_workers_leave_nothing() {
    let pool = Executor::fixed(1).unwrap();
    pool.prestart_all().unwrap();
    assert_leaves_nothing(WORKERS, |_| {
        pool.set_max(2).unwrap();
        pool.set_core(2).unwrap();
        assert!(pool.prestart_core().unwrap());
        pool.set_core(1).unwrap();
        pool.set_max(1).unwrap();
    });
}

fn a_dropped_fork_join_pool_frees_its_deques() {
    assert_leaves_nothing(1, |_| {
        let pool = ForkJoinPool::new(1).unwrap();
        pool.invoke(|| (0..JOBS).for_each(|_| drop(fork(|| ()))));
    });
}
