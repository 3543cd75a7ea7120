//! Finds the symmetries of a board or graph that preserve a route's model.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Analysis;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::Watch;
use crate::engine::route::kernel::Symmetry;
use crate::engine::route::model::{HopId, Mapping, Node};
use crate::engine::{Aim, Request};
use crate::value::{Group, Transform, Value};

const MOST_ELEMENTS: usize = 5040;
/// The most table entries that a group's mappings may hold, and that may be compared to find it.
const MOST_ENTRIES: usize = 2_000_000;
/// Finding the symmetries of a larger graph that is no board could take longer than the search.
const MOST_NODES: usize = 1000;

/// The image of each node.
type Permutation = Vec<Node>;

impl Analysis<'_> {
    /// What a search may prune by, and whether it can count the classes that are asked for.
    pub fn symmetry(&self, request: &Request) -> Outcome<(Symmetry, bool)> {
        let watch = request.problem.watch();
        if request.aim == Aim::Each
            || !self.unchecked.is_empty()
            || !self.scored
            || self.most_elements() < 2
        {
            return Ok(Default::default());
        }
        let classes =
            request.group().map(|group| self.classes(group, watch)).transpose()?.flatten();
        let counts_classes = classes.is_some();
        let classes = classes.unwrap_or_default();
        // Reversal alone commutes with everything, so any group may prune beside it.
        let pruning = if classes.iter().all(|mapping| mapping.nodes.is_sorted()) {
            self.preserving(watch)?
        } else {
            classes.iter().filter(|mapping| !mapping.reverses).cloned().collect()
        };
        Ok((Symmetry { pruning, classes }, counts_classes))
    }

    pub fn most_elements(&self) -> usize {
        MOST_ELEMENTS.min(MOST_ENTRIES / (self.model.hops.len() + self.model.node_count).max(1))
    }

    /// The group's mappings but the identity, if it is small and preserves the model.
    fn classes(&self, group: &Group, watch: &Watch) -> Outcome<Option<Vec<Mapping>>> {
        let Some(elements) = group.elements(self.most_elements(), watch)? else { return Ok(None) };
        let of_transform = |transform: &Transform| {
            self.mapping(self.permutation(transform)?, transform.reverses())
        };
        let preserves = |transform: &Transform| {
            of_transform(transform).is_some_and(|mapping| self.model.is_preserved_by(&mapping))
        };
        if !group.generators()?.iter().all(preserves) {
            return Ok(None);
        }
        let mappings: Option<Vec<Mapping>> = elements.iter().map(of_transform).collect();
        Ok(mappings.map(|all| {
            all.into_iter()
                .unique()
                .filter(|mapping| mapping.reverses || !mapping.nodes.is_sorted())
                .collect()
        }))
    }

    /// A group of mappings that preserve the model, without its identity.
    fn preserving(&self, watch: &Watch) -> Outcome<Vec<Mapping>> {
        let (model, most) = (&self.model, self.most_elements());
        let identity: Permutation = model.nodes().collect();
        let looks_alike = |(node, &image): (usize, &Node)| {
            model.quotas[node] == model.quota(image)
                && model.starts[node] == model.starts[image as usize]
                && model.ends[node] == model.ends[image as usize]
        };
        let entries = model.hops.len() * (1 + model.sums.len() + model.conflicts.len() / 64)
            + model.banned_turns.len()
            + model.conditions.len()
            + model.checkpoints.iter().map(|checkpoint| checkpoint.values.len()).sum::<usize>();
        let (mut tests_left, mut generators) = (8 + MOST_ENTRIES / entries.max(1), Vec::new());
        let (mut group, mut members) = (Vec::new(), FxHashSet::from_iter([identity.clone()]));
        for candidate in products(&identity, &self.generators(watch)?, most) {
            watch.check()?;
            if tests_left == 0
                || members.contains(&candidate)
                || !candidate.iter().enumerate().all(looks_alike)
            {
                continue;
            }
            tests_left -= 1;
            if self
                .mapping(candidate.clone(), false)
                .is_some_and(|mapping| model.is_preserved_by(&mapping))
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
            group.into_iter().skip(1).map(|nodes| self.mapping(nodes, false)).collect();
        Ok(mappings.unwrap_or_default())
    }

    /// Of the board's motions, or else of the graph's symmetries.
    fn generators(&self, watch: &Watch) -> Outcome<Vec<Permutation>> {
        let graph = &self.domain.graph;
        if !matches!(graph.nodes().first(), Some(Value::Cell(..))) {
            return Ok(if graph.node_count() <= MOST_NODES {
                graph.automorphisms(watch)?.0
            } else {
                Vec::new()
            });
        }
        match Group::of_board(&graph.set_of(graph.node_ids().collect_vec()), false, watch) {
            Ok(motions) => Ok(motions
                .core_generators()
                .iter()
                .filter_map(|motion| self.permutation(motion))
                .collect()),
            Err(stopped @ Fault::Stopped(_)) => Err(stopped),
            Err(_) => Ok(Vec::new()),
        }
    }

    pub fn permutation(&self, transform: &Transform) -> Option<Permutation> {
        let graph = &self.domain.graph;
        graph.nodes().iter().map(|node| graph.find(&transform.relabel(node).ok()?)).collect()
    }

    /// `None` if some hop has no image.
    pub fn mapping(&self, nodes: Permutation, reverses: bool) -> Option<Mapping> {
        let graph = &self.domain.graph;
        let hops = self.model.hops.iter().zip(&self.arcs).map(|(hop, &arc)| {
            let (from, to) = if reverses { (hop.to, hop.from) } else { (hop.from, hop.to) };
            let image =
                graph.find_arc(nodes[from as usize], nodes[to as usize], graph.copy(arc))?;
            let place = self.arcs.partition_point(|&other| other < image) + hop.way as usize;
            (self.arcs.get(place) == Some(&image)).then_some(place as HopId)
        });
        Some(Mapping { hops: hops.collect::<Option<_>>()?, nodes, reverses })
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
