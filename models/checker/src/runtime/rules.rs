//! The rules of the game: which moves are open, what each one touches, and what it does to the books.

use super::log::Deed;
use super::op::{
    Access, Action, CLOCK, Event, Footprint, Mode, Move, Moves, ObjectIx, Op, ThreadIx, Verb, gate,
};
use super::world::{Ending, Sleep, State, Woke, World};

impl World {
    /// Every open move. There is always one, if only [`Move::END`].
    pub(crate) fn moves(&self) -> Moves {
        let mut moves = Moves::new();
        for thread in 0..self.threads.len() {
            self.add_moves_of(thread, &mut moves);
        }
        if !moves.iter().any(|open| open.action.is_ordinary()) {
            moves.push(self.move_at_rest());
        }
        moves
    }

    /// Like [`Self::moves`], but a spurious wakeup comes only at the start of a wait, or just after
    /// time has passed. Any later one looks the same as one of these whose thread is slow to go on.
    pub(crate) fn distinct_moves(&self) -> Moves {
        let last = self.event.made;
        let mut moves = self.moves();
        moves.retain(|open| {
            open.action != Action::Spurious
                || self.just_ticked
                || (last.action.is_ordinary() && last.thread == open.thread)
        });
        moves
    }

    pub(crate) fn add_moves_of(&self, thread: ThreadIx, moves: &mut Moves) {
        let mut offer = |action: Action| {
            if action
                .fault()
                .is_none_or(|fault| self.faults_left.of(fault) > 0)
            {
                moves.push(Move { thread, action });
            }
        };
        match &self.threads[thread].state {
            State::Pending(op) if self.is_open(op) => match (op.verb, op.object) {
                (Verb::NotifyOne, Some(condvar)) if self.has_sleepers(condvar) => {
                    self.sleepers_on(condvar)
                        .for_each(|(sleeper, _)| offer(Action::Wake(sleeper)));
                }
                (Verb::Choose(answers), _) => (0..answers).map(Action::Pick).for_each(offer),
                (Verb::Spawn, _) => [Action::Step, Action::FailSpawn]
                    .into_iter()
                    .for_each(offer),
                (Verb::WeakExchange, _) => {
                    [Action::Step, Action::FailExchange]
                        .into_iter()
                        .for_each(offer);
                }
                _ => offer(Action::Step),
            },
            State::Asleep(sleep) => {
                if self.is_due(sleep) {
                    offer(Action::Timeout);
                } else if sleep.deadline.is_some() {
                    offer(Action::EarlyTimeout);
                }
                if sleep.may_wake_spuriously {
                    offer(Action::Spurious);
                }
            }
            _ => {}
        }
    }

    /// Whether the thread has an ordinary move.
    pub(crate) fn can_move(&self, thread: ThreadIx) -> bool {
        match &self.threads[thread].state {
            State::Pending(op) => self.is_open(op),
            State::Asleep(sleep) => self.is_due(sleep),
            _ => false,
        }
    }

    /// What happens when no thread has an ordinary move.
    pub(crate) fn move_at_rest(&self) -> Move {
        let time_would_help = self.next_deadline().is_some() || self.spinners().next().is_some();
        if time_would_help && !self.is_abandoned() {
            Move::TICK
        } else {
            Move::END
        }
    }

    /// The dullest move: no fault, and no switch of thread unless it is needed.
    pub(crate) fn steady_move(&self) -> Move {
        let mut threads = std::iter::once(self.on_core).chain(0..self.threads.len());
        let Some(thread) = threads.find(|&thread| self.can_move(thread)) else {
            return self.move_at_rest();
        };
        let mut moves = Moves::new();
        self.add_moves_of(thread, &mut moves);
        moves[0]
    }

    /// Whether the move takes the processor from a thread that could go on and has not offered it.
    pub(crate) fn preempts(&self, next: Move) -> bool {
        let wants_core = match &self.threads[self.on_core].state {
            State::Pending(op) => {
                self.is_open(op) && !matches!(op.verb, Verb::Yield | Verb::Relock | Verb::Resume)
            }
            _ => false,
        };
        next.action.is_ordinary() && next.thread != self.on_core && wants_core
    }

