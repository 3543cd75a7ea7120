//! The search. Each row gets a price, found by subgradient steps; each decision then takes its most profitable column.
//!
//! Any prices give a true bound, so they are found in floating point, and only the last sum needs a margin.

use std::sync::Arc;

use itertools::Itertools;

use super::program::Program;
use crate::search::{Choice, NO_FLOOR, Score, Space, Step};

/// The steps of the ascent at the root and below it, and how many in a row may fail before they are halved.
const AT_ROOT: (usize, usize) = (1000, 25);
const BELOW: (usize, usize) = (50, 6);
/// The weight of the latest choice of columns in their running mean.
const RECENCY: f64 = 0.1;
/// Far more than the rounding of a sum, as a part of the size of its terms.
const MARGIN: f64 = 1e-9;

#[derive(Clone, Default)]
struct Level {
    prices: Vec<f64>,
    /// The length of the trail before it.
    mark: usize,
    /// Twice a column to take it, or one more to drop it.
    first: Choice,
    ceiling: Score,
}

#[derive(Clone)]
pub struct Relaxation {
    program: Arc<Program>,
    is_live: Vec<bool>,
    trail: Vec<usize>,
    levels: Vec<Level>,
    effort: u64,
}

/// What is left to decide at a node, over the rows that can still be broken.
#[derive(Default)]
struct Core {
    /// Each column, its profit, and where its loads end; and where each decision's columns end.
    columns: Vec<(usize, f64, usize)>,
    ends: Vec<usize>,
    loads: Vec<(usize, f64)>,
    /// Each row, and its limit less what is decided.
    rows: Vec<(usize, f64)>,
    /// One over the square of the size of each row's loads, so that large rows don't rule the steps.
    scales: Vec<f64>,
    profit: i64,
}

impl Core {
    fn loads(&self, place: usize) -> &[(usize, f64)] {
        &self.loads
            [place.checked_sub(1).map_or(0, |before| self.columns[before].2)..self.columns[place].2]
    }

    /// The bound at these prices. Fills in each column's reduced profit, and each decision's best column.
    fn bound(&self, prices: &[f64], reduced: &mut [f64], best: &mut [usize]) -> f64 {
        let mut bound = self.profit as f64
            + self.rows.iter().zip(prices).map(|(row, price)| row.1 * price).sum::<f64>();
        let (mut place, mut load) = (0, 0);
        for (&end, best) in self.ends.iter().zip(best) {
            *best = place;
            while place < end {
                let (_, profit, last) = self.columns[place];
                reduced[place] = self.loads[load..last]
                    .iter()
                    .fold(profit, |left, &(row, load)| left - load * prices[row]);
                *best = if reduced[place] > reduced[*best] { place } else { *best };
                (place, load) = (place + 1, last);
            }
            bound += reduced[*best];
        }
        bound
    }

    fn margin(&self, prices: &[f64]) -> f64 {
        let priced = self.loads.iter().map(|&(row, load)| (load * prices[row]).abs());
        let limits = self.rows.iter().zip(prices).map(|(row, price)| (row.1 * price).abs());
        let size: f64 = priced.chain(limits).chain(self.columns.iter().map(|it| it.1.abs())).sum();
        MARGIN * (1.0 + size + (self.profit as f64).abs())
    }
}

impl Relaxation {
    pub fn new(program: Program) -> Relaxation {
        let is_live = vec![true; program.columns.len()];
        Relaxation {
            program: program.into(),
            is_live,
            trail: Vec::new(),
            levels: Vec::new(),
            effort: 0,
        }
    }

    fn drop_column(&mut self, column: usize) {
        if std::mem::take(&mut self.is_live[column]) {
            self.trail.push(column);
        }
    }

