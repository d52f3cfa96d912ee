//! Depth-first search of every schedule within a preemption bound, or with no bound at all.
//!
//! With `reduce` it does not branch again from a state that it has seen, which it knows by its
//! [`StateHash`]. Without, it is the plain search that all the others are tested against.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::path::{Branch, Path};
use super::state_hash::{Hash, StateHash, stir};
use crate::engine::{Runnable, Strategy};
use crate::runtime::{Move, Moves, World};

pub(super) struct Bounded {
    bound: usize,
    /// For each state, the fewest preemptions with which it has been reached.
    seen: Option<HashMap<Hash, usize>>,
    path: Path<()>,
    hash: StateHash,
    preemptions: usize,
}

impl Bounded {
    pub(super) fn new(bound: Option<usize>, reduce: bool) -> Self {
        Self {
            bound: bound.unwrap_or(usize::MAX),
            seen: reduce.then(HashMap::new),
            path: Path::default(),
            hash: StateHash::default(),
            preemptions: 0,
        }
    }

    fn plan(&mut self, world: &World) -> Moves {
        if self.seen.is_some() && world.steps > 0 && self.has_seen(world) {
            return Moves::new();
        }
        let mut moves = if self.seen.is_some() {
            world.distinct_moves()
        } else {
            world.moves()
        };
        moves.retain(|open| self.preemptions < self.bound || !world.preempts(*open));
        // The dullest schedules come first, since they make the plainest traces.
        moves.sort_by_key(|open| (open.action.fault().is_some(), open.thread != world.on_core));
        moves
    }

    fn has_seen(&mut self, world: &World) -> bool {
        self.hash.add(world, 0);
        // What is free to do next depends on who moved last.
        let lineage = |thread: usize| world.threads[thread].lineage;
        let moved = u64::from(world.event.made.action.is_ordinary());
        let key = stir(
            stir(self.hash.state(), lineage(world.on_core)),
            moved << 1 | u64::from(world.just_ticked),
        );
        match self.seen.get_or_insert_default().entry(key) {
            Entry::Occupied(fewest) if *fewest.get() <= self.preemptions => true,
            entry => {
                entry.insert_entry(self.preemptions);
                false
            }
        }
    }
}

impl Strategy for Bounded {
    fn next_execution(&mut self) -> bool {
        self.preemptions = 0;
        self.path
            .advance()
            .map(|shared| self.hash.truncate(shared))
            .is_some()
    }

    fn choose(&mut self, world: &World, _: Runnable<'_>) -> Move {
        if self.path.is_at_end() {
            let planned = self.plan(world);
            self.path.extend(Branch {
                planned,
                current: 0,
                notes: (),
            });
        }
        let next = self.path.next_move(world);
        self.preemptions += usize::from(world.preempts(next));
        next
    }
}
