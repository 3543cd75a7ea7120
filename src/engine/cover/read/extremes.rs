//! A `min` or a `max` that is compared with a number: a rule on some item, or on each.

use super::numbers::compared_with_zero;
use super::{Halt, Read, Reader};
use crate::engine::cover::formula::Formula;
use crate::tree::{Clause, Collect, Comprehension, Kind, Relation, Term};
use crate::value::{self, Value};

impl Reader<'_> {
    pub(super) fn extreme_compared(
        &mut self,
        relation: Relation,
        left: &Term,
        right: &Term,
    ) -> Read<Formula> {
        let (extreme, relation, bound) = match self.reads_set(left) {
            true => (left, relation, right),
            false => (right, mirrored(relation), left),
        };
        let (items, beyond) = match (extreme.call_named("max"), extreme.call_named("min")) {
            (Some([items]), _) => (items, Relation::Greater),
            (_, Some([items])) => (items, Relation::Less),
            _ => return Err(Halt::Unread),
        };
        let bound @ Value::Number(_) = self.known(bound)? else { return Err(Halt::Unread) };
        let reaching = if beyond == Relation::Less { Relation::AtMost } else { Relation::AtLeast };
        if relation == beyond || relation == reaching {
            return self.some_item(items, relation, &bound);
        }
        // With no items the comparison is undefined, and so false.
        let has_items = self.has_items(items)?;
        let is_strict = relation == mirrored(beyond);
        let excess = self.some_item(items, if is_strict { reaching } else { beyond }, &bound)?;
        let within = Formula::all([excess.is(false), has_items.clone()]);
        if !matches!(relation, Relation::Equal | Relation::Unequal) {
            return Ok(within);
        }
        let is_equal = Formula::all([within, self.some_item(items, Relation::Equal, &bound)?]);
        Ok(match relation {
            Relation::Equal => is_equal,
            _ => Formula::all([is_equal.is(false), has_items]),
        })
    }

    /// That some item has this relation to the bound.
    fn some_item(&mut self, items: &Term, relation: Relation, bound: &Value) -> Read<Formula> {
        if let Some(inner) = listing(items)
            && !self.problem.can_be_undefined(items)
        {
            let bound = Kind::Constant(bound.clone()).at(items.span);
            let body = Kind::Compare(relation, inner.body.clone(), bound).at(items.span);
            return self.exists(&Comprehension { body, ..inner.clone() }, true);
        }
        let mut conditions = Vec::new();
        for (item, condition) in self.items(items)?.iter() {
            conditions.extend(value::compare(relation, item, bound)?.then(|| condition.clone()));
        }
        Ok(Formula::tally(conditions, |count| count > 0))
    }

    fn has_items(&mut self, items: &Term) -> Read<Formula> {
        let source = match listing(items).map(|inner| &inner.clauses[..]) {
            Some([Clause::For(_, source)]) => source,
            _ => items,
        };
        let (whole, least) = match (source.call_named("pairs"), source.call_named("triples")) {
            (Some([whole]), _) => (whole, 2),
            (_, Some([whole])) => (whole, 3),
            _ => (source, 1),
        };
        let mut spare = self.size(whole)?;
        spare.constant -= least;
        compared_with_zero(spare, Relation::AtLeast)
    }
}

fn listing(items: &Term) -> Option<&Comprehension> {
    let Kind::Comprehension(inner) = &items.kind else { return None };
    matches!(inner.collect, Collect::List | Collect::Set).then_some(inner)
}

/// The same relation, with its sides changed over.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
        other => other,
    }
}
