//! Any number of forks that borrow, all joined before the scope ends.

#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

use super::ForkOrder;
use super::fork::fork_in;
use super::join::{on_a_worker, resume};
use super::node::{Node, Work};
use super::shared::Shared;
use super::worker::Worker;
use crate::JobPanic;
use crate::sync::{Arc, Mutex};
use crate::unwind::attempt;

/// Calls `body`, waits for every job [spawned](Scope::spawn) in the scope, and returns `body`'s
/// value. The jobs may borrow whatever outlives this call.
///
/// While it waits, this thread runs nothing but those jobs and their forks. Outside a
/// [`ForkJoinPool`](super::ForkJoinPool), all of it runs on the common one.
///
/// ```
/// let mut rows = [[1, 2], [3, 4], [5, 6]];
/// poolproof::scope(|scope| {
///     for row in &mut rows {
///         scope.spawn(|| row.reverse());
///     }
/// });
/// assert_eq!(rows, [[2, 1], [4, 3], [6, 5]]);
/// ```
///
/// # Panics
///
/// If `body` or a job does, once all have ended. `body`'s panic resumes here, or else the first
/// job's to end. The rest go to the pool's [panic handler](super::ForkJoinBuilder::on_panic).
// ANCHOR: scope
pub fn scope<'env, T: Send>(
    body: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> T + Send,
) -> T {
    on_a_worker(|worker| {
        let scope = Scope {
            pool: Arc::clone(&worker.pool),
            unjoined: Mutex::default(),
            first_panic: Mutex::default(),
            lifetimes: PhantomData,
        };
        let result = attempt(|| body(&scope));
        scope.join_all(worker);
        let first_panic = scope.first_panic.lock().unwrap().take();
        match (result, first_panic) {
            (Ok(value), None) => value,
            (Err(panic), None) => resume(panic),
            (Ok(value), Some(panic)) => {
                scope.pool.abandon(Ok(value));
                resume(panic)
            }
            (Err(panic), Some(other)) => {
                scope.pool.hooks.on_panic.report(other);
                resume(panic)
            }
        }
    })
}
// ANCHOR_END: scope

/// Spawns the jobs of one call to [`scope`]. A job may capture it and spawn more.
///
/// The lifetimes are those of [`std::thread::Scope`]. A job cannot borrow what the scope outlives:
///
/// ```compile_fail,E0373
/// poolproof::scope(|scope| {
///     let short_lived = 7;
///     scope.spawn(|| println!("{short_lived}"));
/// });
/// ```
pub struct Scope<'scope, 'env: 'scope> {
    pool: Arc<Shared>,
    unjoined: Mutex<VecDeque<Arc<Node>>>,
    first_panic: Mutex<Option<JobPanic>>,
    /// Invariant in both, or `'scope` could shrink to fit a borrow that ends too soon.
    lifetimes: PhantomData<(&'scope mut &'scope (), &'env mut &'env ())>,
}

impl<'scope> Scope<'scope, '_> {
    /// Offers `job` to the workers of the scope's pool. It ends before the scope does.
    pub fn spawn(&'scope self, job: impl FnOnce() + Send + 'scope) {
        let work = Box::new(move || {
            if let Err(panic) = attempt(job) {
                self.keep_or_report(panic);
            }
        });
        // SAFETY: a caller borrows the scope, so it is within the body or an unjoined job. The node
        // is listed before that ends, and `scope` joins every listed node without unwinding.
        let node = fork_in(&self.pool, unsafe { Work::borrowing(work) });
        self.unjoined.lock().unwrap().push_back(node);
    }

    fn keep_or_report(&self, panic: JobPanic) {
        let mut first_panic = self.first_panic.lock().unwrap();
        if first_panic.is_none() {
            *first_panic = Some(panic);
        } else {
            drop(first_panic);
            self.pool.hooks.on_panic.report(panic);
        }
    }

    /// Runs every job that nobody has taken before it waits for one that somebody has. It is a
    /// loop, so the stack stays flat however the jobs spawn one another.
    fn join_all(&self, worker: &Worker) {
        let mut taken = Vec::new();
        loop {
            if let Some(node) = self.next_unjoined() {
                if worker.take_back(&node).is_err() {
                    taken.push(node);
                }
            } else if let Some(node) = taken.pop() {
                worker.join(&node);
            } else {
                return;
            }
        }
    }

    fn next_unjoined(&self) -> Option<Arc<Node>> {
        let mut unjoined = self.unjoined.lock().unwrap();
        match self.pool.order {
            ForkOrder::Lifo => unjoined.pop_back(),
            ForkOrder::Fifo => unjoined.pop_front(),
        }
    }
}

impl fmt::Debug for Scope<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}
