//! Sums of square roots of rationals.
//!
//! The roots of different square-free integers are independent over the rationals. So a sum has one
//! form only, and one that holds a root is never zero: narrowing its bounds always settles its sign.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Form, Number, euclid};
use crate::base::limits::{RADICAND, ROOT_DIGITS, ROOTS};
use crate::base::{Diagnostic, Fault, Outcome, StopToken, refuse};

const ROOT_BITS: u64 = (ROOT_DIGITS as f64 * std::f64::consts::LOG2_10) as u64 + 1;

/// The sum of `multiple * sqrt(radicand)` over its terms, divided by `below`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sum {
    /// By ascending radicand, each of them square-free, and with no multiple of 0.
    terms: Vec<(u64, BigInt)>,
    /// Positive. In a `Number`, no prime divides both it and every multiple.
    below: BigInt,
}

impl Sum {
    pub fn fraction(above: BigInt, below: BigInt) -> Sum {
        Sum { terms: Vec::from_iter((!above.is_zero()).then_some((1, above))), below }
    }

    /// The root of a positive fraction in lowest terms.
    pub fn root(above: BigInt, below: BigInt, token: &StopToken) -> Outcome<Number> {
        let (outside, inside) = split_square(above.magnitude(), token)?;
        let (under, radicand) = split_square(below.magnitude(), token)?;
        let terms = vec![(within_radicand(inside.checked_mul(radicand))?, outside.into())];
        Sum { terms, below: BigInt::from(under) * radicand }.reduced(token)
    }

    /// As a number, if it is in lowest terms already.
    pub fn settled(mut self) -> Number {
        match self.terms[..] {
            [] => 0.into(),
            [(1, _)] => Number::in_lowest_terms(self.terms.remove(0).1, self.below),
            _ => Number(Form::Roots(Arc::new(self))),
        }
    }

    pub fn reduced(mut self, token: &StopToken) -> Outcome<Number> {
        let mut common = self.below.clone();
        for (_, multiple) in &self.terms {
            if !common.is_one() {
                common = euclid(multiple.clone(), common, token)?;
            }
        }
        if !common.is_one() {
            self.terms.iter_mut().for_each(|(_, multiple)| *multiple /= &common);
            self.below /= common;
        }
        if self.terms.iter().any(|&(radicand, _)| radicand > 1) {
            self.check_size()?;
        }
        Ok(self.settled())
    }

    pub fn check_size(&self) -> Outcome<()> {
        let bits = self.terms.iter().map(|(_, multiple)| multiple.bits()).sum::<u64>();
        if self.terms.len() > ROOTS {
            return Err(too_many_roots());
        }
        if bits + self.below.bits() > ROOT_BITS {
            let hint = "powers of a sum of roots, and division by a long one, grow quickly";
            return refuse("this passes the limit of 20,000 digits in a sum of roots", hint);
        }
        Ok(())
    }

    pub fn negated(&self) -> Sum {
        self.flipped(|_| true)
    }

    fn flipped(&self, flips: impl Fn(u64) -> bool) -> Sum {
        let term = |(radicand, multiple): &(u64, BigInt)| {
            (*radicand, if flips(*radicand) { -multiple } else { multiple.clone() })
        };
        Sum { terms: self.terms.iter().map(term).collect(), below: self.below.clone() }
    }

    pub fn plus(&self, other: &Sum) -> Sum {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        let ascending = |a: &&(u64, BigInt), b: &&(u64, BigInt)| a.0.cmp(&b.0);
        for both in itertools::merge_join_by(&self.terms, &other.terms, ascending) {
            let scaled = both.map_any(
                |(radicand, multiple)| (*radicand, multiple * &other.below),
                |(radicand, multiple)| (*radicand, multiple * &self.below),
            );
            let term = scaled.reduce(|(radicand, a), (_, b)| (radicand, a + b));
            terms.extend((!term.1.is_zero()).then_some(term));
        }
        Sum { terms, below: &self.below * &other.below }
    }

    pub fn times(&self, other: &Sum, token: &StopToken) -> Outcome<Number> {
        let mut terms: BTreeMap<u64, BigInt> = BTreeMap::new();
        for (r, a) in &self.terms {
            token.check()?;
            for (s, b) in &other.terms {
                let common = r.gcd(s);
                let radicand = within_radicand((r / common).checked_mul(s / common))?;
                *terms.entry(radicand).or_default() += a * b * common;
            }
            if terms.len() > ROOTS {
                return Err(too_many_roots());
            }
        }
        let terms = terms.into_iter().filter(|(_, multiple)| !multiple.is_zero()).collect();
        Sum { terms, below: &self.below * &other.below }.reduced(token)
    }

    /// The sum with the root of one of its primes negated, so that their product is free of that root.
    pub fn conjugate(&self) -> Number {
        // Each radicand ends up a multiple of this factor or coprime to it, so it acts as a prime.
        let narrowed = |factor: u64, (radicand, _): &(u64, BigInt)| match factor.gcd(radicand) {
            1 => factor,
            common => common,
        };
        let factor = self.terms.iter().fold(0, narrowed);
        self.flipped(|radicand| radicand.is_multiple_of(factor)).settled()
    }

    /// Integers between which lies the sum of the terms times `2^bits`.
    fn scaled_bounds(&self, bits: u64) -> (BigInt, BigInt) {
        let (mut low, mut high) = (BigInt::zero(), BigInt::zero());
        for (radicand, multiple) in &self.terms {
            let near = (BigInt::from(*radicand) << (2 * bits)).sqrt() * multiple;
            let far = if *radicand == 1 { near.clone() } else { &near + multiple };
            low += (&near).min(&far);
            high += near.max(far);
        }
        (low, high)
    }

