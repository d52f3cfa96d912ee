//! Says what kind of failure an execution is, and who is to blame.

use super::scene::{Actor, Scene};
use crate::report::FailureKind;
use crate::runtime::{Action, Deed, Ending, Kind, Op, State, ThreadIx, Verb};
use crate::sources::Place;

type Diagnosis = (FailureKind, String);

const MAIN: ThreadIx = 0;

pub(super) fn diagnose(scene: &Scene, would_get_on: impl Fn(ThreadIx) -> bool) -> Diagnosis {
    match &scene.ending {
        Some(Ending::Panicked(thread, panic)) => {
            let summary = panic.told_of(scene.thread(*thread)) + &earlier_panics(scene, *thread);
            (FailureKind::Assertion, summary)
        }
        Some(Ending::Exited(thread, call, site)) => {
            let (name, place) = (scene.thread(*thread), Place::from(*site));
            let mut summary = format!("{name} ends the whole process with `{call}` at {place}");
            if let Some(panic) = &scene.threads[*thread].last_panic {
                summary += &format!("\nBefore that, {}", panic.told_of(name));
            }
            (
                FailureKind::Assertion,
                summary + &earlier_panics(scene, *thread),
            )
        }
        Some(Ending::Race {
            cell,
            earlier,
            later,
        }) => {
            let access =
                |&(thread, site)| format!("{} at {}", scene.thread(thread), Place::from(site));
            let (cell, earlier, later) =
                (scene.object(Some(*cell)), access(earlier), access(later));
            let summary =
                format!("nothing orders the accesses to {cell} by {earlier} and by {later}");
            (FailureKind::DataRace, summary)
        }
        Some(Ending::OutOfSteps) => {
            let who = scene
                .busy_loop
                .map_or("a thread keeps running".into(), |(thread, site)| {
                    format!(
                        "{} keeps coming back to {}",
                        scene.thread(thread),
                        Place::from(site)
                    )
                });
            (
                FailureKind::Livelock,
                format!("{who}, and up to the step limit nothing changes"),
            )
        }
        _ => interrupted_panic(scene)
            .or_else(|| cycle(scene))
            .or_else(|| death(scene))
            .or_else(|| lost_wakeup(scene, would_get_on))
            .unwrap_or_else(|| stuck(scene)),
    }
}

/// `join().unwrap()` hides the message that matters, so other threads' panics are told as well.
fn earlier_panics(scene: &Scene, except: ThreadIx) -> String {
    let others = scene
        .threads
        .iter()
        .enumerate()
        .filter(|(thread, _)| *thread != except);
    others
        .filter_map(|(_, actor)| Some(actor.last_panic.as_ref()?.told_of(&actor.name)))
        .map(|told| format!("\nBefore that, {told}"))
        .collect()
}

/// A panic is the cause, even if a destructor then blocked and it never reached the top.
fn interrupted_panic(scene: &Scene) -> Option<Diagnosis> {
    let thread = scene.threads.iter().position(|actor| actor.unwinding)?;
    let actor = &scene.threads[thread];
    // A worker that waits for a lock that it holds itself has a deadlock, whatever led it there.
    if thread != MAIN && cycle(scene).is_some() {
        return None;
    }
    let told = match &actor.last_panic {
        Some(panic) => panic.told_of(&actor.name),
        None => format!("{} panicked", actor.name),
    };
    let blocked = format!("\nWhile it unwinds, {}.", waiting(scene, thread));
    Some((
        FailureKind::Assertion,
        told + &blocked + &earlier_panics(scene, thread),
    ))
}

fn cycle(scene: &Scene) -> Option<Diagnosis> {
    fn extend(scene: &Scene, path: &mut Vec<ThreadIx>) -> bool {
        scene.threads[path[path.len() - 1]]
            .waits_for
            .iter()
            .any(|&next| {
                if path.contains(&next) {
                    return next == path[0];
                }
                path.push(next);
                extend(scene, path) || {
                    path.pop();
                    false
                }
            })
    }
    let mut paths = (0..scene.threads.len()).map(|start| vec![start]);
    let cycle = paths.find_map(|mut path| extend(scene, &mut path).then_some(path))?;
    let links: Vec<_> = cycle.iter().map(|&thread| waiting(scene, thread)).collect();
    Some((FailureKind::Deadlock, links.join("; ")))
}

fn death(scene: &Scene) -> Option<Diagnosis> {
    let dead = scene.threads.iter().find(|actor| actor.died_unnoticed)?;
    let left = match blocked(scene).as_str() {
        "" => "nobody joined it".into(),
        blocked => format!("now {blocked}"),
    };
    let told = dead.last_panic.as_ref()?.told_of(&dead.name);
    Some((
        FailureKind::WorkerDeath,
        format!("{} died of a panic, and {left}\n{told}", dead.name),
    ))
}

