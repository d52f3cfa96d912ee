//! A whole class: handing exercises out, and grading what comes back. `course` knows one answer.
//!
//! - Out: a [`roster`] and a [`key`] give a [`deal`] of variants. [`handout`] writes it, with a
//!   copy of the [`tool`] and a [`record`] of who has what.
//! - Back: the [`inbox`] says whose each [`submission`] is. The [`marker`] grades it, and can
//!   [`resume`]. A [`sheet`] of grades becomes [`feedback`] and a [`report`].
//! - [`autograder`] does the same for one submission at a time, on Gradescope.

pub mod autograder;
pub mod deal;
mod digest;
pub mod feedback;
mod file_names;
pub mod files;
pub mod handout;
pub mod inbox;
pub mod key;
pub mod marker;
mod progress;
pub mod record;
pub mod report;
pub mod resume;
pub mod roster;
pub mod sheet;
pub mod submission;
pub mod tool;
