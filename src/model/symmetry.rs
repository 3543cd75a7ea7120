//! Maps that send one choice of the decisions to another.

use std::sync::Arc;

use itertools::Itertools;

use super::Var;

/// A permutation of values.
#[derive(Clone, Debug, Default, Eq)]
pub struct Relabelling {
    /// The values that move, in ascending order, each with its image.
    moves: Option<Arc<[(i64, i64)]>>,
}

/// The decision `var` hands its value, relabelled by `values[var]`, to the decision `targets[var]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    pub targets: Vec<Var>,
    pub values: Vec<Relabelling>,
}

/// Values that may be permuted at will, in all these decisions at once.
#[derive(Clone, Debug)]
pub struct Interchange {
    /// In ascending order, as the values are.
    pub vars: Vec<Var>,
    pub values: Vec<i64>,
}

impl PartialEq for Relabelling {
    fn eq(&self, other: &Relabelling) -> bool {
        match (&self.moves, &other.moves) {
            (Some(own), Some(others)) => Arc::ptr_eq(own, others) || own == others,
            (own, others) => own.is_none() && others.is_none(),
        }
    }
}

impl std::hash::Hash for Relabelling {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.moves.as_ref().map(|moves| moves[0]).hash(state);
    }
}

impl Relabelling {
    pub fn new(pairs: impl IntoIterator<Item = (i64, i64)>) -> Relabelling {
        let mut moves: Vec<_> = pairs.into_iter().filter(|(from, to)| from != to).collect();
        moves.sort_unstable();
        moves.dedup();
        Relabelling { moves: (!moves.is_empty()).then(|| moves.into()) }
    }

    pub fn is_identity(&self) -> bool {
        self.moves.is_none()
    }

    #[inline]
    pub fn apply(&self, value: i64) -> i64 {
        let Some(moves) = &self.moves else { return value };
        moves.binary_search_by_key(&value, |&(from, _)| from).map_or(value, |place| moves[place].1)
    }

    pub fn inverse(&self) -> Relabelling {
        Relabelling::new(
            self.moves.iter().flat_map(|moves| moves.iter().map(|&(from, to)| (to, from))),
        )
    }

    fn then(&self, next: &Relabelling) -> Relabelling {
        match (&self.moves, &next.moves) {
            (None, _) => next.clone(),
            (_, None) => self.clone(),
            (Some(first), Some(second)) => Relabelling::new(
                first
                    .iter()
                    .chain(&**second)
                    .map(|&(from, _)| (from, next.apply(self.apply(from)))),
            ),
        }
    }
}

impl Symmetry {
    /// One that leaves values as they are.
    pub fn of_variables(targets: Vec<Var>) -> Symmetry {
        Symmetry { values: vec![Relabelling::default(); targets.len()], targets }
    }

    pub fn identity(decisions: usize) -> Symmetry {
        Symmetry::of_variables((0..decisions).collect())
    }

    pub fn then(&self, next: &Symmetry) -> Symmetry {
        // Neighbouring decisions are nearly always relabelled alike.
        let steps =
            self.targets.iter().zip(&self.values).map(|(&via, first)| (first, &next.values[via]));
        let runs = steps
            .dedup_with_count()
            .flat_map(|(count, (first, second))| std::iter::repeat_n(first.then(second), count));
        let (targets, values) =
            (self.targets.iter().map(|&via| next.targets[via]).collect(), runs.collect());
        Symmetry { targets, values }
    }
}

impl Interchange {
    /// Whether the symmetry turns each permutation of the values into another.
    pub fn is_kept_by(&self, symmetry: &Symmetry) -> bool {
        let Some(relabelling) = self.vars.first().map(|&var| &symmetry.values[var]) else {
            return true;
        };
        self.values
            .iter()
            .all(|&value| self.values.binary_search(&relabelling.apply(value)).is_ok())
            && self.vars.iter().all(|&var| {
                self.vars.binary_search(&symmetry.targets[var]).is_ok()
                    && symmetry.values[var] == *relabelling
            })
    }

    /// Each value swapped with the next.
    pub fn swaps(&self, decisions: usize) -> impl Iterator<Item = Symmetry> {
        self.values.windows(2).map(move |pair| {
            let [swap, _] =
                Interchange { vars: self.vars.clone(), values: pair.into() }.generators(decisions);
            swap
        })
    }

    /// A swap and a cycle, which together give every permutation of the values.
    pub fn generators(&self, decisions: usize) -> [Symmetry; 2] {
        [2, self.values.len()].map(|length| {
            let cycle = Relabelling::new(
                (0..length).map(|at| (self.values[at], self.values[(at + 1) % length])),
            );
            let mut symmetry = Symmetry::identity(decisions);
            self.vars.iter().for_each(|&var| symmetry.values[var] = cycle.clone());
            symmetry
        })
    }
}
