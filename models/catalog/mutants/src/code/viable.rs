//! Finds the mutants that do not compile, from where the compiler's errors lie.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::record::Outcome;
use crate::source::Source;
use crate::switches::{Wrap, plant};
use crate::trial::Trial;
use crate::workspace::Workspace;

/// Each mutant's file and its second body, by the mutant's index.
type Switches = BTreeMap<usize, (String, Wrap)>;

#[derive(Deserialize)]
struct Line {
    message: Diagnostic,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    byte_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    /// Where the macro is called.
    span: Span,
}

/// Settles the unviable mutants and removes their switches. Returns the copy that has the rest.
///
/// It takes a few rounds, since the compiler leaves some checks until the others have passed.
pub fn keep_those_that_compile(
    trial: &Trial<'_>,
    source: &Source,
    switches: &mut Switches,
) -> Result<Workspace> {
    loop {
        trial.announce(&format!("compiling {} mutants", switches.len()));
        let planted = plant(source, switches.values());
        let workspace = Workspace::write(trial.checkout, "tests", &planted)?;
        let mut build = workspace.unoptimised("build");
        let output = build.arg("--message-format=json").output();
        let output = output.context("cannot start cargo")?;
        if output.status.success() {
            return Ok(workspace);
        }
        let (mut culprits, mut others) = (BTreeSet::new(), String::new());
        let lines = String::from_utf8(output.stdout)?;
        for Line { message } in lines.lines().flat_map(serde_json::from_str) {
            if message.level == "error" {
                let mut places = message.spans.iter().filter(|span| span.is_primary);
                match places.find_map(|span| mutant_at(span, &planted, switches)) {
                    Some(mutant) => _ = culprits.insert(mutant),
                    None => others += &message.rendered,
                }
            }
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            !culprits.is_empty(),
            "the library does not compile, and no mutant is the cause:\n{others}{complaint}"
        );
        switches.retain(|mutant, _| !culprits.contains(mutant));
        trial.settle(&Vec::from_iter(culprits), &Outcome::Unviable)?;
    }
}

fn mutant_at(span: &Span, planted: &Source, switches: &Switches) -> Option<usize> {
    if let Some(expansion) = &span.expansion {
        return mutant_at(&expansion.span, planted, switches);
    }
    let file_name = span.file_name.replace('\\', "/");
    let mut here = switches.iter().filter(|(_, (file, _))| *file == file_name);
    here.find_map(|(&mutant, (file, Wrap { before: body, .. }))| {
        let start = planted.0[file].find(body)?;
        let holds_it = (start..start + body.len()).contains(&span.byte_start);
        holds_it.then_some(mutant)
    })
}