    pub(crate) fn footprint(&self, of: Move) -> Footprint {
        let mut footprint = Footprint::new();
        let mut touch = |object: ObjectIx, mode: Mode| {
            footprint.push(Access {
                object,
                mode,
                gates: self.objects[object].gates,
            });
        };
        match &self.threads[of.thread].state {
            _ if of.action.is_global() => {}
            State::Pending(op) => {
                let mut reads_clock = op.reads_clock;
                if let Some(object) = op.object {
                    touch(object, self.mode_of(op.verb, object));
                    // Waking a timed sleeper races with whatever would bring its deadline.
                    reads_clock |= self.sleepers_on(object).any(|(_, s)| s.deadline.is_some());
                }
                if let Some(mutex) = op.releases {
                    touch(mutex, Mode::Exclusive);
                }
                if reads_clock {
                    touch(CLOCK, Mode::Shared);
                }
            }
            State::Asleep(sleep) => {
                if let Some(object) = sleep.during.object {
                    touch(object, Mode::Exclusive);
                }
                match of.action {
                    Action::Timeout => touch(CLOCK, Mode::Shared),
                    Action::EarlyTimeout => touch(CLOCK, Mode::Exclusive),
                    _ => {}
                }
            }
            _ => {}
        }
        footprint
    }

    /// Enters an open move in the books. Returns whether its thread's code must now run.
    pub(crate) fn begin(&mut self, made: Move) -> bool {
        self.steps += 1;
        self.event = Event::new(made, self.footprint(made), gate::NONE);
        self.current = made.thread;
        if made.action.is_ordinary() {
            self.on_core = made.thread;
        }
        if !made.action.is_optional() {
            self.just_ticked = made.action == Action::Tick;
        }
        if let Some(fault) = made.action.fault() {
            self.faults_left.spend(fault);
        }
        match (made.action, self.threads[made.thread].state) {
            (Action::End, _) => self.end(Ending::Quiet),
            (Action::Tick, _) => self.tick(),
            (action, State::Asleep(sleep)) => {
                self.record(Deed::Op(sleep.during, action));
                if action == Action::Spurious {
                    self.wake(made.thread, Woke::Spuriously);
                } else {
                    self.now = self.now.max(sleep.deadline.unwrap_or_default());
                    self.wake(made.thread, Woke::TimedOut);
                }
            }
            (action, State::Pending(op)) => {
                self.record(Deed::Op(op, action));
                self.event.needs = op.needs;
                self.give_cue(&op);
                self.me().state = State::Running;
                return true;
            }
            (action, state) => unreachable!("{action:?} is not open to a thread that is {state:?}"),
        }
        false
    }

    fn tick(&mut self) {
        let before = self.now;
        if self.give_a_spinner_its_turn() {
            self.now = self
                .next_deadline()
                .unwrap_or_else(|| before + self.spins.idle_time());
        }
        self.record(Deed::Tick(self.now - before));
    }

    pub(crate) fn next_deadline(&self) -> Option<std::time::Duration> {
        self.sleepers()
            .filter_map(|(_, sleep)| sleep.deadline)
            .min()
    }

    fn mode_of(&self, verb: Verb, object: ObjectIx) -> Mode {
        let commutes = match verb {
            Verb::Load(_) | Verb::CloneArc | Verb::Leave => true,
            Verb::NotifyOne | Verb::NotifyAll => !self.has_sleepers(object),
            Verb::DropArc => self.objects[object].count > 1,
            _ => false,
        };
        if commutes {
            Mode::Shared
        } else {
            Mode::Exclusive
        }
    }

    fn is_open(&self, op: &Op) -> bool {
        op.needs == gate::NONE
            || op
                .object
                .is_some_and(|object| self.objects[object].gates & op.needs != 0)
    }

    fn is_due(&self, sleep: &Sleep) -> bool {
        sleep.deadline.is_some_and(|deadline| deadline <= self.now)
    }

    pub(crate) fn has_sleepers(&self, object: ObjectIx) -> bool {
        self.sleepers_on(object).next().is_some()
    }
}
