//! Floods the graph from the end of a route, to see how far the route can still go.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Orbits;
use super::colour_bound::ColourBound;
use super::grower::State;
use super::side_constraints::Outlook;
use crate::engine::route::model::{HopId, Item, Kind, Node, RouteModel};

/// On a larger graph a flood costs too much to repeat at every move.
const MOST_FLOODED_HOPS: usize = 60_000;
const NOWHERE: Outlook = Outlook { most_moves: 0, reach: None };

#[derive(Clone)]
pub(super) struct Reachability {
    chart: Arc<Chart>,
    /// For each item, the last flood that came to it.
    seen: Vec<u64>,
    flood: u64,
    nodes: Vec<Node>,
    edges: Vec<Item>,
    /// For each node that a trail's flood came to, whether an odd number of its edges did.
    is_odd: Vec<bool>,
}

struct Chart {
    /// From each node: a usable hop of a path, or else the item of a single step, with where it leads.
    links: Vec<Vec<(u32, Node)>>,
    neighbours: Vec<Vec<Node>>,
    colouring: Option<FixedBitSet>,
    /// The demanded items that a route can hit only where a flood comes.
    sought: Vec<Item>,
    has_long_hops: bool,
    /// The most moves after which a flood is still worth making, if it ever is.
    floods_until: Option<usize>,
}

/// How far a flood has got in its queue of nodes. It goes no further than the route can.
struct Front {
    taken: usize,
    /// Where the nodes of the next distance begin.
    ring_end: usize,
    rings_left: usize,
}

impl Front {
    fn new(rings: usize) -> Front {
        Front { taken: 0, ring_end: 0, rings_left: rings }
    }

    #[inline]
    fn next(&mut self, queue: &[Node]) -> Option<Node> {
        if self.taken == self.ring_end {
            (self.ring_end, self.rings_left) = (queue.len(), self.rings_left.checked_sub(1)?);
        }
        self.taken += 1;
        queue.get(self.taken - 1).copied()
    }
}

impl Chart {
    fn new(model: &RouteModel) -> Chart {
        let (mut links, ends) = (vec![Vec::new(); model.node_count], model.edge_ends());
        let has_long_hops = model.hops.iter().any(|hop| hop.stretches.len() > 1);
        for (id, hop) in model.usable_hops() {
            if model.is_path() || hop.stretches.len() <= 1 {
                links[hop.from as usize]
                    .push((if model.is_path() { id } else { model.edge_item(hop.edge) }, hop.to));
                continue;
            }
            for step in hop.steps() {
                let [a, b] = ends[step as usize];
                for (from, link) in
                    [(a, (model.edge_item(step), b)), (b, (model.edge_item(step), a))]
                {
                    if !links[from as usize].contains(&link) {
                        links[from as usize].push(link);
                    }
                }
            }
        }
        let passes_off_steps = model.hops.iter().any(|hop| hop.over.len() >= hop.steps().count());
        let is_sought = |&item: &Item| match item as usize >= model.node_count {
            true => !model.is_path() && !has_long_hops,
            false => model.quota(item).demands_stop() || !passes_off_steps,
        };
        let floods_until = match model.kind {
            // A piece that must take its best option has few moves, and reaches little of what a flood does.
            _ if !model.looks_ahead() || !model.options.greatest.is_empty() => None,
            Kind::Walk => Some(0),
            _ => Some(if model.hops.len() > MOST_FLOODED_HOPS { 0 } else { usize::MAX }),
        };
        Chart {
            links,
            neighbours: model.neighbours(),
            colouring: model.colouring(),
            sought: model.demanded().filter(is_sought).collect(),
            has_long_hops,
            floods_until,
        }
    }
}

impl Reachability {
    pub fn new(model: &RouteModel) -> Reachability {
        Reachability {
            chart: Arc::new(Chart::new(model)),
            seen: vec![0; model.quotas.len()],
            flood: 0,
            nodes: Vec::new(),
            edges: Vec::new(),
            is_odd: vec![false; model.node_count],
        }
    }

