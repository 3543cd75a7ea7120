//! Equations that count each value of the same variables, taken together as a global cardinality constraint.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::model::{Form, Linear, Model, Test, Var};

/// Sums that must be zero: the counts add up to the number of the variables, and weighted by value, to their sum.
pub fn totals(model: &Model) -> Vec<Linear> {
    let definitions = model.definitions();
    let tested = |var: Var| match definitions[var] {
        Some(Form::Member(input, values)) => Some((*input, values.only()?)),
        _ => None,
    };
    let mut counts: BTreeMap<Vec<Var>, BTreeMap<i64, Linear>> = BTreeMap::new();
    for form in model.demands() {
        let Form::Compare(sum, Test::Zero) = form else { continue };
        let (tests, rest): (Vec<(Var, i64)>, Vec<_>) =
            sum.terms.iter().partition(|term| tested(term.0).is_some());
        let factor = tests.iter().map(|term| term.1).all_equal_value();
        let (vars, values): (Vec<_>, Vec<_>) =
            tests.iter().filter_map(|term| tested(term.0)).sorted().unzip();
        if let (Ok(factor @ (1 | -1)), Ok(value)) = (factor, values.into_iter().all_equal_value()) {
            let rest = Linear { terms: rest, constant: sum.constant };
            counts
                .entry(vars)
                .or_default()
                .insert(value, if factor > 0 { rest.negated() } else { rest });
        }
    }
    let mut totals = Vec::new();
    for (vars, counts) in counts.into_iter().filter(|(vars, _)| vars.len() > 2) {
        if vars
            .iter()
            .all(|&var| model.domains[var].iter().all(|value| counts.contains_key(&value)))
        {
            let each = vars.iter().map(|&var| Linear::var(var)).collect_vec();
            let weighted = counts.iter().map(|(&value, count)| (value, count));
            totals.extend(Linear::combine(weighted.chain(each.iter().map(|var| (-1, var)))));
            let plain = Linear::combine(counts.values().map(|count| (1, count)));
            totals.extend(plain.map(|sum| sum.plus(-(vars.len() as i64))));
        }
    }
    totals.retain(|sum| !sum.terms.is_empty() && sum.range(&model.domains).is_some());
    totals
}
