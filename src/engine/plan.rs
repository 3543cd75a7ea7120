//! What is asked of a planner, and what it gives.

use num_bigint::BigUint;

use super::closed_form::Reckoning;
use crate::base::fault::Outcome;
use crate::compile::Problem;
use crate::search::{Score, Tree};
use crate::tree::Term;
use crate::value::{Equivalence, Group, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Every solution exactly once, with weight 1.
    Each,
    /// Only the sum of the weights matters: for each score, if there is an objective.
    Count,
    /// One solution, or one best solution. Symmetric and dominated ones may be skipped.
    One,
}

/// A planner may prune by a symmetry only if it has proved that it preserves the domains, every rule and the objective.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub problem: &'a Problem,
    pub aim: Aim,
    /// Always maximised. A solution in which it is undefined is excluded.
    pub objective: Option<&'a Term>,
    /// Only with `Aim::Count`. A planner that can't count classes ignores it.
    pub up_to: Option<&'a Equivalence>,
}

impl<'a> Request<'a> {
    /// Only the general planner is asked about a group that has an `of`.
    pub fn group(&self) -> Option<&'a Group> {
        self.up_to?.plain()
    }

    pub fn has_scoped_group(&self) -> bool {
        self.up_to.is_some() && self.group().is_none()
    }
}

pub enum Planned {
    Search(Plan),
    /// There is no solution, for this reason.
    Impossible(String),
    /// For `Aim::One`: a solution, or a best one, built by other means, as a value for each variable.
    Found(Vec<Value>),
    /// For `Aim::Count` with no objective and no group: the count, by a formula.
    Counted(BigUint),
    /// Likewise: the count is this number times the counts of these plans, which leave nothing unchecked.
    Product(BigUint, Vec<Plan>),
    /// For `Aim::Count` with no objective: a longer calculation of the count, or of the classes if there is a group.
    Reckoned(Reckoning),
}

/// From what a space reads out to a value for each variable.
pub type Decode = Box<dyn Fn(&[i64]) -> Vec<Value> + Send + Sync>;

pub struct Plan {
    pub search: Box<dyn Tree>,
    pub decode: Decode,
    /// The rules that the space does not fully enforce. The caller judges them on every solution.
    pub unchecked: Vec<usize>,
    /// Whether the space's score is exactly the objective. If not, the caller evaluates it on every solution.
    pub scored: bool,
    /// Whether the weights count the classes of `Request::up_to`.
    pub counts_classes: bool,
    /// A count is the sum of the weights over this.
    pub divisor: u64,
    /// For a tree with no bottom: seek the optimum under a floor that falls from the ceiling, as far as this.
    pub deepen_to: Option<Score>,
    /// Sentences on the space, branching, bounds and symmetry chosen, and why.
    pub method: Vec<String>,
    /// What each enforced rule became.
    pub forms: Vec<(usize, &'static str)>,
}

type Planner = fn(&Request) -> Outcome<Option<Planned>>;

/// The most specialised first.
const PLANNERS: &[Planner] = &[
    super::closed_form::plan,
    super::circuit::plan,
    super::cover::plan,
    super::flags::plan,
    super::propagate::plan,
];

/// `None` if no planner takes this mix of variables.
pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    if request.has_scoped_group() {
        return super::propagate::plan(request);
    }
    PLANNERS.iter().find_map(|planner| planner(request).transpose()).transpose()
}
