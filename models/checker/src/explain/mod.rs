//! Replays one schedule with the log on, and makes a diagnosis and a trace of it.

mod diagnosis;
mod probe;
mod rows;
mod scene;
mod snapshot;

use std::collections::BTreeSet;

use crate::report::{Coverage, Failure, Reason, Trace, Verdict};
use crate::runtime::{self, Action, Lens, Move, State, Verb, World};
use crate::schedule::fingerprint;
use crate::search::{Found, Session, Stop, Task};
use crate::{Faults, Schedule, ScheduleError};
pub(crate) use scene::Scene;
pub(crate) use snapshot::Snapshot;

/// How many rounds of a livelock its trace shows, after the schedule itself has ended.
const ROUNDS_SHOWN: usize = 2;

struct Replay {
    verdict: Verdict,
    trace: Trace,
    reached: BTreeSet<String>,
    fingerprint: u64,
}

/// The verdict on a failure that a search has found.
pub(crate) fn found(task: Task, found: &Found) -> Verdict {
    let Found {
        moves,
        endless,
        last_progress,
        ..
    } = found;
    // A livelock's schedule can stop where its rounds begin, if they then go on by themselves.
    let rounds_begin = moves
        .iter()
        .skip(*last_progress)
        .position(|made| *made == Move::TICK);
    let short = rounds_begin
        .filter(|_| *endless)
        .map(|tick| &moves[..last_progress + tick]);
    for moves in short.into_iter().chain([&moves[..]]) {
        match replay(task.clone(), moves, *endless).map(|replay| replay.verdict) {
            Ok(Verdict::Pass(_)) | Err(_) => {}
            Ok(verdict) => return verdict,
        }
    }
    let difference = "a schedule failed once, and went another way when it was run again".into();
    Verdict::Inconclusive(Reason::NotDeterministic { difference })
}

/// The verdict on a schedule that comes from outside, with its trace and the outcomes it reached.
pub(crate) fn given(
    task: Task,
    schedule: &Schedule,
) -> Result<(Verdict, Trace, BTreeSet<String>), ScheduleError> {
    let replay = replay(task, &schedule.moves, schedule.endless)?;
    require_fingerprint(schedule, replay.fingerprint)?;
    Ok((replay.verdict, replay.trace, replay.reached))
}

/// Checks that `schedule`, which need not reach an end, fits. Returns the lens that it leaves.
pub(crate) fn fit(task: Task, schedule: &Schedule) -> Result<Lens, ScheduleError> {
    let mut session = Session::new(task);
    follow(&mut session, &schedule.moves, || ())?;
    require_fingerprint(schedule, fingerprint(session.trail()))?;
    Ok(runtime::with(|world| Lens {
        spins: world.lens.spins.for_any_execution(),
        watched: world.lens.watched.for_any_execution(),
        ..world.lens.clone()
    }))
}

/// The rows of step number `first` and those after it. Step 0 is what comes before any move.
pub(crate) fn trace_from(mut scene: Scene, first: usize) -> Trace {
    scene.log.retain(|entry| entry.step >= first);
    rows::trace(&scene)
}

/// The words for a move that is open to a thread.
pub(crate) fn offer(scene: &Scene, open: Move) -> String {
    let op = match scene.threads[open.thread].state {
        State::Pending(op) => op,
        State::Asleep(sleep) => sleep.during,
        state => unreachable!("no move is open to a thread that is {state:?}"),
    };
    rows::intention(scene, open.thread, &op, open.action)
}

fn require_fingerprint(schedule: &Schedule, found: u64) -> Result<(), ScheduleError> {
    if found == schedule.fingerprint {
        return Ok(());
    }
    let why = "every step up to this one can be taken, but they are not the operations that were \
               recorded. The schedule was made for other code, or has been edited";
    Err(ScheduleError::misfit(schedule.moves.len().max(1), why))
}

