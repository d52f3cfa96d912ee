//! Each decision to start or to retire a worker is made, and counted, under the one lock.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Executor(Arc<Agency>);

#[derive(Default)]
struct Agency {
    core: usize,
    max: usize,
    keep_alive: Duration,
    staff: Mutex<Staff>,
    hiring: Condvar,
}

#[derive(Default)]
struct Staff {
    queue: VecDeque<Job>,
    size: usize,
    idle: usize,
    closed: bool,
    /// Those that have retired are here too, since the shutdown must join them.
    threads: Vec<JoinHandle<()>>,
}

impl Executor {
    pub fn new(core: usize, max: usize, keep_alive: Duration) -> Self {
        Executor(Arc::new(Agency {
            core,
            max,
            keep_alive,
            ..Agency::default()
        }))
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut staff = self.0.staff.lock().unwrap();
        if staff.closed {
            return false;
        }
        staff.queue.push_back(job);
        // Each job ahead of this one has a claim on an idle worker.
        if staff.queue.len() > staff.idle && staff.size < self.0.max {
            staff.size += 1;
            let agency = Arc::clone(&self.0);
            staff.threads.push(thread::spawn(move || agency.work()));
        } else {
            self.0.hiring.notify_one();
        }
        true
    }

    pub fn shutdown_and_join(&self) {
        let mut staff = self.0.staff.lock().unwrap();
        staff.closed = true;
        self.0.hiring.notify_all();
        let threads = std::mem::take(&mut staff.threads);
        drop(staff);
        for thread in threads {
            thread.join().unwrap();
        }
    }
}

impl Agency {
    fn work(&self) {
        while let Some(job) = self.next_job() {
            let _ = catch_unwind(AssertUnwindSafe(job));
        }
    }

    /// With no job, the worker has been counted out and must leave.
    fn next_job(&self) -> Option<Job> {
        let must_wait = |staff: &mut Staff| staff.queue.is_empty() && !staff.closed;
        let mut staff = self.staff.lock().unwrap();
        staff.idle += 1;
        let waited = self
            .hiring
            .wait_timeout_while(staff, self.keep_alive, must_wait);
        staff = waited.unwrap().0;
        if staff.size <= self.core {
            staff = self.hiring.wait_while(staff, must_wait).unwrap();
        }
        staff.idle -= 1;
        let job = staff.queue.pop_front();
        if job.is_none() {
            staff.size -= 1;
        }
        job
    }
}
