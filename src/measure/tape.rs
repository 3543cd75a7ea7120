//! Residual rules as a straight line of steps, each of which has an interval form.

use std::sync::Arc;

use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

use super::interval::Interval;
use super::numbers::enclosed;
use crate::base::{Diagnostic, Fault, Outcome, StopToken, refuse};
use crate::compile::Problem;
use crate::tree::{Builtin, Kind, Node, Operator, Relation, Term};
use crate::value::{Domain, Number, Value};

define_index_type! {
    /// A place in `Tape::steps`, and the result of that step.
    #[derive(Default)]
    pub struct Slot = usize;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// A place in `Tape::constants`.
    Constant(usize),
    Undefined,
    Variable(usize),
    Negate(Slot),
    Add(Slot, Slot),
    Multiply(Slot, Slot),
    Reciprocal(Slot),
    Root(Slot),
    Floor(Slot),
    /// The operand, and its negative.
    Abs(Slot, Slot),
    Max(Slot, Slot),
    Min(Slot, Slot),
    If(Slot, Slot, Slot),
    Truth(bool),
    Not(Slot),
    And(Slot, Slot),
    Less([Slot; 2]),
    AtMost([Slot; 2]),
    Equal([Slot; 2]),
    Unequal([Slot; 2]),
}

#[derive(Default)]
pub struct Tape {
    /// Where each variable's domain starts, and its length.
    pub axes: Vec<(Interval, Interval)>,
    pub constants: Vec<Interval>,
    pub steps: IndexVec<Slot, Step>,
    /// Whether all the rules hold.
    pub verdict: Slot,
}

impl Tape {
    pub fn of(problem: &Problem, axes: Vec<(Interval, Interval)>) -> Outcome<Tape> {
        let (constants, steps, terms) = Default::default();
        let tape = Tape { axes, ..Tape::default() };
        let mut writer = Writer { tape, token: problem.token(), constants, steps, terms };
        let rules: Vec<Term> = problem.rules.iter().map(|rule| rule.term.clone()).collect();
        let verdict = writer.junction(false, &rules)?;
        Ok(Tape { verdict, ..writer.tape })
    }
}

/// Equal steps share a slot.
struct Writer<'a> {
    tape: Tape,
    token: &'a StopToken,
    constants: FxHashMap<Number, Slot>,
    steps: FxHashMap<Step, Slot>,
    /// It holds each term too, so that no other node can take the address.
    terms: FxHashMap<*const Node, (Term, Slot)>,
}

