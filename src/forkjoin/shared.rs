//! What a pool's workers share: the inbox, who is busy, and how the idle ones sleep.
//!
//! A worker is busy from when it sees work until its own deque is empty and it can steal nothing.
//! So with no worker busy there is no fork anywhere, and forks need no count of their own.
//!
//! | Condvar | Waiter | Waits until | Notified by |
//! | --- | --- | --- | --- |
//! | `available` | an idle worker | there is work, or it may leave | new work (one); shutdown, a leaver (all) |
//! | `idle` | `wait_idle` | the inbox is empty and nobody is busy | a worker that rests; `shutdown_now` (all) |
//! | `terminated` | `await_termination` | `live` is 0 | the last worker to leave (all) |
//!
//! A fork is pushed without the lock, so a worker might fall asleep just as it arrives. Each side
//! therefore writes, passes a `SeqCst` fence, and then reads what the other writes. At least one
//! of them sees the other:
//!
//! | | Writes | Then reads |
//! | --- | --- | --- |
//! | The forker | its deque | `needs_wakeup`, and notifies if it is set |
//! | The worker that rests | `needs_wakeup` | the deques, and sleeps only if they are empty |
//!
//! Work comes much faster than a thread wakes. So one wakeup is in flight at a time: the forks and
//! jobs that follow it wake nobody, and the worker that finds them wakes the next.

use std::collections::BTreeMap;
use std::mem;

use super::ForkOrder;
use super::lane::Lane;
use super::node::{NO_PARENT, Node, NodeId, Work};
use super::spinner::Spinner;
use crate::hooks::Hooks;
use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicBool, fence};
use crate::sync::{Arc, Condvar, Mutex, MutexGuard, VecDeque, note};
use crate::unwind::discard;
use crate::{CancelToken, Job, JobPanic};

// ANCHOR: types
pub(super) struct Shared {
    pub(super) lanes: Box<[Lane]>,
    pub(super) state: Mutex<State>,
    /// Whether a worker rests, with no wakeup in flight. Written under the lock, and read by
    /// forkers without it.
    needs_wakeup: AtomicBool,
    pub(super) available: Condvar,
    pub(super) idle: Condvar,
    pub(super) terminated: Condvar,
    /// The token of every job that has none of its own.
    pub(super) stop: CancelToken,
    pub(super) hooks: Hooks,
    pub(super) order: ForkOrder,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) inbox: VecDeque<Arrival>,
    /// The busy workers, each with the token of the job that it began with, if that has one.
    pub(super) busy: BTreeMap<usize, Option<CancelToken>>,
    /// Workers that have not left.
    pub(super) live: usize,
    pub(super) shut_down: bool,
    /// How many threads are in `wait_idle`.
    pub(super) watching: usize,
    /// The worker that dropped the pool. It is joining the others, so they must not stay for it.
    pub(super) dropper: Option<usize>,
    /// A wakeup is in flight: no worker has looked for work since one was sent for.
    waking: bool,
    forks_posted: u64,
}

/// Work that did not come through a deque.
pub(super) enum Arrival {
    Job(Job),
    /// It may borrow from a thread that waits for it, so nothing but a worker may remove it.
    Fork(Arc<Node>),
}
// ANCHOR_END: types

/// Why a worker has become busy.
pub(super) enum Errand {
    Run(Arrival),
    Steal,
}

impl State {
    pub(super) fn is_idle(&self) -> bool {
        self.inbox.is_empty() && self.busy.is_empty()
    }

    /// A running job may fork even after shutdown, so the workers stay while any is busy.
    fn is_over(&self) -> bool {
        self.shut_down && self.busy.keys().all(|&worker| Some(worker) == self.dropper)
    }
}

impl Shared {
    pub(super) fn new(workers: usize, order: ForkOrder, hooks: Hooks) -> Self {
        Self {
            lanes: (0..workers).map(|_| Lane::new()).collect(),
            state: Mutex::new(State {
                live: workers,
                ..State::default()
            }),
            needs_wakeup: AtomicBool::new(true),
            available: Condvar::new(),
            idle: Condvar::new(),
            terminated: Condvar::new(),
            stop: CancelToken::new(),
            hooks,
            order,
        }
    }

    /// Each worker numbers its own forks, and the inbox counts as one more worker.
    pub(super) fn node_id(&self, source: usize, earlier_forks: u64) -> NodeId {
        earlier_forks * (self.lanes.len() as u64 + 1) + source as u64 + 1
    }