    /// `None` if it is not worth looking.
    pub fn survey(&mut self, state: &State, orbits: &Orbits) -> Option<Outlook<'_>> {
        self.chart.floods_until.filter(|&until| state.side.hops().len() <= until)?;
        self.flood += 1;
        self.nodes.clear();
        self.nodes.push(state.side.at());
        if state.model.is_path() {
            self.flood_path(state, orbits);
        } else {
            self.flood_steps(state, orbits);
        }
        let is_lost =
            |&item: &Item| self.seen[item as usize] != self.flood && state.side.awaits(item);
        Some(match state.model.kind {
            _ if self.chart.sought.iter().any(is_lost) => NOWHERE,
            Kind::Path | Kind::Tour => self.path_outlook(state),
            _ if !self.nodes.iter().any(|&node| may_end(state, node)) => NOWHERE,
            Kind::Trail => self.trail_outlook(state),
            Kind::Walk => Outlook { most_moves: usize::MAX, reach: None },
        })
    }

    fn flood_path(&mut self, state: &State, orbits: &Orbits) {
        let (model, start) = (&*state.model, state.side.start());
        let mut front = Front::new(model.longest - state.side.hops().len());
        while let Some(node) = front.next(&self.nodes) {
            // A closed path goes no further than its start.
            let is_home = node == start && front.taken > 1;
            let links = if is_home { &[][..] } else { &self.chart.links[node as usize] };
            for &(hop, to) in links {
                let is_free = !state.visited[to as usize] || to == start && model.is_closed();
                if is_free
                    && self.seen[to as usize] != self.flood
                    && is_live(state, hop)
                    && orbits.may_stop(start, to)
                    && !state.side.bars(to)
                {
                    self.seen[to as usize] = self.flood;
                    self.nodes.push(to);
                }
            }
        }
    }

    fn path_outlook(&self, state: &State) -> Outlook<'_> {
        let (at, reach, colouring) = (self.nodes[0], &self.nodes[1..], &self.chart.colouring);
        let [mut landings, mut passages, mut endings] = [ColourBound::default(); 3];
        let mut dead_ends = 0;
        // A round of two moves goes through a node that has one neighbour.
        let wanted = if state.model.is_closed() && state.side.hops().is_empty() { 1 } else { 2 };
        for &node in reach {
            let is_left = |&&other: &&Node| other == at || self.seen[other as usize] == self.flood;
            let is_passage = !state.visited[node as usize]
                && self.chart.neighbours[node as usize]
                    .iter()
                    .filter(is_left)
                    .nth(wanted - 1)
                    .is_some();
            let is_same = colouring
                .as_ref()
                .is_some_and(|colours| colours[node as usize] == colours[at as usize]);
            let is_ending = may_end(state, node);
            for (colour_bound, counts) in
                [(&mut landings, true), (&mut passages, is_passage), (&mut endings, is_ending)]
            {
                *(if is_same { &mut colour_bound.same } else { &mut colour_bound.other }) +=
                    u32::from(counts);
            }
            if !is_passage && state.model.quota(node).demands_stop() {
                dead_ends += if is_ending { 1 } else { 2 };
            }
        }
        let alternates = colouring.is_some();
        let most = endings
            .endings(alternates, landings.landings(alternates).min(passages.passages(alternates)));
        if dead_ends > 1 {
            NOWHERE
        } else {
            Outlook { most_moves: most as usize, reach: Some(reach) }
        }
    }

    fn flood_steps(&mut self, state: &State, orbits: &Orbits) {
        let (first_edge, at) = (state.model.node_count, self.nodes[0] as usize);
        (self.seen[at], self.is_odd[at]) = (self.flood, true);
        self.edges.clear();
        let moves_left = state.model.longest - state.side.hops().len();
        let mut front = Front::new(if self.chart.has_long_hops { usize::MAX } else { moves_left });
        while let Some(node) = front.next(&self.nodes) {
            for &(item, to) in &self.chart.links[node as usize] {
                let edge = item as usize - first_edge;
                // A long hop may pass a node that the route can't stop on.
                let is_barred =
                    !self.chart.has_long_hops && !orbits.may_stop(state.side.start(), to);
                if state.used[edge]
                    || state.withheld[edge]
                    || self.seen[item as usize] == self.flood
                    || is_barred
                {
                    continue;
                }
                self.seen[item as usize] = self.flood;
                self.edges.push(item);
                if std::mem::replace(&mut self.seen[to as usize], self.flood) != self.flood {
                    self.is_odd[to as usize] = false;
                    self.nodes.push(to);
                }
                self.is_odd[node as usize] ^= true;
                self.is_odd[to as usize] ^= true;
            }
        }
    }

    /// The steps that a trail leaves out must make every node even but its last, and each mends at most two.
    fn trail_outlook(&self, state: &State) -> Outlook<'_> {
        let odd = || self.nodes.iter().filter(|&&node| self.is_odd[node as usize]);
        let wrong = if odd().any(|&node| may_end(state, node)) {
            odd().count() - 1
        } else {
            odd().count() + 1
        };
        let steps = self.edges.len().saturating_sub(wrong / 2);
        let reach = (!self.chart.has_long_hops).then_some(&self.edges[..]);
        if steps < state.owed { NOWHERE } else { Outlook { most_moves: steps, reach } }
    }
}

fn is_live(state: &State, hop: HopId) -> bool {
    !state.is_in_conflict(hop) && !state.is_blocked(&state.model.hops[hop as usize])
}

fn may_end(state: &State, node: Node) -> bool {
    let (model, start) = (&state.model, state.side.start());
    if model.is_closed() {
        node == start
    } else {
        model.ends[node as usize] && !model.banned_couples.contains(&(start, node))
    }
}
