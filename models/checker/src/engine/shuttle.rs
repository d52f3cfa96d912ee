//! Runs a [`Strategy`] as a shuttle `Scheduler`.

use std::cell::RefCell;
use std::panic::{catch_unwind, resume_unwind};

use shuttle::scheduler::{Schedule, Scheduler, Task, TaskId};

use super::{Runnable, Strategy};
use crate::runtime::{self, Move, ThreadIx};
use crate::search::Session;

/// A carrier runs only the checker's own code.
const CARRIER_STACK_BYTES: usize = 256 << 10;
/// shuttle's tasks are costly to set up, so the same ones carry a batch of executions. shuttle
/// records every switch until they end, which is why the batch has a limit.
const BATCH: usize = 100;

struct Search {
    session: Session,
    strategy: Box<dyn Strategy>,
    /// The move that the scheduler has picked, until its thread's carrier makes it.
    picked: Option<Move>,
    carriers: usize,
    /// shuttle asks the scheduler whenever a task is spawned, but that is no move of the model's.
    spawning: bool,
    /// How many more executions these carriers may take on.
    batch_left: usize,
    /// No execution is left to run, in this batch or another.
    complete: bool,
}

impl Search {
    /// Prepares the next execution, if there is one.
    fn advance(&mut self) -> bool {
        self.complete =
            self.complete || !(self.strategy.next_execution() && self.session.wants_more());
        !self.complete
    }

    /// Whether an execution is under way, once the next of the batch has begun if need be.
    fn goes_on(&mut self) -> bool {
        while self.session.is_over() && self.batch_left > 0 && self.advance() {
            self.batch_left -= 1;
            self.session.begin();
        }
        !self.session.is_over()
    }

    /// Has the strategy pick some thread's move, unless it has already or the batch ends first.
    fn pick(&mut self, tasks: Runnable<'_>) {
        while self.picked.is_none() && self.goes_on() {
            match runtime::with(|world| self.strategy.choose(world, tasks)) {
                picked if picked.action.is_global() => self.session.apply(picked),
                picked => self.picked = Some(picked),
            }
        }
    }
}

thread_local! {
    static SEARCH: RefCell<Option<Search>> = const { RefCell::new(None) };
}

fn with<R>(use_search: impl FnOnce(&mut Search) -> R) -> R {
    SEARCH.with_borrow_mut(|search| use_search(search.as_mut().expect("a search is under way")))
}

pub(crate) fn search(session: Session, strategy: Box<dyn Strategy>) -> Session {
    SEARCH.set(Some(Search {
        session,
        strategy,
        picked: None,
        carriers: 0,
        spawning: false,
        batch_left: 0,
        complete: false,
    }));
    let ran = catch_unwind(|| {
        let mut config = shuttle::Config::new();
        config.stack_size = CARRIER_STACK_BYTES;
        config.failure_persistence = shuttle::FailurePersistence::None;
        config.max_steps = shuttle::MaxSteps::None;
        shuttle::Runner::new(ByStrategy, config).run(|| {
            with(|search| {
                search.carriers = 1;
                // A strategy that looks at the tasks must find just this execution's.
                let alone = search.strategy.needs_tasks();
                search.batch_left = if alone { 0 } else { BATCH - 1 };
                search.session.begin();
            });
            carry(0);
        })
    });
    let session = SEARCH.take().expect("set above").session;
    match ran {
        // shuttle objects when an execution ends during a panic, as a failing one may.
        Err(payload) if !session.has_stopped() => resume_unwind(payload),
        _ => session,
    }
}

fn carry(me: ThreadIx) {
    loop {
        with(|search| {
            while let Some(picked) = search.picked.take_if(|picked| picked.thread == me) {
                search.session.apply(picked);
                if !search.strategy.needs_tasks() {
                    search.pick(&[]);
                }
            }
        });
        if with(|search| search.session.is_over()) {
            return;
        }
        spawn_carriers();
        // To shuttle, a sleep is nothing but a scheduling point.
        shuttle::thread::sleep(std::time::Duration::ZERO);
    }
}

fn spawn_carriers() {
    let threads = runtime::with(|world| world.threads.len());
    for thread in with(|search| search.carriers)..threads {
        with(|search| (search.carriers, search.spawning) = (thread + 1, true));
        shuttle::thread::spawn(move || carry(thread));
        with(|search| search.spawning = false);
    }
}

struct ByStrategy;

impl Scheduler for ByStrategy {
    fn new_execution(&mut self) -> Option<Schedule> {
        with(Search::advance).then(Schedule::default)
    }

    fn next_task(&mut self, tasks: &[&Task], current: Option<TaskId>, _: bool) -> Option<TaskId> {
        with(|search| {
            if search.spawning {
                return current;
            }
            search.pick(tasks);
            // With no move, the first carrier is about to begin, or all are free to leave.
            Some(
                search
                    .picked
                    .map_or(tasks[0].id(), |picked| picked.thread.into()),
            )
        })
    }

    fn next_u64(&mut self) -> u64 {
        unreachable!("a model's choices are moves, not random numbers")
    }
}
