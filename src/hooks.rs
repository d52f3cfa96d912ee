//! The user's code that runs beside each job. Nothing here unwinds, and no lock may be held.

use crate::error::JobPanic;
use crate::job::Ending;
use crate::sync::Arc;
use crate::unwind::{attempt, contain, discard};

type Before = Box<dyn Fn() + Send + Sync>;
type After = Box<dyn Fn(Option<&JobPanic>) + Send + Sync>;
type Handler = Box<dyn Fn(JobPanic) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Hooks {
    pub(crate) before: Option<Before>,
    pub(crate) after: Option<After>,
    pub(crate) on_panic: PanicHandler,
}

impl Hooks {
    // ANCHOR: around
    #[inline(always)]
    pub(crate) fn around<T>(&self, job: impl FnOnce() -> T) -> (Result<T, JobPanic>, Ending) {
        if let Some(before) = &self.before {
            contain(before);
        }
        let result = attempt(job);
        if let Some(after) = &self.after {
            contain(|| after(result.as_ref().err()));
        }
        let ending = match result {
            Ok(_) => Ending::Returned,
            Err(_) => Ending::Panicked,
        };
        (result, ending)
    }
    // ANCHOR_END: around
}

/// Where a panic goes when no handle will see it. Handles share it, since they may outlive a pool.
#[derive(Clone, Default)]
pub(crate) struct PanicHandler(Option<Arc<Handler>>);

impl PanicHandler {
    pub(crate) fn new(handler: impl Fn(JobPanic) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(Box::new(handler))))
    }

    pub(crate) fn report(&self, panic: JobPanic) {
        match &self.0 {
            Some(handler) => contain(|| handler(panic)),
            None => discard(panic),
        }
    }
}
