//! `join` and `invoke`, which lend a borrowing closure to a pool and wait until it has ended.

#![allow(unsafe_code)]

use super::ForkJoinPool;
use super::loan::Loan;
use super::node::Work;
use super::worker::Worker;
use crate::JobPanic;
use crate::sync::{note, resume_unwind};
use crate::unwind::{attempt, discard};

/// Runs `a` here while offering `b` to the other workers, and returns both results.
///
/// If nobody has taken `b` by the time `a` ends, it runs here too, so neither may wait for the
/// other. While it waits for a stolen `b`, this thread runs nothing but forks that `b` made. A lock
/// held across `join` is therefore safe unless `a`, `b` or one of their forks wants it.
///
/// The offer may come late. A worker that keeps taking its own forks back, while an older one finds
/// no thief, holds `b` back. It offers `b` when it next starts a half of any `join` and finds its
/// older forks gone, or when it makes or joins another fork. Until then `b` is not a due job in the
/// sense of [guarantee 2](crate#guarantees): an idle worker cannot start it.
///
/// Outside a [`ForkJoinPool`], both run on the [common](ForkJoinPool::common) one.
///
/// ```
/// fn sum(numbers: &[u64]) -> u64 {
///     if numbers.len() <= 100 {
///         return numbers.iter().sum();
///     }
///     let (left, right) = numbers.split_at(numbers.len() / 2);
///     let (left, right) = poolproof::join(|| sum(left), || sum(right));
///     left + right
/// }
/// assert_eq!(sum(&Vec::from_iter(1..=1000)), 500_500);
/// ```
///
/// # Panics
///
/// If either closure does, once both have ended. If both do, `a`'s panic resumes here and `b`'s
/// goes to the pool's [panic handler](super::ForkJoinBuilder::on_panic).
// ANCHOR: join
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    on_a_worker(|worker| {
        let b = Loan::new(b);
        let half = worker.halves.link(&b);
        // SAFETY: `attempt` stops `a` from unwinding past the release.
        unsafe { worker.hold(&half) };
        let a = attempt(a);
        let b = if worker.release(&half) {
            // SAFETY: no other thread has seen `b`.
            unsafe { b.call() }
        } else {
            // SAFETY: `b` became a fork, and that has been joined.
            unsafe { b.result() }
        };
        match (a, b) {
            (Ok(a), Ok(b)) => (a, b),
            (Ok(a), Err(panic)) => {
                discard(a);
                resume(panic)
            }
            (Err(panic), b) => {
                worker.pool.abandon(b);
                resume(panic)
            }
        }
    })
}
// ANCHOR_END: join

impl ForkJoinPool {
    /// Runs `job` on one of the pool's workers, so that its forks stay in this pool, and returns
    /// its value. It may borrow from the caller.
    ///
    /// On one of those workers it is a plain call. After shutdown it is a plain call anywhere, and
    /// its forks go where the caller's would. Any other caller sleeps meanwhile, even a worker of
    /// another pool, so two pools that invoke each other can run out of workers.
    ///
    /// # Panics
    ///
    /// If `job` does.
    // ANCHOR: invoke
    pub fn invoke<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        if Worker::is_current_in(&self.shared) {
            return job();
        }
        let state = self.shared.state.lock().unwrap();
        if state.shut_down {
            note!("finds the pool shut down, and runs the job itself");
            drop(state);
            return job();
        }
        let job = Loan::new(job);
        // SAFETY: `wait` returns only when the work has ended, and does not unwind.
        let result = unsafe {
            self.shared.post(state, Work::lent(&job)).wait();
            job.result()
        };
        result.unwrap_or_else(|panic| resume(panic))
    }
    // ANCHOR_END: invoke
}

/// Calls `body` on this thread if it is a worker, and otherwise on one of the common pool's.
#[inline]
pub(super) fn on_a_worker<T: Send>(body: impl FnOnce(&Worker) -> T + Send) -> T {
    Worker::with_current(|worker| match worker {
        Some(worker) => body(worker),
        None => on_the_common_pool(body),
    })
}

#[cold]
fn on_the_common_pool<T: Send>(body: impl FnOnce(&Worker) -> T + Send) -> T {
    let body = |worker: Option<&Worker>| body(worker.expect("the common pool never shuts down"));
    ForkJoinPool::common().invoke(|| Worker::with_current(body))
}

pub(super) fn resume(panic: JobPanic) -> ! {
    resume_unwind(panic.into_payload())
}
