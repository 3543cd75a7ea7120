//! A sum against zero, demanded or reified.

use super::{MemoKey, Propagated, Propagator, Verdict, follow};
use crate::engine::propagate::kernel::store::{Conflict, Event, Narrowed, Scratch, Store, shifted};
use crate::model::{Linear, Test, Var};

const FEW_VALUES: u64 = 16;

#[derive(Clone)]
pub struct Comparison {
    pub sum: Linear,
    pub test: Test,
    pub truth: Option<Var>,
}

/// The sum as the domains now stand.
struct Survey {
    low: i64,
    high: i64,
    /// The most that one term can vary.
    widest: i64,
    unfixed: usize,
    /// The last two terms that are not fixed, latest first.
    last: [(Var, i64); 2],
}

impl Propagator for Comparison {
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let survey = self.survey(store);
        let wanted = match self.truth {
            Some(truth) if !store.is_fixed(truth) => return self.decide(truth, &survey, store),
            Some(truth) => store.min(truth) == 1,
            None => true,
        };
        match (self.test, wanted) {
            (Test::Zero, true) | (Test::NonZero, false) => self.equal(survey, store),
            (Test::Zero, false) | (Test::NonZero, true) => survey.unequal(store),
            (Test::NotPositive, true) => self.within(-survey.low, 1, &survey, store),
            (Test::NotPositive, false) => self.within(survey.high - 1, -1, &survey, store),
        }
    }

    fn wakes_on(&self) -> Event {
        match (self.test, self.truth) {
            (Test::NonZero, None) => Event::Fixed,
            (Test::Zero | Test::NonZero, _) if self.sum.terms.len() <= 3 => Event::Shrunk,
            _ => Event::Bounded,
        }
    }

    fn sum_up(&self, _: &[Var], store: &Store, key: &mut MemoKey) {
        let fixed = |&(var, coefficient): &(Var, i64)| Some(store.value(var)? * coefficient);
        key.push(self.sum.terms.iter().filter_map(fixed).sum());
        key.push(self.truth.map_or(1, |truth| store.min(truth)));
    }
}

impl Comparison {
    pub fn defining(mut sum: Linear, result: Var) -> Comparison {
        sum.terms.push((result, -1));
        Comparison { sum, test: Test::Zero, truth: None }
    }

    #[inline(always)]
    fn survey(&self, store: &Store) -> Survey {
        let constant = self.sum.constant;
        let mut survey =
            Survey { low: constant, high: constant, widest: 0, unfixed: 0, last: [(0, 0); 2] };
        for &(var, coefficient) in &self.sum.terms {
            let (one, other) = (store.min(var) * coefficient, store.max(var) * coefficient);
            survey.low += one.min(other);
            survey.high += one.max(other);
            if one != other {
                survey.widest = survey.widest.max((one - other).abs());
                survey.unfixed += 1;
                survey.last = [(var, coefficient), survey.last[0]];
            }
        }
        survey
    }

    fn decide(&self, truth: Var, survey: &Survey, store: &mut Store) -> Propagated {
        let holds = match self.test {
            Test::NotPositive if survey.high <= 0 || survey.low > 0 => survey.high <= 0,
            Test::NotPositive => return Ok(Verdict::Settled),
            test if !survey.can_be_zero(store) => test == Test::NonZero,
            test if survey.unfixed == 0 => test == Test::Zero,
            _ => return Ok(Verdict::Settled),
        };
        store.fix(truth, holds.into())?;
        Ok(Verdict::Entailed)
    }

    /// The sum, times `sign`, may rise by no more than `slack` from its least.
    #[inline(always)]
    fn within(&self, slack: i64, sign: i64, survey: &Survey, store: &mut Store) -> Propagated {
        if slack < 0 {
            return Err(Conflict);
        }
        if survey.widest > slack {
            for &(var, coefficient) in &self.sum.terms {
                let (min, max) = store.bounds(var);
                match coefficient * sign {
                    factor if factor.abs() * (max - min) <= slack => {}
                    factor @ 1.. => store.at_most(var, min + slack / factor)?,
                    factor => store.at_least(var, max + slack / factor)?,
                }
            }
        }
        let entailed = survey.unfixed <= 1 || survey.high - slack <= survey.low;
        Ok(if entailed { Verdict::Entailed } else { Verdict::Settled })
    }

    #[inline(always)]
    fn equal(&self, survey: Survey, store: &mut Store) -> Propagated {
        let (rise, fall) = (-survey.low, survey.high);
        if rise < 0 || fall < 0 {
            return Err(Conflict);
        }
        let [(var, coefficient), (other, other_coefficient)] = survey.last;
        match survey.unfixed {
            0 => return Ok(Verdict::Entailed),
            1 => {
                store.fix(var, survey.zeroing(store).ok_or(Conflict)?)?;
                return Ok(Verdict::Entailed);
            }
            2 if coefficient.abs() == other_coefficient.abs() => return survey.pair(store),
            2 if store.size(var).min(store.size(other)) <= 16 => return survey.uneven_pair(store),
            3 if self.sum.terms.len() == 3
                && let Some(verdict) = self.triple(store) =>
            {
                return verdict;
            }
            _ if survey.widest <= rise.min(fall) => return Ok(Verdict::Settled),
            _ => {}
        }
        for &(var, coefficient) in &self.sum.terms {
            let (min, max) = store.bounds(var);
            match coefficient {
                _ if min == max => {}
                1 => store.between(var, max - fall, min + rise)?,
                -1 => store.between(var, max - rise, min + fall)?,
                2.. => store.between(var, max - fall / coefficient, min + rise / coefficient)?,
                _ => store.between(var, max + rise / coefficient, min - fall / coefficient)?,
            }
        }
        Ok(Verdict::Unsettled)
    }
}

