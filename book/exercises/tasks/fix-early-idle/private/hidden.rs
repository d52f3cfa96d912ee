use std::thread;

use user::Pool;

pub fn refusal_races_wait() {
    let pool = Pool::new(1);
    pool.shutdown_and_join();
    thread::scope(|scope| {
        scope.spawn(|| pool.execute(Box::new(|| {})));
        pool.wait_idle();
    });
}
