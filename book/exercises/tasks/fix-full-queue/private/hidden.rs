use std::thread::{self, sleep};
use std::time::Duration;

use user::Pool;

/// There are more callers than queued jobs, so the worker's own notifies cannot reach them all.
pub fn answers_every_caller() {
    let (pool, moment) = (Pool::new(1), Duration::from_millis(1));
    pool.execute(Box::new(|| sleep(Duration::from_secs(1))));
    thread::scope(|scope| {
        for _ in 0..5 {
            sleep(moment);
            scope.spawn(|| pool.execute(Box::new(|| {})));
        }
        sleep(moment);
        pool.shutdown_and_join();
    });
}
