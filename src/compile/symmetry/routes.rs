//! The symmetries of a board or graph that keep every rule on the one route of a constraint graph.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Finder;
use crate::base::fault::{Fault, Outcome};
use crate::model::{Mapping, RouteVariable, Symmetry};
use crate::value::graphs::NodeId;
use crate::value::{Graph, Group, Transform, Value};

const MOST_ELEMENTS: usize = 5040;
/// The most entries that a group's mappings may hold.
const MOST_ENTRIES: usize = 2_000_000;
/// Finding the symmetries of a larger graph that is no board could take longer than the search.
const MOST_NODES: usize = 1000;

/// The image of each node.
type Permutation = Vec<NodeId>;

/// The size of the largest group that is listed for this route.
pub fn most_mappings(route: &RouteVariable) -> usize {
    MOST_ELEMENTS.min(MOST_ENTRIES / (route.hops.len() + route.domain.graph.node_count()).max(1))
}

pub fn permutation(graph: &Graph, transform: &Transform) -> Option<Permutation> {
    graph.nodes().iter().map(|node| graph.find(&transform.relabel(node).ok()?)).collect()
}

impl Finder<'_> {
    /// How the transform moves the route, if it is proved to keep the rules and to move the other unknowns with it.
    pub fn mapping_of(&mut self, route: &RouteVariable, transform: &Transform) -> Option<Mapping> {
        let nodes = permutation(&route.domain.graph, transform)
            .filter(|it| route.keeps_ends(it, transform.reverses()))?;
        let (mapping, action) =
            (route.mapping(nodes, transform.reverses())?, self.action(transform, &[])?);
        self.prover.is_strict = true;
        self.prover.preserves(&action, false, Some(&mapping)).then_some(mapping)
    }

    /// A group of mappings that keep the rules, without its identity.
    /// None is tried that takes a node to one that is not `alike`.
    pub fn mappings(
        &mut self,
        route: &RouteVariable,
        alike: impl Fn(NodeId, NodeId) -> bool,
    ) -> Outcome<Vec<Mapping>> {
        let (identity, most) = (route.domain.graph.node_ids().collect_vec(), most_mappings(route));
        let still = Symmetry::identity(self.graph.builder.decisions);
        let (mut generators, mut group, mut members) =
            (Vec::new(), Vec::new(), FxHashSet::from_iter([identity.clone()]));
        self.prover.is_strict = false;
        for candidate in products(&identity, &self.automorphisms(&route.domain.graph)?, most) {
            self.graph.problem.token().check()?;
            if self.prover.is_spent()
                || members.contains(&candidate)
                || !candidate.iter().zip(0..).all(|(&image, node)| alike(node, image))
                || !route.keeps_ends(&candidate, false)
            {
                continue;
            }
            if route
                .mapping(candidate.clone(), false)
                .is_some_and(|it| self.prover.preserves(&still, false, Some(&it)))
            {
                generators.push(candidate);
                let larger = products(&identity, &generators, most + 1);
                if larger.len() > most {
                    break;
                }
                (members, group) = (larger.iter().cloned().collect(), larger);
            }
        }
        let mappings: Option<_> =
            group.into_iter().skip(1).map(|nodes| route.mapping(nodes, false)).collect();
        Ok(mappings.unwrap_or_default())
    }

    /// Generators of the board's motions, or else of the graph's symmetries.
    fn automorphisms(&self, graph: &Graph) -> Outcome<Vec<Permutation>> {
        let token = self.graph.problem.token();
        if !matches!(graph.nodes().first(), Some(Value::Cell(..))) {
            return Ok(if graph.node_count() <= MOST_NODES {
                graph.automorphisms(token)?.0
            } else {
                Vec::new()
            });
        }
        match Group::of_board(&graph.set_of(graph.node_ids().collect_vec()), false, token) {
            Ok(motions) => Ok(motions
                .core_generators()
                .iter()
                .filter_map(|motion| permutation(graph, motion))
                .collect()),
            Err(stopped @ Fault::Stopped(_)) => Err(stopped),
            Err(_) => Ok(Vec::new()),
        }
    }
}

/// The first `most` elements of the group that they generate, from the identity.
fn products(identity: &Permutation, generators: &[Permutation], most: usize) -> Vec<Permutation> {
    let (mut found, mut seen) = (vec![identity.clone()], FxHashSet::from_iter([identity.clone()]));
    let mut next = 0;
    while next < found.len() && found.len() < most {
        for generator in generators {
            let product: Permutation =
                found[next].iter().map(|&node| generator[node as usize]).collect();
            if seen.insert(product.clone()) {
                found.push(product);
            }
        }
        next += 1;
    }
    found.truncate(most);
    found
}
