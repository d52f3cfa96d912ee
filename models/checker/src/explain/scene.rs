//! A recorded execution as far as it has got, copied out of the books, with a name for everything in it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::runtime::panics::Panic;
use crate::runtime::{
    AtomicSight, Deed, Ending, Entry, Kind, ObjectIx, Op, QueueSight, Site, State, ThreadIx, Verb,
    World,
};
use crate::search::{Footstep, top_of_loop};
use crate::settings::Settings;

pub(crate) struct Scene {
    pub(super) settings: Arc<Settings>,
    pub(super) threads: Vec<Actor>,
    pub(super) log: Vec<Entry>,
    pub(super) ending: Option<Ending>,
    /// Where a livelock goes round.
    pub(super) busy_loop: Option<(ThreadIx, Site)>,
    /// The queues' names.
    pub(super) queues: Vec<String>,
    pub(super) atomics: Vec<AtomicSight>,
    kinds: Vec<Kind>,
    names: BTreeMap<ObjectIx, String>,
}

pub(super) struct Actor {
    pub(super) name: String,
    pub(super) state: State,
    pub(super) can_move: bool,
    /// The threads that must move before its pending operation can, as far as that is known.
    pub(super) waits_for: Vec<ThreadIx>,
    pub(super) unwinding: bool,
    pub(super) died_unnoticed: bool,
    pub(super) last_panic: Option<Panic>,
}

impl Actor {
    pub(super) fn all(world: &World) -> Vec<Self> {
        let actor = |index: ThreadIx| {
            let thread = &world.threads[index];
            Self {
                name: world.name_of(index),
                state: thread.state,
                can_move: world.can_move(index),
                waits_for: waits_for(world, index),
                unwinding: thread.unwinding,
                died_unnoticed: thread.died_unnoticed,
                last_panic: thread.last_panic.clone(),
            }
        };
        (0..world.threads.len()).map(actor).collect()
    }
}

impl Scene {
    pub(crate) fn new(world: &World, trail: &[Footstep]) -> Self {
        let log = world.log.clone().unwrap_or_default();
        let name_queue = |queue: &QueueSight| world.settings.sources.receiver_at(queue.site);
        let queues = world.sights.queues.iter().map(name_queue);
        Self {
            settings: world.settings.clone(),
            threads: Actor::all(world),
            queues: tell_apart(queues.map(|name| name.unwrap_or("queue".into()))).collect(),
            atomics: world.sights.atomics.clone(),
            names: name_objects(world, &log),
            log,
            ending: world.ending.clone(),
            busy_loop: top_of_loop(&trail[trail.len() / 2..]),
            kinds: world.objects.iter().map(|object| object.kind).collect(),
        }
    }

    pub(super) fn thread(&self, thread: ThreadIx) -> &str {
        &self.threads[thread].name
    }

    pub(super) fn kind(&self, op: &Op) -> Option<Kind> {
        op.object.map(|object| self.kinds[object])
    }

    /// What to call an object: its name in backticks, or the name of the thread that it stands for.
    pub(super) fn object(&self, object: Option<ObjectIx>) -> &str {
        match object.map(|object| (object, self.kinds[object])) {
            Some((_, Kind::Thread(thread))) => self.thread(thread),
            Some((object, _)) => self.names.get(&object).map_or("", String::as_str),
            None => "",
        }
    }

    pub(super) fn named_objects(&self) -> impl Iterator<Item = (ObjectIx, Kind)> {
        self.names
            .keys()
            .map(|&object| (object, self.kinds[object]))
    }

    /// Whether threads are blocked for good, rather than cut off by another failure.
    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.ending, Some(Ending::Quiet))
    }
}

fn waits_for(world: &World, thread: ThreadIx) -> Vec<ThreadIx> {
    let State::Pending(Op {
        verb,
        object: Some(object),
        ..
    }) = world.threads[thread].state
    else {
        return Vec::new();
    };
    if world.can_move(thread) {
        return Vec::new();
    }
    if let Kind::Thread(joined) = world.objects[object].kind {
        return vec![joined];
    }
    let queues_to_write = |other: &ThreadIx| {
        let state = world.threads[*other].state;
        matches!(state, State::Pending(op) if op.verb == Verb::WriteLock && op.object == Some(object))
    };
    let writers: Vec<_> = (0..world.threads.len()).filter(queues_to_write).collect();
    if verb == Verb::ReadLock && !writers.is_empty() {
        writers
    } else {
        world.objects[object].holders.to_vec()
    }
}

/// Names each object after the first line that uses it by name.
fn name_objects(world: &World, log: &[Entry]) -> BTreeMap<ObjectIx, String> {
    let done = log.iter().filter_map(|entry| match &entry.deed {
        Deed::Op(op, _) | Deed::Touch { op, .. } => Some(op),
        _ => None,
    });
    let pending = world
        .threads
        .iter()
        .filter_map(|thread| match &thread.state {
            State::Pending(op) => Some(op),
            _ => None,
        });
    let mut found: BTreeMap<ObjectIx, Option<String>> = BTreeMap::new();
    for op in done.chain(pending) {
        let Some(object) = op.object else { continue };
        // These point at another operation's line, or never reach a trace.
        if matches!(op.verb, Verb::Relock | Verb::CloneArc | Verb::DropArc)
            || matches!(
                world.objects[object].kind,
                Kind::Thread(_) | Kind::Scope | Kind::Builtin
            )
        {
            continue;
        }
        let name = found.entry(object).or_default();
        if name.is_none() {
            let sources = &world.settings.sources;
            // A `LazyLock` is dereferenced, with no method to be the receiver of.
            let lazy = || (op.verb == Verb::Initialise).then(|| sources.static_at(op.site))?;
            *name = sources.receiver_at(op.site).or_else(lazy);
        }
    }
    let word = |object: ObjectIx| world.objects[object].kind.word().to_owned();
    let names = (found.iter()).map(|(&object, name)| name.clone().unwrap_or_else(|| word(object)));
    found.keys().copied().zip(tell_apart(names)).collect()
}

/// Puts each name in backticks, and numbers those that an earlier one has taken.
fn tell_apart(names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    names.map(move |name| {
        let count = namesakes.entry(name.clone()).or_default();
        *count += 1;
        match *count {
            1 => format!("`{name}`"),
            count => format!("`{name}`#{count}"),
        }
    })
}
