//! Scenarios that catch a `wait_idle` which returns too soon.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Leave this as it is. A reference to the pool can be copied into a job or a thread.
pub trait Pool: Sync {
    fn execute(&self, job: Box<dyn FnOnce() + Send>) -> bool;
    fn wait_idle(&self);
    fn shutdown_and_join(&self);
}

/// How many workers each scenario's pool has, and the scenario. It need not shut the pool down.
pub const SCENARIOS: &[(usize, fn(&'static dyn Pool))] = &[(1, counted_jobs)];

fn give(pool: &dyn Pool, finished: &Arc<AtomicUsize>) {
    let finished = Arc::clone(finished);
    pool.execute(Box::new(move || _ = finished.fetch_add(1, SeqCst)));
}

fn counted_jobs(pool: &'static dyn Pool) {
    let finished = Arc::new(AtomicUsize::new(0));
    give(pool, &finished);
    pool.wait_idle();
    // What must be true now?
}
