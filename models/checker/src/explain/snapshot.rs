//! The books at one step, and the [`Position`] that a reader sees of them.
//!
//! A snapshot has no names. It takes them from a later [`Scene`], so that every frame of a trace
//! lists the same things under the same names.

use std::time::Duration;

use super::scene::{Actor, Scene};
use super::{diagnosis, rows};
use crate::play::{Frame, Position, Shared, SharedKind, Status, ThreadState};
use crate::report::Row;
use crate::runtime::{Action, Ending, Kind, ObjectIx, Op, State, ThreadIx, World};
use crate::sources::Place;

pub(crate) struct Snapshot {
    threads: Vec<Actor>,
    holds: Vec<(ThreadIx, ObjectIx)>,
    values: Vec<(ObjectIx, u64)>,
    queues: Vec<Vec<String>>,
    clock: Duration,
    /// The thread whose panic has ended the execution.
    culprit: Option<ThreadIx>,
}

impl Snapshot {
    pub(crate) fn new(world: &mut World) -> Self {
        let objects = world.objects.iter().enumerate();
        let locks = objects.filter(|(_, object)| matches!(object.kind, Kind::Mutex | Kind::RwLock));
        let holds = locks.flat_map(|(index, lock)| lock.holders.iter().map(move |&by| (by, index)));
        let queues = world.sights.queues.iter();
        Self {
            threads: Actor::all(world),
            holds: holds.collect(),
            queues: queues.map(|queue| queue.labels.clone()).collect(),
            values: (world.sights.atomics.clone().iter())
                .map(|atomic| (atomic.object, world.latest(atomic.object, atomic.initial)))
                .collect(),
            clock: world.now,
            culprit: match world.ending {
                Some(Ending::Panicked(thread, _)) => Some(thread),
                _ => None,
            },
        }
    }

    pub(crate) fn position(&self, scene: &Scene) -> Position {
        let queues = scene.queues.iter().enumerate().map(|(place, name)| Shared {
            kind: SharedKind::Queue,
            name: name.clone(),
            items: self.queues.get(place).cloned().unwrap_or_default(),
        });
        let objects = (scene.named_objects()).filter_map(|(at, kind)| self.object(scene, at, kind));
        let mut shared: Vec<_> = queues.chain(objects).collect();
        shared.sort_by_key(|shared| shared.kind);
        let threads = (0..self.threads.len()).map(|thread| self.thread(scene, thread));
        Position {
            threads: threads.collect(),
            shared,
            clock: self.clock,
        }
    }

    fn object(&self, scene: &Scene, object: ObjectIx, kind: Kind) -> Option<Shared> {
        let (kind, items) = match kind {
            Kind::Mutex | Kind::RwLock => {
                let holds = self.holds.iter().filter(|hold| hold.1 == object);
                let holders = holds.map(|hold| scene.thread(hold.0).to_owned());
                (SharedKind::Lock, holders.collect())
            }
            Kind::Condvar => {
                let sleeps_on_it = |actor: &&Actor| matches!(actor.state, State::Asleep(sleep) if sleep.during.object == Some(object));
                let sleepers = self.threads.iter().filter(sleeps_on_it);
                let sleepers = sleepers.map(|actor| actor.name.clone());
                (SharedKind::Condvar, sleepers.collect())
            }
            Kind::Atomic => {
                let atomic = scene.atomics.iter().find(|known| known.object == object)?;
                let value = self.values.iter().find(|value| value.0 == object);
                let bits = value.map_or(atomic.initial, |value| value.1);
                (SharedKind::Atomic, vec![(atomic.show)(bits)])
            }
            _ => return None,
        };
        let name = scene.object(Some(object)).to_owned();
        Some(Shared { kind, name, items })
    }

    fn thread(&self, scene: &Scene, thread: ThreadIx) -> ThreadState {
        let actor = &self.threads[thread];
        let line_of = |op: Op| rows::has_line(&op).then(|| Place::from(op.site));
        let has_panicked = actor.died_unnoticed || self.culprit == Some(thread);
        let (status, doing, place) = match (actor.state, &actor.last_panic) {
            (_, Some(panic)) if has_panicked => {
                let doing = format!("panics: {}", rows::gist(&panic.message));
                (Status::Panicked, doing, panic.place.clone())
            }
            (State::Pending(op), Some(panic)) if actor.unwinding && actor.can_move => {
                let next = rows::intention(scene, thread, &op, Action::Step);
                let doing = format!("unwinds from a panic; next: {next}");
                (Status::Ready, doing, line_of(op).or(panic.place.clone()))
            }
            (State::Pending(op), _) if actor.can_move => {
                let next = rows::intention(scene, thread, &op, Action::Step);
                (Status::Ready, format!("next: {next}"), line_of(op))
            }
            (State::Pending(op), _) => {
                let doing = diagnosis::plight(scene, thread, actor);
                (Status::Blocked, doing, line_of(op))
            }
            (State::Spinning(op), _) => {
                let doing = "spins until another thread acts".into();
                (Status::Blocked, doing, line_of(op))
            }
            (State::Asleep(sleep), _) => {
                let doing = match sleep.deadline {
                    None => diagnosis::plight(scene, thread, actor),
                    Some(at) if sleep.during.object.is_none() => format!("sleeps until {at:?}"),
                    Some(at) => format!("{} until {at:?}", diagnosis::plight(scene, thread, actor)),
                };
                (Status::Asleep, doing, line_of(sleep.during))
            }
            (State::Running, _) => (Status::Ready, "is cut off here".into(), None),
            (State::Finished, _) => (Status::Ended, "has ended".into(), None),
        };
        let holds = self.holds.iter().filter(|hold| hold.0 == thread);
        let holds = holds.map(|hold| scene.object(Some(hold.1)).to_owned());
        ThreadState {
            name: actor.name.clone(),
            status,
            doing,
            line: place.map(|place| scene.settings.sources.line(&place)),
            holds: holds.collect(),
            waits_for: actor.waits_for.clone(),
        }
    }
}

/// A frame for the start, and one for each step that has rows. `film[n]` is from after `n` steps.
pub(super) fn frames(scene: &Scene, rows: &[Row], film: &[Snapshot]) -> Vec<Frame> {
    let step_before = |row: usize| row.checked_sub(1).map_or(0, |row| rows[row].step);
    let stops = (0..rows.len()).filter(|&row| rows[row].step > step_before(row));
    let last = film.len() - 1;
    // Stopping just before the next row takes in the steps that have none.
    let stops = stops.map(|row| (row, last.min(rows[row].step - 1)));
    stops
        .chain([(rows.len(), last)])
        .map(|(rows, step)| Frame {
            rows,
            position: film[step].position(scene),
        })
        .collect()
}
