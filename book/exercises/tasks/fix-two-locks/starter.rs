//! A pool with a lock for its queue, and another for its count.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    floor: Arc<Floor>,
    crew: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Floor {
    queue: Mutex<Queue>,
    queue_changed: Condvar,
    busy: Mutex<usize>,
    busy_fell: Condvar,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    closed: bool,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let floor = Arc::new(Floor::default());
        let floors = vec![Arc::clone(&floor); workers].into_iter();
        let crew = floors.map(|floor| thread::spawn(move || floor.work()));
        let crew = Mutex::new(crew.collect());
        Pool { floor, crew }
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut queue = self.floor.queue.lock().unwrap();
        if queue.closed {
            return false;
        }
        queue.jobs.push_back(job);
        self.floor.queue_changed.notify_one();
        true
    }

    pub fn wait_idle(&self) {
        let mut busy = self.floor.busy.lock().unwrap();
        while *busy > 0 || !self.floor.queue.lock().unwrap().jobs.is_empty() {
            busy = self.floor.busy_fell.wait(busy).unwrap();
        }
    }

    pub fn shutdown_and_join(&self) {
        self.floor.queue.lock().unwrap().closed = true;
        self.floor.queue_changed.notify_all();
        for worker in self.crew.lock().unwrap().drain(..) {
            worker.join().unwrap();
        }
    }
}

impl Floor {
    fn work(&self) {
        while let Some(job) = self.take() {
            let _ = catch_unwind(AssertUnwindSafe(job));
            *self.busy.lock().unwrap() -= 1;
            self.busy_fell.notify_all();
        }
    }

    fn take(&self) -> Option<Job> {
        let mut queue = self.queue.lock().unwrap();
        while queue.jobs.is_empty() && !queue.closed {
            queue = self.queue_changed.wait(queue).unwrap();
        }
        let job = queue.jobs.pop_front()?;
        *self.busy.lock().unwrap() += 1;
        Some(job)
    }
}
