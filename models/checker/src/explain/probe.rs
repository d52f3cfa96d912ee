//! Tells a lost wakeup from a wait that is rightly stuck, by experiment.

use crate::runtime::{self, Action, Move, State, ThreadIx, Verb};
use crate::search::{Session, Task};

/// Far more than a thread needs to look at its condition.
const PATIENCE: usize = 200;

/// Runs `moves` again, wakes `sleeper` and lets it run alone. If it does anything but look around
/// and go back to the same wait, then what it was waiting for had already happened.
pub(super) fn would_get_on(mut task: Task, moves: &[Move], sleeper: ThreadIx) -> bool {
    task.recording = false;
    let mut session = Session::new(task);
    if super::follow(&mut session, moves, || ()).is_err() || session.is_over() {
        return false;
    }
    let state = || runtime::with(|world| world.threads[sleeper].state);
    let State::Asleep(sleep) = state() else {
        return false;
    };
    session.apply(Move {
        thread: sleeper,
        action: Action::Spurious,
    });
    let start = runtime::with(|world| world.steps);
    for _ in 0..PATIENCE {
        let next = match state() {
            _ if session.is_over() => return true,
            State::Asleep(again) => return again.during.site != sleep.during.site,
            State::Pending(op) => op,
            _ => return true,
        };
        // Having let go of the condvar's mutex, it has left the loop round its wait.
        let retakes_mutex = next.verb == Verb::Lock && next.object == sleep.during.releases;
        if retakes_mutex || runtime::with(|world| world.last_progress > start) {
            return true;
        }
        if !runtime::with(|world| world.can_move(sleeper)) {
            return next.verb != Verb::Relock;
        }
        session.apply(runtime::with(|world| {
            world.on_core = sleeper;
            world.steady_move()
        }));
    }
    true
}
