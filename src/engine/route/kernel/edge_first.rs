//! A rider's trail over most of a board: first decide which single steps it draws, then grow it along them.
//!
//! Growing alone meets each drawing in many orders, and sees too late that a corner was left out.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::smallvec;

use super::grower::{Choices, Grower};
use super::junctions::{Junction, Junctions, Prospect, Spending};
use crate::engine::route::model::{Interval, Node, Reading, RouteModel};
use crate::search::{Choice, Score, Space, Step};

/// Each of the first choices leaves out the next step (0) or draws it (1). The rest are the grower's.
#[derive(Clone)]
pub(super) struct EdgeFirst {
    junctions: Arc<Junctions>,
    grower: Grower,
    /// For each node, its steps that are drawn and not yet run along.
    drawn: Vec<u8>,
    /// After each number of decisions, the sum of the nodes' prospects.
    totals: Vec<Prospect>,
    pending: Vec<Node>,
    seen: Vec<bool>,
}

impl EdgeFirst {
    pub fn new(junctions: Junctions, grower: Grower) -> EdgeFirst {
        let total = junctions
            .nodes
            .iter()
            .fold(Prospect::default(), |total, node| total.plus(node.prospect(0, 0), 1));
        let nodes = junctions.nodes.len();
        EdgeFirst {
            junctions: Arc::new(junctions),
            grower,
            drawn: vec![0; nodes],
            totals: vec![total],
            pending: Vec::new(),
            seen: vec![false; nodes],
        }
    }

    fn model(&self) -> &RouteModel {
        &self.grower.state.model
    }

    fn is_edge_first(&self) -> bool {
        self.totals.len() > self.junctions.steps.len()
    }

    fn total(&self) -> &Prospect {
        &self.totals[self.totals.len() - 1]
    }

    /// Whether a trail that spends at least these halves might be a solution.
    fn is_affordable(&self, halves: Spending, floor: Score) -> bool {
        let (model, readings) = (self.model(), &self.junctions.readings);
        let least = |place: usize| (halves[place] + 1) / 2;
        let read = |reading| match (readings.iter().position(|&other| other == reading), reading) {
            (Some(place), _) => Interval::at_least(least(place)),
            (None, Reading::Sum(_)) => Interval::at_least(-(1 << 60)),
            (None, _) => model.extent(reading, model.lengths()),
        };
        least(0) <= model.longest as i64
            && model.conditions.iter().all(|condition| condition.interval(&read).high > 0)
            && model
                .objective
                .as_ref()
                .is_none_or(|objective| objective.interval(&read).high >= floor)
    }

    fn spending(&self) -> Option<Spending> {
        self.total().spending(if self.model().is_closed() { 0 } else { 2 })
    }

    fn decide(&mut self, is_drawn: bool, floor: Score) -> Step {
        let (mut total, step) = (*self.total(), self.junctions.steps[self.totals.len() - 1]);
        for (node, slot) in step.ends {
            let (junction, drawn) =
                (&self.junctions.nodes[node as usize], &mut self.drawn[node as usize]);
            total = total.plus(junction.prospect(slot, *drawn), -1);
            *drawn |= u8::from(is_drawn) << slot;
            total = total.plus(junction.prospect(slot + 1, *drawn), 1);
        }
        self.totals.push(total);
        self.grower.state.withheld[step.edge as usize] = !is_drawn;
        self.grower.state.owed += usize::from(is_drawn);
        let [(a, _), (b, _)] = step.ends;
        if self.spending().is_some_and(|halves| self.is_affordable(halves, floor))
            && (is_drawn || !self.is_cut(a, b))
        {
            return Step::Open;
        }
        self.undecide();
        Step::Dead
    }

    fn undecide(&mut self) {
        self.totals.pop();
        let step = self.junctions.steps[self.totals.len() - 1];
        step.ends.into_iter().for_each(|(node, slot)| self.drawn[node as usize] &= !(1 << slot));
        let state = &mut self.grower.state;
        state.owed -= usize::from(!std::mem::take(&mut state.withheld[step.edge as usize]));
    }

