//! The variables' domains, and the trail that restores them.

mod wide;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use crate::model::{Literal, Values, Var, WIDEST};

/// A domain became empty.
#[derive(Clone, Copy, Debug)]
pub struct Conflict;

pub type Narrowed = Result<(), Conflict>;

/// A list of values that is usually short.
pub type Scratch = SmallVec<[i64; 32]>;

/// What happened to a domain. Each implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    Shrunk,
    Bounded,
    Fixed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// Its bits are `Extent::bits`.
    Narrow,
    /// Its bits start at this place in `Store::words`. Those outside the bounds mean nothing.
    Wide(u32),
    /// It has only bounds: a value between them can't be removed.
    Range,
}

#[derive(Clone, Copy)]
struct Extent {
    min: i64,
    max: i64,
    /// For a wide domain, the number of values instead.
    bits: u64,
}

#[derive(Clone, Copy)]
struct Domain {
    extent: Extent,
    /// The value of bit 0.
    base: i64,
    shape: Shape,
}

/// A point of the trail to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    extents: usize,
    words: usize,
}

/// A word that is restored with the domains.
#[derive(Clone, Copy)]
pub struct Counter(usize);

#[derive(Clone, Default)]
pub struct Store {
    domains: Vec<Domain>,
    words: Vec<u64>,
    old_extents: Vec<(Var, Extent)>,
    old_words: Vec<(usize, u64)>,
    /// What the propagators have yet to hear of.
    pub events: Vec<(Var, Event)>,
}

/// The lowest `count` bits, for any count.
#[inline(always)]
pub fn low_bits(count: i64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count.max(0)) - 1 }
}

/// Moves the bits down, or up for a negative distance.
#[inline(always)]
pub fn shifted(bits: u64, distance: i64) -> u64 {
    match distance {
        0..64 => bits >> distance,
        -63..0 => bits << -distance,
        _ => 0,
    }
}

impl Store {
    pub fn add(&mut self, values: &Values) -> Var {
        let (min, max, span) = (values.low, values.high, values.span());
        let (shape, bits) = if span <= 64 {
            (Shape::Narrow, values.iter().fold(0, |bits, value| bits | 1 << (value - min)))
        } else if span <= WIDEST {
            let first = self.words.len();
            // A spare word lets a window start anywhere.
            self.words.resize(
                first + span as usize / 64 + 2,
                if values.has_gaps() { 0 } else { u64::MAX },
            );
            for place in values
                .has_gaps()
                .then(|| values.iter())
                .into_iter()
                .flatten()
                .map(|value| value - min)
            {
                self.words[first + place as usize / 64] |= 1 << (place % 64);
            }
            (Shape::Wide(first as u32), values.size())
        } else {
            assert!(!values.has_gaps(), "a domain this wide is a range");
            (Shape::Range, 0)
        };
        self.domains.push(Domain { extent: Extent { min, max, bits }, base: min, shape });
        self.domains.len() - 1
    }

    pub fn add_counter(&mut self, count: usize) -> Counter {
        self.words.push(count as u64);
        Counter(self.words.len() - 1)
    }

    pub fn count(&self, counter: Counter) -> usize {
        self.words[counter.0] as usize
    }

    pub fn set_count(&mut self, counter: Counter, count: usize) {
        self.write(counter.0, count as u64);
    }

    pub fn mark(&self) -> Mark {
        Mark { extents: self.old_extents.len(), words: self.old_words.len() }
    }

    pub fn restore(&mut self, mark: Mark) {
        for &(var, extent) in self.old_extents[mark.extents..].iter().rev() {
            self.domains[var].extent = extent;
        }
        for &(place, word) in self.old_words[mark.words..].iter().rev() {
            self.words[place] = word;
        }
        self.old_extents.truncate(mark.extents);
        self.old_words.truncate(mark.words);
        self.events.clear();
    }

    #[inline(always)]
    pub fn min(&self, var: Var) -> i64 {
        self.domains[var].extent.min
    }

    #[inline(always)]
    pub fn max(&self, var: Var) -> i64 {
        self.domains[var].extent.max
    }

