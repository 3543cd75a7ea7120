//! From exact numbers to intervals, and to decimals.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::interval::Interval;
use crate::base::{Diagnostic, Outcome, StopToken};
use crate::value::Number;

/// Finer than the least double.
const GUESS_BITS: u64 = 1100;

/// The doubles next to the number. Exact comparisons find them, so the first guess need not be right.
pub fn enclosed(number: &Number, token: &StopToken) -> Outcome<Interval> {
    let guess = number.enclosure(GUESS_BITS).0.to_f64().unwrap_or(f64::NAN);
    let exact = |double: f64| {
        token.check()?;
        let exact = BigRational::from_float(double).ok_or_else(|| {
            Diagnostic::new("this number passes the limit of 10^308 for a `measure`")
                .hint("state the puzzle in larger units")
        })?;
        Outcome::Ok(Number::from(exact))
    };
    let mut interval = Interval::point(guess);
    while exact(interval.low)? > *number {
        interval.low = interval.low.next_down();
    }
    while exact(interval.high)? < *number {
        interval.high = interval.high.next_up();
    }
    Ok(interval)
}

/// Decimals for two bounds that are not negative, rounded outwards by under a hundredth of their gap; and for their mean.
pub fn decimals(low: &Number, high: &Number, token: &StopToken) -> Outcome<[String; 3]> {
    let (gap, ten, one) = (high.minus(low, token)?, Number::from(10), Number::from(1));
    let (mut scale, mut places) = (one.clone(), 0);
    let (guide, enough) = if low == high { (high, 1_000_000_000_000) } else { (&gap, 100_i64) };
    while *guide != 0.into() && guide.times(&scale, token)? < enough.into() {
        (scale, places) = (scale.times(&ten, token)?, places + 1);
    }
    let floor = |number: &Number| {
        Outcome::Ok(
            number.times(&scale, token)?.whole_quotient(&one)?.to_integer().unwrap_or_default(),
        )
    };
    let (low, high): (BigInt, BigInt) = (floor(low)?, -floor(&high.negated())?);
    let mean = (&low + &high) / 2;
    Ok([low, high, mean].map(|digits| {
        let digits = format!("{digits:0>width$}", width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        match fraction.trim_end_matches('0') {
            "" => whole.to_owned(),
            fraction => format!("{whole}.{fraction}"),
        }
    }))
}
