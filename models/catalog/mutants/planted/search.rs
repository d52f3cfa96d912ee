//! Planted in the copy of the catalogue. With no argument, it lists the searches of the pools'
//! guarantees. With the number of one, it runs it. Both print JSON, which `searches.rs` reads.

use poolproof_models::Kind;

fn main() {
    let sound = poolproof_models::all().iter();
    let mut searches = Vec::new();
    for model in sound.filter(|model| model.kind() == Kind::Guarantee) {
        for &engine in model.engines() {
            searches.push((model, engine, false, model.checker(engine)));
        }
        for (engine, checker) in model.deep_checkers() {
            searches.push((model, engine, true, checker));
        }
    }
    let Some(number) = std::env::args().nth(1) else {
        for (number, (model, engine, deep, _)) in searches.iter().enumerate() {
            let names = format!(r#""model":"{}","engine":"{engine}""#, model.name());
            println!(r#"{{"number":{number},{names},"deep":{deep}}}"#);
        }
        return;
    };
    let (model, _, _, checker) = &searches[number.parse::<usize>().expect("a search's number")];
    let report = model.run(checker);
    let verdict = match report.failure() {
        Some(failure) => format!(r#"{{"fail":"{}"}}"#, failure.kind()),
        None => format!(r#""{}""#, report.verdict().name()),
    };
    let schedules = report.schedules();
    println!(r#"{{"verdict":{verdict},"schedules":{schedules}}}"#);
}
