//! A choice of some options out of many: cells to occupy, or tiles to lay.

pub mod bits;
mod cutting;
mod planting;

use std::sync::Arc;

pub use bits::{Bits, Matrix};
pub use cutting::{Cutting, NO_CELL, Restatement};
pub use planting::Planting;

/// A place in the list of options.
pub type OptionId = u32;

#[derive(Clone)]
pub struct Selection {
    pub options: usize,
    /// The options that no rule bans outright.
    pub allowed: Bits,
    /// The least and the most options in a solution.
    pub size: (usize, usize),
    /// Row `a` holds the options that can't go with `a`.
    pub conflicts: Option<Matrix>,
    /// Row `a * options + b` holds the options that can't go with both `a` and `b`.
    pub thirds: Option<Matrix>,
    pub covers: Vec<Cover>,
    pub guarded: Vec<Guarded>,
    pub sums: Vec<Sum>,
    pub connections: Vec<Connection>,
    /// Empty, or for each option the others that are chosen just when it is.
    pub companions: Vec<Vec<OptionId>>,
    pub lazy: Vec<Lazy>,
    pub objective: Option<Linear>,
    /// The first so many covers are the cells of a region, each of which holds one tile at most.
    pub cells: usize,
    /// Lists of covers. In each list, every allowed option is in exactly one cover.
    pub partitions: Vec<Vec<usize>>,
}

/// Between `low` and `high` of the members are chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cover {
    /// In ascending order.
    pub members: Vec<OptionId>,
    pub low: usize,
    pub high: usize,
}

/// An option, and whether it is chosen.
pub type Literal = (OptionId, bool);

/// A cover that binds only the solutions in which all of `when` is true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Guarded {
    /// In ascending order.
    pub when: Vec<Literal>,
    pub cover: Cover,
    /// The counts within the cover's bounds that are not allowed, in ascending order.
    pub gaps: Vec<usize>,
}

/// The nodes that are present must be joined through each other.
#[derive(Clone)]
pub struct Connection {
    /// When each node is present: always, if it has no literal. No option comes twice.
    pub nodes: Vec<Option<Literal>>,
    /// Each node's neighbours. Every edge runs both ways.
    pub sides: Vec<Vec<u32>>,
}

/// A constant, and a weight for each option that is chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub weights: Vec<i64>,
    pub constant: i64,
}

/// The weights of the chosen options add up to `low` or more.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub weights: Vec<i64>,
    pub low: i64,
}

/// A rule that forbids some sets of up to `arity` options, and is too large to tabulate beforehand.
#[derive(Clone)]
pub struct Lazy {
    pub arity: usize,
    pub forbidden: Arc<Forbidden>,
}

/// Gives the options that can't join these.
pub type Forbidden = dyn Fn(&[OptionId]) -> Bits + Send + Sync;

/// The image of each option.
pub type Permutation = Vec<OptionId>;

/// A group that maps solutions to solutions of the same score, and how the search uses it.
#[derive(Clone)]
pub struct Symmetry {
    /// Every element, the identity first.
    pub group: Arc<Vec<Permutation>>,
    /// Orbits of options, each in ascending order. Every solution but the empty one meets one of them.
    pub orbits: Vec<Vec<OptionId>>,
    /// Whether a class of solutions counts once, or once for each of its members.
    pub counts_classes: bool,
}

impl Selection {
    pub fn new(options: usize) -> Selection {
        Selection {
            options,
            allowed: Bits::full(options),
            size: (0, options),
            conflicts: None,
            thirds: None,
            covers: Vec::new(),
            guarded: Vec::new(),
            sums: Vec::new(),
            connections: Vec::new(),
            companions: Vec::new(),
            lazy: Vec::new(),
            objective: None,
            cells: 0,
            partitions: Vec::new(),
        }
    }
}

impl Cover {
    /// Whether `high` forbids anything.
    pub fn caps(&self) -> bool {
        self.high < self.members.len()
    }

    #[inline(always)]
    pub fn allows(&self, count: usize, gaps: &[usize]) -> bool {
        (self.low..=self.high).contains(&count) && gaps.binary_search(&count).is_err()
    }

    pub fn is_exact(&self) -> bool {
        self.low == 1 && self.high == 1
    }
}
