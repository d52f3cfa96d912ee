//! Reads orders, from a person or a pipe, and carries them out.

use std::io::{self, BufRead, IsTerminal};

use poolproof_check::play::{Game, PlayError};

use super::order::{self, HELP, Order};
use super::saved::Saver;
use super::screen;
use crate::console::{Console, print_error, print_note};
use crate::error::{Error, Result};

/// A few seconds' worth, on the largest models.
const STATES_FOR_A_HINT: usize = 10_000;
const TIP: &str = "type the number of a choice, or `help`";

struct Sitting<'a> {
    name: &'a str,
    game: &'a mut Game,
    console: &'a mut Console,
    saver: Saver,
    is_person: bool,
}

/// Plays until the player quits or the input ends. `name` is what the command calls the model.
pub fn play(name: &str, game: &mut Game, console: &mut Console) -> Result<()> {
    let mut sitting = Sitting {
        name,
        game,
        console,
        saver: Saver::default(),
        is_person: io::stdin().is_terminal(),
    };
    sitting.show(0)?;
    let mut input = io::stdin().lock();
    for number in 1.. {
        sitting.prompt()?;
        let mut line = String::new();
        let read = input.read_line(&mut line);
        let problem = |error| format!("cannot read line {number} of the moves: {error}");
        if read.map_err(|error| Error::usage(problem(error), "moves are UTF-8 text"))? == 0 {
            break;
        }
        match sitting.obey_line(&line) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error @ Error::Usage { .. }) if sitting.is_person => print_error(&error),
            // The moves that follow in a pipe were meant for another position.
            Err(Error::Usage { problem, tip }) => {
                return Err(Error::usage(format!("line {number}: {problem}"), tip));
            }
            Err(error) => return Err(error),
        }
    }
    if sitting.game.end().is_none() {
        sitting.say(&format!("\n{}", screen::command_for(name, sitting.game)))?;
    }
    Ok(())
}

impl Sitting<'_> {
    fn prompt(&mut self) -> io::Result<()> {
        if !self.is_person || self.console.wants_json() {
            return Ok(());
        }
        self.console.prompt(&match self.game.choices().len() {
            0 => "\nundo, reset, save FILE or quit > ".into(),
            last => format!("\n1-{last}, hint, undo, help or quit > "),
        })
    }

    /// Returns whether to go on.
    fn obey_line(&mut self, line: &str) -> Result<bool> {
        for order in order::parse(line).map_err(|problem| Error::usage(problem, TIP))? {
            match order {
                Order::Choose(number) => self.choose(number)?,
                Order::Undo if self.game.undo().map_err(refusal)? => self.show(usize::MAX)?,
                Order::Undo => self.say("There is nothing to undo.")?,
                Order::Reset => {
                    self.game.reset().map_err(refusal)?;
                    self.show(0)?;
                }
                Order::Hint => {
                    let hint = self.game.hint(STATES_FOR_A_HINT).map_err(refusal)?;
                    self.say(&screen::hint(hint))?;
                }
                Order::Trace => self.say(&format!("{:#}", self.game.trace()))?,
                Order::Save(None) => self.say(&screen::command_for(self.name, self.game))?,
                Order::Save(Some(path)) => {
                    let file = path.display();
                    let refuse = |error| {
                        let tip = "name a new file, in a folder that exists";
                        Error::usage(format!("cannot save to {file}: {error}"), tip)
                    };
                    (self.saver.save(self.game.schedule(), &path)).map_err(refuse)?;
                    self.say(&format!("Saved to {file}."))?;
                }
                Order::Help => self.say(HELP)?,
                Order::Quit => return Ok(false),
            }
        }
        Ok(true)
    }

    fn choose(&mut self, number: usize) -> Result<()> {
        let seen = self.game.trace().rows().len();
        match self.game.choose(number.wrapping_sub(1)) {
            Ok(()) => Ok(self.show(seen)?),
            Err(PlayError::NoSuchChoice) => Err(match self.game.choices().len() {
                0 => Error::usage("the game is over", "`undo` or `reset` goes back"),
                last => Error::usage(format!("the choices are 1 to {last}, not {number}"), TIP),
            }),
            Err(PlayError::Restarted) if self.is_person => {
                print_note(&PlayError::Restarted.to_string());
                Ok(self.show(0)?)
            }
            Err(error) => Err(refusal(error)),
        }
    }

    fn show(&mut self, first_row: usize) -> io::Result<()> {
        if self.console.wants_json() {
            return Ok(());
        }
        if first_row > 0 {
            writeln!(self.console)?;
        }
        screen::turn(self.name, self.game, first_row, self.console)
    }

    fn say(&mut self, text: &str) -> io::Result<()> {
        if self.console.wants_json() {
            return Ok(());
        }
        writeln!(self.console, "{text}")
    }
}

fn refusal(error: PlayError) -> Error {
    Error::usage(error.to_string(), "`save` prints the schedule so far")
}
