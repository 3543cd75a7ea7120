//! Sums of multiples of variables.

use num_integer::Integer;

use super::{LARGEST, Literal, Values, Var};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    /// Each variable once, in ascending order, with a coefficient that is not zero.
    pub terms: Vec<(Var, i64)>,
    pub constant: i64,
}

impl Linear {
    pub fn constant(constant: i64) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    pub fn var(var: Var) -> Linear {
        Linear { terms: vec![(var, 1)], constant: 0 }
    }

    /// The sum of these multiples, unless a coefficient or the constant grows too large.
    pub fn combine<'a>(parts: impl IntoIterator<Item = (i64, &'a Linear)>) -> Option<Linear> {
        let small = |number: i64| (number.unsigned_abs() <= LARGEST as u64).then_some(number);
        let (mut all, mut sum) = (Vec::new(), Linear::default());
        for (factor, part) in parts {
            sum.constant = small(sum.constant.checked_add(part.constant.checked_mul(factor)?)?)?;
            for &(var, coefficient) in &part.terms {
                all.push((var, small(coefficient.checked_mul(factor)?)?));
            }
        }
        all.sort_unstable();
        for (var, coefficient) in all {
            match sum.terms.last_mut() {
                Some((last, total)) if *last == var => *total = small(*total + coefficient)?,
                _ => sum.terms.push((var, coefficient)),
            }
        }
        sum.terms.retain(|&(_, coefficient)| coefficient != 0);
        Some(sum)
    }

    pub fn minus(&self, other: &Linear) -> Option<Linear> {
        Linear::combine([(1, self), (-1, other)])
    }

    pub fn negated(&self) -> Linear {
        Linear {
            terms: self.terms.iter().map(|&(var, factor)| (var, -factor)).collect(),
            constant: -self.constant,
        }
    }

    pub fn plus(mut self, constant: i64) -> Linear {
        self.constant += constant;
        self
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn evaluate(&self, values: &[i64]) -> Option<i64> {
        let add = |sum: i64, &(var, factor): &(Var, i64)| {
            sum.checked_add(values[var].checked_mul(factor)?)
        };
        self.terms.iter().try_fold(self.constant, add)
    }

    /// The greatest common divisor of the coefficients, with the sign of the first; and the terms divided by it.
    pub fn factored(&self) -> (i64, Linear) {
        let divisor = self.terms.iter().fold(0, |divisor: i64, (_, factor)| divisor.gcd(factor));
        let divisor = self.terms.first().map_or(1, |(_, first)| divisor * first.signum());
        let terms = self.terms.iter().map(|&(var, factor)| (var, factor / divisor)).collect();
        (divisor, Linear { terms, constant: 0 })
    }

    /// The variable and the constant, if this is their sum.
    pub fn as_shifted(&self) -> Option<(Var, i64)> {
        match self.terms[..] {
            [(var, 1)] => Some((var, self.constant)),
            _ => None,
        }
    }

    /// Its least and greatest value, if these and every partial sum are safely within 64 bits.
    pub fn range(&self, domains: &[Values]) -> Option<Values> {
        let (mut low, mut high) = (i128::from(self.constant), i128::from(self.constant));
        let mut reach = low.abs();
        for &(var, coefficient) in &self.terms {
            let [one, other] = [domains[var].low, domains[var].high]
                .map(|end| i128::from(end) * i128::from(coefficient));
            low += one.min(other);
            high += one.max(other);
            reach += one.abs().max(other.abs());
            if reach > 3 * i128::from(LARGEST) {
                return None;
            }
        }
        Some(Values::between(low as i64, high as i64))
    }
}

impl From<Literal> for Linear {
    fn from(literal: Literal) -> Linear {
        match literal.as_constant() {
            Some(truth) => Linear::constant(truth.into()),
            None if literal.value => Linear::var(literal.var),
            None => Linear { terms: vec![(literal.var, -1)], constant: 1 },
        }
    }
}
