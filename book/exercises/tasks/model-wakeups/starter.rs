//! Scenarios that catch a worker asleep beside a job.

use std::sync::mpsc;

/// Leave this as it is. A reference to the pool can be copied into a job or a thread.
pub trait Pool: Sync {
    fn execute(&self, job: Box<dyn FnOnce() + Send>) -> bool;
    fn wait_idle(&self);
    fn shutdown_and_join(&self);
}

/// How many workers each scenario's pool has, and the scenario. It need not shut the pool down.
pub const SCENARIOS: &[(usize, fn(&'static dyn Pool))] = &[(1, one_job)];

fn one_job(pool: &'static dyn Pool) {
    let (ran, has_run) = mpsc::channel();
    pool.execute(Box::new(move || _ = ran.send(())));
    // Nothing waits for the job yet.
    drop(has_run);
}
