//! Which decisions are known to come before which.

use itertools::Itertools;

use super::Builder;
use crate::model::{Form, Linear, Var};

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
    /// Some open decisions that must ascend strictly, found greedily.
    pub fn chain(&self) -> Vec<Var> {
        let Precedence { vars, later } = &self.precedence[1];
        let mut chain: Vec<Var> = Vec::new();
        for place in (0..vars.len()).sorted_by_key(|&place| later[place].count_zeros()) {
            let var = vars[place];
            if self.is_open(var)
                && chain.last().is_none_or(|&last| self.precedence[1].holds(last, var))
            {
                chain.push(var);
            }
        }
        chain
    }

    /// The sum that a variable is defined as, or else the variable.
    pub fn expanded(&self, var: Var) -> Linear {
        if let Some(Form::Sum(sum)) = self.form(var) { sum.clone() } else { Linear::var(var) }
    }

    /// Whether a demanded all-different keeps the two apart.
    pub fn must_differ(&self, [one, other]: &[Linear; 2]) -> bool {
        let apart = one.minus(other).and_then(|apart| self.settled(&apart).ok());
        self.demands.iter().any(|&(literal, _)| {
            let Some(Form::AllDifferent(entries)) = self.form(literal.var) else { return false };
            let sums =
                entries.iter().map(|&(var, shift)| self.expanded(var).plus(shift)).collect_vec();
            let is_one = |sum: &&Linear| sum.terms == one.terms || sum.negated().terms == one.terms;
            let others = |sum: &Linear| {
                [1, -1].map(|sign| Linear::combine([(1, sum), (sign, apart.as_ref()?)]))
            };
            let differs = |sum: &Linear| {
                others(sum).iter().flatten().any(|other| other != sum && sums.contains(other))
            };
            sums.iter().filter(is_one).any(differs)
        })
    }

    /// 1 if `from < to` is sure, and otherwise 0 if `from <= to` is.
    pub fn least_gap(&self, from: Var, to: Var) -> Option<i64> {
        let by_rule =
            self.precedence[0].holds(from, to).then(|| self.precedence[1].holds(from, to).into());
        let apart = self.domains[to].low - self.domains[from].high;
        by_rule.max((apart >= 0).then_some(apart.min(1)))
    }
}