    /// Drops the columns that some row has no room for. None if a decision has none left, or a row is broken.
    fn core(&mut self) -> Option<Core> {
        let program = self.program.clone();
        let count = program.limits.len();
        loop {
            // For each row: its limit less what is decided, and less the least and the most that the rest can add.
            let (mut left, mut least, mut most) =
                (program.limits.clone(), vec![0; count], vec![0; count]);
            let (mut open, mut spans, mut profit) = (Vec::new(), Vec::new(), program.constant);
            let mut seen = vec![(0, 0, 0); count];
            for group in &program.groups {
                let live = group.clone().filter(|&column| self.is_live[column]);
                let (first, size) = (live.clone().next()?, live.clone().count());
                if size == 1 {
                    profit += program.columns[first].profit;
                    program.columns[first].loads.iter().for_each(|&(row, load)| left[row] -= load);
                    continue;
                }
                let loads = live.flat_map(|column| &program.columns[column].loads);
                for &(row, load) in loads.clone() {
                    let (times, low, high) = seen[row];
                    seen[row] = if times == 0 {
                        (1, load, load)
                    } else {
                        (times + 1, load.min(low), load.max(high))
                    };
                }
                let from = spans.len();
                for &(row, _) in loads {
                    if let (times @ 1.., low, high) = std::mem::take(&mut seen[row]) {
                        let (low, high) =
                            if times < size { (low.min(0), high.max(0)) } else { (low, high) };
                        (least[row], most[row]) = (least[row] + low, most[row] + high);
                        spans.push((row, low, high));
                    }
                }
                open.push((group.clone(), from..spans.len()));
            }
            self.effort += 10 * (program.columns.len() + count + 2 * spans.len()) as u64;
            (0..count).all(|row| least[row] <= left[row]).then_some(())?;
            let mark = self.trail.len();
            for (group, own) in &open {
                for &(row, low, _) in spans[own.clone()]
                    .iter()
                    .filter(|&&(row, low, high)| high - low > left[row] - least[row])
                {
                    for column in group.clone() {
                        let load = program.columns[column]
                            .loads
                            .iter()
                            .find(|it| it.0 == row)
                            .map_or(0, |it| it.1);
                        if load - low > left[row] - least[row] {
                            self.drop_column(column);
                        }
                    }
                }
            }
            if self.trail.len() == mark {
                let rows = (0..count)
                    .filter(|&row| most[row] > left[row])
                    .map(|row| (row, left[row] as f64))
                    .collect();
                return Some(self.packed(open.into_iter().map(|it| it.0), rows, profit));
            }
        }
    }

    fn packed(
        &self,
        open: impl Iterator<Item = std::ops::Range<usize>>,
        rows: Vec<(usize, f64)>,
        profit: i64,
    ) -> Core {
        let mut places = vec![None; self.program.limits.len()];
        rows.iter().enumerate().for_each(|(place, row)| places[row.0] = Some(place));
        let mut core = Core { scales: vec![1.0; rows.len()], rows, profit, ..Core::default() };
        for group in open {
            for number in group.filter(|&column| self.is_live[column]) {
                let column = &self.program.columns[number];
                core.loads.extend(
                    column
                        .loads
                        .iter()
                        .filter_map(|&(row, load)| Some((places[row]?, load as f64))),
                );
                core.columns.push((number, column.profit as f64, core.loads.len()));
            }
            core.ends.push(core.columns.len());
        }
        core.loads
            .iter()
            .for_each(|&(row, load)| core.scales[row] = core.scales[row].min(1.0 / (load * load)));
        core
    }

