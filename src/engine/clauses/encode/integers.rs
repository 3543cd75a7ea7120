//! Integers as literals: one for each value (the direct encoding), one for each bound (the order encoding), or both.

use std::sync::Arc;

use itertools::Itertools;

use super::{Encoded, Encoder};
use crate::engine::clauses::cnf::Lit;
use crate::model::Values;

/// A place in `Encoder::integers`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntegerId(usize);

/// Each encoding is made when it is first read, and then tied to the other.
#[derive(Clone)]
pub struct Integer {
    /// In ascending order.
    pub values: Arc<[i64]>,
    equals: Option<Arc<[Lit]>>,
    at_least: Option<Arc<[Lit]>>,
}

impl Integer {
    /// Its value in a model.
    pub fn read(&self, holds: &mut dyn FnMut(Lit) -> bool) -> i64 {
        let place = match (&self.at_least, &self.equals) {
            (Some(bounds), _) => bounds[1..].partition_point(|&bound| holds(bound)),
            (_, Some(equals)) => equals.iter().position(|&lit| holds(lit)).unwrap_or(0),
            _ => 0,
        };
        self.values[place]
    }

    /// Literals of which one is true just when it has not this value of its own.
    pub fn differs(&self, value: i64) -> [Lit; 2] {
        match (&self.equals, self.values.binary_search(&value)) {
            (Some(equals), Ok(place)) => [!equals[place], Lit::FALSE],
            _ => [!self.reaches(value), self.reaches(value + 1)],
        }
    }

    /// Whether it is at least this. It must have the order encoding.
    pub fn reaches(&self, bound: i64) -> Lit {
        let place = self.values.partition_point(|&value| value < bound);
        self.at_least.as_ref().and_then(|bounds| bounds.get(place)).copied().unwrap_or(Lit::FALSE)
    }

    /// If that is one of its literals, or the denial of one: whether it holds at this value.
    pub fn truth(&self, lit: Lit, value: i64) -> Option<bool> {
        let own = self.literals();
        let place = own.iter().position(|own| own.var() == lit.var())?;
        let stands_for = self.values[self.values.len() - own.len() + place];
        let holds = if self.equals.is_some() { value == stands_for } else { value >= stands_for };
        Some(holds == (own[place] == lit))
    }

    /// The literals that tell its values apart.
    pub fn literals(&self) -> &[Lit] {
        match (&self.equals, &self.at_least) {
            (Some(equals), _) if equals.len() > 2 => equals,
            (Some(lits), _) | (_, Some(lits)) => &lits[1..],
            _ => &[],
        }
    }
}

impl std::ops::Index<IntegerId> for Encoder<'_> {
    type Output = Integer;

    fn index(&self, id: IntegerId) -> &Integer {
        &self.integers[id.0]
    }
}

