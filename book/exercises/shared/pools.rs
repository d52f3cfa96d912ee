//! The pools that a model exercise runs your scenarios on.
//!
//! They are one piece of code with a switch, so only their behaviour tells them apart. And no call
//! hangs or panics by itself, so a scenario catches a pool only by looking at what it did.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::{mem, thread};

type Job = Box<dyn FnOnce() + Send>;

pub const SCENARIOS: usize = user::SCENARIOS.len();

/// Runs one of the student's scenarios on a new pool. The name of the check is the pool's `habit`.
pub fn run(habit: &'static str, scenario: usize) {
    let (workers, scenario) = user::SCENARIOS[scenario];
    assert!((1..=3).contains(&workers), "a pool has 1 to 3 workers");
    let pool: &'static Pool = Box::leak(Box::new(Pool {
        habit,
        ..Pool::default()
    }));
    let mut state = pool.state.lock().unwrap();
    for index in 0..workers {
        let worker = thread::Builder::new().name(format!("worker-{index}"));
        state.threads.push(worker.spawn(|| pool.work()).unwrap());
    }
    state.alive = workers;
    drop(state);
    scenario(pool);
    poolproof_check::abandon_threads();
}

#[derive(Default)]
struct Pool {
    habit: &'static str,
    state: Mutex<State>,
    available: Condvar,
    idle: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    running: usize,
    finished: usize,
    alive: usize,
    looks_busy: bool,
    closed: bool,
    /// Someone has called `wait_idle` or `shutdown_and_join`, which ends every habit of sleeping.
    roused: bool,
    threads: Vec<thread::JoinHandle<()>>,
}

impl user::Pool for Pool {
    fn execute(&self, job: Job) -> bool {
        let mut state = self.state.lock().unwrap();
        match self.habit {
            "runs-a-refused-job" if state.closed && state.alive > 0 => {
                state.jobs.push_back(job);
                return false;
            }
            _ if state.closed => return self.habit == "accepts-afterwards",
            "looks-and-then-queues" => {
                drop(state);
                state = self.state.lock().unwrap();
                if state.alive == 0 {
                    return true;
                }
            }
            _ => {}
        }
        let saves_a_notify = match self.habit {
            "wakes-only-once" => state.finished > 0,
            "wakes-if-queue-was-empty" => !state.jobs.is_empty(),
            "wakes-if-none-is-busy" => state.running > 0,
            _ => false,
        };
        state.jobs.push_back(job);
        state.looks_busy = true;
        if state.roused || !saves_a_notify {
            self.available.notify_one();
        }
        true
    }

    fn wait_idle(&self) {
        let mut state = self.rouse();
        let given = state.finished + state.running + state.jobs.len();
        let must_wait = |state: &State| match self.habit {
            "ignores-running-jobs" => !state.jobs.is_empty(),
            "ignores-queued-jobs" => state.running > 0,
            "ignores-later-jobs" => state.finished < given && state.running + state.jobs.len() > 0,
            "trusts-the-first-to-finish" => state.looks_busy,
            _ => state.running + state.jobs.len() > 0,
        };
        while must_wait(&state) {
            state = self.idle.wait(state).unwrap();
            if self.habit == "waits-only-once" {
                break;
            }
        }
    }

    fn shutdown_and_join(&self) {
        let mut state = self.rouse();
        state.closed = true;
        let mut threads = mem::take(&mut state.threads);
        let _lost = (self.habit == "drops-the-backlog").then(|| mem::take(&mut state.jobs));
        drop(state);
        if self.habit == "drops-the-backlog" {
            self.idle.notify_all();
        }
        if self.habit == "joins-one-worker" {
            threads.truncate(1);
        }
        threads.into_iter().for_each(|it| it.join().unwrap());
    }
}

impl Pool {
    fn rouse(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().unwrap();
        state.roused = true;
        self.available.notify_all();
        state
    }

    fn work(&self) {
        let mut state = self.state.lock().unwrap();
        loop {
            let next = match self.habit {
                "right-newest-first" => state.jobs.pop_back(),
                _ => state.jobs.pop_front(),
            };
            if let Some(job) = next {
                state.running += 1;
                drop(state);
                let _ = catch_unwind(AssertUnwindSafe(job));
                state = self.state.lock().unwrap();
                state.running -= 1;
                state.finished += 1;
                if state.jobs.is_empty() {
                    state.looks_busy = false;
                    self.idle.notify_all();
                }
            } else if state.closed {
                state.alive -= 1;
                return;
            } else {
                if self.habit == "looks-and-then-sleeps" && !state.roused {
                    drop(state);
                    state = self.state.lock().unwrap();
                    if state.roused {
                        continue;
                    }
                }
                state = self.available.wait(state).unwrap();
            }
        }
    }
}
