//! A forked job, as its joiner and the deques share it.
//!
//! ```text
//! unclaimed --claim, by its joiner-----> run at once, with nobody to tell
//!     `-------claim, by another worker--> running --finish--> done
//! ```
//!
//! The claim decides who runs the job, so a joiner can take it wherever it lies. The entry left in
//! the deque then points to a node with no closure in it, and so to nothing that was borrowed.
//!
//! The one joiner waits on `changed`, under `stage`. `finish` notifies it if it has begun to wait,
//! and so does `announce` if it has asked, through `watched`, to hear of the job's own forks.

#![allow(unsafe_code)]

use std::mem;

use super::loan::Lent;
use super::parcel::Parcel;
use super::spinner::Spinner;
use crate::sync::atomic::Ordering::Relaxed;
use crate::sync::atomic::{AtomicBool, AtomicUsize};
use crate::sync::{Arc, Condvar, Mutex, note};

/// A fork's closure. It keeps its own result, and never unwinds.
pub(super) enum Work {
    Boxed(Box<dyn FnOnce() + Send>),
    /// Not a reference, which would have to stay valid after the owner is told that the job is done.
    Lent(*const dyn Lent),
}

// SAFETY: the box is `Send`, and the pointer stands for a reference to something that is `Sync`.
unsafe impl Send for Work {}

/// Unique within a pool.
pub(super) type NodeId = u64;

/// The parent of a fork that no other fork made. No node has this id.
pub(super) const NO_PARENT: NodeId = 0;

const NOBODY: usize = usize::MAX;

impl Work {
    /// Lets a closure that borrows go where only `'static` ones may.
    ///
    /// # Safety
    ///
    /// The caller must neither return nor unwind until the work has run to its end.
    pub(super) unsafe fn borrowing(job: Box<dyn FnOnce() + Send + '_>) -> Self {
        type Job<'a> = Box<dyn FnOnce() + Send + 'a>;
        // SAFETY: only the lifetime changes, and the caller keeps the borrows alive.
        Self::Boxed(unsafe { mem::transmute::<Job<'_>, Job<'static>>(job) })
    }

    /// # Safety
    ///
    /// The loan's owner must neither use nor drop it until the work has run to its end.
    pub(super) unsafe fn lent(loan: &dyn Lent) -> Self {
        // SAFETY: only the lifetime changes, and the owner keeps the loan alive.
        Self::Lent(unsafe { mem::transmute::<&dyn Lent, &'static dyn Lent>(loan) })
    }

    pub(super) fn run(self) {
        match self {
            Self::Boxed(job) => job(),
            // SAFETY: the owner has promised `lent` to keep it and to leave it alone.
            Self::Lent(loan) => unsafe { (*loan).run() },
        }
    }
}

// ANCHOR: node
pub(super) struct Node {
    pub(super) id: NodeId,
    /// The node that was running when this one was forked, and its tag in a deque.
    pub(super) parent: NodeId,
    /// The worker that has claimed it.
    runner: AtomicUsize,
    work: Parcel<Work>,
    /// The node itself, while a deque points to it. That keeps it alive.
    pub(super) in_deque: Parcel<Arc<Node>>,
    watched: AtomicBool,
    stage: Mutex<Stage>,
    changed: Condvar,
}

#[derive(PartialEq)]
enum Stage {
    Pending,
    /// Its joiner may be asleep.
    Awaited,
    Done,
}
// ANCHOR_END: node

impl Node {
    pub(super) fn new(id: NodeId, parent: NodeId, work: Work) -> Self {
        Self {
            id,
            parent,
            runner: AtomicUsize::new(NOBODY),
            work: Parcel::holding(work),
            in_deque: Parcel::empty(),
            watched: AtomicBool::new(false),
            stage: Mutex::new(Stage::Pending),
            changed: Condvar::new(),
        }
    }

    /// Gives the closure to the first worker that asks, and that worker's index to the rest.
    // ANCHOR: claim
    pub(super) fn claim(&self, worker: usize) -> Result<Work, usize> {
        self.runner
            .compare_exchange(NOBODY, worker, Relaxed, Relaxed)?;
        // SAFETY: one claim succeeds. Whatever brought the node here ordered it after `new`.
        Ok(unsafe { self.work.take() })
    }
    // ANCHOR_END: claim

    pub(super) fn is_claimed(&self) -> bool {
        self.runner.load(Relaxed) != NOBODY
    }

    // ANCHOR: finish
    pub(super) fn finish(&self) {
        let mut stage = self.stage.lock().unwrap();
        note!("finishes fork {}", self.id);
        // A notify is a system call even when nobody waits.
        if mem::replace(&mut *stage, Stage::Done) == Stage::Awaited {
            self.changed.notify_one();
        }
    }
    // ANCHOR_END: finish

    /// Tells the joiner that this job has pushed a fork. A `SeqCst` fence must follow that push.
    pub(super) fn announce(&self) {
        if self.watched.load(Relaxed) {
            let _stage = self.stage.lock().unwrap();
            note!("wakes the joiner of fork {} to help", self.id);
            self.watched.store(false, Relaxed);
            self.changed.notify_one();
        }
    }

    /// Sleeps until the job is done.
    pub(super) fn wait(&self) {
        let mut stage = self.stage.lock().unwrap();
        while *stage != Stage::Done {
            *stage = Stage::Awaited;
            note!("waits for fork {}", self.id);
            stage = self.changed.wait(stage).unwrap();
        }
    }

    /// Sleeps until the job is done, which gives `None`, or until `steal` gets one of its forks.
    ///
    /// `steal` must pass a `SeqCst` fence before it looks. Then it sees a fork, or else that
    /// fork's `announce` sees `watched`.
    // ANCHOR: wait_or
    pub(super) fn wait_or<T>(&self, steal: impl Fn() -> Option<T>) -> Option<T> {
        let mut spinner = Spinner::default();
        let mut stage = self.stage.lock().unwrap();
        while *stage != Stage::Done {
            *stage = Stage::Awaited;
            self.watched.store(true, Relaxed);
            if let Some(child) = steal() {
                return Some(child);
            }
            note!("finds no way to help fork {}", self.id);
            stage = spinner.wait(&self.changed, &self.stage, stage);
        }
        None
    }
    // ANCHOR_END: wait_or
}
