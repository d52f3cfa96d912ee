//! The child's side of the harness: a crate that is linked with the user's file.
//!
//! The command unpacks this folder and builds it with the checker, so it may use nothing else but
//! the contract.

pub mod audit;
pub mod exercise;
pub mod game;
mod memory;
mod view;

use std::{fs, io};

pub use memory::Capped;

/// Runs `work` on the parent's arguments, and hands its fields to the parent.
///
/// The parent has put a secret, a file's name and the arguments on standard input. They are taken
/// before any of the user's code runs. So nothing that it prints or writes can pass for a reply,
/// and it cannot ask which check is running.
pub fn reply(work: impl FnOnce(&[&str]) -> Vec<String>) {
    let orders = io::read_to_string(io::stdin()).expect("the parent gives its orders");
    let [secret, file, ref args @ ..] = orders.split('\0').collect::<Vec<_>>()[..] else {
        panic!("the orders start with a secret and a file");
    };
    let fields: String = work(args).into_iter().map(|field| field + secret).collect();
    fs::write(file, fields).expect("the reply can be written");
}

/// A reply of names, each followed by its value.
fn named(fields: Vec<(&str, String)>) -> Vec<String> {
    let flatten = |(name, value): (&str, String)| [name.to_owned(), value];
    fields.into_iter().flat_map(flatten).collect()
}
