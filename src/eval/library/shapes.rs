//! Drawings, polyominoes and the pieces of a dissection.

use crate::base::Outcome;
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::domain::shape;
use crate::value::{Part, Set, Value, drawing};

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Shape, &["(picture: string) -> {cell}"])
        .help("The cells of a drawing, whose last line is rank 1. A dot or a space is void. If \
               every second column is blank, those are dropped.")
        .example(r##"shape("#.\n##") == {a1, a2, b1}"##)
        .run(|call| call.read(0, |picture| drawing::shape(picture.to_text()?)).map(Value::Set)),
    define(Builtin::Marked, &["(picture: string, characters: string) -> {cell}"])
        .help("The cells of a drawing that show one of those characters.")
        .example(r#"marked("S#\n#E", "SE") == {a2, b1}"#)
        .run(marked),
    define(Builtin::Grid, &["(picture: string) -> {cell: any}"])
        .help("The token at every cell of a drawing, with numerals such as 7, -1 and 0.5 as numbers. Tokens are words \
               if any row holds a space, and characters otherwise.")
        .example(r#"grid("1 .\n20 x") == {a2: 1, b2: ".", a1: 20, b1: "x"}"#)
        .run(|call| call.read(0, |picture| drawing::grid(picture.to_text()?)).map(Value::Map)),
    define(Builtin::Polyominoes, &["(n: number) -> [{cell}]"])
        .help("Each shape of `n` cells joined by their sides, once however it is turned or \
               flipped.")
        .example("size(polyominoes(6)) == 35")
        .run(polyominoes),
    define(Builtin::Cuts, &["(d: many(part)) -> number"])
        .help("The number of longest straight cuts that a dissection makes in its sources.")
        .example("all(cuts(d) == 1 for d in dissection of [rect(4, 1)] into square(2) size 2)")
        .run(cuts),
];

fn marked(call: &Call) -> Outcome<Value> {
    let characters = call.read(1, Value::to_text)?;
    call.read(0, |picture| drawing::marked(picture.to_text()?, characters)).map(Value::Set)
}

fn polyominoes(call: &Call) -> Outcome<Value> {
    let shapes = shape::polyominoes(call.read(0, Value::to_count)?, call.token)?;
    Ok(Value::list(shapes.into_iter().map(|cells| Set::from_iter(cells).into())))
}

fn cuts(call: &Call) -> Outcome<Value> {
    let items = call.many(0)?;
    let parts = items.iter().map(|item| match item {
        Value::Part(part) => Ok(&**part),
        _ => Err(call.arguments[0].is_not("a dissection").at_argument(0)),
    });
    Part::cuts(parts.collect::<Result<Vec<_>, _>>()?).map(Value::from)
}
