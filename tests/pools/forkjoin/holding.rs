//! A worker that holds halves back still shares a chain of joins, however deep.

use std::sync::mpsc::{self, Sender};

use poolproof::{ForkOrder, join};

use super::pool_of;
use crate::common::{Gate, watch};

const LINKS: usize = 200;

/// Joins down the left, so that every second half waits for `bottom`. The oldest sends 0.
fn chain(link: usize, ran: &Sender<usize>, bottom: impl FnOnce() + Send) {
    if link == LINKS {
        return bottom();
    }
    join(|| chain(link + 1, ran, bottom), || ran.send(link).unwrap());
}

/// Far more joins than it takes for a worker to begin holding, if an older fork is waiting.
fn take_forks_back() {
    for _ in 0..100 {
        join(|| (), || ());
    }
}

fn the_first_way_down_is_all_on_offer_even_after_a_job_that_held() {
    let (pool, (ran, runs)) = (pool_of(2, ForkOrder::Lifo), mpsc::channel());
    let gate = Gate::occupy(&pool);
    pool.invoke(|| join(take_forks_back, || ()));
    let bottom = move || {
        gate.open();
        assert!(runs.iter().take(LINKS).eq(0..LINKS));
    };
    pool.invoke(|| chain(0, &ran, bottom));
}

fn a_held_chain_is_offered_oldest_first_once_the_deque_is_empty() {
    let (pool, (ran, runs)) = (pool_of(2, ForkOrder::Lifo), mpsc::channel());
    let (gate, (stolen, theft)) = (Gate::occupy(&pool), mpsc::channel());
    let bottom = move || {
        gate.open();
        theft.recv().unwrap();
        join(move || assert!(runs.iter().take(LINKS).eq(0..LINKS)), || ());
    };
    let first = || {
        take_forks_back();
        chain(0, &ran, bottom);
    };
    pool.invoke(|| join(first, || stolen.send(()).unwrap()));
}

watch!(
    the_first_way_down_is_all_on_offer_even_after_a_job_that_held,
    a_held_chain_is_offered_oldest_first_once_the_deque_is_empty,
);
