//! Counting for an `all_different` that has few values to spare. The engine itself excludes equal values.

use super::{MemoKey, Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::Var;

/// With more values than this to spare, counting them seldom tells anything.
const SPARE_VALUES: usize = 2;
const LONGEST_SPAN: i64 = 4096;

#[derive(Clone)]
pub struct Crowded {
    entries: Vec<(Var, i64)>,
    start: i64,
    /// For each 64 values from `start`: those that one entry can take, and those that two can.
    tallies: Vec<(u64, u64)>,
}

impl Crowded {
    pub fn new(entries: Vec<(Var, i64)>, store: &Store) -> Option<Crowded> {
        let start = entries.iter().map(|&(var, shift)| store.min(var) + shift).min()?;
        let end = entries.iter().map(|&(var, shift)| store.max(var) + shift).max()?;
        if entries.len() < 3 || end - start >= LONGEST_SPAN {
            return None;
        }
        let mut crowded =
            Crowded { entries, start, tallies: vec![(0, 0); (end - start) as usize / 64 + 1] };
        (crowded.tally(store) <= crowded.entries.len() + SPARE_VALUES).then_some(crowded)
    }

    /// Gives the number of values that some entry can take.
    #[inline(always)]
    fn tally(&mut self, store: &Store) -> usize {
        let mut values = 0;
        for (word, tally) in self.tallies.iter_mut().enumerate() {
            let (from, mut once, mut twice) = (self.start + 64 * word as i64, 0, 0);
            for &(var, shift) in &self.entries {
                let bits = store.window(var, from - shift);
                // A fixed value counts twice, since it needs no further care.
                twice |= bits & if store.is_fixed(var) { u64::MAX } else { once };
                once |= bits;
            }
            *tally = (once, twice);
            values += once.count_ones() as usize;
        }
        values
    }
}

impl Propagator for Crowded {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        match self.tally(store).checked_sub(self.entries.len()) {
            None => return Err(Conflict),
            Some(1..) => return Ok(Verdict::Settled),
            Some(0) => {}
        }
        // Every value must be used, so one that only one entry can take is that entry's.
        for (word, &(once, twice)) in self.tallies.iter().enumerate() {
            let (from, unique) = (self.start + 64 * word as i64, once & !twice);
            for &(var, shift) in self.entries.iter().take_while(|_| unique != 0) {
                match store.window(var, from - shift) & unique {
                    0 => {}
                    own if own.is_power_of_two() => {
                        store.fix(var, from - shift + i64::from(own.trailing_zeros()))?
                    }
                    _ => return Err(Conflict),
                }
            }
        }
        let all_fixed = self.tallies.iter().all(|&(once, twice)| once == twice)
            && self.entries.iter().all(|&(var, _)| store.is_fixed(var));
        Ok(if all_fixed { Verdict::Entailed } else { Verdict::Unsettled })
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }

    fn is_costly(&self) -> bool {
        true
    }

    /// The fixed values are already gone from the other domains.
    fn sum_up(&self, _: &[Var], _: &Store, _: &mut MemoKey) {}
}
