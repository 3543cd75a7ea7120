//! Grows a path on a graph whose nodes fit in one word.
//!
//! A path that can be blocked is best grown from its end. "It may not pass an earlier stop" then reads
//! "a node that it passes is struck out", so that counting the free nodes is a sharp bound.

mod board;
mod bounds;
mod lengths;
mod places;
mod setup;
mod words;

use std::sync::Arc;

use smallvec::SmallVec;

use super::side_constraints::{Outlook, SideConstraints};
use super::{Orbits, scrambled};
use crate::engine::route::model::{HopId, Item, Node, RouteModel};
use crate::search::{Choice, NO_FLOOR, Score, Space, Step};
use board::{Board, ByPlace, Leap};
use lengths::Lengths;
use places::Places;
pub use setup::{space, suits};
use words::{Counts, LANES, Lanes, Word, spread};

/// The path after one of its moves.
#[derive(Clone, Copy, Default)]
struct Frame<W> {
    /// The nodes that it may still stop on, a closed path's start aside.
    free: W,
    /// The nodes that it may not pass.
    blocking: W,
    /// How many neighbours of each node are free, or are a closed path's start.
    degrees: Counts<W>,
    hop: HopId,
    /// How many symmetries fix the path.
    fixing: u16,
    at: u8,
    length: u8,
}

/// Each choice is the place of a node.
#[derive(Clone)]
struct Bitboard<W> {
    model: Arc<RouteModel>,
    board: Arc<Board<W>>,
    /// By the number of choices made.
    frames: Box<ByPlace<Frame<W>>>,
    depth: u8,
    /// For each length, the lanes of the hops in conflict with none so far.
    live: Vec<Lanes<W>>,
    lengths: Lengths,
    /// Where a path from the start at hand may end, and the fewest moves from each place to one of those.
    ends: W,
    distances: ByPlace<u8>,
    /// A closed path's start.
    home: W,
    /// Whether the ends or the demanded nodes ask anything of the path.
    is_bound: bool,
    floods: bool,
    side: Option<Box<SideConstraints>>,
    reach: Vec<Item>,
    orbits: Orbits,
    /// How many of the first choices follow Warnsdorff's rule: to the node with the fewest exits.
    ordered_moves: u8,
    seed: u64,
    score: Score,
    /// Kept for the last start.
    promise: Score,
    ceiling: Option<Score>,
}

impl<W: Word> Bitboard<W> {
    #[inline(always)]
    fn top(&self) -> &Frame<W> {
        &self.frames[usize::from(self.depth)]
    }

    #[inline(always)]
    fn live_at(&self, length: u8) -> &[Lanes<W>] {
        let blocks = self.board.lanes.len();
        let first = if self.board.compatible.is_empty() { 0 } else { usize::from(length) * blocks };
        &self.live[first..first + blocks]
    }

    fn start_node(&self) -> Node {
        self.board.nodes[usize::from(self.frames[1].at)]
    }

    fn hops(&self) -> impl Iterator<Item = HopId> {
        self.frames[1..=usize::from(self.depth)].iter().skip(1).map(|frame| frame.hop)
    }

    fn starts(&self) -> W {
        self.board.set_of(
            self.model
                .starts
                .ones()
                .map(|node| node as Node)
                .filter(|&node| self.orbits.may_start(node)),
        )
    }

    #[cold]
    fn begin(&mut self, at: usize, floor: Score) -> Step {
        let (board, model) = (&*self.board, &*self.model);
        let (start, bit) = (board.nodes[at], W::bit(at));
        let allowed = board.landings
            & board.set_of(model.nodes().filter(|&node| self.orbits.may_stop(start, node)));
        if board.demanded.meets(!allowed) {
            return Step::Dead;
        }
        let ends = model
            .ends
            .ones()
            .map(|node| node as Node)
            .filter(|&end| !model.banned_couples.contains(&(start, end)));
        self.home = bit & W::all_if(model.is_closed());
        self.ends = if model.is_closed() { bit } else { board.set_of(ends) };
        let mut degrees = Counts::default();
        allowed.members().for_each(|place| degrees.raise(board.around[place]));
        let blocking = self.home | bit & board.stops_block;
        let fixing = self.orbits.fixing_start(start) as u16;
        let frame = Frame {
            free: allowed & !bit,
            blocking,
            degrees,
            hop: 0,
            fixing,
            at: at as u8,
            length: 0,
        };
        self.measure_distances(frame.free);
        // A round of two moves goes through a node that has one neighbour.
        let passages = frame.free & (self.passages(&frame) | W::all_if(self.model.is_closed()));
        let most = self.sharp_bound(&frame, frame.free, passages);
        self.promise = self.lengths.best_up_to(most);
        self.settle(frame, passages, most, floor)
    }

