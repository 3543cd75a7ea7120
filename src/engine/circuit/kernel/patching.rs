//! Builds one cycle through a large graph, by patching together the cycles of a cover.
//!
//! In each round every cycle but the longest looks for a short closed trail, of edges added and removed
//! by turns, that leaves fewer cycles. Failing that it takes one that changes nothing but their shapes.

use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::factor::Factor;
use super::strands::trace;
use crate::base::limits::{Stop, StopToken};
use crate::engine::circuit::model::{Dart, Node};

/// How many places a cycle tries to leave by, at each reach.
const EXITS: usize = 6;
/// How many trails are weighed from each exit.
const TRAILS: usize = 12;
/// How many rounds may pass without a new fewest number of cycles.
const PATIENCE: usize = 300;

/// The cycles of a cover, as they were when a round began.
struct Cycles {
    /// Each cycle's darts in order.
    darts: Vec<Dart>,
    spans: Vec<Range<usize>>,
    /// For each node, its cycle, and the place in `darts` where that leaves it.
    of_node: Vec<(u32, u32)>,
}

impl Cycles {
    fn of(factor: &Factor) -> Cycles {
        const UNSEEN: (u32, u32) = (u32::MAX, 0);
        let mut cycles = Cycles {
            darts: Vec::new(),
            spans: Vec::new(),
            of_node: vec![UNSEEN; factor.held.len()],
        };
        for first in 0..factor.held.len() {
            let (start, mut node, mut dart) = (cycles.darts.len(), first, factor.held[first][0]);
            while cycles.of_node[node] == UNSEEN {
                cycles.of_node[node] = (cycles.spans.len() as u32, cycles.darts.len() as u32);
                cycles.darts.push(dart);
                node = factor.strands.head(dart) as usize;
                dart ^= factor.held[node][0] ^ factor.held[node][1] ^ 1;
            }
            cycles.spans.extend((start < cycles.darts.len()).then_some(start..cycles.darts.len()));
        }
        cycles
    }

    fn containing(&self, node: Node) -> usize {
        self.of_node[node as usize].0 as usize
    }

    /// How many more cycles there would be after a closed trail that begins by adding an edge.
    ///
    /// The `i`th edge removed leaves two stubs, `2i` at its tail and `2i + 1` at its head. Old stretches
    /// of the cycles pair the stubs in one way, and the added edges in another.
    fn change(&self, trail: &[Dart], head: impl Fn(Dart) -> Node) -> isize {
        let cut = |(&dart, at): (&Dart, usize)| {
            let [(cycle, tail_place), (_, head_place)] =
                [dart ^ 1, dart].map(|dart| self.of_node[head(dart) as usize]);
            if self.darts[tail_place as usize] == dart {
                (cycle, tail_place, 2 * at)
            } else {
                (cycle, head_place, 2 * at + 1)
            }
        };
        let cuts =
            trail.iter().skip(1).step_by(2).zip(0..).map(cut).sorted_unstable().collect_vec();
        let (mut along, mut change) = (vec![None; 2 * cuts.len()], 0);
        for cuts in cuts.chunk_by(|a, b| a.0 == b.0) {
            change -= 1;
            for (&(_, _, before), &(_, _, next)) in cuts.iter().circular_tuple_windows() {
                (along[before ^ 1], along[next]) = (Some(next), Some(before ^ 1));
            }
        }
        let count = along.len();
        for mut stub in 0..count {
            change += isize::from(along[stub].is_some());
            while let Some(far) = along[stub].take() {
                along[far] = None;
                stub = if far & 1 == 1 { far + 1 } else { far + count - 1 } % count;
            }
        }
        change
    }
}

