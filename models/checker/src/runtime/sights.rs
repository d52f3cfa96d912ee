//! What a player shows of the model's data. Like the log, it is kept only while recording.

use super::op::{ObjectIx, Site};
use super::world::World;

#[derive(Clone, Default)]
pub(crate) struct Sights {
    pub(crate) queues: Vec<QueueSight>,
    pub(crate) atomics: Vec<AtomicSight>,
}

#[derive(Clone)]
pub(crate) struct QueueSight {
    /// Its first use, which gives it its name.
    pub(crate) site: Site,
    /// A label for each item, front first.
    pub(crate) labels: Vec<String>,
    pub(crate) arrivals: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct AtomicSight {
    pub(crate) object: ObjectIx,
    pub(crate) initial: u64,
    pub(crate) show: fn(u64) -> String,
}

impl World {
    pub(crate) fn sight_atomic(&mut self, sight: AtomicSight) {
        let atomics = &mut self.sights.atomics;
        if self.log.is_some() && atomics.iter().all(|known| known.object != sight.object) {
            atomics.push(sight);
        }
    }

    /// The queue at `place` in the list. One that has no place yet is given one.
    pub(crate) fn sight_queue(
        &mut self,
        place: &mut Option<usize>,
        site: Site,
    ) -> Option<&mut QueueSight> {
        self.log.as_ref()?;
        let queues = &mut self.sights.queues;
        let place = *place.get_or_insert_with(|| {
            queues.push(QueueSight {
                site,
                labels: Vec::new(),
                arrivals: 0,
            });
            queues.len() - 1
        });
        queues.get_mut(place)
    }
}
