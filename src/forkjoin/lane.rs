//! What one worker shows to the others: its deque of forks, and its steal count.

#![allow(unsafe_code)]

use super::deque::Deque;
use super::node::{Node, NodeId};
use crate::sync::Arc;
use crate::sync::atomic::AtomicU64;

const FIRST_CAPACITY: usize = 32;

/// A worker empties its lane before it rests, so a lane is never dropped with an entry in it.
// Aligned so that no two workers' lanes share a cache line.
#[repr(align(128))]
pub(super) struct Lane {
    deque: Deque<Node>,
    pub(super) steals: AtomicU64,
}

impl Lane {
    pub(super) fn new() -> Self {
        Self {
            deque: Deque::new(FIRST_CAPACITY),
            steals: AtomicU64::new(0),
        }
    }

    /// Returns the lane's length.
    ///
    /// # Safety
    ///
    /// Only the lane's own worker may call this, and no deque may hold the node already.
    pub(super) unsafe fn push(&self, node: Arc<Node>) -> usize {
        let (entry, parent) = (Arc::as_ptr(&node), node.parent);
        // SAFETY: the node is alive, and no thread can take it before it is pushed.
        unsafe { (*entry).in_deque.put(node) };
        self.deque.push(entry.cast_mut(), parent)
    }

    /// # Safety
    ///
    /// Only the lane's own worker may call this.
    pub(super) unsafe fn pop(&self) -> Option<Arc<Node>> {
        self.take(Deque::pop)
    }

    pub(super) fn steal(&self) -> Option<Arc<Node>> {
        self.take(Deque::steal)
    }

    pub(super) fn steal_child_of(&self, parent: NodeId) -> Option<Arc<Node>> {
        self.take(|deque| deque.steal_if(|tag| tag == parent))
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.deque.is_empty()
    }

    fn take(&self, from: impl FnOnce(&Deque<Node>) -> Option<*mut Node>) -> Option<Arc<Node>> {
        let entry = from(&self.deque)?;
        // SAFETY: the node owns itself until now, and the deque gives each pointer out once.
        Some(unsafe { (*entry).in_deque.take() })
    }
}
