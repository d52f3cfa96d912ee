//! Lets loom choose the schedules. None of the other searches' reductions is used here.
//!
//! loom reorders only accesses that it sees conflict. So each object has a *door*, a loom `Condvar`
//! that nobody waits on, and a carrier knocks (notifies it) before a move that touches the object.
//! A carrier whose move then proves to be closed parks until it opens.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use loom::sync::Condvar;
use loom::thread::Thread;
use smallvec::SmallVec;

use super::choices::Choices;
use super::weak::{self, Mirror};
use crate::Faults;
use crate::report::Reason;
use crate::runtime::{
    self, Action, CLOCK, Footprint, Move, Moves, ObjectIx, State, ThreadIx, Verb,
};
use crate::search::Session;

/// loom counts a thread's accesses in 16 bits, and a step makes up to six.
const MAX_STEPS: usize = 10_000;
const BRANCHES_PER_STEP: usize = 16;

struct Search {
    session: Session,
    choices: Choices,
    carriers: Vec<Carrier>,
    doors: Vec<Option<Rc<Condvar>>>,
    /// Present under weak memory.
    mirror: Option<Rc<Mirror>>,
}

#[derive(Default)]
struct Carrier {
    parked: Option<Thread>,
    /// It has knocked for its thread's pending operation, and found it closed.
    refused: bool,
    gone: bool,
    /// The spurious wakeup or early timeout that the plan has in store for the current sleep.
    fated: Option<Action>,
}

/// Unwinds out of loom, which has no other way to stop early.
struct Enough;

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}

/// `use_search` must not let loom switch threads.
fn with<R>(use_search: impl FnOnce(&mut Search) -> R) -> R {
    SEARCH.with_borrow_mut(|search| use_search(search.as_mut().expect("a search is under way")))
}

pub(crate) fn search(mut session: Session) -> Session {
    let settings = session.task.settings.clone();
    // Plans keep to the budgets. The books only need to know which faults exist.
    let unlimited = |budget| if budget > 0 { usize::MAX } else { 0 };
    session.task.faults = Faults {
        spurious_wakeups: unlimited(settings.faults.spurious_wakeups),
        early_timeouts: unlimited(settings.faults.early_timeouts),
        spawn_failures: unlimited(settings.faults.spawn_failures),
    };
    if settings
        .max_preemptions
        .is_some_and(|bound| bound > u8::MAX.into())
    {
        session.give_up(unsupported("loom takes a bound of at most 255 preemptions"));
    }
    // Each field is set, since loom would otherwise take it from the environment.
    let mut builder = loom::model::Builder::new();
    builder.max_branches = settings.max_steps.min(MAX_STEPS) * BRANCHES_PER_STEP + weak::OBJECTS;
    builder.preemption_bound = settings.max_preemptions;
    (
        builder.max_duration,
        builder.max_permutations,
        builder.checkpoint_file,
    ) = (None, None, None);
    (builder.location, builder.log) = (false, false);

    SEARCH.set(Some(Search {
        session,
        choices: Choices::new(settings.faults),
        carriers: Vec::new(),
        doors: Vec::new(),
        mirror: None,
    }));
    let ran = catch_unwind(AssertUnwindSafe(|| {
        while with(|search| !search.session.has_stopped()) {
            builder.check(execution);
            if !with(|search| search.choices.next_plan()) {
                break;
            }
        }
    }));
    let session = SEARCH.take().expect("set above").session;
    match ran {
        Err(payload) if !payload.is::<Enough>() => resume_unwind(payload),
        _ => session,
    }
}

fn unsupported(message: &str) -> Reason {
    Reason::Unsupported {
        message: message.into(),
    }
}

fn execution() {
    if !with(|search| search.session.wants_more()) {
        resume_unwind(Box::new(Enough));
    }
    let mirror = with(|search| search.session.task.settings.is_weak())
        .then(Mirror::new)
        .map(Rc::new);
    with(|search| {
        search.mirror = mirror;
        search.doors.clear();
        search.carriers.clear();
        search.carriers.push(Carrier::default());
        search.session.begin();
        search.check_fit();
    });
    carry(0);
}

fn carry(me: ThreadIx) {
    while with(|search| !search.session.is_over()) {
        match runtime::with(|world| world.threads[me].state) {
            State::Finished => break,
            State::Pending(op) => {
                knock(Move {
                    thread: me,
                    action: Action::Step,
                });
                if runtime::with(|world| world.can_move(me)) {
                    step(me, op.verb, op.object);
                } else {
                    with(|search| search.carriers[me].refused = true);
                    park(me);
                }
            }
            State::Asleep(_) => match with(|search| search.awakening(me)) {
                Some(waking) => {
                    knock(waking);
                    // A notify may have come first.
                    if let Some(waking) = with(|search| search.awakening(me)) {
                        make(waking);
                    }
                }
                None => park(me),
            },
            State::Spinning(_) | State::Running => park(me),
        }
    }
    with(|search| {
        search.carriers[me].gone = true;
        search.settle();
        if search.carriers.iter().all(|carrier| carrier.gone) {
            search.choices.end_execution();
        }
    });
}

/// Gives loom the chance to run others first, and tells it what the move touches.
fn knock(intended: Move) {
    let first = with(|search| search.doors_of(intended).into_iter().next());
    let Some((first, door)) = first else { return };
    door.notify_one();
    // No switch may part one knock from the next, or from the move.
    loom::stop_exploring();
    for (object, door) in with(|search| search.doors_of(intended)) {
        if object != first {
            door.notify_one();
        }
    }
    loom::explore();
}

