//! Drives the real binary, as a user would.

#[path = "command/compare.rs"]
mod compare;
#[path = "command/play.rs"]
mod play;

use std::io;
use std::process::Command;

use poolproof_check::Engine;
use serde_json::{Value, json};

/// What one run of the command printed, and its exit code.
#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

/// The command as installed, whatever the colour settings of the terminal that runs the tests.
fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_poolproof"));
    for variable in ["CARGO_PKG_NAME", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
        command.env_remove(variable);
    }
    command.args(args).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

fn run(command: &mut Command) -> Run {
    let output = command.output().expect("the command starts");
    Run {
        code: output.status.code().expect("no signal ends the command"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn poolproof(args: &[&str]) -> Run {
    run(&mut command(args))
}

impl Run {
    /// Requires this exit code and these phrases, with nothing on standard error.
    #[track_caller]
    fn prints(&self, code: i32, phrases: &[&str]) {
        assert_eq!(
            (self.code, self.stderr.as_str()),
            (code, ""),
            "{}",
            self.stdout
        );
        assert_says(&self.stdout, phrases);
    }

    /// Requires a usage error with these phrases, and nothing on standard output.
    #[track_caller]
    fn refuses(&self, phrases: &[&str]) {
        assert_eq!(
            (self.code, self.stdout.as_str()),
            (2, ""),
            "{}",
            self.stderr
        );
        assert_says(&self.stderr, phrases);
    }

    fn objects(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).expect(line))
            .collect()
    }
}

/// Ignores how the text is wrapped and aligned.
#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(words.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

/// The report that the catalogue gives for a model, without going through the command.
fn report(name: &str) -> poolproof_check::Report {
    let model = poolproof_models::find(name).unwrap();
    model.run(&model.checker(Engine::ShuttleDfs))
}

fn schedule(bug: &str) -> String {
    report(bug)
        .failure()
        .unwrap()
        .schedule()
        .unwrap()
        .to_string()
}

#[test]
fn tour_finds_three_bugs_and_says_where_to_go_next() {
    let tour = poolproof(&[]);
    tour.prints(
        0,
        &[
            "lost wakeup:",
            "deadlock:",
            "thread leak:",
            "naive.rs:",
            "poolproof list",
        ],
    );
    assert!(!tour.stdout.contains("cargo run"));
    assert!(
        tour.stdout.lines().all(|line| line.chars().count() <= 100),
        "{}",
        tour.stdout
    );
}

#[test]
fn tour_speaks_of_cargo_when_cargo_started_it() {
    run(command(&[]).env("CARGO_PKG_NAME", "poolproof-cli")).prints(0, &["cargo run -- list"]);
}

#[test]
fn list_gives_every_model_as_text_and_as_json() {
    let models = poolproof_models::all();
    poolproof(&["list"]).prints(
        0,
        &models
            .iter()
            .map(|model| model.summary())
            .collect::<Vec<_>>(),
    );

    let listed = poolproof(&["list", "--json"]).objects();
    assert_eq!(listed.len(), models.len());
    assert!(listed.contains(&json!({"name": "lost-wakeup", "kind": "bug", "pool": "naive"})));
    assert_eq!(poolproof(&["--json", "list"]).objects(), listed);
}

#[test]
fn show_gives_the_checkers_own_report_and_the_fix() {
    let shown = poolproof(&["show", "lost-wakeup"]);
    shown.prints(0, &["Breaks guarantee 2", "The fix: lost-wakeup-fixed"]);
    assert!(
        shown.stdout.contains(&report("lost-wakeup").to_string()),
        "{}",
        shown.stdout
    );
    assert!(
        shown
            .stdout
            .contains(&report("lost-wakeup-fixed").to_string()),
        "{}",
        shown.stdout
    );
    assert!(
        shown.stdout.lines().any(|line| line.starts_with("+ ")),
        "{}",
        shown.stdout
    );
}

#[test]
fn show_of_a_fix_points_to_its_bug() {
    poolproof(&["show", "lost-wakeup-fixed"]).prints(
        0,
        &["exhaustive", "See the bug: poolproof show lost-wakeup"],
    );
}

#[test]
fn show_of_a_guarantee_gives_its_code_and_its_verdict() {
    let name = "fixed-failed-spawn-leaks-nothing";
    let code = poolproof_models::find(name).unwrap().code().unwrap();
    let first_line = code.lines().next().unwrap().trim();
    poolproof(&["show", name]).prints(0, &["Checks guarantee", first_line, "pass: exhaustive"]);
}

#[test]
fn check_counts_a_reproduced_bug_as_expected() {
    poolproof(&["check", "lock-order", "lost-wakeup-fixed"]).prints(
        0,
        &[
            "lock-order fail: deadlock",
            "lost-wakeup-fixed pass: exhaustive",
            "1 passed: shuttle-dfs, sc memory, up to 1 spurious wakeup",
            "2 of 2 models as expected",
        ],
    );
}

#[test]
fn check_as_json_has_the_documented_fields() {
    let mut objects = poolproof(&["check", "lock-order", "lost-wakeup-fixed", "--json"]).objects();
    for object in &mut objects {
        assert!(
            object
                .as_object_mut()
                .unwrap()
                .remove("seconds")
                .unwrap()
                .is_f64()
        );
    }
    let bug = json!({
        "name": "lock-order", "engine": "shuttle-dfs", "verdict": "fail", "coverage": null,
        "memory": "sc", "failure": "deadlock", "schedules": report("lock-order").schedules(),
        "schedule": schedule("lock-order"),
    });
    let fix = json!({
        "name": "lost-wakeup-fixed", "engine": "shuttle-dfs", "verdict": "pass",
        "coverage": "exhaustive", "memory": "sc", "failure": null,
        "schedules": report("lost-wakeup-fixed").schedules(), "schedule": null,
    });
    assert_eq!(objects, [bug, fix]);
}

#[test]
fn every_engine_finds_a_schedule_that_replays() {
    for engine in Engine::ALL.iter().map(|engine| engine.name()) {
        let found = &poolproof(&["check", "lock-order", "--engine", engine, "--json"]).objects()[0];
        assert_eq!(found["engine"], engine);
        let schedule = found["schedule"].as_str().unwrap();
        let replayed = &poolproof(&["replay", "lock-order", schedule, "--json"]).objects()[0];
        assert_eq!(replayed["failure"], "deadlock", "{engine}");
    }
}

#[test]
fn a_bound_that_hides_a_bug_is_not_as_expected() {
    let args = ["check", "lock-order", "--max-preemptions", "0"];
    poolproof(&args).prints(
        1,
        &["UNEXPECTED", "missed the bug", "0 of 1 model as expected"],
    );

    let as_json = run(command(&args).arg("--json"));
    assert_eq!(
        (as_json.code, &as_json.objects()[0]["coverage"]),
        (1, &json!("bounded"))
    );
}

#[test]
fn a_pass_says_that_it_skipped_spins_and_an_option_searches_them() {
    let args = ["check", "executor-no-waste-when-idle"];
    poolproof(&args).prints(0, &["Not modelled in 1: the rounds of a spin"]);
    let schedules = |rounds| {
        let found = run(command(&args).args(["--json", "--spin-rounds", rounds])).objects();
        found[0]["schedules"].as_u64().unwrap()
    };
    assert!(schedules("1") > schedules("0"));
}

#[test]
fn a_weak_memory_bug_is_found_by_loom_and_excused_elsewhere() {
    let name = "missing-fence";
    poolproof(&["show", name]).prints(0, &["no schedule to replay", "by loom with weak memory"]);
    let found = &poolproof(&["check", name, "--json"]).objects()[0];
    assert_eq!(
        json!([
            found["engine"],
            found["memory"],
            found["verdict"],
            found["schedule"]
        ]),
        json!(["loom", "weak", "fail", null])
    );
    poolproof(&["check", name, "--engine", "shuttle-dfs"]).prints(
        0,
        &["pass: exhaustive", "is a bug, but", "only with weak memory"],
    );
    poolproof(&["replay", name, "null"]).refuses(&["`poolproof show missing-fence`"]);
}

#[test]
fn one_sample_finds_a_bug_with_some_seeds_only() {
    let args = [
        "check",
        "lock-order",
        "--engine",
        "shuttle-random",
        "--samples",
        "1",
        "--seed",
    ];
    let mut runs = (0..200).map(|seed| run(command(&args).arg(seed.to_string())));
    runs.find(|run| run.code != 0)
        .expect("a seed misses")
        .prints(1, &["sampled", "missed the bug"]);
    runs.find(|run| run.code != 1)
        .expect("a seed finds it")
        .prints(0, &["fail: deadlock"]);
}

#[test]
fn an_inconclusive_search_is_not_as_expected() {
    // The model must reach two outcomes, which one schedule cannot do.
    poolproof(&[
        "check",
        "lock-order-fixed",
        "--engine",
        "shuttle-pct",
        "--samples",
        "1",
    ])
    .prints(1, &["UNEXPECTED", "could not decide", "inconclusive:"]);
}

#[test]
fn an_option_that_the_engine_would_ignore_is_refused() {
    poolproof(&["check", "lock-order", "--seed", "1"]).refuses(&["--engine shuttle-random"]);
    poolproof(&[
        "check",
        "lock-order",
        "--engine",
        "shuttle-pct",
        "--max-preemptions",
        "1",
    ])
    .refuses(&["--engine shuttle-dfs"]);
    poolproof(&[
        "check",
        "lock-order",
        "--engine",
        "shuttle-pct",
        "--samples",
        "0",
    ])
    .refuses(&["--samples"]);
}

#[test]
fn replay_takes_a_schedule_as_it_was_pasted() {
    let trace = report("lost-wakeup").failure().unwrap().trace().to_string();
    let schedule = schedule("lost-wakeup");
    for pasted in [
        schedule.clone(),
        format!(" \"{schedule}\"\r\n"),
        format!("'{schedule}'"),
    ] {
        let replayed = poolproof(&["replay", "lost-wakeup", &pasted]);
        replayed.prints(0, &["lost wakeup:"]);
        assert!(replayed.stdout.contains(&trace), "{}", replayed.stdout);
    }
}

#[test]
fn replay_says_where_a_schedule_goes_wrong() {
    poolproof(&["replay", "lost-wakeup", ""]).refuses(&["cannot replay `lost-wakeup`"]);
    poolproof(&["replay", "lost-wakeup", &(schedule("lost-wakeup") + "?")]).refuses(&["step"]);
    poolproof(&["replay", "lost-wakeup", &schedule("lock-order")]).refuses(&["step"]);
}

#[test]
fn a_mistyped_name_gets_a_suggestion_before_anything_runs() {
    poolproof(&["show", "lost_wakeup"]).refuses(&["did you mean `lost-wakeup`?"]);
    poolproof(&["check", "lock-order", "shutdwon-leak"])
        .refuses(&["did you mean `shutdown-leak`?"]);
    poolproof(&["check", "--engine", "lom"]).refuses(&["similar value exists: 'loom'"]);
    poolproof(&["lost-wakeup"]).refuses(&["try `poolproof show lost-wakeup`"]);
    poolproof(&["chekc"]).refuses(&["'check'"]);
}

#[test]
fn help_gives_examples() {
    poolproof(&["--help"]).prints(0, &["Examples:", "Exit codes:"]);
    let engines: Vec<_> = Engine::ALL.iter().map(|engine| engine.name()).collect();
    poolproof(&["check", "--help"]).prints(0, &engines);
    for subcommand in ["list", "show", "check", "replay"] {
        poolproof(&[subcommand, "--help"]).prints(0, &["Examples: poolproof"]);
    }
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let coloured = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        run(command(&["show", "lost-wakeup"]).envs(variables))
            .stdout
            .contains('\x1b')
    };
    assert!(!coloured(&[]));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for (args, code) in [
        (&[][..], 0),
        (&["list", "--json"], 0),
        (&["check", "lock-order"], 1),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        run(command(args).stdout(writer)).prints(code, &[]);
    }
}
