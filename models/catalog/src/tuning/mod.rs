//! Tricks for speed: two that are wrong, and those of the sound pools.

mod sleep_after_spin;
mod spinning;
mod thrift;
mod wakeup_not_passed_on;

use crate::Model;
use crate::entry::Bug;

pub(crate) fn models() -> Vec<Model> {
    let bugs = [wakeup_not_passed_on::entry(), sleep_after_spin::entry()];
    let models = bugs.into_iter().flat_map(Bug::models);
    let sound = [spinning::models(), thrift::models()];
    models.chain(sound.into_iter().flatten()).collect()
}
