//! The library's pieces, graphs and routes.

mod basics;
mod figures;
mod moves;
mod pieces;
mod routes;

use crate::eval::Definition;

pub const TOPICS: &[(&str, &[Definition])] = &[
    ("Pieces", pieces::ENTRIES),
    ("Making graphs", figures::ENTRIES),
    ("Graphs and trees", basics::ENTRIES),
    ("Routes", routes::ENTRIES),
    ("Moves and known routes", moves::ENTRIES),
];
