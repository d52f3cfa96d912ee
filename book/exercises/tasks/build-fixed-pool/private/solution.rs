//! One count covers a job from `execute` to its end, so no job is ever nowhere.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex};
use std::{mem, thread};

pub type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    inner: Arc<Inner>,
    workers: Mutex<Vec<thread::JoinHandle<()>>>,
}

#[derive(Default)]
struct Inner {
    books: Mutex<Books>,
    work: Condvar,
    quiet: Condvar,
}

#[derive(Default)]
struct Books {
    queue: VecDeque<Job>,
    unfinished: usize,
    closed: bool,
}

impl Pool {
    pub fn new(workers: usize) -> Self {
        let inner = Arc::new(Inner::default());
        let hire = |_| {
            let inner = Arc::clone(&inner);
            thread::spawn(move || inner.serve())
        };
        let workers = Mutex::new((0..workers).map(hire).collect());
        Pool { inner, workers }
    }

    pub fn execute(&self, job: Job) -> bool {
        let mut books = self.inner.books.lock().unwrap();
        if books.closed {
            return false;
        }
        books.queue.push_back(job);
        books.unfinished += 1;
        self.inner.work.notify_one();
        true
    }

    pub fn wait_idle(&self) {
        let mut books = self.inner.books.lock().unwrap();
        while books.unfinished > 0 {
            books = self.inner.quiet.wait(books).unwrap();
        }
    }

    pub fn shutdown_and_join(&self) {
        self.inner.books.lock().unwrap().closed = true;
        self.inner.work.notify_all();
        let workers = mem::take(&mut *self.workers.lock().unwrap());
        for worker in workers {
            worker.join().unwrap();
        }
    }
}

impl Inner {
    fn serve(&self) {
        let mut books = self.books.lock().unwrap();
        loop {
            if let Some(job) = books.queue.pop_front() {
                drop(books);
                let _ = panic::catch_unwind(AssertUnwindSafe(job));
                books = self.books.lock().unwrap();
                books.unfinished -= 1;
                if books.unfinished == 0 {
                    self.quiet.notify_all();
                }
            } else if books.closed {
                return;
            } else {
                books = self.work.wait(books).unwrap();
            }
        }
    }
}
