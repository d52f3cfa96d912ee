//! Weakens each atomic ordering by one step and to `Relaxed`, and deletes each fence.

use anyhow::{Result, bail};
use syn::Expr;

use super::Found;
use super::calls::{Call, last_name};
use crate::switches::{Wrap, bytes};

const KIND: &str = "weaker ordering";

/// Every ordering but `Relaxed`, which has nothing below it.
pub const STRONG: [&str; 4] = ["SeqCst", "AcqRel", "Acquire", "Release"];

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Load,
    Store,
    Update,
    Fence,
}

pub fn named_by(argument: &Expr) -> Option<&'static str> {
    let name = last_name(argument)?;
    STRONG.into_iter().find(|strong| name == strong)
}

pub fn mutate(call: &Call<'_>, found: &mut Found) -> Result<()> {
    let title = call.title();
    for (position, &argument) in call.arguments.iter().enumerate() {
        let Some(ordering) = named_by(argument) else {
            continue;
        };
        let access = access(&call.name.to_string(), position)?;
        for weaker in below(ordering, access) {
            let change = format!("weaken {title} from {ordering} to {weaker}");
            let weaker = format!("::std::sync::atomic::Ordering::{weaker}");
            found.add(call, KIND, &change, |mutant| {
                [Wrap::replace(bytes(argument), mutant, &weaker)]
            });
        }
        if access == Access::Fence {
            found.add(
                call,
                KIND,
                &format!("delete {title}({ordering})"),
                |mutant| [Wrap::replace(bytes(call.expression), mutant, "")],
            );
        }
    }
    Ok(())
}

/// What the ordering at this position among the arguments applies to.
fn access(operation: &str, position: usize) -> Result<Access> {
    Ok(match (operation, position) {
        ("load", 0) => Access::Load,
        ("store", 1) => Access::Store,
        ("fence" | "compiler_fence", 0) => Access::Fence,
        ("compare_exchange" | "compare_exchange_weak", 2) => Access::Update,
        ("compare_exchange" | "compare_exchange_weak", 3) => Access::Load,
        ("fetch_update" | "try_update" | "update", 0) => Access::Update,
        ("fetch_update" | "try_update" | "update", 1) => Access::Load,
        _ if operation == "swap" || operation.starts_with("fetch_") => Access::Update,
        _ => bail!("cannot tell which orderings `{operation}` allows"),
    })
}

fn below(ordering: &str, access: Access) -> &'static [&'static str] {
    match (ordering, access) {
        ("SeqCst", Access::Fence) => &["AcqRel"],
        ("SeqCst", Access::Load) => &["Acquire", "Relaxed"],
        ("SeqCst", Access::Store) => &["Release", "Relaxed"],
        ("SeqCst", Access::Update) => &["AcqRel", "Relaxed"],
        ("AcqRel", Access::Fence) => &["Acquire", "Release"],
        ("AcqRel", _) => &["Acquire", "Release", "Relaxed"],
        (_, Access::Fence) => &[],
        _ => &["Relaxed"],
    }
}
