//! Bounds from weighted sums.

use std::cmp::Reverse;

use super::node::{Node, Window};
use crate::engine::cover::model::OptionId;
use crate::engine::cover::model::bits::Words;

pub struct Scale {
    pub weights: Vec<i64>,
    /// Whether some weight is positive.
    pub has_gains: bool,
    heaviest_first: Vec<(OptionId, i64)>,
}

impl Scale {
    pub fn new(weights: &[i64]) -> Scale {
        let mut heaviest_first: Vec<_> = (0..).zip(weights.iter().copied()).collect();
        heaviest_first.sort_by_key(|&(_, weight)| Reverse(weight));
        let has_gains = weights.iter().any(|&weight| weight > 0);
        Scale { weights: weights.to_vec(), has_gains, heaviest_first }
    }

    #[inline(always)]
    pub fn total(&self, options: &[OptionId]) -> i64 {
        options.iter().map(|&option| self.weights[option as usize]).sum()
    }

    #[inline(always)]
    pub fn heaviest(&self, live: &[u64]) -> Option<OptionId> {
        self.heaviest_first.iter().map(|&(option, _)| option).find(|&option| live.has(option))
    }

    /// Strikes out the options that are too light to help gain `short`. `None` if it can't be gained.
    #[inline(always)]
    pub fn filter(&self, live: &mut [u64], short: i64, window: Window) -> Option<()> {
        let (mut most, mut picked, mut lightest) = (0, 0, 0);
        for &(option, weight) in &self.heaviest_first {
            if picked == window.room || (weight <= 0 && picked >= window.need) {
                break;
            }
            if live.has(option) {
                (most, picked, lightest) = (most + weight, picked + 1, weight);
            }
        }
        if picked < window.need || most < short {
            return None;
        }
        // A lighter option joins the best picks, or takes the place of the last if it must or that is better.
        let others = if picked == window.room || lightest < 0 { most - lightest } else { most };
        for &(option, weight) in self.heaviest_first.iter().rev() {
            if weight >= lightest || others + weight >= short {
                break;
            }
            live.remove(option);
        }
        Some(())
    }
}

impl<const W: usize> Node<'_, W> {
    #[inline(always)]
    pub fn sums_hold(&self) -> bool {
        self.tables.sums.iter().all(|(scale, low)| scale.total(self.taken) >= *low)
    }
}
