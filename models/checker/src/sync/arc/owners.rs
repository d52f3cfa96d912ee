//! Enters each owner of an `Arc` in the books, and makes a step of what others could notice.

use super::Arc;
use crate::runtime::{self, Ending, Kind, ObjectIx, Op, Refinement, Serial, Site, Verb};

#[derive(Clone, Copy)]
pub(super) struct Origin {
    serial: Serial,
    /// Where the `Arc` was made, for want of a line when it is dropped.
    site: Site,
    /// Whether a drop is a step. It need not be while nothing shows which owner was the last.
    watched: bool,
}

impl Origin {
    pub(super) fn new(site: Site) -> (Self, Option<ObjectIx>) {
        let mut origin = Self {
            serial: Serial::OUTSIDE,
            site,
            watched: true,
        };
        let object = runtime::in_model().then(|| {
            runtime::with(|world| {
                let object = world.add_object(Kind::Arc);
                origin.serial = world.registry.serial(object);
                // loom must see a drop as a step to order the memory around it.
                origin.watched =
                    world.lens.fine || world.settings.is_weak() || world.lens.watched.meet(site);
                object
            })
        });
        (origin, object)
    }

    /// Call before an operation whose result depends on who has dropped the `Arc`.
    pub(super) fn watch(self) -> Option<ObjectIx> {
        let object = self.object()?;
        if !self.watched {
            runtime::halt(Ending::Needs(Refinement::Watch(self.site)));
        }
        Some(object)
    }

    pub(super) fn object(self) -> Option<ObjectIx> {
        self.serial.object(Kind::Arc, self.site)
    }

    /// The step before an operation whose result depends on the counts.
    pub(super) fn inspect(self, site: Site) -> Option<ObjectIx> {
        let object = self.watch()?;
        runtime::step(Op::on(object, Verb::Inspect, site));
        runtime::with(|world| world.acquire(object));
        Some(object)
    }

    /// The step before a count rises, which only a program that reads counts can notice.
    pub(super) fn rise(self, site: Site) -> Option<ObjectIx> {
        let object = self.object()?;
        if runtime::with(|world| world.lens.fine) {
            runtime::step(Op::on(object, Verb::CloneArc, site));
        }
        Some(object)
    }

    pub(super) fn count(self, site: Site) {
        if let Some(object) = self.object() {
            runtime::require_fine_lens();
            runtime::step(Op::on(object, Verb::Inspect, site));
        }
    }

    pub(super) fn new_owner<T: ?Sized>(
        self,
        object: Option<ObjectIx>,
        real: std::sync::Arc<T>,
    ) -> Arc<T> {
        add_owner(object);
        Arc {
            owner: Owner(self),
            real,
            dropped: Dropped(self),
        }
    }
}

fn add_owner(object: Option<ObjectIx>) {
    if let Some(object) = object {
        runtime::with(|world| world.objects[object].count += 1);
    }
}

pub(super) struct Owner(pub(super) Origin);

impl Drop for Owner {
    fn drop(&mut self) {
        let Some(object) = self.0.object() else {
            return;
        };
        if self.0.watched {
            runtime::step(Op::on(object, Verb::DropArc, self.0.site));
        } else {
            runtime::with(|world| world.me().unwatched_drops.push(self.0.site));
        }
        runtime::with(|world| {
            world.release(object);
            world.objects[object].count -= 1;
            if world.objects[object].count == 0 {
                world.acquire(object);
            }
        });
    }
}

/// Dropped last, when the value's destructor has run if it was going to.
pub(super) struct Dropped(Origin);

impl Drop for Dropped {
    fn drop(&mut self) {
        if !self.0.watched && runtime::in_model() {
            runtime::with(|world| world.me().unwatched_drops.pop());
        }
    }
}

/// `None` for a `Weak` that never had a value.
pub(super) struct WeakOwner(pub(super) Option<Origin>);

impl Drop for WeakOwner {
    fn drop(&mut self) {
        // `get_mut` and `weak_count` can tell when this happens.
        if let Some(origin) = self.0
            && origin.watched
            && let Some(object) = origin.object()
        {
            runtime::step(Op::on(object, Verb::CloneArc, origin.site));
            runtime::with(|world| world.release(object));
        }
    }
}
