//! A board as a diagram.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::panel::{ADVANCE, INK, Panel, Px, between, distance, line, xy};
use super::{Manner, colour};
use crate::render::figure::{Board, Ground, Point, Square, Stroke};
use crate::render::style::width;
use crate::value::{Bounds, Cell, Isometry};

const SQUARE: f64 = 32.0;
/// The longest side of a plantation.
const FIELD: f64 = 440.0;
/// Room round the board for its coordinates and axes.
const MARGIN: f64 = 18.0;
/// On a longer side there is no room for every coordinate, nor for a plantation's grid.
const LONGEST_RULED: i64 = 64;
const DARK_SQUARE: &str = "#e6e3dc";
const FAINT: &str = "#6b6b6b";
const RULING: &str = "#b4b4b4";
const LINES: [&str; 4] = [INK, "#b5342a", "#2463a8", "#2d7d3a"];
const TOKENS: [(&str, &str); 4] = [("●", INK), ("○", "#fff"), ("■", INK), ("□", "#fff")];

pub fn token(index: usize) -> &'static str {
    TOKENS[index % TOKENS.len()].0
}

pub fn panel(board: &Board, manner: Manner) -> Option<Panel> {
    let bounds = board.bounds()?;
    let longest = bounds.extent(0).max(bounds.extent(1)) as f64;
    let unit = if board.ground == Ground::Lattice { SQUARE.min(FIELD / longest) } else { SQUARE };
    let [across, down] = [0, 1].map(|axis| bounds.extent(axis) as f64 * unit + 2.0 * MARGIN);
    let mut painter = Painter { board, bounds, unit, panel: Panel::new(across, down) };
    match board.ground {
        Ground::Lattice => painter.lattice(),
        _ => painter.squares(manner),
    }
    painter.coordinates();
    painter.rows();
    painter.edges();
    if manner == Manner::Drawn {
        painter.symmetries();
        painter.traces();
    }
    painter.marks(manner);
    Some(painter.panel)
}

struct Painter<'a> {
    board: &'a Board,
    bounds: Bounds,
    unit: f64,
    panel: Panel,
}

