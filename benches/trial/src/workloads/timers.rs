//! Jobs that wait for their time.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::{footprint, typical};
use crate::contestant::Timers;
use crate::sampler::{Sampler, timed};
use crate::{Measure, tally};

const TIMERS: u32 = 10_000;
const HOUR: Duration = Duration::from_secs(3600);
const SOON: Duration = Duration::from_millis(1);

pub fn named<T: Timers>(workload: &str) -> Option<Measure> {
    Some(match workload {
        "cancel-each" => |workers, sampler| cost(workers, sampler, cancel_each::<T>),
        "cancel-all" => |workers, sampler| cost(workers, sampler, cancel_all::<T>),
        "lateness" => lateness::<T>,
        "cancelled-bytes" => cancelled_bytes::<T>,
        "idle" => idle::<T>,
        _ => return None,
    })
}

fn cancel_each<T: Timers>(pool: &T) {
    (0..TIMERS).for_each(|_| T::cancel(pool.after(HOUR, tally::count)));
}

fn cancel_all<T: Timers>(pool: &T) {
    let schedule = |_| pool.after(HOUR, tally::count);
    let handles: Vec<_> = (0..TIMERS).map(schedule).collect();
    handles.into_iter().for_each(T::cancel);
}

fn cost<T: Timers>(workers: usize, sampler: Sampler, batch: fn(&T)) -> f64 {
    let nanos = sampler.nanos(&mut || {
        // A pool that keeps its cancelled timers would grow from batch to batch.
        let pool = started(workers);
        timed(|| batch(&pool)).0
    });
    assert_eq!(tally::total(), 0, "a cancelled timer ran");
    nanos / f64::from(TIMERS)
}

fn lateness<T: Timers>(workers: usize, sampler: Sampler) -> f64 {
    let pool = started::<T>(workers);
    typical(sampler, || lateness_of_one(&pool))
}

fn lateness_of_one(pool: &impl Timers) -> Duration {
    let (sender, receiver) = mpsc::sync_channel(1);
    let due = Instant::now() + SOON;
    let _handle = pool.after(SOON, move || sender.send(Instant::now()).unwrap());
    let ran = receiver.recv().expect("the timer was dropped");
    ran.checked_duration_since(due).expect("it ran early")
}

fn cancelled_bytes<T: Timers>(workers: usize, _: Sampler) -> f64 {
    let pool = started::<T>(workers);
    let bytes = footprint::bytes_kept_by(|| cancel_all(&pool));
    assert_eq!(tally::total(), 0, "a cancelled timer ran");
    bytes / f64::from(TIMERS)
}

fn idle<T: Timers>(workers: usize, _: Sampler) -> f64 {
    let pool = started::<T>(workers);
    let _handle = pool.after(HOUR, tally::count);
    footprint::idle_cpu()
}

/// A pool that has run one timer, and whose workers have had time to fall asleep.
fn started<T: Timers>(workers: usize) -> T {
    let pool = T::start(workers);
    lateness_of_one(&pool);
    thread::sleep(SOON);
    pool
}
