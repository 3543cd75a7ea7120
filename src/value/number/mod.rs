//! Exact numbers: machine integers while they fit, else fractions of any size, or sums of roots.

mod arithmetic;
mod roots;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use derive_more::Display;
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use self::roots::Sum;
use crate::base::limits::DIGITS;
use crate::base::{Diagnostic, Fault, Outcome, StopToken, refuse};

/// The bits of the least number with too many digits.
const BITS: u64 = (DIGITS as f64 * std::f64::consts::LOG2_10) as u64 + 1;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Display)]
pub struct Number(Form);

/// A number has one form only, so equal numbers are equal field by field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display)]
enum Form {
    Small(i64),
    Large(Arc<Fraction>),
    /// Always irrational.
    Roots(Arc<Sum>),
}

/// In lowest terms, and positive below.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Fraction {
    above: BigInt,
    below: BigInt,
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.below.is_one() {
            self.above.fmt(f)
        } else {
            write!(f, "{}/{}", self.above, self.below)
        }
    }
}

impl Number {
    /// Reads digits, with at most one decimal point among them.
    pub fn parse(text: &str) -> Outcome<Number> {
        if let Ok(small) = text.parse::<i64>() {
            return Ok(small.into());
        }
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        if (whole.len() + decimals.len()) as u64 > DIGITS {
            return Err(too_many_digits());
        }
        let above = format!("{whole}{decimals}")
            .parse()
            .map_err(|_| Diagnostic::new(format!("`{text}` is not a number")))?;
        Number::quotient(above, Pow::pow(BigInt::from(10), decimals.len()), &StopToken::default())
    }

    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Form::Small(small) => Some(small),
            _ => None,
        }
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Form::Small(_) => true,
            Form::Large(large) => large.below.is_one(),
            Form::Roots(_) => false,
        }
    }

    pub fn is_negative(&self) -> bool {
        self.sign().is_lt()
    }

    /// How it compares with zero.
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Form::Small(small) => small.cmp(&0),
            Form::Large(large) => large.above.cmp(&BigInt::ZERO),
            Form::Roots(sum) => sum.sign(),
        }
    }

    pub fn to_integer(&self) -> Option<BigInt> {
        self.parts().filter(|_| self.is_integer()).map(|(above, _)| above)
    }

    pub fn to_rational(&self) -> Option<BigRational> {
        self.parts().map(|(above, below)| BigRational::new_raw(above, below))
    }

    /// Bounds that are certain and at most `2^-bits` apart. A rational is both of its own bounds.
    pub fn enclosure(&self, bits: u64) -> (BigRational, BigRational) {
        self.to_rational().map_or_else(|| self.sum().enclosure(bits), |own| (own.clone(), own))
    }

    pub fn square_root(&self, token: &StopToken) -> Outcome<Number> {
        let refusal = |why: &str, hint: &str| {
            let quoted = super::Value::from(self.clone()).brief();
            refuse(format!("can't take the root of {quoted}, {why}"), hint)
        };
        match self.parts() {
            _ if self.is_negative() => {
                refusal("which is negative", "test it first, as in `x >= 0 and sqrt(x) < 2`")
            }
            Some((above, _)) if above.is_zero() => Ok(self.clone()),
            Some((above, below)) => Sum::root(above, below, token),
            None => refusal(
                "which is irrational",
                "only roots of fractions are kept exactly: compare the squares instead",
            ),
        }
    }

    pub fn negated(&self) -> Number {
        self.as_i64()
            .and_then(i64::checked_neg)
            .map_or_else(|| self.sum().negated().settled(), Number::from)
    }

    pub fn abs(&self) -> Number {
        if self.is_negative() { self.negated() } else { self.clone() }
    }

    /// This number plus a small step, for walking a range.
    #[inline]
    pub fn stepped(&self, step: i64) -> Number {
        self.as_i64()
            .and_then(|small| small.checked_add(step))
            .map_or_else(|| self.sum().plus(&Number::from(step).sum()).settled(), Number::from)
    }

    /// The numerator and the denominator, if it is rational.
    fn parts(&self) -> Option<(BigInt, BigInt)> {
        match &self.0 {
            Form::Small(small) => Some(((*small).into(), BigInt::one())),
            Form::Large(large) => Some((large.above.clone(), large.below.clone())),
            Form::Roots(_) => None,
        }
    }

    fn sum(&self) -> Cow<'_, Sum> {
        Cow::Owned(match &self.0 {
            Form::Small(small) => Sum::fraction((*small).into(), BigInt::one()),
            Form::Large(large) => Sum::fraction(large.above.clone(), large.below.clone()),
            Form::Roots(sum) => return Cow::Borrowed(sum),
        })
    }

    fn cmp_at_length(&self, other: &Number) -> Ordering {
        match self.parts().zip(other.parts()) {
            Some(((a, b), (c, d))) => (a * d).cmp(&(c * b)),
            None if self == other => Ordering::Equal,
            None => self.sum().plus(&other.sum().negated()).sign(),
        }
    }

    fn quotient(above: BigInt, below: BigInt, token: &StopToken) -> Outcome<Number> {
        if below.is_one() {
            return Number::within_limit(above, below);
        }
        let common = euclid(above.clone(), below.clone(), token)? * below.signum();
        Number::within_limit(above / &common, below / &common)
    }

    fn within_limit(above: BigInt, below: BigInt) -> Outcome<Number> {
        let too_long = |part: &BigInt| {
            part.bits() >= BITS && *part.magnitude() >= Pow::pow(BigUint::from(10u8), DIGITS)
        };
        if too_long(&above) || too_long(&below) {
            return Err(too_many_digits());
        }
        Ok(Number::in_lowest_terms(above, below))
    }

    fn in_lowest_terms(above: BigInt, below: BigInt) -> Number {
        match above.to_i64() {
            Some(small) if below.is_one() => small.into(),
            _ => Number(Form::Large(Arc::new(Fraction { above, below }))),
        }
    }
}

/// The library's binary algorithm can't be interrupted, and is slow when one number is small.
fn euclid(mut a: BigInt, mut b: BigInt, token: &StopToken) -> Outcome<BigInt> {
    while !b.is_zero() {
        token.check()?;
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    Ok(a.abs())
}

fn too_many_digits() -> Fault {
    Diagnostic::new("this number passes the limit of 1,000,000 digits")
        .hint("if only a remainder is needed, take `mod` at each step")
        .into()
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        if let (Form::Small(a), Form::Small(b)) = (&self.0, &other.0) {
            return a.cmp(b);
        }
        self.cmp_at_length(other)
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Number {
        let (above, below) = ratio.into_raw();
        Number::in_lowest_terms(above, below)
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(small: i64) -> Number {
        Number(Form::Small(small))
    }
}

impl From<i32> for Number {
    #[inline]
    fn from(small: i32) -> Number {
        Number(Form::Small(small.into()))
    }
}

impl From<u64> for Number {
    #[inline]
    fn from(count: u64) -> Number {
        i64::try_from(count).map_or_else(|_| BigInt::from(count).into(), Number::from)
    }
}

impl From<usize> for Number {
    #[inline]
    fn from(count: usize) -> Number {
        (count as u64).into()
    }
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Number {
        Number::in_lowest_terms(integer, BigInt::one())
    }
}

impl From<BigUint> for Number {
    fn from(count: BigUint) -> Number {
        BigInt::from(count).into()
    }
}
