//! Narrowing the domains that take more than one word.

use super::{Conflict, Domain, Extent, Narrowed, Shape, Store, low_bits};
use crate::model::Var;

impl Store {
    pub(super) fn keep_many(&mut self, var: Var, start: i64, mask: &[u64]) -> Narrowed {
        let word = |at: i64| {
            usize::try_from(at).ok().and_then(|at| mask.get(at)).map_or(0, |&word| u128::from(word))
        };
        let mask_from = |value: i64| {
            let (at, bit) = ((value - start) >> 6, (value - start) & 63);
            ((word(at + 1) << 64 | word(at)) >> bit) as u64
        };
        let Domain { extent, base, shape } = self.domains[var];
        if shape == Shape::Narrow {
            let bits = extent.bits & mask_from(base);
            return if bits == extent.bits { Ok(()) } else { self.set_bits(var, bits) };
        }
        let (min, max) =
            (extent.min.max(start), extent.max.min(start + 64 * mask.len() as i64 - 1));
        let (mut kept, before) = (Extent { min: i64::MAX, max: i64::MIN, bits: 0 }, self.size(var));
        for at in (min - base) >> 6..=(max - base) >> 6 {
            let from = base + 64 * at;
            let bits = mask_from(from) & self.window(var, from);
            if bits != 0 {
                kept.include(from, bits);
            }
            if let Shape::Wide(first) = shape
                && kept.bits != 0
            {
                self.write(first as usize + at as usize, bits);
            }
        }
        match shape {
            _ if kept.bits == 0 => return Err(Conflict),
            Shape::Range => return self.between(var, kept.min, kept.max),
            _ if kept.bits < before => self.replace(var, kept),
            _ => {}
        }
        Ok(())
    }

    /// Cuts a wide domain down to the values that it has between these bounds.
    pub(super) fn measure(&mut self, var: Var, min: i64, max: i64) -> Narrowed {
        let mut kept = Extent { min: i64::MAX, max: i64::MIN, bits: 0 };
        for from in (min..=max).step_by(64) {
            let bits = self.window(var, from) & low_bits(max - from + 1);
            if bits != 0 {
                kept.include(from, bits);
            }
        }
        if kept.bits == 0 {
            return Err(Conflict);
        }
        self.replace(var, kept);
        Ok(())
    }
}

impl Extent {
    /// Takes in more values of a wide domain, all above those so far.
    #[inline(always)]
    fn include(&mut self, start: i64, bits: u64) {
        self.min = self.min.min(start + i64::from(bits.trailing_zeros()));
        self.max = start + i64::from(bits.ilog2());
        self.bits += u64::from(bits.count_ones());
    }
}
