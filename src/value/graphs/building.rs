//! Making a graph: from pairs of nodes, or from another graph.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Relabel;
use super::graph::{ArcId, EdgeId, Graph, Join, Link, NodeId, Way, Ways, check_size, make_room};
use crate::base::{Diagnostic, Outcome, StopToken};
use crate::value::{Collated, Set, Value, collation};

/// How pairs of nodes are read as edges.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub is_digraph: bool,
    pub merge: bool,
}

impl Graph {
    pub(super) fn of_joins(nodes: Vec<Value>, mut joins: Vec<Join>, is_digraph: bool) -> Graph {
        joins.sort_unstable();
        joins.dedup();
        let (links, copies) =
            joins.into_iter().map(|(from, to, copy)| (Link { from, to, edge: 0 }, copy)).unzip();
        Graph::assemble(nodes, links, copies, Ways::default(), is_digraph)
    }

    /// The nodes must ascend. A repeated pair is a parallel edge, unless repeats are to `merge`.
    pub fn of_pairs(
        nodes: Vec<Value>,
        pairs: &[(NodeId, NodeId)],
        Reading { is_digraph, merge }: Reading,
        token: &StopToken,
    ) -> Outcome<Graph> {
        // Repeats are not counted against the limit, but a file may list each edge both ways.
        make_room(nodes.len(), pairs.len() >> u8::from(merge), token)?;
        let arcs = pairs.iter().flat_map(|&(a, b)| {
            [(a, b), (b, a)].into_iter().take(1 + usize::from(!is_digraph && a != b))
        });
        // A counting sort, since a general one could not be stopped.
        let mut ends = vec![0; nodes.len() + 1];
        arcs.clone().for_each(|(from, _)| ends[from as usize + 1] += 1);
        (0..nodes.len()).for_each(|node| ends[node + 1] += ends[node]);
        let mut links = vec![Link { from: 0, to: 0, edge: 0 }; ends[nodes.len()]];
        for (from, to) in arcs {
            token.check()?;
            links[ends[from as usize]] = Link { from, to, edge: 0 };
            ends[from as usize] += 1;
        }
        for leaving in links.chunk_by_mut(|a, b| a.from == b.from) {
            token.check()?;
            leaving.sort_unstable();
        }
        if merge {
            links.dedup();
        }
        let copies =
            links.chunk_by(Link::eq).flat_map(|parallel| 0..parallel.len() as u32).collect();
        let graph = Graph::assemble(nodes, links, copies, Ways::default(), is_digraph);
        check_size(0, graph.edge_count()).map(|()| graph)
    }

    /// `vertex(1)` to `vertex(size)`.
    pub fn vertices(size: usize) -> Vec<Value> {
        (1..=size as u32).map(Value::Vertex).collect()
    }

    /// A small graph on vertices, with no parallel edges. The pairs count from 0.
    pub fn of_vertices(size: usize, pairs: Vec<(NodeId, NodeId)>) -> Graph {
        let joins = pairs.into_iter().flat_map(|(a, b)| [(a, b, 0), (b, a, 0)]).collect();
        Graph::of_joins(Graph::vertices(size), joins, false)
    }

    /// A graph on the ends of `pairs`, and on `others`.
    pub fn of_values(
        pairs: &[(Value, Value)],
        others: &[Value],
        kind: Reading,
        token: &StopToken,
    ) -> Outcome<Graph> {
        let mut ends = FxHashSet::default();
        for end in pairs.iter().flat_map(|(a, b)| [a, b]).chain(others) {
            token.check()?;
            ends.insert(end);
            check_size(ends.len(), 0)?;
        }
        let nodes = Set::checked(ends.into_iter().cloned().collect())?;
        let ids: FxHashMap<_, NodeId> = nodes.items()?.iter().map(Collated).zip(0..).collect();
        let id = |node| -> Outcome<NodeId> {
            token.check()?;
            let hint = "a closed route with no start equals the same round from any start";
            let look_alikes = || {
                Diagnostic::new("two nodes are equal, though written differently").hint(hint).into()
            };
            ids.get(&Collated(node)).copied().ok_or_else(look_alikes)
        };
        let pairs: Vec<_> =
            pairs.iter().map(|(a, b)| Outcome::Ok((id(a)?, id(b)?))).try_collect()?;
        Graph::of_pairs(nodes.items()?.to_vec(), &pairs, kind, token)
    }

    /// All the nodes, and those edges as plain two-way ones.
    pub fn subgraph(&self, edges: impl IntoIterator<Item = EdgeId>) -> Graph {
        let both_ways = |edge| {
            let (a, b, copy) = self.join(self.edge_arc(edge));
            [(a, b, copy), (b, a, copy)]
        };
        let joins = edges.into_iter().flat_map(both_ways).collect();
        Graph::of_joins(self.nodes().to_vec(), joins, false)
    }

    pub fn image(&self, relabel: Relabel) -> Outcome<Graph> {
        let moved: Vec<Value> =
            self.nodes().iter().map(|node| relabel.relabel(node)).try_collect()?;
        let nodes: Vec<Value> = moved.iter().cloned().sorted_unstable().collect();
        let id: Vec<NodeId> = moved
            .iter()
            .map(|node| collation::position(&nodes, node).unwrap_or_default() as NodeId)
            .collect();
        let moved_link = |arc| {
            let Link { from, to, .. } = self.link(arc);
            Link { from: id[from as usize], to: id[to as usize], edge: 0 }
        };
        let order: Vec<ArcId> = self.arcs().sorted_by_key(|&arc| moved_link(arc)).collect();
        let links: Vec<Link> = order.iter().map(|&arc| moved_link(arc)).collect();
        let mut ways = Ways::default();
        if !self.ways.all.is_empty() {
            ways.passed = self.ways.passed.iter().map(|&node| id[node as usize]).collect();
            for (&arc, link) in order.iter().zip(&links) {
                let (from, to) = (&nodes[link.from as usize], &nodes[link.to as usize]);
                let mut moved = Vec::new();
                for (place, way) in self.stored_ways(arc).iter().enumerate() {
                    let vectors = super::turned(self.vectors(arc, place), relabel, from, to);
                    moved.extend(vectors.into_iter().map(|vector| Way { vector, ..way.clone() }));
                }
                ways.add(&mut moved);
            }
        }
        let copies = order.iter().map(|&arc| self.copy(arc)).collect();
        let mut graph = Graph::assemble(nodes, links, copies, ways, self.is_digraph());
        graph.root = self.root.map(|root| id[root as usize]);
        graph.figure = self.figure.renumbered(&id);
        Ok(graph)
    }
}
