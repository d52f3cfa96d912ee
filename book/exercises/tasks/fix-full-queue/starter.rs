//! A pool with a short queue, which slows its callers down when it falls behind.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

const CAPACITY: usize = 2;

pub struct Pool {
    line: Arc<Line>,
    hands: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Line {
    belt: Mutex<Belt>,
    not_empty: Condvar,
    not_full: Condvar,
    drained: Condvar,
}

#[derive(Default)]
struct Belt {
    jobs: VecDeque<Job>,
    in_hand: usize,
    stopped: bool,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let (line, mut hands) = (Arc::new(Line::default()), Vec::new());
        hands.resize_with(workers, || {
            let line = Arc::clone(&line);
            thread::spawn(move || while line.run_one() {})
        });
        let hands = Mutex::new(hands);
        Pool { line, hands }
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut belt = self.line.belt.lock().unwrap();
        if belt.stopped {
            return false;
        }
        while belt.jobs.len() >= CAPACITY {
            belt = self.line.not_full.wait(belt).unwrap();
        }
        belt.jobs.push_back(job);
        self.line.not_empty.notify_one();
        true
    }

    pub fn wait_idle(&self) {
        let mut belt = self.line.belt.lock().unwrap();
        while belt.in_hand + belt.jobs.len() > 0 {
            belt = self.line.drained.wait(belt).unwrap();
        }
    }

    pub fn shutdown_and_join(&self) {
        self.line.belt.lock().unwrap().stopped = true;
        self.line.not_empty.notify_all();
        for hand in self.hands.lock().unwrap().drain(..) {
            hand.join().unwrap();
        }
    }
}

impl Line {
    /// Returns false when there will be no more jobs.
    fn run_one(&self) -> bool {
        let mut belt = self.belt.lock().unwrap();
        while belt.jobs.is_empty() && !belt.stopped {
            belt = self.not_empty.wait(belt).unwrap();
        }
        let Some(job) = belt.jobs.pop_front() else {
            return false;
        };
        belt.in_hand += 1;
        self.not_full.notify_one();
        drop(belt);
        let _ = catch_unwind(AssertUnwindSafe(job));
        self.belt.lock().unwrap().in_hand -= 1;
        self.drained.notify_all();
        true
    }
}
