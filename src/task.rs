//! What a submitted job, its handle and its token share.
//!
//! ```text
//! Queued --start--> Running --finish--> Finished --join or detach--> Gone
//!    `---------------cancel-----------------^
//! ```
//!
//! One lock, `progress`, guards it all. Whoever takes the closure out of `Queued` decides the
//! job's fate, so a job runs or is cancelled, and never both. One condvar, `changed`, serves two
//! predicates, so it is always notified with `notify_all`, and with the lock held:
//!
//! | Waiter | Waits until | Notified by |
//! | --- | --- | --- |
//! | a handle | the stage is `Finished` | `finish`, `cancel` |
//! | a token | `token_set` | `set_token`, `cancel` |
//!
//! Closures and outcomes are moved out under the lock and dropped after it. By the time that job
//! and handle are both gone the task holds neither, so a pool may drop a token under its own lock.
//! A pool may also take `progress` under its own lock: nothing here calls a pool.

use std::any::Any;
use std::mem;
use std::time::Duration;

use crate::deadline::Deadline;
use crate::error::{JobError, JobPanic};
use crate::spin;
use crate::sync::{Mutex, MutexGuard, note};
use crate::unwind::discard;

/// A job's result with its type erased, since queues and tokens serve jobs of every type.
pub(crate) type Value = Box<dyn Any + Send>;
pub(crate) type Closure = Box<dyn FnOnce() -> Value + Send>;
pub(crate) type Outcome = Result<Value, JobError>;

// ANCHOR: task
pub(crate) struct Task {
    progress: Mutex<Progress>,
    changed: spin::Condvar,
}

struct Progress {
    stage: Stage,
    token_set: bool,
    /// The handle was dropped, so nobody will collect the outcome.
    detached: bool,
}

enum Stage {
    Queued(Closure),
    Running,
    Finished(Outcome),
    Gone,
}
// ANCHOR_END: task

impl Task {
    pub(crate) fn queued(closure: Closure) -> Self {
        Self::at(Stage::Queued(closure))
    }

    /// A task with no job and no handle, to stand behind a token.
    pub(crate) fn empty() -> Self {
        Self::at(Stage::Gone)
    }

    /// The task of a periodic job, whose closure the pool keeps.
    pub(crate) fn running() -> Self {
        Self::at(Stage::Running)
    }

    /// Takes a [`running`](Self::running) task back to `Queued`, with a closure for one last run.
    pub(crate) fn requeue(&self, closure: Closure) {
        self.progress.lock().unwrap().stage = Stage::Queued(closure);
    }

    fn at(stage: Stage) -> Self {
        Self {
            progress: Mutex::new(Progress {
                stage,
                token_set: false,
                detached: false,
            }),
            changed: spin::Condvar::default(),
        }
    }

    // ANCHOR: transitions
    /// Claims the closure, unless a cancel came first. The caller must then call `finish`.
    pub(crate) fn start(&self) -> Option<Closure> {
        let mut progress = self.progress.lock().unwrap();
        let closure = progress.claim();
        match closure {
            Some(_) => note!("starts the job"),
            None => note!("finds the job cancelled"),
        }
        closure
    }

    /// Returns the job's panic if the handle is gone, and so will never see it.
    pub(crate) fn finish(&self, outcome: Outcome) -> Option<JobPanic> {
        let mut progress = self.progress.lock().unwrap();
        note!("resolves the job's handle");
        let unwanted = progress.resolve(outcome);
        self.changed.notify_all();
        drop(progress);
        keep_panic(unwanted)
    }

    /// Sets the token, and returns whether that was in time to prevent the run.
    pub(crate) fn cancel(&self) -> bool {
        self.revoke().map(discard).is_some()
    }

    /// Cancels, but leaves the closure for the caller to drop once it holds no lock.
    pub(crate) fn revoke(&self) -> Option<Closure> {
        let mut progress = self.progress.lock().unwrap();
        progress.token_set = true;
        let closure = progress.claim();
        if closure.is_some() {
            note!("cancels the job");
            progress.resolve(Err(JobError::Cancelled));
        } else {
            note!("is too late to cancel the job");
        }
        self.changed.notify_all();
        closure
    }
    // ANCHOR_END: transitions

    /// Asks the job to stop, but lets it start if it has not.
    pub(crate) fn set_token(&self) {
        let mut progress = self.progress.lock().unwrap();
        note!("sets a cancel token");
        progress.token_set = true;
        self.changed.notify_all();
    }

    /// Waits for the outcome and takes it. The handle calls this or `detach`, once.
    pub(crate) fn join(&self) -> Outcome {
        let progress = self.wait_until(Duration::MAX, Progress::is_finished);
        let outcome = progress.and_then(|mut progress| progress.collect());
        outcome.expect("a wait without a deadline ends with an outcome")
    }

    /// Gives up the outcome, now or when it arrives. Returns the job's panic if it has arrived.
    pub(crate) fn detach(&self) -> Option<JobPanic> {
        let mut progress = self.progress.lock().unwrap();
        note!("drops the job's handle");
        progress.detached = true;
        let unwanted = progress.collect();
        drop(progress);
        keep_panic(unwanted)
    }

    pub(crate) fn is_queued(&self) -> bool {
        matches!(self.progress.lock().unwrap().stage, Stage::Queued(_))
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.progress.lock().unwrap().is_finished()
    }

    pub(crate) fn is_token_set(&self) -> bool {
        self.progress.lock().unwrap().token_set
    }

    pub(crate) fn wait_finished(&self, timeout: Duration) -> bool {
        self.wait_until(timeout, Progress::is_finished).is_some()
    }

    pub(crate) fn wait_token_set(&self, timeout: Duration) -> bool {
        self.wait_until(timeout, |progress| progress.token_set)
            .is_some()
    }

    // ANCHOR: wait_until
    /// Returns the lock with `ready` true, or `None` on a timeout.
    fn wait_until(
        &self,
        timeout: Duration,
        ready: fn(&Progress) -> bool,
    ) -> Option<MutexGuard<'_, Progress>> {
        let deadline = Deadline::after(timeout);
        let mut progress = self.progress.lock().unwrap();
        while !ready(&progress) {
            progress = match deadline.remaining() {
                Some(Duration::ZERO) => return None,
                left => self.changed.wait(&self.progress, progress, left),
            };
        }
        Some(progress)
    }
    // ANCHOR_END: wait_until
}

/// Drops an outcome that nobody will collect, unless it is a panic. No lock may be held.
fn keep_panic(unwanted: Option<Outcome>) -> Option<JobPanic> {
    match unwanted {
        Some(Err(JobError::Panicked(panic))) => Some(panic),
        other => {
            discard(other);
            None
        }
    }
}

impl Progress {
    fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished(_))
    }

    /// `Queued` to `Running`.
    fn claim(&mut self) -> Option<Closure> {
        match mem::replace(&mut self.stage, Stage::Running) {
            Stage::Queued(closure) => Some(closure),
            other => {
                self.stage = other;
                None
            }
        }
    }

    /// `Running` to `Finished`, or straight to `Gone` with the outcome returned if nobody wants it.
    fn resolve(&mut self, outcome: Outcome) -> Option<Outcome> {
        self.stage = Stage::Finished(outcome);
        if self.detached { self.collect() } else { None }
    }

    /// `Finished` to `Gone`.
    fn collect(&mut self) -> Option<Outcome> {
        match mem::replace(&mut self.stage, Stage::Gone) {
            Stage::Finished(outcome) => Some(outcome),
            other => {
                self.stage = other;
                None
            }
        }
    }
}
