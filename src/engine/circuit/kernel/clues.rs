//! Conditions that look at only a few nodes. Each edge of one is tried both ways, and settled if one way fails at once.

use std::sync::Arc;

use itertools::Itertools;

use super::bounds::Bounds;
use super::strands::Strands;
use crate::engine::circuit::model::{Circuit, Edge, Node};

/// A clue looks at no more nodes than this, nor at more than half of them all.
const MOST_NODES: usize = 16;

struct Clue {
    condition: usize,
    sums: Vec<usize>,
    /// Those at its nodes, ascending.
    edges: Vec<Edge>,
}

struct Tables {
    clues: Vec<Clue>,
    /// For each node, the clues that look at it.
    watchers: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub struct Clues {
    tables: Arc<Tables>,
    /// For each clue, the number of the last test that judged it.
    judged: Vec<u64>,
    tests: u64,
}

impl Clues {
    /// `None` if there are none.
    pub fn of(circuit: &Circuit, bounds: &Bounds) -> Option<Clues> {
        let mut edges_at = vec![Vec::new(); circuit.node_count];
        circuit
            .tails
            .iter()
            .zip(0..)
            .for_each(|(&node, dart)| edges_at[node as usize].push(dart / 2));
        let (mut clues, mut watchers) = (Vec::new(), vec![Vec::new(); circuit.node_count]);
        for condition in 0..circuit.conditions.len() {
            let sums = bounds.sums_of(condition);
            let nodes: Vec<Node> = sums
                .iter()
                .flat_map(|&sum| bounds.earners(sum))
                .copied()
                .sorted()
                .dedup()
                .collect();
            if nodes.len() <= MOST_NODES.min(circuit.node_count / 2) {
                nodes.iter().for_each(|&node| watchers[node as usize].push(clues.len()));
                let edges = nodes
                    .iter()
                    .flat_map(|&node| &edges_at[node as usize])
                    .copied()
                    .sorted()
                    .dedup()
                    .collect();
                clues.push(Clue { condition, sums, edges });
            }
        }
        let judged = vec![0; clues.len()];
        (!clues.is_empty()).then(|| Clues {
            tables: Arc::new(Tables { clues, watchers }),
            judged,
            tests: 0,
        })
    }

    /// Settles what it can, from the clues touched since the mark, or else from them all. False if one fails.
    pub fn settle(
        &mut self,
        strands: &mut Strands,
        bounds: &mut Bounds,
        since: Option<usize>,
    ) -> bool {
        let tables = self.tables.clone();
        let touched = |strands: &Strands, mark| {
            tables.touched(strands, mark).sorted_unstable().dedup().collect_vec()
        };
        let mut pending =
            since.map_or_else(|| (0..tables.clues.len()).collect(), |mark| touched(strands, mark));
        while !pending.is_empty() {
            let (mark, mut edges) = (strands.mark(), Vec::new());
            for clue in pending.iter().map(|&clue| &tables.clues[clue]) {
                match bounds.truth(clue.condition, &clue.sums, strands) {
                    Some(false) => return false,
                    Some(true) => {}
                    None => edges
                        .extend(clue.edges.iter().copied().filter(|&edge| strands.is_open(edge))),
                }
            }
            if !edges
                .into_iter()
                .sorted_unstable()
                .dedup()
                .all(|edge| self.probe(strands, bounds, edge))
            {
                return false;
            }
            pending = touched(strands, mark);
        }
        true
    }

    /// False if the edge can be decided neither way.
    fn probe(&mut self, strands: &mut Strands, bounds: &mut Bounds, edge: Edge) -> bool {
        if !strands.is_open(edge) {
            return true;
        }
        let mark = strands.mark();
        for is_taken in [true, false] {
            let is_possible =
                strands.decide(edge, is_taken) && self.may_hold(strands, bounds, mark);
            strands.undo_to(mark);
            if !is_possible {
                return strands.decide(edge, !is_taken) && self.may_hold(strands, bounds, mark);
            }
        }
        true
    }

    fn may_hold(&mut self, strands: &Strands, bounds: &mut Bounds, mark: usize) -> bool {
        self.tests += 1;
        self.tables.touched(strands, mark).all(|place| {
            let clue = &self.tables.clues[place];
            std::mem::replace(&mut self.judged[place], self.tests) == self.tests
                || bounds.truth(clue.condition, &clue.sums, strands) != Some(false)
        })
    }
}

impl Tables {
    fn touched<'a>(
        &'a self,
        strands: &'a Strands,
        mark: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        strands.nodes_since(mark).flat_map(|node| &self.watchers[node as usize]).copied()
    }
}
