//! A route as options, and the numbers read off it as their weights.
//!
//! An open route is closed through one more node, the outside. Every weight is doubled, so that each of the two links
//! at a stop can earn half of what the stop does.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::frontier::model::{OptionId, Weights};
use crate::engine::route::model::{
    Formula, Hit, HopId, Node, Operation, Reading, RouteModel, Sum, entry,
};

pub const UNIT: i64 = 2;

pub type Joint = FxHashMap<(HopId, HopId), i64>;

/// The options are the hops, then a start at each node, then an end at each.
pub struct Layout<'a> {
    pub model: &'a RouteModel,
    /// For each hop, the one that runs its edge the other way; empty if the options have a direction.
    pub opposites: &'a [HopId],
    /// Whether a start is told from an end. If not, a start stands for either, and an end for a route of no moves.
    pub names_ends: bool,
}

/// A constant, and a multiple of each of some readings.
pub struct Linear {
    pub constant: i64,
    pub terms: Vec<(Reading, i64)>,
}

impl Linear {
    pub fn of(formula: &Formula) -> Option<Linear> {
        let constant = |constant| Linear { constant, terms: Vec::new() };
        let (operation, operands) = match formula {
            Formula::Constant(value) => return Some(constant(*value)),
            Formula::Read(reading) => {
                return Some(Linear { constant: 0, terms: vec![(*reading, 1)] });
            }
            Formula::Apply(operation, operands) => (operation, operands),
        };
        let mut parts = operands.iter().map(Linear::of);
        match operation {
            Operation::Negate => Some(parts.next()??.times(-1)),
            Operation::Add => parts.try_fold(constant(0), |mut sum, part| {
                let part = part?;
                sum.constant += part.constant;
                sum.terms.extend(part.terms);
                Some(sum)
            }),
            Operation::Multiply => parts.try_fold(constant(1), |product, part| match part? {
                part if part.terms.is_empty() => Some(product.times(part.constant)),
                part => product.terms.is_empty().then(|| part.times(product.constant)),
            }),
            _ => None,
        }
    }

    fn times(mut self, factor: i64) -> Linear {
        self.constant *= factor;
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        self
    }
}

impl Layout<'_> {
    pub fn has_direction(&self) -> bool {
        self.opposites.is_empty()
    }

    pub fn hop(&self, hop: HopId) -> OptionId {
        self.opposites.get(hop as usize).map_or(hop, |&opposite| hop.min(opposite))
    }

    pub fn start(&self, node: Node) -> OptionId {
        self.model.hops.len() as OptionId + node
    }

    pub fn end(&self, node: Node) -> OptionId {
        self.start(node) + self.model.node_count as OptionId
    }

    /// `None` for a reading that depends on the order of the route.
    pub fn weights(&self, terms: &[(Reading, i64)]) -> Option<Weights> {
        let model = self.model;
        let (mut stops, mut edges) = (vec![0; model.node_count], vec![0; model.edge_count()]);
        let (mut each, mut sums) = (0, Vec::<(&Sum, i64)>::new());
        let mut hit = |item: usize, weight: i64| match stops.get_mut(item) {
            Some(stop) => *stop += weight,
            None => edges[item - model.node_count] += weight,
        };
        for &(reading, factor) in terms {
            match reading {
                Reading::Length => each += factor,
                Reading::Hits(item, Hit::Stop) => hit(item as usize, factor),
                Reading::Hits(_, Hit::Pass) => {}
                Reading::Sum(sum) => {
                    let sum = &model.sums[sum];
                    let items = sum.once.iter().enumerate().chain(sum.stops.iter().enumerate());
                    items.for_each(|(item, weight)| hit(item, weight * factor));
                    sums.push((sum, factor));
                }
                _ => return None,
            }
        }
        if model.is_closed()
            && sums.iter().any(|(sum, _)| !sum.start.is_empty() || !sum.end.is_empty())
        {
            return None;
        }
        let summed = |table: fn(&Sum) -> &[i64], index: u32| -> i64 {
            sums.iter().map(|(sum, factor)| UNIT * factor * entry(table(sum), index)).sum()
        };
        let hops = model.usable_hops().filter(|&(id, _)| self.hop(id) == id).map(|(id, hop)| {
            let own = UNIT * (each + edges[hop.edge as usize]) + summed(|sum| &sum.hops, id);
            (id, own + stops[hop.from as usize] + stops[hop.to as usize])
        });
        let ends = model.nodes().flat_map(|node| {
            let (start, end) = (summed(|sum| &sum.start, node), summed(|sum| &sum.end, node));
            let (start, end) = (start + stops[node as usize], end + stops[node as usize]);
            [
                (self.start(node), start),
                (self.end(node), if self.names_ends { end } else { start + end }),
            ]
        });
        let mut weights = Weights::of(hops.chain(ends));
        for (sum, factor) in sums {
            let pairs = self.joint(&sum.turns, &sum.pairs)?;
            weights
                .pairs
                .extend(pairs.into_iter().map(|(a, b, weight)| (a, b, UNIT * factor * weight)));
        }
        Some(weights)
    }

    /// What two options earn together. `None` if that depends on which comes first.
    pub fn joint(&self, turns: &Joint, pairs: &Joint) -> Option<Vec<(OptionId, OptionId, i64)>> {
        if !entries(self.model, pairs).all(|(a, b, weight)| pairs.get(&(b, a)) == Some(&weight)) {
            return None;
        }
        let edge = |hop: HopId| self.model.hops[hop as usize].edge;
        let pairs = entries(self.model, pairs)
            .filter(|&(a, b, _)| a < b && self.hop(a) == a && self.hop(b) == b);
        let turns = entries(self.model, turns)
            .filter(|&(a, b, _)| self.has_direction() || edge(a) < edge(b));
        Some(
            pairs
                .chain(turns)
                .map(|(a, b, weight)| (self.hop(a), self.hop(b), weight))
                .sorted()
                .collect(),
        )
    }
}

/// Those of two hops that one path could hold.
pub fn entries<'a>(
    model: &'a RouteModel,
    table: &'a Joint,
) -> impl Iterator<Item = (HopId, HopId, i64)> + 'a {
    let can_meet = |a: usize, b: usize| {
        model.usable[a] && model.usable[b] && model.hops[a].edge != model.hops[b].edge
    };
    table
        .iter()
        .map(|(&(a, b), &weight)| (a, b, weight))
        .filter(move |&(a, b, _)| can_meet(a as usize, b as usize))
}
