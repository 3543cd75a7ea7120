//! A pairing of the open ends of a frontier, in one word. The fewer the ends, the quicker the form.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Up to this many ends, the word holds each end's mate in four bits.
pub const MOST_NIBBLES: usize = 16;
/// Up to this many, it is the pairing's rank. That has a digit for each strand: which of the ends left is the mate of the least.
pub const MOST_RANKED: usize = 34;
/// Up to this many, it is a place in the register. Only a symmetric frontier is so wide and yet has few pairings.
pub const MOST_ENDS: usize = 64;

/// Each end's mate, and then zeros.
pub type Mates = [u8; MOST_ENDS];

#[derive(Default)]
pub struct Register(Mutex<(Vec<Mates>, FxHashMap<Mates, usize>)>);

#[inline(always)]
pub fn nibble(pairing: u64, end: u64) -> u64 {
    pairing >> (4 * end % 64) & 15
}

/// How many of these bits are below that one.
#[inline(always)]
pub fn rank(ends: u64, bit: u8) -> u8 {
    (ends & ((1 << bit) - 1)).count_ones() as u8
}

impl Register {
    pub fn pack(&self, mates: &Mates, ends: usize) -> u64 {
        if ends <= MOST_NIBBLES {
            return mates[..ends]
                .iter()
                .rev()
                .fold(0, |pairing, &mate| pairing << 4 | u64::from(mate));
        } else if ends > MOST_RANKED {
            let (listed, places) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let place = *places.entry(*mates).or_insert(listed.len());
            listed.extend((place == listed.len()).then_some(*mates));
            return place as u64;
        }
        let (mut left, mut pairing, mut unit) = ((1_u64 << ends) - 1, 0, 1);
        while left != 0 {
            let mate = mates[left.trailing_zeros() as usize];
            left &= left - 1;
            pairing += unit * u64::from(rank(left, mate));
            unit *= u64::from(left.count_ones());
            left ^= 1 << mate;
        }
        pairing
    }

    pub fn unpack(&self, mut pairing: u64, ends: usize) -> Mates {
        let mut mates = [0; MOST_ENDS];
        if ends <= MOST_NIBBLES {
            (0..ends).for_each(|end| mates[end] = nibble(pairing, end as u64) as u8);
            return mates;
        } else if ends > MOST_RANKED {
            return self.0.lock().unwrap_or_else(PoisonError::into_inner).0[pairing as usize];
        }
        let mut left = (1_u64 << ends) - 1;
        while left != 0 {
            let end = left.trailing_zeros();
            left &= left - 1;
            let choices = u64::from(left.count_ones());
            let mate =
                (0..pairing % choices).fold(left, |rest, _| rest & (rest - 1)).trailing_zeros();
            (mates[end as usize], mates[mate as usize]) = (mate as u8, end as u8);
            (left, pairing) = (left ^ 1 << mate, pairing / choices);
        }
        mates
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pairing_of_any_size_is_unpacked_as_it_was() {
        let (mut random, register) = (fastrand::Rng::with_seed(1), Register::default());
        for ends in (0..=MOST_ENDS).step_by(2).cycle().take(500) {
            let mut order: Vec<u8> = (0..ends as u8).collect();
            random.shuffle(&mut order);
            let mut mates = [0; MOST_ENDS];
            (0..ends).for_each(|place| mates[order[place] as usize] = order[place ^ 1]);
            assert_eq!(register.unpack(register.pack(&mates, ends), ends), mates);
        }
    }
}
