//! A pool with a fixed number of workers.

pub type Job = Box<dyn FnOnce() + Send>;

/// It must be `Send` and `Sync`.
pub struct Pool {}

impl Pool {
    /// A pool that can run `workers` jobs at once. `workers` is never 0.
    pub fn new(workers: usize) -> Self {
        todo!("start {workers} workers")
    }

    /// Has `job` run on a worker. Returns false, and never runs it, only if a shutdown has begun.
    pub fn execute(&self, job: Job) -> bool {
        todo!()
    }

    /// Returns once no job is queued or running.
    pub fn wait_idle(&self) {
        todo!()
    }

    /// Stops intake. Returns when the accepted jobs have run and the workers have exited. It is
    /// called at most once, and never from a job.
    pub fn shutdown_and_join(&self) {
        todo!()
    }
}
