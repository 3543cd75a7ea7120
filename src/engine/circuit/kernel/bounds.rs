//! Bounds on the sums: each node earns at least what its best two edges would, and at most what its worst would.

use std::sync::Arc;

use itertools::Itertools;

use super::one_tree::OneTree;
use super::strands::Strands;
use crate::engine::circuit::model::{Circuit, Dart, Node, Sum};
use crate::engine::route::model::{Formula, Interval, Reading, entry};
use crate::search::{NO_FLOOR, Score};

/// Only the first few sums are asked to guide the search.
const MOST_GUIDES: usize = 4;

#[derive(Clone)]
pub struct Bounds {
    circuit: Arc<Circuit>,
    /// For each sum, the nodes at which it can be earned.
    earners: Arc<[Vec<Node>]>,
    sums: Vec<Interval>,
    pull: Option<(usize, i64)>,
    /// With its sum, and 1 if that is to be high or -1 if low.
    one_tree: Option<(OneTree, usize, i64)>,
}

impl Bounds {
    /// `None` if there is nothing to bound.
    pub fn of(circuit: &Arc<Circuit>) -> Option<Bounds> {
        let earners = |sum: &Sum| {
            let darts =
                (0..circuit.tails.len() as Dart).filter(|&dart| sum.edges[dart as usize / 2] != 0);
            let darts = darts.chain(sum.turns.keys().map(|turn| turn.0));
            let nodes = sum.nodes.iter().positions(|&weight| weight != 0).map(|node| node as Node);
            darts.map(|dart| circuit.tail(dart)).chain(nodes).sorted_unstable().dedup().collect()
        };
        (!circuit.conditions.is_empty() || circuit.objective.is_some()).then(|| Bounds {
            circuit: circuit.clone(),
            pull: circuit
                .objective
                .as_ref()
                .and_then(|objective| pull(objective, circuit.sums.len())),
            earners: circuit.sums.iter().map(earners).collect(),
            one_tree: None,
            sums: vec![Interval::exactly(0); circuit.sums.len()],
        })
    }

    /// Whether the conditions may hold, and the objective reach the floor. Exact for a whole cycle.
    pub fn allow(&mut self, strands: &Strands, floor: Score) -> bool {
        (0..self.sums.len()).for_each(|sum| self.update(sum, strands));
        self.conditions_may_hold() && self.ceiling() >= floor
    }

    /// Adds Held and Karp's bound, for an optimum or for a condition that only tours near the best can meet.
    pub fn with_one_tree(mut self, strands: &Strands, seeks_best: bool) -> Bounds {
        let circuit = self.circuit.clone();
        let leaning =
            (seeks_best || circuit.objective.is_none()).then(|| self.leaning(strands)).flatten();
        let Some((sum, sign)) = leaning else { return self };
        let Some(mut tree) = OneTree::of(&circuit, &circuit.sums[sum], -sign) else { return self };
        if circuit.objective.is_none() {
            let Some(best) = tree.bound(strands, 0, &mut |_| false) else { return self };
            let slack = (self.sums[sum].high - self.sums[sum].low) / 16;
            if self.allows_cost((sum, sign), best + slack, NO_FLOOR) {
                return self;
            }
        }
        Bounds { one_tree: Some((tree, sum, sign)), ..self }
    }

    /// After `allow`.
    pub fn allow_by_one_tree(&mut self, strands: &Strands, depth: usize, floor: Score) -> bool {
        let Some((mut tree, sum, sign)) = self.one_tree.take_if(|_| !strands.is_whole()) else {
            return true;
        };
        let cost =
            tree.bound(strands, depth, &mut |cost| !self.allows_cost((sum, sign), cost, floor));
        self.one_tree = Some((tree, sum, sign));
        cost.is_some_and(|cost| self.allows_cost((sum, sign), cost, floor))
    }

    /// Narrows a sum whose edges, turned by the sign, cost at least so much.
    fn allows_cost(&mut self, (place, sign): (usize, i64), cost: i64, floor: Score) -> bool {
        let (sum, range) = (&self.circuit.sums[place], &mut self.sums[place]);
        let bound = sum.constant + sum.nodes.iter().sum::<i64>() - sign * cost;
        if sign > 0 {
            range.high = range.high.min(bound)
        } else {
            range.low = range.low.max(bound)
        }
        range.low <= range.high && self.conditions_may_hold() && self.ceiling() >= floor
    }

    pub fn pivot(&self, depth: usize) -> Option<Dart> {
        self.one_tree.as_ref()?.0.pivot(depth)
    }

    /// See `Walker::effort`.
    pub fn effort(&self, nodes: u64) -> u64 {
        let earners = self.earners.iter().map(|earners| earners.len() as u64).sum::<u64>();
        15 * earners * nodes + self.one_tree.as_ref().map_or(0, |tree| tree.0.effort)
    }

    fn update(&mut self, place: usize, strands: &Strands) {
        let sum = &self.circuit.sums[place];
        let shares = self.earners[place].iter().map(|&node| earned(sum, strands, node));
        let twice = shares.fold(Interval::exactly(0), Interval::plus);
        self.sums[place] = Interval {
            low: sum.constant + ((twice.low + 1) >> 1),
            high: sum.constant + (twice.high >> 1),
        };
    }