    #[inline(always)]
    pub fn bounds(&self, var: Var) -> (i64, i64) {
        (self.min(var), self.max(var))
    }

    #[inline(always)]
    pub fn value(&self, var: Var) -> Option<i64> {
        let (min, max) = self.bounds(var);
        (min == max).then_some(min)
    }

    #[inline(always)]
    pub fn is_fixed(&self, var: Var) -> bool {
        self.min(var) == self.max(var)
    }

    #[inline(always)]
    pub fn truth(&self, literal: Literal) -> Option<bool> {
        self.value(literal.var).map(|value| (value == 1) == literal.value)
    }

    /// Whether any value can be removed, and not only a bound.
    #[inline(always)]
    pub fn is_exact(&self, var: Var) -> bool {
        self.domains[var].shape != Shape::Range
    }

    #[inline(always)]
    pub fn size(&self, var: Var) -> u64 {
        let Domain { extent, shape, .. } = self.domains[var];
        match shape {
            Shape::Narrow => extent.bits.count_ones().into(),
            Shape::Wide(_) => extent.bits,
            Shape::Range => (extent.max - extent.min + 1) as u64,
        }
    }

    #[inline(always)]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        let Domain { extent, base, shape } = self.domains[var];
        (extent.min..=extent.max).contains(&value) && {
            let place = (value - base) as usize;
            match shape {
                Shape::Narrow => extent.bits >> place & 1 == 1,
                Shape::Wide(first) => {
                    self.words[first as usize + place / 64] >> (place % 64) & 1 == 1
                }
                Shape::Range => true,
            }
        }
    }

    /// Which of the 64 values from `start` on are left.
    #[inline(always)]
    pub fn window(&self, var: Var, start: i64) -> u64 {
        let Domain { extent, base, shape } = &self.domains[var];
        if *shape == Shape::Narrow {
            return shifted(extent.bits, start - base);
        }
        let within = low_bits(extent.max - start + 1) & !low_bits(extent.min - start);
        match *shape {
            Shape::Wide(first) if within != 0 && start < *base => {
                within & self.words[first as usize] << (base - start)
            }
            Shape::Wide(first) if within != 0 => {
                let at = first as usize + (start - base) as usize / 64;
                within
                    & ((u128::from(self.words[at + 1]) << 64 | u128::from(self.words[at]))
                        >> ((start - base) % 64)) as u64
            }
            _ => within,
        }
    }

    /// The values left, in ascending order.
    #[inline(always)]
    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        let (mut start, max) = self.bounds(var);
        let mut bits = self.window(var, start);
        std::iter::from_fn(move || {
            while bits == 0 {
                start += 64;
                if start > max {
                    return None;
                }
                bits = self.window(var, start);
            }
            let value = start + i64::from(bits.trailing_zeros());
            bits &= bits - 1;
            Some(value)
        })
    }

    #[inline(always)]
    pub fn assert(&mut self, literal: Literal, truth: bool) -> Narrowed {
        self.fix(literal.var, (literal.value == truth).into())
    }

    #[inline(always)]
    pub fn fix(&mut self, var: Var, value: i64) -> Narrowed {
        if !self.contains(var, value) {
            return Err(Conflict);
        }
        if !self.is_fixed(var) {
            let Domain { base, shape, .. } = self.domains[var];
            let bits = if shape == Shape::Narrow { 1 << (value - base) } else { 1 };
            self.replace(var, Extent { min: value, max: value, bits });
        }
        Ok(())
    }

    #[inline(always)]
    pub fn at_least(&mut self, var: Var, low: i64) -> Narrowed {
        self.between(var, low, i64::MAX)
    }

    #[inline(always)]
    pub fn at_most(&mut self, var: Var, high: i64) -> Narrowed {
        self.between(var, i64::MIN, high)
    }

    #[inline(always)]
    pub fn between(&mut self, var: Var, low: i64, high: i64) -> Narrowed {
        let Domain { extent, base, shape } = self.domains[var];
        if low <= extent.min && extent.max <= high {
            return Ok(());
        }
        let (min, max) = (low.max(extent.min), high.min(extent.max));
        match shape {
            _ if min > max => Err(Conflict),
            Shape::Narrow => self.set_bits(
                var,
                extent.bits & u64::MAX << (min - base) & u64::MAX >> (63 - (max - base)),
            ),
            Shape::Wide(_) if extent.bits == (extent.max - extent.min + 1) as u64 => {
                self.replace(var, Extent { min, max, bits: (max - min + 1) as u64 });
                Ok(())
            }
            Shape::Wide(_) => self.measure(var, min, max),
            Shape::Range => {
                self.replace(var, Extent { min, max, bits: 0 });
                Ok(())
            }
        }
    }

    #[inline(always)]
    pub fn remove(&mut self, var: Var, value: i64) -> Narrowed {
        if !self.contains(var, value) {
            return Ok(());
        }
        let Domain { extent, base, shape } = self.domains[var];
        let place = (value - base) as usize;
        match shape {
            Shape::Narrow => return self.set_bits(var, extent.bits & !(1 << place)),
            _ if value == extent.min => return self.at_least(var, value + 1),
            _ if value == extent.max => return self.at_most(var, value - 1),
            Shape::Wide(first) => {
                let at = first as usize + place / 64;
                self.write(at, self.words[at] & !(1 << (place % 64)));
                self.replace(var, Extent { bits: extent.bits - 1, ..extent });
            }
            Shape::Range => {}
        }
        Ok(())
    }

    /// Keeps only the values `start + i` for which bit `i` of the mask is set.
    #[inline(always)]
    pub fn keep(&mut self, var: Var, start: i64, mask: &[u64]) -> Narrowed {
        let Domain { extent, base, shape } = self.domains[var];
        if let (Shape::Narrow, &[word]) = (shape, mask) {
            let bits = extent.bits & shifted(word, base - start);
            return if bits == extent.bits { Ok(()) } else { self.set_bits(var, bits) };
        }
        self.keep_many(var, start, mask)
    }

    /// Keeps only the values that pass the test. It takes time for each value.
    pub fn retain(&mut self, var: Var, mut test: impl FnMut(&Store, i64) -> bool) -> Narrowed {
        let kept: Scratch = self.values(var).filter(|&value| test(self, value)).collect();
        if kept.len() as u64 == self.size(var) { Ok(()) } else { self.keep_listed(var, &kept) }
    }

    /// Keeps only these values, which may be in any order, and repeated.
    pub fn keep_listed(&mut self, var: Var, values: &[i64]) -> Narrowed {
        let (min, max) = values.iter().copied().minmax().into_option().ok_or(Conflict)?;
        if max - min >= WIDEST || !self.is_exact(var) {
            return self.between(var, min, max);
        }
        let mut mask: SmallVec<[u64; 16]> = smallvec![0; (max - min) as usize / 64 + 1];
        for place in values.iter().map(|value| (value - min) as usize) {
            mask[place / 64] |= 1 << (place % 64);
        }
        self.keep(var, min, &mask)
    }

    #[inline(always)]
    fn set_bits(&mut self, var: Var, bits: u64) -> Narrowed {
        if bits == 0 {
            return Err(Conflict);
        }
        let base = self.domains[var].base;
        let (min, max) = (base + i64::from(bits.trailing_zeros()), base + i64::from(bits.ilog2()));
        self.replace(var, Extent { min, max, bits });
        Ok(())
    }

    #[inline(always)]
    fn replace(&mut self, var: Var, new: Extent) {
        let old = std::mem::replace(&mut self.domains[var].extent, new);
        let event = match new {
            _ if new.min == new.max => Event::Fixed,
            _ if new.min != old.min || new.max != old.max => Event::Bounded,
            _ => Event::Shrunk,
        };
        self.old_extents.push((var, old));
        self.events.push((var, event));
    }

    #[inline(always)]
    fn write(&mut self, place: usize, word: u64) {
        if self.words[place] != word {
            self.old_words.push((place, std::mem::replace(&mut self.words[place], word)));
        }
    }
}
