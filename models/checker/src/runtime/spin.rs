//! Fair scheduling for loops that spin until another thread acts.
//!
//! No loop is taken for a spin until an execution runs out of steps in it. The search then starts
//! again with that line in its [`Lens`](super::Lens): after a few rounds, a thread that reaches the
//! line waits until nobody else can move. A loop that ends by itself is therefore searched in full.

use std::time::Duration;

use super::op::{Op, Site, ThreadIx};
use super::world::{State, World};

/// How often each thread passes a spin site before it has to wait for the others.
pub(crate) const FREE_ROUNDS: usize = 3;

#[derive(Default)]
pub(crate) struct Spins {
    rounds: Vec<(ThreadIx, Site, usize)>,
    /// Turns given to spinners since time last reached a deadline.
    idle_turns: usize,
}

impl Spins {
    /// Spinning takes time, ever more of it, so that a loop that watches the clock ends.
    pub(super) fn idle_time(&self) -> Duration {
        Duration::from_millis(1 << self.idle_turns.min(30))
    }

    pub(crate) fn rounds_of(&self, thread: ThreadIx) -> usize {
        self.rounds
            .iter()
            .filter(|entry| entry.0 == thread)
            .map(|entry| entry.2)
            .sum()
    }
}

impl World {
    /// The state of the current thread once it has announced `op`.
    pub(super) fn announce(&mut self, op: Op) -> State {
        if !self.lens.spins.meet(op.site) {
            return State::Pending(op);
        }
        let spins = &mut self.spins;
        let key = (self.current, op.site);
        match spins
            .rounds
            .iter_mut()
            .find(|entry| (entry.0, entry.1) == key)
        {
            Some((_, _, rounds)) => {
                *rounds += 1;
                if *rounds > FREE_ROUNDS {
                    return State::Spinning(op);
                }
            }
            None => spins.rounds.push((self.current, op.site, 1)),
        }
        State::Pending(op)
    }

    pub(crate) fn spinners(&self) -> impl Iterator<Item = (ThreadIx, Op)> {
        self.threads
            .iter()
            .enumerate()
            .filter_map(|(index, thread)| match thread.state {
                State::Spinning(op) => Some((index, op)),
                _ => None,
            })
    }

    /// Lets the spinner that has had the fewest rounds go round once more. Returns whether time
    /// should pass too, which it does once every spinner has had a turn.
    pub(super) fn give_a_spinner_its_turn(&mut self) -> bool {
        let waiting = self.spinners().count();
        let next = self.spinners().min_by_key(|&(thread, _)| {
            (self.spins.rounds_of(thread), self.threads[thread].lineage)
        });
        let Some((thread, op)) = next else {
            return true;
        };
        self.threads[thread].state = State::Pending(op);
        self.spins.idle_turns += 1;
        let time_passes = self.spins.idle_turns > waiting;
        if time_passes && self.next_deadline().is_some() {
            self.spins.idle_turns = 0;
        }
        time_passes
    }
}
