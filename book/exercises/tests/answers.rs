//! One test for each exercise, with underscores in its name. It passes once the answer does.

use std::process::Command;

include!(concat!(env!("OUT_DIR"), "/tests.rs"));

fn check(name: &str) {
    let mut launcher = Command::new(env!("CARGO_BIN_EXE_launcher"));
    let output = launcher.args(["exercise", "check", name]).output();
    let output = output.expect("the launcher starts");
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    print!("{}", String::from_utf8_lossy(&output.stdout));
    assert!(output.status.success(), "`{name}` does not pass yet");
}
