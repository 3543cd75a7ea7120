//! The numbers that are not plain sums.

use std::sync::Arc;

use itertools::Itertools;

use super::{Builder, Gap, Lowered, combine, difference};
use crate::model::{
    Form, LARGEST, Linear, Literal, Lookup, Operation, Values, Var, WIDEST, each_row,
};

/// Arithmetic on one variable with no more values than this is done beforehand.
const FEW_VALUES: u64 = 1024;
/// So many rivals for a maximum are tested for being surely passed by another.
const MOST_COMPARED: usize = 64;
const MOST_ROWS: u64 = 1 << 20;

fn within_reach(low: i128, high: i128) -> Lowered<Values> {
    let fits = low.abs().max(high.abs()) <= LARGEST.into();
    fits.then(|| Values::between(low as i64, high as i64)).ok_or(Gap::NoForm)
}

impl Builder {
    pub fn operate(
        &mut self,
        operation: Operation,
        left: &Linear,
        right: &Linear,
    ) -> Lowered<Linear> {
        let (mut left, right) = (self.settled(left)?, self.settled(right)?);
        // Whole multiples of the modulus change nothing, and without them fewer sums are told apart.
        if let (Operation::Remainder, Some(modulus @ 1..)) = (operation, right.as_constant()) {
            left.terms.iter_mut().for_each(|(_, factor)| *factor %= modulus);
            left.terms.retain(|&(_, factor)| factor != 0);
        }
        if operation == Operation::Product {
            for (one, other) in [(&left, &right), (&right, &left)] {
                if let Some(factor) = one.as_constant() {
                    return combine([(factor, other)]);
                }
            }
        }
        let views = [self.view(&left)?, self.view(&right)?];
        let vars =
            views.iter().flat_map(|view| &view.terms).map(|&(var, _)| var).dedup().collect_vec();
        if vars.len() <= 1 && vars.iter().all(|&var| self.domains[var].size() <= FEW_VALUES) {
            return self.function(&views, &mut |operands| {
                operation.apply(operands[0], operands[1]).try_into().ok()
            });
        }
        let (mut left, mut right) = (self.var(&left)?, self.var(&right)?);
        if operation == Operation::Product && left > right {
            std::mem::swap(&mut left, &mut right);
        }
        let [one, other] = [left, right].map(|var| (self.domains[var].low, self.domains[var].high));
        let (low, high) = operation.range(one, other);
        let low = if operation == Operation::Product && left == right { low.max(0) } else { low };
        self.define(Form::Operation(operation, left, right), within_reach(low, high)?)
            .map(Linear::var)
    }

    pub fn product(&mut self, left: &Linear, right: &Linear) -> Lowered<Linear> {
        self.operate(Operation::Product, left, right)
    }

    pub fn absolute(&mut self, sum: &Linear) -> Lowered<Linear> {
        let range = self.range(sum)?;
        if range.low >= 0 || range.high <= 0 {
            return Ok(if range.low >= 0 { sum.clone() } else { sum.negated() });
        }
        let input = self.var(&if sum.terms[0].1 < 0 { sum.negated() } else { sum.clone() })?;
        self.define(Form::Absolute(input), Values::between(0, range.high.max(-range.low)))
            .map(Linear::var)
    }

    /// The greatest of one or more, or the least.
    pub fn extreme(&mut self, greatest: bool, sums: &[Linear]) -> Lowered<Linear> {
        let mut vars: Vec<Var> = sums.iter().map(|sum| self.var(sum)).try_collect()?;
        vars.sort_unstable();
        vars.dedup();
        for place in (0..vars.len()).rev().take(MOST_COMPARED) {
            let var = vars[place];
            let passes = |&other: &Var| {
                other != var
                    && if greatest {
                        self.least_gap(var, other)
                    } else {
                        self.least_gap(other, var)
                    }
                    .is_some()
            };
            if vars.iter().any(passes) {
                vars.remove(place);
            }
        }
        let pick = if greatest { i64::max } else { i64::min };
        let ranges = vars.iter().map(|&var| (self.domains[var].low, self.domains[var].high));
        let (low, high) = ranges
            .reduce(|one, other| (pick(one.0, other.0), pick(one.1, other.1)))
            .ok_or(Gap::NoForm)?;
        match vars[..] {
            _ if low == high => Ok(Linear::constant(low)),
            [only] => Ok(Linear::var(only)),
            _ => {
                let form = if greatest { Form::Maximum(vars) } else { Form::Minimum(vars) };
                self.define(form, Values::between(low, high)).map(Linear::var)
            }
        }
    }

    pub fn choose(
        &mut self,
        condition: Literal,
        then: &Linear,
        otherwise: &Linear,
    ) -> Lowered<Linear> {
        match difference(then, otherwise)?.as_constant() {
            Some(step) => combine([(1, otherwise), (step, &condition.into())]),
            None => self.element(&condition.into(), &[(0, otherwise.clone()), (1, then.clone())]),
        }
    }

