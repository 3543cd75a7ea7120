//! Trees as domains: the spanning trees of a graph, and the unlabelled trees of a size.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::graph::{EdgeId, Graph, NodeId, check_size};
use super::measures::Parts;
use super::{Named, graph_of};
use crate::base::{Outcome, StopToken, refuse};
use crate::value::{Collate, KindMask, Value, Visit};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TreeDomain {
    Spanning(Arc<Graph>),
    Unlabelled { rooted: bool, least: usize, most: usize },
}

/// The depth of each node, in the order of a walk that takes greater branches first. It names a rooted tree.
type Levels = Vec<u32>;

impl TreeDomain {
    pub fn unlabelled(rooted: bool, sizes: RangeInclusive<usize>) -> Outcome<TreeDomain> {
        let (least, most) = sizes.into_inner();
        check_size(most, 0)?;
        Ok(TreeDomain::Unlabelled { rooted, least: least.max(1), most })
    }

    pub fn spanning(graph: &Value) -> Outcome<TreeDomain> {
        let graph = graph_of(graph, "a spanning tree")?.clone();
        if graph.is_digraph() || !graph.is_two_way() {
            let hint = "build the graph with `graph(…)`, or from a piece that can move back";
            return refuse("a spanning tree needs edges that run both ways", hint);
        }
        Ok(TreeDomain::Spanning(graph))
    }

    pub fn kind_mask(&self) -> KindMask {
        match self {
            TreeDomain::Spanning(graph) => graph.kind_mask(),
            TreeDomain::Unlabelled { .. } => KindMask::VERTICES,
        }
    }

    pub fn contains(&self, value: &Value) -> bool {
        matches!(self.adopt(value), Ok(Ok(tree)) if tree.equals(value))
    }

    pub fn each(&self, token: &StopToken, visit: &mut Visit) -> Outcome<ControlFlow<()>> {
        match *self {
            TreeDomain::Spanning(ref graph) => each_spanning(graph, token, visit),
            TreeDomain::Unlabelled { rooted, least, most } => {
                let of_size =
                    |size| std::iter::successors(Some((0..size as u32).collect()), next_levels);
                for levels in (least..=most).flat_map(of_size) {
                    token.check()?;
                    if !rooted && !may_be_centred(&levels) {
                        continue;
                    }
                    let tree = tree_of(&levels, rooted);
                    if (rooted || free_levels(&tree) == levels)
                        && visit(Value::Graph(Arc::new(tree)))?.is_break()
                    {
                        return Ok(Break(()));
                    }
                }
                Ok(Continue(()))
            }
        }
    }

    /// The tree that a user wrote, or why it is not one of these. A tree with no root takes its least node for one.
    pub fn adopt(&self, written: &Value) -> Outcome<Result<Value, String>> {
        let Value::Graph(given) = written else {
            let message = format!("a tree is a graph, not {}", written.described());
            return refuse(message, "write it as `graph(\"A-B-C, B-D\")`");
        };
        let tree = check_tree(given).and_then(|()| match *self {
            TreeDomain::Spanning(ref graph) => as_spanning(graph, given),
            TreeDomain::Unlabelled { least, most, .. }
                if !(least..=most).contains(&given.node_count()) =>
            {
                Err(format!("it has {} nodes", given.node_count()))
            }
            TreeDomain::Unlabelled { rooted, .. } => {
                let plain = given.subgraph(given.edge_ids());
                let levels = if rooted {
                    levels_from(&plain, given.root.unwrap_or(0))
                } else {
                    free_levels(&plain)
                };
                Ok(tree_of(&levels, rooted))
            }
        });
        Ok(tree.map(|tree| Value::Graph(Arc::new(tree))))
    }
}

fn check_tree(graph: &Graph) -> Result<(), String> {
    let name = |node| Named(graph.node(node));
    let mut parts = Parts::new(graph.node_count());
    if let Some(link) = graph.edge_links().find(|link| !parts.merge(link.from, link.to)) {
        return Err(format!("the edge {}-{} closes a circuit", name(link.from), name(link.to)));
    }
    match graph.node_ids().find(|&node| parts.leader(node) != 0) {
        Some(node) => Err(format!("nothing joins {} to {}", name(node), name(0))),
        None if graph.node_count() == 0 => Err("it has no nodes".into()),
        None => Ok(()),
    }
}