    fn narrowing<T>(&self, settle: impl Fn(u64, BigInt, BigInt) -> Option<T>) -> T {
        let mut bits = 24;
        loop {
            let (low, high) = self.scaled_bounds(bits);
            if let Some(settled) = settle(bits, low, high) {
                return settled;
            }
            bits *= 2;
        }
    }

    pub fn sign(&self) -> Ordering {
        let sign = |integer: &BigInt| integer.cmp(&BigInt::ZERO);
        match &self.terms[..] {
            [] => Ordering::Equal,
            [(_, a), rest @ ..] if rest.iter().all(|(_, b)| a.sign() == b.sign()) => sign(a),
            [(r, a), (s, b)] => sign(if a * a * r > b * b * s { a } else { b }),
            _ => self.narrowing(|_, low, high| (low.sign() == high.sign()).then(|| sign(&low))),
        }
    }

    pub fn floor(&self) -> BigInt {
        self.narrowing(|bits, low, high| {
            let [low, high] = [low, high].map(|bound| (bound >> bits).div_floor(&self.below));
            (low == high).then_some(low)
        })
    }

    pub fn enclosure(&self, bits: u64) -> (BigRational, BigRational) {
        let spread: BigInt = self.terms.iter().map(|(_, multiple)| multiple.abs()).sum();
        let bits = bits + spread.bits();
        let (low, high) = self.scaled_bounds(bits);
        [low, high].map(|bound| BigRational::new(bound, &self.below << bits)).into()
    }
}

/// A positive integer as `outside^2 * inside`, with `inside` square-free.
fn split_square(integer: &BigUint, token: &StopToken) -> Outcome<(BigUint, u64)> {
    if let Some(small) = integer.to_u64().filter(|&small| small <= RADICAND) {
        let (outside, inside) = split_small(small);
        return Ok((outside.into(), inside));
    }
    if integer.bits() > 2 * ROOT_BITS {
        let hint = "`is_square(n)` tells whether a longer number has a whole root";
        return refuse("this passes the limit of 40,000 digits under a root", hint);
    }
    // Factoring is hard, so a large number must become small, or a square, once its small primes are out.
    let (mut outside, mut inside, mut rest) = (BigUint::one(), 1_u64, integer.clone());
    for prime in 2..10_000_u64 {
        token.check()?;
        while (&rest % (prime * prime)).is_zero() {
            rest /= prime * prime;
            outside *= prime;
        }
        if (&rest % prime).is_zero() {
            rest /= prime;
            inside = within_radicand(inside.checked_mul(prime))?;
        }
    }
    let root = rest.sqrt();
    if &root * &root == rest {
        return Ok((outside * root, inside));
    }
    let (last, rest) = split_small(within_radicand(rest.to_u64())?);
    Ok((outside * last, within_radicand(inside.checked_mul(rest))?))
}

fn split_small(mut rest: u64) -> (u64, u64) {
    let (mut outside, mut inside, mut prime) = (1, 1, 2);
    while prime * prime * prime <= rest {
        while rest.is_multiple_of(prime * prime) {
            rest /= prime * prime;
            outside *= prime;
        }
        if rest.is_multiple_of(prime) {
            rest /= prime;
            inside *= prime;
        }
        prime += 1 + prime % 2;
    }
    // What is left has at most two prime factors.
    let root = rest.isqrt();
    if root * root == rest { (outside * root, inside) } else { (outside, inside * rest) }
}

fn within_radicand(radicand: Option<u64>) -> Outcome<u64> {
    radicand.filter(|&radicand| radicand <= RADICAND).ok_or_else(|| {
        Diagnostic::new("this passes the limit of 10^18 for what stays under a root")
            .hint("compare squares instead, or test with `is_square(n)`")
            .into()
    })
}

fn too_many_roots() -> Fault {
    Diagnostic::new("this passes the limit of 1,000 terms in a sum of roots")
        .hint("products of unlike roots, and division by a sum of them, make many new ones")
        .into()
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (place, (radicand, multiple)) in self.terms.iter().enumerate() {
            f.write_str(match (place, multiple.is_negative()) {
                (0, false) => "",
                (0, true) => "-",
                (_, false) => " + ",
                (_, true) => " - ",
            })?;
            match BigRational::new(multiple.abs(), self.below.clone()) {
                size if *radicand == 1 => write!(f, "{size}")?,
                size if size.is_one() => write!(f, "sqrt({radicand})")?,
                size => write!(f, "{size} * sqrt({radicand})")?,
            }
        }
        Ok(())
    }
}

impl Number {
    /// Reads a number as it is displayed.
    pub fn from_displayed(text: &str) -> Option<Number> {
        let token = StopToken::default();
        let rational = |text: &str| match text {
            "" => Some(Number::from(1)),
            "-" => Some(Number::from(-1)),
            _ => text.parse::<BigRational>().ok().map(Number::from),
        };
        let term = |text: &str| match text.split_once("sqrt(") {
            None => text.parse::<BigRational>().ok().map(Number::from),
            Some((multiple, radicand)) => {
                let radicand = Number::from(radicand.strip_suffix(')')?.parse::<u64>().ok()?);
                let multiple = rational(multiple.trim_end_matches(" * "))?;
                multiple.times(&radicand.square_root(&token).ok()?, &token).ok()
            }
        };
        let text = text.replace(" - ", " + -");
        text.split(" + ").map(term).reduce(|sum, term| sum?.plus(&term?, &token).ok())?
    }
}
