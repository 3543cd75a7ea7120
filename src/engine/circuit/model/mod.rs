//! A choice of edges that makes one cycle through every node that must be visited, and the rules about it.

mod cuts;

use rustc_hash::FxHashMap;

pub use cuts::parts_without;

use crate::engine::route::model::Formula;

pub type Node = u32;
pub type Edge = u32;
/// An edge as seen from one end: twice its number from the first end, and one more from the second.
pub type Dart = u32;

/// There are at least three nodes, and no loops. Edges may be parallel.
#[derive(Clone, Debug, Default)]
pub struct Circuit {
    pub node_count: usize,
    /// The node that each dart leaves.
    pub tails: Vec<Node>,
    /// For each node, whether the cycle may leave it out. Empty if none may be.
    pub optional: Vec<bool>,
    /// A cycle is read from here, or else from its least node, along the lesser of its two darts.
    pub home: Node,
    pub required: Vec<Edge>,
    pub banned: Vec<Edge>,
    /// For each edge, the next in a ring of edges that are all taken or all left. Empty if there are none.
    pub ties: Vec<Edge>,
    /// For each edge, those that can't be taken with it. Empty if there are none.
    pub conflicts: Vec<Vec<Edge>>,
    pub sums: Vec<Sum>,
    /// Each must come to 1. Like the objective, they read nothing but sums.
    pub conditions: Vec<Formula>,
    /// To be maximised.
    pub objective: Option<Formula>,
    /// How many solutions a cycle stands for: one for each direction and start.
    pub readings: u64,
}

/// A number that a cycle earns.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub constant: i64,
    /// One for each edge.
    pub edges: Vec<i64>,
    /// Earned by visiting a node. Empty if no node earns anything.
    pub nodes: Vec<i64>,
    /// Earned by two darts from one node, the lesser first.
    pub turns: FxHashMap<(Dart, Dart), i64>,
}

/// A renaming that takes solutions to solutions of the same score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Nodes beyond these are the engine's own, and an edge to one is known by its other end.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Whether it also runs each solution backwards.
    pub reverses: bool,
    /// Whether it is known to leave every cycle as it is.
    pub is_idle: bool,
}

impl Sum {
    #[inline]
    pub fn turn(&self, one: Dart, other: Dart) -> i64 {
        self.turns.get(&(one.min(other), one.max(other))).copied().unwrap_or(0)
    }
}

impl Circuit {
    pub fn edge_count(&self) -> usize {
        self.tails.len() / 2
    }

    pub fn join(&mut self, a: Node, b: Node) -> Edge {
        self.tails.extend([a, b]);
        self.edge_count() as Edge - 1
    }

    #[inline(always)]
    pub fn tail(&self, dart: Dart) -> Node {
        self.tails[dart as usize]
    }

    #[inline(always)]
    pub fn head(&self, dart: Dart) -> Node {
        self.tail(dart ^ 1)
    }

    #[inline(always)]
    pub fn is_optional(&self, node: Node) -> bool {
        self.optional.get(node as usize) == Some(&true)
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.node_count as Node
    }

    /// Whether every cycle of the required and unbanned edges is a solution, and as good as another.
    pub fn is_plain(&self) -> bool {
        self.optional.is_empty()
            && self.ties.is_empty()
            && self.conflicts.is_empty()
            && self.conditions.is_empty()
            && self.objective.is_none()
    }
}
