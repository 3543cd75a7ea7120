//! Dantzig's bound on a linear objective under one linear limit: fill up in order of gain for weight, and split the last item.

use std::collections::BTreeMap;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::{Linear, Var};

#[derive(Clone, Copy, Default)]
struct Item {
    var: Var,
    gain: i64,
    weight: i64,
}

#[derive(Clone)]
pub struct Knapsack {
    objective: Var,
    /// The constants of the objective and of the load.
    empty: (i64, i64),
    /// Those for which gain costs weight come first, the best bargain leading.
    items: Vec<Item>,
    traded: usize,
}

impl Knapsack {
    /// `objective` is `gain`, and `load` is at most zero. None if the two hardly pull against each other.
    pub fn new(objective: Var, gain: &Linear, load: &Linear) -> Option<Knapsack> {
        let mut by_var: BTreeMap<Var, Item> =
            gain.terms.iter().map(|&(var, gain)| (var, Item { var, gain, weight: 0 })).collect();
        for &(var, weight) in &load.terms {
            by_var.entry(var).or_insert(Item { var, ..Item::default() }).weight = weight;
        }
        let (mut items, others): (Vec<Item>, Vec<Item>) =
            by_var.into_values().partition(|item| item.gain.signum() * item.weight.signum() == 1);
        let cross =
            |one: &Item, other: &Item| i128::from(one.gain.abs()) * i128::from(other.weight.abs());
        items.sort_by(|one, other| cross(other, one).cmp(&cross(one, other)));
        let traded = items.len();
        items.extend(others);
        (traded >= 3).then_some(Knapsack {
            objective,
            empty: (gain.constant, load.constant),
            items,
            traded,
        })
    }

    pub fn vars(&self) -> Vec<Var> {
        self.items.iter().map(|item| item.var).chain([self.objective]).collect()
    }
}

impl Propagator for Knapsack {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let (mut gain, mut room) = (self.empty.0, -self.empty.1);
        for item in &self.items {
            let is_low = item.weight > 0 || (item.weight == 0 && item.gain < 0);
            let lightest = if is_low { store.min(item.var) } else { store.max(item.var) };
            gain += item.gain * lightest;
            room -= item.weight * lightest;
        }
        if room < 0 {
            return Err(Conflict);
        }
        let width = |store: &Store, item: &Item| store.max(item.var) - store.min(item.var);
        let mut split = None;
        for item in &self.items[..self.traded] {
            if item.weight.abs() * width(store, item) > room {
                split = Some((i128::from(item.gain.abs()), i128::from(item.weight.abs())));
                break;
            }
            gain += item.gain.abs() * width(store, item);
            room -= item.weight.abs() * width(store, item);
        }
        let (price, unit) = split.unwrap_or((0, 1));
        let filling = i128::from(room) * price;
        store.at_most(self.objective, gain + (filling / unit) as i64)?;
        // Each step away from an item's place in that filling loses its margin.
        let slack = i128::from(gain - store.min(self.objective)) * unit + filling;
        for item in &self.items[..self.traded] {
            let margin = i128::from(item.gain) * unit - i128::from(item.weight) * price;
            if margin.abs().saturating_mul(width(store, item).into()) > slack {
                let steps = (slack / margin.abs()) as i64;
                match margin > 0 {
                    true => store.at_least(item.var, store.max(item.var) - steps)?,
                    false => store.at_most(item.var, store.min(item.var) + steps)?,
                }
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
