//! Visits every stand that a player can reach, those with the fewest surprises first.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use super::Step;
use super::table::{Setup, Stand, Table, Upset};
use crate::Row;
use crate::runtime::Move;
use crate::search::state_hash::Hash;

pub(super) struct Explorer {
    /// The first is where the exploring began.
    pub(super) nodes: Vec<Node>,
    known: HashMap<Hash, usize>,
    /// The choices yet to try: how many surprises they take, their node and their index.
    untried: BinaryHeap<(Reverse<usize>, usize, Reverse<usize>)>,
    goal: Goal,
    limit: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    EveryStand,
    AFailure,
}

pub(super) struct Node {
    pub(super) stand: Stand,
    /// What came of each choice that has been tried.
    pub(super) paths: Vec<Option<Path>>,
    /// The choice at the first node that led here.
    pub(super) first_choice: usize,
}

pub(super) struct Path {
    pub(super) steps: Vec<Step>,
    pub(super) rows: Vec<Row>,
    pub(super) to: usize,
}

impl Explorer {
    /// Explores from the end of `moves` until it has its goal, or `limit` nodes.
    pub(super) fn run(
        setup: &Setup,
        moves: Vec<Move>,
        goal: Goal,
        limit: usize,
    ) -> Result<Self, Upset> {
        let mut explorer = Self {
            nodes: Vec::new(),
            known: HashMap::new(),
            untried: BinaryHeap::new(),
            goal,
            limit,
        };
        explorer.add(setup.at_table(move |table| table.play(&moves, 0))?, 0, 0);
        while !explorer.is_done() {
            explorer = setup.at_table(|table| {
                explorer.go_on(table)?;
                Ok(explorer)
            })?;
        }
        Ok(explorer)
    }

    /// Whether every choice at every node has been tried.
    pub(super) fn is_complete(&self) -> bool {
        self.untried.is_empty()
    }

    /// The newest node, if it is a failure.
    pub(super) fn failure(&self) -> Option<&Node> {
        self.nodes.last().filter(|node| node.stand.found.is_some())
    }

    fn is_done(&self) -> bool {
        let has_goal = self.goal == Goal::AFailure && self.failure().is_some();
        self.is_complete() || has_goal || self.nodes.len() > self.limit
    }

    /// Tries choices for as long as this table will serve.
    fn go_on(&mut self, table: &mut Table) -> Result<(), Upset> {
        while !self.is_done()
            && let Some(&(Reverse(surprises), from, Reverse(choice))) = self.untried.peek()
        {
            let node = &self.nodes[from];
            let mut moves = node.stand.schedule.moves.clone();
            moves.push(node.stand.moves[choice]);
            if !table.can_reach(&moves) {
                break;
            }
            self.untried.pop();
            let first_choice = if from == 0 { choice } else { node.first_choice };
            let mut stand = table.play(&moves, moves.len())?;
            self.nodes[from].paths[choice] = Some(Path {
                steps: std::mem::take(&mut stand.steps),
                rows: std::mem::take(&mut stand.trace.rows),
                to: self.add(stand, surprises, first_choice),
            });
        }
        Ok(())
    }

    fn add(&mut self, stand: Stand, surprises: usize, first_choice: usize) -> usize {
        let index = match self.known.entry(stand.key) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(new) => *new.insert(self.nodes.len()),
        };
        for (choice, surprise) in stand.surprises.iter().enumerate() {
            let surprises = Reverse(surprises + surprise);
            self.untried.push((surprises, index, Reverse(choice)));
        }
        self.nodes.push(Node {
            paths: stand.moves.iter().map(|_| None).collect(),
            stand,
            first_choice,
        });
        index
    }
}
