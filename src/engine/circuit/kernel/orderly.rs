//! Searches one cycle of each class under a group.
//!
//! The edges at one orbit of nodes are decided first. They are kept only if no symmetry makes them less,
//! and the symmetries that leave them as they are go on to another orbit.

use std::sync::Arc;

use itertools::Itertools;

use super::strands::Strands;
use crate::engine::circuit::model::{Edge, Node, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Each reading of a cycle is a solution of its own. There must be no symmetries.
    Each,
    /// A cycle weighs this much, times the number of its images.
    Images(u64),
    /// A cycle weighs as many as the classes of its one or two readings.
    Classes,
}

#[derive(Clone)]
struct Stage {
    /// The number of choices made when it began.
    depth: usize,
    /// The symmetries that keep all that earlier stages decided.
    group: Vec<usize>,
    /// The orbit at hand. Empty if the group is idle, or nothing is left to decide.
    pivots: Vec<Node>,
    images: u64,
}

#[derive(Clone)]
pub struct Orderly {
    symmetries: Arc<[Symmetry]>,
    counting: Counting,
    stage: Stage,
    earlier: Vec<Stage>,
    is_pruning: bool,
}

impl Orderly {
    pub fn new(symmetries: Vec<Symmetry>, counting: Counting) -> Orderly {
        let stage = Stage {
            depth: 0,
            group: (0..symmetries.len()).collect(),
            pivots: Vec::new(),
            images: 1,
        };
        Orderly {
            is_pruning: !symmetries.is_empty(),
            symmetries: symmetries.into(),
            counting,
            stage,
            earlier: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn is_pruning(&self) -> bool {
        self.is_pruning
    }

    fn group(&self) -> impl Iterator<Item = &Symmetry> + Clone {
        self.stage.group.iter().map(|&member| &self.symmetries[member])
    }

    /// The node to branch at.
    pub fn pivot(&self, strands: &Strands) -> Option<Node> {
        let undecided =
            self.stage.pivots.iter().copied().filter(|&node| !strands.open(node).is_empty());
        undecided.min_by_key(|&node| strands.spare(node))
    }

    /// Closes every stage whose orbit is decided. False if a lesser image stands for this one.
    pub fn admits(&mut self, strands: &Strands, depth: usize) -> bool {
        while self.is_pruning && self.pivot(strands).is_none() {
            let held = self.stage.pivots.iter().flat_map(|&node| strands.held(node));
            let taken: Vec<Edge> = held.map(|dart| dart / 2).sorted_unstable().collect();
            let mut group = Vec::new();
            for (symmetry, &member) in self.group().zip(&self.stage.group) {
                let image =
                    taken.iter().map(|&edge| symmetry.edges[edge as usize]).sorted_unstable();
                match image.as_slice().cmp(&taken) {
                    std::cmp::Ordering::Less => return false,
                    std::cmp::Ordering::Equal => group.push(member),
                    std::cmp::Ordering::Greater => {}
                }
            }
            let images = self.stage.images * (self.stage.group.len() / group.len()) as u64;
            let next = Stage { depth, group, pivots: Vec::new(), images };
            self.earlier.push(std::mem::replace(&mut self.stage, next));
            self.stage.pivots = self.next_orbit(strands);
            self.is_pruning = !self.stage.pivots.is_empty();
        }
        true
    }

    /// The undecided orbit that has fewest ways to be decided.
    fn next_orbit(&self, strands: &Strands) -> Vec<Node> {
        if self.group().all(|symmetry| symmetry.is_idle) {
            return Vec::new();
        }
        let orbit = |node: Node| {
            self.group()
                .map(|symmetry| symmetry.nodes[node as usize])
                .sorted_unstable()
                .dedup()
                .collect_vec()
        };
        let is_first =
            |&node: &Node| self.group().all(|symmetry| symmetry.nodes[node as usize] >= node);
        let ways = |orbit: &Vec<Node>| -> usize {
            orbit
                .iter()
                .map(|&node| strands.open(node).len() * (2 - strands.held(node).len()))
                .sum()
        };
        let orbits = (0..self.symmetries[0].nodes.len() as Node).filter(is_first).map(orbit);
        orbits.filter(|orbit| ways(orbit) > 0).min_by_key(ways).unwrap_or_default()
    }

    /// Forgets the stages that began with the choice at this depth.
    #[inline(always)]
    pub fn retreat(&mut self, depth: usize) {
        while self.stage.depth == depth
            && let Some(stage) = self.earlier.pop()
        {
            self.stage = stage;
            self.is_pruning = true;
        }
    }

    #[inline(always)]
    pub fn weight(&self, strands: &Strands) -> u64 {
        match self.counting {
            Counting::Each => 1,
            Counting::Images(each) => each * self.stage.images,
            Counting::Classes
                if strands.circuit().readings == 1 || self.swaps_readings(strands) =>
            {
                1
            }
            Counting::Classes => 2,
        }
    }

    /// Whether a symmetry of this whole cycle takes each direction to the other.
    fn swaps_readings(&self, strands: &Strands) -> bool {
        if self.group().all(|symmetry| symmetry.nodes.is_sorted()) {
            return self.group().any(|symmetry| symmetry.reverses);
        }
        let cycle: Vec<Edge> = strands.darts_from_home().map(|dart| dart / 2).collect();
        self.group().any(|symmetry| {
            let [first, second] = [0, 1].map(|at| symmetry.edges[cycle[at] as usize]);
            cycle.iter().circular_tuple_windows::<(_, _)>().contains(&(&first, &second))
                == symmetry.reverses
        })
    }
}
