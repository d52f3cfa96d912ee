//! A unit of work, as pools queue it and hand it back.

use std::fmt;

use crate::error::JobError;
use crate::handle::JobHandle;
use crate::hooks::Hooks;
use crate::sync::Arc;
use crate::task::{Closure, Task};
use crate::token::CancelToken;
use crate::unwind::discard;

/// A job that has not run, handed back by `shutdown_now` or in a [`Rejected`](crate::Rejected).
///
/// Run it, and its handle resolves as if a worker had. Drop it, and its handle resolves as
/// cancelled. The drop never panics, even if the destructor of something it captured does.
///
/// ```
/// use poolproof::FixedPool;
///
/// let pool = FixedPool::new(1)?;
/// let answer = pool.submit(|| 6 * 7)?;
/// for job in pool.shutdown_now() {
///     job.run();
/// }
/// assert_eq!(answer.join()?, 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Job {
    /// `None` only once it is run or revoked, which tells `drop` that there is nothing to cancel.
    work: Option<Work>,
}

// ANCHOR: work
enum Work {
    /// From `execute`. Nobody waits for it, so it needs no lock and no `Arc`.
    Plain(Box<dyn FnOnce() + Send>),
    /// From `submit`. The closure lies in the task, where a cancel can reach it.
    Tracked(Arc<Task>),
}
// ANCHOR_END: work

/// How a job's turn on a thread ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Returned,
    Panicked,
    /// A cancel came first.
    Skipped,
}

impl Job {
    pub(crate) fn plain(closure: impl FnOnce() + Send + 'static) -> Self {
        let work = Some(Work::Plain(Box::new(closure)));
        Self { work }
    }

    pub(crate) fn with_handle<T: Send + 'static>(
        closure: impl FnOnce() -> T + Send + 'static,
    ) -> (Self, JobHandle<T>) {
        let task = Arc::new(Task::queued(erase(closure)));
        let work = Some(Work::Tracked(Arc::clone(&task)));
        (Self { work }, JobHandle::new(task))
    }

    /// One last run of a periodic job, which resolves the handle that `task` already has.
    pub(crate) fn resuming(task: Arc<Task>, closure: impl FnOnce() + Send + 'static) -> Self {
        task.requeue(erase(closure));
        let work = Some(Work::Tracked(task));
        Self { work }
    }

    // ANCHOR: run
    /// Runs the job on this thread, unless its handle has cancelled it.
    ///
    /// # Panics
    ///
    /// If the job came from `execute` and panics. One from `submit` tells its handle instead.
    pub fn run(mut self) {
        match self.work.take() {
            Some(Work::Plain(closure)) => closure(),
            Some(Work::Tracked(task)) => _ = Self::run_task(task, &Hooks::default()),
            None => {}
        }
    }

    fn run_task(task: Arc<Task>, hooks: &Hooks) -> Ending {
        let Some(closure) = task.start() else {
            return Ending::Skipped;
        };
        let (CancelToken { task }, (result, ending)) =
            CancelToken { task }.lend(|| hooks.around(closure));
        if let Some(unseen) = task.finish(result.map_err(JobError::Panicked)) {
            hooks.on_panic.report(unseen);
        }
        ending
    }
    // ANCHOR_END: run

    /// Runs the job between `hooks`, which also get a panic that no handle will see. Never unwinds.
    // Inlined, as are `around` and `find_work`, or an empty job spends its time being copied.
    #[inline(always)]
    pub(crate) fn run_with(mut self, hooks: &Hooks) -> Ending {
        match self.work.take() {
            Some(Work::Plain(closure)) => {
                let (result, ending) = hooks.around(closure);
                if let Err(unseen) = result {
                    hooks.on_panic.report(unseen);
                }
                ending
            }
            Some(Work::Tracked(task)) => Self::run_task(task, hooks),
            None => Ending::Skipped,
        }
    }

    pub(crate) fn belongs_to(&self, task: &Arc<Task>) -> bool {
        self.task().is_some_and(|own| Arc::ptr_eq(own, task))
    }

    /// Drops a job whose task was revoked. No user code is left in it, so a lock may be held.
    pub(crate) fn drop_revoked(mut self) {
        self.work = None;
    }

    /// Cancels a job that has a handle, as [`Task::revoke`] does. A lock may be held.
    pub(crate) fn revoke(self) -> Option<Closure> {
        let closure = self.task().expect("the job has a handle").revoke();
        self.drop_revoked();
        closure
    }

    /// The job's own token. A plain job has none, and sees that of the thread that runs it.
    pub(crate) fn token(&self) -> Option<CancelToken> {
        let task = Arc::clone(self.task()?);
        Some(CancelToken { task })
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.task().is_some_and(|task| !task.is_queued())
    }

    fn task(&self) -> Option<&Arc<Task>> {
        match &self.work {
            Some(Work::Tracked(task)) => Some(task),
            _ => None,
        }
    }
}

fn erase<T: Send + 'static>(closure: impl FnOnce() -> T + Send + 'static) -> Closure {
    Box::new(|| Box::new(closure()))
}

// ANCHOR: drop
/// However a job is lost, it passes through here, so every handle resolves (guarantee 3).
impl Drop for Job {
    #[inline]
    fn drop(&mut self) {
        if let Some(work) = self.work.take() {
            work.abandon();
        }
    }
}

impl Work {
    fn abandon(self) {
        match self {
            Self::Plain(closure) => discard(closure),
            Self::Tracked(task) => _ = task.cancel(),
        }
    }
}
// ANCHOR_END: drop

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").finish_non_exhaustive()
    }
}
