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
//! | The forker | its deque | `resting`, and notifies if it is above 0 |
//! | The worker that rests | `resting` | the deques, and sleeps only if they are empty |

use std::collections::BTreeMap;
use std::mem;

use super::ForkOrder;
use super::lane::Lane;
use super::node::{NO_PARENT, Node, NodeId, Work};
use crate::hooks::Hooks;
use crate::sync::atomic::Ordering::{Relaxed, SeqCst};
use crate::sync::atomic::{AtomicUsize, fence};
use crate::sync::{Arc, Condvar, Mutex, MutexGuard, VecDeque, note};
use crate::unwind::discard;
use crate::{CancelToken, Job};

// ANCHOR: types
pub(super) struct Shared {
    pub(super) lanes: Box<[Lane]>,
    pub(super) state: Mutex<State>,
    /// How many workers are not busy. Written under the lock, and read by forkers without it.
    resting: AtomicUsize,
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
    /// The worker that dropped the pool. It is joining the others, so they must not stay for it.
    pub(super) dropper: Option<usize>,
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
            resting: AtomicUsize::new(workers),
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
    pub(super) fn post(&self, mut state: MutexGuard<'_, State>, work: Work<'static>) -> Arc<Node> {
        let id = self.node_id(self.lanes.len(), state.forks_posted);
        state.forks_posted += 1;
        let node = Arc::new(Node::new(id, NO_PARENT, work));
        note!("puts fork {id} in the inbox");
        state.inbox.push_back(Arrival::Fork(Arc::clone(&node)));
        self.available.notify_one();
        node
    }

    /// Follows each push to a deque.
    // ANCHOR: wake
    pub(super) fn wake_a_thief(&self) {
        fence(SeqCst);
        if self.resting.load(Relaxed) > 0 {
            // A worker holds the lock from its last look until it sleeps, so this cannot come between.
            let _state = self.state.lock().unwrap();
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
            self.count_resting(&state);
            fence(SeqCst);
            if state.is_idle() {
                self.idle.notify_all();
            }
        }
        let errand = loop {
            if let Some(arrival) = state.inbox.pop_front() {
                note!("takes a job from the inbox");
                break Errand::Run(arrival);
            } else if state
                .busy
                .keys()
                .any(|&other| !self.lanes[other].is_empty())
            {
                note!("sees a fork to steal");
                break Errand::Steal;
            } else if state.is_over() {
                self.leave(&mut state);
                return None;
            }
            note!("finds no work");
            state = self.available.wait(state).unwrap();
        };
        let token = match &errand {
            Errand::Run(Arrival::Job(job)) => job.token(),
            _ => None,
        };
        state.busy.insert(worker, token);
        self.count_resting(&state);
        Some(errand)
    }
    // ANCHOR_END: rest

    fn count_resting(&self, state: &State) {
        let resting = self.lanes.len() - state.busy.len();
        self.resting.store(resting, Relaxed);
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