fn step(me: ThreadIx, verb: Verb, object: Option<ObjectIx>) {
    // A spinner's loads see the newest value in the end, as they do on real machines.
    let may_be_stale = runtime::with(|world| world.spins.rounds_of(me) <= runtime::FREE_ROUNDS);
    let action = match (verb, object, with(|search| search.mirror.clone())) {
        (Verb::Load(order), Some(atomic), Some(mirror)) if may_be_stale => {
            Action::Pick(mirror.load(atomic, order))
        }
        _ => with(|search| search.pick(me, Moves::new())),
    };
    make(Move { thread: me, action });
}

fn make(made: Move) {
    let me = made.thread;
    let (mirror, new_threads) = with(|search| {
        if !search.session.is_over() {
            search.session.apply(made);
            search.check_fit();
        }
        if search.session.is_over() {
            return (None, 0..0);
        }
        search.carriers[me].refused = false;
        search.decide_fate(me);
        let threads = runtime::with(|world| world.threads.len());
        let new_threads = search.carriers.len()..threads;
        search.carriers.resize_with(threads, Carrier::default);
        (search.mirror.clone(), new_threads)
    });
    if let Some(mirror) = mirror {
        mirror.repeat(runtime::with(|world| world.effects.replace(Vec::new())).unwrap_or_default());
    }
    for thread in new_threads {
        loom::thread::spawn(move || carry(thread));
    }
    with(Search::rouse);
}

fn park(me: ThreadIx) {
    let parked = with(|search| {
        search.carriers[me].parked = Some(loom::thread::current());
        search.settle();
        search.carriers[me].parked.is_some()
    });
    if parked {
        loom::thread::park();
    }
}

impl Search {
    fn doors_of(&mut self, intended: Move) -> SmallVec<[(ObjectIx, Rc<Condvar>); 3]> {
        let footprint = if self.session.is_over() {
            Footprint::new()
        } else {
            runtime::with(|world| world.footprint(intended))
        };
        // Without early timeouts the clock moves only when every thread has stopped.
        let clock_races = self.session.task.faults.early_timeouts > 0;
        let objects = footprint.iter().map(|access| access.object);
        let door = |object: ObjectIx| {
            self.doors.resize(self.doors.len().max(object + 1), None);
            (object, self.doors[object].get_or_insert_default().clone())
        };
        objects
            .filter(|&object| object != CLOCK || clock_races)
            .map(door)
            .collect()
    }

    /// The plan's choice among `moves` and then the thread's open ones.
    fn pick(&mut self, thread: ThreadIx, mut moves: Moves) -> Action {
        let lineage = runtime::with(|world| {
            world.add_moves_of(thread, &mut moves);
            world.threads[thread].lineage
        });
        moves.dedup();
        let costs: SmallVec<[_; 6]> = moves.iter().map(|open| open.action.fault()).collect();
        moves[self.choices.pick(thread, lineage, &costs)].action
    }

    /// If the thread is asleep, asks the plan whether a fault wakes it before time next passes.
    fn decide_fate(&mut self, thread: ThreadIx) {
        let asleep = runtime::with(|world| matches!(world.threads[thread].state, State::Asleep(_)));
        let in_due_course = Moves::from_elem(
            Move {
                thread,
                action: Action::Timeout,
            },
            1,
        );
        let fate = asleep.then(|| self.pick(thread, in_due_course));
        self.carriers[thread].fated = fate.filter(|action| action.is_optional());
    }

    /// The move by which a sleeper would now wake by itself.
    fn awakening(&self, thread: ThreadIx) -> Option<Move> {
        let (asleep, due) = runtime::with(|world| {
            (
                matches!(world.threads[thread].state, State::Asleep(_)),
                world.can_move(thread),
            )
        });
        let action = match self.carriers[thread].fated {
            Some(Action::Spurious) => Action::Spurious,
            _ if due => Action::Timeout,
            fated => fated?,
        };
        asleep.then_some(Move { thread, action })
    }

    /// Lets time pass, or ends the execution, if every carrier has parked or left.
    fn settle(&mut self) {
        self.rouse();
        let at_rest = |carrier: &Carrier| carrier.gone || carrier.parked.is_some();
        while !self.session.is_over() && self.carriers.iter().all(at_rest) {
            self.session
                .apply(runtime::with(|world| world.move_at_rest()));
            if !self.session.is_over() {
                (0..self.carriers.len()).for_each(|thread| self.decide_fate(thread));
            }
            self.rouse();
        }
    }

    /// Unparks the carriers that have something to do.
    fn rouse(&mut self) {
        let over = self.session.is_over();
        for (thread, carrier) in self.carriers.iter_mut().enumerate() {
            // A woken sleeper knocks even at a closed door, or loom would not see the race.
            let wanted = over
                || runtime::with(|world| match world.threads[thread].state {
                    State::Pending(_) if !carrier.refused => true,
                    State::Asleep(_) if carrier.fated.is_some() => true,
                    _ => world.can_move(thread),
                });
            if let Some(parked) = carrier.parked.take_if(|_| wanted)
                // A token left for a carrier that has yet to park would cut its next park short.
                && parked.id() != loom::thread::current().id()
            {
                parked.unpark();
            }
        }
    }

    fn check_fit(&mut self) {
        let (threads, objects, steps) =
            runtime::with(|world| (world.threads.len(), world.objects.len(), world.steps));
        let limit = if threads > loom::MAX_THREADS {
            format!("{} threads, main included", loom::MAX_THREADS)
        } else if self.mirror.is_some() && objects > weak::OBJECTS {
            format!("{} objects under weak memory", weak::OBJECTS)
        } else if steps > MAX_STEPS {
            format!("{MAX_STEPS} steps")
        } else {
            return;
        };
        self.session.give_up(unsupported(&format!(
            "loom fits at most {limit}; this model has more"
        )));
    }
}
