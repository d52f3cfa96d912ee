//! A pool whose shutdown sometimes hangs.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    shared: Arc<Shared>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    state: Mutex<State>,
    available: Condvar,
    finished: Condvar,
}

#[derive(Default)]
struct State {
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
        let threads = Mutex::new(threads);
        Pool { shared, threads }
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut state = self.shared.state.lock().unwrap();
        let is_open = !self.shared.stop.load(SeqCst);
        if is_open {
            state.waiting.push_back(job);
            self.shared.available.notify_one();
        }
        is_open
    }

    pub fn wait_idle(&self) {
        let state = self.shared.state.lock().unwrap();
        let is_busy = |state: &mut State| state.running + state.waiting.len() > 0;
        drop(self.shared.finished.wait_while(state, is_busy));
    }

    pub fn shutdown_and_join(&self) {
        self.shared.stop.store(true, SeqCst);
        self.shared.available.notify_all();
        for thread in self.threads.lock().unwrap().drain(..) {
            thread.join().unwrap();
        }
    }
}

fn work(shared: &Shared) {
    let mut state = shared.state.lock().unwrap();
    loop {
        match state.waiting.pop_front() {
            Some(job) => {
                state.running += 1;
                drop(state);
                let _ = catch_unwind(AssertUnwindSafe(job));
                state = shared.state.lock().unwrap();
                state.running -= 1;
                shared.finished.notify_all();
            }
            None if shared.stop.load(SeqCst) => return,
            None => state = shared.available.wait(state).unwrap(),
        }
    }
}