    /// Whether one condition holds, if that is known yet. It must read just these sums.
    pub fn truth(&mut self, condition: usize, sums: &[usize], strands: &Strands) -> Option<bool> {
        sums.iter().for_each(|&sum| self.update(sum, strands));
        let truth =
            self.circuit.conditions[condition].interval(&|reading| self.sums[place(reading)]);
        (truth.low > 0 || truth.high <= 0).then_some(truth.high > 0)
    }

    pub fn sums_of(&self, condition: usize) -> Vec<usize> {
        self.circuit.conditions[condition].readings().into_iter().map(place).collect()
    }

    pub fn earners(&self, sum: usize) -> &[Node] {
        &self.earners[sum]
    }

    /// The most that the objective could be at the last `allow`.
    pub fn ceiling(&self) -> Score {
        self.circuit.objective.as_ref().map_or(0, |objective| highest(objective, &self.sums))
    }

    /// The sum that should guide the choice of an edge, and 1 if it should rise or -1 if it should fall.
    ///
    /// That is the objective's sum, or else one that a condition needs on one side of its middle.
    pub fn leaning(&mut self, strands: &Strands) -> Option<(usize, i64)> {
        if self.circuit.objective.is_some() {
            return self.pull;
        }
        self.allow(strands, NO_FLOOR);
        (0..self.sums.len().min(MOST_GUIDES)).find_map(|sum| {
            let whole @ Interval { low, high } = self.sums[sum];
            let middle = low.midpoint(high);
            let [may_fall, may_rise] =
                [Interval { low, high: middle }, Interval { low: middle, high }].map(|half| {
                    self.sums[sum] = half;
                    self.conditions_may_hold()
                });
            self.sums[sum] = whole;
            (may_fall != may_rise).then_some((sum, if may_rise { 1 } else { -1 }))
        })
    }

    fn conditions_may_hold(&self) -> bool {
        self.circuit.conditions.iter().all(|condition| highest(condition, &self.sums) > 0)
    }

    /// What taking an open dart would add to a sum at once.
    pub fn gain(&self, sum: usize, strands: &Strands, dart: Dart) -> i64 {
        let sum = &self.circuit.sums[sum];
        let turns = |dart: Dart| {
            strands.held(strands.head(dart ^ 1)).iter().map(move |&held| sum.turn(held, dart))
        };
        sum.edges[dart as usize / 2] + turns(dart).chain(turns(dart ^ 1)).sum::<i64>()
    }
}

/// A guess at the sum that the objective follows, from how it answers to a rise in each.
fn pull(objective: &Formula, sums: usize) -> Option<(usize, i64)> {
    let level = highest(objective, &vec![Interval::exactly(1); sums]);
    (0..sums).find_map(|sum| {
        let raised =
            (0..sums).map(|other| Interval::exactly(1 + i64::from(other == sum))).collect_vec();
        Some((sum, highest(objective, &raised).cmp(&level) as i64)).filter(|&(_, slope)| slope != 0)
    })
}

fn highest(formula: &Formula, sums: &[Interval]) -> i64 {
    formula.interval(&|reading| sums[place(reading)]).high
}

fn place(reading: Reading) -> usize {
    match reading {
        Reading::Sum(sum) => sum,
        _ => unreachable!("a circuit's formulas read only sums"),
    }
}

/// Twice a node's share of the sum.
fn earned(sum: &Sum, strands: &Strands, node: Node) -> Interval {
    let is_bare = strands.held(node).is_empty();
    if is_bare && strands.open(node).is_empty() {
        return Interval::exactly(0);
    }
    let if_visited =
        earned_by_edges(sum, strands, node).plus(Interval::exactly(2 * entry(&sum.nodes, node)));
    if is_bare && strands.circuit().is_optional(node) {
        if_visited.joined(Interval::exactly(0))
    } else {
        if_visited
    }
}

/// The weights of its two edges, and twice that of the turn between them.
fn earned_by_edges(sum: &Sum, strands: &Strands, node: Node) -> Interval {
    let weight = |dart: &Dart| sum.edges[*dart as usize / 2];
    let both = |a: &Dart, b: &Dart| weight(a) + weight(b) + 2 * sum.turn(*a, *b);
    let open = strands.open(node);
    match strands.held(node) {
        [a, b] => Interval::exactly(both(a, b)),
        [a] => Interval::around(open.iter().map(|b| both(a, b))),
        _ if !sum.turns.is_empty() => {
            Interval::around(open.iter().tuple_combinations().map(|(a, b)| both(a, b)))
        }
        _ => {
            let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
            for weight in open.iter().map(weight) {
                least = [least[0].min(weight), least[0].max(weight).min(least[1])];
                most = [most[0].max(weight), most[0].min(weight).max(most[1])];
            }
            Interval { low: least[0] + least[1], high: most[0] + most[1] }
        }
    }
}