impl Comparison {
    /// Two terms of weight one with values close together, and a third with few: keeps only values that are in some solution.
    fn triple(&self, store: &mut Store) -> Option<Propagated> {
        let mut terms = [0, 1, 2].map(|place| self.sum.terms[place]);
        terms.sort_unstable_by_key(|&(var, coefficient)| (coefficient.abs() == 1, store.size(var)));
        let [(few, weight), (one, sign), (other, other_sign)] = terms;
        let is_close = |var: Var| store.max(var) - store.min(var) < 64;
        if sign.abs() != 1
            || store.size(few) > FEW_VALUES
            || ![few, one, other].into_iter().all(is_close)
        {
            return None;
        }
        // Bit i of `ones` is the term `first + i`, and bit i of `others` is the term `-(second + i)`.
        let signed = |var: Var, sign: i64| {
            let (min, bits) = (store.min(var), store.window(var, store.min(var)));
            if sign > 0 { (min, bits) } else { (-min - 63, bits.reverse_bits()) }
        };
        let ((first, ones), (second, others)) = (signed(one, sign), signed(other, -other_sign));
        let (start, mut kept) = (store.min(few), [0; 3]);
        for value in store.values(few) {
            let distance = first + weight * value + self.sum.constant - second;
            let met = ones & shifted(others, distance);
            kept = [
                kept[0] | u64::from(met != 0) << (value - start),
                kept[1] | met,
                kept[2] | shifted(met, -distance),
            ];
        }
        let mut keep = |var: Var, sign: i64, start: i64, bits: u64| match sign > 0 {
            true => store.keep(var, start, &[bits]),
            false => store.keep(var, -start - 63, &[bits.reverse_bits()]),
        };
        let kept = keep(few, 1, start, kept[0])
            .and_then(|()| keep(one, sign, first, kept[1]))
            .and_then(|()| keep(other, -other_sign, second, kept[2]));
        let is_exact = [few, one, other].into_iter().all(|var| store.is_exact(var));
        Some(kept.map(|()| if is_exact { Verdict::Settled } else { Verdict::Unsettled }))
    }
}

#[inline(always)]
fn exactly_over(total: i64, divisor: i64) -> Option<i64> {
    match divisor {
        1 | -1 => Some(total * divisor),
        _ => (total % divisor == 0).then(|| total / divisor),
    }
}

impl Survey {
    /// What the unfixed terms, being no more than two, must add up to.
    #[inline(always)]
    fn owed(&self, store: &Store) -> i64 {
        let least = |&(var, coefficient): &(Var, i64)| {
            (store.min(var) * coefficient).min(store.max(var) * coefficient)
        };
        self.last[..self.unfixed].iter().map(least).sum::<i64>() - self.low
    }

    /// The value of the only unfixed variable that makes the sum zero.
    #[inline(always)]
    fn zeroing(&self, store: &Store) -> Option<i64> {
        exactly_over(self.owed(store), self.last[0].1)
    }

    fn can_be_zero(&self, store: &Store) -> bool {
        (self.low..=self.high).contains(&0)
            && (self.unfixed != 1
                || self.zeroing(store).is_some_and(|value| store.contains(self.last[0].0, value)))
    }

    fn unequal(&self, store: &mut Store) -> Propagated {
        let var = self.last[0].0;
        match self.unfixed {
            _ if !self.can_be_zero(store) => Ok(Verdict::Entailed),
            0 => Err(Conflict),
            1 => {
                self.zeroing(store).map_or(Ok(()), |value| store.remove(var, value))?;
                Ok(if store.is_exact(var) { Verdict::Entailed } else { Verdict::Settled })
            }
            _ => Ok(Verdict::Settled),
        }
    }

    /// Two unfixed terms of equal weight: each domain is the other's, moved or reflected.
    #[inline(always)]
    fn pair(&self, store: &mut Store) -> Propagated {
        let [(var, coefficient), (other, other_coefficient)] = self.last;
        let total = exactly_over(self.owed(store), coefficient).ok_or(Conflict)?;
        if coefficient == other_coefficient {
            reflect(store, other, var, total)?;
            reflect(store, var, other, total)?;
        } else {
            follow(store, other, var, total)?;
            follow(store, var, other, -total)?;
        }
        let exact =
            store.max(var) - store.min(var) < 64 && store.is_exact(var) && store.is_exact(other);
        let alike = exact && store.size(var) == store.size(other);
        Ok(if alike { Verdict::Settled } else { Verdict::Unsettled })
    }

    fn uneven_pair(&self, store: &mut Store) -> Propagated {
        let total = self.owed(store);
        let [mut few, mut many] = self.last;
        if store.size(few.0) > store.size(many.0) {
            std::mem::swap(&mut few, &mut many);
        }
        let mut partners = Scratch::new();
        store.retain(few.0, |store, value| {
            let partner = exactly_over(total - few.1 * value, many.1)
                .filter(|&partner| store.contains(many.0, partner));
            partners.extend(partner);
            partner.is_some()
        })?;
        store.keep_listed(many.0, &partners)?;
        Ok(Verdict::Unsettled)
    }
}

/// Cuts `to` down to `total` less the values of `from`.
#[inline(always)]
fn reflect(store: &mut Store, from: Var, to: Var, total: i64) -> Narrowed {
    let (min, max) = store.bounds(from);
    if max - min < 64 {
        store.keep(to, total - min - 63, &[store.window(from, min).reverse_bits()])
    } else {
        store.between(to, total - max, total - min)
    }
}
