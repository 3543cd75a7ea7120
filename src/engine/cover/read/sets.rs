//! Collections made from the set: what each might hold, and when it does.

use std::rc::Rc;

use itertools::Itertools;

use super::numbers::compared_with_zero;
use super::{Halt, Read, Reader, cost};
use crate::engine::cover::formula::{Formula, Total};
use crate::engine::cover::lines::lines;
use crate::engine::cover::model::OptionId;
use crate::tree::{Collect, Kind, Operator, Relation, Term};
use crate::value::{self, Collate, Forms, Set, Sizes, Value};

/// A value, and when the collection holds it.
pub type Item = (Value, Formula);

impl Reader<'_> {
    /// In the order in which the collection is walked.
    pub(super) fn items(&mut self, term: &Term) -> Read<Rc<[Item]>> {
        if let Some((_, items)) = self.collections.get(&Term::as_ptr(term)) {
            let items = items.clone();
            return self.spend(items.len()).map(|()| items);
        }
        let items: Rc<[Item]> = self.list_items(term)?.into();
        self.spend(items.len() * cost::MEMBER)?;
        if self.inputs(term).locals.is_empty() {
            self.collections.insert(Term::as_ptr(term), (term.clone(), items.clone()));
        }
        Ok(items)
    }

    fn list_items(&mut self, term: &Term) -> Read<Vec<Item>> {
        if !self.reads_set(term) {
            let whole = self.known(term)?;
            self.spend(whole.as_set().map_or(0, Set::len).saturating_mul(cost::FORMULA))?;
            return Ok(whole
                .gathered(self.problem.watch())?
                .iter()
                .map(|item| (item.clone(), Formula::TRUE))
                .collect());
        }
        if let Some(members) = self.plain_subset(term)? {
            let item = |option| (self.options.value(option).clone(), Formula::Is(option, true));
            return Ok(members.into_iter().map(item).collect());
        }
        match &term.kind {
            Kind::Binary(Operator::Union, left, right) => {
                let items = [&self.items(left)?[..], &self.items(right)?[..]].concat();
                distinct(self.on_one_board(term, items)?)
            }
            Kind::Binary(operator @ (Operator::Intersect | Operator::Subtract), left, right) => {
                let mut items = Vec::new();
                for (item, condition) in self.items(left)?.iter() {
                    let other = self.contains(right, item)?.is(*operator == Operator::Intersect);
                    items.push((item.clone(), Formula::all([condition.clone(), other])));
                }
                items.retain(|(_, condition)| condition.truth() != Some(false));
                if *operator == Operator::Subtract {
                    Ok(items)
                } else {
                    self.on_one_board(term, items)
                }
            }
            Kind::Comprehension(inner) if matches!(inner.collect, Collect::List | Collect::Set) => {
                let mut items = Vec::new();
                self.each_choice(&inner.clauses, &mut |reader, condition| {
                    items.push((reader.known(&inner.body)?, condition));
                    Ok(())
                })?;
                if inner.collect == Collect::Set {
                    distinct(self.on_one_board(term, items)?)
                } else {
                    Ok(items)
                }
            }
            Kind::Builtin(builtin, arguments) => match (builtin.name(), &arguments[..]) {
                ("set", [whole]) => {
                    let items = self.items(whole)?.to_vec();
                    distinct(self.on_one_board(term, items)?)
                }
                ("sorted", [whole]) => {
                    Ok(self.items(whole)?.iter().cloned().sorted_by(|a, b| a.0.cmp(&b.0)).collect())
                }
                ("pairs", [whole]) => self.groups(whole, 2, Value::tuple),
                ("triples", [whole]) => self.groups(whole, 3, Value::tuple),
                ("subsets", [whole, size]) => {
                    let size = self.known(size)?.to_count()?;
                    self.groups(whole, size, Value::set)
                }
                _ => Err(Halt::Unread),
            },
            _ => Err(Halt::Unread),
        }
    }

    /// The items as this set holds them: a flat cell takes the wrap of the others, which must not
    /// depend on what is chosen.
    fn on_one_board(&mut self, set: &Term, mut items: Vec<Item>) -> Read<Vec<Item>> {
        if !self.problem.has_wraps() {
            return Ok(items);
        }
        self.evaluator.assign(0, self.options.set_of([]));
        let wrap = self.evaluator.value(set)?.wrap();
        for (item, _) in &mut items {
            match item {
                Value::Cell(cell, own)
                    if own.with(wrap)? == wrap && wrap.reduce(*cell) == *cell =>
                {
                    *own = wrap
                }
                Value::Cell(..) => return Err(Halt::Unread),
                _ => {}
            }
        }
        Ok(items)
    }

    fn groups(
        &mut self,
        whole: &Term,
        size: usize,
        make: fn(Vec<Value>) -> Value,
    ) -> Read<Vec<Item>> {
        let items = self.items(whole)?;
        let groups = items.iter().combinations(size.min(items.len() + 1));
        self.spend(groups.size_hint().0.saturating_mul(3 * cost::FORMULA))?;
        let group = |group: Vec<&Item>| {
            let (values, conditions): (Vec<_>, Vec<_>) = group.into_iter().cloned().unzip();
            (make(values), Formula::all(conditions))
        };
        Ok(groups.map(group).collect())
    }

    /// The options, if the collection is those of them that are chosen, in ascending order.
    pub(super) fn subset(&mut self, term: &Term) -> Read<Option<Vec<OptionId>>> {
        if let Some(members) = self.plain_subset(term)? {
            return Ok(Some(members));
        }
        let items = self.items(term)?;
        let member = |(item, condition): &Item| match condition {
            Formula::Is(option, true) if item == self.options.value(*option) => Some(*option),
            _ => None,
        };
        let members: Option<Vec<_>> = items.iter().map(member).collect();
        Ok(members.filter(|members| members.is_sorted_by(|a, b| a < b)))
    }

    /// The same for the set itself, or its part within or without a constant.
    fn plain_subset(&mut self, term: &Term) -> Read<Option<Vec<OptionId>>> {
        let everything = 0..self.options.len() as OptionId;
        let (operator, other) = match &term.kind {
            Kind::Variable(_) => return Ok(Some(everything.collect())),
            Kind::Binary(operator @ (Operator::Intersect | Operator::Subtract), left, other)
            | Kind::Binary(operator @ Operator::Intersect, other, left)
                if matches!(left.kind, Kind::Variable(_)) && !self.reads_set(other) =>
            {
                (*operator, other)
            }
            _ => return Ok(None),
        };
        let (all, other) = (Value::from(self.options.all().clone()), self.known(other)?);
        let common = value::binary(Operator::Intersect, &all, &other, self.problem.watch())?;
        if common.wrap() != all.wrap() && operator == Operator::Intersect {
            return Ok(None);
        }
        let common =
            common.to_set()?.iter().filter_map(|item| self.options.find(&item)).collect_vec();
        Ok(Some(if operator == Operator::Intersect {
            common
        } else {
            super::rows::without(everything.collect(), &common)
        }))
    }

    pub(super) fn contains(&mut self, collection: &Term, item: &Value) -> Read<Formula> {
        if !self.reads_set(collection) {
            return Ok(Formula::constant(value::compare(
                Relation::In,
                item,
                &self.known(collection)?,
            )?));
        }
        Ok(match &collection.kind {
            Kind::Variable(_) => match self.options.find(item) {
                Some(option) => Formula::Is(option, true),
                // This is false, unless it is a mistake or an option in another form.
                None if value::compare(Relation::In, item, &self.options.all().clone().into())? => {
                    return Err(Halt::Unread);
                }
                None => Formula::constant(false),
            },
            Kind::Binary(
                operator @ (Operator::Union | Operator::Intersect | Operator::Subtract),
                left,
                right,
            ) => {
                let parts = [
                    self.contains(left, item)?,
                    self.contains(right, item)?.is(*operator != Operator::Subtract),
                ];
                if *operator == Operator::Union { Formula::any(parts) } else { Formula::all(parts) }
            }
            _ => {
                let items = self.items(collection)?;
                items.first().map_or(Ok(()), |(first, _)| first.check_like(item, "compare"))?;
                Formula::any(
                    items
                        .iter()
                        .filter(|(other, _)| {
                            other.same_as(item, self.problem.watch()).unwrap_or(false)
                        })
                        .map(|(_, condition)| condition.clone()),
                )
            }
        })
    }

    pub(super) fn sets_compared(
        &mut self,
        relation: Relation,
        left: &Term,
        right: &Term,
    ) -> Read<Formula> {
        if matches!(relation, Relation::Equal | Relation::Unequal) {
            for (one, other) in [(left, right), (right, left)] {
                if other
                    .constant()
                    .is_some_and(|constant| constant.items().is_ok_and(<[Value]>::is_empty))
                {
                    return compared_with_zero(self.size(one)?, relation);
                }
            }
        }
        for side in [left, right] {
            self.evaluator.value(side)?.to_set()?;
        }
        Ok(match relation {
            Relation::AtMost => self.is_within(left, right)?,
            Relation::AtLeast => self.is_within(right, left)?,
            _ => {
                let forth = self.is_within(left, right)?.is(relation != Relation::Greater);
                let back = self.is_within(right, left)?.is(relation != Relation::Less);
                Formula::all([forth, back]).is(relation != Relation::Unequal)
            }
        })
    }

    fn is_within(&mut self, part: &Term, whole: &Term) -> Read<Formula> {
        let items = self.items(part)?;
        let is_shared = |(item, condition): &Item| {
            Ok(Formula::any([condition.clone().is(false), self.contains(whole, item)?]))
        };
        Ok(Formula::all(items.iter().map(is_shared).collect::<Read<Vec<_>>>()?))
    }

    pub(super) fn all_different(&mut self, collection: &Term) -> Read<Formula> {
        let at_most_one = |(_, conditions)| {
            let total = Total::of(conditions);
            compared_with_zero(Total { constant: total.constant - 1, ..total }, Relation::AtMost)
        };
        Ok(Formula::all(
            grouped(self.items(collection)?.to_vec())?
                .into_iter()
                .map(at_most_one)
                .collect::<Read<Vec<_>>>()?,
        ))
    }

    /// For each line through the options: that `lines(cells, sizes)` has it, with a size that passes the test.
    pub(super) fn lines(
        &mut self,
        arguments: &[Term],
        test: &mut dyn FnMut(&mut Self, usize) -> Read<bool>,
    ) -> Read<Vec<Formula>> {
        let sizes = arguments
            .get(1)
            .map_or(Ok(Sizes::ANY), |sizes| Read::Ok(Sizes::of(&self.known(sizes)?)?))?;
        let members = self.subset(&arguments[0])?.ok_or(Halt::Unread)?;
        let passes = (0..=members.len())
            .map(|size| Ok(size >= 2 && sizes.contains(size) && test(self, size)?));
        let passes = passes.collect::<Read<Vec<_>>>()?;
        self.lines_among(&members, &|size| passes[size])
    }

    /// `passes` is false of 0 and 1.
    pub(super) fn lines_among(
        &mut self,
        members: &[OptionId],
        passes: &dyn Fn(usize) -> bool,
    ) -> Read<Vec<Formula>> {
        let Some(least) = (2..=members.len()).find(|&size| passes(size)) else {
            return Ok(Vec::new());
        };
        self.spend(
            members.len().pow(2) * if least == 2 { cost::FORMULA / 4 } else { cost::MEMBER },
        )?;
        let cells = members
            .iter()
            .map(|&member| self.options.value(member).to_cell())
            .try_collect::<_, Vec<_>, _>()?;
        let formula = |mut line: Vec<OptionId>| {
            line.iter_mut().for_each(|place| *place = members[*place as usize]);
            Formula::count(line, passes)
        };
        Ok(lines(&cells, least, self.problem.watch())?.into_iter().map(formula).collect())
    }
}

/// Each value once, in ascending order, with all its conditions.
fn grouped(mut items: Vec<Item>) -> Read<Vec<(Value, Vec<Formula>)>> {
    let forms = items.iter().map(|(item, _)| Forms::of(item)).reduce(|one, other| one | other);
    if forms.is_some_and(Forms::are_mixed) {
        return Err(Halt::Unread);
    }
    items.sort_by(|a, b| a.0.cmp(&b.0));
    let mut groups: Vec<(Value, Vec<Formula>)> = Vec::new();
    for (item, condition) in items {
        match groups.last_mut() {
            Some((last, conditions)) if *last == item => conditions.push(condition),
            Some((last, _)) if last.equals(&item) => return Err(Halt::Unread),
            _ => groups.push((item, vec![condition])),
        }
    }
    Ok(groups)
}

fn distinct(items: Vec<Item>) -> Read<Vec<Item>> {
    let either = |conditions| Formula::tally(conditions, |count| count > 0);
    Ok(grouped(items)?.into_iter().map(|(item, conditions)| (item, either(conditions))).collect())
}
