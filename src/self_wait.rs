//! A job that is about to wait for its own end: how to tell, and its panics. No lock may be held.

use crate::sync::thread;

pub(crate) fn is_current(worker: &thread::JoinHandle<()>) -> bool {
    worker.thread().id() == thread::current().id()
}

#[track_caller]
pub(crate) fn in_wait_idle() -> ! {
    panic!("`wait_idle` was called from one of the pool's own jobs, and would wait for itself")
}

#[track_caller]
pub(crate) fn in_await_termination() -> ! {
    panic!("`await_termination` was called from one of the pool's own jobs, and would never end")
}
