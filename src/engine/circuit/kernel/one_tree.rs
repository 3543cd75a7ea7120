//! Held and Karp's bound on a weighted tour: the cheapest 1-tree, with penalties on the nodes that push each degree to 2.
//!
//! It is all in integers, so the bound is exact whatever the penalties are.

use std::sync::Arc;

use itertools::Itertools;

use super::strands::Strands;
use crate::engine::circuit::model::{Circuit, Dart, Node, Sum};

/// Penalties are in so many parts of a unit of weight.
const SCALE: i64 = 256;
const MOST_NODES: usize = 400;
const LARGEST_WEIGHT: i64 = 1 << 32;
/// With fewer different weights, each node's best two edges give about as good a bound.
const FEWEST_WEIGHTS: usize = 5;
/// The steps of the ascent, and in hundredths the first as a part of a mean edge, and each as a part of the last.
const AT_ROOT: (usize, i64, i64) = (300, 20, 98);
const BELOW: (usize, i64, i64) = (16, 5, 85);

#[derive(Clone, Default)]
struct Level {
    penalties: Vec<i64>,
    /// An open edge of the tree to branch on.
    pivot: Option<Dart>,
}

#[derive(Clone)]
pub struct OneTree {
    /// Of each edge: its weight, negated if the sum is to be high, and scaled.
    costs: Arc<[i64]>,
    levels: Vec<Level>,
    /// The tree at hand, and each node's degree in it.
    darts: Vec<Dart>,
    degrees: Vec<i64>,
    pub effort: u64,
}

impl OneTree {
    /// Bounds `sign` times the sum's edges from below. None if that would be of no use.
    pub fn of(circuit: &Circuit, sum: &Sum, sign: i64) -> Option<OneTree> {
        let is_apt = circuit.optional.is_empty()
            && circuit.node_count <= MOST_NODES
            && sum.turns.is_empty()
            && sum.edges.iter().all(|weight| weight.abs() <= LARGEST_WEIGHT)
            && sum.edges.iter().unique().nth(FEWEST_WEIGHTS - 1).is_some();
        let costs =
            is_apt.then(|| sum.edges.iter().map(|weight| sign * weight * SCALE).collect())?;
        let (levels, darts, degrees) = Default::default();
        Some(OneTree { costs, levels, darts, degrees, effort: 0 })
    }

    pub fn pivot(&self, depth: usize) -> Option<Dart> {
        self.levels.get(depth)?.pivot
    }

    /// The bound at this depth, where `is_enough` may end the ascent. None if there is no tour.
    /// Until it does, nothing depends on it, so the tree of the search is the same under any floor.
    pub fn bound(
        &mut self,
        strands: &Strands,
        depth: usize,
        is_enough: &mut dyn FnMut(i64) -> bool,
    ) -> Option<i64> {
        let nodes = strands.circuit().node_count;
        self.levels.resize(depth, Level::default());
        let mut penalties =
            self.levels.last().map(|level| level.penalties.clone()).unwrap_or_default();
        penalties.resize(nodes, 0);
        let (steps, first, decay) = if depth == 0 { AT_ROOT } else { BELOW };
        let (mut best, mut level, mut step) = (i64::MIN, Level::default(), None);
        for _ in 0..steps {
            let cost = self.span(strands, &penalties)?;
            if cost > best {
                (best, level) = (
                    cost,
                    Level { penalties: penalties.clone(), pivot: self.choose(strands, &penalties) },
                );
            }
            if is_enough(ceiling(best)) || self.degrees.iter().all(|&degree| degree == 2) {
                break;
            }
            let size = step.get_or_insert_with(|| {
                let costs = self.darts.iter().map(|&dart| self.costs[dart as usize / 2]);
                let least = costs.clone().min().unwrap_or(0);
                costs.map(|cost| cost - least + SCALE).sum::<i64>() / nodes as i64 * first / 100
            });
            penalties
                .iter_mut()
                .zip(&self.degrees)
                .for_each(|(penalty, degree)| *penalty += *size * (degree - 2));
            *size = *size * decay / 100 + 1;
        }
        self.levels.push(level);
        Some(ceiling(best))
    }

    fn cost(&self, strands: &Strands, penalties: &[i64], dart: Dart) -> i64 {
        let ends = [dart, dart ^ 1].map(|dart| penalties[strands.head(dart) as usize]);
        self.costs[dart as usize / 2] + ends[0] + ends[1]
    }

    /// Prim's tree on all but the first node, and that node's two best edges. The edges taken so far go first.
    fn span(&mut self, strands: &Strands, penalties: &[i64]) -> Option<i64> {
        const NONE: i64 = i64::MAX;
        let ways = |node: Node| {
            let held = strands.held(node).iter().map(|&dart| (i64::MIN, dart));
            held.chain(
                strands.open(node).iter().map(|&dart| (self.cost(strands, penalties, dart), dart)),
            )
        };
        let (mut darts, mut offers) =
            (Vec::with_capacity(penalties.len()), vec![(NONE, 0); penalties.len()]);
        let (mut outside, mut node) = ((2..penalties.len() as Node).collect_vec(), 1);
        while !outside.is_empty() {
            for offer in ways(node) {
                let known = &mut offers[strands.head(offer.1) as usize];
                *known = offer.min(*known);
            }
            node = outside
                .swap_remove(outside.iter().position_min_by_key(|&&node| offers[node as usize])?);
            darts.push(Some(offers[node as usize]).filter(|offer| offer.0 != NONE)?.1);
        }
        darts.extend(ways(0).k_smallest(2).map(|way| way.1));
        (darts.len() == penalties.len()).then_some(())?;
        let total: i64 = darts.iter().map(|&dart| self.cost(strands, penalties, dart)).sum();
        self.degrees = vec![0; penalties.len()];
        darts
            .iter()
            .flat_map(|&dart| [dart, dart ^ 1])
            .for_each(|dart| self.degrees[strands.head(dart) as usize] += 1);
        self.darts = darts;
        self.effort += 4 * (penalties.len() as u64).pow(2);
        Some(total - 2 * penalties.iter().sum::<i64>())
    }

    /// The cheapest open edge of the tree at a node that has too many.
    fn choose(&self, strands: &Strands, penalties: &[i64]) -> Option<Dart> {
        let degree = |dart: Dart| self.degrees[strands.head(dart) as usize];
        let open = self.darts.iter().copied().filter(|&dart| strands.is_open(dart / 2));
        open.min_by_key(|&dart| {
            (degree(dart).max(degree(dart ^ 1)) <= 2, self.cost(strands, penalties, dart), dart)
        })
    }
}

fn ceiling(scaled: i64) -> i64 {
    -(-scaled).div_euclid(SCALE)
}
