//! A bound on a linear objective from disjunctions whose every case costs something: those that share no case are paid for apart.

use std::sync::Arc;

use itertools::Itertools;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Event, Store};
use crate::model::{Form, Linear, Literal, Model, Var};

#[derive(Clone)]
pub struct Covering {
    objective: Var,
    gain: Arc<Linear>,
    /// Each case with its place among the terms of the gain. The shortest disjunctions come first.
    needs: Arc<[Vec<(Literal, usize)>]>,
    /// For each term of the gain: how much of its cost is counted already.
    paid: Vec<i64>,
}

impl Covering {
    /// `objective` is `gain`. None if there are hardly any such disjunctions.
    pub fn new(objective: Var, gain: &Linear, model: &Model) -> Option<Covering> {
        let costly = |&literal: &Literal| {
            let place = gain.terms.binary_search_by_key(&literal.var, |term| term.0).ok()?;
            ((gain.terms[place].1 < 0) == literal.value).then_some((literal, place))
        };
        let need = |form: &Form| {
            if let Form::Any(literals) = form {
                literals.iter().map(costly).collect::<Option<Vec<_>>>()
            } else {
                None
            }
        };
        let needs: Arc<[_]> = model.demands().filter_map(need).sorted_by_key(Vec::len).collect();
        (needs.len() >= 3).then(|| Covering {
            objective,
            gain: gain.clone().into(),
            needs,
            paid: vec![0; gain.terms.len()],
        })
    }

    pub fn vars(&self) -> Vec<Var> {
        self.gain.terms.iter().map(|term| term.0).chain([self.objective]).collect()
    }
}

impl Propagator for Covering {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Covering { objective, gain, needs, paid } = self;
        let best = |&(var, factor): &(Var, i64)| {
            factor * if factor > 0 { store.max(var) } else { store.min(var) }
        };
        let mut most = gain.constant + gain.terms.iter().map(best).sum::<i64>();
        paid.fill(0);
        for need in needs
            .iter()
            .filter(|need| need.iter().all(|&(literal, _)| store.truth(literal) != Some(true)))
        {
            let open = need
                .iter()
                .filter(|&&(literal, _)| store.truth(literal).is_none())
                .map(|&(_, place)| place);
            let share = open
                .clone()
                .map(|place| gain.terms[place].1.abs() - paid[place])
                .min()
                .unwrap_or(0);
            open.for_each(|place| paid[place] += share);
            most -= share;
        }
        store.at_most(*objective, most)?;
        let slack = most - store.min(*objective);
        for (&(var, factor), paid) in gain.terms.iter().zip(&*paid) {
            if factor.abs() - paid > slack {
                store.fix(var, if factor > 0 { store.max(var) } else { store.min(var) })?;
            }
        }
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Bounded
    }

    fn is_costly(&self) -> bool {
        true
    }
}
