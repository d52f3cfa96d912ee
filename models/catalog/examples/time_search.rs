//! Searches one model with no bound, and prints one figure. `cargo speed` runs this.

use std::error::Error;
use std::time::{Duration, Instant};

use poolproof_check::{Coverage, Engine, Verdict};

const USAGE: &str = "the arguments are MODEL checker-verdict|checker-schedules ENGINE MILLISECONDS";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, figure, engine, millis] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let model = poolproof_models::find(name).ok_or(format!("no model is called {name}"))?;
    let known = Engine::ALL.iter().find(|known| known.name() == engine);
    let checker = model.unbounded_checker(*known.ok_or(format!("no engine is called {engine}"))?);
    let at_least = Duration::from_millis(millis.parse().map_err(|_| USAGE)?);

    let start = Instant::now();
    let (mut searches, mut schedules) = (0, 0);
    while searches == 0 || start.elapsed() < at_least {
        let report = model.run(&checker);
        if !matches!(report.verdict(), Verdict::Pass(Coverage::Exhaustive)) {
            return Err(format!("the search was not an exhaustive pass: {report}").into());
        }
        searches += 1;
        schedules += report.schedules();
    }
    let time = start.elapsed();
    match figure.as_str() {
        "checker-verdict" => println!("{}", (time / searches).as_nanos()),
        "checker-schedules" => println!("{}", schedules as f64 / time.as_secs_f64()),
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
