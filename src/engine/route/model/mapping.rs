//! The image of a model when its nodes are renamed or its routes are turned round.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{
    Checkpoint, Formula, Hop, HopId, Node, OptionRules, Part, Quota, Reading, RouteModel, Sum,
};

/// A bijection of routes: node `n` becomes `nodes[n]` and hop `h` becomes `hops[h]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mapping {
    pub nodes: Vec<Node>,
    pub hops: Vec<HopId>,
    /// The image runs the other way.
    pub reverses: bool,
}

impl Mapping {
    pub fn identity(model: &RouteModel) -> Mapping {
        Mapping {
            nodes: model.nodes().collect(),
            hops: (0..model.hops.len() as HopId).collect(),
            reverses: false,
        }
    }

    #[inline]
    pub fn node(&self, node: Node) -> Node {
        self.nodes[node as usize]
    }

    #[inline]
    pub fn hop(&self, hop: HopId) -> HopId {
        self.hops[hop as usize]
    }

    fn ordered<T>(&self, first: T, second: T) -> (T, T) {
        if self.reverses { (second, first) } else { (first, second) }
    }

    fn turn(&self, (first, second): (HopId, HopId)) -> (HopId, HopId) {
        self.ordered(self.hop(first), self.hop(second))
    }

    /// Where each entry of a checkpoint's table goes.
    fn entries(&self, parts: &[Part]) -> Vec<u32> {
        parts.iter().fold(vec![0], |rows, part| {
            let images = if let Part::Stop(_) = part { &self.nodes } else { &self.hops };
            let entries = rows.into_iter().cartesian_product(images);
            entries.map(|(row, image)| row * images.len() as u32 + image).collect()
        })
    }
}

/// An empty table stays empty.
fn moved<T: Clone>(table: &[T], places: &[u32]) -> Vec<T> {
    let mut image = table.to_vec();
    table.iter().zip(places).for_each(|(value, &place)| image[place as usize] = value.clone());
    image
}

/// For each place, the first with the same label.
pub fn least_alike(labels: &[u32]) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    labels.iter().zip(0..).map(|(label, place)| *firsts.entry(label).or_insert(place)).collect()
}

fn moved_set(set: &FixedBitSet, places: &[u32]) -> FixedBitSet {
    let mut image = FixedBitSet::with_capacity(set.len());
    image.extend(set.ones().map(|member| places[member] as usize));
    image
}

impl RouteModel {
    /// The model whose solutions are those of this one, read from the end. Hops keep their numbers.
    pub fn turned_round(&self) -> RouteModel {
        let edges = (0..(self.edge_count()) as u32).collect_vec();
        let reversal = Mapping { reverses: true, ..Mapping::identity(self) };
        RouteModel { backwards: !self.backwards, ..self.image(&reversal, &edges) }
    }

    /// Whether the mapping takes solutions to solutions of the same score.
    pub fn is_preserved_by(&self, mapping: &Mapping) -> bool {
        let mut edges = vec![0; self.edge_count()];
        for (hop, &image) in self.hops.iter().zip(&mapping.hops) {
            edges[hop.edge as usize] = self.hops[image as usize].edge;
        }
        let sensed = self.must_run_forwards() || self.blocks_one_way();
        if (mapping.reverses && sensed) || !edges.iter().all_unique() {
            return false;
        }
        let mut image = self.image(mapping, &edges);
        image.take_formulas_of(self, mapping, &edges) && image == *self
    }

    /// Blocking has no direction where a node can be passed or stopped on only once.
    fn blocks_one_way(&self) -> bool {
        let is_used_up = |node: &Node| self.quota(*node).is_within(Quota::AT_MOST_ONE_HIT);
        self.is_path()
            && self.hops.iter().any(|hop| hop.way > 0 || !hop.over.iter().all(is_used_up))
    }

    fn items(&self, mapping: &Mapping, edges: &[u32]) -> Vec<u32> {
        mapping
            .nodes
            .iter()
            .copied()
            .chain(edges.iter().map(|&edge| self.edge_item(edge)))
            .collect()
    }

