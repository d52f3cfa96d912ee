//! Turns the log into a trace: words for each step, with what a reader does not need folded away.

use super::scene::Scene;
use crate::report::{Row, Tone, Trace, counted};
use crate::runtime::{Action, Deed, Ending, Entry, Kind, Op, State, ThreadIx, Verb};
use crate::sources::Place;

/// A longer trace keeps only its start and its end.
const MAX_ROWS: usize = 150;
const ROWS_KEPT_AT_START: usize = 40;
const MAX_MESSAGE_CHARS: usize = 60;
/// The step of a row that tells of what never happens.
const AT_THE_END: usize = usize::MAX;

pub(super) fn trace(scene: &Scene) -> Trace {
    let shown: Vec<&Entry> = scene
        .log
        .iter()
        .filter(|entry| is_shown(scene, entry))
        .collect();
    let mut rows = Vec::new();
    let mut rest = &shown[..];
    while let [entry, after @ ..] = rest {
        rest = after;
        if let Some((op, notes)) = uninterrupted_hold(entry, after) {
            rows.extend(notes.iter().map(|note| row(scene, note)));
            if notes.is_empty() {
                let text = format!("lock and unlock {}", scene.object(op.object));
                rows.push(Row {
                    text,
                    ..row(scene, entry)
                });
            }
            rest = &after[notes.len() + 1..];
        } else if let (Some(wait), Some(relock)) = (as_op(entry), after.first())
            && is_awakening(entry)
            && relock.thread == entry.thread
            && as_op(relock).is_some_and(|op| op.verb == Verb::Relock)
        {
            let mut woken = row(scene, entry);
            woken.text += &format!(", relocks {}", scene.object(wait.releases));
            rows.push(woken);
            rest = &after[1..];
        } else {
            rows.push(row(scene, entry));
        }
    }
    if scene.is_at_rest() {
        mark_the_stuck(scene, &mut rows);
    } else if matches!(scene.ending, Some(Ending::OutOfSteps)) {
        let text = "... and so on, for ever".into();
        rows.push(aside(AT_THE_END, text, Tone::Trouble));
    }
    if rows.len() > MAX_ROWS {
        let cut = rows.len() - MAX_ROWS + 1;
        let gap = aside(
            rows[ROWS_KEPT_AT_START].step,
            format!("... {} ...", counted(cut as u64, "row")),
            Tone::Plain,
        );
        rows.splice(ROWS_KEPT_AT_START..ROWS_KEPT_AT_START + cut, [gap]);
    }
    Trace {
        threads: scene
            .threads
            .iter()
            .map(|actor| actor.name.clone())
            .collect(),
        rows,
        frames: Vec::new(),
    }
}

fn as_op(entry: &Entry) -> Option<&Op> {
    if let Deed::Op(op, _) = &entry.deed {
        Some(op)
    } else {
        None
    }
}

fn is_awakening(entry: &Entry) -> bool {
    matches!(
        entry.deed,
        Deed::Op(_, Action::Spurious | Action::Timeout | Action::EarlyTimeout)
    )
}

fn is_shown(scene: &Scene, entry: &Entry) -> bool {
    match &entry.deed {
        Deed::Op(op, _) => match op.verb {
            Verb::CloneArc | Verb::DropArc | Verb::Detach | Verb::Resume | Verb::Now => false,
            // The row for its exit says the same.
            Verb::Leave => false,
            // Only the last sender's going matters, and only to a receiver that is still there.
            Verb::Disconnect => entry.result.is_some() && is_used_later(scene, entry, op),
            _ => true,
        },
        Deed::Tick(passed) => !passed.is_zero(),
        _ => true,
    }
}

fn is_used_later(scene: &Scene, entry: &Entry, disconnect: &Op) -> bool {
    let later = scene
        .log
        .iter()
        .skip_while(|other| !std::ptr::eq(*other, entry));
    later
        .filter_map(as_op)
        .any(|op| op.object == disconnect.object && op.verb != Verb::Disconnect)
}

