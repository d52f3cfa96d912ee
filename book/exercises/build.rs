//! Writes a test for each exercise.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tasks");
    let mut tests = String::new();
    for entry in fs::read_dir("tasks")? {
        let entry = entry?;
        if entry.path().join("exercise.toml").is_file() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let test = name.replace('-', "_");
            tests += &format!("#[test] fn r#{test}() {{ check({name:?}) }}\n");
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("tests.rs"), tests)
}
