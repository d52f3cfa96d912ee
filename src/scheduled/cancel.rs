//! How a handle takes its job out of the pool.

use super::Shared;
use super::state::{Key, State};
use crate::JobPanic;
use crate::handle::Owner;
use crate::sync::{Arc, note};
use crate::task::{Closure, Task};
use crate::unwind::discard;

/// What a handle needs to find its job in O(log n).
pub(super) struct Ticket {
    shared: Arc<Shared>,
    /// Where the job was first queued. A periodic job keeps the id, and moves on in time.
    key: Key,
}

impl Ticket {
    pub(super) fn new(shared: &Arc<Shared>, key: Key) -> Self {
        let shared = Arc::clone(shared);
        Self { shared, key }
    }
}

impl Owner for Ticket {
    // ANCHOR: cancel
    fn cancel(&self, task: &Arc<Task>) -> bool {
        let mut state = self.shared.state.lock().unwrap();
        let id = self.key.id;
        let series_due = state.repeating.remove(&id);
        let due = series_due.unwrap_or(self.key.due);
        let closure = if let Some(closure) = state.cancel_queued(Key { due, id }) {
            self.shared.announce_if_idle(&state);
            // Or the workers of a shut-down pool would sleep on until this job's time.
            self.shared.dismiss_if_drained(&state);
            Some(closure)
        } else if series_due.is_some() {
            note!("finds the series in mid-run, and forbids the next");
            task.set_token();
            return true;
        } else {
            // A worker or `shutdown_now` has taken the job, but it may not have started.
            task.revoke()
        };
        drop(state);
        closure.map(discard).is_some()
    }
    // ANCHOR_END: cancel

    fn report(&self, panic: JobPanic) {
        self.shared.hooks.on_panic.report(panic);
    }
}

impl State {
    /// Removes a job and resolves its handle in one step. The caller drops the closure, unlocked.
    pub(super) fn cancel_queued(&mut self, key: Key) -> Option<Closure> {
        let job = self.withdraw(key)?;
        note!("takes the job out of the queue");
        self.totals.cancelled += 1;
        job.revoke()
    }
}
