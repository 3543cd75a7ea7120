//! Reads a rule on one unknown set as a formula over the options.
//!
//! Generators run over every option that the set might hold, and the evaluator works out whatever does not read the set.

mod extremes;
mod generators;
mod moves;
mod numbers;
mod rows;
mod sets;
mod whole;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::formula::{Formula, Total};
use super::options::Options;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::Stop;
use crate::compile::{Problem, facts};
use crate::eval::Evaluator;
use crate::tree::{self, Collect, Kind, LocalId, Node, Relation, Term};
use crate::value::Value;

/// What the reading of a problem may cost, and what each rule may cost when that is spent.
const EFFORT: usize = 1_000_000_000;
const EFFORT_OF_RULE: usize = 5_000_000;

/// Effort counts time and memory alike. One step of arithmetic for one option costs 1.
mod cost {
    pub const EVALUATION: usize = 150;
    pub const FORMULA: usize = 300;
    pub const MEMBER: usize = 20;
}

/// Why a term has no formula.
pub enum Halt {
    /// Its form is not known, it is too large, or evaluating a part of it failed. The evaluator must judge it.
    Unread,
    Stopped(Stop),
}

pub type Read<T> = Result<T, Halt>;

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        if let Fault::Stopped(stop) = fault { Halt::Stopped(stop) } else { Halt::Unread }
    }
}

/// `None` for what was not read.
pub fn optional<T>(read: Read<T>) -> Outcome<Option<T>> {
    match read {
        Ok(found) => Ok(Some(found)),
        Err(Halt::Unread) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop.into()),
    }
}

/// A memo by address. It holds each term too, so that no other node can take the address.
type ByNode<T> = FxHashMap<*const Node, (Term, T)>;

pub struct Reader<'a> {
    problem: &'a Problem,
    options: &'a Options,
    /// The options again, as the table of a local by itself.
    values: Rc<[Value]>,
    evaluator: Evaluator,
    effort_left: usize,
    inputs: ByNode<Rc<Inputs>>,
    /// The value of a term of one local, for each option.
    tables: ByNode<Option<Rc<[Value]>>>,
    /// The items of a collection that reads no local.
    collections: ByNode<Rc<[sets::Item]>>,
}

struct Inputs {
    reads_set: bool,
    locals: Vec<LocalId>,
}

