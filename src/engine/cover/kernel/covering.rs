//! Lower bounds on the cost of meeting the open demands.

use super::node::Node;
use super::tables::{Goal, UNIT};
use crate::engine::cover::model::OptionId;
use crate::engine::cover::model::bits::Words;
use crate::search::Score;

impl<const W: usize> Node<'_, W> {
    /// `None` if the demands can't be met within `room` options and the objective's budget.
    /// Otherwise says whether thrift matters here.
    #[inline(always)]
    pub fn bound_cost(&mut self, room: usize, live: usize, short: Score) -> Option<bool> {
        let tables = self.tables;
        let by_size = room < live && !tables.size_is_implied;
        let costs = self.costs();
        if by_size {
            self.keep_useful(room)?;
        }
        for (wanted, weights, budget) in
            [(by_size, None, room as i64), (costs.is_some(), costs, -short)]
        {
            if wanted && (self.by_prices(weights) > budget || self.by_disjoint(weights) > budget) {
                return None;
            }
        }
        Some(by_size || costs.is_some() || matches!(tables.goal, Goal::Size(weight) if weight < 0))
    }

    /// The member of a demand that serves open demands at the lowest price.
    #[inline(always)]
    pub fn best_buy(&self, demand: u32) -> OptionId {
        let costs = self.costs();
        let mut best = (i64::MAX, 0);
        self.tables.members.each(demand as usize, self.live, |option| {
            let served = self.tables.serves.count(option as usize, self.open);
            best = best.min((cost(costs, option) * UNIT / served as i64, option));
        });
        best.1
    }

    /// Strikes out the options that would leave more demands than the others could serve.
    #[inline(always)]
    fn keep_useful(&mut self, room: usize) -> Option<()> {
        let serves = &self.tables.serves;
        let served = &mut self.scratch.prices;
        served.clear();
        let mut most = 0;
        for option in self.live.ones() {
            let count = serves.count(option as usize, self.open);
            most = most.max(count);
            served.push((count as i64, option));
        }
        let least = self.open.size().saturating_sub((room - 1) * most);
        for &(count, option) in served.iter() {
            if count < least as i64 {
                self.live.remove(option);
            }
        }
        (least <= most).then_some(())
    }

    /// An option's cost is shared among the open demands that it serves, and each demand pays its lowest share.
    #[inline(always)]
    fn by_prices(&mut self, weights: Option<&[i64]>) -> i64 {
        let serves = &self.tables.serves;
        let (prices, unpaid) = (&mut self.scratch.prices, &mut self.scratch.demands);
        prices.clear();
        for option in self.live.ones() {
            let served = serves.count(option as usize, self.open) as i64;
            if served > 0 {
                prices.push((cost(weights, option) * UNIT / served, option));
            }
        }
        prices.sort_unstable_by_key(|&(price, _)| price);
        unpaid.copy_from_slice(self.open);
        let mut total = 0;
        for &(price, option) in prices.iter() {
            total += price * serves.count(option as usize, unpaid) as i64;
            serves.remove(option as usize, unpaid);
        }
        (total + UNIT - 1) / UNIT
    }

    /// Demands that share no live option are paid for one by one.
    #[inline(always)]
    fn by_disjoint(&mut self, weights: Option<&[i64]>) -> i64 {
        let tables = self.tables;
        let claimed = &mut self.scratch.options[0][..tables.words()];
        claimed.fill(0);
        let mut total = 0;
        for demand in self.open.ones().map(|demand| demand as usize) {
            if tables.members.meets(demand, claimed) {
                continue;
            }
            tables.members.words(demand, |word, mask| claimed[word] |= mask & self.live[word]);
            let mut cheapest = None::<i64>;
            tables.members.each(demand, self.live, |option| {
                let cost = cost(weights, option);
                cheapest = Some(cheapest.map_or(cost, |cheapest| cheapest.min(cost)));
            });
            let need = tables.bounds[demand].0 - tables.members.count(demand, self.chosen);
            total += need as i64 * cheapest.unwrap_or(0);
        }
        total
    }
}

impl<'a, const W: usize> Node<'a, W> {
    /// The objective's weights, if none of them is a gain.
    #[inline(always)]
    fn costs(&self) -> Option<&'a [i64]> {
        match &self.tables.goal {
            Goal::Weighted(scale) if !scale.has_gains => Some(&scale.weights),
            _ => None,
        }
    }
}

/// With no weights, each option costs 1.
#[inline(always)]
fn cost(weights: Option<&[i64]>, option: OptionId) -> i64 {
    weights.map_or(1, |weights| -weights[option as usize])
}
