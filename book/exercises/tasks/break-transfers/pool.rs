use std::sync::Mutex;
use std::thread;

/// Each worker's transfers, as the account that pays and the one that is paid.
const WORK: [(&str, &[(usize, usize)]); 3] = [
    ("ann", &[(0, 3), (0, 1)]),
    ("bob", &[(1, 2), (1, 3)]),
    ("cat", &[(2, 3), (2, 0)]),
];

fn transfer(accounts: &[Mutex<i32>], from: usize, to: usize) {
    println!("next: from {from} to {to}");
    let mut payer = accounts[from].lock().unwrap();
    let mut payee = accounts[to].lock().unwrap();
    *payer -= 10;
    *payee += 10;
}

pub fn scenario() {
    let accounts = &[100; 4].map(Mutex::new);
    thread::scope(|scope| {
        for (name, transfers) in WORK {
            let work = move || {
                for &(from, to) in transfers {
                    transfer(accounts, from, to);
                }
            };
            let worker = thread::Builder::new().name(name.to_owned());
            worker.spawn_scoped(scope, work).unwrap();
        }
    });
}
