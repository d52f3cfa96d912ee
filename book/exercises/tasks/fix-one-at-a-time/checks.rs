pub use crate::reuse::reuses_workers;
