//! What an operation on an atomic does in a model, whatever the type of its value.

use std::sync::atomic::{self as real, Ordering};

use crate::runtime::{self, Action, AtomicSight, ObjectIx, Op, Site, Verb};

/// A value that an atomic can hold.
pub(super) trait Bits: Copy {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
    fn show(self) -> String;
}

fn step_on(atomic: AtomicSight, verb: Verb, site: Site) -> Action {
    runtime::with(|world| world.sight_atomic(atomic));
    runtime::step(Op::on(atomic.object, verb, site))
}

/// One atomic, as the running execution sees it.
pub(super) struct Modelled<T> {
    pub(super) object: ObjectIx,
    pub(super) initial: T,
    pub(super) site: Site,
}

impl<T: Bits> Modelled<T> {
    fn step(&self, verb: Verb) -> (Action, T) {
        let sight = AtomicSight {
            object: self.object,
            initial: self.initial.to_bits(),
            show: |bits| T::from_bits(bits).show(),
        };
        let action = step_on(sight, verb, self.site);
        (action, self.latest())
    }

    pub(super) fn latest(&self) -> T {
        T::from_bits(runtime::with(|world| {
            world.latest(self.object, self.initial.to_bits())
        }))
    }

    pub(super) fn load(&self, order: Ordering) -> T {
        // std panics on an ordering that makes no sense for the operation.
        real::AtomicBool::new(false).load(order);
        let (action, latest) = self.step(Verb::Load(order));
        let store = if let Action::Pick(store) = action {
            Some(store)
        } else {
            None
        };
        runtime::with(|world| {
            let value = T::from_bits(world.load(self.object, store, order));
            let stale = if value.to_bits() == latest.to_bits() {
                ""
            } else {
                ", a stale value"
            };
            world.record_result(|_| format!("{}{stale}", value.show()));
            value
        })
    }

    pub(super) fn store(&self, value: T, order: Ordering) {
        real::AtomicBool::new(false).store(false, order);
        self.step(Verb::Store);
        runtime::with(|world| {
            world.store(self.object, value.to_bits(), order);
            world.record_result(|_| value.show());
        });
    }

    pub(super) fn update(&self, order: Ordering, change: impl FnOnce(T) -> T) -> T {
        let (_, old) = self.step(Verb::Update);
        self.replace(old, change(old), order);
        old
    }

    pub(super) fn exchange(
        &self,
        verb: Verb,
        [expected, new]: [T; 2],
        orders: [Ordering; 2],
    ) -> Result<T, T> {
        let [success, failure] = orders;
        real::AtomicBool::new(false).load(failure);
        let (action, old) = self.step(verb);
        if action == Action::Step && old.to_bits() == expected.to_bits() {
            self.replace(old, new, success);
            return Ok(old);
        }
        runtime::with(|world| {
            world.load(self.object, None, failure);
            let how = if action == Action::Step {
                "fails"
            } else {
                "fails spuriously"
            };
            world.record_result(|_| format!("{how}, finds {}", old.show()));
        });
        Err(old)
    }

    fn replace(&self, old: T, new: T, order: Ordering) {
        runtime::with(|world| {
            world.update(self.object, new.to_bits(), order);
            world.record_result(|_| format!("{} to {}", old.show(), new.show()));
        });
    }
}
