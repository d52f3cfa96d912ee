//! Java's style: fork now, and join later in any order.

use std::fmt;

use super::ForkJoinPool;
use super::join::resume;
use super::node::{Node, Work};
use super::shared::Shared;
use super::worker::Worker;
use crate::JobPanic;
use crate::sync::{Arc, Mutex};
use crate::unwind::attempt;

/// Offers `job` to the workers of the current [`ForkJoinPool`], or outside one to those of the
/// [common](ForkJoinPool::common) pool. A running job may fork even after shutdown.
///
/// ```
/// fn fibonacci(n: u32) -> u32 {
///     if n < 2 {
///         return n;
///     }
///     let first = poolproof::fork(move || fibonacci(n - 1));
///     fibonacci(n - 2) + first.join()
/// }
/// assert_eq!(poolproof::ForkJoinPool::new(2)?.invoke(|| fibonacci(10)), 55);
/// # Ok::<(), poolproof::BuildError>(())
/// ```
pub fn fork<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Fork<T> {
    let pool = Worker::with_current(|worker| match worker {
        Some(worker) => Arc::clone(&worker.pool),
        None => Arc::clone(&ForkJoinPool::common().shared),
    });
    let result = Mutex::new(None);
    let outcome = Arc::new(Outcome { pool, result });
    let theirs = Arc::clone(&outcome);
    let work = Box::new(move || {
        let result = attempt(job);
        *theirs.result.lock().unwrap() = Some(result);
    });
    let node = fork_in(&outcome.pool, Work::Boxed(work));
    Fork { node, outcome }
}

/// Forks from any thread. The pool must be the common one, or have a worker that is inside a job.
pub(super) fn fork_in(pool: &Arc<Shared>, work: Work) -> Arc<Node> {
    Worker::with_current_in(pool, |worker| match worker {
        Some(worker) => worker.fork(work),
        None => pool.post(pool.state.lock().unwrap(), work),
    })
}

/// A job from [`fork`], to be joined on any thread.
///
/// If this is dropped instead, the job still runs. Its value is thrown away, and its panic goes to
/// the pool's [panic handler](super::ForkJoinBuilder::on_panic).
///
/// ```
/// let forks = [1, 2, 3].map(|n| poolproof::fork(move || n * n));
/// assert_eq!(forks.map(poolproof::Fork::join), [1, 4, 9]);
/// ```
pub struct Fork<T> {
    node: Arc<Node>,
    outcome: Arc<Outcome<T>>,
}

/// Shared by a fork and its handle. The last of them to let go deals with an uncollected result.
struct Outcome<T> {
    pool: Arc<Shared>,
    result: Mutex<Option<Result<T, JobPanic>>>,
}

impl<T> Fork<T> {
    /// Waits for the job and returns its value.
    ///
    /// A worker of the job's pool runs it here if it has not started, and otherwise helps as in
    /// [`join`](super::join()). Any other thread sleeps.
    ///
    /// # Panics
    ///
    /// If the job did.
    pub fn join(self) -> T {
        Worker::with_current_in(&self.outcome.pool, |worker| match worker {
            Some(worker) => worker.join(&self.node),
            None => self.node.wait(),
        });
        let result = self.outcome.result.lock().unwrap().take();
        let result = result.expect("a fork that has ended has a result");
        result.unwrap_or_else(|panic| resume(panic))
    }
}

impl<T> Drop for Outcome<T> {
    fn drop(&mut self) {
        if let Some(result) = self.result.get_mut().unwrap().take() {
            self.pool.abandon(result);
        }
    }
}

impl<T> fmt::Debug for Fork<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fork").finish_non_exhaustive()
    }
}
