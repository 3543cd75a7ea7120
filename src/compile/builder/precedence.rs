//! Which decisions are known to come before which.

use super::Builder;
use crate::model::Var;

/// A transitive relation on a few variables. Pairs beyond its room are forgotten.
#[derive(Clone, Default)]
pub struct Precedence {
    vars: Vec<Var>,
    /// For each of `vars`, a bit for each one that comes after it.
    later: Vec<u128>,
}

impl Precedence {
    fn place(&self, var: Var) -> Option<usize> {
        self.vars.iter().position(|&known| known == var)
    }

    fn admit(&mut self, var: Var) -> Option<usize> {
        if self.place(var).is_none() && self.vars.len() < u128::BITS as usize {
            self.vars.push(var);
            self.later.push(0);
        }
        self.place(var)
    }

    pub fn add(&mut self, first: Var, second: Var) {
        let (Some(first), Some(second)) = (self.admit(first), self.admit(second)) else { return };
        let gained = self.later[second] | 1 << second;
        for (place, later) in self.later.iter_mut().enumerate() {
            if place == first || *later >> first & 1 == 1 {
                *later |= gained;
            }
        }
    }

    fn holds(&self, first: Var, second: Var) -> bool {
        self.place(first).is_some_and(|first| {
            self.place(second).is_some_and(|second| self.later[first] >> second & 1 == 1)
        })
    }
}

impl Builder {
    /// 1 if `from < to` is sure, and otherwise 0 if `from <= to` is.
    pub fn least_gap(&self, from: Var, to: Var) -> Option<i64> {
        let by_rule =
            self.precedence[0].holds(from, to).then(|| self.precedence[1].holds(from, to).into());
        let apart = self.domains[to].low - self.domains[from].high;
        by_rule.max((apart >= 0).then_some(apart.min(1)))
    }
}
