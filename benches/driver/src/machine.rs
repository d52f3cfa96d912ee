//! Describes the computer that the figures belong to.

use std::process::Command;
use std::{env, thread};

use anyhow::Result;
use poolproof_results::record::Machine;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::programs::output_of;

pub fn this_one(java: Option<String>) -> Result<Machine> {
    let only_processors = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(only_processors);
    let processor = system.cpus().first().map(|cpu| cpu.brand().trim());
    let rustc = output_of(Command::new("rustc").arg("--version"))?;
    Ok(Machine {
        os: env::consts::OS.into(),
        arch: env::consts::ARCH.into(),
        processor: processor.unwrap_or("an unknown processor").into(),
        cores: thread::available_parallelism()?.get(),
        rustc: Vec::from_iter(rustc.split_whitespace().take(2)).join(" "),
        java,
    })
}
