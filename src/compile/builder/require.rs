//! Demanding that a literal be true.

use itertools::Itertools;

use super::{Builder, Gap, Lowered};
use crate::model::{Form, Linear, Literal, Origin, Test, Values, Var, WIDEST, each_row};

/// A rule on two decisions becomes a table if it has no more rows than this, and no more parts than that.
const MOST_ROWS: u64 = 4096;
const MOST_PARTS: usize = 200;
/// The parts that one model may evaluate for such tables.
const CONDENSING_BUDGET: u64 = 10_000_000;

impl Builder {
    pub fn require(&mut self, literal: Literal) {
        if self.is_required(literal) {
            return;
        } else if self.keeps_rules_apart && self.origin != Origin::Domain {
            return self.require_apart(literal);
        }
        if literal == Literal::FALSE || self.is_required(!literal) {
            self.is_refuted = true;
            return;
        }
        if let Some(truth) = self.known(literal) {
            self.is_refuted |= !truth;
            return;
        }
        match self.form(literal.var) {
            None if literal.value && self.members.contains(literal.var) => {}
            Some(Form::Compare(sum, test))
                if let Some(parts) = self.as_conjunction(sum, *test, literal.value) =>
            {
                return parts.into_iter().for_each(|part| self.require(part));
            }
            None => {
                return self.narrow(
                    literal.var,
                    Values::between(literal.value.into(), literal.value.into()),
                );
            }
            Some(Form::Any(parts)) if !literal.value => {
                return parts.clone().into_iter().for_each(|part| self.require(!part));
            }
            Some(Form::Member(var, inside)) if *var < self.decisions => {
                let kept =
                    if literal.value { Some(inside.clone()) } else { self.outside(*var, inside) };
                if let Some(kept) = kept {
                    return self.narrow(*var, kept);
                }
            }
            _ => {}
        }
        if let Ok(table) = self.condense(literal) {
            return self.require(table);
        }
        self.keep(literal);
    }

    /// Nothing is learnt from it.
    fn require_apart(&mut self, literal: Literal) {
        match self.form(literal.var) {
            Some(Form::Any(parts)) if !literal.value => {
                parts.clone().into_iter().for_each(|part| self.require(!part))
            }
            _ if literal != Literal::FALSE => self.demands.push((literal, self.origin)),
            _ => match self.literal(Form::Any(Vec::new())) {
                Ok(never) => self.demands.push((never, self.origin)),
                Err(_) => self.is_refuted = true,
            },
        }
    }

    /// Demands a literal as it is.
    pub fn keep(&mut self, literal: Literal) {
        if let Some((first, second, gap)) = self.as_precedence(literal) {
            for relation in &mut self.precedence[..=usize::from(gap > 0)] {
                relation.add(first, second);
            }
        }
        self.is_required.insert(literal);
        self.demands.push((literal, self.origin));
    }

    /// Takes back every demand, and what was learnt from it. The domains stay as narrow as they are.
    pub fn retract(&mut self) -> Vec<(Literal, Origin)> {
        self.is_required.clear();
        self.precedence = Default::default();
        std::mem::take(&mut self.demands)
    }

    /// If a sum of bits has that truth only at one end of its range: the literals that put it there.
    fn as_conjunction(&self, sum: &Linear, test: Test, truth: bool) -> Option<Vec<Literal>> {
        sum.terms.iter().all(|&(var, _)| self.is_bit(var) && self.is_open(var)).then_some(())?;
        let Values { low, high, .. } = sum.range(&self.domains)?;
        let is_greatest = match (test, truth) {
            (Test::Zero | Test::NotPositive, true) if low == 0 => false,
            (Test::Zero, true) if high == 0 => true,
            (Test::NotPositive, false) if high == 1 => true,
            _ => return None,
        };
        let literal =
            |&(var, factor): &(Var, i64)| Literal { var, value: (factor > 0) == is_greatest };
        Some(sum.terms.iter().map(literal).collect())
    }

    fn narrow(&mut self, var: Var, kept: Values) {
        match self.domains[var].common(&kept) {
            Some(values) => self.domains[var] = values,
            None => self.is_refuted = true,
        }
        if self.is_read.contains(var) && !self.is_open(var) {
            self.stale.push(var);
        }
    }

    /// If the literal says only that one decision is at least some gap, not negative, below another: those three.
    pub fn as_precedence(&self, literal: Literal) -> Option<(Var, Var, i64)> {
        let Some(Form::Compare(sum, Test::NotPositive)) = self.form(literal.var) else {
            return None;
        };
        let [(one, 1), (other, -1)] = sum.terms[..] else { return None };
        let (first, second, gap) =
            if literal.value { (one, other, sum.constant) } else { (other, one, 1 - sum.constant) };
        (gap >= 0 && other < self.decisions).then_some((first, second, gap))
    }

    /// The same rule as one table, if it speaks of one or two decisions by way of other variables.
    fn condense(&mut self, literal: Literal) -> Lowered<Literal> {
        if self.has_readings
            || matches!(self.form(literal.var), Some(Form::Nogoods(_) | Form::Cover(_)))
        {
            return Err(Gap::NoForm);
        }
        let cone = self.cone([literal.var], MOST_PARTS).ok_or(Gap::NoForm)?;
        let (decisions, parts) = cone.split_at(cone.partition_point(|&var| var < self.decisions));
        let open = decisions
            .iter()
            .copied()
            .filter(|&var| self.domains[var].only().is_none())
            .collect_vec();
        let axes = open.iter().map(|&var| self.domains[var].clone()).collect_vec();
        let rows = axes.iter().fold(1, |rows, axis| axis.size().saturating_mul(rows));
        let work = rows.saturating_mul(parts.len() as u64);
        let is_small =
            open.len() <= 2 && rows <= if open.len() == 1 { WIDEST as u64 } else { MOST_ROWS };
        // Logic on one test of each of two decisions prunes as well as a table would.
        let readers = || {
            parts
                .iter()
                .filter_map(|&part| self.form(part))
                .filter(|form| form.inputs().iter().any(|var| open.contains(var)))
        };
        let is_logic = || {
            open.len() == 2
                && readers().count() == 2
                && readers().all(|form| matches!(form, Form::Member(..)))
        };
        if parts.len() < 2 || !is_small || is_logic() || self.condensed + work > CONDENSING_BUDGET {
            return Err(Gap::NoForm);
        }
        self.condensed += work + literal.var as u64 / 64;
        let (mut values, mut outputs) = (vec![0; literal.var + 1], Vec::new());
        decisions.iter().for_each(|&var| values[var] = self.domains[var].low);
        each_row(&axes, &mut |row| -> Lowered<()> {
            open.iter().zip(row).for_each(|(&var, &value)| values[var] = value);
            for &part in parts {
                values[part] =
                    self.form(part).and_then(|form| form.evaluate(&values)).ok_or(Gap::NoForm)?;
            }
            outputs.push(i64::from((values[literal.var] == 1) == literal.value));
            Ok(())
        })?;
        let table = self.lookup(open, outputs)?;
        self.positive(&table)
    }
}
