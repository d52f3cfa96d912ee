//! An `UnsafeCell` that reports data races.

use std::panic::Location;

use crate::runtime::{self, Deed, Ending, Identity, Kind, ObjectIx, Op, Site, Verb};

/// Like [`std::cell::UnsafeCell`], but the pointer is lent to a closure so that each access is
/// seen. In a model, two accesses of which one writes must be ordered by a lock, a channel, a join
/// or a release and an acquire. Anything else is a data race, on every engine.
///
/// ```
/// use poolproof_check::{Checker, FailureKind, cell::UnsafeCell, thread};
///
/// struct Unguarded(UnsafeCell<u8>);
/// // SAFETY: nothing below goes through the pointers.
/// unsafe impl Sync for Unguarded {}
///
/// let report = Checker::new().run(|| {
///     let cell = &Unguarded(UnsafeCell::new(0));
///     thread::scope(|scope| {
///         scope.spawn(move || cell.0.with_mut(|_| ()));
///         cell.0.with(|_| ());
///     });
/// });
/// assert_eq!(report.failure().unwrap().kind(), FailureKind::DataRace);
/// ```
#[derive(Debug, Default)]
pub struct UnsafeCell<T> {
    watch: Watch,
    value: std::cell::UnsafeCell<T>,
}

impl<T> UnsafeCell<T> {
    /// Wraps `value`. This does not count as an access, but dropping the cell is a write.
    pub const fn new(value: T) -> Self {
        Self {
            watch: Watch(Identity::new()),
            value: std::cell::UnsafeCell::new(value),
        }
    }

    /// Reads through the pointer.
    #[track_caller]
    pub fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
        self.watch.during(false, || read(self.value.get()))
    }

    /// Writes through the pointer.
    #[track_caller]
    pub fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
        self.watch.during(true, || write(self.value.get()))
    }

    /// Gives up the cell for its value.
    pub fn into_inner(self) -> T {
        self.value.into_inner()
    }
}

#[derive(Debug, Default)]
struct Watch(Identity);

impl Watch {
    #[track_caller]
    fn during<R>(&self, writes: bool, access: impl FnOnce() -> R) -> R {
        let site = Location::caller();
        let Some(cell) = self.0.object(Kind::Cell, site) else {
            return access();
        };
        let op = Op::on(cell, Verb::Inspect, site);
        runtime::with(|world| world.record(Deed::Touch { op, writes }));
        touch(cell, writes, site);
        let result = access();
        // The closure may have taken steps, and the access lasts until now.
        touch(cell, writes, site);
        result
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(cell) = self.0.known_object()
            && let Some(site) = runtime::with(|world| world.last_touch(cell))
        {
            touch(cell, true, site);
        }
    }
}

fn touch(cell: ObjectIx, writes: bool, site: Site) {
    let (race, me) = runtime::with(|world| (world.touch(cell, writes, site), world.current));
    if let Some(earlier) = race {
        runtime::halt(Ending::Race {
            cell,
            earlier,
            later: (me, site),
        });
    }
}