    /// Whether leaving out the step between these nodes has parted two that the trail must come to.
    fn is_cut(&mut self, from: Node, to: Node) -> bool {
        self.seen.fill(false);
        self.seen[from as usize] = true;
        self.pending.clear();
        self.pending.push(from);
        let mut next = 0;
        while let Some(&node) = self.pending.get(next) {
            next += 1;
            for &(edge, other) in &self.junctions.nodes[node as usize].steps {
                if !self.grower.state.withheld[edge as usize]
                    && !std::mem::replace(&mut self.seen[other as usize], true)
                {
                    self.pending.push(other);
                }
            }
            if self.seen[to as usize] {
                return false;
            }
        }
        let needed = self
            .model()
            .nodes()
            .filter(|&node| self.drawn[node as usize] != 0 || self.model().quota(node).is_demand());
        !needed.map(|node| self.seen[node as usize]).all_equal()
    }

    /// Rubs a hop's steps out of the drawing, or draws them again.
    fn toggle(&mut self, hop: usize, is_run: bool) {
        let slots = &self.junctions.slots_along[hop];
        slots.iter().for_each(|&(node, slots)| self.drawn[node as usize] ^= slots);
        let owed = &mut self.grower.state.owed;
        *owed = if is_run { *owed - (slots.len() - 1) } else { *owed + (slots.len() - 1) };
    }

    /// Whether the nodes that a hop has left behind can still be given their due, and the whole is still affordable.
    fn may_follow(&self, hop: usize, floor: Score) -> bool {
        let (model, side) = (self.model(), &self.grower.state.side);
        let behind = self.junctions.slots_along[hop].iter().map(|&(node, _)| node);
        let is_settled =
            |&node: &Node| node != side.at() && (node != side.start() || !model.is_closed());
        let can_finish = |node: Node| {
            self.junctions.nodes[node as usize].can_finish(
                self.drawn[node as usize],
                side.counts(node),
                model.quota(node),
            )
        };
        let move_ends = |(junction, &drawn): (&Junction, &u8)| junction.fewest_move_ends(drawn);
        behind.filter(is_settled).all(can_finish)
            && self.spending().is_some_and(|mut halves| {
                halves[0] = 2 * side.hops().len() as i64
                    + self.junctions.nodes.iter().zip(&self.drawn).map(move_ends).sum::<i64>();
                self.is_affordable(halves, floor)
            })
    }

    fn run(&mut self, hop: usize, floor: Score) -> Step {
        self.toggle(hop, true);
        let is_last = self.grower.state.owed == 0;
        let step = match self.grower.enter(hop as Choice, floor) {
            Step::Dead => {
                self.toggle(hop, false);
                return Step::Dead;
            }
            Step::Solved | Step::SolvedAndOpen if is_last => Step::Solved,
            Step::Open | Step::SolvedAndOpen if !is_last && self.may_follow(hop, floor) => {
                Step::Open
            }
            _ => Step::Dead,
        };
        if step == Step::Dead {
            self.leave();
        }
        step
    }
}

impl Space for EdgeFirst {
    type Choices = Choices;
    const STEADY: bool = true;

    fn start(&mut self) -> Step {
        if self.spending().is_some() { self.grower.start() } else { Step::Dead }
    }

    fn choices(&mut self) -> Choices {
        if !self.is_edge_first() {
            return smallvec![0, 1].into_iter();
        }
        if self.grower.has_begun() {
            return self.grower.choices();
        }
        let has_odd_node = self.drawn.iter().any(|drawn| drawn.count_ones() % 2 == 1);
        let is_start = |drawn: u8| drawn != 0 && (drawn.count_ones() % 2 == 1) == has_odd_node;
        self.grower
            .choices()
            .filter(|&node| is_start(self.drawn[node as usize]))
            .collect::<smallvec::SmallVec<_>>()
            .into_iter()
    }

    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        if !self.is_edge_first() {
            self.decide(choice == 1, floor)
        } else if self.grower.has_begun() {
            self.run(choice as usize, floor)
        } else {
            // Two nodes are demanded, so a route of no moves is no solution.
            self.grower.enter(choice, floor)
        }
    }

    fn leave(&mut self) {
        if !self.grower.has_begun() {
            return self.undecide();
        }
        if let Some(&hop) = self.grower.state.side.hops().last() {
            self.toggle(hop as usize, false);
        }
        self.grower.leave();
    }

    fn read(&self, into: &mut Vec<i64>) {
        self.grower.read(into);
    }

    fn score(&self) -> Score {
        self.grower.score()
    }

    fn weight(&mut self) -> u64 {
        self.grower.weight()
    }

    fn ceiling(&self) -> Option<Score> {
        self.grower.ceiling()
    }
}
