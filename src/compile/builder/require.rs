//! Demanding that a literal be true.

use itertools::Itertools;

use super::{Builder, Gap, Lowered};
use crate::model::{Form, Literal, Test, Values, Var, WIDEST, each_row};

/// A rule on two decisions becomes a table if it has no more rows than this, and no more parts than that.
const MOST_ROWS: u64 = 4096;
const MOST_PARTS: usize = 200;
/// The parts that one model may evaluate for such tables.
const CONDENSING_BUDGET: u64 = 10_000_000;

impl Builder {
    pub fn require(&mut self, literal: Literal) {
        if self.is_required(literal) {
            return;
        }
        if literal == Literal::FALSE || self.is_required(!literal) {
            self.is_refuted = true;
            return;
        }
        match self.form(literal.var) {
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
        if let Some((first, second, gap)) = self.as_precedence(literal) {
            self.precedence[..=usize::from(gap > 0)]
                .iter_mut()
                .for_each(|relation| relation.add(first, second));
        }
        self.is_required.insert(literal);
        self.required.push(literal);
    }

    fn narrow(&mut self, var: Var, kept: Values) {
        match self.domains[var].common(&kept) {
            Some(values) => self.domains[var] = values,
            None => self.is_refuted = true,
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
        if parts.len() < 2 || !is_small || self.condensed + work > CONDENSING_BUDGET {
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
