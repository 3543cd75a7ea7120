//! What an engine makes of a task.

use num_bigint::BigUint;

use super::SweepPlan;
use super::closed_form::Calculation;
use crate::search::{Kept, Score, Subtree, Tree};
use crate::value::Value;

pub enum Planned {
    Search(Plan),
    /// For a count or an optimum: dynamic programming over a frontier.
    Sweep(Box<SweepPlan>),
    /// There is no solution, for this reason.
    Impossible(String),
    /// For `Aim::One`: a solution, or a best one, built by other means, as a value for each variable.
    Found(Vec<Value>),
    /// For `Aim::Count` with no objective and no group: the count is this number times the counts of these plans,
    /// which leave nothing unchecked.
    Product(BigUint, Vec<Plan>),
    /// For `Aim::Count` with no objective: a calculation of the count, or of the classes if there is a group.
    Calculated(Calculation),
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
    /// Whether it visits every solution, with weight 1, whatever the aim was.
    pub lists_each: bool,
    /// A count is the sum of the weights over this.
    pub divisor: u64,
    /// For a tree with no bottom: seek the optimum under a floor that falls from the ceiling, as far as this.
    pub deepen_to: Option<Score>,
    /// Sentences on the space, branching, bounds and symmetry chosen, and why.
    pub method: Vec<String>,
    /// What each rule that prunes became.
    pub forms: Vec<(usize, &'static str)>,
    pub lead: Option<Box<Lead>>,
}

/// How far a search came while it took turns with others.
pub struct Lead {
    pub found: Vec<Kept>,
    /// The best solution of any of them, as its score and a value for each variable.
    pub best: Option<(Score, Vec<Value>)>,
    pub rest: Vec<Subtree>,
    /// The next restart, if there are more.
    pub attempt: Option<u64>,
}

impl Plan {
    /// One that enforces every rule and has no objective.
    pub fn new(search: Box<dyn Tree>, decode: Decode, method: Vec<String>) -> Plan {
        let (unchecked, forms) = (Vec::new(), Vec::new());
        Plan {
            search,
            decode,
            unchecked,
            scored: false,
            counts_classes: false,
            lists_each: false,
            divisor: 1,
            deepen_to: None,
            method,
            forms,
            lead: None,
        }
    }
}
