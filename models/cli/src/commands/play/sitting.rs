//! Reads orders, from a person or a pipe, and carries them out.

use std::io::{self, BufRead, IsTerminal};

use poolproof_check::play::PlayError;

use super::board::{Board, Moved, refusal};
use super::order::{self, HELP, Order};
use super::saved::Saver;
use super::screen;
use crate::console::{Console, print_error, print_note};
use crate::error::{Error, Result};

const TIP: &str = "type the number of a choice, or `help`";

struct Sitting<'a> {
    board: &'a mut dyn Board,
    console: &'a mut Console,
    saver: Saver,
    is_person: bool,
}

/// Plays until the player quits or the input ends.
pub fn play(board: &mut dyn Board, console: &mut Console) -> Result<()> {
    let mut sitting = Sitting {
        board,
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
    if !sitting.board.view().has_ended() {
        sitting.say(&format!("\n{}", sitting.board.footer()))?;
    }
    Ok(())
}

impl Sitting<'_> {
    fn prompt(&mut self) -> io::Result<()> {
        if !self.is_person || self.console.wants_json() {
            return Ok(());
        }
        self.console.prompt(&match self.board.view().choices.len() {
            0 => "\nundo, reset, save FILE or quit > ".into(),
            last => format!("\n1-{last}, hint, undo, help or quit > "),
        })
    }

    /// Returns whether to go on.
    fn obey_line(&mut self, line: &str) -> Result<bool> {
        for order in order::parse(line).map_err(|problem| Error::usage(problem, TIP))? {
            match order {
                Order::Choose(number) => self.choose(number)?,
                Order::Undo if self.board.undo()? => self.show(usize::MAX)?,
                Order::Undo => self.say("There is nothing to undo.")?,
                Order::Reset => {
                    self.board.reset()?;
                    self.show(0)?;
                }
                Order::Hint => self.say(&self.board.hint()?)?,
                Order::Trace => self.say(&self.board.view().trace)?,
                Order::Save(None) => self.say(&self.board.footer())?,
                Order::Save(Some(path)) => {
                    let file = path.display();
                    let refuse = |error| {
                        let tip = "name a new file, in a folder that exists";
                        Error::usage(format!("cannot save to {file}: {error}"), tip)
                    };
                    (self.saver.save(&self.board.view().schedule, &path)).map_err(refuse)?;
                    self.say(&format!("Saved to {file}."))?;
                }
                Order::Help => self.say(HELP)?,
                Order::Quit => return Ok(false),
            }
        }
        Ok(true)
    }

    fn choose(&mut self, number: usize) -> Result<()> {
        let before = self.board.view();
        let last = before.choices.len();
        if last == 0 {
            return Err(Error::usage(
                "the game is over",
                "`undo` or `reset` goes back",
            ));
        }
        if !(1..=last).contains(&number) {
            return Err(Error::usage(
                format!("the choices are 1 to {last}, not {number}"),
                TIP,
            ));
        }
        match self.board.choose(number - 1)? {
            Moved::On => Ok(self.show(before.rows.len())?),
            Moved::Restarted if self.is_person => {
                print_note(&PlayError::Restarted.to_string());
                Ok(self.show(0)?)
            }
            Moved::Restarted => Err(refusal(PlayError::Restarted)),
        }
    }

    fn show(&mut self, first_row: usize) -> io::Result<()> {
        if self.console.wants_json() {
            return Ok(());
        }
        if first_row > 0 {
            writeln!(self.console)?;
        }
        screen::turn(self.board, first_row, self.console)
    }

    fn say(&mut self, text: &str) -> io::Result<()> {
        if self.console.wants_json() {
            return Ok(());
        }
        writeln!(self.console, "{text}")
    }
}
