//! Turns each wait loop into `if`: a thread that has woken never goes back to the same wait.
//!
//! If the next round of the loop brings it there again, it goes on as if the wait were over. It
//! leaves a `while` by `break`, and a `loop` by the last branch above the wait that leaves it.
//! For `while !ready { wait }` that is `if !ready { wait }`. A worker's loop also runs jobs, and
//! there it is the worker that wakes, finds no job, and takes that for the end.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use syn::visit::{self, Visit};
use syn::{Block, Expr, Stmt};

use super::Found;
use super::calls::Call;
use crate::switches::{Wrap, bytes, on, one_line};

pub const NAMES: [&str; 6] = [
    "wait",
    "wait_timeout",
    "wait_while",
    "wait_timeout_while",
    "park",
    "park_timeout",
];

/// The pools have methods of the same names, but none of those takes a guard.
fn sleeps(call: &Call<'_>) -> bool {
    let guard_is_argument = usize::from(call.receiver.is_none());
    match call.name.to_string().as_str() {
        "wait" => call.arguments.len() == 1 + guard_is_argument,
        "wait_timeout" => call.arguments.len() == 2 + guard_is_argument,
        other => NAMES.contains(&other),
    }
}

/// The indexes of the waits that are in a loop. A function that waits outside any loop is itself
/// a wait, so each call of it must be in one.
pub fn find(calls: &[Call<'_>]) -> Result<BTreeSet<usize>> {
    let mut unseen = Vec::from_iter((0..calls.len()).filter(|&index| sleeps(&calls[index])));
    let mut waits = BTreeSet::new();
    while let Some(index) = unseen.pop() {
        let wait = &calls[index];
        let place = wait.place();
        ensure!(
            !wait.name.to_string().ends_with("_while"),
            "{place}: cannot mutate `{}`, whose loop is in std",
            wait.name
        );
        if !waits.insert(index) || wait.inside.is_some() {
            continue;
        }
        let helper = &wait.function;
        let calls_helper = |call: &Call<'_>| {
            *call.name == helper.name && call.arguments.len() == helper.parameters
        };
        let callers = (0..calls.len()).filter(|&it| it != index && calls_helper(&calls[it]));
        let callers = Vec::from_iter(callers);
        ensure!(!callers.is_empty(), "{place}: this wait is in no loop");
        unseen.extend(callers);
    }
    waits.retain(|&index| calls[index].inside.is_some());
    Ok(waits)
}

pub fn mutate(wait: &Call<'_>, found: &mut Found) -> Result<()> {
    let (whole, body, exit) = match wait.inside {
        Some(whole @ Expr::While(it)) => (whole, &it.body, "break".to_owned()),
        Some(whole @ Expr::Loop(it)) => (whole, &it.body, exit_above(wait, &it.body)?),
        _ => bail!("cannot mutate a wait in a `for` loop"),
    };
    let change = format!("never repeat {}", wait.title());
    found.add(wait, "if for while", &change, |mutant| {
        let (waited, woke) = (format!("waited_{mutant}"), format!("woke_{mutant}"));
        let declare = Wrap {
            around: bytes(whole),
            before: format!("{{ let mut {waited} = false; "),
            after: " }".into(),
        };
        let each_round = format!("let {woke} = ::std::mem::take(&mut {waited});");
        let refuse = Wrap {
            around: bytes(wait.expression),
            before: format!("({{ if {woke} {{ {exit}; }} {waited} = {}; ", on(mutant)),
            after: " })".into(),
        };
        [declare, Wrap::prelude(bytes(body), each_round), refuse]
    });
    Ok(())
}

fn exit_above(wait: &Call<'_>, body: &Block) -> Result<String> {
    let mut exits = Exits {
        limit: bytes(wait.expression).start,
        last: None,
    };
    visit::visit_block(&mut exits, body);
    let exit = exits.last;
    exit.context("cannot mutate this wait, since no branch above it leaves its loop")
}

/// Finds the last block or match arm before `limit` that ends in `break` or `return`.
struct Exits {
    limit: usize,
    last: Option<String>,
}

fn leaves(expression: &Expr) -> bool {
    matches!(expression, Expr::Break(_) | Expr::Return(_))
}

impl Visit<'_> for Exits {
    fn visit_block(&mut self, block: &Block) {
        match block.stmts.last() {
            Some(Stmt::Expr(last, _)) if leaves(last) && bytes(block).end <= self.limit => {
                self.last = Some(one_line(block));
            }
            _ => visit::visit_block(self, block),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        match expression {
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) | Expr::Closure(_) => {}
            _ if leaves(expression) && bytes(expression).end <= self.limit => {
                self.last = Some(one_line(expression));
            }
            _ => visit::visit_expr(self, expression),
        }
    }
}
