//! A closure that borrows, lent to the pool from its owner's stack.

#![allow(unsafe_code)]

use super::parcel::Parcel;
use crate::JobPanic;
use crate::unwind::attempt;

/// A job, and a place for its result in case another thread runs it.
pub(super) struct Loan<F, T> {
    job: Parcel<F>,
    result: Parcel<Result<T, JobPanic>>,
}

impl<F: FnOnce() -> T, T> Loan<F, T> {
    pub(super) fn new(job: F) -> Self {
        Self {
            job: Parcel::holding(job),
            result: Parcel::empty(),
        }
    }

    /// Runs the job here.
    ///
    /// # Safety
    ///
    /// No other use of the loan may race with this one.
    #[inline]
    pub(super) unsafe fn call(&self) -> Result<T, JobPanic> {
        // SAFETY: the caller's promise.
        attempt(unsafe { self.job.take() })
    }

    /// # Safety
    ///
    /// The end of [`Lent::run`] must happen before this.
    pub(super) unsafe fn result(&self) -> Result<T, JobPanic> {
        // SAFETY: the caller's promise.
        unsafe { self.result.take() }
    }
}

/// A loan, whatever its types.
pub(super) trait Lent: Sync {
    /// Runs the job and keeps its result.
    ///
    /// # Safety
    ///
    /// No other use of the loan may race with this one.
    unsafe fn run(&self);
}

impl<F: FnOnce() -> T + Send, T: Send> Lent for Loan<F, T> {
    unsafe fn run(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.result.put(self.call()) }
    }
}
