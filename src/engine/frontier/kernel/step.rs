//! One step of a sweep, as masks: the shapes that follow from a shape.

use smallvec::SmallVec;

use crate::engine::frontier::model::OptionId;

pub const MOST_WORDS: usize = 4;

/// Some bits of a shape. The degrees of the nodes come first, two bits each, within two words.
pub type Mask = [u64; MOST_WORDS];
pub type Shape<const W: usize> = [u64; W];

#[derive(Clone, Default, Hash)]
pub struct Step {
    pub takes: Vec<Take>,
    /// Any of these bits rules out every option.
    pub blocks: Mask,
    /// The items that are required, and that no later step can use.
    pub due: Mask,
    /// The low bits of the nodes that no later step can use.
    pub last_ends: Mask,
    /// The low bit of every degree: those that are set are the open ends.
    pub ends: Mask,
    /// The flag of a cycle that is complete.
    pub closed: Mask,
    pub counters: Vec<CounterStep>,
    pub score: Earnings,
    /// The most that later steps can add to the score.
    pub score_to_come: i64,
    /// What the next layer remembers.
    pub kept: Mask,
    pub lookouts: Vec<Lookout>,
    /// The bits that it neither changes nor forgets: shapes that differ in these never merge.
    pub steady: Mask,
}

#[derive(Clone, Default, Hash)]
pub struct Take {
    pub option: OptionId,
    pub barred_by: Mask,
    pub degrees: Mask,
    pub flags: Mask,
    /// The ends of each link, as places in `Step::open_ends`.
    pub links: SmallVec<[[u8; 2]; 4]>,
}

/// What the options of a step, by their places in it, add to a number.
#[derive(Clone, Default, Hash)]
pub struct Earnings {
    pub singles: Vec<(usize, i64)>,
    /// Earned if that flag is set too.
    pub pairs: Vec<(usize, Field, i64)>,
}

/// Neighbouring bits within one word.
#[derive(Clone, Copy, Default, Hash)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub ones: u64,
}

/// A counter's field holds its low bits, so that a new one is zero.
#[derive(Clone, Copy, Default, Hash)]
pub struct Dial {
    pub field: Field,
    pub least: i64,
}

/// A counter that the step changes, and its bounds once the step is made.
#[derive(Clone, Hash)]
pub struct CounterStep {
    pub dial: Dial,
    pub earnings: Earnings,
    pub low: i64,
    pub high: i64,
    pub enough: i64,
}

/// An item that may be left with too few options.
#[derive(Clone, Hash)]
pub struct Lookout {
    pub full: Mask,
    /// Set if it is a node with one link.
    pub end: Mask,
    pub capacity: u32,
    pub is_required: bool,
    /// The uses by later options that nothing rules out yet.
    pub sure: u32,
    /// What rules out each of the other uses.
    pub doubtful: Vec<Mask>,
    /// Set once it can't be used again, so that the reason why is forgotten.
    pub spent: Mask,
}

/// A way to make a step.
#[derive(Clone, Copy)]
pub struct Move<const W: usize> {
    pub target: Shape<W>,
    /// Places in `Step::takes`.
    pub taken: u64,
    pub gain: i64,
}

#[inline(always)]
fn meets<const W: usize>(shape: &Shape<W>, mask: &Mask) -> bool {
    (0..W).fold(0, |common, word| common | shape[word] & mask[word]) != 0
}

#[inline(always)]
pub fn set<const W: usize>(shape: &mut Shape<W>, mask: &Mask) {
    (0..W).for_each(|word| shape[word] |= mask[word]);
}

impl Field {
    #[inline(always)]
    fn read(self, shape: &[u64]) -> u64 {
        shape[self.word] >> self.shift & self.ones
    }

    /// Those of its bits, where they stand in a shape.
    pub fn mask_of(self, bits: u64) -> Mask {
        let mut mask = Mask::default();
        mask[self.word] = (bits & self.ones) << self.shift;
        mask
    }

    pub fn mask(self) -> Mask {
        self.mask_of(!0)
    }
}

impl Dial {
    #[inline(always)]
    pub fn read(self, shape: &[u64]) -> i64 {
        (self.field.read(shape).wrapping_sub(self.least as u64) & self.field.ones) as i64
            + self.least
    }

