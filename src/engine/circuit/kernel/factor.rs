//! Two edges at every node: cycles that cover the graph between them.
//!
//! One such cover is turned into another by a trail that adds and removes edges by turns.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use smallvec::SmallVec;

use super::strands::Strands;
use crate::base::limits::{Stop, StopToken};
use crate::engine::circuit::model::{Dart, Edge, Node};

pub struct Factor<'a> {
    /// The edges that it has decided stay so.
    pub strands: &'a Strands,
    pub held: Vec<SmallVec<[Dart; 2]>>,
    pub used: Vec<bool>,
    /// Used edges that are not to be removed.
    pub pinned: Vec<bool>,
    pub random: fastrand::Rng,
    /// For each node, the number of the last search that reached it.
    seen: Vec<u64>,
    searches: u64,
    reached: Vec<Reached>,
}

/// A node that is left an edge short by a trail.
#[derive(Clone, Copy)]
struct Reached {
    node: Node,
    /// The place in `Factor::reached` of the node before, and the darts added and removed since.
    before: u32,
    added: Dart,
    removed: Dart,
}

impl<'a> Factor<'a> {
    /// Gives each node in turn the edges whose other ends can best spare them. Some may be left short.
    pub fn greedy(strands: &'a Strands) -> Factor<'a> {
        let circuit = strands.circuit();
        let held: Vec<SmallVec<_>> =
            circuit.nodes().map(|node| strands.held(node).into()).collect();
        let mut used = vec![false; circuit.edge_count()];
        held.iter().flatten().for_each(|&dart| used[dart as usize / 2] = true);
        let mut factor = Factor {
            strands,
            held,
            pinned: used.clone(),
            used,
            random: fastrand::Rng::with_seed(0),
            seen: vec![0; circuit.node_count],
            searches: 0,
            reached: Vec::new(),
        };
        let mut spare = circuit.nodes().map(|node| i64::from(strands.spare(node))).collect_vec();
        let mut pending = circuit.nodes().rev().collect_vec();
        while let Some(node) = pending.pop() {
            while factor.is_short(node) {
                let free = factor.unused(node).filter(|&dart| factor.is_short(strands.head(dart)));
                let Some(dart) = free.min_by_key(|&dart| spare[strands.head(dart) as usize]) else {
                    break;
                };
                factor.set(dart / 2, true);
                for full in
                    [node, strands.head(dart)].into_iter().filter(|&end| !factor.is_short(end))
                {
                    for other in factor.unused(full).map(|dart| strands.head(dart)) {
                        spare[other as usize] -= 1;
                        pending.extend((spare[other as usize] == 0).then_some(other));
                    }
                }
            }
        }
        factor
    }

    fn is_short(&self, node: Node) -> bool {
        self.held[node as usize].len() < 2
    }

    pub fn unused(&self, node: Node) -> impl Iterator<Item = Dart> {
        self.strands.open(node).iter().copied().filter(|&dart| !self.used[dart as usize / 2])
    }

    fn set(&mut self, edge: Edge, is_used: bool) {
        self.used[edge as usize] = is_used;
        for dart in [2 * edge, 2 * edge + 1] {
            let held = &mut self.held[self.strands.head(dart ^ 1) as usize];
            if is_used { held.push(dart) } else { held.retain(|other| *other != dart) }
        }
    }

    /// Removes the trail's used edges, and adds the others.
    pub fn flip(&mut self, trail: &[Dart]) {
        let edges = trail.iter().map(|dart| dart / 2);
        let (removed, added): (Vec<Edge>, Vec<Edge>) =
            edges.partition(|&edge| self.used[edge as usize]);
        removed.into_iter().for_each(|edge| self.set(edge, false));
        added.into_iter().for_each(|edge| self.set(edge, true));
    }

    /// Fills every node that is short. If the graph has two colours, false means that it can't be done.
    pub fn complete(&mut self, token: &StopToken) -> Result<bool, Stop> {
        for node in self.strands.circuit().nodes() {
            while self.is_short(node) {
                token.check()?;
                let is_goal = |factor: &Factor, end: Node| {
                    factor.held[end as usize].len() + usize::from(end == node) < 2
                };
                let mut found = None;
                self.explore(node, usize::MAX, &is_goal, &mut |trail| {
                    found = Some(trail);
                    ControlFlow::Break(())
                });
                let Some(trail) = found else { return Ok(false) };
                self.flip(&trail);
            }
        }
        Ok(true)
    }

    /// Shows `visit` trails from a node to a goal that begin and end by adding an edge, the shortest first.
    /// Gives the number of nodes tried, which is at most `reach`.
    pub fn explore(
        &mut self,
        from: Node,
        reach: usize,
        is_goal: &dyn Fn(&Factor, Node) -> bool,
        visit: &mut dyn FnMut(Vec<Dart>) -> ControlFlow<()>,
    ) -> usize {
        self.searches += 1;
        self.seen[from as usize] = self.searches;
        self.reached.clear();
        self.reached.push(Reached { node: from, before: 0, added: 0, removed: 0 });
        let mut tried = 0;
        while tried < self.reached.len().min(reach) {
            let open = self.strands.open(self.reached[tried].node);
            let (early, late) = open.split_at(self.random.usize(..=open.len()));
            for &added in late.iter().chain(early).filter(|&&dart| !self.used[dart as usize / 2]) {
                let crowded = self.strands.head(added);
                if is_goal(self, crowded)
                    && self.trail_to(tried, added).is_some_and(|trail| visit(trail).is_break())
                {
                    return tried + 1;
                }
                for &removed in &self.held[crowded as usize] {
                    let node = self.strands.head(removed);
                    if !self.pinned[removed as usize / 2]
                        && self.seen[node as usize] != self.searches
                    {
                        self.seen[node as usize] = self.searches;
                        self.reached.push(Reached { node, before: tried as u32, added, removed });
                    }
                }
            }
            tried += 1;
        }
        tried
    }

    /// `None` if it would run along an edge twice, as it can round a cycle of odd length.
    fn trail_to(&self, mut place: usize, last: Dart) -> Option<Vec<Dart>> {
        let mut trail = vec![last];
        while place > 0 {
            let Reached { before, added, removed, .. } = self.reached[place];
            trail.extend([removed, added]);
            place = before as usize;
        }
        trail.reverse();
        trail
            .iter()
            .map(|dart| dart / 2)
            .sorted_unstable()
            .tuple_windows()
            .all(|(a, b)| a != b)
            .then_some(trail)
    }

    /// The open edges that every cover uses, or none does. Each edge must join unlike colours.
    ///
    /// Let unused edges lead from one colour and used edges from the other: an edge can change just if
    /// it lies on a directed cycle (Régin's argument). Kosaraju's two walks find those.
    pub fn settled(&self, colours: &FixedBitSet) -> Vec<(Edge, bool)> {
        let strands = self.strands;
        let leads = |node: Node, dart: Dart| colours[node as usize] != self.used[dart as usize / 2];
        let (mut is_seen, mut finished, mut stack) =
            (vec![false; colours.len()], Vec::new(), Vec::new());
        for first in strands.circuit().nodes() {
            let mut enter = |node: Node| {
                (!std::mem::replace(&mut is_seen[node as usize], true))
                    .then(|| (node, strands.open(node).iter()))
            };
            stack.extend(enter(first));
            while let Some((node, untried)) = stack.last_mut() {
                match untried.find(|&&dart| leads(*node, dart)) {
                    Some(&dart) => stack.extend(enter(strands.head(dart))),
                    None => finished.extend(stack.pop().map(|(node, _)| node)),
                }
            }
        }
        let (mut parts, mut pending) = (vec![None; colours.len()], Vec::new());
        for &leader in finished.iter().rev() {
            pending.push(leader);
            while let Some(node) = pending.pop() {
                if parts[node as usize].is_none() {
                    parts[node as usize] = Some(leader);
                    let arriving = strands.open(node).iter().filter(|&&dart| !leads(node, dart));
                    pending.extend(arriving.map(|&dart| strands.head(dart)));
                }
            }
        }
        let darts = strands
            .circuit()
            .nodes()
            .flat_map(|node| strands.open(node))
            .filter(|&&dart| dart & 1 == 0);
        let part = |dart: Dart| parts[strands.head(dart) as usize];
        darts
            .filter(|&&dart| part(dart) != part(dart ^ 1))
            .map(|dart| (dart / 2, self.used[*dart as usize / 2]))
            .collect()
    }
}
