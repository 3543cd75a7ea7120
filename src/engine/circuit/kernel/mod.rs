//! Cycles through every node that is not optional, found by deciding edges.
//!
//! The search follows Knuth's SSHAM: a node with only two edges left takes both, an edge that would
//! close a short cycle is dropped, and the search branches at the end of a strand that has fewest edges.

mod bounds;
mod clues;
mod factor;
mod one_tree;
mod orderly;
mod patching;
mod root;
mod strands;

use std::ops::Range;

pub use orderly::Counting;
pub use root::{Obstacle, Root};

use crate::engine::circuit::model::{Dart, Node, Symmetry};
use crate::search::{Choice, NO_FLOOR, Score, Space, Step};
use bounds::Bounds;
use clues::Clues;
use orderly::Orderly;
use strands::Strands;

/// A choice takes an edge (twice its number) or drops it (one more). Below a whole cycle, it is a reading.
///
/// A solution is read out as its reading, and then its darts in order from home.
#[derive(Clone)]
pub struct CircuitSpace {
    strands: Strands,
    bounds: Option<Bounds>,
    clues: Option<Clues>,
    orderly: Orderly,
    /// The length of the trail before each choice.
    marks: Vec<usize>,
    /// How many readings are told apart below a cycle.
    spelt_out: u64,
    reading: Choice,
    /// Zero unless this is a restart.
    seed: u64,
}

impl CircuitSpace {
    /// The symmetries must be a group, or none.
    pub fn new(
        root: Root,
        symmetries: Vec<Symmetry>,
        counting: Counting,
        seeks_best: bool,
    ) -> CircuitSpace {
        let circuit = root.strands.circuit().clone();
        let bounds =
            Bounds::of(&circuit).map(|bounds| bounds.with_one_tree(&root.strands, seeks_best));
        CircuitSpace {
            strands: root.strands,
            clues: bounds.as_ref().and_then(|bounds| Clues::of(&circuit, bounds)),
            bounds,
            orderly: Orderly::new(symmetries, counting),
            marks: Vec::new(),
            spelt_out: if counting == Counting::Each { circuit.readings } else { 1 },
            reading: 0,
            seed: 0,
        }
    }

    #[inline(always)]
    fn judge(&mut self, floor: Score) -> Step {
        if self.bounds.is_some() && !self.is_within_bounds(floor)
            || self.orderly.is_pruning() && !self.orderly.admits(&self.strands, self.marks.len())
        {
            Step::Dead
        } else if self.strands.is_whole() && self.spelt_out == 1 {
            Step::Solved
        } else {
            Step::Open
        }
    }

    fn is_within_bounds(&mut self, floor: Score) -> bool {
        let CircuitSpace { strands, bounds, clues, marks, .. } = self;
        bounds.as_mut().is_none_or(|bounds| {
            clues.as_mut().is_none_or(|clues| clues.settle(strands, bounds, marks.last().copied()))
                && bounds.allow(strands, floor)
                && bounds.allow_by_one_tree(strands, marks.len(), floor)
        })
    }

    /// The edge that best serves the sums, and then the one to the node with fewest others, as Warnsdorff advised.
    #[inline(always)]
    fn likeliest(&mut self, node: Node) -> Dart {
        let is_guided = self.seed != 0 || self.strands.circuit().objective.is_some();
        let leaning = self
            .bounds
            .as_mut()
            .filter(|_| is_guided)
            .and_then(|bounds| bounds.leaning(&self.strands));
        let rank = |dart: Dart| {
            let lot = (u64::from(dart + 1).wrapping_mul(self.seed) >> 48) << 32 | u64::from(dart);
            u64::from(self.strands.spare(self.strands.head(dart)).min(0xffff)) << 48 | lot
        };
        let open = self.strands.open(node).iter().copied();
        let best = match self.bounds.as_ref().zip(leaning) {
            None => open.map(rank).min(),
            Some((bounds, (sum, sign))) => {
                let loss = |dart| -sign * bounds.gain(sum, &self.strands, dart);
                open.map(|dart| (loss(dart), rank(dart))).min().map(|(_, rank)| rank)
            }
        };
        best.unwrap_or(0) as Dart
    }
}

impl Space for CircuitSpace {
    type Choices = Range<Choice>;

    const STEADY: bool = true;

    fn start(&mut self) -> Step {
        self.judge(NO_FLOOR)
    }

    #[inline(always)]
    fn choices(&mut self) -> Range<Choice> {
        if self.strands.is_whole() {
            return 0..self.spelt_out;
        }
        let pivot =
            if self.orderly.is_pruning() { self.orderly.pivot(&self.strands) } else { None };
        let of_tree = self.bounds.as_ref().and_then(|bounds| bounds.pivot(self.marks.len()));
        let dart = of_tree.filter(|_| pivot.is_none() && self.seed == 0);
        let dart = dart
            .unwrap_or_else(|| self.likeliest(pivot.unwrap_or_else(|| self.strands.tightest())));
        let taking = Choice::from(dart & !1);
        taking..taking + 2
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        self.marks.push(self.strands.mark());
        if self.strands.is_whole() {
            self.reading = choice;
            return Step::Solved;
        }
        let is_possible = self.strands.decide((choice / 2) as u32, choice & 1 == 0);
        let step = if is_possible { self.judge(floor) } else { Step::Dead };
        if step == Step::Dead {
            self.leave();
        }
        step
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.orderly.retreat(self.marks.len());
        let mark = self.marks.pop().unwrap_or(0);
        self.strands.undo_to(mark);
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.push(self.reading as i64);
        into.extend(self.strands.darts_from_home().map(i64::from));
    }

    fn score(&self) -> Score {
        self.bounds.as_ref().map_or(0, Bounds::ceiling)
    }

    #[inline(always)]
    fn weight(&mut self) -> u64 {
        self.orderly.weight(&self.strands)
    }

    fn ceiling(&self) -> Option<Score> {
        self.bounds.as_ref().map(Bounds::ceiling)
    }

    fn effort(&self, nodes: u64) -> u64 {
        nodes * 100 + self.bounds.as_ref().map_or(0, |bounds| bounds.effort(nodes))
    }

    fn shuffle(&mut self, seed: u64) -> bool {
        self.seed = fastrand::Rng::with_seed(seed).u64(..) | 1;
        true
    }

    fn restart_nodes(&self, attempt: u64) -> Option<u64> {
        let descent = 100 + 4 * self.strands.circuit().node_count as u64;
        (attempt < 50).then(|| descent << (attempt.saturating_sub(20) / 3))
    }
}

/// A tree with no solution.
#[derive(Clone)]
pub struct Barren;

impl Space for Barren {
    type Choices = Range<Choice>;

    const STEADY: bool = true;

    fn start(&mut self) -> Step {
        Step::Dead
    }

    fn choices(&mut self) -> Range<Choice> {
        0..0
    }

    fn enter(&mut self, _: Choice, _: Score) -> Step {
        Step::Dead
    }

    fn leave(&mut self) {}

    fn read(&self, _: &mut Vec<i64>) {}
}
