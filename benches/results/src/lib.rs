//! What the benchmarks measure, and what their figures mean.
//!
//! `cargo speed` and the book both draw their tables and plots from here, so they cannot disagree.

pub mod plot;
pub mod record;
pub mod spread;
pub mod table;
pub mod target;
pub mod unit;
pub mod workload;
