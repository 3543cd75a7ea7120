//! The values that a variable may take.

use std::sync::Arc;

/// One or more integers.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Values {
    pub low: i64,
    pub high: i64,
    /// In ascending order, and only if there are gaps.
    listed: Option<Arc<[i64]>>,
}

impl Values {
    pub fn between(low: i64, high: i64) -> Values {
        debug_assert!(low <= high);
        Values { low, high, listed: None }
    }

    /// None if there are none.
    pub fn of(values: impl IntoIterator<Item = i64>) -> Option<Values> {
        let mut values: Vec<i64> = values.into_iter().collect();
        values.sort_unstable();
        values.dedup();
        let (low, high) = (*values.first()?, *values.last()?);
        let has_gaps = high - low >= values.len() as i64;
        Some(Values { low, high, listed: has_gaps.then(|| values.into()) })
    }

    pub fn size(&self) -> u64 {
        self.listed.as_ref().map_or(self.span() as u64, |listed| listed.len() as u64)
    }

    pub fn span(&self) -> i64 {
        self.high - self.low + 1
    }

    pub fn has_gaps(&self) -> bool {
        self.listed.is_some()
    }

    pub fn only(&self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(&self, value: i64) -> bool {
        match &self.listed {
            Some(listed) => listed.binary_search(&value).is_ok(),
            None => (self.low..=self.high).contains(&value),
        }
    }

    /// How many of the values are less than this one, if it is one of them.
    pub fn position(&self, value: i64) -> Option<usize> {
        match &self.listed {
            Some(listed) => listed.binary_search(&value).ok(),
            None => self.contains(value).then(|| (value - self.low) as usize),
        }
    }

    /// What a variable can keep track of: far-flung values are known only by their bounds.
    pub fn storable(self) -> Values {
        if self.span() > super::WIDEST { Values::between(self.low, self.high) } else { self }
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> + Clone + '_ {
        (0..self.size()).map(|place| match &self.listed {
            Some(listed) => listed[place as usize],
            None => self.low + place as i64,
        })
    }

    /// The values that both have, if any.
    pub fn common(&self, other: &Values) -> Option<Values> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        match (self.has_gaps(), other.has_gaps()) {
            (false, false) => (low <= high).then(|| Values::between(low, high)),
            (true, _) => Values::of(self.iter().filter(|&value| other.contains(value))),
            (false, true) => other.common(self),
        }
    }

    /// The narrowest range that holds both.
    pub fn hull(&self, other: &Values) -> Values {
        Values::between(self.low.min(other.low), self.high.max(other.high))
    }
}
