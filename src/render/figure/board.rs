//! A board with things on it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::{Paint, label};
use crate::value::{Bounds, Cell, Graph, Move, Route, Value};

#[derive(Clone, Default)]
pub struct Board {
    pub ground: Ground,
    pub squares: BTreeMap<Cell, Square>,
    /// What each kind of token stands for.
    pub tokens: Vec<String>,
    pub traces: Vec<Trace>,
    /// The edges of a graph.
    pub strokes: Vec<Stroke>,
    /// The two ends of each row of a plantation.
    pub rows: Vec<(Cell, Cell)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Ground {
    #[default]
    Chequered,
    Plain,
    /// Rows and columns that are not cells of the puzzle, and so have no names.
    Table,
    /// Cells as the points of a grid, for a plantation.
    Lattice,
}

#[derive(Clone, Default, PartialEq)]
pub struct Square {
    pub label: Option<String>,
    /// A place in `Board::tokens`.
    pub token: Option<usize>,
    pub tile: Option<usize>,
    pub paint: Option<Paint>,
}

/// The line that a route draws.
#[derive(Clone)]
pub struct Trace {
    /// A closed route's start is listed once.
    pub stops: Vec<Cell>,
    pub strokes: Vec<Stroke>,
    pub closed: bool,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub from: Cell,
    pub to: Cell,
    /// Not the way from one end to the other, if it goes round a torus.
    pub vector: [i64; 3],
}

impl Stroke {
    fn of(step: &Move) -> Option<Stroke> {
        let vector = step.drawing().ok()?.vectors.first()?.map(i64::from);
        Some(Stroke { from: step.from().as_cell()?, to: step.to().as_cell()?, vector })
    }

    pub fn wraps(&self) -> bool {
        self.from.way_to(self.to) != self.vector
    }
}

impl Board {
    pub fn empty(cells: impl IntoIterator<Item = Cell>) -> Board {
        let squares = cells.into_iter().map(|cell| (cell, Square::default())).collect();
        Board { squares, ..Board::default() }
    }

