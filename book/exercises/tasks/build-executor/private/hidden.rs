use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Instant;

use poolproof_check::{choose, live_threads};
use user::Executor;

use crate::checks::{KEEP_ALIVE, executor, give, must_have, run_pair};
use crate::probes::{MOMENT, share, spawn};

/// With no early timeout, a job that waits for a keep-alive to run out shows on the clock.
pub fn never_waits_for_a_timeout() {
    let (executor, start) = (executor(0, 2), Instant::now());
    give(executor, || {});
    sleep(MOMENT);
    run_pair(executor);
    executor.shutdown_and_join();
    assert!(
        start.elapsed() < KEEP_ALIVE,
        "a worker slept until its timeout"
    );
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
    let client = spawn("client", || {
        executor.execute(Box::new(|| ran.store(true, SeqCst)))
    });
    executor.shutdown_and_join();
    let ran_in_time = ran.load(SeqCst);
    let accepted = client.join().unwrap();
    assert!(
        accepted == ran_in_time,
        "`execute` gave {accepted}, and `ran` was {ran_in_time}"
    );
    must_have(0, "after the shutdown");
}

pub fn job_may_execute() {
    let executor = executor(0, 2);
    give(executor, || give(executor, || {}).recv().unwrap())
        .recv()
        .unwrap();
}

pub fn outlasts_a_spurious_wakeup() {
    let core = choose(2);
    let (executor, start) = (executor(core, 1), Instant::now());
    give(executor, || {});
    sleep(if core == 0 { MOMENT } else { 2 * KEEP_ALIVE });
    let has_left = live_threads().is_empty();
    // An early timeout moves the clock, and then a spare worker may rightly have gone.
    let may_leave = core == 0 && start.elapsed() >= KEEP_ALIVE;
    assert!(!has_left || may_leave, "a worker left before its time");
}

pub fn destructor_may_execute() {
    struct CallsBack(&'static Executor);
    impl Drop for CallsBack {
        fn drop(&mut self) {
            self.0.execute(Box::new(|| {}));
        }
    }
    let executor = executor(0, 1);
    executor.shutdown_and_join();
    let capture = CallsBack(executor);
    executor.execute(Box::new(|| drop(capture)));
}
