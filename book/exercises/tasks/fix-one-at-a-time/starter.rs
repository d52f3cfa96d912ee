//! A pool whose workers share the receiving end of a channel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    /// `None` once a shutdown has begun. The workers leave when the sender has gone.
    intake: Mutex<Option<(Sender<Job>, Vec<JoinHandle<()>>)>>,
    office: Arc<Office>,
}

struct Office {
    inbox: Mutex<Receiver<Job>>,
    owed: Mutex<usize>,
    settled: Condvar,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let (sender, inbox) = mpsc::channel();
        let office = Arc::new(Office {
            inbox: Mutex::new(inbox),
            owed: Mutex::new(0),
            settled: Condvar::new(),
        });
        let clerks = (0..workers).map(|_| Arc::clone(&office));
        let clerks = clerks.map(|office| thread::spawn(move || office.work()));
        let intake = Mutex::new(Some((sender, clerks.collect())));
        Pool { intake, office }
    }

    pub fn execute(&self, job: Job) -> bool {
        let intake = self.intake.lock().unwrap();
        let Some((sender, _)) = &*intake else {
            return false;
        };
        *self.office.owed.lock().unwrap() += 1;
        sender.send(job).is_ok()
    }

    pub fn wait_idle(&self) {
        let owed = self.office.owed.lock().unwrap();
        drop(self.office.settled.wait_while(owed, |owed| *owed > 0));
    }

    pub fn shutdown_and_join(&self) {
        let (sender, clerks) = self.intake.lock().unwrap().take().unwrap();
        drop(sender);
        clerks.into_iter().for_each(|clerk| clerk.join().unwrap());
    }
}

impl Office {
    fn work(&self) {
        while let Ok(job) = self.inbox.lock().unwrap().recv() {
            self.run(job);
        }
    }

    fn run(&self, job: Job) {
        let _ = catch_unwind(AssertUnwindSafe(job));
        *self.owed.lock().unwrap() -= 1;
        self.settled.notify_all();
    }
}
