//! Hereditary rules on a set: those that hold of it just when they hold of each small part of it.
//! An engine that can't enforce one can still have the evaluator try it on those parts.

use super::shape::{Holder, Shape};
use super::{ConstraintGraph, Problem};
use crate::tree::{Builtin, Clause, Collect, Comprehension, Kind, Operator, Term};
use crate::value::{Set, Value};

/// Takes some ascending places among the set's candidates, and gives those that can't join them.
pub type Breakers = Box<dyn Fn(&[u32]) -> Vec<u32> + Send + Sync>;

impl ConstraintGraph<'_> {
    /// If the rule is hereditary: the size of the largest part that it must be tried on, and how to try it.
    pub fn hereditary(&self, rule: usize) -> Option<(usize, Breakers)> {
        let term = self.problem.rules[rule].term.clone();
        let [variable] = self.problem.variables_of(&term)[..] else { return None };
        let Shape::Many(many) = &self.encoding.shapes[variable] else { return None };
        let (Holder::Set(wrap), true) = (many.holder, self.open_variables() == [variable]) else {
            return None;
        };
        let items: Vec<Value> =
            many.entries.iter().map(|entry| entry.item.known().cloned()).collect::<Option<_>>()?;
        let (arity, evaluator) = (self.problem.arity(&term)?, self.problem.evaluator());
        let breakers = move |chosen: &[u32]| {
            let mut evaluator = evaluator.clone();
            let breaks_rule = |place: &u32| {
                let members = itertools::Itertools::dedup(itertools::merge(chosen, [place]));
                let members = members.map(|&member| items[member as usize].clone()).collect();
                evaluator.assign(variable, Set::from_sorted(members).with_wrap(wrap).into());
                // A mistake is reported when a whole solution is judged.
                evaluator.holds(&term) == Ok(false)
            };
            (0..items.len() as u32).filter(breaks_rule).collect()
        };
        Some((arity, Box::new(breakers)))
    }
}

impl Problem {
    fn is_known(&self, term: &Term) -> bool {
        self.variables_of(term).is_empty()
    }

    fn arity(&self, rule: &Term) -> Option<usize> {
        match &rule.kind {
            _ if self.is_known(rule) => Some(0),
            Kind::Truth(inner) => self.arity(inner),
            Kind::And(parts) => {
                parts.iter().try_fold(0, |most, part| Some(self.arity(part)?.max(most)))
            }
            Kind::Or(parts) => parts.iter().map(|part| self.arity(part)).sum(),
            Kind::Comprehension(inner) if inner.collect == Collect::All => {
                Some(self.choice_arity(inner)? + self.arity(&inner.body)?)
            }
            Kind::Builtin(Builtin::AllDifferent, items) => Some(2 * self.item_arity(&items[0])?),
            _ => None,
        }
    }

    /// How many members it takes to make one choice of the generators.
    fn choice_arity(&self, whole: &Comprehension) -> Option<usize> {
        let arity = |clause: &Clause| match clause {
            Clause::For(_, source) => self.item_arity(source),
            Clause::If(condition) => self.is_known(condition).then_some(0),
        };
        whole.clauses.iter().map(arity).sum()
    }

    /// How many members it takes to put one item in a collection, which no further member takes out.
    fn item_arity(&self, collection: &Term) -> Option<usize> {
        match &collection.kind {
            _ if self.is_known(collection) => Some(0),
            Kind::Variable(_) => Some(1),
            Kind::Binary(Operator::Subtract, left, right) if self.is_known(right) => {
                self.item_arity(left)
            }
            Kind::Binary(Operator::Intersect | Operator::Union, left, right) => {
                Some(self.item_arity(left)? + self.item_arity(right)?)
            }
            Kind::Comprehension(inner)
                if matches!(inner.collect, Collect::List | Collect::Set)
                    && self.is_known(&inner.body) =>
            {
                self.choice_arity(inner)
            }
            Kind::Builtin(builtin, arguments) => {
                let size = match (builtin, &arguments[..]) {
                    (Builtin::Pairs, _) => 2,
                    (Builtin::Triples, _) => 3,
                    (Builtin::Subsets, [_, size]) => {
                        size.constant()?.to_count().ok()?.min(u16::MAX.into())
                    }
                    _ => return None,
                };
                Some(size * self.item_arity(&arguments[0])?)
            }
            _ => None,
        }
    }
}
