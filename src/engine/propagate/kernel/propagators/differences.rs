//! Ascending marks whose distances all differ, as on a Golomb ruler. It expects them to be chosen from the first on.

use itertools::Itertools;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::Var;

#[derive(Clone)]
pub struct Differences {
    marks: Vec<Var>,
}

impl Differences {
    pub fn new(marks: Vec<Var>) -> Differences {
        Differences { marks }
    }

    /// For any length: checks the marks so far, and removes what they forbid to the next.
    fn plainly(&self, placed: usize, store: &mut Store) -> Propagated {
        let marks: Vec<i64> = self.marks[..placed].iter().map(|&mark| store.min(mark)).collect();
        let distances: Vec<i64> =
            marks.iter().tuple_combinations().map(|(low, high)| high - low).sorted().collect();
        if distances.first().is_some_and(|&least| least <= 0)
            || distances.windows(2).any(|pair| pair[0] == pair[1])
        {
            return Err(Conflict);
        }
        let Some(&next) = self.marks.get(placed) else { return Ok(Verdict::Entailed) };
        store.at_least(next, marks[placed - 1] + 1)?;
        marks
            .iter()
            .cartesian_product(&distances)
            .try_for_each(|(mark, distance)| store.remove(next, mark + distance))?;
        Ok(Verdict::Unsettled)
    }
}

impl Propagator for Differences {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let placed = self.marks.iter().take_while(|&&mark| store.is_fixed(mark)).count();
        let (first, last) = (store.min(self.marks[0]), self.marks[self.marks.len() - 1]);
        let length = store.max(last) - first;
        if placed == 0 {
            return Ok(Verdict::Settled);
        }
        if length >= 128 || placed == self.marks.len() {
            return self.plainly(placed, store);
        }
        // Bit d of `behind` is a mark d before the latest, and bit d of `barred` a place d after it that would repeat a distance.
        let (mut behind, mut used, mut barred, mut latest) = (1u128, 0u128, 0u128, first);
        for &mark in &self.marks[1..placed] {
            let step = store.min(mark) - latest;
            if step <= 0 || store.min(mark) - first >= length || barred >> step & 1 == 1 {
                return Err(Conflict);
            }
            used |= behind << step;
            (behind, barred, latest) = (behind << step | 1, barred >> step | used, latest + step);
        }
        let (room, left) = (length - (latest - first), self.marks.len() - placed);
        // The gaps still to come are different unused distances.
        let (mut unused, mut least_gaps, mut gap) = (!used & !1, 0, 0);
        for _ in 0..left {
            gap = i64::from(unused.trailing_zeros());
            least_gaps += gap;
            unused &= unused.wrapping_sub(1);
        }
        if least_gaps > room {
            return Err(Conflict);
        }
        let mut open = !barred & !1 & u128::MAX >> (127 - room);
        for _ in 1..left {
            open ^= 1 << open.checked_ilog2().ok_or(Conflict)?;
        }
        open &= u128::MAX >> (127 - (room - least_gaps + gap));
        let next = self.marks[placed];
        store.keep(next, latest, &[open as u64, (open >> 64) as u64])?;
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }
}
