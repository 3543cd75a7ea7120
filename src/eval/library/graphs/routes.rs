//! What can be asked of a route.

use std::cmp::Ordering;

use crate::base::Outcome;
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::graphs::Closure;
use crate::value::{Collate, Route, Value};

const TEST: &[&str] = &["(r: route) -> bool"];
const STOPS: &[&str] = &["(r: route) -> many(node)"];
const MIRRORED: &[&str] = &["(r: route, mirror: transform) -> bool"];

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Length, &["(r: route) -> number"])
        .help("The number of moves.")
        .example("length(route(knight on chessboard, \"a1-b3-c5\")) == 2")
        .run(|call| Ok(route(call)?.length().into())),
    define(Builtin::Stops, STOPS)
        .help("The stops in order, with a closed route's start once. A closed route with no start gives a bag.")
        .example("stops(route(king on chessboard, \"a1-b2-a2-a1\")) == [a1, b2, a2]")
        .run(|call| listed(call, |route| Ok(route.stops()))),
    define(Builtin::Start, &["(r: route) -> node"])
        .help("The first stop.")
        .example("start(route(knight on chessboard, \"a1-b3-c5\")) == a1")
        .run(|call| started(call).map(|route| route.graph().node(route.after(0)).clone())),
    define(Builtin::End, &["(r: route) -> node"])
        .help("Where the last move arrives. A closed route ends at its start.")
        .example("end(route(knight on chessboard, \"a1-b3-c5\")) == c5")
        .run(|call| {
            started(call).map(|route| route.graph().node(route.after(route.length())).clone())
        }),
    define(Builtin::Number, &["(r: route, c: node) -> number"])
        .help("Where `c` first comes in `stops(r)`; 0 if it never does.")
        .example("number(route(knight on chessboard, \"a1-b3-c5\"), b3) == 2")
        .run(|call| {
            let route = started(call)?;
            call.read(1, |node| route.graph().check_like(node))?;
            let node = route.graph().find(&call.arguments[1]);
            let place = (0..route.stop_count()).find(|&moves| Some(route.after(moves)) == node);
            Ok(place.map_or(0, |moves| moves + 1).into())
        }),
    define(Builtin::Visited, &["(r: route) -> {node}"])
        .help("The set of stops.")
        .example("visited(route(rook on chessboard, \"a3-a1\")) == {a1, a3}")
        .run(|call| route(call).map(|route| route.graph().set_of(route.stop_ids()).into())),
    define(Builtin::Track, STOPS)
        .help("Every cell stopped on or passed over, in order, once for each visit.")
        .example("track(route(rook on chessboard, \"a3-a1\")) == [a3, a2, a1]")
        .run(|call| listed(call, Route::track)),
    define(Builtin::Moves, &["(r: route) -> many(move)"])
        .help("The moves in order. A move has `from`, `to`, `dx`, `dy`, `edge`, and `over` (the cells passed).")
        .example("[m.dy for m in moves(route(rook on chessboard, \"a3-a1-b1\"))] == [-2, 0]")
        .run(|call| listed(call, |route| Ok(route.moves().into_iter().map(Value::Move).collect()))),
    define(Builtin::Turns, &["(r: route) -> many((move, move))"])
        .help("Each pair of successive moves, round the end of a closed route too.")
        .example("size(turns(route(king on chessboard, \"a1-b2-a2-a1\"))) == 3")
        .run(|call| {
            let turn = |(one, next)| Value::tuple([Value::Move(one), Value::Move(next)]);
            listed(call, |route| Ok(route.turns().into_iter().map(turn).collect()))
        }),
    define(Builtin::Options, &["(r: route, i: number) -> [move]"])
        .help("The moves that the route's kind allows from its `i`th stop, given the stops before.")
        .example("[m.to for m in options(route(wazir on chessboard, \"a1-a2\"), 2)] == [a3, b2]")
        .partial()
        .run(|call| {
            let route = started(call)?;
            let moves = call.read(1, |index| route.moves_before(index))?;
            Ok(Value::list(route.options(moves).into_iter().map(Value::Move)))
        }),
    define(Builtin::Stuck, TEST)
        .help("Whether the route has no option at its end.")
        .example("stuck(route(wazir on chessboard, \"a2-b2-b1-a1\"))")
        .run(|call| started(call).map(|route| route.options(route.length()).is_empty().into())),
    define(Builtin::Maximummer, TEST)
        .help("Whether every move is a longest of its options, by `distance2`.")
        .example("maximummer(route(rook on chessboard, \"a1-a8-h8\"))")
        .run(|call| Ok(started(call)?.is_extreme(Ordering::Greater)?.into())),
    define(Builtin::Minimummer, TEST)
        .help("Whether every move is a shortest of its options, by `distance2`.")
        .example("not minimummer(route(king on chessboard, \"a1-b2\"))")
        .run(|call| Ok(started(call)?.is_extreme(Ordering::Less)?.into())),
    define(Builtin::Uncrossed, TEST)
        .help("Whether no two moves meet, save successive ones at their common stop.")
        .example("not uncrossed(route(king on chessboard, \"a1-b2-b1-a2\"))")
        .run(|call| Ok(route(call)?.is_uncrossed(call.token)?.into())),
    define(Builtin::Sulian, MIRRORED)
        .help("Whether the route is symmetric in the mirror, with no stop on its axis.")
        .example("sulian(route(wazir on square(2), \"a1-a2-b2-b1-a1\"), mirror_left_right(square(2)))")
        .run(|call| is_mirrored(call, 0)),
    define(Builtin::Murraian, MIRRORED)
        .help("Whether the route is symmetric in the mirror, with two stops on its axis.")
        .example("murraian(route(wazir on square(2), \"a1-a2-b2-b1-a1\"), mirror_diagonal(square(2)))")
        .run(|call| is_mirrored(call, 2)),
];

fn route<'a>(call: &Call<'a>) -> Outcome<&'a Route> {
    call.read(0, Value::to_route).map(|route| &**route)
}

fn started<'a>(call: &Call<'a>) -> Outcome<&'a Route> {
    let route = route(call)?;
    route.need_start(format_args!("`{}`", call.builtin.name()))?;
    Ok(route)
}

/// A list, or a bag if the route has no start.
fn listed(call: &Call, items: impl FnOnce(&Route) -> Outcome<Vec<Value>>) -> Outcome<Value> {
    let route = route(call)?;
    let items = items(route)?;
    Ok(if route.closure() == Closure::Startless { Value::bag(items) } else { Value::list(items) })
}

fn is_mirrored(call: &Call, on_axis: usize) -> Outcome<Value> {
    let (route, mirror) = (route(call)?, call.read(1, Value::to_transform)?);
    let mut fixed = 0;
    for stop in route.stops() {
        fixed += usize::from(mirror.relabel(&stop)?.equals(&stop));
    }
    Ok((fixed == on_axis && mirror.keeps(&call.arguments[0])?).into())
}
