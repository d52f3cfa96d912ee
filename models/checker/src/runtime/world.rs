//! The books of one execution: what each thread is about to do, and the state of each object.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use super::identity::Registry;
use super::lens::{Lens, Refinement};
use super::log::{Deed, Entry};
use super::memory::{Effect, ObjectMemory, ThreadMemory};
use super::op::{
    Access, Action, Event, Footprint, Gates, Mode, Move, ObjectIx, Op, Site, ThreadIx, Verb, gate,
    mix,
};
use super::panics::Panic;
use super::sights::Sights;
use super::spin::Spins;
use super::twins::Twins;
use crate::report::Reason;
use crate::settings::{Faults, Settings};

pub(crate) struct World {
    pub(crate) settings: Arc<Settings>,
    pub(crate) lens: Lens,
    pub(crate) threads: Vec<Thread>,
    pub(crate) objects: Vec<Object>,
    pub(crate) registry: Registry,
    /// The thread whose code is running, or ran last.
    pub(crate) current: ThreadIx,
    /// The last thread to make an ordinary move. Leaving it while it can go on is a preemption.
    pub(crate) on_core: ThreadIx,
    pub(crate) now: Duration,
    /// No ordinary move has been made since time last passed.
    pub(crate) just_ticked: bool,
    pub(crate) faults_left: Faults,
    pub(crate) steps: usize,
    /// The last step that changed a value, passed a message, or woke or started a thread.
    pub(crate) last_progress: usize,
    pub(crate) spins: Spins,
    pub(crate) twins: Twins,
    pub(crate) event: Event,
    pub(crate) ending: Option<Ending>,
    pub(crate) labels: Vec<String>,
    /// The model has called [`abandon_threads`](crate::abandon_threads).
    pub(crate) abandons_threads: bool,
    /// The notifies that found no sleeper, since the model last asked.
    pub(crate) wasted_notifies: Vec<Site>,
    /// The bodies of threads that the current step has spawned.
    pub(crate) unborn: Vec<Box<dyn FnOnce()>>,
    /// Kept only while a schedule is replayed for its trace.
    pub(crate) log: Option<Vec<Entry>>,
    pub(crate) sights: Sights,
    /// Kept only under weak memory, for loom to repeat on its own atomics.
    pub(crate) effects: Option<Vec<Effect>>,
}