/// If a thread locks a mutex, makes only notes and unlocks it, the lock tells the reader nothing.
fn uninterrupted_hold<'a>(
    entry: &'a Entry,
    after: &'a [&'a Entry],
) -> Option<(&'a Op, &'a [&'a Entry])> {
    let lock = as_op(entry).filter(|op| op.verb == Verb::Lock)?;
    let is_own_note =
        |next: &&Entry| next.thread == entry.thread && matches!(next.deed, Deed::Note(..));
    let notes = after.iter().take_while(|next| is_own_note(next)).count();
    let unlock = after.get(notes).and_then(|next| as_op(next))?;
    (unlock.verb == Verb::Unlock && unlock.object == lock.object).then(|| (lock, &after[..notes]))
}

fn aside(step: usize, text: String, tone: Tone) -> Row {
    Row {
        step,
        thread: None,
        text,
        location: None,
        tone,
    }
}

fn row(scene: &Scene, entry: &Entry) -> Row {
    let (text, place, tone) = match &entry.deed {
        Deed::Tick(passed) => {
            return aside(
                entry.step,
                format!("... nobody can move; the clock goes on {passed:?} ..."),
                Tone::Plain,
            );
        }
        Deed::Note(text, site) => (text.clone(), Some(Place::from(*site)), Tone::Story),
        Deed::Panic(panic) => (
            format!("panics: {}", gist(&panic.message)),
            panic.place.clone(),
            Tone::Trouble,
        ),
        Deed::Touch { op, writes } => {
            let verb = if *writes { "write" } else { "read" };
            (
                format!("{verb} {}", scene.object(op.object)),
                Some(op.site.into()),
                Tone::Plain,
            )
        }
        Deed::Op(op, action) => {
            let tone = if action.fault().is_some() {
                Tone::Trouble
            } else {
                Tone::Plain
            };
            let text = describe(scene, entry.thread, op, *action, entry.result.as_deref());
            (text, has_line(op).then(|| op.site.into()), tone)
        }
    };
    Row {
        step: entry.step,
        thread: Some(entry.thread),
        text,
        location: place.map(|p| p.to_string()),
        tone,
    }
}

/// A destructor does not know its line.
pub(super) fn has_line(op: &Op) -> bool {
    use Verb::{Detach, Disconnect, DropArc, Exit, Unlock};
    !matches!(op.verb, Unlock | Exit | Disconnect | Detach | DropArc)
}

/// What a move will do, for a player who has yet to make it.
pub(super) fn intention(scene: &Scene, thread: ThreadIx, op: &Op, action: Action) -> String {
    let object = scene.object(op.object);
    match (op.verb, action) {
        (_, Action::Spurious) => "wake spuriously".into(),
        (Verb::Sleep, Action::Timeout) => "wake from its sleep".into(),
        (_, Action::Timeout) => "time out".into(),
        (_, Action::EarlyTimeout) => "time out, while the others are slow".into(),
        (_, Action::FailSpawn) => "spawn, and be refused".into(),
        (_, Action::FailExchange) => format!("update {object}, and fail spuriously"),
        (_, Action::Wake(woken)) => format!("notify_one {object}, waking {}", scene.thread(woken)),
        (Verb::Relock, _) => format!("relock {object}"),
        (Verb::Exit, _) => if thread == 0 { "return" } else { "exit" }.into(),
        (Verb::CloneArc, _) => "clone an `Arc`".into(),
        (Verb::DropArc, _) => "drop an `Arc`".into(),
        (Verb::Disconnect, _) => "drop its end of a channel".into(),
        _ => describe(scene, thread, op, action, None).trim_end().into(),
    }
}

/// The start of a panic's message. The summary above the trace has all of it.
pub(super) fn gist(message: &str) -> String {
    let mut gist: String = message
        .chars()
        .take_while(|&c| c != '\n')
        .take(MAX_MESSAGE_CHARS)
        .collect();
    if gist.len() < message.len() {
        gist += "...";
    }
    gist
}

fn describe(
    scene: &Scene,
    thread: ThreadIx,
    op: &Op,
    action: Action,
    result: Option<&str>,
) -> String {
    let object = scene.object(op.object);
    let text = match (op.verb, action) {
        (_, Action::Spurious) => "wakes spuriously".into(),
        (Verb::Sleep, Action::Timeout | Action::EarlyTimeout) => "wakes from its sleep".into(),
        (_, Action::Timeout | Action::EarlyTimeout) => "times out".into(),
        (Verb::Choose(_), Action::Pick(answer)) => format!("choose {answer}"),
        (Verb::Spawn, Action::Step) => return format!("spawn {}", result.unwrap_or_default()),
        (Verb::Sleep | Verb::Fence, _) => {
            return format!("{} {}", op.verb.word(), result.unwrap_or_default());
        }
        (Verb::Exit, _) if scene.threads[thread].died_unnoticed => "dies".into(),
        (Verb::Exit, _) => if thread == 0 { "returns" } else { "exits" }.into(),
        (Verb::Relock, _) => format!("wakes, relocks {object}"),
        (Verb::Wait, _) if op.reads_clock => format!("timed wait {object}"),
        (Verb::Park, _) => "park".into(),
        (Verb::Inspect, _) if matches!(scene.kind(op), Some(Kind::Thread(_))) => {
            format!("ask if {object} has ended")
        }
        (Verb::Inspect, _) if scene.kind(op) == Some(Kind::Once) => {
            format!("ask if {object} is initialised")
        }
        (Verb::Unlock, _) if scene.kind(op) == Some(Kind::Once) => {
            let verb = if result.is_some() {
                "fail to initialise"
            } else {
                "finish initialising"
            };
            return format!("{verb} {object}");
        }
        (Verb::Join, _) if scene.kind(op) == Some(Kind::Scope) => {
            "wait for its scope's threads".into()
        }
        (verb, _) => format!("{} {object}", verb.word()).trim_end().into(),
    };
    result.map_or(text.clone(), |result| format!("{text}: {result}"))
}

/// Shows where each unfinished thread will stay.
fn mark_the_stuck(scene: &Scene, rows: &mut Vec<Row>) {
    for (thread, actor) in scene.threads.iter().enumerate() {
        // A blocked operation was never made, so it has no row yet.
        if let State::Pending(op) = actor.state {
            let entry = Entry {
                thread,
                step: AT_THE_END,
                deed: Deed::Op(op, Action::Step),
                result: None,
            };
            rows.push(row(scene, &entry));
        }
        if !matches!(actor.state, State::Finished)
            && let Some(last) = rows.iter_mut().rfind(|row| row.thread == Some(thread))
        {
            last.text += ", for ever";
            last.tone = Tone::Trouble;
        }
    }
}