impl Encoder<'_> {
    fn push(&mut self, values: Arc<[i64]>, equals: Option<Vec<Lit>>) -> IntegerId {
        self.integers.push(Integer { values, equals: equals.map(Arc::from), at_least: None });
        IntegerId(self.integers.len() - 1)
    }

    /// One that nothing constrains yet.
    pub(super) fn free(&mut self, values: impl IntoIterator<Item = i64>) -> IntegerId {
        self.push(values.into_iter().collect(), None)
    }

    /// Just one of the literals must always be true.
    pub(super) fn direct(&mut self, cases: impl IntoIterator<Item = (i64, Lit)>) -> IntegerId {
        let (values, equals): (Vec<_>, _) = cases.into_iter().unzip();
        self.push(values.into(), Some(equals))
    }

    /// Each bound must imply the one before, and the first be true.
    pub(super) fn ordered(&mut self, values: Vec<i64>, bounds: Vec<Lit>) -> IntegerId {
        let id = self.free(values);
        self.integers[id.0].at_least = Some(bounds.into());
        id
    }

    pub(super) fn bit(&mut self, lit: Lit) -> IntegerId {
        match lit {
            Lit::TRUE | Lit::FALSE => self.direct([((lit == Lit::TRUE).into(), Lit::TRUE)]),
            _ => self.direct([(0, !lit), (1, lit)]),
        }
    }

    pub(super) fn is_ordered(&self, id: IntegerId) -> bool {
        self[id].equals.is_none() && self[id].at_least.is_some()
    }

    /// What is read from a model must have some encoding.
    pub(super) fn readable(&mut self, id: IntegerId) -> Integer {
        if self[id].equals.is_none() {
            self.bounds(id);
        }
        self[id].clone()
    }

    /// For each value, whether the integer has it.
    pub(super) fn equals(&mut self, id: IntegerId) -> Arc<[Lit]> {
        let Integer { values, equals, at_least } = self[id].clone();
        let equals = match (equals, at_least) {
            (Some(equals), _) => return equals,
            (None, None) if values.len() > 2 => {
                let equals = values.iter().map(|_| self.cnf.fresh()).collect_vec();
                self.cnf.at_most_one(Lit::TRUE, &equals);
                equals
            }
            (None, _) => {
                let bounds = self.bounds(id);
                let steps = bounds.iter().copied().chain([Lit::FALSE]).tuple_windows();
                steps.map(|(own, next)| self.cnf.and([own, !next])).collect()
            }
        };
        if equals.len() > 2 {
            self.cnf.add(equals.iter().copied());
        }
        self.integers[id.0].equals.insert(equals.into()).clone()
    }

    /// For each value, whether the integer is at least that.
    pub(super) fn bounds(&mut self, id: IntegerId) -> Arc<[Lit]> {
        let Integer { values, equals, at_least } = self[id].clone();
        if let Some(bounds) = at_least {
            return bounds;
        }
        let bound = |place: usize| match &equals {
            _ if place == 0 => Lit::TRUE,
            Some(equals) if place == values.len() - 1 => equals[place],
            Some(equals) if place == 1 => !equals[0],
            _ => self.cnf.fresh(),
        };
        let bounds = (0..values.len()).map(bound).collect_vec();
        for place in (1..values.len() - 1).filter(|_| values.len() > 2) {
            let (own, next) = (bounds[place], bounds[place + 1]);
            self.cnf.add([!next, own]);
            if let Some(equals) = &equals {
                self.cnf.add([!equals[place], own]);
                self.cnf.add([!equals[place], !next]);
                self.cnf.add([equals[place], !own, next]);
            }
        }
        self.integers[id.0].at_least.insert(bounds.into()).clone()
    }

    /// Each value, with whether the integer has it.
    pub(super) fn cases(&mut self, id: IntegerId) -> Vec<(i64, Lit)> {
        let equals = self.equals(id);
        self[id].values.iter().copied().zip(equals.iter().copied()).collect()
    }

    pub(super) fn is(&mut self, id: IntegerId, value: i64) -> Lit {
        self[id].values.binary_search(&value).map_or(Lit::FALSE, |place| self.equals(id)[place])
    }

    pub(super) fn at_least(&mut self, id: IntegerId, bound: i64) -> Lit {
        self.bounds(id);
        self[id].reaches(bound)
    }

    pub(super) fn member(&mut self, id: IntegerId, members: &Values) -> Lit {
        let inside = self[id].values.iter().filter(|&&value| members.contains(value)).count();
        if inside == self[id].values.len() {
            return Lit::TRUE;
        } else if !members.has_gaps() && (inside > 1 || self.is_ordered(id)) {
            let ends = [self.at_least(id, members.low), !self.at_least(id, members.high + 1)];
            return self.cnf.and(ends);
        }
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.cases(id).into_iter().partition(|&(value, _)| members.contains(value));
        let is_inside = self.cnf.or(inside.iter().map(|case| case.1));
        if inside.len() > 1 {
            outside.iter().for_each(|&(_, lit)| self.cnf.add([!lit, !is_inside]));
            self.cnf.add(outside.iter().map(|case| case.1).chain([is_inside]));
        }
        is_inside
    }

    /// A multiple of it, plus a constant. It shares the bounds, or if it has none, the values.
    pub(super) fn scaled(&mut self, id: IntegerId, factor: i64, constant: i64) -> IntegerId {
        let mut values =
            self[id].values.iter().map(|value| value * factor + constant).collect_vec();
        let mut bounds = self.bounds(id).to_vec();
        if factor < 0 {
            values.reverse();
            bounds[1..].reverse();
            bounds[1..].iter_mut().for_each(|bound| *bound = !*bound);
        }
        self.ordered(values, bounds)
    }

    pub(super) fn extreme(&mut self, greatest: bool, ids: &[IntegerId]) -> Encoded<IntegerId> {
        let values = self.union(ids)?;
        self.afford(values.len() * ids.len())?;
        let mut bounds = Vec::new();
        for &value in &values {
            let each = ids.iter().map(|&id| self.at_least(id, value)).collect_vec();
            bounds.push(if greatest { self.cnf.or(each) } else { self.cnf.and(each) });
        }
        Ok(self.ordered(values, bounds))
    }

    pub(super) fn union(&self, ids: &[IntegerId]) -> Encoded<Vec<i64>> {
        self.afford(ids.iter().map(|&id| self[id].values.len()).sum())?;
        Ok(ids.iter().flat_map(|&id| self[id].values.iter().copied()).sorted().dedup().collect())
    }
}
