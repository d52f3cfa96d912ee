//! One lock, and a condvar for each kind of waiter.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};

pub struct Queue<T> {
    capacity: usize,
    state: Mutex<State<T>>,
    has_room: Condvar,
    has_item: Condvar,
}

struct State<T> {
    items: VecDeque<T>,
    open: bool,
}

impl<T> Queue<T> {
    pub fn new(capacity: usize) -> Self {
        let items = VecDeque::new();
        Queue {
            capacity,
            state: Mutex::new(State { items, open: true }),
            has_room: Condvar::new(),
            has_item: Condvar::new(),
        }
    }

    pub fn push(&self, item: T) -> Result<(), T> {
        let mut state = self.state.lock().unwrap();
        while state.open && state.items.len() >= self.capacity {
            state = self.has_room.wait(state).unwrap();
        }
        if !state.open {
            return Err(item);
        }
        state.items.push_back(item);
        self.has_item.notify_one();
        Ok(())
    }

    pub fn pop(&self) -> Option<T> {
        let mut state = self.state.lock().unwrap();
        while state.open && state.items.is_empty() {
            state = self.has_item.wait(state).unwrap();
        }
        let item = state.items.pop_front()?;
        self.has_room.notify_one();
        Some(item)
    }

    pub fn close(&self) {
        self.state.lock().unwrap().open = false;
        self.has_room.notify_all();
        self.has_item.notify_all();
    }
}
