//! A pool that starts workers when it needs them, and lets them go when it does not.

use std::time::Duration;

pub type Job = Box<dyn FnOnce() + Send>;

/// It must be `Send` and `Sync`.
pub struct Executor {}

impl Executor {
    /// An executor with no workers yet. `core` may be 0. `max` is at least 1, and at least `core`.
    pub fn new(core: usize, max: usize, keep_alive: Duration) -> Self {
        todo!("keep {core} to {max} workers, each idle for at most {keep_alive:?}")
    }

    /// Has `job` run on a worker. Returns false, and never runs it, only if a shutdown has begun.
    pub fn execute(&self, job: Job) -> bool {
        todo!()
    }

    /// Stops intake. Returns when the accepted jobs have run, and every thread that the executor
    /// ever started has ended. It does not wait for a keep-alive to run out.
    pub fn shutdown_and_join(&self) {
        todo!()
    }
}
