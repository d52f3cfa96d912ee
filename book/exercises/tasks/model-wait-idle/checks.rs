pub use crate::pools::{SCENARIOS, run};
