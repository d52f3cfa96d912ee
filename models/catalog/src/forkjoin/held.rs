//! Halves that a worker holds back, because its forks have been finding no thief.

use poolproof::{ForkJoinPool, current_worker, fork, join};
use poolproof_check::panic::{AssertUnwindSafe, catch_unwind};
use poolproof_check::{choose, reached};

use super::settled::Settled;
use super::tally::Tally;
use super::{STOLEN_OR_NOT, record_theft};
use crate::Outcomes;
use crate::entry::Property;
use crate::listing::Listing;
use crate::probes::gate;

const SOURCE: &str = include_str!("held.rs");

// ANCHOR: holding
/// Runs `body` on a worker that has begun to hold halves, while the other worker is in a job.
fn holding(pool: &ForkJoinPool, body: impl FnOnce(Thief) + Send) {
    let (wait_for_release, release) = gate();
    let (wait_for_start, started) = gate();
    let (wait_for_theft, stolen) = gate();
    let keep_busy = || {
        started();
        wait_for_release();
    };
    pool.execute(keep_busy).unwrap();
    wait_for_start();
    let thief = Thief {
        release: Box::new(release),
        wait_for_theft: Box::new(wait_for_theft),
    };
    let first = || {
        for _ in 0..8 {
            join(|| {}, || {});
        }
        body(thief);
    };
    pool.invoke(|| join(first, stolen));
}

/// The other worker. Once released, it steals the only fork in the deque.
struct Thief {
    release: Box<dyn FnOnce() + Send>,
    wait_for_theft: Box<dyn FnOnce() + Send>,
}

impl Thief {
    /// The theft may come at any time from now on, or it is over when this returns.
    fn come(self) {
        (self.release)();
        if choose(2) == 0 {
            (self.wait_for_theft)();
        }
    }

    fn empty_the_deque(self) {
        (self.release)();
        (self.wait_for_theft)();
    }
}
// ANCHOR_END: holding

pub(super) fn runs_once() -> Property<Settled> {
    // ANCHOR: runs_once
    fn scenario(pool: Settled) {
        holding(&pool, |thief| {
            let (mut inner, mut outer) = (Tally::new(), Tally::new());
            let owner = current_worker();
            let outer_half = || {
                record_theft(owner);
                outer.add();
            };
            let inner_half = || {
                assert_eq!(current_worker(), owner, "the half was not held");
                inner.add();
            };
            join(|| join(|| thief.come(), inner_half), outer_half);
            assert_eq!((inner.count(), outer.count()), (1, 1));
        });
    }
    // ANCHOR_END: runs_once
    Property {
        name: "held-half-runs-once",
        summary: "A half that was held back runs once, whether or not it is offered later",
        story: "A worker holds two halves as a thief comes for its only fork. It runs the inner \
                half itself. If it has seen the theft by then, it first offers the outer half, \
                which the thief may take too.",
        checks: &[1, 4],
        outcomes: STOLEN_OR_NOT,
        scenario,
        listing: Listing::of(SOURCE, &["runs_once", "holding"]),
    }
}

pub(super) fn offered_to_thief() -> Property<Settled> {
    // ANCHOR: offered_to_thief
    fn scenario(pool: Settled) {
        holding(&pool, |thief| {
            let (wait_for_thief, held_half) = gate();
            let first = || {
                if choose(2) == 0 {
                    reached("before a first half");
                    thief.empty_the_deque();
                    join(wait_for_thief, || {});
                } else {
                    reached("before a second half");
                    join(|| thief.empty_the_deque(), wait_for_thief);
                }
            };
            join(first, held_half);
        });
    }
    // ANCHOR_END: offered_to_thief
    Property {
        name: "held-half-is-offered",
        summary: "A worker whose deque has been emptied offers the halves that it holds",
        story: "A thief takes the only fork of a worker that holds a half. The next half that the \
                worker starts cannot end until the held one has run. So the worker must notice \
                first, offer what it holds, and wake the thief if that has gone to sleep.",
        checks: &[2],
        outcomes: Outcomes::Reach(&["before a first half", "before a second half"]),
        scenario,
        listing: Listing::of(SOURCE, &["offered_to_thief", "holding"]),
    }
}

pub(super) fn offered_before_forks() -> Property<Settled> {
    // ANCHOR: offered_before_forks
    fn scenario(pool: Settled) {
        holding(&pool, |thief| {
            let (wait_for_held_half, held_half) = gate();
            let needs_thief = || {
                (thief.release)();
                wait_for_held_half();
            };
            if choose(2) == 0 {
                reached("makes a fork");
                let first = || {
                    fork(|| {});
                    needs_thief();
                };
                join(first, held_half);
            } else {
                reached("joins a fork");
                let forked = fork(needs_thief);
                join(|| forked.join(), held_half);
            }
        });
    }
    // ANCHOR_END: offered_before_forks
    Property {
        name: "held-half-goes-before-forks",
        summary: "A worker offers the halves that it holds before it makes or joins a fork",
        story: "The deque is not empty, so nothing else would make the worker offer its held half. \
                It then blocks until a thief has run that half.",
        checks: &[2, 4],
        outcomes: Outcomes::Reach(&["makes a fork", "joins a fork"]),
        scenario,
        listing: Listing::of(SOURCE, &["offered_before_forks", "holding"]),
    }
}

pub(super) fn first_descent() -> Property<Settled> {
    // ANCHOR: first_descent
    fn scenario(pool: Settled) {
        holding(&pool, |thief| {
            thief.empty_the_deque();
            let (wait_for_thief, inner_half) = gate();
            join(|| join(wait_for_thief, inner_half), || {});
        });
    }
    // ANCHOR_END: first_descent
    Property {
        name: "theft-ends-holding",
        summary: "Once its deque has been emptied, a worker offers every half again",
        story: "After a theft the worker goes down two joins, and blocks until a thief has run the \
                inner half. The outer half may still be in the deque, and that must not be reason \
                enough to hold the inner one.",
        checks: &[2],
        outcomes: Outcomes::One("every schedule must have both halves stolen"),
        scenario,
        listing: Listing::of(SOURCE, &["first_descent", "holding"]),
    }
}

pub(super) fn panics() -> Property<Settled> {
    // ANCHOR: panics
    fn scenario(pool: Settled) {
        let in_first = choose(2) == 0;
        holding(&pool, |thief| {
            let (mut inner, mut outer) = (Tally::new(), Tally::new());
            let owner = current_worker();
            let first = || {
                thief.come();
                assert!(!in_first, "boom");
            };
            let inner_half = || {
                inner.add();
                assert!(in_first, "boom");
            };
            let outer_half = || {
                record_theft(owner);
                outer.add();
            };
            let both = || join(|| join(first, inner_half), outer_half);
            let caught = catch_unwind(AssertUnwindSafe(both));
            assert_eq!((inner.count(), outer.count()), (1, 1));
            assert_eq!(caught.unwrap_err().downcast_ref(), Some(&"boom"));
        });
    }
    // ANCHOR_END: panics
    Property {
        name: "panic-waits-for-held-half",
        summary: "A panic leaves a `join` only after its held half has run",
        story: "One half of the inner `join` panics while two halves are held. Both still run \
                before the panic is caught, even if the outer one is offered and stolen meanwhile.",
        checks: &[1, 6],
        outcomes: STOLEN_OR_NOT,
        scenario,
        listing: Listing::of(SOURCE, &["panics", "holding"]),
    }
}
