//! Reasons, found without search, why no route exists: degrees, colours, cut nodes and odd nodes.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::layout::narrow_by_colour;
use super::{mirrors, rules};
use crate::base::fault::Outcome;
use crate::compile::ConstraintGraph;
use crate::engine::circuit::model::parts_without;
use crate::engine::route::Analysis;
use crate::engine::route::model::{Kind, Node, RouteModel, two_colouring};
use crate::model::StructureId;
use crate::value::Graph;
use crate::value::graphs::{Named, Parts};

/// So many nodes are named in a reason.
const MOST_NAMED: usize = 6;

/// The moves that the rules leave, whichever way they run.
pub struct Ground<'a> {
    pub model: &'a RouteModel,
    pub graph: &'a Graph,
    /// Without the node itself.
    pub neighbours: Vec<Vec<Node>>,
    pub colours: Option<FixedBitSet>,
}

pub fn reason(
    analysis: &Analysis,
    graph: &ConstraintGraph,
    id: StructureId,
) -> Outcome<Option<String>> {
    let model = &analysis.model;
    // Rules that plainly contradict each other are better told as a clash.
    if model.shortest > model.longest || model.starts.is_clear() || model.ends.is_clear() {
        return Ok(None);
    }
    let mut neighbours = model.neighbours();
    let with_loops = two_colouring(&neighbours);
    neighbours.iter_mut().zip(0..).for_each(|(others, node)| others.retain(|&other| other != node));
    let is_tour = rules::is_tour(model);
    let colours =
        if is_tour { with_loops.or_else(|| two_colouring(&neighbours)) } else { with_loops };
    let ground = Ground { model, graph: &analysis.route.domain.graph, neighbours, colours };
    let reason = if is_tour {
        let plain = ground.by_degrees().or_else(|| ground.by_cuts(Ground::by_tour_colours));
        if plain.is_none() {
            return mirrors::reason(&ground, graph, id);
        }
        plain
    } else {
        ground.by_odd_nodes().or_else(|| ground.by_reach()).or_else(|| ground.by_length_colours())
    };
    let preface =
        if model.usable.is_full() { "" } else { "counting only the moves that the rules allow, " };
    Ok(reason.map(|reason| format!("{preface}{reason}")))
}

