//! A test that some part of an item equals a known value is looked up, since a rule may ask it for every cell.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Lowering;
use super::sieve::Sieve;
use super::tabulation::renamed;
use crate::tree::{Kind, Pattern, Relation, Term};
use crate::value::Value;

const MANY_ITEMS: usize = 64;

/// For each value of a term, the places of the items that give it.
type Index = FxHashMap<Value, Vec<u32>>;
/// For a term of so many names.
pub(super) type Indices = FxHashMap<(usize, Term), Option<Rc<Index>>>;

/// The sides of the first test that must hold for the whole to have that truth, if it is an equation.
fn first_equation(test: &Term, truth: bool) -> Option<(&Term, &Term)> {
    match (&test.kind, truth) {
        (Kind::And(parts), true) | (Kind::Or(parts), false) => {
            first_equation(parts.first()?, truth)
        }
        (Kind::Truth(inner), _) => first_equation(inner, truth),
        (Kind::Not(inner), _) => first_equation(inner, !truth),
        (Kind::Compare(Relation::Equal, left, right), true)
        | (Kind::Compare(Relation::Unequal, left, right), false) => Some((left, right)),
        _ => None,
    }
}

/// Two such values are equal just when they are the same.
fn is_key(value: &Value) -> bool {
    matches!(value, Value::Cell(..) | Value::Text(_)) || value.as_i64().is_some()
}

impl Lowering<'_> {
    /// The places of the only items that can give the test that truth.
    pub(super) fn join(
        &mut self,
        sieve: &Sieve,
        pattern: &Pattern,
        (test, truth): (&Term, bool),
    ) -> Option<Vec<u32>> {
        let (left, right) = first_equation(test, truth)?;
        let mut names = pattern.locals();
        (sieve.items.len() >= MANY_ITEMS && !self.problem.has_wraps()).then_some(())?;
        let is_fixed = |side: &Term| !names.iter().any(|&name| side.mentions(name));
        let (part, fixed) = if is_fixed(right) { (left, right) } else { (right, left) };
        let (reads, varies) = self.reads(part);
        if varies
            || !is_fixed(fixed)
            || !reads.iter().all(|local| names.contains(local))
            || self.is_unknown(fixed)
        {
            return None;
        }
        let sought = self.evaluator.value(fixed).ok().filter(is_key)?;
        let key = (names.len(), renamed(part, &mut names));
        if !sieve.indices.borrow().contains_key(&key) {
            let index = self.index_by(sieve, pattern, part).map(Rc::new);
            sieve.indices.borrow_mut().insert(key.clone(), index);
        }
        let index = sieve.indices.borrow()[&key].clone()?;
        index
            .keys()
            .next()?
            .is_like(&sought)
            .then(|| index.get(&sought).cloned().unwrap_or_default())
    }

    fn index_by(&mut self, sieve: &Sieve, pattern: &Pattern, part: &Term) -> Option<Index> {
        self.spend(sieve.items.len() / 2).ok()?;
        let mut index = Index::default();
        for (item, place) in sieve.items.iter().zip(0..) {
            self.evaluator.bind(pattern, item.clone()).ok()?;
            index.entry(self.evaluator.value(part).ok().filter(is_key)?).or_default().push(place);
        }
        let first = index.keys().next()?;
        index.keys().all(|key| key.is_like(first)).then_some(index)
    }
}
