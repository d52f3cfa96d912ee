//! A worker's own view: how it forks, joins and steals.
//!
//! A joiner whose fork was stolen helps by leapfrogging: it takes, from the thief's deque, only
//! forks that the stolen job made. It knows them by their tag. So whatever runs on top of a waiting
//! join descends from what it waits for, and the stack grows no deeper than the recursion.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::iter;

use super::ForkOrder;
use super::halves::Halves;
use super::lane::Lane;
use super::node::{NO_PARENT, Node, NodeId, Work};
use super::shared::{Arrival, Errand, Shared};
use crate::sync::atomic::Ordering::Relaxed;
use crate::sync::{Arc, note};

/// A deque shorter than this is not worth sweeping.
const MIN_SWEEP_LENGTH: usize = 32;

/// There is one for each lane, and it never leaves its thread.
pub(super) struct Worker {
    pub(super) pool: Arc<Shared>,
    pub(super) index: usize,
    /// `pool.lanes[index]`, which every `join` looks at.
    lane: *const Lane,
    pub(super) halves: Halves,
    /// The innermost node that this worker is running, not counting its own children run in place.
    running: RefCell<Option<Arc<Node>>>,
    forks_made: Cell<u64>,
    sweep_length: Cell<usize>,
    /// Seeded by the index, so that a model's runs can be replayed.
    random: Cell<u64>,
}

impl Worker {
    /// The whole life of a worker's thread.
    pub(super) fn live(pool: Arc<Shared>, index: usize) {
        let worker = Self::new(pool, index);
        worker.as_current(|| worker.work());
    }

    // ANCHOR: work
    fn work(&self) {
        while let Some(errand) = self.pool.next_errand(self.index) {
            match errand {
                Errand::Run(Arrival::Job(job)) => _ = job.run_with(&self.pool.hooks),
                Errand::Run(Arrival::Fork(node)) => self.run_if_unclaimed(node),
                Errand::Steal => {}
            }
            loop {
                if let Some(node) = self.take_own() {
                    self.run_if_unclaimed(node);
                } else if let Some((victim, node)) = self.steal() {
                    self.run_stolen(victim, node);
                } else {
                    break;
                }
            }
        }
    }
    // ANCHOR_END: work

    fn new(pool: Arc<Shared>, index: usize) -> Self {
        Self {
            lane: &pool.lanes[index],
            pool,
            index,
            halves: Halves::default(),
            running: RefCell::new(None),
            forks_made: Cell::new(0),
            sweep_length: Cell::new(MIN_SWEEP_LENGTH),
            random: Cell::new(index as u64),
        }
    }

    /// Whether another worker might be joining what this one is running.
    pub(super) fn may_be_awaited(&self) -> bool {
        self.running.borrow().is_some()
    }

    // ANCHOR: fork
    pub(super) fn fork(&self, work: Work) -> Arc<Node> {
        self.offer_held();
        self.push_fork(work)
    }

    pub(super) fn push_fork(&self, work: Work) -> Arc<Node> {
        let earlier_forks = self.forks_made.replace(self.forks_made.get() + 1);
        let id = self.pool.node_id(self.index, earlier_forks);
        let node = Arc::new(Node::new(id, self.running_id(), work));
        note!("pushes fork {id}");
        let length = self.offer(Arc::clone(&node));
        if length == 1 {
            self.halves.start_over();
        } else if length >= self.sweep_length.get() {
            self.sweep();
        }
        node
    }

    /// Pushes a node and wakes whoever could take it. Returns the deque's length.
    fn offer(&self, node: Arc<Node>) -> usize {
        // SAFETY: the lane is this worker's own, and the node is new or has just left it.
        let length = unsafe { self.lane().push(node) };
        self.pool.wake_a_thief();
        if let Some(running) = &*self.running.borrow() {
            running.announce();
        }
        length
    }
    // ANCHOR_END: fork

    /// Returns once the node's closure has ended. Each node has one joiner.
    // ANCHOR: join
    pub(super) fn join(&self, node: &Arc<Node>) {
        if let Err(thief) = self.take_back(node) {
            let lane = &self.pool.lanes[thief];
            while let Some(child) = node.wait_or(|| lane.steal_child_of(node.id)) {
                self.run_stolen(thief, child);
            }
        }
    }

    /// Runs the node for its joiner, or else says which worker has claimed it.
    pub(super) fn take_back(&self, node: &Arc<Node>) -> Result<(), usize> {
        self.offer_held();
        self.unpush(node);
        let work = node.claim(self.index)?;
        note!("takes back fork {}", node.id);
        if node.parent == self.running_id() {
            work.run();
        } else {
            // It is another's child, so its forks must not pass for ours.
            self.run(Arc::clone(node), work);
        }
        Ok(())
    }
    // ANCHOR_END: join

    /// Removes the node's entry if only stale ones are newer. Otherwise it is left to go stale.
    fn unpush(&self, node: &Arc<Node>) {
        while let Some(newest) = self.pop() {
            if Arc::ptr_eq(&newest, node) {
                return;
            } else if !newest.is_claimed() {
                self.offer(newest);
                return;
            }
        }
    }

    /// Removes every stale entry. The deque must double before the next sweep, which keeps the
    /// cost for each fork constant.
    fn sweep(&self) {
        note!("sweeps its deque");
        let entries = iter::from_fn(|| self.pop());
        let unclaimed = Vec::from_iter(entries.filter(|node| !node.is_claimed()));
        let next_sweep = MIN_SWEEP_LENGTH.max(2 * unclaimed.len());
        self.sweep_length.set(next_sweep);
        for node in unclaimed.into_iter().rev() {
            self.offer(node);
        }
    }

