//! The symmetries that a search for tours may use, and how it then weighs what it finds.

use itertools::Itertools;

use super::layout::{Layout, Sense};
use crate::base::fault::Outcome;
use crate::compile::{ConstraintGraph, Request};
use crate::engine::circuit::kernel::Counting;
use crate::engine::circuit::model::{Edge, Node, Symmetry};
use crate::engine::route::Analysis;
use crate::engine::route::model::{Mapping, RouteModel};

/// A whole orbit is decided before any symmetry prunes, so a smaller group with a small orbit prunes sooner.
const LARGEST_FIRST_ORBIT: usize = 8;

pub struct Used {
    /// A group, or empty.
    pub group: Vec<Symmetry>,
    pub counting: Counting,
    pub counts_classes: bool,
}

pub fn to_use(
    graph: &ConstraintGraph,
    request: &Request,
    analysis: &Analysis,
    layout: &Layout,
    readings: u64,
) -> Outcome<Used> {
    let (found, counts_classes) = analysis.symmetry(graph, request)?;
    let identity = Mapping::identity(analysis.model.node_count, analysis.model.hops.len());
    let restated = |mappings: &[Mapping]| -> Option<Vec<Symmetry>> {
        let group = [&identity].into_iter().chain(mappings);
        group.map(|mapping| layout.symmetry(&analysis.model, mapping)).collect()
    };
    let directions = if layout.sense == Sense::Reversible { 2 } else { 1 };
    let is_still = |mapping: &Mapping| mapping.nodes.is_sorted();
    let each = match &found.classes[..] {
        [] => readings,
        [reversal] if is_still(reversal) && directions == 2 => readings / 2,
        classes => {
            // The stages end once no node moves, so only a reversible tour is merged with its mere reversal.
            let can_count =
                readings == directions && (directions == 2 || !classes.iter().any(is_still));
            let group = restated(classes).filter(|_| can_count).unwrap_or_default();
            return Ok(Used {
                counts_classes: !group.is_empty(),
                group,
                counting: Counting::Classes,
            });
        }
    };
    let mut group = restated(&found.pruning).unwrap_or_default();
    let orbit_size =
        |node: usize| group.iter().map(|symmetry| symmetry.nodes[node]).unique().count();
    if (0..analysis.model.node_count).all(|node| orbit_size(node) > LARGEST_FIRST_ORBIT) {
        group.retain(|symmetry| symmetry.nodes[0] == 0);
    }
    Ok(Used { group, counting: Counting::Images(each), counts_classes })
}

impl Layout {
    /// How a mapping that preserves the model acts on the edges, if it does.
    fn symmetry(&self, model: &RouteModel, mapping: &Mapping) -> Option<Symmetry> {
        let mut edges = (0..self.edge_count as Edge).collect_vec();
        for (hop, &image) in (0..).zip(&mapping.hops) {
            if let Some(edge) = self.edge(hop) {
                edges[edge as usize] = self.edge(image)?;
            }
        }
        for (ports, &image) in self.ports.iter().zip(&mapping.nodes) {
            for (side, port) in ports.iter().enumerate() {
                if let Some(edge) = *port {
                    edges[edge as usize] =
                        self.ports[image as usize][side ^ usize::from(mapping.reverses)]?;
                }
            }
        }
        let mut nodes = mapping.nodes.clone();
        if self.sense == Sense::Moves {
            (!mapping.reverses).then_some(())?;
            for (&image, inner) in mapping.nodes.iter().zip(self.first_inner as usize..) {
                edges[inner] = self.first_inner + image;
                nodes.push(image + model.node_count as Node);
            }
        }
        let orbit = |hop: u32| model.edge_orbits.get(model.hops[hop as usize].edge as usize);
        let is_tied = |(hop, _)| orbit(hop).is_some() && orbit(hop) == orbit(mapping.hop(hop));
        let is_idle = nodes.is_sorted()
            || self.sense == Sense::Reversible && model.usable_hops().all(is_tied);
        Some(Symmetry { nodes, edges, reverses: mapping.reverses, is_idle })
    }
}
