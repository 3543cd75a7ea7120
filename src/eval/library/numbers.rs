//! Arithmetic beyond the operators.

use num_bigint::BigUint;
use num_integer::Roots;

use crate::base::{Diagnostic, Outcome, StopToken};
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::{Number, Value, primes};

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Sum, &["(xs: many(number)) -> number"])
        .help("The total of the items: 0 if there are none.")
        .example("sum(1..100) == 5050")
        .run(sum),
    define(Builtin::Product, &["(xs: many(number)) -> number"])
        .help("The product of the items: 1 if there are none.")
        .example("product(1..5) == 120")
        .run(product),
    define(Builtin::Abs, &["(n: number) -> number"])
        .help("A number without its sign.")
        .example("abs(-3) == 3")
        .run(|call| Ok(call.read(0, Value::to_number)?.abs().into())),
    define(Builtin::Sqrt, &["(q: number) -> number"])
        .help("The square root of a whole number or a fraction, kept exactly.")
        .example("(6 + sqrt(2))^2 == 38 + 12 * sqrt(2)")
        .run(|call| call.read(0, |q| q.to_number()?.square_root(call.token)).map(Value::from)),
    define(Builtin::Gcd, &["(xs: many(number)) -> number", "(a: number, b: number...) -> number"])
        .help("The greatest common divisor of whole numbers.")
        .example("gcd(12, 18) == 6")
        .run(|call| fold_whole(call, 0, Number::gcd)),
    define(Builtin::Lcm, &["(xs: many(number)) -> number", "(a: number, b: number...) -> number"])
        .help("The least common multiple of whole numbers.")
        .example("lcm(1..10) == 2520")
        .run(|call| fold_whole(call, 1, lcm)),
    define(Builtin::IsPrime, &["(n: number) -> bool"])
        .help(
            "Whether it is a prime. Up to 24 digits the test is a proof; beyond, it is the \
               Baillie-PSW test, which no known number fools.",
        )
        .example("is_prime(97) and not is_prime(1)")
        .run(is_prime),
    define(Builtin::IsSquare, &["(n: number) -> bool"])
        .help("Whether it is the square of a whole number.")
        .example("is_square(144) and not is_square(1/4)")
        .run(is_square),
    define(Builtin::Digits, &["(n: number) -> [number]"])
        .help(
            "The decimal digits, from the left. It is undefined for a negative number or a \
               fraction.",
        )
        .example("digits(1089) == [1, 0, 8, 9]")
        .partial()
        .run(digits),
    define(Builtin::FromDigits, &["(xs: many(number)) -> number"])
        .help("The number with those decimal digits, from the left.")
        .example("from_digits([0, 4, 2]) == 42")
        .run(from_digits),
];

fn number(item: &Value) -> Outcome<&Number> {
    item.as_number().ok_or_else(|| {
        let mistake =
            Diagnostic::new(format!("expected numbers, but this holds {}", item.described()));
        match item {
            Value::Bool(_) => mistake.hint("`count` counts the true ones"),
            _ => mistake.hint("take a number from each item, as in `sum(c.x for c in cells)`"),
        }
        .at_argument(0)
        .into()
    })
}

fn sum(call: &Call) -> Outcome<Value> {
    let token = call.token;
    if let Some(set) = call.arguments[0].as_set()
        && let Some((low, high)) = set.as_range()
    {
        let middle = low.plus(high, token)?.over(&2.into(), token)?;
        return middle.times(&set.size(), token).map(Value::from);
    }
    let add = |total: Number, item| {
        token.check()?;
        total.plus(number(item)?, token)
    };
    call.many(0)?.iter().try_fold(Number::from(0), add).map(Value::from)
}

fn product(call: &Call) -> Outcome<Value> {
    let zero = Value::from(0);
    let product = match &call.arguments[0] {
        Value::Set(set) if set.as_range().is_some() && set.contains(&zero) => return Ok(zero),
        Value::Set(set) if set.as_range().is_some() => {
            Number::product(&mut set.iter().filter_map(|n| n.as_number().cloned()), call.token)
        }
        _ => {
            let items = call.many(0)?;
            let factors: Vec<&Number> = items.iter().map(number).collect::<Outcome<_>>()?;
            if items.contains(&zero) {
                return Ok(zero);
            }
            Number::product(&mut factors.into_iter().cloned(), call.token)
        }
    };
    product.map(Value::from)
}

type Combine = fn(&Number, &Number, &StopToken) -> Outcome<Number>;

fn fold_whole(call: &Call, of_nothing: i64, combine: Combine) -> Outcome<Value> {
    let mut result = Number::from(of_nothing);
    for (place, item) in call.several()?.iter().enumerate() {
        call.token.check()?;
        let whole = call.read(place.min(call.arguments.len() - 1), |_| item.to_whole())?;
        result = combine(&result, whole, call.token)?;
    }
    Ok(result.into())
}

fn lcm(a: &Number, b: &Number, token: &StopToken) -> Outcome<Number> {
    match a.gcd(b, token)? {
        zero if zero.as_i64() == Some(0) => Ok(zero),
        common => Ok(a.times(&b.whole_quotient(&common)?, token)?.abs()),
    }
}

fn natural(number: &Number) -> Option<BigUint> {
    number.to_integer()?.to_biguint()
}

fn is_prime(call: &Call) -> Outcome<Value> {
    let number = call.read(0, Value::to_number)?;
    Ok(Value::Bool(match number.as_i64() {
        Some(small) => u64::try_from(small).is_ok_and(primes::is_small_prime),
        None => natural(number).map_or(Ok(false), |n| primes::is_large_prime(&n, call.token))?,
    }))
}

fn is_square(call: &Call) -> Outcome<Value> {
    let number = call.read(0, Value::to_number)?;
    Ok(Value::Bool(match number.as_i64() {
        Some(small) => small.checked_isqrt().is_some_and(|root| root * root == small),
        None => natural(number).is_some_and(|n| Roots::sqrt(&n).pow(2) == n),
    }))
}

fn digits(call: &Call) -> Outcome<Value> {
    let number = call.read(0, Value::to_number)?;
    if !number.is_integer() || number.is_negative() {
        return Err(call.arguments[0]
            .is_not("a whole number from 0 up")
            .at_argument(0)
            .undefined());
    }
    Ok(Value::list(number.to_string().bytes().map(|digit| i64::from(digit - b'0').into())))
}

fn from_digits(call: &Call) -> Outcome<Value> {
    joined(&call.in_order(0)?, call.token).map(Value::from)
}

/// By halves, so that a long number costs a few large products rather than one for each digit.
fn joined(digits: &[Value], token: &StopToken) -> Outcome<Number> {
    let ten = Number::from(10);
    if digits.len() <= 32 {
        let append = |left: Number, digit| left.times(&ten, token)?.plus(number(digit)?, token);
        return digits.iter().try_fold(0.into(), append);
    }
    token.check()?;
    let (left, right) = digits.split_at(digits.len() / 2);
    let shifted = match joined(left, token)? {
        zero if zero.as_i64() == Some(0) => zero,
        left => left.times(&ten.power(&right.len().into())?, token)?,
    };
    shifted.plus(&joined(right, token)?, token)
}
