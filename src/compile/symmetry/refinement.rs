//! Guesses which permutations of the decisions are symmetries, by refining a colouring of the model's variables.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::compile::shape::Sort;
use crate::model::{Form, Model, Test, Var};

/// The ends of edges that all the refinements of one model may visit.
const BUDGET: usize = 4_000_000;

type Colouring = Vec<u64>;

pub struct Refinement {
    /// For each constraint: a mark of its kind, and its variables with a mark of the part that each plays.
    constraints: Vec<(u64, Vec<(Var, u64)>)>,
    ends: usize,
    decisions: usize,
    budget: usize,
    root: Colouring,
    guesses: bool,
}

fn mark(what: impl Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(what);
    (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(27)
}

/// What stays the same however the constraint's variables happen to be numbered.
fn roles(form: &Form, is_demand: bool) -> (u64, Vec<(Var, u64)>) {
    let alike = |role: u64| form.inputs().into_iter().map(|var| (var, role)).collect();
    match form {
        Form::Compare(sum, Test::NotPositive) if is_demand => (
            mark(sum.constant),
            sum.terms.iter().map(|&(var, factor)| (var, mark(factor))).collect(),
        ),
        Form::Compare(sum, _) | Form::Sum(sum) => {
            let kind = if let Form::Compare(_, Test::NotPositive) = form {
                2 * sum.constant - 1
            } else {
                2 * sum.constant
            };
            (
                mark(kind.abs()),
                sum.terms.iter().map(|&(var, factor)| (var, mark(factor.abs()))).collect(),
            )
        }
        Form::Member(_, values) => (mark(values), alike(1)),
        Form::Lookup(_, lookup) => {
            (lookup.outputs.iter().fold(0, |all, output| mark(output).wrapping_add(all)), alike(2))
        }
        Form::Element(index, entries) => {
            (3, entries.iter().map(|&(key, var)| (var, mark(key))).chain([(*index, 3)]).collect())
        }
        Form::Opaque(..) | Form::DistinctDifferences(_) => {
            (mark(form), form.inputs().into_iter().zip(0..).collect())
        }
        _ => (mark(std::mem::discriminant(form)), alike(4)),
    }
}

impl Refinement {
    pub fn new(model: &Model, sorts: &[Sort]) -> Option<Refinement> {
        let mut constraints = Vec::new();
        for constraint in &model.constraints {
            let (kind, mut vars) = roles(&constraint.form, constraint.result.is_none());
            vars.extend(constraint.result.map(|result| (result, 5)));
            constraints.push((kind, vars));
            if let Form::Connected(nodes) = &constraint.form {
                let edges = nodes.iter().flat_map(|(node, next)| {
                    next.iter().map(|&next| (6, vec![(node.var, 6), (nodes[next].0.var, 6)]))
                });
                constraints.extend(edges);
            }
        }
        let ends =
            constraints.iter().map(|(_, vars)| vars.len()).sum::<usize>() + model.domains.len();
        let colour = |var: Var| {
            mark((
                sorts.get(var).map(|sort| (sort, &model.domains[var])),
                model.objective == Some(var),
            ))
        };
        let mut refinement = Refinement {
            constraints,
            ends,
            decisions: model.decisions,
            budget: BUDGET,
            root: Vec::new(),
            guesses: false,
        };
        refinement.root = refinement.refined((0..model.domains.len()).map(colour).collect())?;
        Some(refinement)
    }

    /// For a group that need not be listed, and so may have many generators.
    pub fn for_generators(self) -> Refinement {
        Refinement { guesses: true, budget: self.budget + 4 * BUDGET, ..self }
    }

    /// None once the budget is spent.
    fn refined(&mut self, mut colours: Colouring) -> Option<Colouring> {
        let mut classes = 0;
        loop {
            self.budget = self.budget.checked_sub(self.ends)?;
            let mut next = colours.iter().map(mark).collect_vec();
            for (kind, vars) in &self.constraints {
                let whole = vars.iter().fold(*kind, |whole, &(var, role)| {
                    mark((colours[var], role)).wrapping_add(whole)
                });
                vars.iter().for_each(|&(var, role)| {
                    next[var] = next[var].wrapping_add(mark((whole, role)))
                });
            }
            colours = next;
            let before =
                std::mem::replace(&mut classes, colours.iter().collect::<FxHashSet<_>>().len());
            if classes <= before {
                return Some(colours);
            }
        }
    }

    fn singling_out(&mut self, colours: &Colouring, var: Var) -> Option<Colouring> {
        let mut colours = colours.clone();
        colours[var] = mark((colours[var], 7));
        self.refined(colours)
    }

    /// The sets of two or more decisions that can't be told apart, the largest first.
    pub fn classes(&self) -> Vec<Vec<Var>> {
        let classes = (0..self.decisions).into_group_map_by(|&var| self.root[var]).into_values();
        classes
            .filter(|class| class.len() > 1)
            .sorted_by_key(|class| (usize::MAX - class.len(), class[0]))
            .collect()
    }

    /// Offers permutations to `accept`, which says whether each is a symmetry, or with None that it wants no more.
    /// `order` holds the decisions worth moving. Those that move only its later ones come first.
    pub fn search(
        &mut self,
        order: &[Var],
        accept: &mut dyn FnMut(Vec<Var>) -> Option<bool>,
    ) -> Option<()> {
        // The first path singles out decisions until no two are alike.
        let (mut path, mut last) = (Vec::new(), self.root.clone());
        loop {
            let sizes = order.iter().counts_by(|&var| last[var]);
            let Some(&var) = order.iter().find(|&&var| sizes[&last[var]] > 1) else { break };
            let next = self.singling_out(&last, var)?;
            path.push((var, std::mem::replace(&mut last, next)));
        }
        let mut orbits = (0..self.decisions).collect_vec();
        for level in (0..path.len()).rev() {
            let (var, colours) = &path[level];
            for &other in order.iter().filter(|&&other| colours[other] == colours[*var]) {
                if orbits[other] == orbits[*var] {
                    continue;
                }
                let mut image = self.singling_out(colours, other)?;
                // Most symmetries of a large group, such as a swap of two rows, keep what is left alike in its order.
                let next = path.get(level + 1).map_or(&last, |next| &next.1);
                let mut accepted = self.matching(order, next, &image).filter(|_| self.guesses);
                if !accepted.as_ref().map_or(Some(false), |guess| accept(guess.clone()))? {
                    for (var, colours) in &path[level + 1..] {
                        let Some(&like) = [var]
                            .into_iter()
                            .chain(order)
                            .find(|&&like| image[like] == colours[*var])
                        else {
                            break;
                        };
                        image = self.singling_out(&image, like)?;
                    }
                    accepted = self.matching(order, &last, &image);
                    if !accepted.as_ref().map_or(Some(false), |targets| accept(targets.clone()))? {
                        continue;
                    }
                }
                if let Some(targets) = accepted {
                    for (var, target) in targets.into_iter().enumerate() {
                        let (kept, merged) = (orbits[var], orbits[target]);
                        orbits
                            .iter_mut()
                            .filter(|orbit| kept != merged && **orbit == merged)
                            .for_each(|orbit| *orbit = kept);
                    }
                }
            }
        }
        Some(())
    }

    fn matching(&self, order: &[Var], from: &Colouring, to: &Colouring) -> Option<Vec<Var>> {
        let mut by_colour = order.iter().rev().map(|&var| (to[var], var)).into_group_map();
        let mut targets = (0..self.decisions).collect_vec();
        for &var in order {
            targets[var] = by_colour.get_mut(&from[var])?.pop()?;
        }
        Some(targets)
    }
}
