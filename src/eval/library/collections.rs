//! Questions about a collection.

use itertools::Itertools;

use crate::base::{Diagnostic, Outcome};
use crate::eval::{Call, Definition, define};
use crate::tree::{Builtin, Relation};
use crate::value::{self, Set, Value};

pub const ENTRIES: &[Definition] = &[
    define(Builtin::All, &["(xs: many(bool)) -> bool"])
        .help("Whether every item is true. It is true of no items.")
        .example("all(n > 0 for n in 1..3)")
        .run(|call| Ok((count_true(call)? == call.many(0)?.len()).into())),
    define(Builtin::Any, &["(xs: many(bool)) -> bool"])
        .help("Whether some item is true.")
        .example("any(n * n == 9 for n in 1..5)")
        .run(|call| Ok((count_true(call)? > 0).into())),
    define(Builtin::Count, &["(xs: many(bool)) -> number"])
        .help("How many items are true. For the number of items, see `size`.")
        .example("count(is_prime(n) for n in 1..10) == 4")
        .run(|call| count_true(call).map(Value::from)),
    define(
        Builtin::Size,
        &["(xs: many(T)) -> number", "(m: {K: V}) -> number", "(s: string) -> number"],
    )
    .help("How many items, keys, letters or elements of a group there are.")
    .example("size(chessboard) == 64")
    .run(size),
    define(Builtin::Min, &["(xs: many(T)) -> T", "(a: T, b: T...) -> T"])
        .help("The least item or argument. It is undefined if there are none.")
        .example("min([3, 1, 2]) == min(1, 5)")
        .partial()
        .run(|call| extreme(call, Set::first, Ord::min)),
    define(Builtin::Max, &["(xs: many(T)) -> T", "(a: T, b: T...) -> T"])
        .help("The greatest item or argument. It is undefined if there are none.")
        .example("max([3, 1, 2]) == max(0, 3)")
        .partial()
        .run(|call| extreme(call, Set::last, Ord::max)),
    define(Builtin::AllDifferent, &["(xs: many(T)) -> bool"])
        .help("Whether no two items are equal.")
        .example("all_different([1, 2, 3]) and not all_different([1, 2, 1])")
        .run(all_different),
    define(Builtin::Occurrences, &["(xs: many(T), v: T) -> number"])
        .help("How many items equal `v`.")
        .example(r#"occurrences(letters("BANANA"), "A") == 3"#)
        .run(occurrences),
    define(Builtin::The, &["(s: many(T)) -> T"])
        .help("The only item. It is undefined if there are none, or several.")
        .example("the({n for n in 1..9 if n * n == 49}) == 7")
        .partial()
        .run(the),
];

fn count_true(call: &Call) -> Outcome<usize> {
    let truth = |item: &Value| {
        let message = || format!("expected true or false, but this holds {}", item.described());
        let hint = match call.builtin {
            Builtin::Count => "`size(xs)` is the number of items",
            _ => "test each item, as in `all(x > 0 for x in xs)`",
        };
        item.as_bool().ok_or_else(|| Diagnostic::new(message()).hint(hint).at_argument(0))
    };
    Ok(call.many(0)?.iter().map(truth).fold_ok(0, |count, truth| count + usize::from(truth))?)
}

fn size(call: &Call) -> Outcome<Value> {
    call.read(0, |value| match value {
        Value::Set(set) => Ok(set.size().into()),
        Value::Map(map) => Ok(map.len().into()),
        Value::Text(text) => Ok(value::drawing::letters(text).count().into()),
        Value::Group(group) => group.size(call.token).map(Value::from),
        Value::Route(_) => {
            let hint = "`length(r)` counts its moves, and `size(stops(r))` its stops";
            Err(value.is_not("a collection").hint(hint).into())
        }
        _ => Ok(value.gathered(call.token)?.len().into()),
    })
}

fn extreme(
    call: &Call,
    of_set: fn(&Set) -> Option<Value>,
    choose: fn(Value, Value) -> Value,
) -> Outcome<Value> {
    let found = match call.arguments {
        [Value::Set(set)] => {
            check_ordered(&[set.first(), set.last()].into_iter().flatten().collect_vec())?;
            of_set(set)
        }
        _ => {
            let items = call.several()?;
            check_ordered(&items)?;
            items.iter().cloned().reduce(choose)
        }
    };
    found.ok_or_else(|| {
        Diagnostic::new(format!("there is no `{}` of nothing", call.builtin.name()))
            .hint("test `size(xs) > 0` first")
            .undefined()
    })
}

/// Refuses items of unlike types, and numbers among strings.
fn check_ordered(items: &[Value]) -> Outcome<()> {
    for (one, another) in items.iter().tuple_windows() {
        match one {
            Value::Number(_) | Value::Text(_) => _ = value::compare(Relation::Less, one, another)?,
            _ => one.check_like(another, "compare")?,
        }
    }
    Ok(())
}

fn all_different(call: &Call) -> Outcome<Value> {
    if let Value::Set(_) = call.arguments[0] {
        return Ok(true.into());
    }
    let items = call.many(0)?;
    Ok((call.read(0, |_| Set::checked(items.to_vec()))?.len() == items.len()).into())
}

fn occurrences(call: &Call) -> Outcome<Value> {
    let (collection, sought) = (call.collection(0)?, &call.arguments[1]);
    call.read(0, |_| if collection.as_set().is_some() { Ok(()) } else { call.many(0).map(drop) })?;
    let is_there =
        call.read(1, |_| value::compare_stoppably(Relation::In, sought, collection, call.token))?;
    Ok(match collection {
        Value::Tuple(items) | Value::List(items) | Value::Bag(items) => {
            sought.occurrences_in(items, call.token)?.into()
        }
        _ => usize::from(is_there).into(),
    })
}

fn the(call: &Call) -> Outcome<Value> {
    let found = match call.collection(0)? {
        Value::Set(set) => set.iter().take(2).collect(),
        _ => call.many(0)?.iter().take(2).cloned().collect_vec(),
    };
    found.into_iter().exactly_one().map_err(|_| {
        let whole = call.arguments[0].described();
        Diagnostic::new(format!("`the` needs exactly one item, but this is {whole}"))
            .hint("`min(xs)` picks one of several")
            .undefined()
    })
}