fn replay(mut task: Task, moves: &[Move], endless: bool) -> Result<Replay, ScheduleError> {
    // A schedule spells out each of its faults, so it needs no budget.
    task.faults = Faults::UNLIMITED;
    task.recording = true;
    let mut session = Session::new(task.clone());
    let mut film = Vec::new();
    let mut shoot = || film.push(runtime::with(Snapshot::new));
    follow(&mut session, moves, &mut shoot)?;
    let (steps, preemptions) = (session.trail().len(), session.preemptions());
    let rows_shown = finish(&mut session, moves.len(), endless, &mut shoot)?;
    shoot();

    let stop = session.take_stop();
    let (mut scene, reached, schedule) = runtime::with(|world| {
        let reached = world.labels.iter().cloned().collect();
        let schedule = Schedule::of(&session.trail()[..steps], &world.lens, endless);
        (Scene::new(world, session.trail()), reached, schedule)
    });
    let fingerprint = schedule.fingerprint;
    drop(session);
    scene.log.truncate(rows_shown);
    let mut trace = rows::trace(&scene);
    trace.frames = snapshot::frames(&scene, &trace.rows, &film);
    let verdict = match stop {
        None => Verdict::Pass(Coverage::Sampled),
        Some(Stop::Inconclusive(reason)) => Verdict::Inconclusive(reason),
        Some(Stop::Refine(_)) => {
            let why = "the model needs steps or spin loops that the schedule does not mention";
            return Err(ScheduleError::misfit(moves.len().max(1), why));
        }
        Some(Stop::Failed(_)) => {
            let would_get_on = |sleeper| probe::would_get_on(task.clone(), moves, sleeper);
            let (kind, summary) = diagnosis::diagnose(&scene, would_get_on);
            let schedule = (!task.settings.is_weak()).then_some(schedule);
            let trace = trace.clone();
            Verdict::Fail(Box::new(Failure {
                kind,
                summary,
                trace,
                schedule,
                preemptions,
            }))
        }
    };
    Ok(Replay {
        verdict,
        trace,
        reached,
        fingerprint,
    })
}

/// Begins an execution and makes the moves. Stops without an error if it becomes inconclusive.
fn follow(
    session: &mut Session,
    moves: &[Move],
    mut before_move: impl FnMut(),
) -> Result<(), ScheduleError> {
    session.begin();
    for (step, &next) in (1..).zip(moves) {
        if session.is_over() {
            let refused = runtime::with(|w| matches!(w.ending, Some(runtime::Ending::Refused(_))));
            let ended = ScheduleError::misfit(step, "the execution has already ended");
            return if refused { Ok(()) } else { Err(ended) };
        }
        if let Some(why) = runtime::with(|world| objection(world, next)) {
            return Err(ScheduleError::misfit(step, why));
        }
        before_move();
        session.apply(next);
    }
    Ok(())
}

/// Ends the execution after the schedule's last move. Returns how much of the log to show.
fn finish(
    session: &mut Session,
    steps: usize,
    endless: bool,
    mut before_move: impl FnMut(),
) -> Result<usize, ScheduleError> {
    let (mut rounds, mut shown) = (0, usize::MAX);
    while !session.is_over() {
        let next = runtime::with(|world| world.steady_move());
        if next != Move::END && !endless {
            let who = match next.action {
                Action::Tick => "a timer is still set".into(),
                _ => format!(
                    "{} can still move",
                    runtime::with(|w| w.name_of(next.thread))
                ),
            };
            return Err(ScheduleError::misfit(
                steps + 1,
                format!("it ends here, but {who}"),
            ));
        }
        rounds += usize::from(next == Move::TICK);
        if rounds > ROUNDS_SHOWN {
            shown = shown.min(runtime::with(|world| {
                world.log.as_ref().map_or(0, Vec::len)
            }));
        }
        before_move();
        session.apply(next);
    }
    let livelocked = runtime::with(|w| matches!(w.ending, Some(runtime::Ending::OutOfSteps)));
    Ok(if livelocked { shown } else { usize::MAX })
}

/// Why `next` cannot be made, if it cannot.
fn objection(world: &World, next: Move) -> Option<String> {
    if world.moves().contains(&next) {
        return None;
    }
    if next == Move::TICK {
        return Some("time passes only when a timer is set and no thread can move".into());
    }
    let Some(thread) = world.threads.get(next.thread) else {
        return Some(format!(
            "it moves thread {}, which has not been spawned",
            next.thread
        ));
    };
    let state = match thread.state {
        State::Pending(op) => match (op.verb, next.action) {
            (Verb::Load(_), Action::Pick(_)) if world.settings.is_weak() => return None,
            _ if world.can_move(next.thread) => format!("is about to {}", op.verb.word()),
            _ => format!("is blocked in {}", op.verb.word()),
        },
        State::Asleep(_) => "is asleep".into(),
        State::Spinning(_) => "is waiting in a spin loop".into(),
        State::Running | State::Finished => "has ended".into(),
    };
    Some(format!(
        "{} cannot make that move: it {state}",
        world.name_of(next.thread)
    ))
}