    /// The entry whose key is the index. The keys ascend. An index that is no key gives one of the entries.
    pub fn element(&mut self, index: &Linear, entries: &[(i64, Linear)]) -> Lowered<Linear> {
        let (first, last) = entries.first().zip(entries.last()).ok_or(Gap::Undefined)?;
        let entry = |key: i64| {
            &entries[entries.partition_point(|entry| entry.0 < key).min(entries.len() - 1)].1
        };
        let mut index = self.view(index)?;
        if self.range(&index)?.span() > WIDEST {
            index = self.extreme(true, &[index, Linear::constant(first.0)])?;
            index = self.extreme(false, &[index, Linear::constant(last.0)])?;
        }
        let [(var, factor)] = index.terms[..] else { return Ok(entry(index.constant).clone()) };
        let domain = self.domains[var].clone();
        if domain.span() > WIDEST {
            return Err(Gap::NoForm);
        }
        let reached =
            domain.iter().map(|value| entry(value * factor + index.constant)).collect_vec();
        if reached.iter().all_equal() {
            return Ok(reached[0].clone());
        }
        if let Some(outputs) = reached.iter().map(|entry| entry.as_constant()).collect() {
            return self.lookup(vec![var], outputs);
        }
        let vars: Vec<Var> = reached.into_iter().map(|entry| self.var(entry)).try_collect()?;
        let domains = vars.iter().map(|&var| &self.domains[var]).unique().collect_vec();
        let hull = domains.iter().fold(domains[0].clone(), |hull, domain| hull.hull(domain));
        let union = (hull.span() <= WIDEST)
            .then(|| Values::of(domains.iter().flat_map(|domain| domain.iter())));
        let values = union.flatten().unwrap_or(hull);
        self.define(Form::Element(var, domain.iter().zip(vars).collect()), values).map(Linear::var)
    }

    /// Any function of some sums, by trying every value of them.
    pub fn function(
        &mut self,
        sums: &[Linear],
        output: &mut dyn FnMut(&[i64]) -> Option<i64>,
    ) -> Lowered<Linear> {
        let views: Vec<Linear> = sums.iter().map(|sum| self.view(sum)).try_collect()?;
        let vars = views
            .iter()
            .flat_map(|view| &view.terms)
            .map(|&(var, _)| var)
            .sorted()
            .dedup()
            .collect_vec();
        let place = |view: &Linear| {
            view.terms
                .first()
                .and_then(|&(var, factor)| Some((vars.binary_search(&var).ok()?, factor)))
        };
        let places = views.iter().map(place).collect_vec();
        let axes = vars.iter().map(|&var| self.domains[var].clone()).collect_vec();
        if axes.iter().any(|axis| axis.span() > WIDEST) {
            return Err(Gap::NoForm);
        }
        if axes.iter().map(Values::size).fold(1, u64::saturating_mul) > MOST_ROWS {
            return Err(Gap::NoForm);
        }
        let (mut outputs, mut inputs) = (Vec::new(), vec![0; sums.len()]);
        each_row(&axes, &mut |row| -> Lowered<()> {
            for ((input, view), place) in inputs.iter_mut().zip(&views).zip(&places) {
                *input = view.constant + place.map_or(0, |(place, factor)| row[place] * factor);
            }
            outputs.push(output(&inputs).ok_or(Gap::NoForm)?);
            Ok(())
        })?;
        self.lookup(vars, outputs)
    }

    /// The function with these outputs over the present domains of these ascending variables.
    pub fn lookup(&mut self, vars: Vec<Var>, outputs: Vec<i64>) -> Lowered<Linear> {
        let (low, high) = outputs.iter().copied().minmax().into_option().ok_or(Gap::NoForm)?;
        within_reach(2 * i128::from(low), 2 * i128::from(high))?;
        let (axes, first) =
            (vars.iter().map(|&var| self.domains[var].clone()).collect_vec(), outputs[0]);
        if low == high {
            return Ok(Linear::constant(low));
        }
        if let [var] = vars[..]
            && let Some(line) = straight_line(var, &axes[0], &outputs)
        {
            return Ok(line);
        }
        let form =
            |outputs| Form::Lookup(vars.clone(), Arc::new(Lookup { axes: axes.clone(), outputs }));
        if outputs.iter().all(|&output| output == low || output == high) {
            let differs = match vars[..] {
                [var] => {
                    let inputs =
                        axes[0].iter().zip(&outputs).filter(|&(_, &output)| output != first);
                    self.member(
                        var,
                        &Values::of(inputs.map(|(input, _)| input)).ok_or(Gap::NoForm)?,
                    )?
                }
                _ => self.literal(form(
                    outputs.iter().map(|&output| (output != first).into()).collect(),
                ))?,
            };
            return self.choose(
                differs,
                &Linear::constant(low + high - first),
                &Linear::constant(first),
            );
        }
        let rising = outputs.iter().map(|output| output - low).collect_vec();
        let falling = outputs.iter().map(|output| high - output).collect_vec();
        let (normal, sign, base) =
            if rising <= falling { (form(rising), 1, low) } else { (form(falling), -1, high) };
        if let Some(known) = self.lookups.get(&normal) {
            return combine([(sign, known), (base, &Linear::constant(1))]);
        }
        let values = Values::of(outputs.iter().copied()).ok_or(Gap::NoForm)?;
        let result = Linear::var(self.define(form(outputs), values)?);
        self.lookups.insert(normal, combine([(sign, &result.clone().plus(-base))])?);
        Ok(result)
    }
}

/// The sum that gives these outputs for these values of the variable, if there is one.
pub fn straight_line(var: Var, inputs: &Values, outputs: &[i64]) -> Option<Linear> {
    let slope = (outputs.get(1)? - outputs[0]) / (inputs.iter().nth(1)? - inputs.low);
    let fits = |(input, output): (i64, &i64)| {
        (input - inputs.low).checked_mul(slope) == Some(output - outputs[0])
    };
    let from_least = Linear::var(var).plus(-inputs.low);
    inputs
        .iter()
        .zip(outputs)
        .all(fits)
        .then(|| Linear::combine([(slope, &from_least), (outputs[0], &Linear::constant(1))]))?
}
