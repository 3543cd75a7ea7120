//! A model read from the end.

use fixedbitset::FixedBitSet;

use super::{Hop, Node, Quota, RouteModel, Sum};

impl RouteModel {
    /// The model whose solutions are those of this one, read from the end. Hops keep their numbers.
    /// It must not be one that `must_run_forwards`.
    pub fn turned_round(&self) -> RouteModel {
        let mut model = RouteModel { backwards: !self.backwards, ..self.clone() };
        for Hop { from, to, over, .. } in &mut model.hops {
            std::mem::swap(from, to);
            over.reverse();
        }
        if !self.is_closed() {
            std::mem::swap(&mut model.starts, &mut model.ends);
        }
        for Sum { start, end, turns, pairs, .. } in &mut model.sums {
            if !self.is_closed() {
                std::mem::swap(start, end);
            }
            for table in [turns, pairs] {
                *table = table
                    .iter()
                    .map(|(&(first, second), &weight)| ((second, first), weight))
                    .collect();
            }
        }
        for pairs in [&mut model.banned_couples, &mut model.banned_turns] {
            *pairs = pairs.iter().map(|&(first, second)| (second, first)).collect();
        }
        model.conflicts.iter_mut().for_each(FixedBitSet::clear);
        for (earlier, row) in self.conflicts.iter().enumerate() {
            row.ones().for_each(|later| model.conflicts[later].insert(earlier));
        }
        model
    }

    /// Blocking has no direction where a node can be passed or stopped on only once.
    pub fn blocks_one_way(&self) -> bool {
        let is_used_up = |node: &Node| self.quota(*node).is_within(Quota::AT_MOST_ONE_HIT);
        self.is_path()
            && self.hops.iter().any(|hop| hop.way > 0 || !hop.over.iter().all(is_used_up))
    }
}