    /// Does the dearer tests on a path that the quick count has let through, and steps onto it if they pass.
    #[inline(always)]
    fn settle(&mut self, mut frame: Frame<W>, passages: W, mut most: u32, floor: Score) -> Step {
        let (need, mut reach) = (self.lengths.need(frame.length), frame.free);
        if most >= need && self.floods {
            (most, reach) = self.flood(&frame, passages, most, need);
        }
        self.score = self.lengths.score(frame.length);
        let mut is_solved = self.may_end(&frame, floor);
        let mut is_open = most >= need;
        if self.side.is_some() && (is_solved || is_open) {
            (is_solved, is_open) = self.consult(
                (frame.at, frame.hop),
                is_solved,
                is_open.then_some((most, reach)),
                floor,
            );
            if is_open {
                self.strike_barred(&mut frame);
            }
        }
        let step = match (is_solved, is_open) {
            (false, false) => return Step::Dead,
            (false, true) => Step::Open,
            (true, false) => Step::Solved,
            (true, true) => Step::SolvedAndOpen,
        };
        if W::bit(frame.at.into()) != self.home {
            frame.degrees.lower(self.board.around[usize::from(frame.at)]);
        }
        self.depth += 1;
        self.frames[usize::from(self.depth)] = frame;
        step
    }

    #[inline(always)]
    fn may_end(&self, frame: &Frame<W>, floor: Score) -> bool {
        self.lengths.score(frame.length) >= floor
            && self.ends.meets(W::bit(frame.at.into()))
            && !self.board.demanded.meets(frame.free)
    }

    /// Whether the path is a solution, and whether it may lead to one. The side constraints keep the move only if either holds.
    fn consult(
        &mut self,
        (at, hop): (u8, HopId),
        may_end: bool,
        onward: Option<(u32, W)>,
        floor: Score,
    ) -> (bool, bool) {
        let Some(side) = &mut self.side else { return (may_end, onward.is_some()) };
        if self.depth == 0 {
            side.begin(self.board.nodes[usize::from(at)]);
        } else if !side.push(hop) {
            return (false, false);
        }
        let score = if may_end { side.finish().filter(|&score| score >= floor) } else { None };
        let promise = onward.and_then(|(most, reach)| {
            self.reach.clear();
            if !self.model.sums.is_empty() {
                self.reach
                    .extend((reach | self.home).members().map(|place| self.board.nodes[place]));
            }
            side.promise(Outlook { most_moves: most as usize, reach: Some(&self.reach) })
                .filter(|&score| score >= floor)
        });
        self.score = score.unwrap_or(NO_FLOOR);
        match promise.max(score) {
            Some(best) => self.promise = best,
            None if self.depth == 0 => side.quit(),
            None => side.pop(),
        }
        (score.is_some(), promise.is_some())
    }

    /// Takes the nodes that the side constraints now bars from the free ones. A demanded one stays, so that the path can't end.
    fn strike_barred(&self, frame: &mut Frame<W>) {
        let Some(side) = self.side.as_ref().filter(|side| side.has_vetoes()) else {
            return;
        };
        for place in (frame.free & !self.board.demanded).members() {
            if side.bars(self.board.nodes[place]) {
                frame.free = frame.free & !W::bit(place);
                frame.degrees.lower(self.board.around[place]);
            }
        }
    }

    #[inline(always)]
    fn apply_conflicts(&mut self, frame: &Frame<W>) {
        let blocks = self.board.lanes.len();
        let (before, after) =
            self.live[(usize::from(frame.length) - 1) * blocks..].split_at_mut(blocks);
        let compatible = &self.board.compatible[frame.hop as usize * blocks..];
        for block in 0..blocks {
            let mut lanes = before[block];
            for lane in 0..LANES {
                lanes[lane] = lanes[lane] & compatible[block][lane];
            }
            after[block] = lanes;
        }
    }

