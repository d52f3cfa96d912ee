//! The paths of `src/spin.rs`, which other models skip.
//!
//! One round is the whole spin of a condvar, and one try of a lock. A try that fails changes
//! nothing, so more of them would reach no other state. `cargo test -- --ignored spinning` gives
//! that round to every model of a sound pool.

use poolproof::{Executor, FixedPool};
use poolproof_check::Engine::{Loom, ShuttleDfs};

use crate::Model;
use crate::entry::Property;
use crate::properties::{jobs, waits, workers};
use crate::search::{IN_FULL, Search, preemptions};

pub(super) fn models() -> Vec<Model> {
    let executor = |property: Property<Executor>, make: fn() -> Executor, search| {
        property.model("executor-spin-", "executor", make, search)
    };
    let one_worker = || Executor::fixed(1).unwrap();
    let two_idle_workers = || {
        let pool = Executor::fixed(2).unwrap();
        pool.prestart_all().unwrap();
        pool
    };
    let fixed = || FixedPool::new(1).unwrap();
    vec![
        executor(jobs::next_job(), one_worker, small().weak_memory()),
        executor(jobs::racing_shutdown(), one_worker, small()),
        executor(waits::handle_timeout(), one_worker, small()),
        executor(workers::no_idle_worker(), two_idle_workers, large()),
        jobs::next_job().model("fixed-spin-", "fixed", fixed, small().weak_memory()),
    ]
}

fn spinning() -> Search {
    let search = Search::new().faults(|checker| checker.spin_rounds(1));
    search.bound(Loom, preemptions::<1>, preemptions::<2>)
}

fn small() -> Search {
    spinning().bound(ShuttleDfs, preemptions::<2>, IN_FULL)
}

fn large() -> Search {
    spinning().bound(ShuttleDfs, preemptions::<1>, preemptions::<2>)
}
