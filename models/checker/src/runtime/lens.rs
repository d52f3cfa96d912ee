//! How finely a model is cut into steps.
//!
//! A search starts with the coarsest lens, under which operations that most programs cannot notice
//! are not steps. The first time the model does something that could notice, the search starts again
//! with a finer one.

use super::op::Site;
use super::world::{Ending, World};

#[derive(Clone, Debug, Default)]
pub(crate) struct Lens {
    /// Every unlock, and every clone or drop of an `Arc`, is a step. Only a program that asks
    /// whether a lock is held, or what a count is, needs that.
    pub(crate) fine: bool,
    /// Lines in loops that spin until another thread acts, marked by operations announced.
    pub(crate) spins: Lines,
    /// Lines that make an `Arc` for which it matters who drops it last, marked by `Arc`s made.
    pub(crate) watched: Lines,
    /// The most rounds that [`spin_rounds`](crate::hint::spin_rounds) gives.
    pub(crate) spin_rounds: u32,
    /// [Twins](super::twins) start in one order only. No schedule is recorded under such a lens.
    pub(crate) twins: bool,
}

/// A set of source lines. Line numbers change with every edit, so a schedule names each by a *mark*:
/// the number of the first occasion on which the execution comes to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lines {
    pub(crate) sites: Vec<Site>,
    given: Vec<usize>,
    occasions: usize,
    met: Vec<(Site, usize)>,
}

impl Lines {
    pub(crate) fn from_marks(marks: &[usize]) -> Self {
        Self {
            given: marks.to_vec(),
            ..Self::default()
        }
    }

    /// The same lines, for an execution that may come to them on other occasions.
    pub(crate) fn for_any_execution(&self) -> Self {
        Self {
            sites: self.sites.clone(),
            ..Self::default()
        }
    }

    /// The marks of the lines that this execution has come to.
    pub(crate) fn marks(&self) -> Vec<usize> {
        self.met.iter().map(|met| met.1).collect()
    }

    pub(crate) fn any_met(&self) -> bool {
        !self.met.is_empty()
    }

    /// Counts an occasion, and returns whether its line is in the set.
    pub(crate) fn meet(&mut self, site: Site) -> bool {
        self.occasions += 1;
        if self.given.contains(&self.occasions) {
            self.sites.push(site);
        }
        let is_member = self.sites.contains(&site);
        if is_member && !self.met.iter().any(|met| met.0 == site) {
            self.met.push((site, self.occasions));
        }
        is_member
    }
}

/// What a lens lacks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refinement {
    Fine,
    Spin(Site),
    Watch(Site),
    NoTwins,
}

impl Lens {
    pub(crate) fn refine(&mut self, refinement: Refinement) {
        match refinement {
            Refinement::Fine => self.fine = true,
            Refinement::Spin(site) => {
                self.spins.sites.push(site);
                // Spinners take turns by their names.
                self.twins = false;
            }
            Refinement::NoTwins => self.twins = false,
            Refinement::Watch(site) => self.watched.sites.push(site),
        }
    }
}

impl World {
    /// Call when the current thread does anything that shows which thread it is, or that others can
    /// see. If it is in the destructor of an `Arc`'s value, it matters who dropped that `Arc` last.
    pub(crate) fn show_self(&mut self) {
        if let Some(&site) = self.me().unwatched_drops.first() {
            self.end(Ending::Needs(Refinement::Watch(site)));
        }
    }
}
