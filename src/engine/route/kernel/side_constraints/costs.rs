//! The least that a route must still spend, to hit what is demanded and come to an end.

use std::sync::Arc;

use itertools::Itertools;

use super::distances::{self, UNREACHABLE};
use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::route::model::{HopId, Item, Node, Reading, RouteModel, entry};

/// Shares of a hop's cost are kept in this many parts.
const PARTS: i64 = 840;
/// Keeps the shares, and any distance, well within `i64`.
const HEAVIEST: i64 = 1 << 24;
const MOST_SUMS: usize = 4;
const MOST_LANDMARKS: usize = 64;
const REMEMBERED_TREES: usize = 1 << 12;

/// The length, and the first few sums that never fall.
#[derive(Clone, Default)]
pub struct Costs {
    costs: Vec<Cost>,
    layout: Arc<Layout>,
    /// Whether an odd number of the edges still awaited meet at each node.
    is_odd: Vec<bool>,
    odd_nodes: i64,
    /// A bit for each landmark that is still awaited.
    landmarks_left: u64,
    /// Where a closed route must end.
    home: Option<Node>,
}

#[derive(Default)]
struct Layout {
    entries: Vec<Vec<HopId>>,
    edge_ends: Vec<[Node; 2]>,
    /// Nodes that must be stopped on.
    landmarks: Vec<Node>,
    /// For each node.
    landmark_bits: Vec<u64>,
}

#[derive(Clone)]
struct Cost {
    tariff: Arc<Tariff>,
    finish: Arc<Finish>,
    /// The shares of the nodes still awaited, and of the edges.
    shares_left: [i64; 2],
    /// Sets of landmarks, each with the cost of its least spanning tree.
    trees: Vec<(u64, i64)>,
}

struct Tariff {
    reading: Reading,
    weights: Vec<i64>,
    lightest: i64,
    /// For each item, the least part of a hop's cost that can fall to it, when a hop's items share that equally.
    shares: Vec<i64>,
    /// From each node to each landmark. Empty if a tree of landmarks says no more than the shares do.
    to_landmarks: Vec<Vec<i64>>,
}

/// The least cost of coming to an end.
#[derive(Default)]
struct Finish {
    from_node: Vec<i64>,
    /// Empty unless turns matter.
    after_hop: Vec<i64>,
}

impl Costs {
    pub fn new(model: &RouteModel, entries: Vec<Vec<HopId>>, token: &StopToken) -> Outcome<Costs> {
        if model.demanded().next().is_none() && model.ends.is_full() && !model.is_closed() {
            return Ok(Costs::default());
        }
        let mut is_passed = vec![false; model.node_count];
        model
            .usable_hops()
            .flat_map(|(_, hop)| &hop.over)
            .for_each(|&node| is_passed[node as usize] = true);
        let needs_stop = |&node: &Node| {
            model.quota(node).demands_stop()
                || model.quota(node).is_demand() && !is_passed[node as usize]
        };
        let landmarks = model.nodes().filter(needs_stop).take(MOST_LANDMARKS).collect_vec();
        let mut landmark_bits = vec![0; model.node_count];
        landmarks
            .iter()
            .enumerate()
            .for_each(|(place, &node)| landmark_bits[node as usize] = 1 << place);
        let layout = Layout { entries, edge_ends: model.edge_ends(), landmarks, landmark_bits };

        let never_falls =
            |&sum: &usize| model.sums[sum].weights().all(|weight| (0..=HEAVIEST).contains(&weight));
        let is_scored = |reading| {
            model
                .objective
                .as_ref()
                .is_some_and(|objective| objective.reads(|other| other == reading))
        };
        let sums = (0..model.sums.len())
            .filter(never_falls)
            .map(Reading::Sum)
            .sorted_by_key(|&sum| !is_scored(sum));
        let readings = [Reading::Length]
            .into_iter()
            .chain(sums.take(MOST_SUMS))
            .sorted_by_key(|&reading| !is_scored(reading));
        let costs =
            readings.map(|reading| Cost::new(model, &layout, reading, token)).try_collect()?;
        let mut costs = Costs {
            costs,
            layout: Arc::new(layout),
            is_odd: vec![false; model.node_count],
            ..Costs::default()
        };
        model.demanded().for_each(|item| costs.serve(item, false));
        Ok(costs)
    }

