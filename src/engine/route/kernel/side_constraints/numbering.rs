//! Where each node first comes among the stops, and totals of those numbers, as in a magic tour.

use std::sync::Arc;

use itertools::Itertools;

use super::distances;
use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::route::model::{
    Formula, HopId, Interval, Node, Operation, Reading, RouteModel, entry,
};

/// The most steps spent on the distances to the nodes whose numbers are read.
const MOST_WORK: usize = 20_000_000;

/// Nodes that must be stopped on, and whose numbers are added up.
#[derive(Clone)]
struct Total {
    nodes: Vec<Node>,
    /// The fewest moves from one of them to another.
    gap: i64,
}

#[derive(Clone)]
pub struct Numbering {
    /// From 1; 0 for a node that the route has not come to.
    pub numbers: Vec<u32>,
    /// For each node whose number is read, the fewest moves to it from every node.
    distances: Arc<[Vec<i64>]>,
    totals: Vec<Total>,
}

impl Numbering {
    pub fn new(
        model: &RouteModel,
        entries: &[Vec<HopId>],
        token: &StopToken,
    ) -> Outcome<Numbering> {
        let numbered =
            model.formulas().flat_map(Formula::readings).filter_map(|reading| match reading {
                Reading::Number(node) => Some(node),
                _ => None,
            });
        let mut distances = vec![Vec::new(); model.node_count];
        for node in numbered.unique().take(MOST_WORK / model.hops.len().max(1)) {
            token.check()?;
            distances[node as usize] = distances::to_nodes(model, entries, [node], |_| 1);
        }
        let numbers = vec![0; model.node_count];
        Ok(Numbering { numbers, distances: distances.into(), totals: Vec::new() })
    }

    /// The formula with each total of numbers read as one sum, placed after the model's own.
    pub fn with_totals(&mut self, model: &RouteModel, formula: &Formula) -> Formula {
        formula.replaced(&mut |part| {
            let Formula::Apply(Operation::Add, terms) = part else { return None };
            let (mut nodes, mut rest) = (Vec::new(), Vec::new());
            for term in terms {
                match *term {
                    // The terms ascend, so a repeated node follows itself.
                    Formula::Read(Reading::Number(node))
                        if model.quota(node).demands_stop() && nodes.last() != Some(&node) =>
                    {
                        nodes.push(node)
                    }
                    _ => rest.push(self.with_totals(model, term)),
                }
            }
            if let [only] = nodes[..] {
                rest.push(Formula::Read(Reading::Number(only)));
            } else if !nodes.is_empty() {
                let couples = nodes.iter().cartesian_product(&nodes).filter(|(a, b)| a != b);
                let gaps = couples.map(|(&a, &b)| self.moves_between(a, b));
                let gap = gaps.take_while_inclusive(|&gap| gap > 1).min().unwrap_or(1);
                rest.push(Formula::Read(Reading::Sum(model.sums.len() + self.totals.len())));
                self.totals.push(Total { nodes, gap: gap.min(model.node_count as i64) });
            }
            Some(Formula::apply(Operation::Add, rest))
        })
    }

    /// At least 1.
    #[inline]
    pub fn moves_between(&self, from: Node, to: Node) -> i64 {
        entry(&self.distances[to as usize], from).max(1)
    }

    /// For a route whose stop `number` is `at`, and which has at most `last` stops. The numbers to come keep their gaps.
    #[inline]
    pub fn total(&self, total: usize, at: Node, number: i64, last: i64) -> Interval {
        let Total { nodes, gap } = &self.totals[total];
        let (mut known, mut left, mut moves, mut nearest) = (0, 0, 0, last);
        for &node in nodes {
            let own = self.numbers[node as usize];
            known += i64::from(own);
            if own == 0 {
                let distance = self.moves_between(at, node).min(last);
                (left, moves, nearest) = (left + 1, moves + distance, nearest.min(distance));
            }
        }
        let spread = gap * (left * (left - 1) / 2);
        Interval {
            low: known + left * number + moves.max(left * nearest + spread),
            high: known + left * last - spread,
        }
    }
}
