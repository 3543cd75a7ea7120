//! Disjunction and membership, demanded or reified.

use super::{Propagated, Propagator, Verdict, conclude, wanted};
use crate::engine::propagate::kernel::store::{Event, Store, low_bits};
use crate::model::{Literal, Values, Var, WIDEST};

#[derive(Clone)]
pub struct Any {
    pub literals: Vec<Literal>,
    pub truth: Option<Var>,
}

impl Propagator for Any {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let wanted = wanted(self.truth, store);
        if wanted == Some(false) {
            self.literals.iter().try_for_each(|&literal| store.assert(literal, false))?;
            return Ok(Verdict::Entailed);
        }
        let (mut open, mut last) = (0, None);
        for &literal in &self.literals {
            match store.truth(literal) {
                Some(true) => return conclude(self.truth, true, store),
                Some(false) => {}
                None => (open, last) = (open + 1, Some(literal)),
            }
        }
        match last {
            None => conclude(self.truth, false, store),
            Some(literal) if open == 1 && wanted.is_some() => {
                store.assert(literal, true).map(|()| Verdict::Entailed)
            }
            Some(_) => Ok(Verdict::Settled),
        }
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }
}

#[derive(Clone)]
pub struct Member {
    var: Var,
    values: Values,
    /// The values as bits from the least on, unless they are a long range.
    mask: Vec<u64>,
    truth: Option<Var>,
}

impl Member {
    pub fn new(var: Var, values: Values, truth: Option<Var>) -> Member {
        let mut mask = Vec::new();
        if values.span() <= WIDEST {
            mask.resize((values.span() as usize).div_ceil(64), 0);
            for place in values.iter().map(|value| (value - values.low) as usize) {
                mask[place / 64] |= 1 << (place % 64);
            }
        }
        Member { var, values, mask, truth }
    }

    /// How many of the variable's values are members.
    fn overlap(&self, store: &Store) -> u64 {
        if let Some(value) = self.values.only() {
            return store.contains(self.var, value).into();
        }
        let (min, max) = store.bounds(self.var);
        let (low, high) = (min.max(self.values.low), max.min(self.values.high));
        if self.mask.is_empty() && !store.is_exact(self.var) {
            return (high - low + 1).max(0) as u64;
        }
        let within =
            |from: i64, mask: u64| u64::from((store.window(self.var, from) & mask).count_ones());
        match self.mask.is_empty() {
            true => {
                (low..=high).step_by(64).map(|from| within(from, low_bits(high - from + 1))).sum()
            }
            false => (self.values.low..)
                .step_by(64)
                .zip(&self.mask)
                .map(|(from, &mask)| within(from, mask))
                .sum(),
        }
    }

    fn exclude(&self, store: &mut Store) -> Propagated {
        let var = self.var;
        if let Some(value) = self.values.only() {
            store.remove(var, value)?;
        } else if store.is_exact(var) {
            store.retain(var, |_, value| !self.values.contains(value))?;
        } else {
            let end_of_run = |from: i64, end: i64| if self.values.has_gaps() { from } else { end };
            while self.values.contains(store.min(var)) {
                store.at_least(var, end_of_run(store.min(var), self.values.high) + 1)?;
            }
            while self.values.contains(store.max(var)) {
                store.at_most(var, end_of_run(store.max(var), self.values.low) - 1)?;
            }
        }
        Ok(if store.is_exact(var) { Verdict::Entailed } else { Verdict::Settled })
    }
}

impl Propagator for Member {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        match (self.overlap(store), wanted(self.truth, store)) {
            (0, _) => conclude(self.truth, false, store),
            (overlap, _) if overlap == store.size(self.var) => conclude(self.truth, true, store),
            (_, None) => Ok(Verdict::Settled),
            (_, Some(false)) => self.exclude(store),
            (_, Some(true)) if !self.values.has_gaps() => store
                .between(self.var, self.values.low, self.values.high)
                .map(|()| Verdict::Entailed),
            (_, Some(true)) => {
                store.keep(self.var, self.values.low, &self.mask)?;
                Ok(if store.is_exact(self.var) { Verdict::Entailed } else { Verdict::Settled })
            }
        }
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }
}
