//! The raw record of a replayed execution, from which a trace is made.

use std::time::Duration;

use super::op::{Action, Op, Site, ThreadIx};
use super::panics::Panic;
use super::world::World;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) thread: ThreadIx,
    /// How many moves had been made, its own included.
    pub(crate) step: usize,
    pub(crate) deed: Deed,
    /// What came of it: the value loaded, the threads woken.
    pub(crate) result: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Deed {
    Op(Op, Action),
    /// An access to an `UnsafeCell`, which is not a step.
    Touch {
        op: Op,
        writes: bool,
    },
    Note(String, Site),
    Panic(Panic),
    Tick(Duration),
}

impl World {
    pub(crate) fn record(&mut self, deed: Deed) {
        if let Some(log) = &mut self.log {
            log.push(Entry {
                thread: self.current,
                step: self.steps,
                deed,
                result: None,
            });
        }
    }

    /// Says what came of the step just taken. A search never pays for the words.
    pub(crate) fn record_result(&mut self, result: impl FnOnce(&Self) -> String) {
        if self.log.is_some() {
            self.set_result(result(self));
        }
    }

    fn set_result(&mut self, result: String) {
        if let Some(entry) = self.log.as_mut().and_then(|log| log.last_mut()) {
            entry.result = Some(result);
        }
    }

    /// Names the threads that the step has woken.
    pub(crate) fn record_woken(&mut self) {
        self.record_result(|world| {
            let woken: Vec<_> = world
                .event
                .enabled
                .iter()
                .map(|&t| world.name_of(t))
                .collect();
            if woken.is_empty() {
                "nobody".into()
            } else {
                format!("wakes {}", woken.join(", "))
            }
        });
    }
}
