//! Edges, routes and graphs as checkpoints and shards store them: by their nodes, and apart from any graph.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::graph::Join;
use super::lines::shortest_vectors;
use super::moves::arcs_like;
use super::{Closure, Edge, Graph, NodeId, Route, RouteKind};
use crate::value::stored::Stored;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredEdge {
    ends: Vec<Stored>,
    /// Its place among parallel edges.
    copy: u32,
    directed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredRoute {
    kind: RouteKind,
    closure: Closure,
    /// A closed route's start is at both ends.
    stops: Vec<Stored>,
    copies: Vec<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGraph {
    nodes: Vec<Stored>,
    arcs: Vec<Join>,
    directed: bool,
    root: Option<NodeId>,
}

fn empty_graph(is_digraph: bool) -> Arc<Graph> {
    Arc::new(Graph::of_joins(Vec::new(), Vec::new(), is_digraph))
}

impl StoredEdge {
    pub fn of(edge: &Edge) -> Option<StoredEdge> {
        let ((graph, id), (from, to)) = (edge.place(), edge.ends());
        Some(StoredEdge {
            ends: Stored::all([from, to])?,
            copy: graph.copy(graph.edge_arc(id)),
            directed: graph.is_digraph(),
        })
    }

    pub fn edge(&self) -> Option<Edge> {
        let (from, to) = Stored::values(&self.ends)?.into_iter().collect_tuple()?;
        let (graph, arcs) =
            arcs_like(&empty_graph(self.directed), &[(&from, &to, self.copy)], &from, &|_| {
                shortest_vectors(&from, &to)
            });
        let id = graph.link(*arcs.first()?).edge;
        Some(Edge::new(graph, id))
    }
}

impl StoredRoute {
    pub fn of(route: &Route) -> Option<StoredRoute> {
        Some(StoredRoute {
            kind: route.kind(),
            closure: route.closure(),
            stops: Stored::all(route.nodes())?,
            copies: route.copies().collect(),
        })
    }

    pub fn route(&self) -> Option<Route> {
        let stops =
            Stored::values(&self.stops).filter(|stops| stops.len() == self.copies.len() + 1)?;
        let joins = itertools::izip!(&stops, &stops[1..], self.copies.iter().copied());
        let vectors = |place: usize| shortest_vectors(&stops[place], &stops[place + 1]);
        let (graph, arcs) =
            arcs_like(&empty_graph(false), &joins.collect_vec(), &stops[0], &vectors);
        let start = graph.find(&stops[0])?;
        Some(Route::new(graph, self.kind, self.closure, start, arcs))
    }
}

impl StoredGraph {
    /// `None` if its moves pass over cells, since it would not come back equal.
    pub fn of(graph: &Graph) -> Option<StoredGraph> {
        let arcs = graph.arcs().map(|arc| graph.join(arc)).collect();
        let (nodes, directed) = (Stored::all(graph.nodes())?, graph.is_digraph());
        let stored = StoredGraph { nodes, arcs, directed, root: graph.root() };
        graph.ways.passed.is_empty().then_some(stored)
    }

    pub fn graph(&self) -> Option<Graph> {
        let nodes = Stored::values(&self.nodes).filter(|nodes| nodes.is_sorted())?;
        let mut named = self.arcs.iter().flat_map(|&(from, to, _)| [from, to]).chain(self.root);
        let is_sound = named.all(|node| (node as usize) < nodes.len());
        let mut graph =
            is_sound.then(|| Graph::of_joins(nodes, self.arcs.clone(), self.directed))?;
        graph.root = self.root;
        Some(graph)
    }
}
