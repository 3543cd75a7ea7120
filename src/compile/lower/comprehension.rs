//! Comprehensions over collections whose members are not known: the body is lowered for each candidate.

use std::sync::Arc;

use itertools::Itertools;

use super::{Lowering, ensure};
use crate::compile::builder::{Gap, Lowered, total};
use crate::compile::shape::{Entry, Holder, Layout, Many, Shape};
use crate::model::{Linear, Literal};
use crate::tree::{Clause, Collect, Comprehension, Kind, Pattern, Term};
use crate::value::{Value, Wrap};

/// Called with the locals set, and how many times that choice of them comes up.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Lowering<'a>, &Linear) -> Lowered<()> + 'v;

impl<'a> Lowering<'a> {
    /// Its sources are walked with as much care for order and repeats as `walked_as` needs.
    pub(super) fn comprehension(
        &mut self,
        whole: &Comprehension,
        walked_as: Collect,
    ) -> Lowered<Shape> {
        let mut entries = Vec::new();
        self.generate(walked_as, &whole.clauses, &Linear::constant(1), &mut |lowering, times| {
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
        })?;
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

    pub(super) fn generate(
        &mut self,
        collect: Collect,
        clauses: &[Clause],
        times: &Linear,
        visit: &mut Visit<'_, 'a>,
    ) -> Lowered<()> {
        if times.as_constant() == Some(0) {
            return Ok(());
        }
        self.spend(1)?;
        match clauses {
            [] => visit(self, times),
            [Clause::If(condition), rest @ ..] => {
                let condition = self.truth(condition)?;
                let times = self.times(times, &condition.into())?;
                self.generate(collect, rest, &times, visit)
            }
            [Clause::For(pattern, source), rest @ ..] => {
                let (gate, mark) = (self.builder.positive(times)?, self.conditions.len());
                let collection = self.gated(gate, &mut |lowering| lowering.source(source))?;
                // `any` may be settled before it comes to an undefined source.
                ensure(collect != Collect::Any || self.conditions.len() == mark)?;
                let Some(collection) = collection else { return Ok(()) };
                let (many, from_unknown) =
                    (self.many(&collection)?, !matches!(source.kind, Kind::Constant(_)));
                let is_innermost = rest.iter().all(|clause| matches!(clause, Clause::If(_)));
                for entry in &self.walked(collect, &many)?.entries {
                    // A repeated item would come up with each of the inner ones in turn.
                    ensure(
                        collect != Collect::List
                            || is_innermost
                            || self.builder.range(&entry.times)?.high <= 1,
                    )?;
                    let times = self.times(times, &entry.times)?;
                    let generated = self
                        .bind(pattern, &entry.item, from_unknown)
                        .and_then(|()| self.generate(collect, rest, &times, visit));
                    pattern.locals().iter().for_each(|local| _ = self.locals.remove(local));
                    generated?;
                }
                Ok(())
            }
        }
    }

    /// What a generator walks.
    fn source(&mut self, source: &Term) -> Lowered<Shape> {
        Ok(match self.shape(source)? {
            Shape::Map(keys, _) => Shape::Known(keys.into()),
            Shape::Known(Value::Map(map)) => Shape::Known(map.keys().clone().into()),
            other => other,
        })
    }

    /// The entries, tidied as far as this kind of comprehension can tell.
    fn walked(&mut self, collect: Collect, many: &Arc<Many>) -> Lowered<Arc<Many>> {
        match collect {
            Collect::All | Collect::Any | Collect::Set | Collect::Map => Ok(many.clone()),
            Collect::Count | Collect::Sum => self.distinct(many),
            Collect::List => self.in_order(many),
        }
    }

    fn bind(&mut self, pattern: &Pattern, item: &Shape, from_unknown: bool) -> Lowered<()> {
        match pattern {
            Pattern::Name(local) => _ = self.locals.insert(*local, (item.clone(), from_unknown)),
            Pattern::Tuple(patterns) => {
                for (pattern, part) in patterns.iter().zip(self.parts(item, patterns.len())?) {
                    self.bind(pattern, &part, from_unknown)?;
                }
            }
        }
        Ok(())
    }

    /// `board` is the wrap that it has even if none of the entries is there.
    pub(super) fn set_of(&mut self, many: &Many, board: Wrap) -> Lowered<Shape> {
        let own =
            self.common_wrap(&many.entries)?.filter(|_| many.entries.iter().any(Entry::is_sure));
        let once = |entry: &Entry| {
            Ok(Entry { times: self.is_there(entry)?.into(), item: entry.item.clone() })
        };
        Ok(Shape::Many(Many::new(
            Holder::Set(own.unwrap_or(board)),
            Layout::Loose,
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
        let (mut whole, mut fractions) = (Vec::new(), Vec::new());
        for entry @ Entry { times, item } in &many.entries {
            if let Ok(number) = self.number(item) {
                whole.push(self.builder.product(times, &number)?);
                continue;
            }
            let (above, mut below) = self.fraction(item)?;
            // An item that is absent need not be defined, and its zero would swallow the others.
            if self.builder.range(&below)?.low < 1 {
                let is_there = self.is_there(entry)?;
                below = self.builder.choose(is_there, &below, &Linear::constant(1))?;
            }
            fractions.push(Shape::Fraction(self.builder.product(times, &above)?, below));
        }
        let whole = Shape::number(total(&whole)?);
        fractions.iter().try_fold(whole, |sum, fraction| {
            self.binary(crate::tree::Operator::Add, &sum, fraction)
        })
    }

    /// Whether every two of the entries that are there differ.
    pub(super) fn pairwise_different(&mut self, many: &Many) -> Lowered<Literal> {
        let mut parts = Vec::new();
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
