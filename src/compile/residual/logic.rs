//! True-or-false terms: folding, flattening and pushing `not` inward.

use super::Residual;
use crate::base::fault::{Fault, Outcome};
use crate::base::source::Span;
use crate::compile::facts;
use crate::tree::{Clause, Collect, Comprehension, Kind, Node, Relation, Term};
use crate::value::Value;

impl Residual<'_> {
    /// The residual of a term that stands where true or false is wanted. It is never undefined.
    pub fn truth(&mut self, term: &Term) -> Outcome<Term> {
        let span = term.span;
        let residual = match &term.kind {
            _ if self.load_constant_inputs(term) => self.term(term)?,
            Kind::Truth(inner) => self.truth(inner)?,
            Kind::Not(inner) => {
                let inner = self.truth(inner)?;
                self.negation(&inner, span)
            }
            Kind::And(parts) => self.lazy_junction(false, parts, span)?,
            Kind::Or(parts) => self.lazy_junction(true, parts, span)?,
            Kind::If(..) => self.conditional(term, Self::truth)?,
            Kind::Call(function, arguments) => self.call(*function, arguments, term, true)?,
            _ => self.term(term)?,
        };
        self.as_truth(residual)
    }

    /// Makes a residual term fit to stand where true or false is wanted.
    pub(super) fn as_truth(&mut self, term: Term) -> Outcome<Term> {
        match (&term.kind, term.constant()) {
            (Kind::Fails(_), _) => Ok(undefined_is_false(&term)),
            (_, Some(Value::Bool(_))) => Ok(term),
            (_, Some(_)) => self.evaluate(&Kind::Truth(term.clone()).at(term.span)),
            _ if self.can_be_undefined(&term) => Ok(Kind::Truth(term.clone()).at(term.span)),
            _ => Ok(term),
        }
    }

    /// Looks no further than a part that settles the whole.
    fn lazy_junction(&mut self, settling: bool, parts: &[Term], span: Span) -> Outcome<Term> {
        let mut residual = Vec::new();
        for part in parts {
            let part = self.truth(part)?;
            let ends = settles(settling, &part);
            residual.push(part);
            if ends {
                break;
            }
        }
        Ok(junction(settling, residual, span))
    }

    pub(super) fn conditional(
        &mut self,
        term: &Term,
        branch: fn(&mut Self, &Term) -> Outcome<Term>,
    ) -> Outcome<Term> {
        let parts = term.children();
        let condition = self.truth(parts[0])?;
        match truth_of(&condition) {
            Some(truth) => branch(self, parts[if truth { 1 } else { 2 }]),
            None if matches!(condition.kind, Kind::Fails(_)) => Ok(condition),
            None => {
                Ok(Kind::If(condition, branch(self, parts[1])?, branch(self, parts[2])?)
                    .at(term.span))
            }
        }
    }

    /// Takes a residual truth.
    pub(super) fn negation(&self, term: &Term, span: Span) -> Term {
        let negated = |part: &Term| self.negation(part, part.span);
        let kind = match &term.kind {
            Kind::Fails(_) => return term.clone(),
            Kind::Not(inner) => return inner.clone(),
            Kind::And(parts) => return junction(true, parts.iter().map(negated), span),
            Kind::Or(parts) => return junction(false, parts.iter().map(negated), span),
            Kind::If(condition, then, otherwise) => {
                Some(Kind::If(condition.clone(), negated(then), negated(otherwise)))
            }
            Kind::Compare(relation, left, right) => self
                .opposite(*relation, left, right)
                .map(|opposite| Kind::Compare(opposite, left.clone(), right.clone())),
            Kind::Comprehension(inner)
                if facts::is_truth(term) && self.has_defined_sources(&inner.clauses) =>
            {
                let collect =
                    if inner.collect == Collect::All { Collect::Any } else { Collect::All };
                Some(Kind::Comprehension(Comprehension {
                    collect,
                    clauses: inner.clauses.clone(),
                    body: negated(&inner.body),
                }))
            }
            _ => truth_of(term).map(|truth| Kind::Chosen(Value::Bool(!truth))),
        };
        kind.unwrap_or_else(|| Kind::Not(term.clone())).at(span)
    }

    fn opposite(&self, relation: Relation, left: &Node, right: &Node) -> Option<Relation> {
        // Sets are only partly ordered: what is not a subset need not be a superset.
        let ordered =
            facts::is_number(self.variables, left) || facts::is_number(self.variables, right);
        match relation {
            _ if self.can_be_undefined(left) || self.can_be_undefined(right) => None,
            Relation::Equal => Some(Relation::Unequal),
            Relation::Unequal => Some(Relation::Equal),
            Relation::Less if ordered => Some(Relation::AtLeast),
            Relation::AtMost if ordered => Some(Relation::Greater),
            Relation::Greater if ordered => Some(Relation::AtMost),
            Relation::AtLeast if ordered => Some(Relation::Less),
            _ => None,
        }
    }

    pub(super) fn has_defined_sources(&self, clauses: &[Clause]) -> bool {
        !clauses.iter().any(|clause| self.can_be_undefined(clause.term()))
    }
}

pub(super) fn truth_of(term: &Node) -> Option<bool> {
    term.constant()?.as_bool()
}

/// Whether evaluation ends at this part of an `or` (`settling` is true) or an `and`.
pub(super) fn settles(settling: bool, part: &Node) -> bool {
    truth_of(part) == Some(settling) || matches!(part.kind, Kind::Fails(_))
}

/// An `or` (`settling` is true) or an `and` of residual truths, flat and without constants.
pub(super) fn junction(settling: bool, parts: impl IntoIterator<Item = Term>, span: Span) -> Term {
    let mut kept: Vec<Term> = Vec::new();
    for part in parts {
        match (&part.kind, truth_of(&part)) {
            (_, Some(truth)) if truth == settling => {
                return Kind::Chosen(Value::Bool(settling)).at(span);
            }
            (_, Some(_)) => {}
            (Kind::Or(inner), _) if settling => kept.extend(inner.iter().cloned()),
            (Kind::And(inner), _) if !settling => kept.extend(inner.iter().cloned()),
            _ => kept.push(part),
        }
    }
    match kept.first() {
        None => Kind::Chosen(Value::Bool(!settling)).at(span),
        Some(first) if kept.len() == 1 || matches!(first.kind, Kind::Fails(_)) => first.clone(),
        _ if settling => Kind::Or(kept).at(span),
        _ => Kind::And(kept).at(span),
    }
}

/// Takes a `Fails`.
pub(super) fn undefined_is_false(failed: &Term) -> Term {
    match failed.kind {
        Kind::Fails(Fault::Undefined(_)) => Kind::Chosen(Value::Bool(false)).at(failed.span),
        _ => failed.clone(),
    }
}
