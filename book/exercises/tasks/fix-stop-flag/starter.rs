//! A pool whose shutdown sometimes hangs.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool(Arc<Shared>, Mutex<Vec<JoinHandle<()>>>);

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    load: Mutex<Load>,
    available: Condvar,
    finished: Condvar,
}

#[derive(Default)]
struct Load {
    waiting: VecDeque<Job>,
    running: usize,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let shared = Arc::new(Shared::default());
        let mut threads = Vec::new();
        for shared in vec![Arc::clone(&shared); workers] {
            threads.push(thread::spawn(move || work(&shared)));
        }
        Pool(shared, Mutex::new(threads))
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut load = self.0.load.lock().unwrap();
        let is_open = !self.0.stop.load(SeqCst);
        if is_open {
            load.waiting.push_back(job);
            self.0.available.notify_one();
        }
        is_open
    }

    pub fn wait_idle(&self) {
        let load = self.0.load.lock().unwrap();
        let is_busy = |load: &mut Load| load.running + load.waiting.len() > 0;
        drop(self.0.finished.wait_while(load, is_busy));
    }

    pub fn shutdown_and_join(&self) {
        self.0.stop.store(true, SeqCst);
        self.0.available.notify_all();
        for thread in self.1.lock().unwrap().drain(..) {
            thread.join().unwrap();
        }
    }
}

fn work(shared: &Shared) {
    let mut load = shared.load.lock().unwrap();
    loop {
        match load.waiting.pop_front() {
            Some(job) => {
                load.running += 1;
                drop(load);
                let _ = catch_unwind(AssertUnwindSafe(job));
                load = shared.load.lock().unwrap();
                load.running -= 1;
                shared.finished.notify_all();
            }
            None if shared.stop.load(SeqCst) => return,
            None => load = shared.available.wait(load).unwrap(),
        }
    }
}
