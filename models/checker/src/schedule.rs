//! The schedule string: one execution, short enough to paste and safe in any shell or URL.
//!
//! The book's reference page on the checker defines the format. Users store these strings, so a
//! change to what one means, or to the steps that a primitive takes, needs a new version.

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::{Chars, FromStr};

use crate::runtime::{Action, Lens, Lines, Move, ThreadIx, mix};
use crate::search::Footstep;

const VERSION: &str = "v1";
const LETTERS: usize = 25;
const MAX_MOVES: usize = 1_000_000;
const FINGERPRINT_MASK: u64 = 0xff_ffff;

const PLAIN_ACTIONS: [(char, Action); 5] = [
    ('F', Action::FailSpawn),
    ('X', Action::FailExchange),
    ('S', Action::Spurious),
    ('T', Action::Timeout),
    ('E', Action::EarlyTimeout),
];

/// Every decision of one execution. It prints as, and parses from, a short string.
///
/// ```
/// use poolproof_check::{Checker, Schedule, choose};
///
/// let model = || assert_eq!(choose(2), 0);
/// let found = Checker::new().run(model);
/// let text = found.failure().unwrap().schedule().unwrap().to_string();
///
/// let schedule: Schedule = text.parse()?;
/// let again = Checker::new().replay(&schedule, model)?;
/// assert_eq!(again.failure().unwrap().summary(), found.failure().unwrap().summary());
/// # Ok::<(), poolproof_check::ScheduleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) fingerprint: u64,
    pub(crate) moves: Vec<Move>,
    pub(crate) fine: bool,
    pub(crate) spin_rounds: u32,
    pub(crate) spin_marks: Vec<usize>,
    pub(crate) watch_marks: Vec<usize>,
    pub(crate) endless: bool,
}

/// A schedule that is malformed, or does not fit its model.
///
/// ```
/// use poolproof_check::Schedule;
///
/// let error = "v1-000000-ab?".parse::<Schedule>().unwrap_err();
/// assert_eq!(error.step(), 3);
/// assert!(error.to_string().ends_with("`?` is not a thread's letter"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduleError {
    step: usize,
    message: String,
}

impl ScheduleError {
    pub(crate) fn misfit(step: usize, why: impl fmt::Display) -> Self {
        Self {
            step,
            message: format!("the schedule does not fit the model at step {step}: {why}"),
        }
    }

    fn malformed(step: usize, why: impl fmt::Display) -> Self {
        Self {
            step,
            message: format!("the schedule is malformed at step {step}: {why}"),
        }
    }

    /// The step at fault, counted from 1.
    #[must_use]
    pub fn step(&self) -> usize {
        self.step
    }
}

impl fmt::Display for ScheduleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ScheduleError {}

impl Schedule {
    /// The schedule of `trail`, whose execution has left `lens` as it is.
    pub(crate) fn of(trail: &[Footstep], lens: &Lens, endless: bool) -> Self {
        Self {
            fingerprint: fingerprint(trail),
            moves: trail.iter().map(|step| step.made).collect(),
            fine: lens.fine,
            spin_rounds: lens.spin_rounds,
            spin_marks: lens.spins.marks(),
            watch_marks: lens.watched.marks(),
            endless,
        }
    }

    /// The lens under which it was recorded.
    pub(crate) fn lens(&self) -> Lens {
        Lens {
            fine: self.fine,
            spin_rounds: self.spin_rounds,
            spins: Lines::from_marks(&self.spin_marks),
            watched: Lines::from_marks(&self.watch_marks),
            twins: false,
        }
    }

    /// All that follows the moves.
    pub(crate) fn options(&self) -> String {
        let fine = self.fine.then(|| "-N".to_owned());
        let rounds = (self.spin_rounds > 0).then(|| format!("-P{}", self.spin_rounds));
        let spins = self.spin_marks.iter().map(|mark| format!("-L{mark}"));
        let watched = self.watch_marks.iter().map(|mark| format!("-D{mark}"));
        let endless = self.endless.then(|| "-R".to_owned());
        let marks = spins.chain(watched);
        let settings = fine.into_iter().chain(rounds);
        settings.chain(marks).chain(endless).collect()
    }
}

pub(crate) fn fingerprint(trail: &[Footstep]) -> u64 {
    trail.iter().flat_map(fingerprinted).fold(0, mix) & FINGERPRINT_MASK
}

/// Who did what to which object. Lines are left out, so that moving code breaks nothing.
pub(crate) fn fingerprinted(step: &Footstep) -> impl Iterator<Item = u64> {
    let operation = step.op.into_iter().flat_map(|op| {
        let verb = op.verb.word().bytes().map(u64::from);
        verb.chain([op.object.unwrap_or(0) as u64])
    });
    let Move { thread, action } = step.made;
    [thread as u64, action.code()].into_iter().chain(operation)
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{VERSION}-{:06x}-", self.fingerprint)?;
        let repeats = |a: &Move, b: &Move| a == b && a.action == Action::Step;
        for run in self.moves.chunk_by(repeats) {
            write!(f, "{}", run[0])?;
            if run.len() > 1 {
                write!(f, "{}", run.len())?;
            }
        }
        f.write_str(&self.options())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.action == Action::Tick {
            return f.write_char('K');
        }
        write_thread(f, self.thread)?;
        match self.action {
            Action::Wake(woken) => f.write_char('W').and_then(|()| write_thread(f, woken)),
            Action::Pick(answer) => write!(f, "C{answer}"),
            action => {
                let plain = PLAIN_ACTIONS.iter().find(|plain| plain.1 == action);
                plain.map_or(Ok(()), |&(letter, _)| f.write_char(letter))
            }
        }
    }
}

