//! What only the `ForkJoinPool` does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};

use poolproof::{ForkJoinPool, ForkOrder, join};

mod ending;
mod holding;
mod panics;
mod splitting;
mod stealing;

const ORDERS: [ForkOrder; 2] = [ForkOrder::Lifo, ForkOrder::Fifo];

fn pool_of(workers: usize, order: ForkOrder) -> ForkJoinPool {
    let builder = ForkJoinPool::builder().parallelism(workers);
    builder.order(order).build().unwrap()
}

/// A pool, and the messages that its panic handler gets.
fn reporting_pool(workers: usize) -> (ForkJoinPool, Receiver<String>) {
    let (report, reports) = mpsc::channel();
    let builder = ForkJoinPool::builder()
        .parallelism(workers)
        .on_panic(move |panic| report.send(panic.message().unwrap().into()).unwrap());
    (builder.build().unwrap(), reports)
}

/// A `join` whose `a` begins only once a thief has started `b`.
fn join_stolen<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (start, started) = mpsc::channel();
    let after_theft = move || {
        started.recv().unwrap();
        a()
    };
    join(after_theft, move || {
        start.send(()).unwrap();
        b()
    })
}

fn panic_of<T>(body: impl FnOnce() -> T) -> &'static str {
    let payload = catch_unwind(AssertUnwindSafe(body)).err();
    *payload.expect("it should panic").downcast().unwrap()
}
