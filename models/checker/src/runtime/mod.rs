//! One execution of a model.
//!
//! All of a model's threads take turns on one real thread, which also holds the books, a [`World`].
//! Before each operation that another thread could notice, a primitive announces it with [`step`]
//! and is suspended. The books then say which [`Move`]s are open, an engine picks one, and the
//! [`Execution`] resumes that thread until its next announcement.

mod abort;
mod books;
mod execution;
mod identity;
mod lens;
mod log;
mod memory;
mod op;
pub(crate) mod panics;
mod rules;
mod sights;
mod spin;
mod stacks;
mod twins;
mod world;

use std::time::Duration;

pub(crate) use books::with;
pub(crate) use execution::{Execution, Model};
pub(crate) use identity::{Identity, Serial};
pub(crate) use lens::{Lens, Lines, Refinement};
pub(crate) use log::{Deed, Entry};
pub(crate) use memory::{Effect, VectorClock};
pub(crate) use op::*;
pub(crate) use sights::{AtomicSight, QueueSight};
pub(crate) use spin::FREE_ROUNDS;
pub(crate) use stacks::in_model;
pub(crate) use world::{Ending, Kind, State, Woke, World};

/// Announces `op` and waits for its turn. Returns how the scheduler wants it done.
pub(crate) fn step(op: Op) -> Action {
    with(|world| {
        world.is_unwinding();
        world.show_self();
        world.twins_see(&op);
        world.me().state = world.announce(op);
    });
    stacks::suspend();
    with(|world| world.event.made.action)
}

/// Ends the step `during` by falling asleep on its object. Returns when the thread has been woken
/// and it is the turn of `then`.
pub(crate) fn sleep(during: Op, timeout: Option<Duration>, then: Op) -> Woke {
    with(|world| {
        let deadline = timeout.and_then(|timeout| world.deadline_after(timeout));
        let may_wake_spuriously = matches!(during.verb, Verb::Wait | Verb::Park);
        let sleep = world::Sleep {
            during,
            deadline,
            may_wake_spuriously,
            then,
        };
        world.me().state = State::Asleep(sleep);
    });
    stacks::suspend();
    with(|world| world.me().woke)
}

/// Whether the caller is in an execution that is being recorded for a person to read.
pub(crate) fn is_recording() -> bool {
    in_model() && with(|world| world.log.is_some())
}

/// Ends the execution here.
pub(crate) fn halt(ending: Ending) -> ! {
    with(|world| world.end(ending));
    loop {
        stacks::suspend();
    }
}

/// Call before an operation that could notice an unlock or a clone as a step of its own.
pub(crate) fn require_fine_lens() {
    if !with(|world| world.lens.fine) {
        halt(Ending::Needs(Refinement::Fine));
    }
}
