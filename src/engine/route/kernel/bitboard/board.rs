//! A model's graph as words, with each node at a place of its own.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::words::{Counts, LANES, Lanes, Shifts, Word};
use crate::engine::route::model::{Hop, HopId, Node, Quota, RouteModel, two_colouring};

/// A table with room for any place, and for the "place" that an empty word gives as its first.
pub type ByPlace<T> = [T; 256];

#[derive(Clone, Copy, Default)]
pub struct Leap<W> {
    pub over: W,
    pub hop: HopId,
}

pub struct Board<W> {
    pub places: Vec<usize>,
    pub nodes: ByPlace<Node>,
    pub exits: ByPlace<W>,
    pub entries: ByPlace<W>,
    /// The neighbours in either direction, save the crowded ones.
    pub around: ByPlace<W>,
    /// The nodes with too many neighbours to count.
    pub crowded: W,
    /// By origin, then destination.
    pub leaps: Vec<Leap<W>>,
    pub alternates: bool,
    /// The nodes of each node's colour.
    pub same_colour: ByPlace<W>,
    pub landings: W,
    pub demanded: W,
    /// Every place or none: whether a stop blocks later moves, whether a passed node does, and whether it is lost as a stop.
    pub stops_block: W,
    pub passes_block: W,
    pub passes_strike: W,
    /// Where passed nodes are used up: for the colour of each node, two sets that every move onto that colour draws on.
    pub tolls: Option<Box<ByPlace<[[W; 2]; 2]>>>,
    pub shifts: Vec<Shifts>,
    pub lanes: Vec<Lanes<W>>,
    /// For each hop, the lanes of the hops that may still come after it. Empty if there are no conflicts.
    pub compatible: Vec<Lanes<W>>,
    /// Whether a hop is always ruled out together with its opposite.
    pub is_two_way: bool,
}

impl<W: Word> Board<W> {
    pub fn new(model: &RouteModel, places: Vec<usize>) -> Board<W> {
        let set = |holds: &dyn Fn(Node) -> bool| {
            W::of(model.nodes().filter(|&node| holds(node)).map(|node| places[node as usize]))
        };
        let (neighbours, colouring) = (model.neighbours(), model.colouring());
        let dark = set(&|node| colouring.as_ref().is_some_and(|colours| colours[node as usize]));
        let uses_up = model.uses_up_passed_nodes();
        let mut board = Board {
            nodes: [0; 256],
            exits: [W::zero(); 256],
            entries: [W::zero(); 256],
            around: [W::zero(); 256],
            crowded: set(&|node| neighbours[node as usize].len() > Counts::<W>::MOST),
            leaps: vec![Leap::default(); W::BITS * W::BITS],
            alternates: colouring.is_some(),
            same_colour: [W::zero(); 256],
            landings: set(&|node| !model.quota(node).is_within(Quota::NO_STOP)),
            demanded: set(&|node| model.quota(node).demands_stop()),
            stops_block: W::all_if(uses_up || !model.backwards),
            passes_block: W::all_if(uses_up),
            passes_strike: W::all_if(uses_up || model.backwards),
            tolls: None,
            shifts: Vec::new(),
            lanes: Vec::new(),
            compatible: Vec::new(),
            is_two_way: false,
            places: Vec::new(),
        };
        for (node, &place) in (0..).zip(&places) {
            board.nodes[place] = node;
            board.around[place] =
                W::of(neighbours[node as usize].iter().map(|&other| places[other as usize]))
                    & !board.crowded
                    & !W::bit(place);
            board.same_colour[place] = if dark.meets(W::bit(place)) { dark } else { !dark };
        }
        board.places = places;
        for (id, hop) in model.usable_hops() {
            let (from, to) = board.ends_of(hop);
            board.exits[from] = board.exits[from] | W::bit(to);
            board.entries[to] = board.entries[to] | W::bit(from);
            board.leaps[from * W::BITS + to] =
                Leap { over: board.set_of(hop.over.iter().copied()), hop: id };
        }
        board.lay_lanes(model);
        if uses_up && board.alternates {
            board.tolls = board.find_tolls(model);
        }
        board
    }

    pub fn set_of(&self, nodes: impl IntoIterator<Item = Node>) -> W {
        W::of(nodes.into_iter().map(|node| self.places[node as usize]))
    }

    fn ends_of(&self, hop: &Hop) -> (usize, usize) {
        (self.places[hop.from as usize], self.places[hop.to as usize])
    }

    fn lay_lanes(&mut self, model: &RouteModel) {
        let shift = |hop: &Hop| {
            let (from, to) = self.ends_of(hop);
            ((to + W::BITS - from) % W::BITS) as u32
        };
        let shifts = model.usable_hops().map(|(_, hop)| shift(hop)).sorted().dedup().collect_vec();
        let lanes_of = |hops: &mut dyn Iterator<Item = usize>| {
            let mut lanes = vec![[W::zero(); LANES]; shifts.len().div_ceil(LANES)];
            for hop in hops.map(|hop| &model.hops[hop]) {
                let origins = &mut lanes.as_flattened_mut()
                    [shifts.partition_point(|&other| other < shift(hop))];
                *origins = *origins | W::bit(self.ends_of(hop).0);
            }
            lanes
        };
        let lanes = lanes_of(&mut model.usable.ones());
        let compatible = model
            .conflicts
            .iter()
            .flat_map(|row| lanes_of(&mut model.usable.difference(row)))
            .collect();
        let opposite = |hop: usize| {
            let (from, to) = self.ends_of(&model.hops[hop]);
            self.leaps[to * W::BITS + from].hop as usize
        };
        // The hop just taken is gone anyway, whether or not it conflicts with itself.
        let is_even = |(taken, row): (usize, &FixedBitSet)| {
            row.intersection(&model.usable).all(|hop| opposite(hop) == taken || row[opposite(hop)])
        };
        self.is_two_way =
            self.exits == self.entries && model.conflicts.iter().enumerate().all(is_even);
        (self.lanes, self.compatible) = (lanes, compatible);
        self.shifts = shifts
            .chunks(LANES)
            .map(|chunk| std::array::from_fn(|lane| chunk.get(lane).copied().unwrap_or(0)))
            .collect();
    }

    /// Splits the nodes in two, so that a move's landing and the node passed just before it are on different sides.
    fn find_tolls(&self, model: &RouteModel) -> Option<Box<ByPlace<[[W; 2]; 2]>>> {
        let mut partners = vec![Vec::new(); model.node_count];
        let pairs: Vec<[Node; 2]> = model
            .usable_hops()
            .map(|(_, hop)| Some([*hop.over.last()?, hop.to]))
            .collect::<Option<_>>()?;
        for &[passed, landing] in &pairs {
            partners[passed as usize].push(landing);
            partners[landing as usize].push(passed);
        }
        let side = self.set_of(two_colouring(&partners)?.ones().map(|node| node as Node));
        let onto = |colour: W| {
            let drawn_on = self.set_of(
                pairs
                    .iter()
                    .filter(|[_, landing]| colour.meets(self.set_of([*landing])))
                    .flatten()
                    .copied(),
            );
            [drawn_on & side, drawn_on & !side]
        };
        let dark = self.same_colour[self.places[0]];
        let tolls = [onto(dark), onto(!dark)];
        Some(Box::new(
            self.same_colour
                .map(|colour| if colour == dark { tolls } else { [tolls[1], tolls[0]] }),
        ))
    }
}
