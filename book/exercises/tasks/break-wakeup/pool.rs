use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, mpsc};
use std::thread;
use std::time::Duration;

const JOBS: usize = 4;
const TARGET: &[usize] = &[2, 3];

#[derive(Default)]
struct Pool {
    /// The number of the job that is waiting, or 0.
    slot: AtomicUsize,
    monitor: Mutex<()>,
    available: Condvar,
}

fn work(pool: &Pool, finished: mpsc::Sender<()>) {
    let mut guard = pool.monitor.lock().unwrap();
    for _ in 0..JOBS {
        while pool.slot.swap(0, SeqCst) == 0 {
            guard = pool.available.wait(guard).unwrap();
        }
        finished.send(()).unwrap();
    }
}

pub fn scenario() {
    let pool = &Pool::default();
    let (finished, results) = mpsc::channel();
    let mut stranded = Vec::new();
    thread::scope(|scope| {
        let worker = thread::Builder::new().name("worker".to_owned());
        worker.spawn_scoped(scope, || work(pool, finished)).unwrap();
        for job in 1..=JOBS {
            pool.slot.store(job, SeqCst);
            pool.available.notify_one();
            if results.recv_timeout(Duration::from_secs(1)).is_err() {
                println!("job {job} is stranded");
                stranded.push(job);
                pool.available.notify_one();
                results.recv().unwrap();
            }
        }
    });
    assert!(stranded != TARGET, "jobs {stranded:?} were stranded");
}
