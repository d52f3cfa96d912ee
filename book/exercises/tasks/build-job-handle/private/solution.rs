//! Whoever moves the job out of `Waiting` decides what becomes of it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

#[derive(Debug, PartialEq, Eq)]
pub enum JobError {
    Panicked,
    Cancelled,
}

enum Stage<T> {
    Waiting,
    Running,
    Over(Result<T, JobError>),
}

struct Slot<T> {
    stage: Mutex<Stage<T>>,
    over: Condvar,
}

pub struct Task<T> {
    work: Option<Box<dyn FnOnce() -> T + Send>>,
    slot: Arc<Slot<T>>,
}

pub struct Handle<T>(Arc<Slot<T>>);

pub fn split<T: Send>(work: impl FnOnce() -> T + Send + 'static) -> (Task<T>, Handle<T>) {
    let slot = Arc::new(Slot {
        stage: Mutex::new(Stage::Waiting),
        over: Condvar::new(),
    });
    let handle = Handle(Arc::clone(&slot));
    let work: Box<dyn FnOnce() -> T + Send> = Box::new(work);
    (
        Task {
            work: Some(work),
            slot,
        },
        handle,
    )
}

impl<T> Slot<T> {
    /// Moves on to `next`, if nobody else has.
    fn claim(&self, next: Stage<T>) -> bool {
        let mut stage = self.stage.lock().unwrap();
        let is_first = matches!(*stage, Stage::Waiting);
        if is_first {
            *stage = next;
        }
        is_first
    }

    fn cancel(&self) -> bool {
        let prevented = self.claim(Stage::Over(Err(JobError::Cancelled)));
        if prevented {
            self.over.notify_all();
        }
        prevented
    }
}

fn is_pending<T>(stage: &mut Stage<T>) -> bool {
    !matches!(stage, Stage::Over(_))
}

impl<T> Task<T> {
    pub fn run(mut self) {
        if self.slot.claim(Stage::Running) {
            let work = AssertUnwindSafe(self.work.take().unwrap());
            let result = catch_unwind(work).map_err(|_| JobError::Panicked);
            *self.slot.stage.lock().unwrap() = Stage::Over(result);
            self.slot.over.notify_all();
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.slot.cancel();
    }
}

impl<T> Handle<T> {
    pub fn cancel(&self) -> bool {
        self.0.cancel()
    }

    pub fn wait_timeout(&self, timeout: Duration) -> bool {
        let stage = self.0.stage.lock().unwrap();
        let waited = self.0.over.wait_timeout_while(stage, timeout, is_pending);
        !is_pending(&mut waited.unwrap().0)
    }

    pub fn join(self) -> Result<T, JobError> {
        let stage = self.0.stage.lock().unwrap();
        let mut stage = self.0.over.wait_while(stage, is_pending).unwrap();
        match &mut *stage {
            Stage::Over(result) => std::mem::replace(result, Err(JobError::Cancelled)),
            _ => unreachable!("the wait ends only when the job is over"),
        }
    }
}
