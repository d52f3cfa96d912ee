//! A deque for each worker, and workers that steal from one another.
//!
//! `deque` is the lock-free core, and `lane` puts a `node` for each fork in it. `worker` forks,
//! joins and steals, and `shared` is where it sleeps. `join`, `fork` and `scope` are the three ways
//! to split work, and `parallel` stands on the first.
//!
//! `halves` spares most `join`s their fork, and `spinner` spares a short wait its sleep.

mod builder;
mod current;
mod deque;
mod fork;
mod halves;
mod join;
mod lane;
mod lifecycle;
mod loan;
mod node;
pub mod parallel;
mod parcel;
mod scope;
mod shared;
mod spinner;
mod worker;

use std::fmt;

pub use builder::{ForkJoinBuilder, ForkOrder};
pub use fork::{Fork, fork};
pub use join::join;
pub use scope::{Scope, scope};

use crate::handle::Owner;
use crate::hooks::PanicHandler;
use crate::sync::atomic::Ordering::Relaxed;
use crate::sync::{Arc, OnceLock, note, thread};
use crate::task::Task;
use crate::{
    BuildError, Job, JobHandle, JobPanic, RejectReason, Rejected, ThreadFactory, ThreadSpec,
};
use shared::{Arrival, Shared};
use worker::Worker;

/// A pool for work that splits itself with [`join`](join()), [`fork`](fork()) or
/// [`scope`](scope()). A worker keeps its forks in a deque of its own, and one with nothing to do
/// steals the oldest from another.
///
/// It keeps the [eight guarantees](crate#guarantees). Share it through an `Arc`. Dropping it waits
/// for every accepted job and every fork. Inside one of its jobs the drop waits for the other
/// workers only, and inside a fork, which any of them might be joining, it may wait for none.
///
/// The [`CancelToken`](crate::CancelToken) that a fork finds depends on who runs it, and
/// `shutdown_now` sets each of them. To follow a handle's `cancel`, give the forks the job's token.
///
/// ```
/// use poolproof::{ForkJoinPool, join};
///
/// let pool = ForkJoinPool::new(2)?;
/// let words = ["fork", "and", "join"];
/// let (shortest, letters) = pool.invoke(|| {
///     join(
///         || words.iter().min_by_key(|word| word.len()),
///         || words.concat().len(),
///     )
/// });
/// assert_eq!((shortest, letters), (Some(&"and"), 11));
/// # Ok::<(), poolproof::BuildError>(())
/// ```
pub struct ForkJoinPool {
    shared: Arc<Shared>,
    threads: Vec<thread::JoinHandle<()>>,
    is_common: bool,
}

impl ForkJoinPool {
    /// Starts `workers` threads, named `worker-0`, `worker-1` and so on.
    ///
    /// # Errors
    ///
    /// As for [`ForkJoinBuilder::build`].
    pub fn new(workers: usize) -> Result<Self, BuildError> {
        Self::builder().parallelism(workers).build()
    }

    /// The default settings, ready to be changed.
    pub fn builder() -> ForkJoinBuilder {
        ForkJoinBuilder::default()
    }

    /// The pool that serves forks made outside any other. It starts at first use, with a worker for
    /// each CPU, named `common-0`, `common-1` and so on.
    ///
    /// The whole program shares it, so it cannot be shut down: `shutdown` and `shutdown_now` do
    /// nothing, and `await_termination` gives `false` at once.
    ///
    /// # Panics
    ///
    /// If its threads cannot be spawned. The next call tries again.
    pub fn common() -> &'static Self {
        static COMMON: OnceLock<ForkJoinPool> = OnceLock::new();
        COMMON.get_or_init(|| {
            let names = |index| Ok(ThreadSpec::named(format!("common-{index}")));
            let built = Self::builder().factory(ThreadFactory::new(names)).build();
            let mut pool = built.unwrap_or_else(|error| panic!("no common pool: {error}"));
            pool.is_common = true;
            pool
        })
    }

    /// Queues a job. Jobs start oldest first, on a worker that has no fork to run. A panic goes to
    /// the [panic handler](ForkJoinBuilder::on_panic).
    ///
    /// # Errors
    ///
    /// If the pool is shut down. The error holds the job.
    pub fn execute(&self, job: impl FnOnce() + Send + 'static) -> Result<(), Rejected> {
        self.enqueue(Job::plain(job))
    }

    /// Queues a job and returns a handle to its result. A worker that waits on such a handle only
    /// sleeps, so inside the pool prefer [`fork`](fork()).
    ///
    /// # Errors
    ///
    /// If the pool is shut down. The error holds the job.
    pub fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<JobHandle<T>, Rejected> {
        let (job, handle) = Job::with_handle(job);
        self.enqueue(job)?;
        Ok(handle.owned_by(self.shared.hooks.on_panic.clone()))
    }

    fn enqueue(&self, job: Job) -> Result<(), Rejected> {
        let mut state = self.shared.state.lock().unwrap();
        if state.shut_down {
            note!("finds the pool shut down");
            return Err(Rejected::new(RejectReason::ShutDown, job));
        }
        note!("puts a job in the inbox");
        state.inbox.push_back(Arrival::Job(job));
        self.shared.send_for_a_worker(state);
        Ok(())
    }

    /// How many workers the pool was built with.
    pub fn parallelism(&self) -> usize {
        self.shared.lanes.len()
    }

    /// For each worker, how many forks it has taken from another's deque and run. The counts are
    /// read one by one, so they are a snapshot only while the pool is idle.
    pub fn steal_counts(&self) -> Vec<u64> {
        let lanes = self.shared.lanes.iter();
        lanes.map(|lane| lane.steals.load(Relaxed)).collect()
    }
}

/// This thread's index among the workers of its [`ForkJoinPool`], or `None` if it is not one.
///
/// ```
/// use poolproof::{ForkJoinPool, current_worker};
///
/// assert_eq!(current_worker(), None);
/// assert_eq!(ForkJoinPool::new(1)?.invoke(current_worker), Some(0));
/// # Ok::<(), poolproof::BuildError>(())
/// ```
pub fn current_worker() -> Option<usize> {
    Worker::with_current(|worker| Some(worker?.index))
}

/// A cancelled job stays in the inbox, emptied, until a worker skips it.
impl Owner for PanicHandler {
    fn cancel(&self, task: &Arc<Task>) -> bool {
        task.cancel()
    }

    fn report(&self, panic: JobPanic) {
        PanicHandler::report(self, panic);
    }
}

impl fmt::Debug for ForkJoinPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ForkJoinPool")
            .field("parallelism", &self.parallelism())
            .field("order", &self.shared.order)
            .finish_non_exhaustive()
    }
}
