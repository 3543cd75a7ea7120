//! Upper bounds on what can still be added: by cells, by partitions, and by cliques found on the spot.

use super::branch::Branch;
use super::node::{Node, Window};
use super::tables::{Goal, UNIT};
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Matrix, OptionId};
use crate::search::Score;

/// So few options are found sooner by trying than by bounding.
const FEW: usize = 2;

/// The most that can be gained, and the branch on its smallest part, with the options that this has to spare.
#[derive(Clone, Copy)]
struct Bound {
    most: i64,
    spare: usize,
    branch: Branch,
}

impl Bound {
    const NOTHING: Bound = Bound { most: 0, spare: usize::MAX, branch: Branch::End };

    #[inline(always)]
    fn add(&mut self, gain: i64, spare: usize, branch: Branch) {
        self.most += gain;
        if spare < self.spare {
            (self.spare, self.branch) = (spare, branch);
        }
    }

    /// Keeps the lower of the two. `None` if this one is below the target.
    #[inline(always)]
    fn offer(self, best: &mut Option<Bound>, target: i64) -> Option<()> {
        if best.is_none_or(|best| (self.most, self.spare) < (best.most, best.spare)) {
            *best = Some(self);
        }
        (self.most >= target).then_some(())
    }
}

impl<const W: usize> Node<'_, W> {
    /// `None` if too little fits. Otherwise the branch that tests the tightest bound, if there is one.
    #[inline(always)]
    pub fn pack(&mut self, window: Window, short: Score) -> Option<Option<Branch>> {
        let tables = self.tables;
        let wants_more = matches!(tables.goal, Goal::Size(weight) if weight > 0);
        let by_size = (wants_more || window.need > FEW) && !tables.size_is_implied;
        let by_weight = match &tables.goal {
            Goal::Weighted(scale) if scale.has_gains => Some(&scale.weights[..]),
            _ => None,
        };
        let mut branch = None;
        for (wanted, weights, target) in
            [(by_size, None, window.need as i64), (by_weight.is_some(), by_weight, short)]
        {
            if wanted {
                branch = self.tightest(weights, target)?.map(|bound| bound.branch);
            }
        }
        Some(branch)
    }

    /// With no weights, each option gains 1.
    #[inline(always)]
    fn tightest(&mut self, weights: Option<&[i64]>, target: i64) -> Option<Option<Bound>> {
        let tables = self.tables;
        let mut best = None;
        if !tables.cells.is_empty() {
            self.by_cells(usize::from(weights.is_some())).offer(&mut best, target)?;
        }
        for partition in &tables.partitions {
            self.by_partition(partition, weights).offer(&mut best, target)?;
        }
        if let Some(conflicts) = &tables.model.conflicts
            && tables.cells.is_empty()
        {
            self.by_cliques(conflicts, weights).offer(&mut best, target)?;
        }
        Some(best)
    }

    #[inline(always)]
    fn by_cells(&self, measure: usize) -> Bound {
        let mut bound = Bound::NOTHING;
        for &(cell, shares) in &self.tables.cells {
            let tiles = self.tables.members.count(cell as usize, self.live);
            if tiles > 0 {
                bound.add(shares[measure], tiles - 1, Branch::MemberOrNone(cell));
            }
        }
        Bound { most: bound.most / UNIT, ..bound }
    }

    #[inline(always)]
    fn by_partition(&self, partition: &[u32], weights: Option<&[i64]>) -> Bound {
        let members = &self.tables.members;
        let mut bound = Bound::NOTHING;
        for &cover in partition {
            let live = members.count(cover as usize, self.live);
            if live == 0 {
                continue;
            }
            let high = self.tables.bounds[cover as usize].1;
            let have = if high > 1 { members.count(cover as usize, self.chosen) } else { 0 };
            let fit = live.min(high - have);
            let mut heaviest = i64::from(weights.is_none());
            if let Some(weights) = weights {
                members.each(cover as usize, self.live, |option| {
                    heaviest = heaviest.max(weights[option as usize]);
                });
            }
            bound.add(fit as i64 * heaviest, live - fit, Branch::MemberOrNone(cover));
        }
        bound
    }

    /// Splits the live options greedily into cliques of conflicts, each of which gives one option at most.
    #[inline(always)]
    fn by_cliques(&mut self, conflicts: &Matrix, weights: Option<&[i64]>) -> Bound {
        let words = self.tables.words();
        let [rest, joining] = &mut self.scratch.options;
        let (rest, joining) = (&mut rest[..words], &mut joining[..words]);
        let weight = |option: OptionId| weights.map_or(1, |weights| weights[option as usize]);
        rest.copy_from_slice(self.live);
        let mut bound = Bound::NOTHING;
        while let Some(mut heaviest) = rest.lowest() {
            joining.copy_from_slice(rest);
            let mut size = 0;
            while let Some(option) = joining.lowest() {
                rest.remove(option);
                joining.intersect(conflicts.row_of_width(option as usize, words));
                size += 1;
                if weight(option) > weight(heaviest) {
                    heaviest = option;
                }
            }
            bound.add(weight(heaviest).max(0), size - 1, Branch::Either(heaviest));
        }
        bound
    }
}