    /// Moves every table, and leaves the formulas as they are.
    fn image(&self, mapping: &Mapping, edges: &[u32]) -> RouteModel {
        let (nodes, items) = (&mapping.nodes[..], self.items(mapping, edges));
        let swaps_ends = mapping.reverses && !self.is_closed();
        let (starts, ends) =
            if swaps_ends { (&self.ends, &self.starts) } else { (&self.starts, &self.ends) };
        let sum = |sum: &Sum| Sum {
            start: moved(if swaps_ends { &sum.end } else { &sum.start }, nodes),
            end: moved(if swaps_ends { &sum.start } else { &sum.end }, nodes),
            stops: moved(&sum.stops, nodes),
            hops: moved(&sum.hops, &mapping.hops),
            turns: sum.turns.iter().map(|(&turn, &weight)| (mapping.turn(turn), weight)).collect(),
            pairs: sum.pairs.iter().map(|(&pair, &weight)| (mapping.turn(pair), weight)).collect(),
            once: moved(&sum.once, &items),
            once_by_passing: sum.once_by_passing,
        };
        let checkpoint = |old: &Checkpoint| Checkpoint {
            parts: old.parts.clone(),
            values: moved(&old.values, &mapping.entries(&old.parts)),
            ..*old
        };
        let couple =
            |&(start, end): &(Node, Node)| mapping.ordered(mapping.node(start), mapping.node(end));
        RouteModel {
            hops: moved(
                &self.hops.iter().map(|hop| hop.image(mapping, edges)).collect_vec(),
                &mapping.hops,
            ),
            usable: moved_set(&self.usable, &mapping.hops),
            starts: moved_set(starts, nodes),
            ends: moved_set(ends, nodes),
            banned_couples: self.banned_couples.iter().map(couple).collect(),
            banned_turns: self.banned_turns.iter().map(|&turn| mapping.turn(turn)).collect(),
            conflicts: self.moved_conflicts(mapping),
            quotas: moved(&self.quotas, &items),
            edge_orbits: least_alike(&moved(&self.edge_orbits, edges)),
            options: OptionRules {
                greatest: self
                    .options
                    .greatest
                    .iter()
                    .map(|table| moved(table, &mapping.hops))
                    .collect(),
                stuck: self.options.stuck,
            },
            sums: self.sums.iter().map(sum).collect(),
            checkpoints: self.checkpoints.iter().map(checkpoint).collect(),
            conditions: self.conditions.clone(),
            objective: self.objective.clone(),
            ..*self
        }
    }

    fn moved_conflicts(&self, mapping: &Mapping) -> Vec<FixedBitSet> {
        let mut conflicts = vec![FixedBitSet::with_capacity(self.hops.len()); self.conflicts.len()];
        for (earlier, row) in (0..).zip(&self.conflicts) {
            for later in row.ones() {
                let (first, second) = mapping.turn((earlier, later as HopId));
                conflicts[first as usize].insert(second as usize);
            }
        }
        conflicts
    }

    /// Rewrites the formulas of this image in the sums and checkpoints of the original. False if it lacks one.
    fn take_formulas_of(
        &mut self,
        original: &RouteModel,
        mapping: &Mapping,
        edges: &[u32],
    ) -> bool {
        fn places<T: PartialEq>(moved: &[T], among: &[T]) -> Vec<Option<usize>> {
            moved.iter().map(|table| among.iter().position(|other| other == table)).collect()
        }
        let (sums, checkpoints) =
            (places(&self.sums, &original.sums), places(&self.checkpoints, &original.checkpoints));
        let items = self.items(mapping, edges);
        let rename = |reading| match reading {
            Reading::Length => Some(reading),
            Reading::Sum(sum) => sums[sum].map(Reading::Sum),
            Reading::Checkpoint(checkpoint) => checkpoints[checkpoint].map(Reading::Checkpoint),
            Reading::Number(node) => Some(Reading::Number(mapping.node(node))),
            Reading::Hits(item, hit) => Some(Reading::Hits(items[item as usize], hit)),
        };
        let conditions: Option<Vec<Formula>> =
            self.conditions.iter().map(|condition| condition.renamed(&rename)).collect();
        self.objective = self.objective.as_ref().and_then(|objective| objective.renamed(&rename));
        self.sums.clone_from(&original.sums);
        self.checkpoints.clone_from(&original.checkpoints);
        self.conditions.clone_from(&original.conditions);
        conditions
            .is_some_and(|moved| moved.iter().sorted().eq(original.conditions.iter().sorted()))
    }
}

impl Hop {
    fn image(&self, mapping: &Mapping, edges: &[u32]) -> Hop {
        let (from, to) = mapping.ordered(mapping.node(self.from), mapping.node(self.to));
        let mut image = Hop {
            from,
            to,
            edge: edges[self.edge as usize],
            over: self.over.iter().map(|&node| mapping.node(node)).collect(),
            way: self.way,
            stretches: self.stretches.iter().map(|&edge| edges[edge as usize]).sorted().collect(),
        };
        if mapping.reverses {
            image.over.reverse();
        }
        image
    }
}