    pub fn begin(&mut self, model: &RouteModel, start: Node) {
        if model.is_closed() && self.home.replace(start) != Some(start) {
            for cost in &mut self.costs {
                cost.finish = Arc::new(Finish::new(model, &self.layout, &cost.tariff, &[start]));
            }
        }
    }

    /// Notes that a demanded item is no longer awaited, or is so again.
    #[inline]
    pub fn serve(&mut self, item: Item, is_served: bool) {
        let edge = (item as usize).checked_sub(self.is_odd.len());
        for cost in &mut self.costs {
            cost.shares_left[usize::from(edge.is_some())] +=
                cost.tariff.shares[item as usize] * if is_served { -1 } else { 1 };
        }
        let Some(edge) = edge else {
            self.landmarks_left ^= self.layout.landmark_bits[item as usize];
            return;
        };
        for node in self.layout.edge_ends[edge] {
            self.is_odd[node as usize] ^= true;
            self.odd_nodes += if self.is_odd[node as usize] { 1 } else { -1 };
        }
    }

    pub fn through(&self, model: &RouteModel, hop: HopId) -> i64 {
        let to = model.hops[hop as usize].to;
        self.costs
            .first()
            .map_or(0, |cost| cost.tariff.weights[hop as usize] + cost.finish.cost(to, Some(hop)))
    }

    /// `None` if the route can't be finished, and `Some(None)` if this reading is no cost.
    #[inline]
    pub fn ahead(
        &mut self,
        reading: Reading,
        at: Node,
        last: Option<HopId>,
    ) -> Option<Option<i64>> {
        let Some(place) = self.costs.iter().position(|cost| cost.tariff.reading == reading) else {
            return Some(None);
        };
        let spare_moves = self.moves_for_parity(at);
        let cost = &mut self.costs[place];
        let [nodes, edges] = cost.shares_left.map(|shares| (shares + PARTS - 1) / PARTS);
        let mut least =
            cost.finish.cost(at, last).max(nodes).max(edges + spare_moves * cost.tariff.lightest);
        if self.landmarks_left != 0 && !cost.tariff.to_landmarks.is_empty() {
            least =
                least.max(cost.round_landmarks(&self.layout.landmarks, self.landmarks_left, at));
        }
        (least < UNREACHABLE).then_some(Some(least))
    }

