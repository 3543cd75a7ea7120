//! Pieces: the ways to move, apart from any board.

use std::fmt;

use itertools::Itertools;

use crate::base::{Diagnostic, Outcome, refuse};

pub type Vector = [i32; 3];

/// The range of a rider that only the board stops.
pub const UNLIMITED: u32 = u32::MAX;

/// One direction of a piece: a step made of legs, taken up to `range` times.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Line {
    pub in_space: bool,
    pub legs: Vec<Vector>,
    /// Whether the cells between the legs of one step can block.
    pub passes_legs: bool,
    /// Whether the cells between steps can block.
    pub passes_steps: bool,
    pub range: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    lines: Vec<Line>,
}

impl Line {
    fn turned(&self, in_space: bool) -> impl Iterator<Item = Line> {
        let axes = if in_space { 3 } else { 2 };
        (0..axes).permutations(axes).cartesian_product(0..1 << axes).map(move |(order, signs)| {
            let turn = |leg: &Vector| {
                let mut turned = [0; 3];
                for (axis, &source) in order.iter().enumerate() {
                    turned[axis] = if signs >> axis & 1 == 1 { -leg[source] } else { leg[source] };
                }
                turned
            };
            Line { in_space, legs: self.legs.iter().map(turn).collect(), ..*self }
        })
    }

    fn same_steps(&self, other: &Line) -> bool {
        (self.in_space, &self.legs, self.passes_legs, self.passes_steps)
            == (other.in_space, &other.legs, other.passes_legs, other.passes_steps)
    }
}

impl Piece {
    fn new(lines: impl IntoIterator<Item = Line>) -> Piece {
        let plainest = |line: Line| Line {
            passes_legs: line.passes_legs && line.legs.len() > 1,
            passes_steps: line.passes_steps || line.range == 1,
            ..line
        };
        let longest = |shorter: Line, longer: Line| {
            if shorter.same_steps(&longer) { Ok(longer) } else { Err((shorter, longer)) }
        };
        Piece { lines: lines.into_iter().map(plainest).sorted().coalesce(longest).collect() }
    }

    /// Those legs in order, in one direction only.
    pub fn directed(legs: Vec<Vector>, in_space: bool) -> Piece {
        Piece::new([Line { in_space, legs, passes_legs: true, passes_steps: true, range: 1 }])
    }

    pub fn in_every_direction(&self) -> Piece {
        Piece::new(self.lines.iter().flat_map(|line| line.turned(line.in_space)))
    }

    pub fn rider(&self, range: u32) -> Outcome<Piece> {
        if self.lines.iter().any(|line| line.range > 1) {
            let hint = "start from the single step, as in `rider(wazir, 2)`";
            let message = "this piece is a rider already";
            return Err(Diagnostic::new(message).hint(hint).at_argument(0).into());
        }
        Ok(Piece::new(self.lines.iter().map(|line| Line { range, ..line.clone() })))
    }

    pub fn jumping(&self) -> Piece {
        let free = |line: &Line| Line { passes_legs: false, passes_steps: false, ..line.clone() };
        Piece::new(self.lines.iter().map(free))
    }

    pub fn union(&self, other: &Piece) -> Piece {
        Piece::new(self.lines.iter().chain(&other.lines).cloned())
    }

    /// Its directions on a flat board or in space. A flat piece enters space only where that has one meaning.
    pub(super) fn lines(&self, in_space: bool) -> Outcome<Vec<Line>> {
        let (solid, flat): (Vec<Line>, Vec<Line>) =
            self.lines.iter().cloned().partition(|line| line.in_space);
        if !in_space && !solid.is_empty() {
            let hint = "use a board such as `box(4, 4, 4)`, or a piece such as `leaper(1, 2)`";
            let message = "this piece moves in three dimensions, but the board is flat";
            return refuse(message, hint);
        }
        if !in_space {
            return Ok(flat);
        }
        let flat = Piece::new(flat);
        let has = |leg: Vector| flat.lines.iter().any(|line| line.legs == [leg]);
        if flat != flat.in_every_direction() || has([0, 1, 0]) && has([1, 1, 0]) {
            let hint = "give all three coordinates, as in `leaper(0, 0, 1) | leaper(0, 1, 1) | leaper(1, 1, 1)`";
            let message = "this flat piece has more than one meaning in three dimensions";
            return refuse(message, hint);
        }
        Ok(Piece::new(flat.lines.iter().flat_map(|line| line.turned(true)).chain(solid)).lines)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = self.lines.iter().filter_map(|line| {
            let family: Vec<Line> = line.turned(line.in_space).sorted().collect();
            let is_whole = family.iter().all(|other| self.lines.binary_search(other).is_ok());
            let backward_parts =
                |line: &&Line| line.legs.iter().flatten().map(|&part| part < 0).collect_vec();
            let plainest = family.iter().min_by_key(backward_parts);
            (!is_whole || plainest == Some(line)).then(|| written(line, is_whole))
        });
        write!(f, "{}", parts.format(" | "))
    }
}

fn written(line: &Line, in_every_direction: bool) -> String {
    let vector = |leg: &Vector| {
        format!("({})", leg[..if line.in_space { 3 } else { 2 }].iter().format(", "))
    };
    let step = match &line.legs[..] {
        [leg] if in_every_direction => format!("leaper{}", vector(leg)),
        [leg] => format!("step{}", vector(leg)),
        legs if in_every_direction => format!("lame({})", legs.iter().map(vector).format(", ")),
        legs => legs.iter().map(|leg| format!("step{}", vector(leg))).join(" then "),
    };
    let jumps_legs = line.legs.len() > 1 && !line.passes_legs;
    let step = if jumps_legs && line.passes_steps { format!("jumping({step})") } else { step };
    let ridden = match line.range {
        1 => step,
        UNLIMITED => format!("rider({step})"),
        range => format!("rider({step}, {range})"),
    };
    if line.passes_steps { ridden } else { format!("jumping({ridden})") }
}
