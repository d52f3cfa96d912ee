//! `std::hash`, with a `RandomState` that is the same in every execution of a model.

pub use std::hash::*;

use poolproof_check::{Caveat, limits};

/// [`std::hash::RandomState`]. One made in a model has fixed keys, and a pass says so.
///
/// ```
/// use poolproof_check::check;
/// use poolproof_std::hash::{BuildHasher, RandomState};
///
/// check(|| {
///     let hash = || RandomState::new().hash_one("job");
///     assert_eq!(hash(), hash());
/// });
/// ```
#[derive(Clone, Debug)]
pub struct RandomState(Option<std::hash::RandomState>);

impl RandomState {
    /// New keys, which are random only outside a model.
    #[must_use]
    pub fn new() -> Self {
        limits::admit(Caveat::HashOrder);
        Self((!limits::in_model()).then(std::hash::RandomState::new))
    }
}

impl Default for RandomState {
    fn default() -> Self {
        Self::new()
    }
}

impl BuildHasher for RandomState {
    type Hasher = DefaultHasher;

    fn build_hasher(&self) -> DefaultHasher {
        let random = self.0.as_ref();
        random.map_or_else(DefaultHasher::new, BuildHasher::build_hasher)
    }
}
