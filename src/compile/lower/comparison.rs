//! Equality, order and membership.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};

use super::collections::{MANY_ENTRIES, are_distinct};
use super::indexing::map_values;
use super::{Lowering, ensure};
use crate::compile::builder::{Gap, Lowered, total};
use crate::compile::shape::{Entry, Holder, Layout, Many, Shape, Sort, small_integer};
use crate::model::{Linear, Literal, Values, WIDEST};
use crate::tree::Relation;
use crate::value::{self, Collate, Value};

/// A known collection with more items than this is searched by a table, if it can be.
const FEW_ITEMS: usize = 4096;

impl Lowering<'_> {
    pub(super) fn relation(
        &mut self,
        relation: Relation,
        left: &Shape,
        right: &Shape,
    ) -> Lowered<Literal> {
        if let (Shape::Known(left), Shape::Known(right)) = (left, right) {
            return value::compare(relation, left, right)
                .map(Literal::constant)
                .map_err(|_| Gap::NoForm);
        }
        match relation {
            Relation::Equal => self.equal(left, right),
            Relation::Unequal => Ok(!self.equal(left, right)?),
            Relation::Less | Relation::AtMost => {
                self.precedes(left, right, relation == Relation::Less)
            }
            Relation::Greater | Relation::AtLeast => {
                self.precedes(right, left, relation == Relation::Greater)
            }
            Relation::In => self.is_in(left, right),
        }
    }

    fn equal(&mut self, left: &Shape, right: &Shape) -> Lowered<Literal> {
        match (left, right) {
            (Shape::Fraction(..), _) | (_, Shape::Fraction(..)) => {
                let [left, right, _] = self.over_common(left, right, false)?;
                self.builder.equal(&left, &right)
            }
            (Shape::Map(keys, items), other) | (other, Shape::Map(keys, items)) => {
                self.equal_items(items, &map_values(other, |others| others.equals(keys))?)
            }
            (Shape::Tuple(items), other) | (other, Shape::Tuple(items)) => {
                ensure(self.is_tuple(other))?;
                let others = self.parts(other, items.len())?;
                self.equal_items(items, &others)
            }
            (Shape::Many(many), other) | (other, Shape::Many(many)) => {
                ensure(!self.is_tuple(other))?;
                let others = self.many(other)?;
                self.equal_collections(many, &others)
            }
            // The commonest test of all needs no sums.
            (Shape::Scalar(Sort::Code, sum), Shape::Known(cell @ Value::Cell(..)))
                if !self.codes.has_wraps
                    && let (Some((var, 0)), Some(code)) =
                        (sum.as_shifted(), self.codes.find(cell))
                    && self.builder.domains[var].contains(code) =>
            {
                self.builder.member(var, &Values::between(code, code))
            }
            _ => {
                let (_, sums) = self.scalars(&[left.clone(), right.clone()])?;
                if sums.iter().all(|sum| !sum.terms.is_empty())
                    && sums.iter().any(|sum| sum.terms.len() > 1)
                {
                    self.sides.push([sums[0].clone(), sums[1].clone()]);
                }
                self.builder.equal(&sums[0], &sums[1])
            }
        }
    }

    fn equal_items(&mut self, items: &[Shape], others: &[Shape]) -> Lowered<Literal> {
        let each: Vec<Literal> = items
            .iter()
            .zip(others)
            .map(|(item, other)| self.relation(Relation::Equal, item, other))
            .try_collect()?;
        self.builder.all(each)
    }

    fn equal_collections(&mut self, one: &Arc<Many>, other: &Arc<Many>) -> Lowered<Literal> {
        let mut parts = Vec::new();
        ensure(one.holder == other.holder || (one.is_set() && other.is_set()))?;
        let is_sorted = |many: &Many| {
            let items =
                many.entries.iter().map(|entry| entry.item.known()).collect::<Option<Vec<_>>>();
            many.holder == Holder::Bag
                || many.layout == Layout::Loose
                || items.is_some_and(|items| items.is_sorted())
        };
        if Arc::ptr_eq(one, other) {
            return Ok(Literal::TRUE);
        } else if one.is_listed && other.is_listed && one.least > 0 {
            let is_shared =
                |entry: &&Entry| entry.item.known().and_then(|item| other.position(item)).is_some();
            let is_alike = self.samples(&one.entries[0].item)?[0]
                .is_like(&self.samples(&other.entries[0].item)?[0]);
            if is_alike && one.entries.iter().filter(is_shared).count() < one.least {
                return Ok(Literal::FALSE);
            }
        }
        if one.is_set() {
            let (one, other) = (self.merged(one), self.merged(other));
            parts.extend([self.is_subset(&one, &other)?, self.is_subset(&other, &one)?]);
        } else if is_sorted(one)
            && is_sorted(other)
            && let (Ok(these), Ok(those)) = (self.tallies(one), self.tallies(other))
        {
            ensure(these.keys().zip(those.keys()).take(1).all(|(this, that)| this.is_like(that)))?;
            ensure(are_distinct(these.keys().merge(those.keys()).dedup_by(|a, b| a.equals(b))))?;
            for tallies in
                these.into_iter().merge_join_by(those, |this, that| this.0.collate(&that.0))
            {
                let (this, that) = tallies.map_any(|this| this.1, |that| that.1).or_default();
                parts.push(self.builder.equal(&total(&this)?, &total(&that)?)?);
            }
        } else {
            for pair in self.packed(one)?.entries.iter().zip_longest(&self.packed(other)?.entries) {
                match pair {
                    EitherOrBoth::Left(extra) | EitherOrBoth::Right(extra) => {
                        parts.push(!self.is_there(extra)?)
                    }
                    EitherOrBoth::Both(this, that) => {
                        let (is_there, is_same) = (
                            self.is_there(this)?,
                            self.relation(Relation::Equal, &this.item, &that.item)?,
                        );
                        let matters = if that.is_sure() { Literal::TRUE } else { is_there };
                        parts.extend([
                            self.builder.equal(&this.times, &that.times)?,
                            self.builder.implies(matters, is_same)?,
                        ]);
                    }
                }
            }
        }
        self.builder.all(parts)
    }

    /// A set whose items are known, with each of them in one entry.
    fn merged(&mut self, set: &Arc<Many>) -> Arc<Many> {
        let are_known = set.entries.iter().all(|entry| entry.item.known().is_some());
        are_known.then(|| self.in_order(set).ok()).flatten().unwrap_or_else(|| set.clone())
    }

    fn is_subset(&mut self, inner: &Many, outer: &Many) -> Lowered<Literal> {
        let mut parts = Vec::new();
        for (entry, is_in_outer) in
            inner.entries.iter().zip(self.holds_each(outer, &inner.items())?)
        {
            let is_there = self.is_there(entry)?;
            parts.push(self.builder.implies(is_there, is_in_outer)?);
        }
        self.builder.all(parts)
    }

    fn precedes(&mut self, left: &Shape, right: &Shape, strictly: bool) -> Lowered<Literal> {
        let [left, right] = match (left, right) {
            (Shape::Tuple(_) | Shape::Many(_), _) | (_, Shape::Tuple(_) | Shape::Many(_)) => {
                ensure(self.is_tuple(left) == self.is_tuple(right))?;
                let (left, right) = (self.many(left)?, self.many(right)?);
                return self.collection_precedes(&left, &right, strictly);
            }
            _ if let Ok((_, ranks)) = self.ranks(&[left.clone(), right.clone()]) => {
                [ranks[0].clone(), ranks[1].clone()]
            }
            _ => self.over_common(left, right, false).map(|[left, right, _]| [left, right])?,
        };
        if strictly {
            self.builder.less(&left, &right)
        } else {
            self.builder.at_most(&left, &right)
        }
    }

    fn collection_precedes(
        &mut self,
        left: &Arc<Many>,
        right: &Arc<Many>,
        strictly: bool,
    ) -> Lowered<Literal> {
        if left.is_set() && right.is_set() {
            let is_whole = if strictly { self.is_subset(right, left)? } else { Literal::FALSE };
            let is_subset = self.is_subset(left, right)?;
            return self.builder.all([is_subset, !is_whole]);
        }
        ensure(left.holder == Holder::List && right.holder == Holder::List)?;
        let (left, right) = self
            .packed(left)?
            .sure_items()
            .zip(self.packed(right)?.sure_items())
            .ok_or(Gap::NoForm)?;
        // Within a list, sets are ordered in another way than by `<`.
        let ranks = left.iter().zip(&right).map(|(one, other)| {
            self.ranks(&[one.clone(), other.clone()])
                .map(|(_, ranks)| (ranks[0].clone(), ranks[1].clone()))
        });
        let (these, those): (Vec<_>, Vec<_>) = ranks.collect::<Lowered<_>>()?;
        self.builder.lexicographic(
            &these,
            &those,
            left.len() + usize::from(strictly) <= right.len(),
        )
    }

    fn is_in(&mut self, item: &Shape, collection: &Shape) -> Lowered<Literal> {
        match (item, collection) {
            (_, Shape::Map(keys, _)) => {
                self.relation(Relation::In, item, &Shape::Known(keys.clone().into()))
            }
            (Shape::Scalar(Sort::Number, _), Shape::Known(Value::Set(set)))
                if set.as_range().is_some() =>
            {
                let ends = [set.first(), set.last()].into_iter().flatten().map(Shape::Known);
                let is_between =
                    self.is_between(&[item.clone()].into_iter().chain(ends).collect_vec())?;
                self.literal(&is_between)
            }
            (Shape::Scalar(_, sum), Shape::Known(collection))
                if self.builder.range(sum)?.span() <= WIDEST =>
            {
                self.passes(item, &|value| value::compare(Relation::In, value, collection).ok())
            }
            (Shape::Known(item), Shape::Scalar(..)) => {
                self.passes(collection, &|whole| value::compare(Relation::In, item, whole).ok())
            }
            _ => {
                let many = self.many(collection)?;
                ensure(collection.known().is_none() || many.entries.len() <= FEW_ITEMS)?;
                let is_large =
                    many.is_set() && many.entries.len() >= MANY_ENTRIES && item.known().is_some();
                let many = is_large.then(|| self.in_order(&many).ok()).flatten().unwrap_or(many);
                Ok(self.holds_each(&many, std::slice::from_ref(item))?[0])
            }
        }
    }

    /// Whether the collection holds each of these.
    pub(super) fn holds_each(&mut self, many: &Many, items: &[Shape]) -> Lowered<Vec<Literal>> {
        let Some(first) =
            many.entries.first().and_then(|entry| entry.item.known()).filter(|_| many.is_listed)
        else {
            return items.iter().map(|item| self.holds(many, item)).collect();
        };
        self.spend(items.len() / 4)?;
        let times = |value: &Value| {
            many.position(value).map_or(Linear::default(), |at| many.entries[at].times.clone())
        };
        let holds = |item: &Shape| {
            let count = match item {
                Shape::Known(value) if value.is_like(first) => times(value),
                Shape::Scalar(_, sum) if let Ok(possible) = self.possible(item) => {
                    ensure(possible[0].1.is_like(first))?;
                    self.builder.element(
                        sum,
                        &possible
                            .iter()
                            .map(|(number, value)| (*number, times(value)))
                            .collect_vec(),
                    )?
                }
                _ => return self.holds(many, item),
            };
            self.builder.positive(&count)
        };
        items.iter().map(holds).collect()
    }

    pub(super) fn holds(&mut self, many: &Many, item: &Shape) -> Lowered<Literal> {
        self.spend(many.entries.len())?;
        // Only the first of a set's ascending members can be the least that any can be.
        let sought = item
            .known()
            .and_then(small_integer)
            .filter(|_| many.is_set() && many.layout == Layout::Packed);
        let is_least = sought.is_some_and(|sought| {
            many.entries.iter().all(|entry| matches!(&entry.item, Shape::Scalar(Sort::Number, sum) if self.builder.range(sum).is_ok_and(|range| range.low >= sought)))
        });
        let mut ways = Vec::new();
        for entry in many.entries.iter().take(if is_least { 1 } else { usize::MAX }) {
            let both = [self.is_there(entry)?, self.relation(Relation::Equal, &entry.item, item)?];
            ways.push(self.builder.all(both)?);
        }
        self.builder.any(ways)
    }
}
