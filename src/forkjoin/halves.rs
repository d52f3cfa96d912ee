//! The second halves of the `join`s that a worker is inside, and when it offers them.
//!
//! A fork costs far more than a call, and nearly every one is taken back. So a worker whose forks
//! nobody wants *holds* each new half on its own stack, where no other thread looks. To get it back
//! takes no allocation, lock or fence.
//!
//! A held half can still become a fork. The worker offers all that it holds, oldest first:
//!
//! - when it finds its deque empty, at a glance before it starts either half of a `join`;
//! - before it makes or joins any other fork, so that the deque keeps its order, each fork gets the
//!   right parent, and no joiner sleeps on work that others could do.
//!
//! So every held half is newer than every offered one.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};

use super::loan::Lent;
use super::node::{Node, Work};
use super::worker::Worker;
use crate::sync::{Arc, note};

/// How many offered halves must end, while an older fork finds no thief, before any is held. None
/// ends on the first way down a tree, so all of that is offered, however deep it goes.
const UNWANTED_BEFORE_HOLDING: usize = 8;

// ANCHOR: types
/// A link in the list of held halves. It lies in the stack frame of its `join`.
pub(super) struct Half<'a> {
    loan: &'a dyn Lent,
    older: Option<&'static Half<'static>>,
}

#[derive(Default)]
pub(super) struct Halves {
    newest_held: Cell<Option<&'static Half<'static>>>,
    /// Oldest first. Each is in the deque, or stolen.
    offered: RefCell<Vec<Arc<Node>>>,
    /// How many offered halves have ended since the deque was last empty.
    unwanted: Cell<usize>,
}
// ANCHOR_END: types

impl Halves {
    #[inline]
    pub(super) fn link<'a>(&self, loan: &'a dyn Lent) -> Half<'a> {
        let older = self.newest_held.get();
        Half { loan, older }
    }

    /// Follows a push to an empty deque: the worker no longer knows that its forks are unwanted.
    pub(super) fn start_over(&self) {
        self.unwanted.set(0);
    }
}

impl Worker {
    /// Begins a `join`, with a half that has just been linked.
    ///
    /// # Safety
    ///
    /// The caller must `release` the half, after any newer one, before it returns or unwinds. It
    /// must leave the loan alone until then.
    // ANCHOR: hold
    #[inline]
    pub(super) unsafe fn hold(&self, half: &Half<'_>) {
        // SAFETY: only the lifetimes change, and `release` takes the half off the list in time.
        let half = unsafe { &*(&raw const *half).cast::<Half<'static>>() };
        self.halves.newest_held.set(Some(half));
        if self.halves.unwanted.get() < UNWANTED_BEFORE_HOLDING || self.lane().is_empty() {
            self.offer_held();
        }
    }

    /// Gives `true` if the half is still held, and so is the caller's to run. Otherwise it joins
    /// the fork that the half has become.
    #[inline]
    pub(super) fn release(&self, half: &Half<'_>) -> bool {
        if self.halves.newest_held.get().is_none() {
            self.join_offered();
            return false;
        }
        note!("runs a half that it held");
        self.halves.newest_held.set(half.older);
        // A chain of joins starts no new one on its way back, so `hold` cannot look for it.
        if self.lane().is_empty() {
            self.offer_held();
        }
        true
    }

    #[cold]
    pub(super) fn offer_held(&self) {
        self.offer_oldest_first(self.halves.newest_held.take());
    }
    // ANCHOR_END: hold

    fn offer_oldest_first(&self, newest: Option<&Half<'_>>) {
        let Some(half) = newest else { return };
        self.offer_oldest_first(half.older);
        // SAFETY: the half is off the list, so its `release` will join this fork.
        let node = self.push_fork(unsafe { Work::lent(half.loan) });
        self.halves.offered.borrow_mut().push(node);
    }

    #[cold]
    fn join_offered(&self) {
        let node = self.halves.offered.borrow_mut().pop();
        self.join(&node.expect("a half that is not held was offered"));
        self.halves.unwanted.update(|ended| ended + 1);
    }
}
