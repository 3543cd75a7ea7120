//! Régin's filter for an `all_different` on at most 64 values: a value stays only if some matching gives it.

use super::{MemoKey, Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::Var;

#[derive(Clone)]
pub struct Matching {
    entries: Vec<(Var, i64)>,
    start: i64,
    /// The entry that had each value in the last matching, from which the next is mended.
    owners: [Option<u8>; 64],
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Matching {
    pub fn new(entries: Vec<(Var, i64)>, store: &Store) -> Option<Matching> {
        let start = entries.iter().map(|&(var, shift)| store.min(var) + shift).min()?;
        let end = entries.iter().map(|&(var, shift)| store.max(var) + shift).max()?;
        (end - start < 64 && entries.len() <= 64).then_some(Matching {
            entries,
            start,
            owners: [None; 64],
        })
    }

    /// Gives the entry a value along an alternating path.
    fn augment(&mut self, entry: u8, domains: &[u64; 64], seen: &mut u64) -> bool {
        let open = domains[usize::from(entry)] & !*seen;
        *seen |= open;
        let value = ones(open).find(|&value| self.owners[value].is_none()).or_else(|| {
            ones(open).find(|&value| {
                self.owners[value].is_some_and(|owner| self.augment(owner, domains, seen))
            })
        });
        value.inspect(|&value| self.owners[value] = Some(entry)).is_some()
    }
}

impl Propagator for Matching {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let (mut domains, mut matched) = ([0; 64], 0_u64);
        for (domain, &(var, shift)) in domains.iter_mut().zip(&self.entries) {
            *domain = store.window(var, self.start - shift);
        }
        for (value, owner) in self.owners.iter_mut().enumerate() {
            owner.take_if(|owner| domains[usize::from(*owner)] >> value & 1 == 0);
            matched |= owner.map_or(0, |owner| 1 << owner);
        }
        for entry in (0..self.entries.len() as u8).filter(|entry| matched >> entry & 1 == 0) {
            self.augment(entry, &domains, &mut 0).then_some(()).ok_or(Conflict)?;
        }
        // For each taken value: those that its owner could move to, and their owners in turn.
        let mut reach =
            self.owners.map(|owner| owner.map_or(0, |owner| domains[usize::from(owner)]));
        let taken =
            (0..64).filter(|&value| reach[value] != 0).fold(0_u64, |all, value| all | 1 << value);
        let open = ones(taken)
            .filter(|&value| !reach[value].is_power_of_two())
            .fold(0_u64, |all, value| all | 1 << value);
        for via in ones(open) {
            ones(open).for_each(|value| reach[value] |= reach[via] * (reach[value] >> via & 1));
        }
        for own in ones(open) {
            let Some(entry) = self.owners[own].map(usize::from) else { continue };
            let can_be_freed =
                |&value: &usize| taken >> value & 1 == 0 || reach[value] & (!taken | 1 << own) != 0;
            let kept =
                ones(domains[entry]).filter(can_be_freed).fold(0, |all, value| all | 1 << value);
            if kept != domains[entry] {
                store.keep(self.entries[entry].0, self.start - self.entries[entry].1, &[kept])?;
            }
        }
        Ok(if open == 0 { Verdict::Entailed } else { Verdict::Unsettled })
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
