//! Decisions, and how each is written as a `Choice`.

use std::sync::Arc;

use crate::model::{Model, Var};
use crate::search::Choice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Fix,
    AtMost,
    AtLeast,
    /// Fix a variable that no constraint cares about, and count every value that it had.
    Multiply,
}

const ACTS: [Act; 4] = [Act::Fix, Act::AtMost, Act::AtLeast, Act::Multiply];

/// From the lowest bits up: the act, the variable, and how far the value is above the variable's least.
#[derive(Clone)]
pub struct Notation {
    lows: Arc<[i64]>,
    value_shift: u32,
}

impl Notation {
    /// None if some decision's values are too many to write.
    pub fn new(model: &Model) -> Option<Notation> {
        let decisions = &model.domains[..model.decisions];
        let value_shift = 2 + model.domains.len().next_power_of_two().ilog2();
        let fits =
            decisions.iter().all(|values| (values.span() - 1).leading_zeros() >= value_shift);
        fits.then(|| Notation {
            lows: model.domains.iter().map(|values| values.low).collect(),
            value_shift,
        })
    }

    pub fn can_write(&self, var: Var, value: i64) -> bool {
        (value - self.lows[var]).leading_zeros() >= self.value_shift
    }

    #[inline(always)]
    pub fn write(&self, act: Act, var: Var, value: i64) -> Choice {
        ((value - self.lows[var]) as u64) << self.value_shift | (var as u64) << 2 | act as u64
    }

    #[inline(always)]
    pub fn read(&self, choice: Choice) -> (Act, Var, i64) {
        let var = ((choice & ((1 << self.value_shift) - 1)) >> 2) as Var;
        (ACTS[choice as usize & 3], var, self.lows[var] + (choice >> self.value_shift) as i64)
    }

    /// Fixing `var` to `start + i`, for each bit `i`.
    #[inline(always)]
    pub fn window(&self, var: Var, start: i64, bits: u64, descending: bool) -> Choices {
        Choices::Window {
            first: self.write(Act::Fix, var, start),
            bits,
            shift: self.value_shift,
            descending,
        }
    }
}

pub enum Choices {
    Window { first: Choice, bits: u64, shift: u32, descending: bool },
    Listed(smallvec::IntoIter<[Choice; 2]>),
}

impl Iterator for Choices {
    type Item = Choice;

    #[inline(always)]
    fn next(&mut self) -> Option<Choice> {
        match self {
            Choices::Window { bits: 0, .. } => None,
            Choices::Window { first, bits, shift, descending } => {
                let place = if *descending { bits.ilog2() } else { bits.trailing_zeros() };
                *bits ^= 1 << place;
                Some(*first + (u64::from(place) << *shift))
            }
            Choices::Listed(listed) => listed.next(),
        }
    }
}
