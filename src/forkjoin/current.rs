//! Which worker this thread is. Every `join` asks, so the answer is a bare pointer.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr;

use super::shared::Shared;
use super::worker::Worker;
use crate::sync::{Arc, thread_local};

thread_local! {
    static WORKER: Cell<*const Worker> = const { Cell::new(ptr::null()) };
}

impl Worker {
    /// Makes this the thread's worker for as long as `body` runs. A thread-local's destructor comes
    /// later, so if it forks it does not use this pool, which may have no workers by then.
    pub(super) fn as_current(&self, body: impl FnOnce()) {
        struct Reset;
        impl Drop for Reset {
            fn drop(&mut self) {
                _ = WORKER.try_with(|worker| worker.set(ptr::null()));
            }
        }
        WORKER.set(self);
        let _reset = Reset;
        body();
    }

    /// Lends this thread's worker, if it is one.
    #[inline]
    pub(super) fn with_current<T>(body: impl FnOnce(Option<&Self>) -> T) -> T {
        let worker = WORKER.try_with(Cell::get).unwrap_or(ptr::null());
        // SAFETY: it is null, or `as_current` is further down this stack and borrows the worker.
        body(unsafe { worker.as_ref() })
    }

    /// Lends this thread's worker, if it is one of `pool`'s.
    pub(super) fn with_current_in<T>(
        pool: &Arc<Shared>,
        body: impl FnOnce(Option<&Self>) -> T,
    ) -> T {
        Self::with_current(|worker| body(worker.filter(|own| Arc::ptr_eq(&own.pool, pool))))
    }

    pub(super) fn is_current_in(pool: &Arc<Shared>) -> bool {
        Self::with_current_in(pool, |worker| worker.is_some())
    }
}
