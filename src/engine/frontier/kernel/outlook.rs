//! Bounds on what a number can still earn.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::timetable::Timetable;
use crate::engine::frontier::model::{Counter, Decisions, Weights};

/// Shares of a weight are rounded up to multiples of one over this.
const FINENESS: i128 = 1 << 16;

/// Amounts that fall due at steps: each step with the sum of all that is due then or later.
struct Dues(Vec<(usize, i128)>);

impl Dues {
    fn new(amounts: impl Iterator<Item = (usize, i128)>) -> Dues {
        let mut dues = amounts.sorted_unstable().collect_vec();
        (1..dues.len()).rev().for_each(|later| dues[later - 1].1 += dues[later].1);
        Dues(dues)
    }

    fn from(&self, step: usize) -> i128 {
        self.0.get(self.0.partition_point(|due| due.0 < step)).map_or(0, |due| due.1)
    }
}

/// The most that a number can rise.
pub struct Outlook {
    singles: Dues,
    /// The same weights, shared among the options' places. A place can be used only so often.
    shares: Dues,
    pairs: Dues,
}

impl Outlook {
    pub fn rising(model: &Decisions, table: &Timetable, weights: &Weights) -> Outlook {
        let mut totals = FxHashMap::default();
        for &(option, weight) in &weights.singles {
            *totals.entry(option).or_insert(0) += i128::from(weight);
        }
        totals.retain(|_, weight| *weight > 0);
        let mut best_shares = FxHashMap::default();
        for (&option, &weight) in &totals {
            let share = weight * FINENESS / model.places_of(option).count() as i128 + 1;
            for place in model.places_of(option) {
                let (last, best) = best_shares.entry(place).or_insert((0, 0));
                *last = table.step_of(option).max(*last);
                *best = (share * model.items[place as usize].capacity() as i128).max(*best);
            }
        }
        let pair = |&(a, b, weight): &(_, _, i64)| {
            (table.step_of(a).max(table.step_of(b)), i128::from(weight.max(0)))
        };
        Outlook {
            singles: Dues::new(
                totals.iter().map(|(&option, &weight)| (table.step_of(option), weight)),
            ),
            shares: Dues::new(best_shares.into_values()),
            pairs: Dues::new(weights.pairs.iter().map(pair)),
        }
    }

    /// In that step and the later ones.
    pub fn from(&self, step: usize) -> i64 {
        (self.singles.from(step).min(self.shares.from(step) / FINENESS) + self.pairs.from(step))
            as i64
    }
}

/// How far a counter can rise and fall.
pub struct Swing {
    pub rise: Outlook,
    pub fall: Outlook,
    /// Every value that a layer holds is between these.
    pub least: i64,
    pub most: i64,
}

impl Swing {
    pub fn of(model: &Decisions, table: &Timetable, counter: &Counter) -> Swing {
        let rise = Outlook::rising(model, table, &counter.weights);
        let fall = Outlook::rising(model, table, &counter.weights.clone().negated());
        let (up, down) = (rise.from(0), fall.from(0));
        let least = (-down).max(counter.low.min(0) - up);
        let most = up.min(counter.high.min(counter.enough).max(0) + down);
        Swing { rise, fall, least, most }
    }
}
