//! Polygons with exact corners.

use itertools::Itertools;

use crate::base::Outcome;
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::{Point, Polygon, Value};

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Polygon, &["(corners: [(number, number)]) -> polygon"])
        .help("The region within those corners, taken in order either way round. Its outline \
               must not cross or touch itself.")
        .example("polygon([(0, 0), (1, 0), (0, 1)]) == polygon([(0, 1), (1, 0), (0, 0)])")
        .run(polygon),
    define(Builtin::Corners, &["(p: polygon) -> [(number, number)]"])
        .help("The points at which the outline turns, anticlockwise from the least.")
        .example("corners(polygon([(0, 2), (1, 1), (2, 0), (0, 0)])) == [(0, 0), (2, 0), (0, 2)]")
        .run(|call| Ok(call.read(0, Value::to_polygon)?.outline())),
    define(Builtin::Area, &["(p: polygon) -> number"])
        .help("The area of a polygon.")
        .example("area(polygon([(0, 0), (2, 0), (1, sqrt(3))])) == sqrt(3)")
        .run(|call| call.read(0, Value::to_polygon)?.area(call.token).map(Value::from)),
    define(Builtin::Shift, &["(p: polygon, by: (number, number)) -> polygon"])
        .help("The polygon, moved without turning.")
        .example("corners(shift(polygon([(0, 0), (1, 0), (0, 1)]), (sqrt(2), 1)))[1] == (sqrt(2), 1)")
        .run(|call| {
            let polygon = call.read(0, Value::to_polygon)?;
            polygon.shifted(&call.read(1, Point::of)?, call.token).map(Value::from)
        }),
    define(Builtin::Clip, &["(p: polygon, q: polygon) -> [polygon]"])
        .help("The parts that two polygons have in common, in ascending order. A shared line or \
               point is no part, and parts that touch only at a point are separate.")
        .example("area(clip(polygon([(0, 0), (2, 0), (0, 2)]), polygon([(0, 0), (2, 0), (2, 2)]))[1]) == 1")
        .run(|call| {
            let (p, q) = both(call)?;
            Ok(Value::list(p.clip(q, call.token)?.into_iter().map(Value::from)))
        }),
    define(Builtin::Congruent, &["(p: polygon, q: polygon) -> bool"])
        .help("Whether one fits on the other when shifted, turned by any angle, or turned over.")
        .example("congruent(polygon([(0, 0), (2, 0), (1, 1)]), polygon([(0, 0), (sqrt(2), 0), (0, sqrt(2))]))")
        .run(|call| both(call).and_then(|(p, q)| p.is_congruent(q, call.token)).map(Value::Bool)),
    define(Builtin::Similar, &["(p: polygon, q: polygon) -> bool"])
        .help("Whether one is congruent to the other at some scale.")
        .example("similar(polygon([(0, 0), (2, 0), (1, 1)]), polygon([(0, 0), (5, 0), (0, 5)]))")
        .run(|call| both(call).and_then(|(p, q)| p.is_similar(q, call.token)).map(Value::Bool)),
    define(Builtin::Dissects, &["(pieces: many(polygon), p: polygon) -> bool"])
        .help("Whether the pieces, where they lie, cover `p` with no gap, no overlap and nothing \
               outside it.")
        .example("dissects([polygon([(0, 0), (x, 0), (0, 1)]) for x in [-1, 1]], polygon([(-1, 0), (1, 0), (0, 1)]))")
        .run(dissects),
];

fn both<'a>(call: &Call<'a>) -> Outcome<(&'a Polygon, &'a Polygon)> {
    Ok((call.read(0, Value::to_polygon)?, call.read(1, Value::to_polygon)?))
}

fn polygon(call: &Call) -> Outcome<Value> {
    call.read(0, |value| match value {
        Value::List(points) => {
            Polygon::new(points.iter().map(Point::of).try_collect()?, call.token).map(Value::from)
        }
        _ => Err(value.is_not("a list of corners, in their order").into()),
    })
}

fn dissects(call: &Call) -> Outcome<Value> {
    let items = call.many(0)?;
    let pieces: Vec<&Polygon> = call.read(0, |_| items.iter().map(Value::to_polygon).collect())?;
    call.read(1, Value::to_polygon)?.is_dissected_by(&pieces, call.token).map(Value::Bool)
}
