//! Plays a game on the user's file up to some point, and tells the parent how it looks there.

use std::error::Error;

use poolproof_check::play::{Game, Hint};
use poolproof_check::{Checker, Schedule};

use super::audit::{UserFile, checker_for};
use super::view::View;

const STATES_FOR_A_SOLUTION: usize = 50_000;

/// The arguments are how many faults of each kind are allowed, and then the orders. The reply is a
/// `View`, or one field that says which order could not be obeyed.
pub fn main(scenario: fn(), file: UserFile) {
    super::reply(|args| {
        let faults = args[0].parse().expect("a number of faults");
        let checker = checker_for(file).spurious_wakeups(faults);
        match play(&checker.early_timeouts(faults), scenario, &args[1..]) {
            Ok(game) => View::of(&game).into_fields(),
            Err(error) => vec![error.to_string()],
        }
    });
}

/// An order is the number of a choice, a schedule, `...` for the first choice until the end,
/// `undo` or `solve`.
fn play(checker: &Checker, scenario: fn(), orders: &[&str]) -> Result<Game, Box<dyn Error>> {
    let mut game = checker.play(scenario)?;
    for &order in orders {
        match (order, order.parse::<usize>()) {
            (_, Ok(number)) => game.choose(number.wrapping_sub(1))?,
            ("...", _) => {
                while game.end().is_none() {
                    game.choose(0)?;
                }
            }
            ("undo", _) => _ = game.undo()?,
            ("solve", _) => {
                while let Hint::Take(choice) = game.hint(STATES_FOR_A_SOLUTION)? {
                    game.choose(choice)?;
                }
            }
            _ => game.resume(&order.parse::<Schedule>()?)?,
        }
    }
    Ok(game)
}