pub(crate) struct Thread {
    pub(crate) name: Option<Arc<str>>,
    /// Identifies the thread by its ancestry, which unlike its number is the same in every schedule.
    pub(crate) lineage: u64,
    pub(crate) children: u64,
    pub(crate) state: State,
    pub(crate) woke: Woke,
    /// What `join` waits on.
    pub(crate) life: ObjectIx,
    /// What `park` sleeps on. Its `count` is the token.
    pub(crate) parker: ObjectIx,
    /// The `OnceLock` whose initialiser it is running, or was spawned by.
    pub(crate) serves: Option<ObjectIx>,
    pub(crate) locks_held: usize,
    /// Where the `Arc`s were made that it is dropping without a step, outermost first.
    pub(crate) unwatched_drops: SmallVec<[Site; 2]>,
    pub(crate) last_zero_wait: Option<Duration>,
    pub(crate) unwinding: bool,
    pub(crate) last_panic: Option<Panic>,
    /// It ended by a panic that no `join` has collected.
    pub(crate) died_unnoticed: bool,
    /// Thread-locals by the address of their key; `None` once destroyed.
    pub(crate) locals: Vec<(usize, Option<Rc<dyn Any>>)>,
    pub(crate) memory: ThreadMemory,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum State {
    Running,
    Pending(Op),
    Asleep(Sleep),
    /// Held back at the top of a spin loop until nobody else can move.
    Spinning(Op),
    Finished,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sleep {
    /// The operation that fell asleep, on its own object.
    pub(crate) during: Op,
    pub(crate) deadline: Option<Duration>,
    pub(crate) may_wake_spuriously: bool,
    /// What the thread does first when it wakes.
    pub(crate) then: Op,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Woke {
    Notified,
    TimedOut,
    Spuriously,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Builtin,
    Mutex,
    RwLock,
    Condvar,
    Once,
    Barrier,
    Scope,
    Atomic,
    Cell,
    Arc,
    Channel,
    Thread(ThreadIx),
}

impl Kind {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Builtin => "clock",
            Self::Mutex => "Mutex",
            Self::RwLock => "RwLock",
            Self::Condvar => "Condvar",
            Self::Once => "once-cell",
            Self::Barrier => "Barrier",
            Self::Scope => "scope",
            Self::Atomic => "atomic",
            Self::Cell => "UnsafeCell",
            Self::Arc => "Arc",
            Self::Channel => "channel",
            Self::Thread(_) => "thread",
        }
    }
}

pub(crate) struct Object {
    pub(crate) kind: Kind,
    pub(crate) gates: Gates,
    pub(crate) holders: SmallVec<[ThreadIx; 2]>,
    /// The owners of an `Arc`, the writers queued at an `RwLock`, a park token, or the address of a
    /// `OnceLock`'s value.
    pub(crate) count: usize,
    pub(crate) memory: ObjectMemory,
}

#[derive(Clone, Debug)]
pub(crate) enum Ending {
    /// Nobody can move. The threads may have finished, or be stuck.
    Quiet,
    Panicked(ThreadIx, Panic),
    /// The thread made this call, which ends a real process.
    Exited(ThreadIx, String, Site),
    Race {
        cell: ObjectIx,
        earlier: (ThreadIx, Site),
        later: (ThreadIx, Site),
    },
    OutOfSteps,
    Needs(Refinement),
    Refused(Reason),
}

impl World {
    pub(crate) fn new(settings: Arc<Settings>, lens: Lens, faults: Faults) -> Self {
        let mut world = Self {
            effects: settings.is_weak().then(Vec::new),
            settings,
            lens,
            threads: Vec::with_capacity(5),
            objects: Vec::with_capacity(32),
            registry: Registry::new(),
            current: 0,
            on_core: 0,
            now: Duration::ZERO,
            just_ticked: false,
            faults_left: faults,
            steps: 0,
            last_progress: 0,
            spins: Spins::default(),
            twins: Twins::default(),
            event: Event::new(Move::TICK, Footprint::new(), gate::NONE),
            ending: None,
            labels: Vec::new(),
            abandons_threads: false,
            wasted_notifies: Vec::new(),
            unborn: Vec::new(),
            log: None,
            sights: Sights::default(),
        };
        // `CLOCK` and `FENCES`.
        world.add_object(Kind::Builtin);
        world.add_object(Kind::Builtin);
        world
    }

    pub(crate) fn add_object(&mut self, kind: Kind) -> ObjectIx {
        let gates = match kind {
            Kind::Mutex | Kind::RwLock | Kind::Once => gate::FREE | gate::READABLE,
            _ => gate::NONE,
        };
        let memory = ObjectMemory::default();
        self.objects.push(Object {
            kind,
            gates,
            holders: SmallVec::new(),
            count: 0,
            memory,
        });
        self.objects.len() - 1
    }

    /// Adds the main thread, or a child of the current one. It starts when this step is over.
    pub(crate) fn add_thread(&mut self, name: Option<Arc<str>>) -> ThreadIx {
        let index = self.threads.len();
        let (lineage, memory) = match self.threads.get_mut(self.current) {
            Some(parent) => {
                parent.children += 1;
                (
                    mix(parent.lineage, parent.children),
                    parent.memory.fork(self.current, index),
                )
            }
            None => (0, ThreadMemory::first()),
        };
        let life = self.add_object(Kind::Thread(index));
        let parker = self.add_object(Kind::Thread(index));
        self.threads.push(Thread {
            name,
            lineage,
            children: 0,
            state: State::Running,
            woke: Woke::Notified,
            life,
            parker,
            serves: self
                .threads
                .get(self.current)
                .and_then(|parent| parent.serves),
            locks_held: 0,
            unwatched_drops: SmallVec::new(),
            last_zero_wait: None,
            unwinding: false,
            last_panic: None,
            died_unnoticed: false,
            locals: Vec::new(),
            memory,
        });
        self.event.enabled.push(index);
        self.progress();
        index
    }

