//! The tables hold whole numbers, so terms with fractions are multiplied up.

use super::analysis::{Miss, Read, Reader};
use crate::engine::route::model::Formula;
use crate::tree::{Collect, Comprehension, Kind, Operator, Term};
use crate::value::Value;

const GREATEST_FACTOR: i64 = 100_000;

impl Reader<'_> {
    /// The formulas of these numbers, all times one positive factor.
    pub(super) fn scaled_alike(&mut self, terms: &[&Term]) -> Read<Vec<Formula>> {
        let mut factor = 1;
        while factor <= GREATEST_FACTOR {
            let read = |term: &&Term| {
                let term = if factor == 1 {
                    (*term).clone()
                } else {
                    self.times(term, &constant(factor, term))?
                };
                self.number(&term)
            };
            match terms.iter().map(read).collect() {
                Err(Miss::Fraction(denominator)) => factor = factor.saturating_mul(denominator),
                read => return read,
            }
        }
        Err(Miss::NoForm)
    }

    /// Carries a constant factor in to where the fractions arise.
    fn times(&mut self, term: &Term, factor: &Term) -> Read<Term> {
        let joined = |operator, left: &Term, right: &Term| {
            Kind::Binary(operator, left.clone(), right.clone()).at(term.span)
        };
        let mut folded = |operator, left, right| -> Read<Term> {
            Ok(Kind::Constant(self.evaluator.value(&joined(operator, left, right))?).at(term.span))
        };
        let (inner, factor) = match &term.kind {
            _ if term.constant().is_some() => return folded(Operator::Multiply, term, factor),
            Kind::Binary(operator @ (Operator::Multiply | Operator::Divide), inner, by)
                if by.constant().is_some() =>
            {
                (inner, folded(*operator, factor, by)?)
            }
            Kind::Binary(Operator::Multiply, by, inner) if by.constant().is_some() => {
                (inner, folded(Operator::Multiply, factor, by)?)
            }
            Kind::Negate(_) | Kind::Binary(Operator::Add | Operator::Subtract, ..) => {
                let parts = term.children().into_iter().map(|part| self.times(part, factor));
                return Ok(term.with_children(parts.collect::<Read<_>>()?));
            }
            Kind::Comprehension(sum) if sum.collect == Collect::Sum => {
                let body = joined(Operator::Multiply, &sum.body, factor);
                return Ok(Kind::Comprehension(Comprehension { body, ..sum.clone() }).at(term.span));
            }
            _ => return Ok(joined(Operator::Multiply, term, factor)),
        };
        self.times(inner, &factor)
    }
}

fn constant(number: i64, beside: &Term) -> Term {
    Kind::Constant(Value::from(number)).at(beside.span)
}
