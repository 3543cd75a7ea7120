//! Collections made from others.

use itertools::Itertools;

use crate::base::Outcome;
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::{self, Domain, Set, Sizes, Value, check_elements};

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Set, &["(xs: many(T)) -> {T}"])
        .help("The different items.")
        .example("set([2, 1, 2]) == {1, 2}")
        .run(set),
    define(Builtin::Bag, &["(xs: many(T)) -> bag(T)"])
        .help("The items with their repeats, in no order.")
        .example("bag([2, 1, 2]) == bag([1, 2, 2])")
        .run(|call| Ok(Value::Bag(ascending(call)?.into()))),
    define(Builtin::Sorted, &["(xs: many(T)) -> [T]"])
        .help("The items in ascending order.")
        .example("sorted({3, 1, 2}) == [1, 2, 3]")
        .run(|call| ascending(call).map(Value::list)),
    define(Builtin::Reversed, &["(xs: many(T)) -> [T]"])
        .help("The items from last to first.")
        .example("reversed([1, 2, 3]) == [3, 2, 1]")
        .run(|call| Ok(Value::list(call.in_order(0)?.iter().rev().cloned()))),
    define(Builtin::Letters, &["(s: string) -> [string]"])
        .help("Each character of a string, in order.")
        .example(r#"letters("SEND") == ["S", "E", "N", "D"]"#)
        .run(letters),
    define(Builtin::Keys, &["(m: {K: V}) -> {K}"])
        .help("A map's keys.")
        .example(r#"keys({"a": 1, "b": 1}) == {"a", "b"}"#)
        .run(|call| Ok(call.read(0, Value::to_map)?.keys().clone().into())),
    define(Builtin::Values, &["(m: {K: V}) -> [V]"])
        .help("A map's values, in the order of their keys.")
        .example(r#"values({"b": 1, "a": 2}) == [2, 1]"#)
        .run(|call| Ok(Value::List(call.read(0, Value::to_map)?.values().into()))),
    define(Builtin::Pairs, &["(xs: many(T)) -> [(T, T)]"])
        .help("Every two items, chosen by position, with the earlier first.")
        .example("pairs([3, 1, 2]) == [(3, 1), (3, 2), (1, 2)]")
        .run(|call| tuples(call, 2)),
    define(Builtin::Triples, &["(xs: many(T)) -> [(T, T, T)]"])
        .help("Every three items, chosen by position, with the earlier first.")
        .example("size(triples(1..5)) == 10")
        .run(|call| tuples(call, 3)),
    define(Builtin::Subsets, &["(s: {T}, k: number | {number}) -> {{T}}"])
        .help("Every subset of `k` elements. `k` may be a range.")
        .example("subsets(1..3, 2) == {{1, 2}, {1, 3}, {2, 3}}")
        .run(subsets),
    define(Builtin::Consecutive, &["(xs: many(T)) -> [(T, T)]"])
        .help("Each item with the next.")
        .example("consecutive([5, 1, 4]) == [(5, 1), (1, 4)]")
        .run(consecutive),
];

fn set(call: &Call) -> Outcome<Value> {
    match call.collection(0)? {
        set @ Value::Set(_) => Ok(set.clone()),
        _ => call.read(0, |_| Set::checked(call.many(0)?.into_owned())).map(Value::Set),
    }
}

fn ascending(call: &Call) -> Outcome<Vec<Value>> {
    let mut items = call.many(0)?.into_owned();
    items.sort_unstable();
    let alike = |(one, another): (&Value, &Value)| one.check_like(another, "compare");
    call.read(0, |_| items.iter().tuple_windows().try_for_each(alike))?;
    Ok(items)
}

fn letters(call: &Call) -> Outcome<Value> {
    let text = call.read(0, Value::to_text)?;
    call.read(0, |_| value::drawing::check_visible(text))?;
    check_elements(value::drawing::letters(text).count())?;
    Ok(Value::list(value::drawing::letters(text).map(Value::from)))
}

fn consecutive(call: &Call) -> Outcome<Value> {
    Ok(Value::list(call.in_order(0)?.windows(2).map(|pair| Value::Tuple(pair.into()))))
}

/// The ways to choose `k` of `n`, or some number past the limit on collections.
fn ways(n: usize, k: usize) -> usize {
    let Some(rest) = n.checked_sub(k) else { return 0 };
    let next = |ways: usize, taken| {
        let ways = ways.checked_mul(n - taken)? / (taken + 1);
        check_elements(ways).ok().map(|()| ways)
    };
    (0..k.min(rest)).try_fold(1, next).unwrap_or(usize::MAX)
}

fn tuples(call: &Call, size: usize) -> Outcome<Value> {
    if let Value::Set(set) = &call.arguments[0] {
        check_elements(ways(set.len(), size))?;
    }
    let items = call.many(0)?;
    check_elements(ways(items.len(), size))?;
    let mut tuples = Vec::with_capacity(ways(items.len(), size));
    for (i, a) in items.iter().enumerate() {
        call.token.check()?;
        for (j, b) in items.iter().enumerate().skip(i + 1) {
            if size == 2 {
                tuples.push(Value::tuple([a.clone(), b.clone()]));
            } else {
                let triple = |c: &Value| Value::tuple([a.clone(), b.clone(), c.clone()]);
                tuples.extend(items[j + 1..].iter().map(triple));
            }
        }
    }
    Ok(Value::List(tuples.into()))
}

fn subsets(call: &Call) -> Outcome<Value> {
    let set = call.read(0, |value| match value {
        Value::List(_) | Value::Bag(_) => {
            Err(value.is_not("a set").hint("`set(xs)` makes a set of its items").into())
        }
        _ => value.to_set(),
    })?;
    let sizes = call.read(1, Sizes::of)?;
    let mut total = 0_usize;
    for size in sizes.least..=sizes.most.min(set.len()) {
        total = total.saturating_add(ways(set.len(), size));
        check_elements(total)?;
    }
    let of = Domain::from(set.clone()).into();
    Domain::Sets { of, sizes }.values(call.token).map(Value::Set)
}