impl Painter<'_> {
    /// Where a point of the board is on the page. A cell's middle has its coordinates.
    fn at(&self, x: f64, y: f64) -> Point {
        let (left, top) = (self.bounds.low[0] as f64, self.bounds.high[1] as f64);
        (MARGIN + (x - left + 0.5) * self.unit, MARGIN + (top - y + 0.5) * self.unit)
    }

    fn middle(&self, cell: Cell) -> Point {
        self.at(cell.x.into(), cell.y.into())
    }

    fn is_small(&self) -> bool {
        self.bounds.extent(0).max(self.bounds.extent(1)) <= LONGEST_RULED
    }

    /// The stretches, each as long as it can be, between two squares that `parts` tells apart.
    fn borders(&self, parts: fn(Option<&Square>, Option<&Square>) -> bool) -> String {
        let mut sides = BTreeSet::new();
        for (cell, square) in &self.board.squares {
            for (dx, dy) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
                let beside = self.board.squares.get(&Cell::flat(cell.x + dx, cell.y + dy));
                if parts(Some(square), beside) {
                    sides.insert(if dy == 0 {
                        (true, cell.x + dx.max(0), cell.y)
                    } else {
                        (false, cell.y + dy.max(0), cell.x)
                    });
                }
            }
        }
        self.runs(sides, -0.5)
    }

    /// Joins unit steps, each upright or not, at some distance across and along, into lines.
    fn runs(&self, steps: BTreeSet<(bool, i32, i32)>, shift: f64) -> String {
        let steps =
            steps.into_iter().map(|(upright, across, along)| ((upright, across), along, along + 1));
        let runs = steps.coalesce(|a, b| {
            if (a.0, a.2) == (b.0, b.1) { Ok((a.0, a.1, b.2)) } else { Err((a, b)) }
        });
        let lines = runs.map(|((upright, across), first, last)| {
            let [across, first, last] = [across, first, last].map(|at| f64::from(at) + shift);
            let end = |along| if upright { self.at(across, along) } else { self.at(along, across) };
            line(end(first), end(last))
        });
        lines.collect()
    }

    fn squares(&mut self, manner: Manner) {
        let lines_show_colour = manner == Manner::Drawn && !self.board.traces.is_empty();
        let mut fills: BTreeMap<String, String> = BTreeMap::new();
        for (cell, square) in &self.board.squares {
            let is_dark = self.board.ground == Ground::Chequered && (cell.x + cell.y) % 2 == 0;
            let paint = square.paint.filter(|_| !lines_show_colour).map(colour);
            if let Some(fill) = paint.or(is_dark.then(|| DARK_SQUARE.to_owned())) {
                let corner = xy(self.at(f64::from(cell.x) - 0.5, f64::from(cell.y) + 0.5));
                *fills.entry(fill).or_default() +=
                    &format!("M{corner}h{SQUARE}v{SQUARE}h-{SQUARE}z");
            }
        }
        fills.iter().for_each(|(fill, path)| self.panel.fill(path, fill));
        let is_tiled = self.board.squares.values().any(|square| square.tile.is_some());
        let ruling = self.borders(|_, other| other.is_some());
        let (ink, weight) = if is_tiled { ("#8c8c8c", 0.3) } else { (RULING, 0.6) };
        self.panel.stroke(&ruling, ink, weight);
        let outline = self
            .borders(|own, other| own.map(|square| square.tile) != other.map(|square| square.tile));
        self.panel.stroke(&outline, INK, if is_tiled { 2.0 } else { 1.4 });
    }

    fn lattice(&mut self) {
        let has = |x, y| self.board.squares.contains_key(&Cell::flat(x, y));
        let mut steps = BTreeSet::new();
        for &Cell { x, y, .. } in self.board.squares.keys() {
            if has(x, y + 1) && (self.is_small() || !has(x - 1, y) || !has(x + 1, y)) {
                steps.insert((true, x, y));
            }
            if has(x + 1, y) && (self.is_small() || !has(x, y - 1) || !has(x, y + 1)) {
                steps.insert((false, y, x));
            }
        }
        let grid = self.runs(steps, 0.0);
        self.panel.stroke(&grid, "#c8c8c8", 0.5);
    }

    fn coordinates(&mut self) {
        let Bounds { low, high, .. } = self.bounds;
        if self.board.ground == Ground::Table {
            return;
        }
        let crowded = !self.is_small() || self.unit < 16.0;
        let named = |axis: usize| {
            if crowded { vec![low[axis], high[axis]] } else { (low[axis]..=high[axis]).collect() }
        };
        let (left, foot) = (MARGIN - 9.0, self.panel.height - MARGIN + 10.0);
        for file in named(0) {
            let name = if self.board.ground == Ground::Lattice {
                file.to_string()
            } else {
                Board::file_name(&self.bounds, file)
            };
            self.panel.label((self.at(file as f64, 0.0).0, foot), 10.0, FAINT, &name);
        }
        for rank in named(1) {
            self.panel.label((left, self.at(0.0, rank as f64).1), 10.0, FAINT, &rank.to_string());
        }
    }

    /// The rows of a plantation, each drawn a little past its last trees.
    fn rows(&mut self) {
        let rows = self.board.rows.iter().map(|&(first, last)| {
            let (from, to) = (self.middle(first), self.middle(last));
            let beyond = 11.0 / distance(from, to).max(1e-9);
            line(between(from, to, -beyond), between(from, to, 1.0 + beyond))
        });
        let rows: String = rows.collect();
        self.panel.stroke(&rows, INK, 1.1);
    }

    /// A move round a torus leaves by one edge of the board, and comes back by another.
    fn path_of(&self, stroke: &Stroke) -> String {
        if !stroke.wraps() {
            return line(self.middle(stroke.from), self.middle(stroke.to));
        }
        let stub = |cell: Cell, sense: f64| {
            let (start, way) = (cell.coordinates(), stroke.vector.map(|part| sense * part as f64));
            let room = |axis: usize| {
                let edge =
                    if way[axis] > 0.0 { self.bounds.high[axis] } else { self.bounds.low[axis] };
                ((edge - start[axis]).abs() as f64 + 0.7) / way[axis].abs()
            };
            let share = room(0).min(room(1)).min(1.0);
            let end = self.at(start[0] as f64 + share * way[0], start[1] as f64 + share * way[1]);
            line(self.middle(cell), end)
        };
        stub(stroke.from, 1.0) + &stub(stroke.to, -1.0)
    }

    fn edges(&mut self) {
        let strokes = &self.board.strokes;
        let path: String = strokes.iter().map(|stroke| self.path_of(stroke)).collect();
        let weight = if strokes.len() > self.board.squares.len() { 0.9 } else { 2.0 };
        self.panel.stroke(&path, INK, weight);
        for cell in strokes.iter().flat_map(|stroke| [stroke.from, stroke.to]).unique() {
            self.panel.disc(self.middle(cell), 2.8, INK, 0.0);
        }
    }

    /// An open route starts at a ring and ends at a large dot.
    fn traces(&mut self) {
        for (trace, colour) in self.board.traces.iter().zip(LINES.iter().cycle()) {
            let path: String = trace.strokes.iter().map(|stroke| self.path_of(stroke)).collect();
            self.panel.stroke(&path, colour, 1.7);
            for &stop in &trace.stops {
                self.panel.disc(self.middle(stop), 2.3, colour, 0.0);
            }
            if let (false, Some(&start), Some(&end)) =
                (trace.closed, trace.stops.first(), trace.stops.last())
            {
                self.panel.disc(self.middle(end), 4.8, colour, 0.0);
                self.panel.disc(self.middle(start), 4.4, "#fff", 1.6);
            }
        }
    }

    /// The axis of each mirror that keeps both the board and its routes.
    fn symmetries(&mut self) {
        const MIRRORS: [(Isometry, Point); 4] = [
            (Isometry::LEFT_RIGHT, (0.0, 1.0)),
            (Isometry::TOP_BOTTOM, (1.0, 0.0)),
            (Isometry::DIAGONAL, (1.0, -1.0)),
            (Isometry::ANTIDIAGONAL, (1.0, 1.0)),
        ];
        let strokes = self.board.traces.iter().flat_map(|trace| &trace.strokes);
        let lines: BTreeSet<_> = strokes
            .flat_map(|stroke| [(stroke.from, stroke.to), (stroke.to, stroke.from)])
            .collect();
        let (centre, reach) = ((self.panel.width / 2.0, self.panel.height / 2.0), MARGIN - 7.0);
        for (mirror, (dx, dy)) in MIRRORS {
            let Some(mirror) = mirror.about(&self.bounds).filter(|_| !lines.is_empty()) else {
                continue;
            };
            let image = |cell: &Cell| mirror.cell(*cell).ok();
            let squares = &self.board.squares;
            let keeps_square = |cell| image(cell).is_some_and(|image| squares.contains_key(&image));
            let keeps_line =
                |(a, b): &_| image(a).zip(image(b)).is_some_and(|it| lines.contains(&it));
            if squares.keys().all(keeps_square) && lines.iter().all(keeps_line) {
                let end = (centre.0 + dx * (centre.0 - reach), centre.1 + dy * (centre.1 - reach));
                self.panel.axis(&line(between(centre, end, -1.0), end));
            }
        }
    }

    fn marks(&mut self, manner: Manner) {
        let traced: BTreeSet<&Cell> =
            self.board.traces.iter().flat_map(|trace| &trace.stops).collect();
        let labels = self.board.squares.iter().filter_map(|(&cell, square)| {
            let is_shown = manner == Manner::Numbered || !traced.contains(&cell);
            Some((cell, square.label.as_ref().filter(|_| is_shown && square.tile.is_none())?))
        });
        let labels = labels.collect_vec();
        let longest = labels.iter().map(|(_, text)| width(text)).max().unwrap_or(1);
        let size = (0.86 * SQUARE / ADVANCE / longest as f64).min(15.0);
        for (cell, text) in labels {
            self.panel.label(self.middle(cell), size, INK, text);
        }
        let radius = if self.board.ground == Ground::Lattice { 4.6 } else { 9.5 };
        let mut lettered = BTreeSet::new();
        for (&cell, square) in &self.board.squares {
            let (x, y) = self.middle(cell);
            if let (Some(tile), Some(letter)) = (square.tile, &square.label)
                && lettered.insert(tile)
            {
                self.panel.label((x, y), 12.0, INK, letter);
            }
            match square.token.map(|index| TOKENS[index % TOKENS.len()]) {
                Some(("●" | "○", fill)) => self.panel.disc((x, y), radius, fill, 1.3),
                Some((_, fill)) => {
                    let (half, side) = (0.85 * radius, Px(1.7 * radius));
                    let square = format!("M{}h{side}v{side}h-{side}z", xy((x - half, y - half)));
                    self.panel.fill(&square, fill);
                    self.panel.stroke(&square, INK, 1.3);
                }
                None => {}
            }
        }
    }
}
