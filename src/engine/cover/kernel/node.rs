//! One node of the search: what an added option rules out, and how to go on.

use super::branch::Branch;
use super::connections::Flood;
use super::tables::{Goal, Order, Tables};
use crate::engine::cover::model::OptionId;
use crate::engine::cover::model::bits::Words;
use crate::search::Score;

/// Space that the bounds work in.
#[derive(Clone, Default)]
pub struct Scratch {
    pub options: [Vec<u64>; 2],
    pub demands: Vec<u64>,
    pub prices: Vec<(i64, OptionId)>,
    pub flood: Flood,
}

pub struct Node<'a, const W: usize> {
    pub tables: &'a Tables<W>,
    /// The options that may still be added.
    pub live: &'a mut [u64],
    /// The demands that are not yet met.
    pub open: &'a mut [u64],
    pub chosen: &'a [u64],
    pub taken: &'a [OptionId],
    pub scratch: &'a mut Scratch,
}

/// The least and the most options that may still be added.
#[derive(Clone, Copy)]
pub struct Window {
    pub need: usize,
    pub room: usize,
}

impl<const W: usize> Node<'_, W> {
    /// Draws the consequences of the last option taken, apart from its row of conflicts.
    #[inline(always)]
    pub fn absorb(&mut self, option: OptionId) {
        let tables = self.tables;
        tables.settles.remove(option as usize, self.open);
        if let Some(thirds) = &tables.model.thirds {
            let first = option as usize * tables.model.options;
            for &other in self.taken {
                self.live.subtract(thirds.row_of_width(first + other as usize, tables.words()));
            }
        }
        for &cover in &tables.counted[option as usize] {
            let (low, high) = tables.bounds[cover as usize];
            let have = tables.members.count(cover as usize, self.chosen);
            if have == high {
                tables.members.remove(cover as usize, self.live);
            }
            if have == low {
                self.open.remove(cover);
            }
        }
    }

    /// Whether the chosen options are a solution, and how to look for larger ones.
    #[inline(always)]
    pub fn judge(&mut self, score: Score, floor: Score) -> (bool, Branch) {
        let tables = self.tables;
        let demand = self.open.lowest();
        if tables.is_plain {
            return match demand {
                Some(first) => (false, self.demand(first).map_or(Branch::End, Branch::Member)),
                None => (true, self.live.lowest().map_or(Branch::End, |_| Branch::Any)),
            };
        }
        let Some(window) = self.window(floor - score) else { return (false, Branch::End) };
        let solved = demand.is_none()
            && window.need == 0
            && self.sums_hold()
            && self.guards_hold()
            && self.connections_hold();
        let window = Window { need: window.need.max(1), ..window };
        (solved, self.extend(window, floor - score, demand).unwrap_or(Branch::End))
    }

    /// `short` is what the objective has yet to gain.
    #[inline(always)]
    fn window(&self, short: Score) -> Option<Window> {
        let (low, high) = self.tables.model.size;
        let mut need = low.saturating_sub(self.taken.len()) as i64;
        let mut room = high as i64 - self.taken.len() as i64;
        match self.tables.goal {
            Goal::Size(weight) if weight > 0 && short > 0 => {
                need = need.max((short + weight - 1) / weight);
            }
            Goal::Size(weight) if weight < 0 => room = room.min((-short).div_euclid(-weight)),
            _ => {}
        }
        (need <= room).then_some(Window { need: need as usize, room: room as usize })
    }

    #[inline(always)]
    fn extend(&mut self, window: Window, short: Score, demand: Option<u32>) -> Option<Branch> {
        let tables = self.tables;
        if window.room == 0 {
            return None;
        }
        let guarded = self.apply_guards()?;
        let joining = self.apply_connections(window.room)?;
        for (scale, low) in &tables.sums {
            scale.filter(self.live, low - scale.total(self.taken), window)?;
        }
        if let Goal::Weighted(scale) = &tables.goal {
            scale.filter(self.live, short, window)?;
        }
        let live = self.live.size();
        if live < window.need {
            return None;
        }
        let packed = self.pack(window, short)?;
        if let (Some(forced @ Branch::Only(_)), _) | (_, Some(forced @ Branch::Only(_))) =
            (guarded, joining)
        {
            return Some(forced);
        }
        let Some(first) = demand else {
            return Some(guarded.or(joining).or(packed).unwrap_or_else(|| self.free_branch()));
        };
        let thrifty = self.bound_cost(window.room, live, short)?;
        let demand = self.demand(first)?;
        let spare = |cover: u32| tables.members.count(cover as usize, self.live);
        Some(match guarded {
            Some(branch @ Branch::Member(cover)) if spare(cover) < spare(demand) => branch,
            _ if thrifty => Branch::Either(self.best_buy(demand)),
            _ => Branch::Member(demand),
        })
    }

    /// The open demand to branch on, unless one is seen that can't be met.
    #[inline(always)]
    fn demand(&self, first: u32) -> Option<u32> {
        let tables = self.tables;
        if tables.order == Order::First {
            return tables.leading.meets(first as usize, self.live).then_some(first);
        }
        // The spare options are above the demand's number, so one `min` keeps both.
        let mut best = u64::MAX;
        if tables.wants_ones {
            for demand in self.open.ones() {
                best = best.min(
                    (tables.members.count(demand as usize, self.live) as u64) << 32
                        | u64::from(demand),
                );
            }
            return (best >> 32 > 0).then_some(best as u32);
        }
        for demand in self.open.ones() {
            let mut need = tables.bounds[demand as usize].0;
            if need > 1 {
                need -= tables.members.count(demand as usize, self.chosen);
            }
            let spare = tables.members.count(demand as usize, self.live).checked_sub(need)?;
            best = best.min((spare as u64) << 32 | u64::from(demand));
        }
        Some(best as u32)
    }

    /// With nothing to steer by but weights, the heaviest option decides most.
    #[inline(always)]
    fn free_branch(&self) -> Branch {
        let scale = match (&self.tables.goal, self.tables.sums.first()) {
            (Goal::Weighted(scale), _) | (_, Some((scale, _))) => scale,
            _ => return Branch::Any,
        };
        scale.heaviest(self.live).map_or(Branch::End, Branch::Either)
    }
}
