//! The graph whose cycles through every node are the tours.
//!
//! An open tour is closed through extra nodes. Where direction matters, each node is split into a way in
//! and a way out, with a required edge between them.

use fixedbitset::FixedBitSet;

use super::rules::is_tour;
use crate::engine::circuit::model::{Circuit, Dart, Edge, Node};
use crate::engine::route::Analysis;
use crate::engine::route::model::{Closure, HopId, RouteModel};
use crate::value::Value;
use crate::value::graphs::{ArcId, RouteDomain};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// Each tour run backwards is another, and as good.
    Reversible,
    /// Only the ends tell one direction from the other.
    Ends,
    /// The moves do.
    Moves,
}

pub struct Layout {
    pub circuit: Circuit,
    pub sense: Sense,
    /// For each hop, its dart if it is usable.
    pub darts: Vec<Option<Dart>>,
    /// For each node of an open tour, the edge that makes it the start, and the one that makes it the end.
    /// They are the same if the tour is reversible.
    pub ports: Vec<[Option<Edge>; 2]>,
    /// The edges from each way in to its way out follow on from this one.
    pub first_inner: Edge,
    pub edge_count: usize,
}

impl Layout {
    /// Unless the moves tell the directions apart, `opposite` must give a usable hop for each usable one.
    pub fn new(
        model: &RouteModel,
        sense: Sense,
        opposite: &dyn Fn(HopId) -> Option<HopId>,
    ) -> Layout {
        let size = model.node_count as Node;
        let way_out = if sense == Sense::Moves { size } else { 0 };
        let mut circuit =
            Circuit { node_count: (size + way_out) as usize, readings: 1, ..Circuit::default() };
        let ports = if model.is_closed() {
            Vec::new()
        } else {
            add_ports(&mut circuit, model, sense, way_out)
        };
        let first_inner = circuit.edge_count() as Edge;
        for node in 0..way_out {
            let inner = circuit.join(node, node + way_out);
            circuit.required.push(inner);
        }
        let mut darts = vec![None; model.hops.len()];
        for (id, hop) in model.usable_hops().filter(|(_, hop)| hop.from != hop.to) {
            let back = opposite(id)
                .filter(|_| sense != Sense::Moves)
                .and_then(|back| darts[back as usize]);
            darts[id as usize] = Some(back.map_or_else(
                || 2 * circuit.join(hop.from + way_out, hop.to),
                |back: Dart| back ^ 1,
            ));
        }
        if sense == Sense::Reversible {
            circuit.readings *= 2;
        }
        if model.closure == Closure::Started {
            circuit.readings *= model.starts.count_ones(..) as u64;
        }
        Layout { edge_count: circuit.edge_count(), circuit, sense, darts, ports, first_inner }
    }

    pub fn edge(&self, hop: HopId) -> Option<Edge> {
        self.darts[hop as usize].map(|dart| dart / 2)
    }

    pub fn decoder(&self, analysis: &Analysis) -> Decoder {
        let mut arcs = vec![None; 2 * self.edge_count];
        for (dart, &(arc, _)) in self.darts.iter().zip(&analysis.route.hops) {
            dart.iter().for_each(|&dart| arcs[dart as usize] = Some(arc));
        }
        let starts = analysis.model.starts.ones().map(|node| node as Node);
        Decoder {
            domain: analysis.route.domain.clone(),
            arcs,
            directions: if self.sense == Sense::Reversible { 2 } else { 1 },
            starts: starts.filter(|_| analysis.model.closure == Closure::Started).collect(),
        }
    }

    pub fn in_words(&self) -> Vec<String> {
        let sentences = [
            Some(
                "The route is searched by taking or dropping edges, at the end of a strand that has fewest left.",
            ),
            (!self.ports.is_empty())
                .then_some("An extra node joins its two ends, and so closes it."),
            match self.sense {
                Sense::Reversible => Some(
                    "No rule tells its two directions apart, so each drawing is searched once.",
                ),
                Sense::Ends => None,
                Sense::Moves => {
                    Some("Direction matters, so each node is split into a way in and a way out.")
                }
            },
        ];
        sentences.into_iter().flatten().map(String::from).collect()
    }
}

/// Adds the nodes that close an open tour. A cycle is read from one of them, so that the start comes next.
fn add_ports(
    circuit: &mut Circuit,
    model: &RouteModel,
    sense: Sense,
    way_out: Node,
) -> Vec<[Option<Edge>; 2]> {
    let (mut starts, mut ends) = (model.starts.clone(), model.ends.clone());
    let colours = model.colouring().filter(|_| is_tour(model));
    if let Some(colours) = &colours {
        narrow_by_colour(&mut starts, &mut ends, colours);
    }
    // With ends of unlike colours, each colour gets a node, so that the graph still has two colours.
    let sides = colours.filter(|_| model.node_count.is_multiple_of(2));
    let after_end = circuit.node_count as Node;
    let before_start = after_end + Node::from(sense != Sense::Reversible || sides.is_some());
    (circuit.home, circuit.node_count) = (after_end, before_start as usize + 1);
    if before_start != after_end {
        let bridge = circuit.join(after_end, before_start);
        circuit.required.push(bridge);
    }
    let port = |node: Node| {
        let [may_start, may_end] = [&starts, &ends].map(|nodes| nodes.contains(node as usize));
        if sense == Sense::Reversible {
            let is_first = sides.as_ref().is_some_and(|colours| colours.contains(node as usize));
            return [may_start
                .then(|| circuit.join(if is_first { before_start } else { after_end }, node));
                2];
        }
        [
            may_start.then(|| circuit.join(before_start, node)),
            may_end.then(|| circuit.join(node + way_out, after_end)),
        ]
    };
    model.nodes().map(port).collect()
}

/// An open tour whose moves all change colour has both ends on the commoner colour, or else one on each.
pub fn narrow_by_colour(starts: &mut FixedBitSet, ends: &mut FixedBitSet, colours: &FixedBitSet) {
    let (size, first_colour) = (colours.len(), colours.count_ones(..));
    let is_even = size.is_multiple_of(2);
    for colour in [true, false] {
        let alike = |nodes: &FixedBitSet, colour| nodes.ones().any(|node| colours[node] == colour);
        let is_rarer = 2 * (if colour { first_colour } else { size - first_colour }) < size;
        if is_rarer || !alike(starts, colour) || !alike(ends, colour != is_even) {
            for node in 0..size {
                starts.set(node, starts[node] && colours[node] != colour);
                ends.set(node, ends[node] && colours[node] != (colour != is_even));
            }
        }
    }
}

/// Turns a cycle back into a tour.
pub struct Decoder {
    domain: RouteDomain,
    /// For each dart that is a move.
    arcs: Vec<Option<ArcId>>,
    directions: usize,
    /// Empty unless the tour is closed and has a start.
    starts: Vec<Node>,
}

impl Decoder {
    pub fn route(&self, reading: usize, darts: impl IntoIterator<Item = Dart>) -> Value {
        let graph = &self.domain.graph;
        let backwards = reading % self.directions;
        let mut arcs: Vec<ArcId> =
            darts.into_iter().filter_map(|dart| self.arcs[dart as usize ^ backwards]).collect();
        if backwards == 1 {
            arcs.reverse();
        }
        if let Some(&start) = self.starts.get(reading / self.directions) {
            let first = arcs.iter().position(|&arc| graph.link(arc).from == start);
            arcs.rotate_left(first.unwrap_or(0));
        }
        self.domain.route(graph.link(arcs[0]).from, arcs)
    }
}
