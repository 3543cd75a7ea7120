//! A rule with no form, asked about each value of its last open variable.

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::{OpaqueConstraint, Var};

/// A larger domain is left to the branching, which may never need most of it.
const MOST_TRIED: u64 = 64;

pub struct Opaque {
    pub opaque: Box<dyn OpaqueConstraint>,
    pub scope: Vec<Var>,
}

impl Clone for Opaque {
    fn clone(&self) -> Opaque {
        Opaque { opaque: self.opaque.duplicate(), scope: self.scope.clone() }
    }
}

impl Propagator for Opaque {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let mut open = self.scope.iter().enumerate().filter(|&(_, &var)| !store.is_fixed(var));
        let (last, None) = (open.next(), open.next()) else { return Ok(Verdict::Settled) };
        let mut values: Vec<i64> = self.scope.iter().map(|&var| store.min(var)).collect();
        let mut sure = true;
        let mut passes = |values: &[i64]| {
            let holds = self.opaque.holds(values);
            sure &= holds.is_some();
            holds != Some(false)
        };
        match last {
            None if !passes(&values) => return Err(Conflict),
            None => {}
            Some((_, &var)) if store.size(var) > MOST_TRIED || !store.is_exact(var) => {
                return Ok(Verdict::Settled);
            }
            Some((place, &var)) => store.retain(var, |_, value| {
                values[place] = value;
                passes(&values)
            })?,
        }
        Ok(if sure { Verdict::Entailed } else { Verdict::Settled })
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }

    fn is_costly(&self) -> bool {
        true
    }
}
