//! Thread pools that you can read, break and check.
//!
//! [`FixedPool`] is the simplest one to use. [`Executor`] grows and shrinks, bounds its queue and
//! decides what to do under overload, as Java's `ThreadPoolExecutor` does. [`ScheduledPool`] runs
//! jobs after a delay or periodically. [`ForkJoinPool`] shares out work that splits itself.
//! [`naive::NaivePool`] is the one that tutorials print, with its bugs left in to be studied.
//!
//! ```
//! use poolproof::FixedPool;
//!
//! let pool = FixedPool::new(4)?;
//! pool.execute(|| println!("hello from a worker"))?;
//! let answer = pool.submit(|| 6 * 7)?;
//! assert_eq!(answer.join()?, 42);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Guarantees
//!
//! Every pool but the naive one keeps these. The book and the models cite them by number.
//!
//! 1. An accepted one-shot job runs exactly once, or is cancelled, evicted or handed back. A
//!    refused job never runs.
//! 2. When no thread can move, no idle worker sleeps beside a due job, and a queued job has a live
//!    worker.
//! 3. Every handle resolves, whatever becomes of its job.
//! 4. Every wait ends once its condition holds, and not before.
//! 5. User code never runs under a pool's lock. Destructors, hooks and policies are user code.
//! 6. A panic in user code costs no worker and corrupts no count.
//! 7. Dropping a pool shuts it down and joins its workers; on one of those workers it skips itself.
//! 8. No step adds a worker or a queued job beyond the limits then in force.
//!
//! [`ForkJoinPool`] narrows two. A half that [`join`] holds back is not a due job until it is
//! offered. And dropped inside a fork, which any worker might be joining, the pool may join none.
//!
//! No pool can survive a panic that aborts the process: any panic under `panic = "abort"`, or one
//! from a destructor that runs while its job is already unwinding.
//!
//! # The feature `check`
//!
//! Builds the pools on the primitives of `poolproof-check`, which are std's outside a model. Turn
//! it on in `dev-dependencies` to model-check your own code on top of them. It changes no API.

mod deadline;
mod error;
mod executor;
mod factory;
mod fixed;
mod forkjoin;
mod handle;
mod hooks;
mod job;
pub mod naive;
mod scheduled;
mod self_wait;
pub mod sizing;
mod sources;
mod spin;
mod sync;
mod task;
mod token;
mod unwind;

pub use error::{BuildError, JobError, JobPanic, RejectReason, Rejected};
pub use executor::{
    CustomPolicy, Executor, ExecutorBuilder, InvokeError, Policy, Queue, RunState, Stats,
};
pub use factory::{ThreadFactory, ThreadSpec};
pub use fixed::FixedPool;
pub use forkjoin::{
    Fork, ForkJoinBuilder, ForkJoinPool, ForkOrder, Scope, current_worker, fork, join, parallel,
    scope,
};
pub use handle::JobHandle;
pub use job::Job;
pub use scheduled::{ScheduledPool, ScheduledPoolBuilder, ScheduledStats};
#[doc(hidden)]
pub use sources::SOURCES;
pub use token::CancelToken;
