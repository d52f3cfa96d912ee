//! One run of a measure: which mutants it tries, and the record that it keeps up to date.

use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Result, ensure};

use crate::command::Options;
use crate::explanations::{self, label_of};
use crate::record::{Measure, Mutant, Outcome, Record, Run};
use crate::source::Source;

pub struct Trial<'a> {
    pub checkout: &'a Path,
    pub options: &'a Options,
    /// The indexes of the mutants to try.
    pub chosen: Vec<usize>,
    pub cores: usize,
    measure: Measure,
    record: Mutex<Record>,
    started: Instant,
}

impl<'a> Trial<'a> {
    /// `None` if there is nothing to try.
    pub fn begin(
        checkout: &'a Path,
        measure: Measure,
        source: &Source,
        mutants: Vec<Mutant>,
        options: &'a Options,
    ) -> Result<Option<Self>> {
        let mut record = Record::new(source.digests()?, mutants);
        for text in &options.only {
            let found = record.mutants.iter().any(|it| it.name.contains(text));
            ensure!(found, "no mutant's name contains `{text}`");
        }
        let partial = options.resume || !options.only.is_empty() || !options.models.is_empty();
        if partial && Record::path(checkout, measure).exists() {
            record.inherit(Record::read(checkout, measure)?);
        }
        let explanations = explanations::read(checkout, measure)?;
        let settled = |mutant: &Mutant| match mutant.outcome {
            Outcome::Untried => false,
            Outcome::Survived { deep, .. } => {
                label_of(&explanations, mutant).is_some() && (deep || !options.deep)
            }
            _ => true,
        };
        let mut chosen = Vec::new();
        for (index, mutant) in record.mutants.iter_mut().enumerate() {
            if selects(&options.only, &mutant.name) && !(options.resume && settled(mutant)) {
                chosen.push(index);
                mutant.outcome = Outcome::Untried;
            }
        }
        if options.list {
            for &index in &chosen {
                println!("{}", record.mutants[index].name);
            }
            return Ok(None);
        } else if chosen.is_empty() {
            return record.write(checkout, measure).map(|()| None);
        }

        let (wanted, all) = (chosen.len(), record.mutants.len());
        println!("{wanted} of {all} mutants to try");
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (os, arch) = (env::consts::OS, env::consts::ARCH);
        let arguments = Vec::from_iter(env::args().skip(1));
        record.header.runs.push(Run {
            command: format!("cargo mutate {}", arguments.join(" ")),
            machine: format!("{os} on {arch}, cores: {cores}"),
            seconds: 0,
        });
        Ok(Some(Self {
            checkout,
            options,
            chosen,
            cores: options.jobs.map_or(cores, usize::from),
            measure,
            record: Mutex::new(record),
            started: Instant::now(),
        }))
    }

    /// Says how far the run has come.
    pub fn announce(&self, news: &str) {
        println!("[{:>4} s] {news}", self.started.elapsed().as_secs());
    }

    /// Writes the record at once, so that an interrupted run can be resumed.
    pub fn settle(&self, mutants: &[usize], outcome: &Outcome) -> Result<()> {
        let mut record = self.record.lock().unwrap();
        if let Some(run) = record.header.runs.last_mut() {
            run.seconds = self.started.elapsed().as_secs();
        }
        for &index in mutants {
            let mutant = &mut record.mutants[index];
            mutant.outcome = outcome.clone();
            if *outcome != Outcome::Unviable {
                self.announce(&format!("{} => {outcome}", mutant.name));
            }
        }
        record.write(self.checkout, self.measure)
    }
}

/// Whether a repeatable option lets a name through. With no text, it lets every name through.
pub fn selects(texts: &[String], name: &str) -> bool {
    texts.is_empty() || texts.iter().any(|text| name.contains(text))
}