impl<'a> Reader<'a> {
    pub fn new(problem: &'a Problem, options: &'a Options) -> Reader<'a> {
        Reader {
            problem,
            options,
            values: options.all().iter().collect(),
            evaluator: problem.evaluator(),
            effort_left: EFFORT,
            inputs: ByNode::default(),
            tables: ByNode::default(),
            collections: ByNode::default(),
        }
    }

    pub fn rule(&mut self, term: &Term) -> Read<Formula> {
        self.begin(term)?;
        self.truth(term)
    }

    pub fn objective(&mut self, term: &Term) -> Read<Total> {
        self.begin(term)?;
        let total = self.total(term)?;
        self.by_tiles(&total).unwrap_or(total).gathered().ok_or(Halt::Unread)
    }

    /// A term that mixes unlike types is left for the evaluator to report.
    fn begin(&mut self, term: &Term) -> Read<()> {
        self.effort_left = self.effort_left.max(EFFORT_OF_RULE);
        self.inputs.clear();
        self.tables.clear();
        self.collections.clear();
        self.evaluator.assign(0, self.options.set_of(0..self.options.len().min(1)));
        Ok(self.evaluator.defined_value(term).map(drop)?)
    }

    fn spend(&mut self, effort: usize) -> Read<()> {
        self.problem.watch().check().map_err(Halt::Stopped)?;
        self.effort_left = self.effort_left.saturating_sub(effort);
        if self.effort_left == 0 { Err(Halt::Unread) } else { Ok(()) }
    }

    fn inputs(&mut self, term: &Term) -> Rc<Inputs> {
        let (_, inputs) = self.inputs.entry(Term::as_ptr(term)).or_insert_with(|| {
            let reads_set = !self.problem.variables_of(term).is_empty();
            (term.clone(), Rc::new(Inputs { reads_set, locals: term.free_locals() }))
        });
        inputs.clone()
    }

    fn reads_set(&mut self, term: &Term) -> bool {
        match term.kind {
            Kind::Constant(_) | Kind::Chosen(_) | Kind::Local(_) => false,
            _ => self.inputs(term).reads_set,
        }
    }

    /// Takes a term that does not read the set.
    fn known(&mut self, term: &Term) -> Read<Value> {
        self.spend(cost::EVALUATION)?;
        if self.reads_set(term) { Err(Halt::Unread) } else { Ok(self.evaluator.value(term)?) }
    }

    fn truth(&mut self, term: &Term) -> Read<Formula> {
        if !self.reads_set(term) {
            self.spend(cost::EVALUATION)?;
            return Ok(Formula::constant(self.evaluator.holds(term)?));
        }
        self.spend(cost::FORMULA)?;
        let read = match &term.kind {
            Kind::Truth(inner) => return self.truth(inner),
            Kind::Not(inner) => return Ok(self.truth(inner)?.is(false)),
            Kind::And(parts) => return Ok(Formula::all(self.parts(parts, false)?)),
            Kind::Or(parts) => return Ok(Formula::any(self.parts(parts, true)?)),
            Kind::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                return match condition.truth() {
                    Some(truth) => self.truth(if truth { then } else { otherwise }),
                    None => Ok(conditional(condition, self.truth(then)?, self.truth(otherwise)?)),
                };
            }
            Kind::Comprehension(inner) if matches!(inner.collect, Collect::All | Collect::Any) => {
                let wanted = inner.collect == Collect::Any;
                return Ok(self.exists(inner, wanted)?.is(wanted));
            }
            Kind::Compare(relation, left, right) => self.comparison(*relation, left, right),
            Kind::Builtin(builtin, arguments) => match (builtin.name(), &arguments[..]) {
                ("all_different", [items]) => self.all_different(items),
                ("attacks", [graph, from, to, occupied]) => {
                    self.attacks(graph, [from, to], occupied)
                }
                _ => Err(Halt::Unread),
            },
            _ => Err(Halt::Unread),
        };
        if let Err(Halt::Unread) = read { self.test_of_count(term) } else { read }
    }

    /// The parts of an `and` or an `or`, as far as one that settles it.
    fn parts(&mut self, parts: &[Term], settling: bool) -> Read<Vec<Formula>> {
        let mut read: Vec<Formula> = Vec::new();
        for part in parts {
            if read.last().is_none_or(|last| last.truth() != Some(settling)) {
                read.push(self.truth(part)?);
            }
        }
        Ok(read)
    }

    fn comparison(&mut self, relation: Relation, left: &Term, right: &Term) -> Read<Formula> {
        let is_equation = matches!(relation, Relation::Equal | Relation::Unequal);
        if relation == Relation::In {
            let item = self.known(left)?;
            self.contains(right, &item)
        } else if let Some(formula) = optional(self.extreme_compared(relation, left, right))? {
            Ok(formula)
        } else if self.problem.is_number(left) || self.problem.is_number(right) {
            self.numbers_compared(relation, left, right)
        } else if is_equation && (facts::is_truth(left) || facts::is_truth(right)) {
            let right = self.truth(right)?.is(relation == Relation::Equal);
            Ok(conditional(self.truth(left)?, right.clone(), right.is(false)))
        } else {
            self.sets_compared(relation, left, right)
        }
    }

    /// Any test of one count, such as `size(q & line) mod 2 == 0`, is tried on every value of the count.
    fn test_of_count(&mut self, term: &Term) -> Read<Formula> {
        let mut part = term;
        let (total, steps) = loop {
            let mut varying = part.children().into_iter().filter(|child| self.reads_set(child));
            part = match (&part.kind, varying.next(), varying.next()) {
                (Kind::Comprehension(_), ..) | (_, None, _) | (_, _, Some(_)) => {
                    return Err(Halt::Unread);
                }
                (_, Some(only), None) => only,
            };
            if let Some(total) = optional(self.total(part))?.and_then(Total::gathered)
                && let Some(steps) = total.steps()
            {
                break (total, steps);
            }
        };
        let test_of = |count: i64| {
            let value = Kind::Chosen(count.into()).at(part.span);
            tree::replace(term, &mut |other| Term::ptr_eq(other, part).then(|| value.clone()))
        };
        // A function that is called on the count may read the set too.
        if !self.problem.variables_of(&test_of(0)).is_empty() {
            return Err(Halt::Unread);
        }
        let mut allowed = Vec::new();
        for step in steps {
            self.spend(cost::FORMULA)?;
            allowed.push(self.evaluator.holds(&test_of(step))?);
        }
        Ok(Formula::tally(total.parts(), |count| allowed[count]))
    }
}

fn conditional(condition: Formula, then: Formula, otherwise: Formula) -> Formula {
    Formula::all([
        Formula::any([condition.clone().is(false), then]),
        Formula::any([condition, otherwise]),
    ])
}