fn lost_wakeup(scene: &Scene, would_get_on: impl Fn(ThreadIx) -> bool) -> Option<Diagnosis> {
    scene
        .threads
        .iter()
        .enumerate()
        .find_map(|(sleeper, actor)| {
            let State::Asleep(sleep) = actor.state else {
                return None;
            };
            let how =
                missed(scene, sleeper, &sleep.during).filter(|_| sleep.may_wake_spuriously)?;
            let summary = || format!("{}, {how}", waiting(scene, sleeper));
            would_get_on(sleeper).then(|| (FailureKind::LostWakeup, summary()))
        })
}

/// How the sleeper came to miss its wakeup. `None` if nothing suggests that one was due.
fn missed(scene: &Scene, sleeper: ThreadIx, wait: &Op) -> Option<String> {
    let ops = scene.log.iter().filter_map(|entry| match &entry.deed {
        Deed::Op(op, action) => Some((entry.thread, op, *action)),
        _ => None,
    });
    let woke = |(thread, op, _): &(ThreadIx, &Op, Action)| {
        *thread == sleeper && matches!(op.verb, Verb::Relock | Verb::Resume)
    };
    let mut since_waking = ops.clone().rev().take_while(|step| !woke(step));
    let notify = since_waking.find(|(_, op, _)| {
        matches!(op.verb, Verb::NotifyOne | Verb::NotifyAll) && op.object == wait.object
    });
    match notify {
        Some((_, _, Action::Wake(other))) => Some(format!(
            "whose notification went to {} instead",
            scene.thread(other)
        )),
        Some((_, op, _)) if op.verb == Verb::NotifyOne => {
            Some("which was notified while nobody waited".into())
        }
        Some(_) => Some(format!(
            "which was notified before {} waited",
            scene.thread(sleeper)
        )),
        // Once main has gone, a thread that nobody tried to wake is better called a leak.
        None if has_returned(scene) => None,
        None => {
            let others_acted = ops.clone().any(|(thread, ..)| thread != sleeper);
            others_acted.then(|| "though what it waits for has happened: nobody woke it".into())
        }
    }
}

fn stuck(scene: &Scene) -> Diagnosis {
    if has_returned(scene) {
        (
            FailureKind::ThreadLeak,
            format!("main has returned, but {}", blocked(scene)),
        )
    } else {
        (
            FailureKind::Deadlock,
            format!("no thread can move: {}", blocked(scene)),
        )
    }
}

fn has_returned(scene: &Scene) -> bool {
    matches!(scene.threads[MAIN].state, State::Finished)
}

fn blocked(scene: &Scene) -> String {
    let unfinished = |&thread: &ThreadIx| !matches!(scene.threads[thread].state, State::Finished);
    let all: Vec<_> = (0..scene.threads.len())
        .filter(unfinished)
        .map(|t| waiting(scene, t))
        .collect();
    all.join("; ")
}

/// For example "main waits for `left`, which worker-0 holds".
fn waiting(scene: &Scene, thread: ThreadIx) -> String {
    let actor = &scene.threads[thread];
    format!("{} {}", actor.name, plight(scene, thread, actor))
}

pub(super) fn plight(scene: &Scene, thread: ThreadIx, actor: &Actor) -> String {
    let op = match actor.state {
        State::Pending(op) | State::Spinning(op) => op,
        State::Asleep(sleep) => return doing(scene, &sleep.during),
        State::Running | State::Finished => return "has ended".into(),
    };
    let holder = |&other: &ThreadIx| {
        if other == thread {
            "itself"
        } else {
            scene.thread(other)
        }
    };
    let holders: Vec<_> = actor.waits_for.iter().map(holder).collect();
    let blame = match op.verb {
        Verb::ReadLock => format!(", behind {}", holders.join(" and ")),
        Verb::Lock | Verb::Relock | Verb::WriteLock | Verb::Initialise => {
            format!(", held by {}", holders.join(" and "))
        }
        Verb::Join if scene.kind(&op) == Some(Kind::Scope) && holders.is_empty() => {
            ", for a handle that was never dropped".into()
        }
        Verb::Join if scene.kind(&op) == Some(Kind::Scope) => {
            format!(", for {}", holders.join(" and "))
        }
        _ => String::new(),
    };
    doing(scene, &op) + &blame
}

fn doing(scene: &Scene, op: &Op) -> String {
    let object = scene.object(op.object);
    match op.verb {
        Verb::Wait => format!("sleeps on {object}"),
        Verb::Park => "is parked".into(),
        Verb::Sleep => "sleeps for ever".into(),
        Verb::Arrive => format!("waits at {object} for more threads"),
        Verb::Await => format!("waits for {object} to be initialised"),
        Verb::Join if scene.kind(op) == Some(Kind::Scope) => "waits at the end of its scope".into(),
        Verb::Join => format!("waits to join {object}"),
        Verb::Receive => format!("waits to receive from {object}"),
        Verb::Send => format!("waits to send to {object}"),
        _ => format!("waits for {object}"),
    }
}
