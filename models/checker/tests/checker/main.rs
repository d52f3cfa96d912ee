//! Tests of the checker itself, in one binary to save link time.

mod differential;
mod games;
mod programs;
mod twins;
