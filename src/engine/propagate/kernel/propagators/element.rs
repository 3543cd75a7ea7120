//! Indexing by an unknown.

use super::{Propagated, Propagator, Verdict, follow};
use crate::engine::propagate::kernel::store::{Event, Store};
use crate::model::Var;

#[derive(Clone)]
pub struct Element {
    pub index: Var,
    pub entries: Vec<(i64, Var)>,
    pub result: Var,
}

impl Propagator for Element {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let (min, max) = store.bounds(self.result);
        let close = max - min < 64;
        let (mut low, mut high, mut reached) = (i64::MAX, i64::MIN, 0);
        for &(key, entry) in &self.entries {
            if !store.contains(self.index, key) {
                continue;
            }
            let shared = if close {
                store.window(entry, min) & store.window(self.result, min)
            } else {
                u64::MAX
            };
            let missed =
                store.value(entry).is_some_and(|value| !store.contains(self.result, value));
            if shared == 0 || missed || store.max(entry) < min || store.min(entry) > max {
                store.remove(self.index, key)?;
                continue;
            }
            (low, high, reached) =
                (low.min(store.min(entry)), high.max(store.max(entry)), reached | shared);
        }
        match close {
            true => store.keep(self.result, min, &[reached])?,
            false => store.between(self.result, low, high)?,
        }
        let place = store
            .value(self.index)
            .map(|key| self.entries.binary_search_by_key(&key, |&(key, _)| key));
        if let Some(Ok(place)) = place {
            let entry = self.entries[place].1;
            follow(store, self.result, entry, 0)?;
            follow(store, entry, self.result, 0)?;
            if store.is_fixed(entry) {
                return Ok(Verdict::Entailed);
            }
        }
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }
}
