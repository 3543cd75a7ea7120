//! Keeps one route of each orbit, and says how many it stands for.

use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;

use crate::engine::route::model::{Closure, HopId, Kind, Mapping, Node, RouteModel};

/// The weights of closed routes are multiples of every number up to this one.
const MOST_ROOTS: usize = 22;

/// Two groups that preserve the model, each without its identity.
#[derive(Default)]
pub struct Symmetry {
    /// None of these reverses, and they normalise the other group.
    pub pruning: Vec<Mapping>,
    /// The group whose classes are counted.
    pub classes: Vec<Mapping>,
}

/// Each choice must be the least of its images under the mappings that fix the choices before it.
///
/// A closed route with no start is grown from a stop of the lowest rank, where an orbit's nodes rank alike.
#[derive(Clone)]
pub struct Orbits {
    shared: Arc<Shared>,
    /// Places in `pruning`. Those that fix the route so far come first; the caller keeps their number.
    order: Vec<u16>,
}

struct Shared {
    symmetry: Symmetry,
    /// Empty unless the route has no start.
    ranks: Vec<u32>,
    /// Where each hop arrives.
    arrivals: Vec<Node>,
    /// A route with `k` stops of the lowest rank is met `k` times, so each meeting weighs this over `k`.
    common_multiple: u64,
    /// Whether a route that comes back to its start is kept only in its least rotation.
    rotates: bool,
    is_anchored: bool,
}

impl Orbits {
    pub fn new(model: &RouteModel, mut symmetry: Symmetry, is_counted: bool) -> Orbits {
        let (mut ranks, mut common_multiple) = (Vec::new(), 1);
        if model.closure == Closure::Startless {
            ranks = rank_nodes(model, &symmetry.pruning);
            match most_roots(model, &ranks) {
                _ if !is_counted || symmetry.pruning.is_empty() => {}
                most @ ..=MOST_ROOTS => {
                    common_multiple = (1..=most as u64).fold(1, |multiple, k| k.lcm(&multiple))
                }
                _ => {
                    symmetry.pruning.clear();
                    ranks = rank_nodes(model, &[]);
                }
            }
        }
        let shared = Shared {
            rotates: !ranks.is_empty() && !model.is_path() && symmetry.pruning.is_empty(),
            is_anchored: ranks.contains(&0),
            arrivals: model.hops.iter().map(|hop| hop.to).collect(),
            symmetry,
            ranks,
            common_multiple,
        };
        Orbits {
            order: (0..shared.symmetry.pruning.len() as u16).collect(),
            shared: Arc::new(shared),
        }
    }

    /// How many mappings prune, the identity aside.
    pub fn all(&self) -> u32 {
        self.order.len() as u32
    }

    pub fn divisor(&self) -> u64 {
        self.shared.common_multiple * (self.shared.symmetry.classes.len() as u64 + 1)
    }

    pub(super) fn may_start(&self, node: Node) -> bool {
        let Shared { symmetry, ranks, is_anchored, .. } = &*self.shared;
        (!is_anchored || ranks[node as usize] == 0)
            && symmetry.pruning.iter().all(|mapping| mapping.node(node) >= node)
    }

    #[inline]
    pub(super) fn may_stop(&self, start: Node, node: Node) -> bool {
        let ranks = &self.shared.ranks;
        ranks.is_empty() || ranks[node as usize] >= ranks[start as usize]
    }

    /// How many mappings fix that start.
    pub(super) fn fixing_start(&mut self, node: Node) -> u32 {
        let mappings = &self.shared.symmetry.pruning;
        itertools::partition(&mut self.order, |&place| mappings[place as usize].node(node) == node)
            as u32
    }

    /// How many of the first `fixing` mappings fix that hop too. `None` if one of them takes it to a lesser one.
    pub(super) fn fixing_hop(&mut self, fixing: u32, hop: HopId) -> Option<u32> {
        let image = |&place: &u16| self.shared.symmetry.pruning[place as usize].hop(hop);
        let alive = &mut self.order[..fixing as usize];
        alive
            .iter()
            .all(|place| image(place) >= hop)
            .then(|| itertools::partition(alive, |place| image(place) == hop) as u32)
    }

    pub(super) fn rotates(&self) -> bool {
        self.shared.rotates
    }

