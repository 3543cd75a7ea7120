//! An all-different of every gap in an ascending chain implies bounds on sums of gaps, which one propagator knows.

use itertools::Itertools;

use crate::compile::builder::Builder;
use crate::model::{Form, Linear, Model, Values, Var};

/// Stands for a constant at the start of the chain, which leaves the gaps from it with one variable each.
const ORIGIN: Var = Var::MAX;

pub fn use_chains(model: &mut Model, builder: &Builder) {
    let mut is_changed = false;
    for constraint in &mut model.constraints {
        let Form::AllDifferent(entries) = &constraint.form else { continue };
        let Some((mut chain, origin)) =
            [1, -1].into_iter().find_map(|sign| chain_of(entries, sign, builder))
        else {
            continue;
        };
        if let Some(origin) = origin {
            chain[0] = model.domains.len();
            model.domains.push(Values::between(origin, origin));
        }
        (constraint.form, is_changed) = (Form::DistinctDifferences(chain), true);
    }
    if is_changed {
        model.drop_unused();
    }
}

/// If the entries, times the sign, are the gaps between every two of some ascending variables: those, and any origin.
fn chain_of(
    entries: &[(Var, i64)],
    sign: i64,
    builder: &Builder,
) -> Option<(Vec<Var>, Option<i64>)> {
    let sums = entries
        .iter()
        .map(|&(var, shift)| Linear::combine([(sign, &builder.expanded(var).plus(shift))]));
    let sums: Vec<Linear> = sums.collect::<Option<_>>()?;
    let shift = sums.iter().find(|sum| sum.terms.len() == 2)?.constant;
    let origins = sums.iter().filter(|sum| sum.terms.len() < 2).map(|sum| shift - sum.constant);
    let origin = origins.dedup().at_most_one().ok()?;
    let ends = |sum: &Linear| match sum.terms[..] {
        [(to, 1)] => Some((ORIGIN, to)),
        [(from, -1), (to, 1)] | [(to, 1), (from, -1)] if sum.constant == shift => {
            (builder.least_gap(from, to) == Some(1)).then_some((from, to))
        }
        _ => None,
    };
    let pairs: Vec<(Var, Var)> = sums.iter().map(ends).collect::<Option<_>>()?;
    let mut chain = pairs.iter().flat_map(|&(from, to)| [from, to]).unique().collect_vec();
    chain.sort_by_cached_key(|&mark| pairs.iter().filter(|&&(_, to)| to == mark).count());
    let are_all = 2 * pairs.len() == chain.len() * (chain.len() - 1) && pairs.iter().all_unique();
    (are_all && origin.is_none_or(|origin| builder.domains[chain[1]].low > origin))
        .then_some((chain, origin))
}
