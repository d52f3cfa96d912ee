//! The two halves of a job that has a result.

use std::marker::PhantomData;
use std::time::Duration;

#[derive(Debug, PartialEq, Eq)]
pub enum JobError {
    Panicked,
    /// It was cancelled, or its task was dropped without being run.
    Cancelled,
}

/// The half that a worker runs. It must be `Send`.
pub struct Task<T>(PhantomData<T>);

/// The half that the caller keeps. It must be `Send` and `Sync`. Dropping it cancels nothing.
pub struct Handle<T>(PhantomData<T>);

pub fn split<T: Send>(work: impl FnOnce() -> T + Send + 'static) -> (Task<T>, Handle<T>) {
    todo!()
}

impl<T> Task<T> {
    /// Does the work, unless it has been cancelled. A panic in the work goes no further.
    pub fn run(self) {
        todo!()
    }
}

impl<T> Handle<T> {
    /// Returns true if this call has prevented the run. The job is then over at once.
    pub fn cancel(&self) -> bool {
        todo!()
    }

    /// Waits until the job is over, for at most `timeout`. Returns whether it is. Several threads
    /// may wait at once.
    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        todo!("wait for up to {timeout:?}")
    }

    /// Waits until the job is over, and takes its result.
    pub fn join(self) -> Result<T, JobError> {
        todo!()
    }
}
