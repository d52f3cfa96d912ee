//! Searches or replays one property of the contract, and tells the parent how it went.

use std::time::Duration;

use poolproof_check::{Checker, Coverage, Reason, Report, Verdict};
use poolproof_models::contract::{self, Contract};

/// How long a thread of the pool may run without a step.
const SILENCE: Duration = Duration::from_secs(5);

/// The name by which the compiler knows the user's file, and a table that holds its text.
pub type UserFile = (&'static str, &'static [(&'static str, &'static str)]);

/// The arguments are a property, the command that replays it, and perhaps a schedule. The reply is
/// a list of names, each followed by its value.
pub fn main(contract: Contract, file: UserFile) {
    super::reply(|args| {
        let property = contract::find(args[0]).expect("the parent knows the same properties");
        let contract = contract.checker(checker_for(file).replay_command(args[1]));
        let report = match args.get(2) {
            None => Ok(contract.run(property)),
            Some(schedule) => schedule
                .parse()
                .and_then(|schedule| contract.replay(property, &schedule)),
        };
        super::named(match report {
            Ok(report) => describe(&report),
            Err(misfit) => vec![("misfit", misfit.to_string())],
        })
    });
}

pub(super) fn checker_for((anchor, files): UserFile) -> Checker {
    Checker::new().sources(anchor, files).max_silence(SILENCE)
}

pub(super) fn describe(report: &Report) -> Vec<(&'static str, String)> {
    let caveats: Vec<_> = report.caveats().iter().map(ToString::to_string).collect();
    let mut fields = vec![
        ("verdict", report.verdict().name().to_owned()),
        ("engine", report.engine().name().to_owned()),
        ("memory", report.memory().name().to_owned()),
        ("faults", report.faults().to_string()),
        ("schedules", report.schedules().to_string()),
        ("caveats", caveats.join("\n")),
        ("report", format!("{report:#}")),
    ];
    match report.verdict() {
        Verdict::Pass(coverage) => {
            fields.push(("coverage", coverage.name().to_owned()));
            fields.push(("summary", coverage.to_string()));
            if let Coverage::Bounded {
                preemptions: Some(bound),
                ..
            } = coverage
            {
                fields.push(("preemptions", bound.to_string()));
            }
        }
        Verdict::Fail(failure) => {
            fields.push(("failure", failure.kind().name().to_owned()));
            fields.push(("summary", failure.kind().to_string()));
            fields.push(("message", failure.summary().to_owned()));
            fields.extend(failure.schedule().map(|s| ("schedule", s.to_string())));
        }
        Verdict::Inconclusive(reason) => {
            let name = match reason {
                Reason::Silent { .. } => "timeout",
                Reason::NeverEnds { .. } => "too-many-steps",
                _ => "not-checkable",
            };
            let cause = match reason {
                Reason::TooManySchedules { .. } => "too-many-schedules",
                Reason::EngineError { .. } => "engine-error",
                _ => name,
            };
            fields.push(("reason", name.to_owned()));
            fields.push(("cause", cause.to_owned()));
            fields.push(("message", reason.to_string()));
        }
    }
    fields
}
