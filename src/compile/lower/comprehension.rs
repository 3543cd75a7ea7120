//! Comprehensions over collections whose members are not known: the body is lowered for each candidate.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Lowering;
use super::collections::are_distinct;
use super::generators::Walk;
use crate::compile::builder::{Gap, Lowered, total};
use crate::compile::shape::{Entry, Holder, Layout, Many, Shape};
use crate::model::{Linear, Literal};
use crate::tree::{Collect, Comprehension};
use crate::value::Wrap;

impl Lowering<'_> {
    /// Its sources are walked with as much care for order and repeats as `walked_as` needs.
    pub(super) fn comprehension(
        &mut self,
        whole: &Comprehension,
        walked_as: Collect,
    ) -> Lowered<Shape> {
        let mut entries = Vec::new();
        let mut visit = |lowering: &mut Self, times: &Linear| {
            let item = match whole.collect {
                Collect::All | Collect::Any | Collect::Count => {
                    Some(lowering.truth(&whole.body)?.into())
                }
                _ => {
                    let gate = lowering.builder.positive(times)?;
                    lowering.gated(gate, &mut |lowering| lowering.shape(&whole.body))?
                }
            };
            entries.extend(item.map(|item| Entry { times: times.clone(), item }));
            Ok(())
        };
        let mut witnesses = Vec::new();
        let mut gather = |lowering: &mut Self, guard: &[Literal], last: Vec<Literal>| {
            let some = lowering.builder.any(last)?;
            let times = lowering.builder.all(guard.iter().copied().chain([some]))?.into();
            witnesses.push(Entry {
                times,
                item: Literal::constant(whole.collect == Collect::Any).into(),
            });
            Ok(())
        };
        let is_quantifier = matches!(whole.collect, Collect::All | Collect::Any);
        let gather = is_quantifier.then_some(&mut gather as _);
        self.generate(Walk { whole, walked_as, visit: &mut visit, gather }, Literal::TRUE)?;
        entries.append(&mut witnesses);
        let many = Many::new(Holder::List, Layout::InOrder, entries);
        match whole.collect {
            Collect::List => Ok(Shape::Many(many)),
            Collect::Set => {
                let board = whole.board().map(|board| self.source(board)).transpose()?;
                let holder = board.map(|board| self.many(&board)).transpose()?.map(|it| it.holder);
                self.set_of(
                    &many,
                    if let Some(Holder::Set(wrap)) = holder { wrap } else { Wrap::NONE },
                )
            }
            Collect::Map => self.map(&many.sure_items().ok_or(Gap::NoForm)?),
            Collect::All | Collect::Any => self.quantified(whole.collect == Collect::Any, &many),
            Collect::Count => self.count(&many),
            Collect::Sum => self.sum(&many),
        }
    }

    /// `board` is the wrap that it has even if none of the entries is there.
    pub(super) fn set_of(&mut self, many: &Many, board: Wrap) -> Lowered<Shape> {
        let own =
            self.common_wrap(&many.entries)?.filter(|_| many.entries.iter().any(Entry::is_sure));
        let known = many.entries.iter().map(|entry| entry.item.known());
        let ascend = !self.problem.has_wraps()
            && known.clone().all(|it| it.is_some())
            && are_distinct(known.flatten());
        let layout = if ascend { Layout::InOrder } else { Layout::Loose };
        let once = |entry: &Entry| {
            Ok(Entry { times: self.is_there(entry)?.into(), item: entry.item.clone() })
        };
        Ok(Shape::Many(Many::new(
            Holder::Set(own.unwrap_or(board)),
            layout,
            many.entries.iter().map(once).collect::<Lowered<_>>()?,
        )))
    }

    /// `any` (`wanted` is true) or `all`.
    pub(super) fn quantified(&mut self, wanted: bool, many: &Many) -> Lowered<Shape> {
        let mut witnesses = Vec::new();
        for entry in &many.entries {
            let (is_there, truth) = (self.is_there(entry)?, self.literal(&entry.item)?);
            witnesses.push(self.builder.all([is_there, if wanted { truth } else { !truth }])?);
        }
        let is_found = self.builder.any(witnesses)?;
        Ok(if wanted { is_found } else { !is_found }.into())
    }

    /// The entries of a set must differ, here and in `sum`.
    pub(super) fn count(&mut self, many: &Many) -> Lowered<Shape> {
        let mut counts = Vec::new();
        for entry in &many.entries {
            let truth: Literal = self.literal(&entry.item)?;
            counts.push(self.times(&entry.times, &truth.into())?);
        }
        total(&counts).map(Shape::number)
    }

    pub(super) fn sum(&mut self, many: &Many) -> Lowered<Shape> {
        // The numerators over each denominator, which for known items are few.
        let mut groups: BTreeMap<Linear, Vec<Linear>> = BTreeMap::new();
        for entry @ Entry { times, item } in &many.entries {
            let (above, mut below) = self.fraction(item)?;
            // An item that is absent need not be defined, and its zero would swallow the others.
            if self.builder.range(&below)?.low < 1 {
                let is_there = self.is_there(entry)?;
                below = self.builder.choose(is_there, &below, &Linear::constant(1))?;
            }
            groups.entry(below).or_default().push(self.builder.product(times, &above)?);
        }
        let mut sum =
            Shape::number(total(&groups.remove(&Linear::constant(1)).unwrap_or_default())?);
        for (below, above) in groups {
            sum = self.binary(
                crate::tree::Operator::Add,
                &sum,
                &Shape::Fraction(total(&above)?, below),
            )?;
        }
        Ok(sum)
    }

    /// Whether every two of the entries that are there differ.
    pub(super) fn pairwise_different(&mut self, many: &Many) -> Lowered<Literal> {
        let mut parts = Vec::new();
        if many.entries.iter().all(|entry| entry.item.known().is_some()) {
            for tally in self.tallies(many)?.into_values() {
                parts.push(self.builder.at_most(&total(&tally)?, &Linear::constant(1))?);
            }
            return self.builder.all(parts);
        }
        for entry in &many.entries {
            parts.push(self.builder.at_most(&entry.times, &Linear::constant(1))?);
        }
        for (one, other) in many.entries.iter().tuple_combinations() {
            self.spend(1)?;
            let differ = self.relation(crate::tree::Relation::Unequal, &one.item, &other.item)?;
            let ways = [!self.is_there(one)?, !self.is_there(other)?, differ];
            parts.push(self.builder.any(ways)?);
        }
        self.builder.all(parts)
    }
}