fn as_spanning(graph: &Graph, tree: &Graph) -> Result<Graph, String> {
    if let Some(node) = graph.nodes().iter().find(|node| tree.find(node).is_none()) {
        return Err(format!("it does not reach {}", Named(node)));
    }
    let edge = |edge| {
        let (a, b, copy) = tree.join(tree.edge_arc(edge));
        let (a, b) = (tree.node(a), tree.node(b));
        let arc = graph.find(a).zip(graph.find(b)).and_then(|(a, b)| graph.find_arc(a, b, copy));
        arc.map(|arc| graph.link(arc).edge)
            .ok_or_else(|| format!("{}-{} is not an edge of the graph", Named(a), Named(b)))
    };
    Ok(graph.subgraph(tree.edge_ids().map(edge).collect::<Result<Vec<_>, _>>()?))
}

/// Keeps the edges chosen so far, and fills up greedily from later ones; then gives up its last edge.
fn each_spanning(graph: &Graph, token: &StopToken, visit: &mut Visit) -> Outcome<ControlFlow<()>> {
    let (mut chosen, mut untried): (Vec<EdgeId>, EdgeId) = (Vec::new(), 0);
    loop {
        token.check()?;
        let mut parts = Parts::new(graph.node_count());
        let mut merge = |edge: &EdgeId| {
            let link = graph.link(graph.edge_arc(*edge));
            parts.merge(link.from, link.to)
        };
        let edges = chosen.iter().copied().chain(untried..graph.edge_ids().end);
        let filled = edges.filter(&mut merge).collect_vec();
        if filled.len() + 1 == graph.node_count() {
            chosen = filled;
            if visit(Value::Graph(Arc::new(graph.subgraph(chosen.iter().copied()))))?.is_break() {
                return Ok(Break(()));
            }
        }
        let Some(last) = chosen.pop() else { return Ok(Continue(())) };
        untried = last + 1;
    }
}

/// The next rooted tree of the same size, by the rule of Beyer and Hedetniemi.
fn next_levels(levels: &Levels) -> Option<Levels> {
    let deep = levels.iter().rposition(|&level| level > 1)?;
    let parent = levels[..deep].iter().rposition(|&level| level < levels[deep])?;
    let repeated = levels[parent..deep].iter().cycle();
    Some(levels[..deep].iter().chain(repeated).take(levels.len()).copied().collect())
}

/// Whether the root's second branch is within one of the depth of its first, as at the centre of a tree.
fn may_be_centred(levels: &Levels) -> bool {
    let second =
        levels.iter().skip(2).position(|&level| level == 1).map_or(levels.len(), |at| at + 2);
    let depth = |levels: &[u32]| levels.iter().copied().max().unwrap_or(0);
    depth(&levels[second..]) + 1 >= depth(levels)
}

fn tree_of(levels: &Levels, rooted: bool) -> Graph {
    let mut ancestors: Vec<NodeId> = Vec::new();
    let mut pairs = Vec::new();
    for (&level, node) in levels.iter().zip(0..) {
        ancestors.truncate(level as usize);
        pairs.extend(ancestors.last().map(|&parent| (parent, node)));
        ancestors.push(node);
    }
    let mut tree = Graph::of_vertices(levels.len(), pairs);
    tree.root = rooted.then_some(0);
    tree
}

fn levels_from(tree: &Graph, root: NodeId) -> Levels {
    let depths = tree.distances(root);
    let mut below: Vec<Levels> = vec![Vec::new(); tree.node_count()];
    for node in tree.node_ids().sorted_by_key(|&node| depths[node as usize]).rev() {
        let take = |next: NodeId| std::mem::take(&mut below[next as usize]);
        let branches = tree.neighbours(node).map(take).sorted().rev();
        let depth = depths[node as usize].map(|depth| depth as u32);
        below[node as usize] = depth.into_iter().chain(branches.flatten()).collect();
    }
    std::mem::take(&mut below[root as usize])
}

/// A free tree is named by rooting it at a centre: the middle of a longest path.
fn free_levels(tree: &Graph) -> Levels {
    let farthest = |from| tree.distances(from).into_iter().position_max().unwrap_or(0) as NodeId;
    let one_end = farthest(0);
    let (one, other) = (tree.distances(one_end), tree.distances(farthest(one_end)));
    let centres =
        tree.node_ids().min_set_by_key(|&node| one[node as usize].max(other[node as usize]));
    centres.into_iter().map(|centre| levels_from(tree, centre)).max().unwrap_or_default()
}

impl fmt::Display for TreeDomain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            TreeDomain::Spanning(ref graph) => {
                write!(f, "spanning tree of a graph of {} nodes", graph.node_count())
            }
            TreeDomain::Unlabelled { rooted, least, most } => {
                let size =
                    if least == most { least.to_string() } else { format!("{least}..{most}") };
                write!(f, "{}tree size {size}", if rooted { "rooted " } else { "" })
            }
        }
    }
}
