//! Our pools and the checker, beside their peers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use poolproof_results::record::{Record, VERSION};
use poolproof_results::table;
use poolproof_results::workload::{self, JDK, MODEL, Program, WORKERS, Workload};

use crate::programs::{self, Jdk};
use crate::rounds::{self, Pace, Trial};
use crate::{Choice, checkout, machine, report};

pub fn run(choice: &Choice, workers: &[usize]) -> Result<()> {
    let mut workloads = choice.among(workload::ALL.iter().collect(), |it| it.name)?;
    if choice.quick && choice.filters.is_empty() {
        eprintln!("A quick run leaves out the checker, which is slow to build.");
        workloads.retain(|workload| workload.program != Program::Checker);
    }
    let for_the_book = choice.is_everything() && workers.is_empty();
    let workers = if workers.is_empty() {
        WORKERS.into()
    } else {
        Vec::from_iter(BTreeSet::from_iter(workers.iter().copied()))
    };
    let pace = if choice.quick {
        Pace::QUICK
    } else {
        Pace::CONTEST
    };

    let built = Built::for_these(&workloads)?;
    let mut heats = Vec::new();
    for workload in workloads {
        for size in workload.sizes(&workers) {
            let trial = |who| {
                let command = built.command(workload, who)?;
                Some(Trial::new(command, workload, who, size, &pace))
            };
            heats.push(Vec::from_iter(workload.contestants().filter_map(trial)));
        }
    }
    let run = Record {
        version: VERSION,
        machine: machine::this_one(built.jdk.map(|jdk| jdk.version))?,
        rounds: rounds::run(&mut heats, &pace)?,
        rows: heats.into_iter().flatten().map(|it| it.series).collect(),
    };
    let tables = [
        table::speeds(&run),
        table::checker(&run),
        table::targets(&run)?,
    ];
    report::save_and_print(&run, &tables, for_the_book)?;
    report::save_plots(&run)
}

struct Built {
    programs: BTreeMap<Program, PathBuf>,
    jdk: Option<Jdk>,
}

impl Built {
    fn for_these(workloads: &[&Workload]) -> Result<Self> {
        let mut programs = BTreeMap::new();
        for program in BTreeSet::from_iter(workloads.iter().map(|it| it.program)) {
            eprintln!("Building `{}`...", program.name());
            programs.insert(program, programs::build(program, checkout(), &[])?);
        }
        let wants_jdk = workloads.iter().any(|it| it.peers.contains(&JDK));
        let jdk = wants_jdk.then(Jdk::build).transpose();
        let jdk = jdk.unwrap_or_else(|why| {
            eprintln!("The JDK's executor is left out, since it needs JDK 11 or later: {why:#}");
            None
        });
        Ok(Self { programs, jdk })
    }

    /// `None` for the JDK, where there is none.
    fn command(&self, workload: &Workload, contestant: &str) -> Option<Command> {
        if contestant == JDK {
            return self.jdk.as_ref().map(Jdk::command);
        }
        let mut command = Command::new(&self.programs[&workload.program]);
        if workload.program == Program::Checker {
            command.arg(MODEL);
        }
        Some(command)
    }
}