    pub(crate) fn me(&mut self) -> &mut Thread {
        &mut self.threads[self.current]
    }

    pub(crate) fn name_of(&self, thread: ThreadIx) -> String {
        match &self.threads[thread].name {
            Some(name) => name.to_string(),
            None => format!("thread-{thread}"),
        }
    }

    pub(crate) fn progress(&mut self) {
        self.last_progress = self.steps;
    }

    /// The first ending stands: what follows it is only its wreckage.
    pub(crate) fn end(&mut self, ending: Ending) {
        self.ending.get_or_insert(ending);
    }

    pub(crate) fn sleepers(&self) -> impl Iterator<Item = (ThreadIx, &Sleep)> {
        self.threads
            .iter()
            .enumerate()
            .filter_map(|(index, thread)| match &thread.state {
                State::Asleep(sleep) => Some((index, sleep)),
                _ => None,
            })
    }

    pub(crate) fn sleepers_on(&self, object: ObjectIx) -> impl Iterator<Item = (ThreadIx, &Sleep)> {
        self.sleepers()
            .filter(move |(_, sleep)| sleep.during.object == Some(object))
    }

    pub(crate) fn wake(&mut self, sleeper: ThreadIx, woke: Woke) {
        let thread = &mut self.threads[sleeper];
        if let State::Asleep(sleep) = thread.state {
            thread.state = State::Pending(sleep.then);
            thread.woke = woke;
        }
        if woke == Woke::Notified {
            self.event.enabled.push(sleeper);
            self.progress();
        }
    }

    pub(crate) fn wake_all(&mut self, object: ObjectIx) {
        let sleepers: SmallVec<[_; 4]> = self.sleepers_on(object).map(|(index, _)| index).collect();
        for sleeper in sleepers {
            self.wake(sleeper, Woke::Notified);
        }
    }

    /// When a wait of `timeout` that starts now is over. `None` is never.
    pub(crate) fn deadline_after(&mut self, timeout: Duration) -> Option<Duration> {
        let now = self.now;
        // A real clock moves on by itself, so a loop of empty waits must not be able to stop ours.
        let repeats = timeout.is_zero() && self.me().last_zero_wait.replace(now) == Some(now);
        let timeout = if repeats {
            Duration::from_nanos(1)
        } else {
            timeout
        };
        crate::time::later(now, timeout)
    }

    pub(crate) fn take_lock(&mut self, lock: ObjectIx, gates: Gates) {
        let object = &mut self.objects[lock];
        object.holders.push(self.current);
        object.gates = gates;
        self.me().locks_held += 1;
        self.acquire(lock);
    }

    pub(crate) fn give_up_lock(&mut self, lock: ObjectIx) {
        let object = &mut self.objects[lock];
        if let Some(position) = object
            .holders
            .iter()
            .position(|&holder| holder == self.current)
        {
            object.holders.remove(position);
        }
        if object.holders.is_empty() {
            let writers_queue = object.count > 0;
            object.gates = gate::FREE
                | if writers_queue {
                    gate::NONE
                } else {
                    gate::READABLE
                };
        }
        self.me().locks_held -= 1;
        self.release(lock);
    }

    /// Makes an unlock part of the current step.
    pub(crate) fn fold_unlock(&mut self, unlock: Op, lock: ObjectIx) {
        self.twins_see_deed();
        self.event.footprint.push(Access {
            object: lock,
            mode: Mode::Folded,
            gates: gate::NONE,
        });
        self.record(Deed::Op(unlock, Action::Step));
    }

    /// Whether main has returned, and does not care what becomes of the other threads.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.abandons_threads && matches!(self.threads[0].state, State::Finished)
    }

    /// Whether every thread has finished, or is an idle worker of something that lives in a static.
    pub(crate) fn all_finished(&self) -> bool {
        self.threads.iter().all(|thread| {
            let is_idle = match thread.state {
                State::Finished => return true,
                State::Pending(op) => op.verb == Verb::Receive,
                State::Asleep(_) => true,
                State::Running | State::Spinning(_) => false,
            };
            is_idle
                && thread
                    .serves
                    .is_some_and(|cell| self.is_filled_static(cell))
        })
    }
}