impl Ground<'_> {
    fn name(&self, node: Node) -> Named<'_> {
        Named(self.graph.node(node))
    }

    pub fn names(&self, nodes: &[Node]) -> String {
        let more = if nodes.len() > MOST_NAMED { ", …" } else { "" };
        format!("{}{more}", nodes.iter().take(MOST_NAMED).map(|&node| self.name(node)).format(", "))
    }

    fn by_degrees(&self) -> Option<String> {
        let with = |count| {
            self.model
                .nodes()
                .filter(|&node| self.neighbours[node as usize].len() == count)
                .collect_vec()
        };
        if let Some(&node) = with(0).first() {
            return Some(format!("no move joins {} to another node", self.name(node)));
        }
        let dead_ends = with(1);
        let is_barred = |&&node: &&Node| {
            self.model.is_closed()
                || !self.model.starts[node as usize] && !self.model.ends[node as usize]
        };
        if let Some(&node) = dead_ends.iter().find(is_barred) {
            return Some(format!(
                "{} has only one neighbour, so a route can't pass through it",
                self.name(node)
            ));
        }
        (dead_ends.len() > 2).then(|| {
            let (count, names) = (dead_ends.len(), self.names(&dead_ends));
            format!(
                "{count} nodes have only one neighbour ({names}), and a route has only two ends"
            )
        })
    }

    /// `if_joined` is asked first, once the graph is known to be in one part.
    fn by_cuts(&self, if_joined: fn(&Self) -> Option<String>) -> Option<String> {
        let parts = match parts_without(&self.neighbours) {
            Ok(parts) => parts,
            Err(apart) => {
                return Some(format!("no moves join {} to {}", self.name(0), self.name(apart)));
            }
        };
        if_joined(self).or_else(|| {
            let (most, route) = if self.model.is_closed() { (1, "a closed") } else { (2, "an open") };
            let cut = parts.iter().position(|&parts| parts > most)?;
            let (name, parts) = (self.name(cut as Node), parts[cut]);
            Some(format!("{name} is a cut node: without it the rest fall into {parts} parts, which {route} tour can't all visit"))
        })
    }

    fn by_tour_colours(&self) -> Option<String> {
        let colours = self.colours.as_ref()?;
        let (one, other) = (colours.count_ones(..), colours.count_zeroes(..));
        if one.abs_diff(other) > usize::from(!self.model.is_closed()) {
            let (more, fewer) = (one.max(other), one.min(other));
            return Some(format!(
                "every move changes colour, and the colours are unequal: {more} nodes of one and {fewer} of the other"
            ));
        }
        let (mut starts, mut ends) = (self.model.starts.clone(), self.model.ends.clone());
        narrow_by_colour(&mut starts, &mut ends, colours);
        (!self.model.is_closed() && starts.is_clear()).then(|| {
            let where_to =
                if one == other { "on unlike colours" } else { "on the commoner colour" };
            format!(
                "every move changes colour, so a tour of {} nodes must start and end {where_to}",
                one + other
            )
        })
    }

    /// For a route of any kind whose length is fixed.
    fn by_length_colours(&self) -> Option<String> {
        let (model, colours) = (self.model, self.colours.as_ref()?);
        let is_odd = model.shortest % 2 == 1;
        let has = |nodes: &FixedBitSet, colour| nodes.ones().any(|node| colours[node] == colour);
        let fits = |colour| has(&model.starts, colour) && has(&model.ends, colour != is_odd);
        let is_possible = if model.is_closed() { !is_odd } else { fits(true) || fits(false) };
        (model.shortest == model.longest && !is_possible).then(|| {
            let colour = if is_odd { "the other colour" } else { "the colour of its start" };
            format!(
                "every move changes colour, so a route of length {} ends on {colour}",
                model.shortest
            )
        })
    }

    fn by_reach(&self) -> Option<String> {
        let model = self.model;
        if !model.starts.is_disjoint(&model.ends) {
            return None;
        }
        let (exits, mut reached) = (model.exits(), model.starts.clone());
        let mut pending = reached.ones().collect_vec();
        while let Some(node) = pending.pop() {
            let onward = exits[node].iter().map(|&hop| model.hops[hop as usize].to as usize);
            pending.extend(onward.filter(|&next| !reached.put(next)));
        }
        let [starts, ends] = [&model.starts, &model.ends]
            .map(|nodes| nodes.ones().map(|node| node as Node).collect_vec());
        reached
            .is_disjoint(&model.ends)
            .then(|| format!("no moves lead from {} to {}", self.names(&starts), self.names(&ends)))
    }

    /// Euler's conditions, for a route that must use each edge that it may, and none twice.
    fn by_odd_nodes(&self) -> Option<String> {
        let model = self.model;
        let edges = model.usable_hops().map(|(_, hop)| hop).unique_by(|hop| hop.edge).collect_vec();
        let is_demanded = |edge| model.quota(model.edge_item(edge)).demands_stop();
        let demands_all = edges.iter().all(|hop| is_demanded(hop.edge));
        let uses_each_once = match model.kind {
            Kind::Walk => demands_all && model.longest <= edges.len(),
            _ => demands_all || model.shortest >= edges.len(),
        };
        if !uses_each_once || edges.is_empty() {
            return None;
        }
        let (mut parts, mut surplus) = (Parts::new(model.node_count), vec![0i64; model.node_count]);
        for hop in &edges {
            parts.merge(hop.from, hop.to);
            surplus[hop.from as usize] += 1;
            surplus[hop.to as usize] -= 1;
        }
        if let Some(apart) =
            edges.iter().find(|hop| parts.leader(hop.from) != parts.leader(edges[0].from))
        {
            return Some(format!(
                "the edges at {} are not joined to those at {}",
                self.name(edges[0].from),
                self.name(apart.from)
            ));
        }
        let odd = model.nodes().filter(|&node| surplus[node as usize] % 2 != 0).collect_vec();
        let most = if model.is_closed() { 0 } else { 2 };
        let (count, names) = (odd.len(), self.names(&odd));
        let joins = |a: Node, b: Node| model.starts[a as usize] && model.ends[b as usize];
        match odd[..] {
            [_, _, ..] if model.is_closed() => Some(format!(
                "there are {count} odd nodes ({names}), and a closed route over every edge allows none"
            )),
            [_, _, _, ..] => Some(format!(
                "there are {count} odd nodes ({names}), and a route over every edge allows only two: its ends"
            )),
            [a, b] if !joins(a, b) && !joins(b, a) => Some(format!(
                "a route over every edge must start and end at the two odd nodes ({names})"
            )),
            [] if model.starts.is_disjoint(&model.ends) => Some(
                "there are no odd nodes, so a route over every edge ends where it starts".into(),
            ),
            _ if edges.len() == model.usable.count_ones(..)
                && surplus.iter().map(|surplus| surplus.abs()).sum::<i64>() > most =>
            {
                let uneven =
                    model.nodes().filter(|&node| surplus[node as usize] != 0).collect_vec();
                Some(format!(
                    "the edges that arrive and those that leave are unequal in number at {}",
                    self.names(&uneven)
                ))
            }
            _ => None,
        }
    }
}
