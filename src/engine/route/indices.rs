//! Folds that walk an open route by index, as in `all(f(r[i], r[i + 1]) for i in 1..length(r))`.

use itertools::Itertools;

use super::analysis::{Miss, ROUTE, Read, Reader, need};
use crate::base::source::Span;
use crate::engine::route::model::{Formula, Operation, Reading};
use crate::eval::library;
use crate::tree::{
    self, Clause, Comprehension, Field, Kind, LocalId, Node, Operator, Pattern, Term,
};

/// `local + offset`
fn offset_from(local: LocalId, term: &Term) -> Option<i64> {
    let number =
        |term: &Term| term.constant()?.as_i64().filter(|number| number.unsigned_abs() < 1 << 20);
    match &term.kind {
        Kind::Binary(Operator::Add, left, right) if number(left).is_some() => {
            Some(number(left)? + offset_from(local, right)?)
        }
        Kind::Binary(Operator::Add, left, right) => {
            Some(offset_from(local, left)? + number(right)?)
        }
        Kind::Binary(Operator::Subtract, left, right) => {
            Some(offset_from(local, left)? - number(right)?)
        }
        kind => (*kind == Kind::Local(local)).then_some(0),
    }
}

/// `r[local + offset]`
fn stop_offset(local: LocalId, term: &Node) -> Option<i64> {
    let Kind::Index(list, index) = &term.kind else { return None };
    offset_from(local, index)
        .filter(|_| list.kind == Kind::Variable(ROUTE) || Reader::is_call(list, "stops"))
}

/// `name in low..high`
fn index_range(clause: &Clause) -> Option<(LocalId, &Term, &Term)> {
    let Clause::For(Pattern::Name(local), source) = clause else { return None };
    let Kind::Binary(Operator::Range, low, high) = &source.kind else { return None };
    Some((*local, low, high))
}

/// The offsets of the stops that a term reads by this index, if it uses the index for nothing else.
fn offsets(local: LocalId, term: &Term) -> Read<(i64, i64)> {
    let mut offsets = Vec::new();
    let rest = tree::replace(term, &mut |part| {
        offsets.push(stop_offset(local, part)?);
        Some(Kind::Variable(ROUTE).at(part.span))
    });
    need(!rest.mentions(local))?;
    offsets.into_iter().minmax().into_option().ok_or(Miss::NoForm)
}

/// Applies library functions to the route, the innermost first.
fn of_route(functions: &[&str], span: Span) -> Read<Term> {
    functions.iter().try_fold(Kind::Variable(ROUTE).at(span), |inner, name| {
        Ok(Kind::Builtin(library::function(name).ok_or(Miss::NoForm)?, vec![inner]).at(span))
    })
}

fn with_first(clause: Clause, rest: &Term) -> Read<Comprehension> {
    let Kind::Comprehension(rest) = &rest.kind else { return Err(Miss::NoForm) };
    Ok(Comprehension {
        clauses: [clause].into_iter().chain(rest.clauses.iter().cloned()).collect(),
        ..rest.clone()
    })
}

impl Reader<'_> {
    /// The same fold over the route's parts, and whether it skips the pairs of successive stops.
    pub(super) fn without_indices(&mut self, whole: &Comprehension) -> Read<(Comprehension, bool)> {
        let (first, low, high) = whole.clauses.first().and_then(index_range).ok_or(Miss::NoForm)?;
        need(!self.model.is_closed())?;
        let (low, high) = (
            low.constant().and_then(|low| low.as_i64()).ok_or(Miss::NoForm)?,
            self.past_length(high)?,
        );
        let span = whole.body.span;
        let after = |clauses: usize| {
            Kind::Comprehension(Comprehension {
                clauses: whole.clauses[clauses..].to_vec(),
                ..whole.clone()
            })
            .at(span)
        };
        if let Some((second, from, to)) = whole.clauses.get(1).and_then(index_range)
            && let Some(gap @ (1 | 2)) = offset_from(first, from)
        {
            let rest = after(2);
            need(low == 1 && high + gap >= 1 && self.past_length(to)? == 1)?;
            need(offsets(first, &rest)? == (0, 0) && offsets(second, &rest)? == (0, 0))?;
            let rest = tree::replace(&rest, &mut |part| {
                let local = [first, second]
                    .into_iter()
                    .find(|&local| stop_offset(local, part).is_some())?;
                Some(Kind::Local(local).at(part.span))
            });
            let names = Pattern::Tuple(vec![Pattern::Name(first), Pattern::Name(second)]);
            return Ok((
                with_first(Clause::For(names, of_route(&["stops", "pairs"], span)?), &rest)?,
                gap == 2,
            ));
        }
        let rest = after(1);
        let (least, greatest) = offsets(first, &rest)?;
        need(low == 1 - least && high + greatest == 1)?;
        let parts =
            ["stops", "moves", "turns"].get((greatest - least) as usize).ok_or(Miss::NoForm)?;
        let rest = tree::replace(&rest, &mut |part| {
            let (whole, place) =
                (Kind::Local(first).at(part.span), stop_offset(first, part)? - least);
            let step = match greatest - least {
                0 => return Some(whole),
                1 => whole,
                _ => Kind::Unpack { whole, index: usize::from(place == 2), size: 2 }.at(part.span),
            };
            Some(Kind::Field(step, if place == 0 { Field::From } else { Field::To }).at(part.span))
        });
        Ok((
            with_first(Clause::For(Pattern::Name(first), of_route(&[parts], span)?), &rest)?,
            false,
        ))
    }

    /// `length(r) + so much`
    pub(super) fn past_length(&mut self, term: &Term) -> Read<i64> {
        match self.number(term)? {
            Formula::Read(Reading::Length) => Ok(0),
            Formula::Apply(Operation::Add, parts) => match parts[..] {
                [Formula::Constant(past), Formula::Read(Reading::Length)] => Ok(past),
                _ => Err(Miss::NoForm),
            },
            _ => Err(Miss::NoForm),
        }
    }
}
