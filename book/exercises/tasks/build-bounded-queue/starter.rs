//! A queue with a limit, for any number of producers and consumers.

use std::marker::PhantomData;

/// It must be `Sync` whenever `T` is `Send`.
pub struct Queue<T> {
    replace_me: PhantomData<T>,
}

impl<T> Queue<T> {
    /// An open, empty queue. `capacity` is never 0.
    pub fn new(capacity: usize) -> Self {
        todo!("make room for {capacity} items")
    }

    /// Waits for room, and adds `item`. If the queue is closed first, gives the item back.
    pub fn push(&self, item: T) -> Result<(), T> {
        todo!()
    }

    /// Waits for an item, and takes the oldest. Returns `None` once the queue is closed and empty.
    pub fn pop(&self) -> Option<T> {
        todo!()
    }

    /// Refuses all further pushes. The items that are queued can still be popped.
    pub fn close(&self) {
        todo!()
    }
}
