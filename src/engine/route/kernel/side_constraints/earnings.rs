//! What a sum can still gain or lose.

use crate::engine::route::model::{Interval, Item, RouteModel, Sum, entry};

pub struct Earnings {
    each_move: Interval,
    /// What the one move to each node of a path, or along each edge of a trail, earns.
    by_item: Vec<Interval>,
    each_turn: Interval,
    each_pair: Interval,
    at_end: Interval,
    all_once: i64,
    most_once_a_move: i64,
}

impl Earnings {
    pub fn new(model: &RouteModel, sum: &Sum) -> Earnings {
        let mut by_item: Vec<Option<Interval>> = vec![None; model.quotas.len()];
        let mut most_once_a_move = 0;
        for (id, hop) in model.usable_hops() {
            let earned = Interval::exactly(entry(&sum.hops, id) + entry(&sum.stops, hop.to));
            let item = &mut by_item
                [if model.is_path() { hop.to } else { model.edge_item(hop.edge) } as usize];
            *item = Some(item.map_or(earned, |others| others.joined(earned)));
            most_once_a_move =
                most_once_a_move.max(model.hits(hop).map(|(item, _)| entry(&sum.once, item)).sum());
        }
        let nothing = Interval::exactly(0);
        Earnings {
            each_move: by_item
                .iter()
                .flatten()
                .copied()
                .reduce(Interval::joined)
                .unwrap_or(nothing),
            by_item: by_item.into_iter().map(|earned| earned.unwrap_or(nothing)).collect(),
            each_turn: Interval::around(sum.turns.values().copied()).joined(nothing),
            each_pair: Interval::around(sum.pairs.values().copied()).joined(nothing),
            at_end: Interval::around(model.ends.ones().map(|node| entry(&sum.end, node as u32))),
            all_once: sum.once.iter().sum(),
            most_once_a_move,
        }
    }

    /// Over so many more moves. `reach` has the items that they can hit, each with whether they must.
    #[inline]
    pub fn ahead(
        &self,
        length: usize,
        more: Interval,
        earned_once: i64,
        reach: Option<impl Iterator<Item = (Item, bool)>>,
    ) -> Interval {
        let mut moves = self.each_move.times(more);
        if let Some(items) = reach {
            let earned = |(item, is_sure): (Item, bool)| {
                let earned = self.by_item[item as usize];
                if is_sure { earned } else { earned.joined(Interval::exactly(0)) }
            };
            let all = items.map(earned).fold(Interval::exactly(0), Interval::plus);
            moves = Interval { low: moves.low.max(all.low), high: moves.high.min(all.high) };
        }
        // A closed route has one turn more to come than it has moves.
        let turns = self.each_turn.times(Interval::exactly(more.high + 1));
        let pairs = self.each_pair.times(Interval::exactly(
            more.high.saturating_mul(2 * length as i64 + more.high - 1) / 2,
        ));
        let once = Interval {
            low: 0,
            high: (self.all_once - earned_once)
                .min(self.most_once_a_move.saturating_mul(more.high)),
        };
        moves.plus(turns).plus(pairs).plus(once).plus(self.at_end)
    }
}
