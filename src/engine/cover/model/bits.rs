//! Sets of options as words. The kernels need rows of one width side by side, and every loop inlined.

use std::ops::{Deref, DerefMut};

use super::OptionId;

/// The words in a set of so many options. Small sets are padded to the widths that have their own kernel.
pub fn words_for(options: usize) -> usize {
    match options.div_ceil(64) {
        0..=2 => 2,
        3..=4 => 4,
        words => words,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn empty(options: usize) -> Bits {
        Bits(vec![0; words_for(options)])
    }

    pub fn full(options: usize) -> Bits {
        let below = |word: usize| options.saturating_sub(word * 64).min(64);
        Bits((0..words_for(options)).map(|word| ((1u128 << below(word)) - 1) as u64).collect())
    }

    pub fn of(options: usize, members: impl IntoIterator<Item = OptionId>) -> Bits {
        let mut bits = Bits::empty(options);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn copied(words: &[u64]) -> Bits {
        Bits(words.to_vec())
    }
}

impl Deref for Bits {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl DerefMut for Bits {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

/// Sets of options, one after another.
#[derive(Clone)]
pub struct Matrix {
    words: usize,
    data: Vec<u64>,
}

impl Matrix {
    pub fn new(rows: usize, options: usize) -> Matrix {
        let words = words_for(options);
        Matrix { words, data: vec![0; rows * words] }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        self.row_of_width(row, self.words)
    }

    /// For a caller that knows the width as a constant.
    #[inline(always)]
    pub fn row_of_width(&self, row: usize, words: usize) -> &[u64] {
        &self.data[row * words..][..words]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.data[row * self.words..][..self.words]
    }
}

/// Set operations on words. The two sets of an operation have the same width.
///
/// The loops use indices, since `zip` is not always inlined into a kernel.
pub trait Words {
    fn has(&self, member: OptionId) -> bool;
    fn insert(&mut self, member: OptionId);
    fn remove(&mut self, member: OptionId);
    fn size(&self) -> usize;
    fn common(&self, other: &[u64]) -> usize;
    fn lowest(&self) -> Option<OptionId>;
    fn ones(&self) -> Ones<'_>;
    fn unite(&mut self, other: &[u64]);
    fn intersect(&mut self, other: &[u64]);
    fn subtract(&mut self, other: &[u64]);
}

impl Words for [u64] {
    #[inline(always)]
    fn has(&self, member: OptionId) -> bool {
        self[member as usize / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, member: OptionId) {
        self[member as usize / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    fn remove(&mut self, member: OptionId) {
        self[member as usize / 64] &= !(1 << (member % 64));
    }

    #[inline(always)]
    fn size(&self) -> usize {
        self.common(self)
    }

    #[inline(always)]
    fn common(&self, other: &[u64]) -> usize {
        let mut count = 0;
        let other = &other[..self.len()];
        for word in 0..self.len() {
            count += (self[word] & other[word]).count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn lowest(&self) -> Option<OptionId> {
        self.ones().next()
    }

    #[inline(always)]
    fn ones(&self) -> Ones<'_> {
        Ones { words: self, next: 0, rest: 0 }
    }

    #[inline(always)]
    fn unite(&mut self, other: &[u64]) {
        let other = &other[..self.len()];
        for word in 0..self.len() {
            self[word] |= other[word];
        }
    }

    #[inline(always)]
    fn intersect(&mut self, other: &[u64]) {
        let other = &other[..self.len()];
        for word in 0..self.len() {
            self[word] &= other[word];
        }
    }

    #[inline(always)]
    fn subtract(&mut self, other: &[u64]) {
        let other = &other[..self.len()];
        for word in 0..self.len() {
            self[word] &= !other[word];
        }
    }
}

/// The members of a set, in ascending order.
pub struct Ones<'a> {
    words: &'a [u64],
    next: usize,
    rest: u64,
}

impl Iterator for Ones<'_> {
    type Item = OptionId;

    #[inline(always)]
    fn next(&mut self) -> Option<OptionId> {
        while self.rest == 0 {
            self.rest = *self.words.get(self.next)?;
            self.next += 1;
        }
        let member = (self.next as u32 - 1) * 64 + self.rest.trailing_zeros();
        self.rest &= self.rest - 1;
        Some(member)
    }
}