fn write_thread(f: &mut fmt::Formatter<'_>, thread: ThreadIx) -> fmt::Result {
    f.write_str(&"z".repeat(thread / LETTERS))?;
    f.write_char(char::from(b'a' + (thread % LETTERS) as u8))
}

impl FromStr for Schedule {
    type Err = ScheduleError;

    fn from_str(text: &str) -> Result<Self, ScheduleError> {
        let mut parts = text.trim().split('-');
        let version = parts.next().unwrap_or_default();
        if version != VERSION {
            let later = version
                .strip_prefix('v')
                .is_some_and(|n| n.parse::<u32>().is_ok());
            let why = if later {
                format!("it is in format {version}, and this release reads {VERSION}")
            } else {
                format!("it should start with `{VERSION}-`")
            };
            return Err(ScheduleError::malformed(1, why));
        }
        let is_hex = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let fingerprint = parts.next().filter(|text| text.len() == 6 && is_hex(text));
        let fingerprint = fingerprint.and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let (Some(fingerprint), Some(moves)) = (fingerprint, parts.next()) else {
            let why =
                format!("`{VERSION}-` should be followed by six hex digits, `-` and the moves");
            return Err(ScheduleError::malformed(1, why));
        };
        let moves = parse_moves(moves)?;
        let mut schedule = Self {
            fingerprint,
            moves,
            fine: false,
            spin_rounds: 0,
            spin_marks: Vec::new(),
            watch_marks: Vec::new(),
            endless: false,
        };
        for option in parts {
            let mark = |letter| {
                option
                    .strip_prefix(letter)
                    .and_then(|mark| mark.parse().ok())
            };
            match (option, mark('L'), mark('D')) {
                ("N", ..) => schedule.fine = true,
                ("R", ..) => schedule.endless = true,
                (_, Some(mark), _) => schedule.spin_marks.push(mark),
                (_, _, Some(mark)) => schedule.watch_marks.push(mark),
                _ if let Some(Ok(rounds)) = option.strip_prefix('P').map(str::parse) => {
                    schedule.spin_rounds = rounds;
                }
                _ => {
                    let why = format!("`-{}` is not an option", option.escape_debug());
                    return Err(ScheduleError::malformed(schedule.moves.len() + 1, why));
                }
            }
        }
        Ok(schedule)
    }
}

fn parse_moves(text: &str) -> Result<Vec<Move>, ScheduleError> {
    let mut chars = text.chars().peekable();
    let mut moves = Vec::new();
    while chars.peek().is_some() {
        let malformed = |why| ScheduleError::malformed(moves.len() + 1, why);
        let (next, times) = parse_move(&mut chars).map_err(malformed)?;
        if times == 0 || times > MAX_MOVES - moves.len() {
            return Err(malformed(format!(
                "a move is made 1 to {MAX_MOVES} times in all"
            )));
        }
        moves.extend(std::iter::repeat_n(next, times));
    }
    Ok(moves)
}

fn parse_move(chars: &mut Peekable<Chars<'_>>) -> Result<(Move, usize), String> {
    if chars.next_if_eq(&'K').is_some() {
        return Ok((Move::TICK, 1));
    }
    let thread = parse_thread(chars)?;
    let action = match chars.next_if(|&c| c.is_ascii_uppercase() && c != 'K') {
        None => {
            return Ok((
                Move {
                    thread,
                    action: Action::Step,
                },
                parse_number(chars).unwrap_or(1),
            ));
        }
        Some('W') => Action::Wake(parse_thread(chars)?),
        Some('C') => Action::Pick(parse_number(chars).ok_or("`C` should be followed by a number")?),
        Some(letter) => match PLAIN_ACTIONS.iter().find(|plain| plain.0 == letter) {
            Some(&(_, action)) => action,
            None => return Err(format!("`{letter}` is not something a thread can do")),
        },
    };
    Ok((Move { thread, action }, 1))
}

fn parse_thread(chars: &mut Peekable<Chars<'_>>) -> Result<ThreadIx, String> {
    let base = std::iter::from_fn(|| chars.next_if_eq(&'z')).count() * LETTERS;
    match chars.next() {
        Some(letter @ 'a'..='y') => Ok(base + (letter as usize - 'a' as usize)),
        Some(other) => Err(format!(
            "`{}` is not a thread's letter",
            other.escape_debug()
        )),
        None => Err("it ends where a thread's letter should be".into()),
    }
}

fn parse_number(chars: &mut Peekable<Chars<'_>>) -> Option<usize> {
    let digits: String = std::iter::from_fn(|| chars.next_if(char::is_ascii_digit)).collect();
    // Digits fail to parse only by being too large.
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}
