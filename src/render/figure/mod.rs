//! What to draw for a value, whether in characters or in SVG.

mod board;
mod gather;
mod graph;
mod layout;
mod plane;

pub use board::{Board, Ground, Square, Stroke};
pub use gather::{of_solution, of_table, of_value};
pub use graph::GraphFigure;
pub use layout::{Point, layout};
pub use plane::Plane;

use itertools::Itertools;

use crate::value::Value;

pub struct Figure {
    pub caption: String,
    /// The unknowns, or expressions of `showing`, whose values it shows.
    pub shows: Vec<String>,
    pub body: Body,
}

pub enum Body {
    Board(Board),
    GraphFigure(GraphFigure),
    Plane(Plane),
}

impl Figure {
    /// Its caption, which says what each token is if there are several marks on the board.
    pub fn legend(&self, token: fn(usize) -> &'static str) -> String {
        match &self.body {
            Body::Board(board) if self.shows.len() > 1 && !board.tokens.is_empty() => {
                let names = board.tokens.iter().enumerate();
                names.map(|(index, name)| format!("{} {name}", token(index))).join("   ")
            }
            _ => self.caption.clone(),
        }
    }
}

/// A value as short as it can be written on a figure.
pub fn label(value: &Value) -> String {
    match value {
        Value::Text(text) => text.replace(['\n', '\t'], " "),
        Value::Vertex(number) => number.to_string(),
        _ => value.brief(),
    }
}

/// A fill that black text can be read on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub name: &'static str,
    pub rgb: u32,
    /// The nearest of a terminal's 256.
    pub terminal: u8,
}

const PAINTS: [Paint; 15] = [
    Paint { name: "red", rgb: 0xe8908a, terminal: 210 },
    Paint { name: "blue", rgb: 0x92b9e0, terminal: 111 },
    Paint { name: "yellow", rgb: 0xf4df8b, terminal: 222 },
    Paint { name: "green", rgb: 0x9fcf9b, terminal: 114 },
    Paint { name: "purple", rgb: 0xbfa6d8, terminal: 183 },
    Paint { name: "orange", rgb: 0xf3b678, terminal: 215 },
    Paint { name: "cyan", rgb: 0x9fdcd8, terminal: 116 },
    Paint { name: "pink", rgb: 0xf5c3d6, terminal: 218 },
    Paint { name: "olive", rgb: 0xc5c77d, terminal: 143 },
    Paint { name: "brown", rgb: 0xc7a58c, terminal: 180 },
    Paint { name: "azure", rgb: 0xd3e4f5, terminal: 153 },
    Paint { name: "grey", rgb: 0xc9c9c9, terminal: 250 },
    Paint { name: "gray", rgb: 0xc9c9c9, terminal: 250 },
    Paint { name: "white", rgb: 0xffffff, terminal: 231 },
    Paint { name: "black", rgb: 0x858585, terminal: 244 },
];

impl Paint {
    /// How many `nth` gives before it repeats.
    const DISTINCT: usize = 12;

    fn nth(index: usize) -> Paint {
        PAINTS[index % Paint::DISTINCT]
    }

    /// A paint for each value, if they look like a colouring: the names of colours, or a few
    /// values that come again and again.
    fn for_each_of(values: &[Value]) -> Option<Vec<Paint>> {
        const FEW: usize = 5;
        let named = |value| {
            let name = label(value);
            PAINTS.into_iter().find(|paint| paint.name.eq_ignore_ascii_case(&name))
        };
        values.iter().map(named).collect::<Option<_>>().or_else(|| {
            let kinds = Vec::from_iter(std::collections::BTreeSet::from_iter(values));
            let paint = |value| Paint::nth(kinds.partition_point(|&kind| kind < value));
            (kinds.len() <= FEW && kinds.len() < values.len())
                .then(|| values.iter().map(paint).collect())
        })
    }
}
