use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use user::Pool;

pub use crate::reuse::reuses_workers;

pub fn keeps_its_limit() {
    let (pool, accepted) = (Pool::new(1), AtomicUsize::new(0));
    pool.execute(Box::new(|| thread::sleep(Duration::from_secs(2))));
    thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..3 {
                pool.execute(Box::new(|| {}));
                accepted.fetch_add(1, SeqCst);
            }
        });
        thread::sleep(Duration::from_secs(1));
        let queued = accepted.load(SeqCst);
        assert!(queued == 2, "the queue took {queued} jobs");
    });
    pool.shutdown_and_join();
}
