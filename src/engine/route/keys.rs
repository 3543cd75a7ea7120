//! The keys that a comprehension gives to the parts of a route: whether they differ, how many there are, and the least or greatest.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::analysis::{Miss, Read, Reader, need, weight};
use crate::engine::route::model::{Formula, Operation};
use crate::tree::{Clause, Collect, Comprehension, Kind, Term};
use crate::value::{Collated, Forms, Value};

/// Each key takes a sum of its own.
const MOST_KEYS: usize = 64;

struct Keys<'t> {
    source: &'t Term,
    /// For every part that the source might hold.
    by_part: FxHashMap<Value, Collated>,
}

impl Keys<'_> {
    fn of(&self, part: &Value) -> Read<&Collated> {
        self.by_part.get(part).ok_or(Miss::NoForm)
    }

    /// Ascending.
    fn different(&self) -> Read<Vec<&Collated>> {
        let keys = self.by_part.values().unique().collect_vec();
        need(keys.len() <= MOST_KEYS)?;
        need(keys.iter().tuple_combinations().all(|(one, other)| one.0.is_like(&other.0)))?;
        Ok(keys.into_iter().sorted().collect())
    }
}

impl Reader<'_> {
    fn keys<'t>(&mut self, items: &'t Term, collects: &[Collect]) -> Read<Keys<'t>> {
        let Kind::Comprehension(Comprehension { collect, clauses, body }) = &items.kind else {
            return Err(Miss::NoForm);
        };
        let [Clause::For(pattern, source)] = &clauses[..] else { return Err(Miss::NoForm) };
        need(collects.contains(collect) && self.problem.variables_of(body).is_empty())?;
        let mut by_part = FxHashMap::default();
        self.over(source, &mut |reader, part| {
            reader.spend(1)?;
            reader.evaluator.bind(pattern, part.clone())?;
            let key = reader.evaluator.value(body)?;
            need(Forms::of(&key) == Forms::default())?;
            by_part.insert(part, Collated(key));
            Ok(0)
        })?;
        Ok(Keys { source, by_part })
    }

    fn has_key(&mut self, keys: &Keys, is_wanted: impl Fn(&Collated) -> bool) -> Read<Formula> {
        self.spend(keys.by_part.len())?;
        Ok(self.over(keys.source, &mut |_, part| Ok(is_wanted(keys.of(&part)?).into()))?.reaches(1))
    }

    pub(super) fn all_different(&mut self, items: &Term) -> Read<Formula> {
        if Self::is_call(items, "stops") || Self::is_call(items, "track") {
            return Ok(self.no_node_twice(Self::is_call(items, "track")));
        }
        let keys = self.keys(items, &[Collect::List])?;
        let repeats = self.over_pairs(keys.source, false, &mut |_, a, b| {
            let (a, b) = (keys.of(&a)?, keys.of(&b)?);
            need(a.0.is_like(&b.0))?;
            Ok((a == b).into())
        })?;
        // This follows from the rest, but tells sooner that the keys have run out.
        let different = keys.by_part.values().unique().count() as i64;
        let spare = Formula::Constant(different).minus(self.size(keys.source)?);
        Ok(Formula::all([spare.reaches(0), repeats.under(Operation::IsZero)]))
    }

    pub(super) fn key_count(&mut self, set: &Term) -> Read<Formula> {
        let keys = self.keys(set, &[Collect::Set])?;
        let met = keys.different()?.into_iter().map(|key| self.has_key(&keys, |own| own == key));
        Ok(Formula::apply(Operation::Add, met.collect::<Read<Vec<_>>>()?))
    }

    /// It starts from the mildest key, and goes on to each next one if some part's key is that far out.
    pub(super) fn extreme_key(&mut self, items: &Term, is_greatest: bool) -> Read<Formula> {
        let keys = self.keys(items, &[Collect::List, Collect::Set])?;
        let parts = self.size(keys.source)?;
        let lengths = self.model.lengths();
        need(parts.interval(&|reading| self.model.extent(reading, lengths)).low > 0)?;
        let mut steps = keys.different()?;
        if !is_greatest {
            steps.reverse();
        }
        let mut terms = vec![Formula::Constant(weight(&steps.first().ok_or(Miss::NoForm)?.0)?)];
        for (before, key) in steps.into_iter().tuple_windows() {
            let is_reached = self.has_key(&keys, |own| own == key || (own > key) == is_greatest)?;
            terms.push(is_reached.times(weight(&key.0)? - weight(&before.0)?));
        }
        Ok(Formula::apply(Operation::Add, terms))
    }
}
