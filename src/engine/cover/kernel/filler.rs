//! The kernel for small exact covers, filled in a fixed order.
//!
//! It keeps no set of live options. Each option belongs to the first demand that holds it, so a node
//! needs only a word or so from each option taken: which of the next demand's options it rules out.

use std::sync::Arc;

use itertools::Itertools;

use super::Search;
use super::estimate::{Estimate, estimate};
use super::openings::Openings;
use super::tables::has_side_rules;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Bits, OptionId, Selection, Symmetry};
use crate::search::{Choice, Score, Space, Step, Tree, tree};

/// The demands that are open fit one `u128`.
const MOST_DEMANDS: usize = 128;
const DEEPEST: usize = MOST_DEMANDS + 1;
const MOST_TABLE_WORDS: usize = 1 << 22;

/// `None` unless the model is only conflicts and a few exact demands, which hold every option between them.
pub fn search(model: &Selection) -> Option<Box<dyn Search>> {
    let demands = model.covers.iter().filter(|cover| cover.low > 0).collect_vec();
    let is_simple = model.thirds.is_none()
        && model.companions.is_empty()
        && model.lazy.is_empty()
        && model.objective.is_none();
    let is_exact = demands.iter().all(|demand| demand.is_exact())
        && model.covers.iter().all(|cover| cover.high <= 1);
    if !is_simple || !is_exact || has_side_rules(model) || demands.len() > MOST_DEMANDS {
        return None;
    }
    let (mut owned, mut settles) = (vec![Vec::new(); demands.len()], vec![0; model.options]);
    for (place, demand) in demands.iter().enumerate() {
        for &member in &demand.members {
            if settles[member as usize] == 0 {
                owned[place].push(member);
            }
            settles[member as usize] |= 1 << place;
        }
    }
    if model.allowed.ones().any(|option| settles[option as usize] == 0) {
        return None;
    }
    match owned.iter().map(Vec::len).max()? {
        ..=64 => Some(Box::new(Filler::<1>::new(model, &owned, settles)?)),
        65..=256 => Some(Box::new(Filler::<4>::new(model, &owned, settles)?)),
        _ => None,
    }
}

/// An option's place is its demand's number times `64 * W`, plus its bit among that demand's options.
struct Tables<const W: usize> {
    options: usize,
    /// The option at each place, and the converse.
    at_place: Vec<OptionId>,
    places: Vec<usize>,
    /// The demands that each option meets.
    settles: Vec<u128>,
    /// Entry `demand * options + option` is those of the demand's options that conflict with the option.
    struck: Vec<[u64; W]>,
    demands: usize,
}

#[derive(Clone)]
struct Filler<const W: usize> {
    tables: Arc<Tables<W>>,
    openings: Option<Arc<Openings>>,
    /// Each demand's options: all of them, and then those that are left under each opening.
    usable: Arc<[Vec<[u64; W]>]>,
    opening: usize,
    depth: usize,
    taken: [OptionId; DEEPEST],
    /// For each depth, the demands that are open, and the options that fit the first of them.
    nodes: [(u128, Fitting<W>); DEEPEST],
    chosen: Bits,
}

/// Some of the places from `first` on.
#[derive(Clone, Copy)]
struct Fitting<const W: usize> {
    first: Choice,
    words: [u64; W],
}

impl<const W: usize> Iterator for Fitting<W> {
    type Item = Choice;

    #[inline(always)]
    fn next(&mut self) -> Option<Choice> {
        for word in 0..W {
            let rest = self.words[word];
            if rest != 0 {
                self.words[word] = rest & (rest - 1);
                return Some(self.first + 64 * word as u64 + u64::from(rest.trailing_zeros()));
            }
        }
        None
    }
}

