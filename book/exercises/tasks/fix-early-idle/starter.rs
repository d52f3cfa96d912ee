//! A pool made of two parts, each of which is right by itself.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    parts: Arc<(Mailbox, Tally)>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let parts = Arc::<(Mailbox, Tally)>::default();
        let start = |_| {
            let parts = Arc::clone(&parts);
            thread::spawn(move || work(&parts.0, &parts.1))
        };
        let threads = Mutex::new((0..workers).map(start).collect());
        Pool { parts, threads }
    }

    pub fn execute(&self, job: Job) -> bool {
        let (mailbox, tally) = &*self.parts;
        let accepted = mailbox.post(job);
        if accepted {
            tally.add(1);
        }
        accepted
    }

    pub fn wait_idle(&self) {
        self.parts.1.wait_for_none();
    }

    pub fn shutdown_and_join(&self) {
        self.parts.0.seal();
        let mut threads = self.threads.lock().unwrap();
        threads.drain(..).for_each(|thread| thread.join().unwrap());
    }
}

fn work(mailbox: &Mailbox, tally: &Tally) {
    while let Some(job) = mailbox.collect() {
        let _ = catch_unwind(AssertUnwindSafe(job));
        tally.add(-1);
    }
}

/// Jobs on their way to the workers.
#[derive(Default)]
struct Mailbox {
    mail: Mutex<Mail>,
    delivered: Condvar,
}

#[derive(Default)]
struct Mail {
    jobs: VecDeque<Job>,
    sealed: bool,
}

impl Mailbox {
    fn post(&self, job: Job) -> bool {
        let mut mail = self.mail.lock().unwrap();
        if !mail.sealed {
            mail.jobs.push_back(job);
            self.delivered.notify_one();
        }
        !mail.sealed
    }

    fn collect(&self) -> Option<Job> {
        let mail = self.mail.lock().unwrap();
        let is_bare = |mail: &mut Mail| mail.jobs.is_empty() && !mail.sealed;
        self.delivered
            .wait_while(mail, is_bare)
            .unwrap()
            .jobs
            .pop_front()
    }

    fn seal(&self) {
        self.mail.lock().unwrap().sealed = true;
        self.delivered.notify_all();
    }
}

/// How many jobs are still to finish.
#[derive(Default)]
struct Tally {
    pending: Mutex<i64>,
    none_left: Condvar,
}

impl Tally {
    fn add(&self, change: i64) {
        let mut pending = self.pending.lock().unwrap();
        *pending += change;
        if *pending <= 0 {
            self.none_left.notify_all();
        }
    }

    fn wait_for_none(&self) {
        let pending = self.pending.lock().unwrap();
        drop(self.none_left.wait_while(pending, |pending| *pending > 0));
    }
}