    /// Queues a fork for a thread that has no deque here. Some worker must be sure to stay for it.
    pub(super) fn post(&self, mut state: MutexGuard<'_, State>, work: Work) -> Arc<Node> {
        let id = self.node_id(self.lanes.len(), state.forks_posted);
        state.forks_posted += 1;
        let node = Arc::new(Node::new(id, NO_PARENT, work));
        note!("puts fork {id} in the inbox");
        state.inbox.push_back(Arrival::Fork(Arc::clone(&node)));
        self.send_for_a_worker(state);
        node
    }

    /// Follows each push to a deque.
    // ANCHOR: wake
    pub(super) fn wake_a_thief(&self) {
        fence(SeqCst);
        if self.needs_wakeup.load(Relaxed) {
            // A worker holds the lock from its last look until it sleeps, so this cannot come between.
            self.send_for_a_worker(self.state.lock().unwrap());
        }
    }

    pub(super) fn send_for_a_worker(&self, mut state: MutexGuard<'_, State>) {
        if self.is_wakeup_needed(&state) {
            note!("sends for a worker");
            state.waking = true;
            self.publish(&state);
            // Unlocked first, or the worker may take this core only to wait for the lock.
            drop(state);
            self.available.notify_one();
        }
    }
    // ANCHOR_END: wake

    /// Ends the worker's errand, if it had one, and sleeps until the next. `None` means leave.
    // ANCHOR: rest
    pub(super) fn next_errand(&self, worker: usize) -> Option<Errand> {
        let mut state = self.state.lock().unwrap();
        if state.busy.remove(&worker).is_some() {
            note!("runs out of work");
            self.ask_for_wakeups(&mut state);
            self.announce_if_idle(&state);
        }
        let mut spinner = Spinner::default();
        let errand = loop {
            if state.waking {
                self.ask_for_wakeups(&mut state);
            }
            if let Some(arrival) = state.inbox.pop_front() {
                note!("takes a job from the inbox");
                break Errand::Run(arrival);
            } else if self.has_forks(&state) {
                note!("sees a fork to steal");
                break Errand::Steal;
            } else if state.is_over() {
                self.leave(&mut state);
                return None;
            }
            note!("finds no work");
            state = spinner.wait(&self.available, &self.state, state);
        };
        let token = match &errand {
            Errand::Run(Arrival::Job(job)) => job.token(),
            _ => None,
        };
        state.busy.insert(worker, token);
        self.publish(&state);
        // The work that is left may have woken nobody, because this worker was on its way.
        if self.is_wakeup_needed(&state) && (!state.inbox.is_empty() || self.has_forks(&state)) {
            self.send_for_a_worker(state);
        }
        Some(errand)
    }
    // ANCHOR_END: rest

    /// Comes before a look at the deques. A fork that the look misses will wake a worker.
    fn ask_for_wakeups(&self, state: &mut State) {
        state.waking = false;
        self.publish(state);
        fence(SeqCst);
    }

    fn publish(&self, state: &State) {
        let needed = self.is_wakeup_needed(state);
        self.needs_wakeup.store(needed, Relaxed);
    }

    fn is_wakeup_needed(&self, state: &State) -> bool {
        !state.waking && state.busy.len() < self.lanes.len()
    }

    fn has_forks(&self, state: &State) -> bool {
        state.busy.keys().any(|&busy| !self.lanes[busy].is_empty())
    }

    pub(super) fn announce_if_idle(&self, state: &State) {
        if state.watching > 0 && state.is_idle() {
            self.idle.notify_all();
        }
    }

    /// Disposes of a result that nobody will see. Never unwinds, and no lock may be held.
    pub(super) fn abandon<T>(&self, result: Result<T, JobPanic>) {
        match result {
            Ok(value) => discard(value),
            Err(panic) => self.hooks.on_panic.report(panic),
        }
    }

    fn leave(&self, state: &mut State) {
        note!("leaves the pool");
        state.live -= 1;
        if state.live == 0 {
            self.terminated.notify_all();
        } else {
            // The others may have been staying for this one's forks.
            self.available.notify_all();
        }
    }
}

/// The last owner may be a worker or a [`Fork`](super::Fork), and the panic handler is user code.
impl Drop for Shared {
    fn drop(&mut self) {
        discard(mem::take(&mut self.hooks));
    }
}