impl Factor<'_> {
    /// The darts of one cycle through every node, from home. `None` proves nothing.
    pub fn patched(mut self, token: &StopToken) -> Result<Option<Vec<Dart>>, Stop> {
        let fixed = self.pinned.clone();
        let (mut fewest, mut idle) = (usize::MAX, 0);
        while idle < PATIENCE {
            let cycles = Cycles::of(&self);
            if cycles.spans.len() == 1 {
                let held = |node: Node| [0, 1].map(|side| self.held[node as usize][side]);
                let circuit = self.strands.circuit();
                return Ok(Some(trace(circuit, circuit.home, held).collect()));
            }
            (fewest, idle) = if cycles.spans.len() < fewest {
                (cycles.spans.len(), 0)
            } else {
                (fewest, idle + 1)
            };
            self.pinned.copy_from_slice(&fixed);
            self.round(&cycles, token)?;
        }
        Ok(None)
    }

    /// A later trail is weighed against the old cycles, so it may do less than was hoped; the cover stays a cover.
    fn round(&mut self, cycles: &Cycles, token: &StopToken) -> Result<(), Stop> {
        let mut is_changed = vec![false; cycles.spans.len()];
        let by_length = (0..cycles.spans.len()).sorted_by_key(|&cycle| cycles.spans[cycle].len());
        for cycle in by_length.dropping_back(1) {
            token.check()?;
            if !is_changed[cycle]
                && let Some(trail) = self.best_trail(cycles, cycle)
            {
                self.flip(&trail);
                for &dart in &trail {
                    is_changed[cycles.containing(self.strands.head(dart))] = true;
                    self.pinned[dart as usize / 2] = self.used[dart as usize / 2];
                }
            }
        }
        Ok(())
    }

    fn best_trail(&mut self, cycles: &Cycles, cycle: usize) -> Option<Vec<Dart>> {
        let strands = self.strands;
        let nodes =
            cycles.darts[cycles.spans[cycle].clone()].iter().map(|&dart| strands.head(dart));
        let leaves = |dart: &Dart| cycles.containing(strands.head(*dart)) != cycle;
        let exits = nodes.flat_map(|node| self.unused(node)).filter(leaves).collect_vec();
        let mut best: Option<(isize, Vec<Dart>)> = None;
        let mut reach = 2;
        loop {
            let mut is_exhausted = true;
            for _ in 0..EXITS {
                let exit = *self.random.choice(&exits)?;
                is_exhausted &= self.weigh_trails(cycles, exit, reach, &mut best) < reach;
                if best.as_ref().is_some_and(|(change, _)| *change < 0) {
                    return best.map(|(_, trail)| trail);
                }
            }
            // Now and then a step back gets it out of a corner.
            let is_content = |change: isize| self.random.usize(..1 << (1 + 3 * change.min(4))) == 0;
            if is_exhausted
                || reach > 8 && best.as_ref().map(|(change, _)| *change).is_some_and(is_content)
            {
                return best.map(|(_, trail)| trail);
            }
            reach *= 4;
        }
    }

    /// Keeps the best of some closed trails that add this dart. Gives the number of nodes tried.
    fn weigh_trails(
        &mut self,
        cycles: &Cycles,
        exit: Dart,
        reach: usize,
        best: &mut Option<(isize, Vec<Dart>)>,
    ) -> usize {
        let strands = self.strands;
        let loose = |factor: &Factor, node: Node| -> smallvec::SmallVec<[Dart; 2]> {
            factor.held[node as usize]
                .iter()
                .copied()
                .filter(|&dart| !factor.pinned[dart as usize / 2])
                .collect()
        };
        let (firsts, lasts) =
            (loose(self, strands.head(exit)), loose(self, strands.head(exit ^ 1)));
        let Some(&first) = self.random.choice(&firsts).filter(|_| !lasts.is_empty()) else {
            return 0;
        };
        let last_from = |node: Node| {
            lasts.iter().find(|&&last| strands.head(last) == node).map(|last| last ^ 1)
        };
        let mut weighed = 0;
        self.explore(
            strands.head(first),
            reach,
            &|_, node| last_from(node).is_some(),
            &mut |middle| {
                let last = middle.last().and_then(|&dart| last_from(strands.head(dart)));
                let trail = [exit, first].into_iter().chain(middle).chain(last).collect_vec();
                if trail.iter().map(|dart| dart / 2).all_unique() {
                    let change = cycles.change(&trail, |dart| strands.head(dart));
                    if best.as_ref().is_none_or(|(least, _)| change < *least) {
                        *best = Some((change, trail));
                    }
                    weighed += if change < 0 { TRAILS } else { 1 };
                }
                if weighed < TRAILS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )
    }
}
