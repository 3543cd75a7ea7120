//! The Grow spaces: one route, built move by move from one end.
//!
//! A solution reads as its first node and then its hops.

mod bitboard;
mod colour_bound;
mod edge_first;
mod grower;
mod junctions;
mod orbits;
mod reachability;
mod side_constraints;

use std::sync::Arc;

use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::route::model::RouteModel;
use crate::search::walker::{Pause, Slice};
use crate::search::{NO_FLOOR, Score, Space, Step, Tree, tree};
pub use bitboard::suits as suits_bitboard;
use edge_first::EdgeFirst;
use grower::Grower;
use junctions::Junctions;
pub use orbits::{Orbits, Symmetry};

/// Which move to try first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Any will do, as the whole tree is searched.
    Natural,
    /// For a long route: to the node with the fewest ways on.
    FewestExits,
    /// For a short one: the move that serves most demands, and then comes nearest to an end.
    Nearest,
}

pub struct Growth {
    /// It may be blockable and turned round only if it suits a bitboard.
    pub model: Arc<RouteModel>,
    pub orbits: Orbits,
    pub order: Order,
    /// A place for each node under which the moves are few different shifts. Empty if none is known.
    pub places: Vec<usize>,
}

pub struct Grown {
    pub search: Box<dyn Tree>,
    pub method: &'static str,
    /// Whether it decides the drawing before it grows the route.
    pub is_edge_first: bool,
}

pub fn grow(growth: &Growth, token: &StopToken) -> Outcome<Grown> {
    if suits_bitboard(&growth.model) {
        let method = "The path is grown on a bitboard, bounded by the free nodes of each colour that it can go through.";
        return Ok(Grown { search: bitboard::space(growth, token)?, method, is_edge_first: false });
    }
    let grower = Grower::new(growth, token)?;
    Ok(match Junctions::of(&growth.model) {
        Some(junctions) => Grown {
            search: tree(EdgeFirst::new(junctions, grower)),
            method: "The single steps that the trail draws are decided first, and it is then grown along them.",
            is_edge_first: true,
        },
        None => Grown {
            search: tree(grower),
            method: "The route is grown move by move, bounded by what it can still reach and what it must still visit.",
            is_edge_first: false,
        },
    })
}

/// A best solution that scores at least `lowest`, sought on this thread under a floor that falls from the ceiling.
pub fn best(tree: &dyn Tree, lowest: Score, token: &StopToken) -> Outcome<Option<Vec<i64>>> {
    let mut walker = tree.walker();
    let (mut floor, mut fall, mut best) = (walker.ceiling().unwrap_or(lowest).max(lowest), 1, None);
    loop {
        walker.go_to(&[], false, NO_FLOOR);
        let mut slice = Slice { floor, adding: false, is_shown: false, nodes_left: 0, weights: 0 };
        loop {
            token.check()?;
            slice.nodes_left = 1000;
            match walker.walk(&mut slice) {
                Pause::AtSolution => {
                    walker.read(best.insert(Vec::new()));
                    slice.floor = walker.score() + 1;
                }
                Pause::OutOfNodes => {}
                Pause::Finished => break,
            }
        }
        if best.is_some() || floor == lowest {
            return Ok(best);
        }
        (floor, fall) = (floor.saturating_sub(fall).max(lowest), fall + fall / 4 + 1);
    }
}

/// The best that any start promises. `None` if no start leads to a solution.
fn ceiling_of<S: Space>(space: &mut S, promise: impl Fn(&S) -> Score) -> Option<Score> {
    let starts = space.choices();
    let promised = |start| {
        (space.enter(start, NO_FLOOR) != Step::Dead).then(|| {
            let best = promise(space);
            space.leave();
            best
        })
    };
    starts.filter_map(promised).max()
}

/// Breaks ties: not at all under seed 0.
#[inline(always)]
fn scrambled(seed: u64, choice: u64) -> u64 {
    if seed == 0 { 0 } else { fastrand::Rng::with_seed(seed << 32 ^ choice).u64(..) }
}

/// Enough for a few descents to the full depth.
fn restart_nodes(model: &RouteModel, attempt: u64) -> Option<u64> {
    (attempt < 24).then(|| (300 + 4 * model.node_count as u64) << (attempt / 3))
}
