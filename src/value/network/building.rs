//! Making a graph: from pairs of nodes, or from another graph.

use itertools::Itertools;

use super::Relabel;
use super::graph::{ArcId, EdgeId, Graph, Join, Link, NodeId, Way, Ways, check_size};
use crate::fault::Outcome;
use crate::value::{Set, Value, Wrap, collation};

impl Graph {
    pub(super) fn of_joins(nodes: Vec<Value>, mut joins: Vec<Join>, is_digraph: bool) -> Graph {
        joins.sort_unstable();
        joins.dedup();
        let (links, copies) =
            joins.into_iter().map(|(from, to, copy)| (Link { from, to, edge: 0 }, copy)).unzip();
        Graph::assemble(nodes, links, copies, Ways::default(), is_digraph)
    }

    /// The nodes must ascend. A repeated pair is a parallel edge.
    pub fn of_pairs(nodes: Vec<Value>, pairs: Vec<(NodeId, NodeId)>, is_digraph: bool) -> Graph {
        let in_order =
            |(a, b): (NodeId, NodeId)| if is_digraph { (a, b) } else { (a.min(b), a.max(b)) };
        let mut joins = Vec::new();
        for (copies, (a, b)) in pairs.into_iter().map(in_order).sorted_unstable().dedup_with_count()
        {
            for copy in 0..copies as u32 {
                joins.push((a, b, copy));
                joins.extend((!is_digraph).then_some((b, a, copy)));
            }
        }
        Graph::of_joins(nodes, joins, is_digraph)
    }

    /// A graph on `vertex(1)` to `vertex(size)`; the pairs count from 0.
    pub fn of_vertices(size: usize, pairs: Vec<(NodeId, NodeId)>) -> Graph {
        Graph::of_pairs((1..=size as u32).map(Value::Vertex).collect(), pairs, false)
    }

    /// A graph on the ends of `pairs`, and on `others`.
    pub fn of_values(
        pairs: &[(Value, Value)],
        others: &[Value],
        is_digraph: bool,
    ) -> Outcome<Graph> {
        let ends = pairs.iter().flat_map(|(a, b)| [a, b]).chain(others);
        let nodes = Set::from_iter(ends.cloned());
        Wrap::NONE.shared(nodes.items()?)?;
        check_size(nodes.len(), pairs.len())?;
        let id = |node: &Value| nodes.position(node).unwrap_or_default() as NodeId;
        let pairs = pairs.iter().map(|(a, b)| (id(a), id(b))).collect();
        Ok(Graph::of_pairs(nodes.items()?.to_vec(), pairs, is_digraph))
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
