//! Maps: a set of keys, and a value for each.

use std::cmp::Ordering;
use std::sync::Arc;

use super::collation::{self, lexicographic, refine_collation};
use super::deep::{Deep, deeper};
use super::{Collate, Set, Value, Wrap, check_elements, likeness};
use crate::base::{Outcome, refuse};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Map(Arc<(Set, Deep<Vec<Value>>)>);

impl Map {
    /// There must be one value for each key, in the keys' order.
    pub fn new(keys: Set, values: Vec<Value>) -> Map {
        debug_assert_eq!(keys.len(), values.len());
        Map(Arc::new((keys, Deep(values))))
    }

    /// The map of a user's entries. The keys must be alike, and none may have two values.
    pub fn checked(mut entries: Vec<(Value, Value)>) -> Outcome<Map> {
        if !entries.is_sorted_by(|one, another| one.0.collate(&another.0).is_lt()) {
            collation::sort_distinct(&mut entries);
            if let Some([(key, one), (_, another)]) =
                entries.windows(2).find(|pair| pair[0].0.equals(&pair[1].0))
            {
                let (key, one, another) = (key.brief(), one.brief(), another.brief());
                let message = format!("the key {key} is given two values, {one} and {another}");
                return refuse(message, "to keep both, make each value a set or a list");
            }
        }
        check_elements(entries.len())?;
        let (keys, values): (Vec<Value>, _) = entries.into_iter().unzip();
        likeness::check_together(&keys, "map's keys")?;
        Wrap::NONE.shared(&keys)?;
        let keys = Set::from_sorted(keys);
        if keys.clone().without_other_forms()?.len() < keys.len() {
            let hint = "a closed route with no start equals the same round from any start";
            return refuse("two keys of this map are equal, though written differently", hint);
        }
        Ok(Map::new(keys, values))
    }

    #[inline]
    pub fn keys(&self) -> &Set {
        &self.0.0
    }

    /// In the order of their keys.
    #[inline]
    pub fn values(&self) -> &[Value] {
        &self.0.1
    }

    pub fn len(&self) -> usize {
        self.values().len()
    }

    pub fn is_empty(&self) -> bool {
        self.values().is_empty()
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.keys().position(key).map(|place| &self.values()[place])
    }

    pub fn iter(&self) -> impl Iterator<Item = (Value, &Value)> + Clone {
        self.keys().iter().zip(self.values())
    }
}

/// The keys must differ.
impl FromIterator<(Value, Value)> for Map {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(entries: I) -> Map {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_unstable_by(|one, another| one.0.cmp(&another.0));
        let (keys, values) = entries.into_iter().unzip();
        Map::new(Set::from_sorted(keys), values)
    }
}

impl Collate for Map {
    fn collate(&self, other: &Map) -> Ordering {
        deeper(|| lexicographic(self.iter(), other.iter()))
    }
}

refine_collation!(Map, |a, b| a.0.cmp(&b.0));
