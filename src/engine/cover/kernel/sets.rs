//! Many fixed sets, each to be compared with one that changes.

use super::ANY_WIDTH;
use crate::engine::cover::model::OptionId;
use crate::engine::cover::model::bits::Words;

/// Narrow sets keep all of their `W` words. Those of any width keep only the words that are not zero.
pub struct Sets<const W: usize> {
    dense: Vec<[u64; W]>,
    sparse: Vec<(usize, u64)>,
    starts: Vec<usize>,
}

impl<const W: usize> Sets<W> {
    pub fn new() -> Sets<W> {
        Sets { dense: Vec::new(), sparse: Vec::new(), starts: vec![0] }
    }

    /// Adds a set from its members in ascending order, and gives its number.
    pub fn push(&mut self, members: impl IntoIterator<Item = OptionId>) -> usize {
        if W != ANY_WIDTH {
            let mut words = [0; W];
            members.into_iter().for_each(|member| words.insert(member));
            self.dense.push(words);
            return self.dense.len() - 1;
        }
        let start = self.sparse.len();
        for member in members {
            let (word, bit) = (member as usize / 64, 1 << (member % 64));
            match self.sparse[start..].last_mut() {
                Some((last, mask)) if *last == word => *mask |= bit,
                _ => self.sparse.push((word, bit)),
            }
        }
        self.starts.push(self.sparse.len());
        self.starts.len() - 2
    }

    /// Visits the words of a set, each with its place.
    #[inline(always)]
    pub fn words(&self, set: usize, mut visit: impl FnMut(usize, u64)) {
        if W == ANY_WIDTH {
            for &(word, mask) in &self.sparse[self.starts[set]..self.starts[set + 1]] {
                visit(word, mask);
            }
        } else {
            for (word, &mask) in self.dense[set].iter().enumerate() {
                visit(word, mask);
            }
        }
    }

    #[inline(always)]
    pub fn count(&self, set: usize, among: &[u64]) -> usize {
        let mut count = 0;
        self.words(set, |word, mask| count += (among[word] & mask).count_ones() as usize);
        count
    }

    #[inline(always)]
    pub fn meets(&self, set: usize, other: &[u64]) -> bool {
        let mut common = 0;
        self.words(set, |word, mask| common |= other[word] & mask);
        common != 0
    }

    #[inline(always)]
    pub fn remove(&self, set: usize, from: &mut [u64]) {
        self.words(set, |word, mask| from[word] &= !mask);
    }

    /// Removes the members that are less than `limit`.
    #[inline(always)]
    pub fn remove_below(&self, set: usize, limit: OptionId, from: &mut [u64]) {
        self.words(set, |word, mask| {
            let below = (limit as usize).saturating_sub(word * 64).min(64);
            from[word] &= !(mask & ((1u128 << below) - 1) as u64);
        });
    }

    /// Visits the members that are also in `among`, in ascending order.
    #[inline(always)]
    pub fn each(&self, set: usize, among: &[u64], mut visit: impl FnMut(OptionId)) {
        self.words(
            set,
            #[inline(always)]
            |word, mask| {
                let mut rest = among[word] & mask;
                while rest != 0 {
                    visit(word as u32 * 64 + rest.trailing_zeros());
                    rest &= rest - 1;
                }
            },
        );
    }
}
