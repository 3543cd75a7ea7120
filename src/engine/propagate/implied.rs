//! Constraints that follow from the others, and let propagation see more.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::counts;
use crate::model::{Constraint, Form, Linear, Literal, Model, Test, Values, Var, WIDEST, cliques};

const MOST_EQUATIONS: usize = 200;

/// `order` is that in which the decisions are likely to be made.
pub fn strengthen(model: &mut Model, order: &[Var]) {
    gather_cliques(model);
    share_out_values(model);
    keep_distances_positive(model);
    let equations = [short_equations(model, order), counts::totals(model)].concat();
    model.constraints.extend(
        equations
            .into_iter()
            .map(|sum| Constraint { form: Form::Compare(sum, Test::Zero), result: None }),
    );
}

fn unequal_pair(constraint: &Constraint) -> Option<(Var, Var)> {
    let (Form::Compare(sum, Test::NonZero), None) = (&constraint.form, constraint.result) else {
        return None;
    };
    let [(one, 1), (other, -1)] = sum.terms[..] else { return None };
    (sum.constant == 0).then_some((one, other))
}

/// Replaces `!=` between every two of three or more variables by one `all_different`.
fn gather_cliques(model: &mut Model) {
    let pairs = model.constraints.iter().filter_map(unequal_pair).collect_vec();
    let (cliques, covered) = cliques(pairs);
    model.constraints.extend(cliques.into_iter().map(|clique| Constraint {
        form: Form::AllDifferent(clique.into_iter().map(|var| (var, 0)).collect()),
        result: None,
    }));
    model
        .constraints
        .retain(|constraint| unequal_pair(constraint).is_none_or(|pair| !covered.contains(&pair)));
}

/// If each of n values must be taken by one of the same n variables, those all differ.
fn share_out_values(model: &mut Model) {
    let definitions = model.definitions();
    let mut sought: BTreeMap<Vec<Var>, BTreeSet<i64>> = BTreeMap::new();
    let as_choice = |literal: &Literal| match definitions[literal.var] {
        Some(Form::Member(var, values)) if literal.value => Some((*var, values.only()?)),
        _ => None,
    };
    for form in model.demands() {
        if let Form::Any(literals) = form
            && let Some((vars, values)) =
                literals.iter().map(as_choice).collect::<Option<(Vec<_>, Vec<_>)>>()
            && let Ok(value) = values.into_iter().all_equal_value()
        {
            sought.entry(vars.into_iter().sorted().collect()).or_default().insert(value);
        }
    }
    for (vars, values) in sought {
        if vars.len() > 2
            && vars.len() == values.len()
            && let Some(values) = Values::of(values).filter(|values| values.span() <= WIDEST)
        {
            model.constraints.extend(
                vars.iter().map(|&var| Constraint {
                    form: Form::Member(var, values.clone()),
                    result: None,
                }),
            );
            model.constraints.push(Constraint {
                form: Form::AllDifferent(vars.into_iter().map(|var| (var, 0)).collect()),
                result: None,
            });
        }
    }
}

/// The distance between two variables that must differ is not zero.
fn keep_distances_positive(model: &mut Model) {
    let definitions = model.definitions();
    let ends = |input: Var| match definitions[input] {
        Some(Form::Sum(sum))
            if sum.constant == 0
                && let [(one, 1), (other, -1)] = sum.terms[..] =>
        {
            Some([one, other])
        }
        _ => None,
    };
    let lists = model.demands().filter_map(|form| {
        if let Form::AllDifferent(entries) = form { Some(entries) } else { None }
    });
    let lists = lists.take(MOST_EQUATIONS).collect_vec();
    let differ = |ends: [Var; 2]| {
        lists.iter().any(|entries| ends.iter().all(|&end| entries.binary_search(&(end, 0)).is_ok()))
    };
    let is_positive = |&var: &Var| matches!(definitions[var], Some(&Form::Absolute(input)) if ends(input).is_some_and(differ));
    for var in (0..model.domains.len()).filter(is_positive).collect_vec() {
        model.domains[var] = Values::between(1, model.domains[var].high.max(1));
    }
}

/// If the entries must use up all their values: their sum less the sum of those.
fn exhausting_sum(entries: &[(Var, i64)], domains: &[Values]) -> Option<Linear> {
    let is_few = entries.iter().all(|&(var, _)| domains[var].size() <= entries.len() as u64);
    let each = is_few.then(|| {
        entries.iter().flat_map(|&(var, shift)| domains[var].iter().map(move |value| value + shift))
    })?;
    let values = Values::of(each).filter(|values| values.size() == entries.len() as u64)?;
    let parts = entries
        .iter()
        .zip(values.iter())
        .map(|(&(var, shift), value)| Linear::var(var).plus(shift - value))
        .collect_vec();
    Linear::combine(parts.iter().map(|part| (1, part)))
}

/// Eliminates the latest decisions from the equations, and gives the results that are as short as any given.
fn short_equations(model: &Model, order: &[Var]) -> Vec<Linear> {
    let equation = |form: &Form| {
        if let Form::Compare(sum, Test::Zero) = form { Some(sum.clone()) } else { None }
    };
    let given = model.demands().filter_map(equation).collect_vec();
    let Some(shortest) = given.iter().map(|sum| sum.terms.len()).filter(|&terms| terms > 2).min()
    else {
        return Vec::new();
    };
    let exhausting = |form: &Form| {
        if let Form::AllDifferent(entries) = form {
            exhausting_sum(entries, &model.domains)
        } else {
            None
        }
    };
    let mut rows =
        given.iter().cloned().chain(model.demands().filter_map(exhausting)).collect_vec();
    if rows.len() > MOST_EQUATIONS
        || rows.iter().map(|row| row.terms.len()).sum::<usize>() > 10 * MOST_EQUATIONS
    {
        return Vec::new();
    }
    let factor = |row: &Linear, var: Var| {
        row.terms.iter().find(|term| term.0 == var).map_or(0, |term| term.1)
    };
    let mut done = 0;
    for var in (model.decisions..model.domains.len())
        .chain(order.iter().rev().copied())
        .filter(|var| rows.iter().any(|row| factor(row, *var) != 0))
        .collect_vec()
    {
        let Some(place) = (done..rows.len())
            .filter(|&place| factor(&rows[place], var) != 0)
            .min_by_key(|&place| rows[place].terms.len())
        else {
            continue;
        };
        rows.swap(done, place);
        let pivot = rows[done].clone();
        for (_, row) in rows
            .iter_mut()
            .enumerate()
            .filter(|(place, row)| *place != done && factor(row, var) != 0)
        {
            let Some(reduced) =
                Linear::combine([(factor(&pivot, var), &*row), (-factor(row, var), &pivot)])
            else {
                return Vec::new();
            };
            let (divisor, bare) = reduced.factored();
            *row = if reduced.constant % divisor == 0 {
                bare.plus(reduced.constant / divisor)
            } else {
                reduced
            };
        }
        done += 1;
    }
    let is_useful = |row: &Linear| {
        row.terms.len() <= shortest
            && *row != Linear::default()
            && !given.contains(row)
            && row.range(&model.domains).is_some()
    };
    rows.into_iter().filter(is_useful).collect()
}