    /// A route meets every node but its ends an even number of times, and a further move mends two nodes.
    fn moves_for_parity(&self, at: Node) -> i64 {
        let change = |node: Node| if self.is_odd[node as usize] { -1 } else { 1 };
        let wrong = match self.home {
            Some(home) if home == at => self.odd_nodes,
            Some(home) => self.odd_nodes + change(at) + change(home),
            None => self.odd_nodes + change(at) - 1,
        };
        wrong / 2
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

impl Cost {
    fn new(
        model: &RouteModel,
        layout: &Layout,
        reading: Reading,
        token: &StopToken,
    ) -> Outcome<Cost> {
        let weights = (0..).zip(&model.hops).map(|(id, hop)| match reading {
            Reading::Sum(sum) => {
                entry(&model.sums[sum].hops, id) + entry(&model.sums[sum].stops, hop.to)
            }
            _ => 1,
        });
        let weights = weights.collect_vec();
        // No route hits an item that no hop serves, save at its start, so any share is true of it.
        let mut shares = vec![2 * HEAVIEST * PARTS; model.quotas.len()];
        for (id, hop) in model.usable_hops() {
            let is_node = |item: Item| (item as usize) < model.node_count;
            let nodes = model.served_by(hop).filter(|&item| is_node(item)).count() as i64;
            for item in model.served_by(hop) {
                let share = weights[id as usize] * PARTS / if is_node(item) { nodes } else { 1 };
                shares[item as usize] = shares[item as usize].min(share);
            }
        }
        let lightest = model.usable.ones().map(|hop| weights[hop]).min().unwrap_or(0);
        let mut tariff = Tariff { reading, weights, lightest, shares, to_landmarks: Vec::new() };
        tariff.measure_landmarks(model, layout, token)?;
        let ends = model.ends.ones().map(|node| node as Node).collect_vec();
        let finish = if model.is_closed() || model.ends.is_full() {
            Finish::default()
        } else {
            Finish::new(model, layout, &tariff, &ends)
        };
        let trees = vec![(0, 0); if tariff.to_landmarks.is_empty() { 0 } else { REMEMBERED_TREES }];
        Ok(Cost { tariff: Arc::new(tariff), finish: Arc::new(finish), shares_left: [0; 2], trees })
    }

    /// To the nearest landmark, along a tree that joins them all, and on to an end.
    fn round_landmarks(&mut self, landmarks: &[Node], left: u64, at: Node) -> i64 {
        let slot = &mut self.trees
            [(left.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % REMEMBERED_TREES];
        if slot.0 != left {
            *slot = (left, self.tariff.tree(landmarks, left));
        }
        let (mut inward, mut outward) = (UNREACHABLE, UNREACHABLE);
        for place in members(left) {
            inward = inward.min(self.tariff.to_landmarks[place][at as usize]);
            outward = outward.min(entry(&self.finish.from_node, landmarks[place]));
        }
        inward + slot.1 + outward
    }
}

impl Tariff {
    fn measure_landmarks(
        &mut self,
        model: &RouteModel,
        layout: &Layout,
        token: &StopToken,
    ) -> Outcome<()> {
        let must_stop_everywhere = model.nodes().all(|node| model.quota(node).demands_stop());
        if layout.landmarks.is_empty() || must_stop_everywhere && self.weights.iter().all_equal() {
            return Ok(());
        }
        for &landmark in &layout.landmarks {
            token.check()?;
            self.to_landmarks.push(distances::to_nodes(
                model,
                &layout.entries,
                [landmark],
                |hop| self.weights[hop as usize],
            ));
        }
        Ok(())
    }

    /// By Prim's method.
    fn tree(&self, landmarks: &[Node], set: u64) -> i64 {
        let between = |a: usize, b: usize| {
            self.to_landmarks[a][landmarks[b] as usize]
                .min(self.to_landmarks[b][landmarks[a] as usize])
        };
        let (mut gaps, mut joined, mut total) =
            ([UNREACHABLE; MOST_LANDMARKS], set.trailing_zeros() as usize, 0);
        let mut outside = set & (set - 1);
        while outside != 0 {
            let mut nearest = (i64::MAX, 0);
            for place in members(outside) {
                gaps[place] = gaps[place].min(between(joined, place));
                nearest = nearest.min((gaps[place], place));
            }
            (total, joined) = (total + nearest.0, nearest.1);
            outside ^= 1 << joined;
        }
        total
    }
}

impl Finish {
    fn new(model: &RouteModel, layout: &Layout, tariff: &Tariff, ends: &[Node]) -> Finish {
        let weight = |hop: HopId| tariff.weights[hop as usize];
        let turns = match tariff.reading {
            Reading::Sum(sum) => Some(&model.sums[sum].turns).filter(|turns| !turns.is_empty()),
            _ => None,
        };
        let with_turn = |hop, next| {
            weight(next) + turns.and_then(|turns| turns.get(&(hop, next))).unwrap_or(&0)
        };
        let turns_matter = turns.is_some() || !model.banned_turns.is_empty();
        Finish {
            from_node: distances::to_nodes(model, &layout.entries, ends.iter().copied(), weight),
            after_hop: if turns_matter {
                distances::after_hops(model, &layout.entries, ends, with_turn)
            } else {
                Vec::new()
            },
        }
    }

    #[inline]
    fn cost(&self, at: Node, last: Option<HopId>) -> i64 {
        entry(&self.from_node, at).max(last.map_or(0, |hop| entry(&self.after_hop, hop)))
    }
}