    fn take_own(&self) -> Option<Arc<Node>> {
        match self.pool.order {
            ForkOrder::Lifo => self.pop(),
            ForkOrder::Fifo => self.lane().steal(),
        }
    }

    /// Tries each other worker once, beginning with a random one.
    // ANCHOR: steal
    fn steal(&self) -> Option<(usize, Arc<Node>)> {
        let lanes = &self.pool.lanes;
        let first = self.random_below(lanes.len());
        (first..lanes.len())
            .chain(0..first)
            .filter(|&victim| victim != self.index)
            .find_map(|victim| Some((victim, lanes[victim].steal()?)))
    }

    fn run_stolen(&self, victim: usize, node: Arc<Node>) {
        if let Ok(work) = node.claim(self.index) {
            note!("steals fork {} from worker {victim}", node.id);
            self.lane().steals.fetch_add(1, Relaxed);
            self.run(node, work);
        }
    }
    // ANCHOR_END: steal

    fn run_if_unclaimed(&self, node: Arc<Node>) {
        if let Ok(work) = node.claim(self.index) {
            note!("starts fork {}", node.id);
            self.run(node, work);
        }
    }

    fn run(&self, node: Arc<Node>, work: Work) {
        let outer = self.running.replace(Some(node));
        work.run();
        let node = self.running.replace(outer);
        node.expect("inner runs put back what they found").finish();
    }

    fn running_id(&self) -> NodeId {
        let running = self.running.borrow();
        running.as_ref().map_or(NO_PARENT, |node| node.id)
    }

    fn pop(&self) -> Option<Arc<Node>> {
        // SAFETY: the lane is this worker's own.
        unsafe { self.lane().pop() }
    }

    #[inline]
    pub(super) fn lane(&self) -> &Lane {
        // SAFETY: `self.pool` keeps the lanes alive, and they never move.
        unsafe { &*self.lane }
    }

    /// A linear congruential generator, whose high bits are the good ones.
    fn random_below(&self, limit: usize) -> usize {
        let next = self.random.get().wrapping_mul(6_364_136_223_846_793_005);
        self.random.set(next.wrapping_add(1));
        (next >> 33) as usize % limit
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::hooks::Hooks;

    /// A worker with no thread of its own and nobody to steal from it.
    fn lone_worker() -> Worker {
        Worker::new(
            Arc::new(Shared::new(1, ForkOrder::Lifo, Hooks::default())),
            0,
        )
    }

    fn nothing() -> Work {
        Work::Boxed(Box::new(|| ()))
    }

    #[test]
    fn stale_entries_do_not_pile_up_between_live_ones() {
        let worker = lone_worker();
        let oldest = worker.fork(nothing());
        let mut previous = worker.fork(nothing());
        for _ in 0..100 * MIN_SWEEP_LENGTH {
            let next = worker.fork(nothing());
            worker.join(&previous);
            previous = next;
        }
        let entries = Vec::from_iter(iter::from_fn(|| worker.pop()));
        assert!(entries.len() <= MIN_SWEEP_LENGTH);
        let live = entries.iter().filter(|node| !node.is_claimed());
        let live = Vec::from_iter(live.map(|node| node.id));
        assert_eq!(live, [previous.id, oldest.id]);
    }

    #[test]
    fn a_helper_can_steal_only_the_awaited_jobs_children() {
        let worker = lone_worker();
        let awaited = worker.fork(nothing());
        let unrelated = worker.fork(nothing());
        worker.running.replace(worker.lane().steal());
        let child = worker.fork(nothing());
        let help = || worker.lane().steal_child_of(awaited.id).map(|node| node.id);
        assert_eq!(help(), None);
        assert_eq!(worker.lane().steal().unwrap().id, unrelated.id);
        assert_eq!(help(), Some(child.id));
    }

    #[test]
    fn no_two_forks_share_an_id() {
        let pool = Arc::new(Shared::new(3, ForkOrder::Lifo, Hooks::default()));
        let workers = [0, 1, 2].map(|index| Worker::new(Arc::clone(&pool), index));
        let mut ids = BTreeSet::from([NO_PARENT]);
        for _ in 0..8 {
            let posted = pool.post(pool.state.lock().unwrap(), nothing());
            let forked = workers.iter().map(|worker| worker.fork(nothing()));
            assert!(forked.chain([posted]).all(|node| ids.insert(node.id)));
        }
        while workers.iter().any(|worker| worker.pop().is_some()) {}
    }

    #[test]
    fn a_fork_that_a_stranger_takes_back_is_the_parent_of_its_own_forks() {
        let worker = lone_worker();
        let expect_running = |id| {
            let running = || Worker::with_current(|worker| worker.unwrap().running_id());
            Work::Boxed(Box::new(move || assert_eq!(running(), id)))
        };
        let strangers = worker.fork(expect_running(worker.pool.node_id(0, 0)));
        let joiner = worker.fork(nothing());
        worker.running.replace(worker.pop());
        let own = worker.fork(expect_running(joiner.id));
        worker.as_current(|| [own, strangers].iter().for_each(|node| worker.join(node)));
        assert!(Worker::with_current(|worker| worker.is_none()));
    }

    #[test]
    fn any_victim_may_come_first() {
        let worker = lone_worker();
        let firsts = BTreeSet::from_iter((0..64).map(|_| worker.random_below(4)));
        assert_eq!(Vec::from_iter(firsts), [0, 1, 2, 3]);
    }
}