    /// Whether no later return to the start begins a lesser rotation of this closed route.
    pub(super) fn is_least_rotation(&self, start: Node, hops: &[HopId]) -> bool {
        let mut returns = hops.iter().positions(|&hop| self.shared.arrivals[hop as usize] == start);
        returns.all(|last| hops[last + 1..].iter().chain(&hops[..=last]).ge(hops))
    }

    /// The weight of a route, if that does not depend on its hops.
    #[inline(always)]
    pub(super) fn plain_weight(&self, fixing: u32) -> Option<u64> {
        let is_plain = self.shared.common_multiple == 1 && self.shared.symmetry.classes.is_empty();
        is_plain.then(|| self.orbit_size(fixing))
    }

    #[inline(always)]
    fn orbit_size(&self, fixing: u32) -> u64 {
        u64::from(if fixing == 0 { self.all() + 1 } else { (self.all() + 1) / (fixing + 1) })
    }

    /// By Burnside's lemma, a route counts once for each mapping of the classes' group that fixes it.
    pub(super) fn weight(&self, fixing: u32, start: Node, hops: &[HopId]) -> u64 {
        let Shared { symmetry, ranks, arrivals, common_multiple, .. } = &*self.shared;
        let is_root =
            |&&hop: &&HopId| ranks[arrivals[hop as usize] as usize] == ranks[start as usize];
        let roots =
            if *common_multiple == 1 { 1 } else { hops.iter().filter(is_root).count() as u64 };
        let stabiliser =
            symmetry.classes.iter().filter(|mapping| self.is_fixed(mapping, start, hops)).count()
                as u64
                + 1;
        self.orbit_size(fixing) * (common_multiple / roots) * stabiliser
    }

    fn is_fixed(&self, mapping: &Mapping, start: Node, hops: &[HopId]) -> bool {
        let Some(last) = hops.len().checked_sub(1) else { return mapping.node(start) == start };
        let image =
            |place: usize| mapping.hop(hops[if mapping.reverses { last - place } else { place }]);
        let (first, offsets) =
            (image(0), if self.shared.ranks.is_empty() { 1 } else { hops.len() });
        let matches_from = |offset: usize| {
            hops[offset..].iter().chain(&hops[..offset]).copied().eq((0..=last).map(image))
        };
        hops[..offsets].iter().positions(|&hop| hop == first).any(matches_from)
    }
}

/// Rank 0 goes to an orbit that every route stops on, if there is one.
fn rank_nodes(model: &RouteModel, mappings: &[Mapping]) -> Vec<u32> {
    let least =
        |node: Node| mappings.iter().map(|mapping| mapping.node(node)).fold(node, Node::min);
    let mut ranks = model.nodes().map(|node| least(node) + 1).collect_vec();
    let (sizes, exits) = (ranks.iter().copied().counts(), model.exits());
    let is_unavoidable = |&node: &Node| {
        let is_demanded =
            |&hop: &HopId| model.quota(model.edge_item(model.hops[hop as usize].edge)).is_demand();
        model.quota(node).demands_stop() || exits[node as usize].iter().any(is_demanded)
    };
    let anchor = model
        .nodes()
        .filter(is_unavoidable)
        .min_by_key(|&node| (exits[node as usize].len(), sizes[&ranks[node as usize]]));
    if let Some(anchor) = anchor.map(|node| ranks[node as usize]) {
        ranks.iter_mut().filter(|rank| **rank == anchor).for_each(|rank| *rank = 0);
    }
    ranks
}

/// The most stops that a closed route can make on the orbit that it starts from.
fn most_roots(model: &RouteModel, ranks: &[u32]) -> usize {
    let halves = match model.kind {
        Kind::Path | Kind::Tour => ranks.iter().chain(ranks).counts(),
        Kind::Trail => {
            model.edge_ends().into_iter().flatten().map(|node| &ranks[node as usize]).counts()
        }
        // A walk may be periodic, and is then met fewer times than it stops.
        Kind::Walk => return usize::MAX,
    };
    let anchor = ranks.contains(&0).then(|| halves.get(&0).copied().unwrap_or(0));
    anchor.or(halves.into_values().max()).unwrap_or(0) / 2
}
