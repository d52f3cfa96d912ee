use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Instant;

use poolproof_check::choose;

use crate::checks::{KEEP_ALIVE, executor, give, must_have, run_pair};
use crate::probes::{MOMENT, share, spawn};

/// With no early timeout, a job that waits for a keep-alive to run out shows on the clock.
pub fn never_waits_for_a_timeout() {
    let (executor, start) = (executor(0, 2), Instant::now());
    give(executor, || {});
    sleep(MOMENT);
    run_pair(executor);
    executor.shutdown_and_join();
    assert!(start.elapsed() < KEEP_ALIVE, "a worker slept until its timeout");
}

pub fn joins_retired_workers() {
    let executor = executor(0, 1);
    give(executor, || {});
    sleep(KEEP_ALIVE);
    if choose(2) == 1 {
        give(executor, || {});
    }
    executor.shutdown_and_join();
    must_have(0, "after the shutdown");
}

pub fn execute_races_shutdown() {
    let (executor, ran) = (executor(0, 1), share(AtomicBool::new(false)));
    let client = spawn("client", || executor.execute(Box::new(|| ran.store(true, SeqCst))));
    executor.shutdown_and_join();
    let ran_in_time = ran.load(SeqCst);
    let accepted = client.join().unwrap();
    assert!(accepted == ran_in_time, "`execute` gave {accepted}, and `ran` was {ran_in_time}");
    must_have(0, "after the shutdown");
}

pub fn job_may_execute() {
    let executor = executor(0, 2);
    give(executor, || give(executor, || {}).recv().unwrap()).recv().unwrap();
}
