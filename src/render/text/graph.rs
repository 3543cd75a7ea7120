//! A graph in characters.

use itertools::Itertools;

use super::columns::table;
use crate::render::figure::{Board, Point, label, layout};
use crate::render::style::{FAINT, PLAIN, STRONG, styled};
use crate::value::{Graph, Value};

const MOST_TO_SKETCH: usize = 24;
const MOST_TO_LIST: usize = 64;

/// Its nodes by name, with its edges dotted in Braille patterns, which give each character 2 by 4 dots.
pub fn summary(graph: &Graph) -> Option<Vec<String>> {
    const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
    let names: Vec<String> = graph.nodes().iter().map(label).collect();
    let longest = names.iter().map(|name| name.chars().count()).max()?;
    if names.len() > MOST_TO_SKETCH || longest > 12 {
        return None;
    }
    let rows = 7 + names.len() / 2 * 2;
    let columns = 2 * rows + longest;
    let dot = |(x, y): Point| {
        let (x, y) = ((x + 1.0) * (rows - 1) as f64, (1.0 - y) * (rows - 1) as f64 / 2.0);
        // The nudge keeps nodes that are level, but for an error of rounding, on one row.
        ((x + 1e-6).round() * 2.0 + 1.0, (y + 1e-6).round() * 4.0 + 2.0)
    };
    let places: Vec<Point> = layout(graph).into_iter().map(dot).collect();
    let mut dots = vec![vec![0; columns]; rows];
    for link in graph.links() {
        let (from, to) =
            (places[link.from.min(link.to) as usize], places[link.from.max(link.to) as usize]);
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs());
        for share in (0..steps as usize).map(|step| step as f64 / steps) {
            let [x, y] =
                [(from.0, to.0), (from.1, to.1)].map(|(a, b)| (a + (b - a) * share) as usize);
            dots[y / 4][x / 2] |= DOTS[y % 4][x % 2];
        }
    }
    let pattern = |&dots: &u32| match char::from_u32(0x2800 + dots) {
        Some(pattern) if dots != 0 => styled(FAINT, pattern),
        _ => " ".to_owned(),
    };
    let mut page: Vec<Vec<String>> =
        dots.iter().map(|row| row.iter().map(pattern).collect()).collect();
    for (name, place) in names.iter().zip(places) {
        for (offset, letter) in name.chars().enumerate() {
            page[place.1 as usize / 4][place.0 as usize / 2 + offset] = styled(STRONG, letter);
        }
    }
    let rows = page.iter().map(|row| row.concat().trim_end().to_owned());
    Some(rows.filter(|row| !row.is_empty()).collect())
}

/// Each node with the far end of each move from it.
pub fn neighbours(graph: &Graph) -> Option<Vec<String>> {
    let rows = graph.node_ids().map(|node| {
        let mut ends = graph.neighbours(node).map(|next| label(graph.node(next)));
        let name = label(graph.node(node));
        vec![styled(STRONG, name), styled(FAINT, "to"), styled(PLAIN, ends.join(" "))]
    });
    (graph.node_count() <= MOST_TO_LIST)
        .then(|| table(rows.collect()).lines().map(str::to_owned).collect())
}

/// For a board whose edges can't be drawn: how many meet at each cell.
pub fn degrees(board: &Board) -> Board {
    let degrees = board.strokes.iter().flat_map(|stroke| [stroke.from, stroke.to]).counts();
    let cells: Vec<_> = board.squares.keys().copied().collect();
    let values: Vec<Value> =
        cells.iter().map(|cell| degrees.get(cell).copied().unwrap_or(0).into()).collect();
    Board::of_entries(&cells, &values)
}
