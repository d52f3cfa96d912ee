//! Exports traces and puzzles for the scripts that play them. `theme/js/stage.js` has the types.

mod excerpt;
pub mod puzzle;
mod stage;
pub mod trace;