    /// Bounds the last level, drops what can't reach the floor, and chooses its branch.
    fn judge(&mut self, floor: Score, (steps, patience): (usize, usize)) -> Option<Step> {
        let core = self.core()?;
        let level = self.levels.last_mut()?;
        if core.ends.is_empty() {
            level.ceiling = core.profit;
            return (core.profit >= floor).then_some(Step::Solved);
        }
        let mut prices = core.rows.iter().map(|row| level.prices[row.0]).collect_vec();
        let (mut reduced, mut best) = (vec![0.0; core.columns.len()], vec![0; core.ends.len()]);
        let (mut mean, mut slopes) = (reduced.clone(), vec![0.0; prices.len()]);
        let (mut lowest, mut kept, mut stride, mut failures) =
            (f64::INFINITY, prices.clone(), 1.0, 0);
        for _ in 0..steps {
            let bound = core.bound(&prices, &mut reduced, &mut best);
            self.effort += 2 * (core.loads.len() + core.columns.len()) as u64;
            failures = if bound < lowest { 0 } else { failures + 1 };
            if bound < lowest {
                lowest = bound;
                kept.clone_from(&prices);
            } else if failures % patience == 0 {
                stride /= 2.0;
            }
            mean.iter_mut().for_each(|mean| *mean *= 1.0 - RECENCY);
            // Each step keeps some of the last one's direction, which damps the zigzag.
            slopes
                .iter_mut()
                .zip(&core.rows)
                .for_each(|(slope, row)| *slope = 0.7 * *slope - row.1);
            for &place in &best {
                mean[place] += RECENCY;
                core.loads(place).iter().for_each(|&(row, load)| slopes[row] += load);
            }
            slopes
                .iter_mut()
                .zip(&prices)
                .filter(|(slope, price)| **slope < 0.0 && **price == 0.0)
                .for_each(|it| *it.0 = 0.0);
            let norm: f64 =
                slopes.iter().zip(&core.scales).map(|(slope, scale)| slope * slope * scale).sum();
            if lowest < floor as f64 - 0.01 || norm == 0.0 {
                break;
            }
            let target = if floor > NO_FLOOR {
                floor as f64 - 1.0
            } else {
                lowest - 0.05 * lowest.abs() - 1.0
            };
            let length = stride * (bound - target) / norm;
            for ((price, slope), scale) in prices.iter_mut().zip(&slopes).zip(&core.scales) {
                *price = (*price + length * slope * scale).clamp(0.0, 1e15);
            }
        }
        let bound = core.bound(&kept, &mut reduced, &mut best) + core.margin(&kept);
        core.rows.iter().zip(&kept).for_each(|(row, &price)| level.prices[row.0] = price);
        level.ceiling = bound.floor().clamp(NO_FLOOR as f64, -NO_FLOOR as f64) as Score;
        (level.ceiling >= floor).then_some(())?;
        let (mark, mut choice) = (self.trail.len(), None);
        for ((start, end), best) in
            [0].into_iter().chain(core.ends.iter().copied()).tuple_windows().zip(best)
        {
            let is_dear = |place: usize| bound - (reduced[best] - reduced[place]) < floor as f64;
            (start..end)
                .filter(|&place| is_dear(place))
                .for_each(|place| self.drop_column(core.columns[place].0));
            let likeliest = (start..end)
                .filter(|&place| !is_dear(place))
                .max_by(|&a, &b| mean[a].total_cmp(&mean[b]))
                .unwrap_or(best);
            // The decision that is most in doubt, and moves the priced rows most.
            let weight = |place: usize| {
                core.loads(place).iter().map(|&(row, load)| (load * kept[row]).abs()).sum::<f64>()
            };
            let doubt = (1.0 - mean[likeliest]) * (start..end).map(weight).fold(1e-6, f64::max);
            if (start..end).filter(|&place| !is_dear(place)).count() > 1
                && choice.is_none_or(|(most, _)| doubt > most)
            {
                choice = Some((doubt, core.columns[likeliest].0));
            }
        }
        match choice {
            Some((_, column)) => self.levels.last_mut()?.first = 2 * column as Choice,
            None if self.trail.len() > mark => return self.judge(floor, BELOW),
            None => return None,
        }
        Some(Step::Open)
    }
}

impl Space for Relaxation {
    type Choices = std::ops::Range<Choice>;

    const STEADY: bool = false;

    fn start(&mut self) -> Step {
        self.levels
            .push(Level { prices: vec![0.0; self.program.limits.len()], ..Level::default() });
        self.judge(NO_FLOOR, AT_ROOT).unwrap_or(Step::Dead)
    }

    fn choices(&mut self) -> Self::Choices {
        self.levels.last().map_or(0..0, |level| level.first..level.first + 2)
    }

    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        let above = self.levels.last().cloned().unwrap_or_default();
        if above.ceiling < floor {
            return Step::Dead;
        }
        self.levels.push(Level { mark: self.trail.len(), ..above });
        let (column, is_taken) = (choice as usize / 2, choice.is_multiple_of(2));
        for other in self.program.groups[self.program.columns[column].decision].clone() {
            if (other == column) != is_taken {
                self.drop_column(other);
            }
        }
        self.judge(floor, BELOW).unwrap_or_else(|| {
            self.leave();
            Step::Dead
        })
    }

    fn leave(&mut self) {
        let mark = self.levels.pop().map_or(0, |level| level.mark);
        self.trail.drain(mark..).for_each(|column| self.is_live[column] = true);
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend(
            self.program.columns.iter().zip(&self.is_live).filter(|it| *it.1).map(|it| it.0.value),
        );
    }

    fn score(&self) -> Score {
        self.levels.last().map_or(0, |level| level.ceiling)
    }

    fn ceiling(&self) -> Option<Score> {
        self.levels.first().map(|level| level.ceiling)
    }

    fn effort(&self, _: u64) -> u64 {
        self.effort
    }
}