    fn same_edge(&self, one: HopId, other: HopId) -> bool {
        self.model.hops[one as usize].edge == self.model.hops[other as usize].edge
    }
}

impl<W: Word> Space for Bitboard<W> {
    type Choices = Places<W>;
    const STEADY: bool = true;

    fn start(&mut self) -> Step {
        if self.ceiling.is_some() { Step::Open } else { Step::Dead }
    }

    #[inline(always)]
    fn choices(&mut self) -> Places<W> {
        let top = self.top();
        let (places, free) = match usize::from(top.at) {
            _ if self.depth == 0 => (self.starts(), self.board.landings),
            at if self.board.compatible.is_empty() => {
                (self.board.exits[at] & (top.free | self.home), top.free)
            }
            at => (
                spread(W::bit(at), self.live_at(top.length), &self.board.shifts)
                    & (top.free | self.home),
                top.free,
            ),
        };
        if self.depth >= self.ordered_moves {
            return Places::ascending(places);
        }
        let tie_break = |place: usize| u32::from(scrambled(self.seed, place as u64) as u16);
        Places::by_key(places, |place| {
            (self.board.exits[place] & free).count_ones() << 16 | tie_break(place)
        })
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        self.lengths.aim_at(floor);
        if self.depth == 0 {
            return self.begin(choice as usize, floor);
        }
        let (board, top, to) = (&*self.board, self.top(), choice as u8);
        let Leap { over, hop } = board.leaps[usize::from(top.at) * W::BITS + usize::from(to)];
        let (bit, struck) = (W::bit(to.into()), over & top.free & board.passes_strike);
        if over.meets(top.blocking) || struck.meets(board.demanded) {
            return Step::Dead;
        }
        let mut frame = Frame {
            free: top.free & !(bit | struck),
            blocking: top.blocking | bit & board.stops_block | over & board.passes_block,
            hop,
            at: to,
            length: top.length + 1,
            ..*top
        };
        // The first is lowered even if there is none, which is cheaper than a branch that can't be foreseen.
        frame.degrees.lower(board.around[usize::from(struck.trailing_zeros() as u8)]);
        for place in struck.without_first().members() {
            frame.degrees.lower(board.around[place]);
        }
        let (mut passages, need) = (self.passages(&frame), self.lengths.need(frame.length));
        let mut most = self.colour_bound(&frame, passages).passages(board.alternates);
        if most < need && !self.may_end(&frame, floor) {
            return Step::Dead;
        }
        if bit == self.home {
            if frame.length == 2 && self.same_edge(top.hop, hop) {
                return Step::Dead;
            }
            most = 0;
        }
        if frame.fixing > 0 {
            let Some(fixing) = self.orbits.fixing_hop(frame.fixing.into(), hop) else {
                return Step::Dead;
            };
            frame.fixing = fixing as u16;
        }
        if most >= need {
            if !self.board.compatible.is_empty() {
                self.apply_conflicts(&frame);
                passages = self.live_passages(&frame, passages);
            }
            most = self.sharp_bound(&frame, frame.free, passages);
        }
        self.settle(frame, passages, most, floor)
    }

    #[inline(always)]
    fn leave(&mut self) {
        self.depth -= 1;
        match &mut self.side {
            None => {}
            Some(side) if self.depth == 0 => side.quit(),
            Some(side) => side.pop(),
        }
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend([self.start_node()].into_iter().chain(self.hops()).map(i64::from));
    }

    #[inline(always)]
    fn score(&self) -> Score {
        self.score
    }

    #[inline(always)]
    fn weight(&mut self) -> u64 {
        let fixing = self.top().fixing.into();
        self.orbits.plain_weight(fixing).unwrap_or_else(|| {
            self.orbits.weight(
                fixing,
                self.start_node(),
                &self.hops().collect::<SmallVec<[HopId; 128]>>(),
            )
        })
    }

    fn ceiling(&self) -> Option<Score> {
        self.ceiling
    }

    fn effort(&self, nodes: u64) -> u64 {
        40 * nodes
    }

    fn shuffle(&mut self, seed: u64) -> bool {
        self.seed = seed;
        self.ordered_moves > 0
    }

    fn restart_nodes(&self, attempt: u64) -> Option<u64> {
        super::restart_nodes(&self.model, attempt)
    }
}
