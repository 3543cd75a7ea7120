//! What removes impossible values.
//!
//! A propagator may remove as little as it likes, with two duties: once its inputs are fixed it
//! fixes its result, or fails if it is a demand that is broken; and it keeps no state but in the store.

mod arithmetic;
mod connected;
mod covering;
mod differences;
mod distinct;
mod element;
mod knapsack;
mod lex_leader;
mod line;
mod linear;
mod logic;
mod matching;
mod opaque;
mod tables;
#[cfg(test)]
mod tests;
mod unrepeated;

pub use crate::model::OpaqueConstraint;
pub use covering::Covering;
pub use knapsack::Knapsack;
pub use lex_leader::LexLeader;

use super::memo::MemoKey;
use super::store::{Conflict, Event, Store};
use crate::model::{Constraint, Form, Model, Var};

pub enum Verdict {
    /// To run it again at once would remove nothing.
    Settled,
    /// Its own removals may allow more.
    Unsettled,
    /// It has nothing more to say below this node.
    Entailed,
}

pub type Propagated = Result<Verdict, Conflict>;

pub trait Propagator: Duplicate + Send + Sync {
    fn propagate(&mut self, store: &mut Store) -> Propagated;

    /// The least change to one of its variables that is worth a run.
    fn wakes_on(&self) -> Event;

    /// Whether it should wait until the others are done.
    fn is_costly(&self) -> bool {
        false
    }

    /// Writes all that it makes of the fixed ones among its variables. Which those are settles how much it writes.
    fn sum_up(&self, vars: &[Var], store: &Store, key: &mut MemoKey) {
        vars.iter().filter_map(|&var| store.value(var)).for_each(|value| key.push(value));
    }
}

pub trait Duplicate {
    fn duplicate(&self) -> Box<dyn Propagator>;
}

impl<P: Propagator + Clone + 'static> Duplicate for P {
    fn duplicate(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Propagator> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// Makes the propagators of one model.
pub struct Workshop<'a> {
    model: &'a Model,
    opaques: &'a [Box<dyn OpaqueConstraint>],
    plane: Option<std::sync::Arc<line::Plane>>,
}

impl<'a> Workshop<'a> {
    pub fn new(model: &'a Model, opaques: &'a [Box<dyn OpaqueConstraint>]) -> Workshop<'a> {
        Workshop { model, opaques, plane: None }
    }

    /// Whether clues have left a long `all_different` with the kind of domains in which matching finds more than counting.
    fn is_patchy(&self, entries: &[(Var, i64)]) -> bool {
        const FEWEST_ENTRIES: usize = 12;
        let domains = entries.iter().map(|&(var, _)| &self.model.domains[var]);
        let clued = domains.filter(|domain| domain.has_gaps() || domain.only().is_some()).count();
        entries.len() >= FEWEST_ENTRIES && 4 * clued >= entries.len()
    }

    /// None if the engine's own exclusion of equal values is all that is of use.
    pub fn make(
        &mut self,
        constraint: &Constraint,
        store: &mut Store,
    ) -> Option<Box<dyn Propagator>> {
        let truth = constraint.result;
        let result =
            || -> Var { constraint.result.expect("only a true-or-false form is demanded") };
        Some(match constraint.form.clone() {
            Form::Sum(sum) => Box::new(linear::Comparison::defining(sum, result())),
            Form::Compare(sum, test) => Box::new(linear::Comparison { sum, test, truth }),
            Form::Member(var, values) => Box::new(logic::Member::new(var, values, truth)),
            Form::Any(literals) => Box::new(logic::Any { literals, truth }),
            Form::Operation(operation, left, right) => {
                Box::new(arithmetic::Binary { operation, left, right, result: result() })
            }
            Form::Absolute(input) => Box::new(arithmetic::Absolute { input, result: result() }),
            Form::Maximum(inputs) => {
                Box::new(arithmetic::Extreme { inputs, sign: 1, result: result() })
            }
            Form::Minimum(inputs) => {
                Box::new(arithmetic::Extreme { inputs, sign: -1, result: result() })
            }
            Form::Element(index, entries) => {
                Box::new(element::Element { index, entries, result: result() })
            }
            Form::Table(vars, rows) => tables::make(vars, None, rows, store),
            Form::Lookup(vars, lookup) => {
                tables::make(vars, truth, lookup.rows(truth.is_some()).into(), store)
            }
            Form::Connected(nodes) => Box::new(connected::Connected::new(nodes)),
            Form::AllDifferent(entries)
                if self.is_patchy(&entries)
                    && let Some(matching) = matching::Matching::new(entries.clone(), store) =>
            {
                Box::new(matching)
            }
            Form::AllDifferent(entries) => Box::new(distinct::Crowded::new(entries, store)?),
            Form::Unrepeated(functions) => Box::new(unrepeated::Unrepeated::new(&functions)),
            Form::DistinctDifferences(marks) => Box::new(differences::Differences::new(marks)),
            Form::Aligned(points) => {
                let plane =
                    self.plane.get_or_insert_with(|| line::Plane::new(&self.model.points).into());
                Box::new(line::Line { points, truth, plane: plane.clone() })
            }
            Form::Reading(..) | Form::Nogoods(_) | Form::Cover(_) => {
                unreachable!("a model has only plain forms")
            }
            Form::Opaque(opaque, scope) => {
                Box::new(opaque::Opaque { opaque: self.opaques[opaque].duplicate(), scope })
            }
        })
    }
}

/// What a form is required to be, if that is known yet.
fn wanted(truth: Option<Var>, store: &Store) -> Option<bool> {
    truth.map_or(Some(true), |truth| store.value(truth).map(|value| value == 1))
}

/// The form is known to be true, or false.
fn conclude(truth: Option<Var>, holds: bool, store: &mut Store) -> Propagated {
    match truth {
        Some(truth) => store.fix(truth, holds.into())?,
        None if !holds => return Err(Conflict),
        None => {}
    }
    Ok(Verdict::Entailed)
}

/// Cuts `to` down to the values of `from` plus a shift: exactly if they are close together, and otherwise by bounds.
#[inline(always)]
fn follow(store: &mut Store, from: Var, to: Var, shift: i64) -> Result<(), Conflict> {
    let (min, max) = store.bounds(from);
    if max - min < 64 {
        store.keep(to, min + shift, &[store.window(from, min)])
    } else {
        store.between(to, min + shift, max + shift)
    }
}
