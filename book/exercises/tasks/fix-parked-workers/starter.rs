//! A pool that parks its idle workers, and wakes one for each job.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle, Thread};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool(Arc<Yard>);

#[derive(Default)]
struct Yard {
    roll: Mutex<Roll>,
    all_done: Condvar,
}

#[derive(Default)]
struct Roll {
    backlog: VecDeque<Job>,
    sleepers: VecDeque<Thread>,
    open_jobs: usize,
    closing: bool,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let yard = Arc::new(Yard::default());
        let mut roll = yard.roll.lock().unwrap();
        for _ in 0..workers {
            let yard = Arc::clone(&yard);
            roll.threads.push(thread::spawn(move || yard.work()));
        }
        drop(roll);
        Pool(yard)
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut roll = self.0.roll.lock().unwrap();
        if roll.closing {
            return false;
        }
        roll.open_jobs += 1;
        roll.backlog.push_back(job);
        if let Some(sleeper) = roll.sleepers.pop_front() {
            sleeper.unpark();
        }
        true
    }

    pub fn wait_idle(&self) {
        let roll = self.0.roll.lock().unwrap();
        drop(self.0.all_done.wait_while(roll, |roll| roll.open_jobs > 0));
    }

    pub fn shutdown_and_join(&self) {
        let mut roll = self.0.roll.lock().unwrap();
        roll.closing = true;
        roll.sleepers.iter().for_each(Thread::unpark);
        let threads = roll.threads.split_off(0);
        drop(roll);
        threads.into_iter().for_each(|it| it.join().unwrap());
    }
}

impl Yard {
    fn work(&self) {
        let me = thread::current();
        let mut roll = self.roll.lock().unwrap();
        while !(roll.closing && roll.backlog.is_empty()) {
            let Some(job) = roll.backlog.pop_front() else {
                roll.sleepers.push_back(me.clone());
                drop(roll);
                thread::park();
                roll = self.roll.lock().unwrap();
                continue;
            };
            drop(roll);
            let _ = catch_unwind(AssertUnwindSafe(job));
            roll = self.roll.lock().unwrap();
            roll.open_jobs -= 1;
            self.all_done.notify_all();
        }
    }
}
