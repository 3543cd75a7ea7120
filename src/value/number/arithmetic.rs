//! The operations on two numbers, each with a way for machine integers, for fractions and for roots.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive};

use super::{BITS, Form, Number, euclid, too_many_digits};
use crate::base::{Diagnostic, Outcome, StopToken, refuse};

impl Number {
    #[inline]
    pub fn plus(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        self.combine(
            other,
            i64::checked_add,
            |(a, b), (c, d)| Number::quotient(a * &d + c * &b, b * d, token),
            || self.sum().plus(&other.sum()).reduced(token),
        )
    }

    #[inline]
    pub fn minus(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        self.combine(
            other,
            i64::checked_sub,
            |(a, b), (c, d)| Number::quotient(a * &d - c * &b, b * d, token),
            || self.sum().plus(&other.sum().negated()).reduced(token),
        )
    }

    #[inline]
    pub fn times(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        self.combine(
            other,
            i64::checked_mul,
            |(a, b), (c, d)| {
                if b.is_one() && d.is_one() && a.bits() + c.bits() > BITS + 1 {
                    return Err(too_many_digits());
                }
                Number::quotient(a * c, b * d, token)
            },
            || self.sum().times(&other.sum(), token),
        )
    }

    /// Multiplies factors of like length, so that a long product is quick to find, or to refuse.
    pub fn product(
        factors: &mut dyn Iterator<Item = Number>,
        token: &StopToken,
    ) -> Outcome<Number> {
        let mut partial: Vec<Number> = Vec::new();
        for (mut factor, taken) in factors.zip(1_u64..) {
            token.check()?;
            for earlier in partial.drain(partial.len() - taken.trailing_zeros() as usize..).rev() {
                factor = earlier.times(&factor, token)?;
            }
            partial.push(factor);
        }
        partial.iter().rev().try_fold(1.into(), |product, factor| factor.times(&product, token))
    }

    pub fn over(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        other.check_divisor()?;
        let exactly = |a: i64, b| (a.checked_rem(b)? == 0).then(|| a / b);
        self.combine(
            other,
            exactly,
            |(a, b), (c, d)| Number::quotient(a * d, b * c, token),
            || {
                let (mut above, mut below) = (self.clone(), other.clone());
                while let Form::Roots(sum) = &below.0 {
                    let conjugate = sum.conjugate();
                    (above, below) =
                        (above.times(&conjugate, token)?, below.times(&conjugate, token)?);
                }
                above.times(&Number::from(1).over(&below, token)?, token)
            },
        )
    }

    /// The quotient, rounded down.
    #[inline]
    pub fn whole_quotient(&self, other: &Number) -> Outcome<Number> {
        other.check_divisor()?;
        let small = |a: i64, b| (b != -1).then(|| Integer::div_floor(&a, &b));
        self.combine(
            other,
            small,
            |(a, b), (c, d)| Number::within_limit((a * d).div_floor(&(b * c)), BigInt::one()),
            || Ok(self.over(other, &StopToken::default())?.sum().floor().into()),
        )
    }

    /// What `whole_quotient` leaves: it has the sign of the divisor.
    #[inline]
    pub fn remainder(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        other.check_divisor()?;
        let small = |a: i64, b| (b != -1).then(|| a.mod_floor(&b));
        self.combine(
            other,
            small,
            |(a, b), (c, d)| Number::quotient((a * &d).mod_floor(&(c * &b)), b * d, token),
            || self.minus(&self.whole_quotient(other)?.times(other, token)?, token),
        )
    }

    pub fn power(&self, exponent: &Number) -> Outcome<Number> {
        if !exponent.is_integer() {
            let message = format!("an exponent must be a whole number, but this is {exponent}");
            return refuse(message, "to compare with a root, raise the other side to the power");
        }
        if exponent.is_negative() {
            self.check_divisor()?;
        }
        let small = |base: i64, exponent: i64| base.checked_pow(exponent.try_into().ok()?);
        self.combine(
            exponent,
            small,
            |(above, below), (exponent, _)| {
                let raise = |base| raised(base, exponent.magnitude());
                let (above, below) = (raise(above)?, raise(below)?);
                if exponent.is_negative() {
                    Number::within_limit(below * above.signum(), above.abs())
                } else {
                    Number::within_limit(above, below)
                }
            },
            || self.power_by_squaring(&exponent.to_integer().unwrap_or_default()),
        )
    }

    /// For a sum of roots, whose limits end a long run of squarings early.
    fn power_by_squaring(&self, exponent: &BigInt) -> Outcome<Number> {
        let (token, one) = (StopToken::default(), Number::from(1));
        let base = if exponent.is_negative() { one.over(self, &token)? } else { self.clone() };
        (0..exponent.bits()).rev().try_fold(one, |power, bit| {
            let square = power.times(&power, &token)?;
            square.sum().check_size()?;
            if exponent.magnitude().bit(bit) { square.times(&base, &token) } else { Ok(square) }
        })
    }

    /// The greatest common divisor of two integers.
    pub fn gcd(&self, other: &Number, token: &StopToken) -> Outcome<Number> {
        let small = |a: i64, b: i64| a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok();
        self.combine(
            other,
            small,
            |(a, _), (b, _)| Ok(euclid(a, b, token)?.into()),
            || Err(Diagnostic::new("a root has no divisors").into()),
        )
    }

    #[inline(always)]
    fn combine(
        &self,
        other: &Number,
        small: impl FnOnce(i64, i64) -> Option<i64>,
        large: impl FnOnce((BigInt, BigInt), (BigInt, BigInt)) -> Outcome<Number>,
        irrational: impl FnOnce() -> Outcome<Number>,
    ) -> Outcome<Number> {
        if let (Form::Small(a), Form::Small(b)) = (&self.0, &other.0)
            && let Some(result) = small(*a, *b)
        {
            return Ok(result.into());
        }
        match self.parts().zip(other.parts()) {
            Some((own, others)) => large(own, others),
            None => irrational(),
        }
    }

    #[inline]
    fn check_divisor(&self) -> Outcome<()> {
        match self.0 {
            Form::Small(0) => Err(Diagnostic::new("division by zero")
                .hint("test the divisor first, as in `d != 0 and n / d > 1`")
                .undefined()),
            _ => Ok(()),
        }
    }
}

fn raised(base: BigInt, exponent: &BigUint) -> Outcome<BigInt> {
    let dropped = base.bits().saturating_sub(64);
    let leading = (base.magnitude() >> dropped).to_f64().unwrap_or(0.0);
    let bits = (leading.log2() + dropped as f64) * exponent.to_f64().unwrap_or(f64::MAX);
    if bits > BITS as f64 + 1.0 {
        return Err(too_many_digits());
    }
    Ok(Pow::pow(base, exponent))
}
