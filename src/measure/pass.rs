//! One pass over the domain, which halves each box while it leaves too much in doubt.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use super::evaluation::{IntervalEvaluator, Side};
use super::share;
use super::tape::Tape;
use crate::base::{Stop, StopToken};
use crate::search::ThreadPool;

/// The most halvings that a box may come from.
pub const DEEPEST: u32 = 78;
/// The whole domain, in the units of a `Tally`.
pub const DOMAIN: u128 = 1 << (DEEPEST + share::BITS);
/// A double holds the ends of a side exactly down to this.
const LEAST_RADIUS: f64 = 1.0 / (1_u64 << 50) as f64;
/// With so many boxes waiting, the other threads are called.
const TASKS: usize = 4096;

/// The volumes are whole numbers, so their sum does not depend on its order.
#[derive(Clone, Copy, Default, derive_more::Add)]
pub struct Tally {
    pub least: u128,
    pub most: u128,
    pub boxes: u64,
}

/// Halves the boxes in which more than `2^-fineness` of the domain is in doubt.
pub fn pass(tape: &Tape, fineness: u32, pool: &ThreadPool) -> Result<Tally, Stop> {
    let halver = || Halver {
        evaluation: IntervalEvaluator::new(tape),
        tolerance: DOMAIN >> fineness,
        tally: Tally::default(),
        token: &pool.token,
    };
    let (mut first, whole) = (halver(), vec![Side { middle: 0.5, radius: 0.5 }; tape.axes.len()]);
    let mut waiting = VecDeque::from([(whole, 0)]);
    while waiting.len() < TASKS {
        let Some((mut sides, depth)) = waiting.pop_front() else { return Ok(first.tally) };
        if let Some(axis) = first.settle(&sides, depth)? {
            for half in halves(sides[axis]) {
                sides[axis] = half;
                waiting.push_back((sides.clone(), depth + 1));
            }
        }
    }
    let shared = Mutex::new((waiting, Ok(first.tally)));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.pop_front();
    let work = || {
        let mut halver = halver();
        let ended = std::iter::from_fn(next).try_for_each(|(mut sides, depth)| {
            let before = halver.tally.boxes;
            halver.descend(&mut sides, depth)?;
            pool.token.report(|progress| progress.nodes += halver.tally.boxes - before);
            Ok(())
        });
        let (total, part) = (&mut lock().1, halver.tally);
        *total = ended.and(*total).map(|total| total + part);
    };
    pool.together(work, work);
    lock().1
}

fn halves(Side { middle, radius }: Side) -> [Side; 2] {
    let radius = radius / 2.0;
    [middle - radius, middle + radius].map(|middle| Side { middle, radius })
}

struct Halver<'a> {
    evaluation: IntervalEvaluator<'a>,
    tolerance: u128,
    tally: Tally,
    token: &'a StopToken,
}

impl Halver<'_> {
    /// Adds the box to the tally, or else gives the axis along which to halve it.
    fn settle(&mut self, sides: &[Side], depth: u32) -> Result<Option<usize>, Stop> {
        self.token.check()?;
        self.tally.boxes += 1;
        let (share, axes) = self.evaluation.read(sides);
        let [least, most] =
            [share.least, share.most].map(|part| u128::from(part) << (DEEPEST - depth));
        if most - least > self.tolerance && depth < DEEPEST {
            let helpful = sides.iter().positions(|side| side.radius > LEAST_RADIUS);
            let helpful = helpful.filter(|axis| axes >> axis & 1 == 1);
            if let Some(axis) = helpful.max_by(|&a, &b| sides[a].radius.total_cmp(&sides[b].radius))
            {
                return Ok(Some(axis));
            }
        }
        self.tally.least += least;
        self.tally.most += most;
        Ok(None)
    }

    fn descend(&mut self, sides: &mut [Side], depth: u32) -> Result<(), Stop> {
        let Some(axis) = self.settle(sides, depth)? else { return Ok(()) };
        let whole = sides[axis];
        for half in halves(whole) {
            sides[axis] = half;
            self.descend(sides, depth + 1)?;
        }
        sides[axis] = whole;
        Ok(())
    }
}