    #[inline(always)]
    fn write(self, shape: &mut [u64], value: i64) {
        let Field { word, shift, ones } = self.field;
        shape[word] = shape[word] & !(ones << shift) | (value as u64 & ones) << shift;
    }
}

impl Earnings {
    #[inline(always)]
    fn of(&self, taken: u64, shape: &[u64]) -> i64 {
        let mut sum = 0;
        for &(take, weight) in &self.singles {
            sum += (taken >> take & 1) as i64 * weight;
        }
        for &(take, flag, weight) in &self.pairs {
            sum += (taken >> take & flag.read(shape)) as i64 * weight;
        }
        sum
    }
}

impl Lookout {
    /// False if the item can't be given what it needs.
    #[inline(always)]
    fn settle<const W: usize>(&self, shape: &mut Shape<W>) -> bool {
        if !meets(shape, &self.full) {
            let mut open = self.sure;
            for doubt in &self.doubtful {
                open += u32::from(!meets(shape, doubt));
            }
            if meets(shape, &self.end) {
                return open > 0;
            } else if open >= self.capacity {
                return true;
            } else if self.is_required {
                return false;
            }
        }
        set(shape, &self.spent);
        true
    }
}

impl Step {
    /// Appends the moves from a shape, always in the same order. All the options share a place, so two at most are taken.
    #[inline(always)]
    pub fn moves<const W: usize>(&self, shape: &Shape<W>, moves: &mut Vec<Move<W>>) {
        self.conclude(*shape, 0, moves);
        if meets(shape, &self.blocks) {
            return;
        }
        for (first, take) in self.takes.iter().enumerate() {
            let Some(one) = take.apply(shape) else { continue };
            self.conclude(one, 1 << first, moves);
            if meets(&one, &self.blocks) {
                continue;
            }
            for (second, take) in self.takes.iter().enumerate().skip(first + 1) {
                if let Some(two) = take.apply(&one) {
                    self.conclude(two, 1 << first | 1 << second, moves);
                }
            }
        }
    }

    #[inline(always)]
    fn conclude<const W: usize>(&self, shape: Shape<W>, taken: u64, moves: &mut Vec<Move<W>>) {
        let unmet =
            |word: usize| shape[word] & self.last_ends[word] | !shape[word] & self.due[word];
        if (0..W).fold(0, |all, word| all | unmet(word)) == 0 {
            self.settle(shape, taken, moves);
        }
    }

    fn settle<const W: usize>(&self, mut shape: Shape<W>, taken: u64, moves: &mut Vec<Move<W>>) {
        for counter_step in &self.counters {
            let value = counter_step.dial.read(&shape) + counter_step.earnings.of(taken, &shape);
            if value < counter_step.low || value > counter_step.high {
                return;
            }
            counter_step.dial.write(&mut shape, value.min(counter_step.enough));
        }
        let gain = self.score.of(taken, &shape);
        if taken != 0 && !meets(&shape, &self.ends) {
            set(&mut shape, &self.closed);
        }
        (0..W).for_each(|word| shape[word] &= self.kept[word]);
        if self.lookouts.iter().all(|lookout| lookout.settle(&mut shape)) {
            moves.push(Move { target: shape, taken, gain });
        }
    }

    /// A bit for each node with one link. Those of the second word lie between those of the first.
    #[inline(always)]
    pub fn open_ends<const W: usize>(&self, shape: &Shape<W>) -> u64 {
        (0..W.min(2)).fold(0, |open, word| open | (shape[word] & self.ends[word]) << word)
    }

    /// The options at those places.
    #[inline(always)]
    pub fn taken(&self, mut taken: u64) -> impl Iterator<Item = &Take> {
        std::iter::from_fn(move || {
            let take = self.takes.get(taken.trailing_zeros() as usize)?;
            taken &= taken - 1;
            Some(take)
        })
    }
}

impl Take {
    #[inline(always)]
    fn apply<const W: usize>(&self, shape: &Shape<W>) -> Option<Shape<W>> {
        if meets(shape, &self.barred_by) {
            return None;
        }
        let mut next = *shape;
        (0..W).for_each(|word| next[word] += self.degrees[word]);
        set(&mut next, &self.flags);
        Some(next)
    }
}
