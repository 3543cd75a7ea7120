//! Finds the transforms that map a model onto itself.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::options::Options;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::Watch;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{
    Connection, Cover, Guarded, Literal, OptionId, Permutation, Selection,
};
use crate::value::{Collated, Group, Set, Transform};

/// A group is listed only if its elements' tables have no more entries than this.
const MOST_IMAGES: usize = 2_000_000;
/// A board that wraps has a symmetry for each shift, and more.
const LARGEST_WRAPPED_BOARD: usize = 256;

type Proven = FxHashMap<Collated<Transform>, Permutation>;

pub struct Prover<'a> {
    model: &'a Selection,
    options: &'a Options,
    watch: &'a Watch,
    covers: FxHashSet<&'a Cover>,
    guarded: FxHashSet<&'a Guarded>,
}

impl<'a> Prover<'a> {
    /// The model must hold every rule and the objective, and be tidy.
    pub fn new(model: &'a Selection, options: &'a Options, watch: &'a Watch) -> Prover<'a> {
        Prover {
            model,
            options,
            watch,
            covers: model.covers.iter().collect(),
            guarded: model.guarded.iter().collect(),
        }
    }

    /// How the group moves the options, if all of it preserves the model.
    pub fn whole(&self, group: &Group) -> Outcome<Option<Vec<Permutation>>> {
        let Some(elements) = self.elements(group)? else { return Ok(None) };
        let proven = self.subgroup(&elements)?;
        Ok(elements
            .iter()
            .all(|element| proven.contains_key(&Collated(element.clone())))
            .then(|| distinct(proven)))
    }

    /// How those of the board's symmetries that preserve the model move the options.
    pub fn of_board(&self, board: &Set) -> Outcome<Vec<Permutation>> {
        let is_board = board.cells().is_ok()
            && (board.wrap().is_none() || board.len() <= LARGEST_WRAPPED_BOARD);
        let elements = if is_board {
            self.elements(&Group::of_board(board, false, self.watch)?)?
        } else {
            None
        };
        self.subgroup(&elements.unwrap_or_default()).map(distinct)
    }

    fn elements(&self, group: &Group) -> Outcome<Option<Vec<Transform>>> {
        match group.elements((MOST_IMAGES / (self.options.len() + 100)).max(8), self.watch) {
            Err(Fault::Mistake(_)) => Ok(None),
            other => other,
        }
    }

    /// Takes all the elements of a group. Products of those that are proven need no proof.
    fn subgroup(&self, elements: &[Transform]) -> Outcome<Proven> {
        let identity: Permutation = (0..self.options.len() as OptionId).collect();
        let mut proven = FxHashMap::from_iter([(Collated(Transform::identity()), identity)]);
        let mut generators = Vec::new();
        for element in elements {
            self.watch.check()?;
            if proven.contains_key(&Collated(element.clone())) {
                continue;
            }
            let image =
                |option| self.options.find(&element.image(self.options.value(option)).ok()?);
            let images: Option<Permutation> =
                (0..self.options.len() as OptionId).map(image).collect();
            let Some(images) = images.filter(|images| self.is_preserved(images)) else { continue };
            generators.push((element, images));
            let mut waiting = proven.keys().cloned().collect_vec();
            while let Some(known) = waiting.pop() {
                for (generator, images) in &generators {
                    let product = Collated(known.0.then(generator)?);
                    if !proven.contains_key(&product) {
                        let composed = proven[&known]
                            .iter()
                            .map(|&option: &OptionId| images[option as usize])
                            .collect();
                        proven.insert(product.clone(), composed);
                        waiting.push(product);
                    }
                }
            }
        }
        Ok(proven)
    }

    /// The images are all different, so what is mapped into itself is mapped onto itself.
    fn is_preserved(&self, images: &Permutation) -> bool {
        let model = self.model;
        let image = |option: OptionId| images[option as usize];
        let at = |option: usize| images[option] as usize;
        let list = |options: &[OptionId]| {
            options.iter().map(|&option| image(option)).sorted_unstable().collect_vec()
        };
        let cover = |cover: &Cover| Cover { members: list(&cover.members), ..*cover };
        let literal = |&(option, chosen): &Literal| (image(option), chosen);
        let guarded = |rule: &Guarded| Guarded {
            when: rule.when.iter().map(literal).sorted_unstable().collect(),
            cover: cover(&rule.cover),
            gaps: rule.gaps.clone(),
        };
        let carries = |from: &[u64], to: &[u64]| from.ones().all(|option| to.has(image(option)));
        let weighs =
            |from: &[i64], to: &[i64]| (0..from.len()).all(|option| from[option] == to[at(option)]);
        let all = || 0..model.options;
        images.iter().all_unique()
            && carries(&model.allowed, &model.allowed)
            && model
                .objective
                .as_ref()
                .is_none_or(|objective| weighs(&objective.weights, &objective.weights))
            && model.covers.iter().all(|one| self.covers.contains(&cover(one)))
            && model.guarded.iter().all(|rule| self.guarded.contains(&guarded(rule)))
            && model.sums.iter().all(|sum| {
                model
                    .sums
                    .iter()
                    .any(|other| sum.low == other.low && weighs(&sum.weights, &other.weights))
            })
            && model
                .companions
                .iter()
                .enumerate()
                .all(|(option, others)| list(others) == model.companions[at(option)])
            && model.connections.iter().all(|connection| keeps_connection(connection, &literal))
            && model
                .conflicts
                .as_ref()
                .is_none_or(|table| all().all(|a| carries(table.row(a), table.row(at(a)))))
            && model.thirds.as_ref().is_none_or(|table| {
                let row = |a: usize, b: usize| table.row(a * model.options + b);
                all().tuple_combinations().all(|(a, b)| carries(row(a, b), row(at(a), at(b))))
            })
    }
}

fn keeps_connection(connection: &Connection, image: &dyn Fn(&Literal) -> Literal) -> bool {
    let places: FxHashMap<_, u32> = connection.nodes.iter().copied().zip(0..).collect();
    let moved =
        connection.nodes.iter().map(|node| places.get(&Some(image(node.as_ref()?))).copied());
    moved.collect::<Option<Vec<_>>>().is_some_and(|moved| {
        connection.sides.iter().zip(&moved).all(|(sides, &node)| {
            sides
                .iter()
                .all(|&side| connection.sides[node as usize].contains(&moved[side as usize]))
        })
    })
}

/// In ascending order, which puts the identity first.
fn distinct(group: Proven) -> Vec<Permutation> {
    group.into_values().sorted_unstable().dedup().collect()
}
