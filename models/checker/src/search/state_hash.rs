//! Knows a state by a hash of its [`history`](super::history), which the order of commuting events
//! cannot change.

use super::history;
use crate::runtime::{Action, Event, Move, World, mix};

/// 128 bits, so that a collision, which would skip a state, is out of the question.
pub(crate) type Hash = [u64; 2];

#[derive(Default)]
pub(crate) struct StateHash {
    steps: Vec<Step>,
}

struct Step {
    event: Event,
    /// Of the event and all that it depends on.
    hash: Hash,
    /// The sum of the hashes so far.
    state: Hash,
    /// The state when time last passed.
    epoch: Hash,
}

impl AsRef<Event> for Step {
    fn as_ref(&self) -> &Event {
        &self.event
    }
}

fn add(a: Hash, b: Hash) -> Hash {
    [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])]
}

pub(crate) fn stir(hash: Hash, value: u64) -> Hash {
    [
        mix(mix(hash[0], value), hash[1]),
        mix(mix(!hash[1], !value), hash[0]),
    ]
}

impl StateHash {
    pub(crate) fn state(&self) -> Hash {
        self.steps.last().map_or([0; 2], |step| step.state)
    }

    /// Goes back to the state after this many steps.
    pub(crate) fn truncate(&mut self, steps: usize) {
        self.steps.truncate(steps);
    }

    /// Adds the world's latest event. The same event with another `detail` gives another state.
    pub(crate) fn add(&mut self, world: &World, detail: u64) {
        let event = world.event.clone();
        let Move { thread, action } = event.made;
        let (state, epoch) = self
            .steps
            .last()
            .map_or_else(Default::default, |s| (s.state, s.epoch));
        let epoch = if action.is_global() { state } else { epoch };
        let mut past = epoch;
        if !action.is_global() {
            for earlier in history::predecessors(&self.steps, &event) {
                past = add(past, self.steps[earlier].hash);
            }
        }
        let what = match action {
            Action::Wake(woken) => world.threads[woken].lineage,
            _ => action.code(),
        };
        let hash = stir(stir(past, world.threads[thread].lineage), what ^ detail);
        self.steps.push(Step {
            event,
            hash,
            state: add(state, hash),
            epoch,
        });
    }
}