impl<const W: usize> Filler<W> {
    fn new(model: &Selection, owned: &[Vec<OptionId>], settles: Vec<u128>) -> Option<Filler<W>> {
        let (conflicts, options, demands) = (model.conflicts.as_ref()?, model.options, owned.len());
        if demands * options * W > MOST_TABLE_WORDS {
            return None;
        }
        let (mut at_place, mut places) = (vec![0; demands * 64 * W], vec![0; options]);
        let (mut struck, mut usable) = (vec![[0; W]; demands * options], vec![[0; W]; demands]);
        for (demand, members) in owned.iter().enumerate() {
            let struck = &mut struck[demand * options..][..options];
            for (&member, bit) in members.iter().zip(0..) {
                places[member as usize] = demand * 64 * W + bit as usize;
                at_place[places[member as usize]] = member;
                usable[demand].insert(bit);
                conflicts
                    .row(member as usize)
                    .ones()
                    .for_each(|rival| struck[rival as usize].insert(bit));
            }
        }
        let root = (u128::MAX >> (MOST_DEMANDS - demands), Fitting { first: 0, words: usable[0] });
        Some(Filler {
            tables: Arc::new(Tables { options, at_place, places, settles, struck, demands }),
            openings: None,
            usable: Arc::new([usable]),
            opening: 0,
            depth: 0,
            taken: [0; DEEPEST],
            nodes: [root; DEEPEST],
            chosen: Bits::empty(options),
        })
    }

    /// The choices of an opening are numbered after the places.
    #[inline(always)]
    fn option(&mut self, choice: Choice) -> OptionId {
        if let Some(&option) = self.tables.at_place.get(choice as usize) {
            return option;
        }
        self.opening = choice as usize - self.tables.at_place.len() + 1;
        self.openings.as_ref().map_or(0, |openings| openings.orbits()[self.opening - 1][0])
    }
}

impl<const W: usize> Space for Filler<W> {
    type Choices = Fitting<W>;

    const STEADY: bool = true;

    fn start(&mut self) -> Step {
        Step::Open
    }

    #[inline(always)]
    fn choices(&mut self) -> Fitting<W> {
        self.nodes[self.depth].1
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice, _floor: Score) -> Step {
        let option = self.option(choice);
        let (tables, depth) = (&*self.tables, self.depth + 1);
        let open = self.nodes[depth - 1].0 & !tables.settles[option as usize];
        self.taken[depth - 1] = option;
        if open == 0 {
            self.nodes[depth].1.words = [0; W];
            self.depth = depth;
            return Step::Solved;
        }
        let demand = open.trailing_zeros() as usize;
        let struck = &tables.struck[demand * tables.options..][..tables.options];
        let mut words = self.usable[self.opening][demand];
        for &taken in &self.taken[..depth] {
            words.subtract(&struck[taken as usize]);
        }
        if words == [0; W] {
            return Step::Dead;
        }
        self.nodes[depth] = (open, Fitting { first: (demand * 64 * W) as Choice, words });
        self.depth = depth;
        Step::Open
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.depth -= 1;
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend(
            self.taken[..self.depth].iter().map(|&option| i64::from(option)).sorted_unstable(),
        );
    }

    #[inline(always)]
    fn weight(&mut self) -> u64 {
        let Some(openings) = &self.openings else { return 1 };
        let taken = &self.taken[..self.depth];
        taken.iter().for_each(|&option| self.chosen.insert(option));
        let weight = openings.weight(taken, &self.chosen);
        taken.iter().for_each(|&option| self.chosen.remove(option));
        weight
    }
}

impl<const W: usize> Search for Filler<W> {
    fn with_symmetry(&self, symmetry: &Symmetry) -> Option<Box<dyn Search>> {
        if symmetry.orbits.len() > 64 * W {
            return None;
        }
        let mut usable = vec![self.usable[0].clone(); 2];
        let mut root = Fitting { first: self.tables.at_place.len() as Choice, words: [0; W] };
        for (orbit, bit) in symmetry.orbits.iter().zip(0..) {
            root.words.insert(bit);
            let mut left = usable[usable.len() - 1].clone();
            for place in orbit.iter().map(|&option| self.tables.places[option as usize]) {
                left[place / (64 * W)].remove((place % (64 * W)) as u32);
            }
            usable.push(left);
        }
        let mut opened = Filler {
            openings: Some(Arc::new(Openings::new(symmetry))),
            usable: usable.into(),
            ..self.clone()
        };
        opened.nodes[0].1 = root;
        Some(Box::new(opened))
    }

    fn estimate(&self, samples: usize) -> Estimate {
        estimate(self.clone(), samples)
    }

    fn node_cost(&self) -> usize {
        12 + 4 * W + self.tables.demands / 12
    }

    fn tree(&self) -> Box<dyn Tree> {
        tree(self.clone())
    }
}
