//! Which moves are real choices, and which the game makes by itself.
//!
//! Folding must lose no failure, or a puzzle that "cannot be won" would be a false pass. So a move
//! is made unasked only if it is the only one, or if it commutes with all that others could do.

use crate::runtime::{Action, CLOCK, Kind, Move, Moves, Op, State, Verb, World};

/// The open moves, less those that do nothing that another cannot do.
pub(super) fn choices(world: &World) -> Moves {
    let mut moves = world.moves();
    if moves.contains(&Move::END) && !world.all_finished() && !world.is_abandoned() {
        // It is stuck. A spurious wakeup might save it, but no program can count on one.
        return Moves::from_slice(&[Move::END]);
    }
    if moves.contains(&Move::TICK) && world.spinners().next().is_none() {
        // Letting time pass fires the first timer too, and costs no budget.
        let is_first = |thread: usize| matches!(world.threads[thread].state, State::Asleep(sleep) if sleep.deadline == world.next_deadline());
        moves.retain(|open| open.action != Action::EarlyTimeout || !is_first(open.thread));
    }
    moves
}

/// The move to make without asking. `lives_matter` if the model asks whether a thread has ended.
pub(super) fn unasked(world: &World, choices: &[Move], lives_matter: bool) -> Option<Move> {
    if let [only] = choices {
        return Some(*only);
    }
    let is_alone = |open: &Move| {
        let mut own = choices.iter().filter(|other| other.thread == open.thread);
        own.all(|other| other == open)
    };
    let mut private = choices.iter().filter(|open| open.action == Action::Step);
    private
        .find(|open| is_alone(open) && is_private(world, **open, lives_matter))
        .copied()
}

fn is_private(world: &World, step: Move, lives_matter: bool) -> bool {
    let State::Pending(op) = world.threads[step.thread].state else {
        return false;
    };
    let is_about_a_life = match op.verb {
        Verb::Spawn => true,
        Verb::Exit | Verb::Join | Verb::Detach => is_on_a_thread(world, &op),
        _ => false,
    };
    if is_about_a_life {
        return !lives_matter;
    }
    // Only an early timeout moves the clock while a thread can move.
    let clock_stands = world.faults_left.early_timeouts == 0;
    let footprint = world.footprint(step);
    (footprint.iter()).all(|access| access.object == CLOCK && clock_stands)
}

/// Whether some thread is about to ask if another has ended.
pub(super) fn asks_about_a_life(world: &World) -> bool {
    world.threads.iter().any(|thread| match thread.state {
        State::Pending(op) | State::Spinning(op) => {
            op.verb == Verb::Inspect && is_on_a_thread(world, &op)
        }
        _ => false,
    })
}

fn is_on_a_thread(world: &World, op: &Op) -> bool {
    (op.object).is_some_and(|object| matches!(world.objects[object].kind, Kind::Thread(_)))
}
