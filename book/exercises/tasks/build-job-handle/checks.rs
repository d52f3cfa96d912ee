use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use poolproof_models::contract::JOB_PANIC;
use user::{JobError, split};

use crate::probes::{nobody_may_poll, share, spawn};

pub const LIMIT: Duration = Duration::from_secs(1);

pub fn keeps_the_value() {
    let (task, handle) = split(|| 42);
    task.run();
    assert_eq!(handle.join(), Ok(42));
}

pub fn join_waits() {
    let (task, handle) = split(|| String::from("done"));
    spawn("worker", || task.run());
    assert_eq!(handle.join().as_deref(), Ok("done"));
}

pub fn reports_a_panic() {
    let (task, handle) = split::<()>(|| panic!("{JOB_PANIC}"));
    let worker = spawn("worker", || task.run());
    assert_eq!(handle.join(), Err(JobError::Panicked));
    assert!(worker.join().is_ok(), "the panic killed the worker");
}

pub fn dropped_task_resolves() {
    let (task, handle) = split(|| 42);
    spawn("worker", || drop(task));
    assert_eq!(handle.join(), Err(JobError::Cancelled));
}

pub fn cancel_races_run() {
    let ran = share(AtomicBool::new(false));
    let (task, handle) = split(|| ran.store(true, SeqCst));
    let worker = spawn("worker", || task.run());
    let prevented = handle.cancel();
    assert!(!handle.cancel(), "a second `cancel` returned true");
    let result = handle.join();
    worker.join().unwrap();
    let ran = ran.load(SeqCst);
    assert!(
        prevented != ran,
        "`cancel` gave {prevented}, and `ran` is {ran}"
    );
    assert_eq!(
        result,
        if ran {
            Ok(())
        } else {
            Err(JobError::Cancelled)
        }
    );

    let (_never_run, handle) = split(|| ());
    assert!(
        handle.cancel(),
        "a task that had not started was not cancelled"
    );
    assert_eq!(handle.join(), Err(JobError::Cancelled));
}

pub fn timeout_is_honest() {
    let ran = share(AtomicBool::new(false));
    let (task, handle) = split(|| ran.store(true, SeqCst));
    let start = Instant::now();
    assert!(!handle.wait_timeout(LIMIT), "it is over before it has run");
    let waited = start.elapsed();
    assert!(waited >= LIMIT, "it gave up after {waited:?}");
    let worker = spawn("worker", || task.run());
    if handle.wait_timeout(LIMIT) {
        assert!(ran.load(SeqCst), "it is over before the work has finished");
    }
    worker.join().unwrap();
    assert!(
        handle.wait_timeout(Duration::ZERO),
        "a finished job is not over"
    );
    assert_eq!(handle.join(), Ok(()));
}

pub fn never_polls() {
    let (task, handle) = split(|| ());
    spawn("caller", move || {
        handle.wait_timeout(LIMIT);
        handle.join()
    });
    nobody_may_poll();
    task.run();
}
