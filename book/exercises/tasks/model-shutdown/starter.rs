//! Scenarios that catch a shutdown which loses a job, or runs one that it should not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// Leave this as it is. A reference to the pool can be copied into a job or a thread.
pub trait Pool: Sync {
    fn execute(&self, job: Box<dyn FnOnce() + Send>) -> bool;
    fn wait_idle(&self);
    fn shutdown_and_join(&self);
}

/// How many workers each scenario's pool has, and the scenario. It need not shut the pool down.
pub const SCENARIOS: &[(usize, fn(&'static dyn Pool))] = &[(1, job_then_shutdown)];

/// Offers a job. Returns whether it was accepted, and the flag that it sets when it runs.
fn offer(pool: &dyn Pool) -> (bool, Arc<AtomicBool>) {
    let ran = Arc::new(AtomicBool::new(false));
    let theirs = Arc::clone(&ran);
    (
        pool.execute(Box::new(move || theirs.store(true, SeqCst))),
        ran,
    )
}

fn job_then_shutdown(pool: &'static dyn Pool) {
    let (accepted, ran) = offer(pool);
    pool.shutdown_and_join();
    // What must be true now?
}