    pub fn at(&mut self, cell: Cell) -> &mut Square {
        self.squares.entry(cell).or_default()
    }

    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.squares.keys().copied())
    }

    fn under(graph: &Graph) -> Option<Board> {
        Some(Board::empty(graph.nodes().iter().map(Value::as_cell).collect::<Option<Vec<_>>>()?))
    }

    /// None unless it runs over cells.
    pub fn of_route(route: &Route) -> Option<Board> {
        let mut board = Board::under(route.graph())?;
        let stops: Vec<Cell> = route.stops().iter().filter_map(Value::as_cell).collect();
        for (index, &stop) in stops.iter().enumerate() {
            board.at(stop).label.get_or_insert_with(|| (index + 1).to_string());
        }
        let strokes = route.moves().iter().filter_map(Stroke::of).collect();
        board.traces.push(Trace { stops, strokes, closed: route.is_closed() });
        Some(board)
    }

    /// These edges of a graph. None unless its nodes are cells.
    pub fn of_edges(graph: &Arc<Graph>, edges: impl Iterator<Item = u32>) -> Option<Board> {
        let board = Board::under(graph)?;
        let stroke = |edge| Stroke::of(&Move::new(graph.clone(), graph.edge_arc(edge)));
        Some(Board { strokes: edges.filter_map(stroke).collect(), ..board })
    }

    /// Draws those of the lines that run through its tokens, and so becomes a plantation.
    pub fn plant(&mut self, lines: &[Vec<Cell>]) {
        let planted = |cell| self.squares.get(cell).is_some_and(|square| square.token.is_some());
        let rows = lines.iter().filter(|line| line.iter().all(planted));
        self.rows.extend(rows.filter_map(|line| Some((*line.first()?, *line.last()?))));
        if !self.rows.is_empty() {
            self.ground = Ground::Lattice;
        }
    }

    pub fn with_tokens(mut self, cells: impl IntoIterator<Item = Cell>) -> Board {
        for cell in cells {
            self.at(cell).token = Some(0);
        }
        self.tokens = vec![String::new()];
        self
    }

    /// Labels that meet on one cell are all shown.
    pub fn with_labels(mut self, labels: impl IntoIterator<Item = (Cell, String)>) -> Board {
        for (cell, text) in labels {
            let label = &mut self.at(cell).label;
            *label = Some(label.take().into_iter().chain([text]).join(","));
        }
        self
    }

    /// A value on each cell.
    pub fn of_entries(cells: &[Cell], values: &[Value]) -> Board {
        let entries = || cells.iter().copied().zip(values);
        let board = Board::empty(cells.iter().copied());
        if values.iter().all(|value| value.as_bool().is_some()) {
            let chosen = entries().filter(|(_, value)| value.as_bool() == Some(true));
            return board.with_tokens(chosen.map(|(cell, _)| cell));
        }
        let mut board = board.with_labels(entries().map(|(cell, value)| (cell, label(value))));
        for (&cell, paint) in cells.iter().zip(Paint::for_each_of(values).unwrap_or_default()) {
            board.at(cell).paint = Some(paint);
        }
        Board { ground: Ground::Plain, ..board }
    }

    /// Letters and paints the tiles, which don't overlap. Neighbours differ in both.
    pub fn with_tiles(mut self, tiles: &[Vec<Cell>]) -> Board {
        const LETTERS: usize = 26;
        let mut shades: Vec<usize> = Vec::new();
        for (index, cells) in tiles.iter().enumerate() {
            let beside = cells.iter().flat_map(|cell| cell.sides());
            let taken: BTreeSet<usize> =
                beside.filter_map(|side| Some(shades[self.squares.get(&side)?.tile?])).collect();
            let differs = |shade: &usize| {
                taken.iter().all(|other| other % Paint::DISTINCT != shade % Paint::DISTINCT)
            };
            let shade =
                (index..index + LETTERS).map(|shade| shade % LETTERS).find(differs).unwrap_or(0);
            shades.push(shade);
            for &cell in cells {
                *self.at(cell) = Square::of_tile(index, shade);
            }
        }
        Board { ground: Ground::Plain, ..self }
    }

    /// Whether it is only a board. One that shows an empty set is more.
    pub fn is_bare(&self) -> bool {
        self.strokes.is_empty()
            && self.tokens.is_empty()
            && self.ground == Ground::Chequered
            && self.squares.values().all(|square| *square == Square::default())
    }

    /// Whether both can be shown on one board: one holds the other, and their marks don't meet.
    pub fn suits(&self, other: &Board) -> bool {
        let within =
            |a: &Board, b: &Board| a.squares.keys().all(|cell| b.squares.contains_key(cell));
        let marked = |square: &Square| *square != Square::default();
        let clash = |(cell, square)| marked(square) && other.squares.get(cell).is_some_and(marked);
        !self.is_bare()
            && !other.is_bare()
            && self.ground != Ground::Table
            && other.ground != Ground::Table
            && (within(self, other) || within(other, self))
            && !self.squares.iter().any(clash)
    }

    pub fn absorb(&mut self, other: Board) {
        let tokens = self.tokens.len();
        let tiles =
            self.squares.values().filter_map(|square| square.tile).max().map_or(0, |last| last + 1);
        for (cell, square) in other.squares {
            let own = self.at(cell);
            if square != Square::default() {
                let (token, tile) =
                    (square.token.map(|n| n + tokens), square.tile.map(|n| n + tiles));
                *own = Square { token, tile, ..square };
            }
        }
        self.tokens.extend(other.tokens);
        self.traces.extend(other.traces);
        self.strokes.extend(other.strokes);
        if self.traces.len() > 1 {
            for (index, trace) in self.traces.iter().enumerate() {
                for stop in &trace.stops {
                    self.squares.entry(*stop).or_default().paint = Some(Paint::nth(index));
                }
            }
        }
    }

    /// A board in space as its levels, from the lowest.
    pub fn levels(&self) -> BTreeMap<i32, Board> {
        let mut levels: BTreeMap<i32, Board> = BTreeMap::new();
        // Otherwise a level that happens to hold no mark would be drawn as a bare board, all filled in.
        let ground = if self.is_bare() { self.ground } else { Ground::Plain };
        for (cell, square) in &self.squares {
            let level = levels.entry(cell.z.unwrap_or(0)).or_default();
            level.ground = ground;
            level.squares.insert(Cell::flat(cell.x, cell.y), square.clone());
        }
        levels
    }

    pub fn file_name(bounds: &Bounds, file: i64) -> String {
        let lettered = bounds.low[0] >= 1 && bounds.high[0] <= 26 && bounds.low[1] >= 1;
        if lettered { char::from(b'a' + file as u8 - 1).into() } else { file.to_string() }
    }
}

impl Square {
    pub fn of_tile(tile: usize, shade: usize) -> Square {
        let letter = char::from(b'A' + (shade % 26) as u8);
        let paint = Some(Paint::nth(shade));
        Square { label: Some(letter.into()), token: None, tile: Some(tile), paint }
    }
}
