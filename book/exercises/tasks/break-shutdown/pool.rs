use std::collections::VecDeque;
use std::sync::{Condvar, Mutex};
use std::thread;

const WORKERS: usize = 1;
const TARGET: usize = 2;

#[derive(Default)]
struct Pool {
    state: Mutex<State>,
    available: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<usize>,
    closed: bool,
}

impl Pool {
    fn execute(&self, job: usize) -> bool {
        if self.state.lock().unwrap().closed {
            return false;
        }
        self.state.lock().unwrap().jobs.push_back(job);
        self.available.notify_one();
        true
    }

    fn shutdown(&self) {
        self.state.lock().unwrap().closed = true;
        self.available.notify_all();
    }

    fn next_job(&self) -> Option<usize> {
        let state = self.state.lock().unwrap();
        let must_wait = |state: &mut State| state.jobs.is_empty() && !state.closed;
        self.available
            .wait_while(state, must_wait)
            .unwrap()
            .jobs
            .pop_front()
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            println!("job {job} runs");
        }
    }
}

pub fn scenario() {
    let pool = Pool::default();
    let named = |name: String| thread::Builder::new().name(name);
    thread::scope(|scope| {
        for index in 0..WORKERS {
            named(format!("worker-{index}"))
                .spawn_scoped(scope, || pool.work())
                .unwrap();
        }
        let offer_jobs = || (1..=TARGET + 1).all(|job| pool.execute(job));
        named("client".into())
            .spawn_scoped(scope, offer_jobs)
            .unwrap();
        pool.shutdown();
    });
    let left = pool.state.into_inner().unwrap().jobs;
    assert!(left != [TARGET], "job {TARGET} was accepted, and never ran");
}
