//! Drives `poolproof exercise` and `course verify`. The tests that compile need `--ignored`.

mod desk;
mod grades;
mod manifests;
mod sandbox;
