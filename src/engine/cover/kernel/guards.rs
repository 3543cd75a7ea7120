//! Covers that bind only when certain options are chosen, or are not.

use super::branch::Branch;
use super::node::Node;
use crate::engine::cover::model::bits::Words;

impl<const W: usize> Node<'_, W> {
    /// Whether they hold if nothing more is added.
    #[inline(always)]
    pub fn guards_hold(&self) -> bool {
        let tables = self.tables;
        for (rule, cover) in tables.model.guarded.iter().zip(tables.first_guarded..) {
            let binds = rule.when.iter().all(|&(option, chosen)| self.chosen.has(option) == chosen);
            if binds && !rule.cover.allows(tables.members.count(cover, self.chosen), &rule.gaps) {
                return false;
            }
        }
        true
    }

    /// One pass over them. `None` if one is broken; otherwise the most pressing branch that they ask for.
    #[inline(always)]
    pub fn apply_guards(&mut self) -> Option<Option<Branch>> {
        let tables = self.tables;
        let (mut pressing, mut fewest) = (None, usize::MAX);
        'rules: for (rule, cover) in tables.model.guarded.iter().zip(tables.first_guarded..) {
            let mut undecided = None;
            for &(option, chosen) in &rule.when {
                if self.live.has(option) && undecided.is_none() {
                    undecided = Some((option, chosen));
                } else if self.live.has(option) || self.chosen.has(option) != chosen {
                    continue 'rules;
                }
            }
            let have = tables.members.count(cover, self.chosen);
            let can = tables.members.count(cover, self.live);
            let mut reachable = have.max(rule.cover.low)..(have + can).min(rule.cover.high) + 1;
            let least = reachable.find(|count| !rule.gaps.contains(count));
            let possible = least.is_some();
            let is_full = least == Some(have) && reachable.all(|count| rule.gaps.contains(&count));
            match (undecided, possible) {
                (Some(_), true) => {}
                (Some((option, true)), false) => self.live.remove(option),
                (Some((option, false)), false) => {
                    (pressing, fewest) = (Some(Branch::Only(option)), 0)
                }
                (None, false) => return None,
                (None, true) if is_full => tables.members.remove(cover, self.live),
                (None, true) if least != Some(have) && can < fewest => {
                    (pressing, fewest) = (Some(Branch::Member(cover as u32)), can);
                }
                (None, true) => {}
            }
        }
        Some(pressing)
    }
}