impl Writer<'_> {
    fn write(&mut self, step: Step) -> Slot {
        let step = match step {
            Step::Add(a, b) => Step::Add(a.min(b), a.max(b)),
            Step::Multiply(a, b) => Step::Multiply(a.min(b), a.max(b)),
            Step::Not(a) if let Step::Not(inner) = self.tape.steps[a] => return inner,
            other => other,
        };
        *self.steps.entry(step).or_insert_with(|| self.tape.steps.push(step))
    }

    fn constant(&mut self, number: &Number) -> Outcome<Slot> {
        if let Some(&slot) = self.constants.get(number) {
            return Ok(slot);
        }
        self.tape.constants.push(enclosed(number, self.token)?);
        let slot = self.write(Step::Constant(self.tape.constants.len() - 1));
        self.constants.insert(number.clone(), slot);
        Ok(slot)
    }

    fn is_truth(&self, slot: Slot) -> bool {
        use Step::{And, AtMost, Equal, Less, Not, Truth, Unequal};
        let step = self.tape.steps[slot];
        matches!(step, Truth(_) | Not(_) | And(..) | Less(_) | AtMost(_) | Equal(_) | Unequal(_))
    }

    fn number(&mut self, term: &Term) -> Outcome<Slot> {
        let slot = self.term(term)?;
        if self.is_truth(slot) { Err(no_form().at(term.span).into()) } else { Ok(slot) }
    }

    fn truth(&mut self, term: &Term) -> Outcome<Slot> {
        let slot = self.term(term)?;
        if self.is_truth(slot) { Ok(slot) } else { Err(no_form().at(term.span).into()) }
    }

    fn term(&mut self, term: &Term) -> Outcome<Slot> {
        if let Some(&(_, slot)) = self.terms.get(&Arc::as_ptr(term)) {
            return Ok(slot);
        }
        self.token.check()?;
        let slot = stacker::maybe_grow(256 << 10, 8 << 20, || self.fresh(term));
        let slot = slot.map_err(|fault| fault.or_at(term.span))?;
        self.terms.insert(Arc::as_ptr(term), (term.clone(), slot));
        Ok(slot)
    }

    fn fresh(&mut self, term: &Term) -> Outcome<Slot> {
        let step = match (&term.kind, term.constant()) {
            (_, Some(Value::Number(number))) => return self.constant(number),
            (_, Some(Value::Bool(truth))) => Step::Truth(*truth),
            (Kind::Variable(variable), _) => Step::Variable(*variable),
            (Kind::Fails(Fault::Undefined(_)), _) => Step::Undefined,
            (Kind::Fails(fault), _) => return Err(fault.clone()),
            (Kind::Negate(inner), _) => Step::Negate(self.number(inner)?),
            (Kind::Binary(operator, left, right), _) => {
                let left = self.number(left)?;
                return self.binary(*operator, left, right);
            }
            (Kind::Chain(first, rest), _) => {
                return rest.iter().try_fold(self.number(first)?, |left, (operator, right)| {
                    self.binary(*operator, left, right)
                });
            }
            (Kind::Compare(relation, left, right), _) => {
                return self.comparison(*relation, left, right);
            }
            (Kind::Truth(inner), _) => return self.truth(inner),
            (Kind::Not(inner), _) => Step::Not(self.truth(inner)?),
            (Kind::And(parts), _) => return self.junction(false, parts),
            (Kind::Or(parts), _) => return self.junction(true, parts),
            (Kind::If(condition, then, otherwise), _) => {
                let (condition, then) = (self.truth(condition)?, self.term(then)?);
                if self.is_truth(then) {
                    let otherwise = self.truth(otherwise)?;
                    return Ok(self.either(condition, then, otherwise));
                }
                Step::If(condition, then, self.number(otherwise)?)
            }
            (Kind::Builtin(builtin, arguments), _) => return self.call(*builtin, arguments),
            _ => return Err(no_form().into()),
        };
        Ok(self.write(step))
    }

    /// An `or` (`settling` is true) or an `and`.
    fn junction(&mut self, settling: bool, parts: &[Term]) -> Outcome<Slot> {
        let flip =
            |this: &mut Self, slot| if settling { this.write(Step::Not(slot)) } else { slot };
        let mut all = None;
        for part in parts {
            let part = self.truth(part)?;
            let part = flip(self, part);
            all = Some(all.map_or(part, |earlier| self.write(Step::And(earlier, part))));
        }
        let all = all.unwrap_or_else(|| self.write(Step::Truth(true)));
        Ok(flip(self, all))
    }

    /// An `if` whose branches are true or false.
    fn either(&mut self, condition: Slot, then: Slot, otherwise: Slot) -> Slot {
        let unless = self.write(Step::Not(condition));
        let [first, second] = [(condition, then), (unless, otherwise)].map(|(case, branch)| {
            let fails = self.write(Step::Not(branch));
            let broken = self.write(Step::And(case, fails));
            self.write(Step::Not(broken))
        });
        self.write(Step::And(first, second))
    }

    fn binary(&mut self, operator: Operator, left: Slot, right: &Term) -> Outcome<Slot> {
        if operator == Operator::Power {
            let exponent = right.constant().and_then(Value::as_i64).ok_or_else(|| {
                Diagnostic::new("in a `measure`, an exponent must be a constant whole number")
                    .hint("write `sqrt(x)` for a square root, or raise the other side to the power")
                    .at(right.span)
            })?;
            return self.power(left, exponent);
        }
        let right = self.number(right)?;
        Ok(match operator {
            Operator::Add => self.write(Step::Add(left, right)),
            Operator::Subtract => self.difference(left, right),
            Operator::Multiply => self.write(Step::Multiply(left, right)),
            Operator::Divide => self.quotient(left, right),
            Operator::Div | Operator::Mod => {
                let quotient = self.quotient(left, right);
                let whole = self.write(Step::Floor(quotient));
                if operator == Operator::Div {
                    return Ok(whole);
                }
                let taken = self.write(Step::Multiply(whole, right));
                self.difference(left, taken)
            }
            _ => return Err(no_form().into()),
        })
    }

    fn difference(&mut self, left: Slot, right: Slot) -> Slot {
        let negated = self.write(Step::Negate(right));
        self.write(Step::Add(left, negated))
    }

    fn quotient(&mut self, left: Slot, right: Slot) -> Slot {
        let reciprocal = self.write(Step::Reciprocal(right));
        self.write(Step::Multiply(left, reciprocal))
    }

    fn power(&mut self, base: Slot, exponent: i64) -> Outcome<Slot> {
        let times = exponent.unsigned_abs();
        let Some(leading) = times.checked_ilog2() else {
            // One, wherever the base is defined.
            let (zero, one) = (self.constant(&0.into())?, self.constant(&1.into())?);
            let nothing = self.write(Step::Multiply(zero, base));
            return Ok(self.write(Step::Add(nothing, one)));
        };
        let power = (0..leading).rev().fold(base, |power, bit| {
            let square = self.write(Step::Multiply(power, power));
            if times >> bit & 1 == 1 { self.write(Step::Multiply(square, base)) } else { square }
        });
        Ok(if exponent < 0 { self.write(Step::Reciprocal(power)) } else { power })
    }

    fn comparison(&mut self, relation: Relation, left: &Term, right: &Term) -> Outcome<Slot> {
        if relation == Relation::In {
            return self.membership(left, right);
        }
        let a = self.term(left)?;
        if self.is_truth(a) && matches!(relation, Relation::Equal | Relation::Unequal) {
            let b = self.truth(right)?;
            let opposite = self.write(Step::Not(b));
            let same = self.either(a, b, opposite);
            let is_equal = relation == Relation::Equal;
            return Ok(if is_equal { same } else { self.write(Step::Not(same)) });
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        Ok(self.write(match relation {
            Relation::Less => Step::Less([a, b]),
            Relation::AtMost => Step::AtMost([a, b]),
            Relation::Greater => Step::Less([b, a]),
            Relation::AtLeast => Step::AtMost([b, a]),
            Relation::Unequal => Step::Unequal([a, b]),
            Relation::Equal | Relation::In => Step::Equal([a, b]),
        }))
    }

    fn membership(&mut self, item: &Term, whole: &Term) -> Outcome<Slot> {
        if let Some(Value::Domain(domain)) = whole.constant()
            && let Domain::Reals { low, high } = &**domain
        {
            let (low, item, high) = (self.constant(low)?, self.number(item)?, self.constant(high)?);
            let [above, below] =
                [[low, item], [item, high]].map(|pair| self.write(Step::AtMost(pair)));
            return Ok(self.write(Step::And(above, below)));
        }
        let hint =
            "in a rule `a..b` holds only whole numbers: for the interval, write `a <= x <= b`";
        refuse("`measure` can't test whether a real number is in a collection", hint)
    }

    fn call(&mut self, name: Builtin, arguments: &[Term]) -> Outcome<Slot> {
        let items = match (name, arguments) {
            (Builtin::Abs, [only]) => {
                let only = self.number(only)?;
                let negated = self.write(Step::Negate(only));
                return Ok(self.write(Step::Abs(only, negated)));
            }
            (Builtin::Sqrt, [only]) => {
                return self.number(only).map(|only| self.write(Step::Root(only)));
            }
            (Builtin::Min | Builtin::Max, [_, _, ..]) => arguments,
            (_, [only]) => match &only.kind {
                Kind::List(items) => items,
                Kind::Set(items) if matches!(name, Builtin::Min | Builtin::Max) => items,
                _ => return Err(no_form().into()),
            },
            _ => return Err(no_form().into()),
        };
        let join = match name {
            Builtin::Sum | Builtin::Count => Step::Add,
            Builtin::Product => Step::Multiply,
            Builtin::Min => Step::Min,
            Builtin::Max => Step::Max,
            _ => return Err(no_form().into()),
        };
        let mut whole = None;
        for item in items {
            let item =
                if name == Builtin::Count { self.indicator(item)? } else { self.number(item)? };
            whole = Some(whole.map_or(item, |earlier| self.write(join(earlier, item))));
        }
        whole.ok_or_else(|| no_form().into())
    }

    fn indicator(&mut self, term: &Term) -> Outcome<Slot> {
        let step =
            Step::If(self.truth(term)?, self.constant(&1.into())?, self.constant(&0.into())?);
        Ok(self.write(step))
    }
}

fn no_form() -> Diagnostic {
    Diagnostic::new("`measure` can't put bounds on this expression").hint(
        "real unknowns go with arithmetic, comparisons, logic, `if`, `abs`, `sqrt`, `min`, `max`, \
         `sum`, `product` and `count`, and with comprehensions over known collections",
    )
}
