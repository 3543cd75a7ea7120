//! Telling primes.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::base::{Outcome, StopToken};

/// No composite below 3.3e24 is a strong probable prime to all of these (Sorenson and Webster).
const BASES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

pub fn is_small_prime(n: u64) -> bool {
    if let Some(&factor) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == factor;
    }
    if n < 43 * 43 {
        return n > 1;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    // The first four are enough below 3,215,031,751.
    BASES[..if n < 3_215_031_751 { 4 } else { 13 }].iter().all(|&base| {
        let step =
            |power, bit| times(times(power, power), if odd >> bit & 1 == 1 { base } else { 1 });
        let first = (0..=odd.ilog2()).rev().fold(1, step);
        let squares = std::iter::successors(Some(first), |&power| Some(times(power, power)));
        first == 1 || squares.take(twos as usize).any(|power| power == n - 1)
    })
}

/// For a number past 63 bits: those bases, and with them the strong Lucas test of Baillie-PSW.
pub fn is_large_prime(n: &BigUint, token: &StopToken) -> Outcome<bool> {
    if (2..1000_u32).any(|factor| (n % factor).is_zero()) {
        return Ok(false);
    }
    let n = BigInt::from(n.clone());
    for base in BASES {
        if !passes_fermat(&n, base, token)? {
            return Ok(false);
        }
    }
    Ok(n.sqrt().pow(2) != n && passes_lucas(&n, token)?)
}

/// The odd part of a positive number, and how many twos it leaves out.
fn halved(number: BigInt) -> (BigInt, u64) {
    let twos = number.trailing_zeros().unwrap_or(0);
    (number >> twos, twos)
}

/// The strong test. `modpow` would do, but can't be interrupted.
fn passes_fermat(n: &BigInt, base: u64, token: &StopToken) -> Outcome<bool> {
    let minus_one: BigInt = n - 1;
    let (odd, twos) = halved(minus_one.clone());
    let mut power = BigInt::one();
    for bit in (0..odd.bits()).rev() {
        token.check()?;
        power = power.pow(2) * if odd.bit(bit) { base } else { 1 } % n;
    }
    if power.is_one() {
        return Ok(true);
    }
    for _ in 0..twos {
        token.check()?;
        if power == minus_one {
            return Ok(true);
        }
        power = power.pow(2) % n;
    }
    Ok(false)
}

/// The strong test with Selfridge's parameters, for an odd number that is not a square.
fn passes_lucas(n: &BigInt, token: &StopToken) -> Outcome<bool> {
    // Each `d` leaves 1 when divided by 4, so its symbol over `n` is that of `n` over its size.
    let mut d = 5_i64;
    while jacobi((n % d.abs()).to_u64().unwrap_or(0), d.unsigned_abs()) != -1 {
        d = -(d + 2 * d.signum());
    }
    let q = (1 - d) / 4;
    let half = |x: BigInt| (if x.is_odd() { x + n } else { x } / 2_i32).mod_floor(n);
    let doubled = |v: &BigInt, power: &BigInt| (v * v - power * 2_i32).mod_floor(n);
    let (odd, twos) = halved(n + 1);
    let (mut u, mut v, mut power) = (BigInt::zero(), BigInt::from(2), BigInt::one());
    for bit in (0..odd.bits()).rev() {
        token.check()?;
        (u, v, power) = (&u * &v % n, doubled(&v, &power), power.pow(2) % n);
        if odd.bit(bit) {
            (u, v, power) = (half(&u + &v), half(&u * d + &v), (power * q).mod_floor(n));
        }
    }
    for _ in 0..twos {
        token.check()?;
        if u.is_zero() || v.is_zero() {
            return Ok(true);
        }
        (v, power) = (doubled(&v, &power), power.pow(2) % n);
    }
    Ok(false)
}

fn jacobi(a: u64, n: u64) -> i32 {
    match a {
        _ if n == 1 => 1,
        0 => 0,
        _ if a.is_multiple_of(2) => jacobi(a / 2, n) * if matches!(n % 8, 3 | 5) { -1 } else { 1 },
        _ => jacobi(n % a, a) * if a % 4 == 3 && n % 4 == 3 { -1 } else { 1 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_trial(n: u64) -> bool {
        n > 1 && (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor))
    }

    #[test]
    fn small_primes_agree_with_trial_division() {
        for n in (0..20_000).chain(3_215_031_700..3_215_031_800) {
            assert_eq!(is_small_prime(n), by_trial(n), "{n}");
        }
    }

    /// The strong Lucas pseudoprimes are OEIS A217255.
    #[test]
    fn the_lucas_test_errs_only_where_it_is_known_to() {
        let passes = |n: u64| passes_lucas(&n.into(), &StopToken::default()).unwrap();
        let odd = (101..20_000_u64).step_by(2).filter(|n| n.isqrt().pow(2) != *n);
        let errors: Vec<u64> = odd.filter(|&n| passes(n) != by_trial(n)).collect();
        assert_eq!(errors, [5459, 5777, 10877, 16109, 18971]);
    }
}
