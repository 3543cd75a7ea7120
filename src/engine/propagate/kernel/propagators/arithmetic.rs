//! Products, quotients, remainders, absolute values, maxima and minima.

use itertools::Itertools;
use num_integer::{Integer, Roots};

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Narrowed, Scratch, Store};
use crate::model::{Operation, Var};

/// With no more pairs of operands than this, every pair is tried.
const FEW_PAIRS: u64 = 128;

fn between(store: &mut Store, var: Var, low: i128, high: i128) -> Narrowed {
    let clamped = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    store.between(var, clamped(low), clamped(high))
}

#[derive(Clone)]
pub struct Binary {
    pub operation: Operation,
    pub left: Var,
    pub right: Var,
    pub result: Var,
}

impl Propagator for Binary {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Binary { operation, left, right, result } = *self;
        let (low, high) = operation.range(store.bounds(left), store.bounds(right));
        between(store, result, low, high)?;
        if store.is_fixed(left) && store.is_fixed(right) {
            return Ok(Verdict::Entailed);
        }
        match (operation, store.value(right)) {
            (Operation::Product, _) if left == right => self.root(store)?,
            (Operation::Product, _) => {
                self.divide(left, right, store)?;
                self.divide(right, left, store)?;
            }
            (Operation::OddPower(exponent), _) => {
                let floor = |power: i64| {
                    let root = power.nth_root(exponent);
                    root - i64::from(root.pow(exponent) > power)
                };
                store.between(left, -floor(-store.min(result)), floor(store.max(result)))?;
            }
            (Operation::Quotient, Some(divisor @ 1..)) => {
                let [least, most] = [store.min(result), store.max(result) + 1].map(i128::from);
                between(store, left, least * i128::from(divisor), most * i128::from(divisor) - 1)?;
            }
            (Operation::Quotient, None) if store.min(left) >= 0 && store.min(right) > 0 => {
                let (least, most) = store.bounds(result);
                store.at_least(right, store.min(left) / (most + 1) + 1)?;
                store.at_most(right, store.max(left).checked_div(least).unwrap_or(i64::MAX))?;
            }
            (Operation::Remainder, Some(divisor @ 1..)) if store.is_fixed(result) => {
                let ((min, max), remainder) = (store.bounds(left), store.min(result));
                store.between(
                    left,
                    min + (remainder - min).mod_floor(&divisor),
                    max - (max - remainder).mod_floor(&divisor),
                )?;
            }
            _ => {}
        }
        if store.size(left).saturating_mul(store.size(right)) <= FEW_PAIRS {
            self.try_every_pair(store)?;
        }
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Bounded
    }
}

impl Binary {
    fn root(&self, store: &mut Store) -> Narrowed {
        store.at_least(self.result, 0)?;
        let (min, max) = store.bounds(self.result);
        let (least, most) = (if min > 0 { (min - 1).isqrt() + 1 } else { 0 }, max.isqrt());
        let low = if store.min(self.left) > -least { least } else { -most };
        let high = if store.max(self.left) < least { -least } else { most };
        store.between(self.left, low, high)
    }

    /// Bounds one factor by the product and the other factor.
    fn divide(&self, factor: Var, other: Var, store: &mut Store) -> Narrowed {
        let (min, max) = store.bounds(self.result);
        if !store.contains(self.result, 0) {
            store.remove(other, 0)?;
        } else if store.contains(other, 0) {
            return Ok(());
        }
        let (first, last) = store.bounds(other);
        let divisors =
            [first, last, -1, 1].into_iter().filter(|&at| at != 0 && (first..=last).contains(&at));
        let corners = divisors.flat_map(|divisor| [(min, divisor), (max, divisor)]);
        let low =
            corners.clone().map(|(product, divisor)| Integer::div_ceil(&product, &divisor)).min();
        let high = corners.map(|(product, divisor)| Integer::div_floor(&product, &divisor)).max();
        store.between(factor, low.ok_or(Conflict)?, high.ok_or(Conflict)?)
    }

    fn try_every_pair(&self, store: &mut Store) -> Narrowed {
        let mut supported = [Scratch::new(), Scratch::new(), Scratch::new()];
        for left in store.values(self.left) {
            for right in
                store.values(self.right).filter(|&right| self.left != self.right || left == right)
            {
                if let Ok(result) = i64::try_from(self.operation.apply(left, right))
                    && store.contains(self.result, result)
                {
                    supported
                        .iter_mut()
                        .zip([left, right, result])
                        .for_each(|(values, value)| values.push(value));
                }
            }
        }
        for (var, values) in [self.left, self.right, self.result].into_iter().zip(&supported) {
            match values.iter().copied().minmax().into_option().ok_or(Conflict)? {
                (min, max) if max - min > FEW_PAIRS as i64 => store.between(var, min, max)?,
                _ => store.keep_listed(var, values)?,
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct Absolute {
    pub input: Var,
    pub result: Var,
}

impl Propagator for Absolute {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Absolute { input, result } = *self;
        let (min, max) = store.bounds(input);
        if min > -64 && max < 64 {
            let sizes = store.window(input, 0) | store.window(input, -63).reverse_bits();
            store.keep(result, 0, &[sizes])?;
            let sizes = store.window(result, 0);
            store.keep(input, -64, &[sizes.reverse_bits() << 1, sizes])?;
            return Ok(Verdict::Unsettled);
        }
        store.between(result, min.max(-max).max(0), max.max(-min))?;
        let (least, most) = store.bounds(result);
        store.between(
            input,
            if min > -least { least } else { -most },
            if max < least { -least } else { most },
        )?;
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Shrunk
    }
}

/// A maximum, or with `sign` -1 a minimum.
#[derive(Clone)]
pub struct Extreme {
    pub inputs: Vec<Var>,
    pub sign: i64,
    pub result: Var,
}

impl Extreme {
    fn bounds(&self, var: Var, store: &Store) -> (i64, i64) {
        let (min, max) = store.bounds(var);
        if self.sign == 1 { (min, max) } else { (-max, -min) }
    }

    fn between(&self, var: Var, low: i64, high: i64, store: &mut Store) -> Narrowed {
        if self.sign == 1 { store.between(var, low, high) } else { store.between(var, -high, -low) }
    }
}

impl Propagator for Extreme {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let each = self.inputs.iter().map(|&input| self.bounds(input, store));
        let (low, high) =
            each.reduce(|one, other| (one.0.max(other.0), one.1.max(other.1))).ok_or(Conflict)?;
        self.between(self.result, low, high, store)?;
        let (least, most) = self.bounds(self.result, store);
        if most < high {
            self.inputs
                .iter()
                .try_for_each(|&input| self.between(input, -i64::MAX, most, store))?;
        }
        if least > low {
            let mut reaching =
                self.inputs.iter().filter(|&&input| self.bounds(input, store).1 >= least);
            if let (Some(&only), None) = (reaching.next(), reaching.next()) {
                self.between(only, least, most, store)?;
            }
        }
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Bounded
    }
}
