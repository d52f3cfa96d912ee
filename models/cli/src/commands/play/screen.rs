//! How a game looks in a terminal.

use std::io;

use anstyle::Style;
use poolproof_check::Row;
use poolproof_check::play::{Game, Hint, Position, Status};
use poolproof_models::{Kind, Model};

use crate::console::{BAD, BOLD, Console, DIM, GOOD, LITERAL, UNSURE};
use crate::console::{column_width, count, program};

pub fn introduce(model: &Model, game: &Game, console: &mut Console) -> io::Result<()> {
    console.heading(&format!("{}: {}", model.name(), model.summary()))?;
    let goal = match model.kind() {
        _ if model.needs_weak_memory() => {
            "This bug needs weak memory. In a game every load sees the latest store, so no order \
             of moves will break it."
        }
        _ if game.end().is_some() => "This game has no choice left to make.",
        Kind::Bug => "Some order of moves breaks this code. Find one.",
        Kind::Fix | Kind::Guarantee => "No order of moves should break this code. Try.",
    };
    console.paragraph(&format!(
        "You are the scheduler. {goal} Moves that offer no real choice are made for you. Bad luck \
         allowed: {}.",
        game.faults()
    ))
}

/// Prints the rows from `first` on, and then the position with its choices, or the end.
pub fn turn(name: &str, game: &Game, first: usize, console: &mut Console) -> io::Result<()> {
    if game.end().is_some() {
        return end(name, game, console);
    }
    let position = game.position();
    let width = column_width(position.threads.iter().map(|thread| &*thread.name));
    let rows = game.trace().rows();
    for (number, row) in (1..).zip(rows).skip(first) {
        print_row(number, row, position, width, console)?;
    }
    if first < rows.len() {
        writeln!(console)?;
    }
    print_position(position, width, console)?;
    for (number, choice) in (1..).zip(game.choices()) {
        let who = name_of(choice.thread, position);
        let (style, luck) = match choice.is_fault {
            true => (UNSURE, " (bad luck)"),
            false => (Style::new(), ""),
        };
        let cells = format!("{BOLD}{number:>3}){BOLD:#} {who:width$}  ");
        console.row(&cells, &format!("{style}{}{luck}{style:#}", choice.text))?;
    }
    Ok(())
}

fn name_of(thread: Option<usize>, position: &Position) -> &str {
    thread.map_or("", |thread| &position.threads[thread].name)
}

fn print_row(
    number: usize,
    row: &Row,
    position: &Position,
    width: usize,
    console: &mut Console,
) -> io::Result<()> {
    let who = name_of(row.thread(), position);
    let cells = format!("{DIM}{number:>3}{DIM:#}  {who:width$}  ");
    let style = if row.is_note() { LITERAL } else { Style::new() };
    console.row(&cells, &format!("{style}{}{style:#}", row.text()))
}

fn print_position(position: &Position, width: usize, console: &mut Console) -> io::Result<()> {
    for thread in &position.threads {
        let style = match thread.status {
            Status::Ready => GOOD,
            Status::Ended => DIM,
            Status::Panicked => BAD,
            _ => UNSURE,
        };
        let name = &thread.name;
        let cells = format!("     {style}{name:width$}{style:#}  ");
        console.row(&cells, &thread.doing)?;
        if let Some(line) = &thread.line {
            let code = line.code().unwrap_or_default();
            writeln!(console, "     {:width$}  {DIM}{line}  {code}{DIM:#}", "")?;
        }
    }
    let facts = position.shared.iter().map(|shared| {
        let (kind, [some, none]) = (shared.kind.name(), shared.kind.words());
        match shared.items.as_slice() {
            [] => format!("{kind} {} {none}", shared.name),
            items => format!("{kind} {} {some} {}", shared.name, items.join(", ")),
        }
    });
    let clock =
        (!position.clock.is_zero()).then(|| format!("the clock is at {:?}", position.clock));
    let facts: Vec<String> = facts.chain(clock).collect();
    if !facts.is_empty() {
        console.row("     ", &facts.join("; "))?;
    }
    writeln!(console)
}

fn end(name: &str, game: &Game, console: &mut Console) -> io::Result<()> {
    match game.end().and_then(|end| end.failure.as_ref()) {
        Some(failure) => {
            writeln!(console, "{:#}\n", failure.trace())?;
            let (kind, summary) = (failure.kind(), failure.summary());
            console.paragraph(&format!("{BAD}You broke it: {kind}.{BAD:#} {summary}"))?;
        }
        None => {
            writeln!(console, "{:#}\n", game.trace())?;
            console.paragraph(&format!("{GOOD}This schedule ends well.{GOOD:#}"))?;
        }
    }
    writeln!(console, "{}", command_for(name, game))
}

/// The command that comes back to where the game stands.
pub fn command_for(name: &str, game: &Game) -> String {
    let (program, schedule) = (program(), game.schedule());
    match game.end() {
        Some(_) => format!("Replay: {program} replay {name} {schedule}"),
        None => format!("Go on from here: {program} play {name} --from {schedule}"),
    }
}

pub fn hint(hint: Hint) -> String {
    match hint {
        Hint::Take(choice) => format!("Choice {} can lead to a failure.", choice + 1),
        Hint::NoFailure(states) => format!(
            "Nothing can go wrong from here, with the bad luck that is left and without weak \
             memory. {} show that.",
            count(states as u64, "state")
        ),
        Hint::GaveUp(states) => format!(
            "No failure turned up in {}, but there are more, so one may remain.",
            count(states as u64, "state")
        ),
        _ => "The game is over.".into(),
    }
}
