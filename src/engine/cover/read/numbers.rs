//! Numbers that add up over the options.

use super::{Halt, Read, Reader, cost};
use crate::engine::cover::formula::{Formula, Total};
use crate::engine::cover::model::OptionId;
use crate::tree::{Collect, Kind, Operator, Relation, Term};
use crate::value::{Domain, Value};

impl Reader<'_> {
    pub(super) fn total(&mut self, term: &Term) -> Read<Total> {
        if !self.reads_set(term) {
            return constant(&self.known(term)?);
        }
        let mut total = Total::default();
        let mut add = |times, part, condition: &Formula| {
            total.add(times, part, condition).ok_or(Halt::Unread)
        };
        match &term.kind {
            Kind::Negate(inner) => add(-1, self.total(inner)?, &Formula::TRUE)?,
            Kind::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) => {
                add(1, self.total(left)?, &Formula::TRUE)?;
                add(
                    if *operator == Operator::Add { 1 } else { -1 },
                    self.total(right)?,
                    &Formula::TRUE,
                )?;
            }
            Kind::Binary(Operator::Multiply, left, right) => {
                let (times, part) =
                    if self.reads_set(left) { (right, left) } else { (left, right) };
                add(self.known(times)?.to_i64()?, self.total(part)?, &Formula::TRUE)?;
            }
            Kind::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                for (branch, condition) in
                    [(then, condition.clone()), (otherwise, condition.is(false))]
                {
                    if condition.truth() != Some(false) {
                        add(1, self.total(branch)?, &condition)?;
                    }
                }
            }
            Kind::Comprehension(inner) if inner.collect == Collect::Count => {
                return Ok(Total::of(self.witnesses(inner)?));
            }
            Kind::Comprehension(inner) if inner.collect == Collect::Sum => {
                self.each_choice(&inner.clauses, &mut |reader, condition| {
                    add(1, reader.total(&inner.body)?, &condition)
                })?;
            }
            Kind::Builtin(builtin, arguments) if arguments.len() == 1 => {
                match (builtin.name(), &arguments[0].kind) {
                    ("size", _) => return self.size(&arguments[0]),
                    ("count", Kind::List(parts)) => {
                        return Ok(Total::of(
                            parts.iter().map(|part| self.truth(part)).collect::<Read<Vec<_>>>()?,
                        ));
                    }
                    ("sum", Kind::List(parts)) => {
                        parts
                            .iter()
                            .try_for_each(|part| add(1, self.total(part)?, &Formula::TRUE))?;
                    }
                    ("sum", _) => {
                        let items = self.items(&arguments[0])?;
                        items
                            .iter()
                            .try_for_each(|(item, condition)| add(1, constant(item)?, condition))?;
                    }
                    _ => return Err(Halt::Unread),
                }
            }
            _ => return Err(Halt::Unread),
        }
        self.spend(total.terms.len() * cost::MEMBER)?;
        Ok(total)
    }

    pub(super) fn size(&mut self, collection: &Term) -> Read<Total> {
        if let Some(arguments) = collection.call_named("lines") {
            return Ok(Total::of(self.lines(arguments, &mut |_, _| Ok(true))?));
        }
        Ok(Total::of(self.items(collection)?.iter().map(|(_, condition)| condition.clone())))
    }

    pub(super) fn numbers_compared(
        &mut self,
        relation: Relation,
        left: &Term,
        right: &Term,
    ) -> Read<Formula> {
        let mut difference = self.total(left)?;
        difference.add(-1, self.total(right)?, &Formula::TRUE).ok_or(Halt::Unread)?;
        let by_tiles = self.by_tiles(&difference);
        match (compared_with_zero(difference, relation), by_tiles) {
            (Ok(Formula::Tally(..)) | Err(Halt::Unread), Some(total)) => {
                compared_with_zero(total, relation)
            }
            (formula, _) => formula,
        }
    }

    /// For a tiling or packing: the same total, where "a cell is covered" is a term for each tile over it.
    pub(super) fn by_tiles(&self, total: &Total) -> Option<Total> {
        let Domain::Tilings(_) = self.problem.variables[0].domain else { return None };
        let mut spread = Total { constant: total.constant, terms: Vec::new() };
        for (weight, part) in &total.terms {
            let part = match part {
                Formula::Count(cover, gaps) if self.share_a_cell(&cover.members) => {
                    let [bare, covered] = [0, 1].map(|count| i64::from(cover.allows(count, gaps)));
                    let term = |&tile| (covered - bare, Formula::Is(tile, true));
                    Total { constant: bare, terms: cover.members.iter().map(term).collect() }
                }
                _ => Total::of([part.clone()]),
            };
            spread.add(*weight, part, &Formula::TRUE)?;
        }
        Some(spread)
    }

    fn share_a_cell(&self, tiles: &[OptionId]) -> bool {
        let mut tiles = tiles.iter().filter_map(|&tile| self.options.value(tile).as_set());
        tiles.next().is_some_and(|first| {
            first.iter().any(|cell| tiles.clone().all(|tile| tile.contains(&cell)))
        })
    }
}

fn constant(value: &Value) -> Read<Total> {
    Ok(Total { constant: value.to_i64()?, terms: Vec::new() })
}

pub fn holds(relation: Relation, left: i64, right: i64) -> bool {
    match relation {
        Relation::Equal | Relation::In => left == right,
        Relation::Unequal => left != right,
        Relation::Less => left < right,
        Relation::AtMost => left <= right,
        Relation::Greater => left > right,
        Relation::AtLeast => left >= right,
    }
}

pub fn compared_with_zero(total: Total, relation: Relation) -> Read<Formula> {
    let total = total.gathered().ok_or(Halt::Unread)?;
    if let Some(steps) = total.steps() {
        return Ok(Formula::tally(total.parts(), |count| holds(relation, steps[count], 0)));
    }
    let weights = total.weights().ok_or(Halt::Unread)?;
    let at_least = |low: i64| Formula::Sum(weights.clone(), low - total.constant);
    Ok(match relation {
        Relation::AtLeast => at_least(0),
        Relation::Greater => at_least(1),
        Relation::Less => at_least(0).is(false),
        Relation::AtMost => at_least(1).is(false),
        _ => Formula::all([at_least(0), at_least(1).is(false)]).is(relation == Relation::Equal),
    })
}
