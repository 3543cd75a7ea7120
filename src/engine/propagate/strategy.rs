//! The order in which a search makes its decisions.

use itertools::Itertools;

use crate::engine::propagate::kernel::Strategy;
use crate::model::{Form, Linear, Literal, Model, Test, Var};
use crate::value::graphs::Parts;

/// With more steps than this, the decisions are ordered only by how many rules they are in.
const ORDERING_BUDGET: usize = 20_000_000;
/// With more values than this, two numbers are better put in order than guessed.
const MANY_VALUES: u64 = 16;

/// `scopes` is `Model::scopes`, or empty.
pub fn strategy(model: &Model, scopes: &[Vec<Var>], objective: Option<&Linear>) -> Strategy {
    let mut descending = vec![false; model.decisions];
    let mut order = by_connection(model, scopes);
    if let Some(objective) = objective {
        let pulls = pulls(model, objective);
        descending.iter_mut().zip(&pulls).for_each(|(descending, &pull)| *descending = pull > 0.0);
        if objective.terms.len() > 2 {
            order.sort_by(|&one, &other| pulls[other].abs().total_cmp(&pulls[one].abs()));
        }
    }
    let ruler = model.demands().find_map(|form| {
        if let Form::DistinctDifferences(marks) = form { Some(marks) } else { None }
    });
    let leaders =
        ruler.into_iter().flatten().copied().filter(|&mark| mark < model.decisions).collect_vec();
    order.retain(|var| !leaders.contains(var));
    Strategy {
        order: [&leaders[..], &order].concat(),
        leading: leaders.len(),
        descending,
        ..Strategy::default()
    }
}

/// Next comes the decision that brings most rules nearest to being settled.
fn by_connection(model: &Model, scopes: &[Vec<Var>]) -> Vec<Var> {
    let is_open = |var: &Var| model.domains[*var].only().is_none();
    let scopes = scopes
        .iter()
        .map(|scope| scope.iter().copied().filter(is_open).collect_vec())
        .collect_vec();
    let (mut scores, mut rules) =
        (vec![0.0_f64; model.decisions], vec![Vec::new(); model.decisions]);
    let worth = |open: usize| 1.0 / (open * open) as f64;
    // An equation settles its last variable, where most rules only narrow it.
    let weights = model
        .demands()
        .map(|form| {
            if matches!(form, Form::Compare(_, Test::Zero) | Form::Aligned(_)) { 4.0 } else { 1.0 }
        })
        .collect_vec();
    for (rule, scope) in scopes.iter().enumerate() {
        for &var in scope {
            scores[var] += weights[rule] * worth(scope.len());
            rules[var].push(rule);
        }
    }
    // Rounding makes the ties that symmetry gives exact.
    let rank = |scores: &[f64], var: Var| (-(scores[var] * 1e6).round() as i64, var);
    let mut waiting = (0..model.decisions).collect_vec();
    if scopes.iter().map(|scope| scope.len().pow(2)).sum::<usize>() + model.decisions.pow(2)
        > ORDERING_BUDGET
    {
        waiting.sort_by_key(|&var| rank(&scores, var));
        return waiting;
    }
    let (mut order, mut open) = (Vec::new(), scopes.iter().map(Vec::len).collect_vec());
    while let Some(place) = waiting.iter().position_min_by_key(|&&var| rank(&scores, var)) {
        let var = waiting.swap_remove(place);
        for &rule in &rules[var] {
            open[rule] -= 1;
            let gain = if open[rule] == 0 {
                0.0
            } else {
                weights[rule] * (worth(open[rule]) - worth(open[rule] + 1))
            };
            scopes[rule].iter().for_each(|&other| scores[other] += gain);
        }
        order.push(var);
    }
    order
}

/// Roughly how the objective changes as each decision rises, for what that uses up of the limits on it.
fn pulls(model: &Model, objective: &Linear) -> Vec<f64> {
    let mut pulls = vec![0.0; model.domains.len()];
    objective.terms.iter().for_each(|&(var, factor)| pulls[var] = factor as f64);
    for (var, form) in model.definitions().into_iter().enumerate().rev() {
        let pull = pulls[var];
        match form {
            Some(Form::Sum(sum)) if model.objective != Some(var) => {
                sum.terms.iter().for_each(|&(input, factor)| pulls[input] += pull * factor as f64)
            }
            Some(form @ (Form::Maximum(_) | Form::Minimum(_) | Form::Operation(..))) => {
                form.inputs().into_iter().for_each(|input| pulls[input] += pull)
            }
            Some(Form::Any(literals)) => literals
                .iter()
                .for_each(|literal| pulls[literal.var] += if literal.value { pull } else { -pull }),
            Some(Form::Member(input, values)) if values.high == model.domains[*input].high => {
                pulls[*input] += pull
            }
            _ => {}
        }
    }
    let mut costs = vec![0.0; model.domains.len()];
    for form in model.demands() {
        if let Form::Compare(sum, Test::NotPositive | Test::Zero) = form {
            sum.terms.iter().for_each(|&(var, factor)| {
                costs[var] += (factor as f64 / sum.constant.abs().max(1) as f64).abs()
            });
        }
    }
    pulls.iter().zip(costs).map(|(pull, cost)| pull / (cost + 1e-9)).collect()
}

/// Absolute values that all differ, with hardly a value to spare.
pub fn distances(model: &Model) -> Vec<Var> {
    let definitions = model.definitions();
    let crowded = |form: &Form| {
        let Form::AllDifferent(entries) = form else { return None };
        let is_distance = |&(var, shift): &(Var, i64)| {
            let is_absolute =
                matches!(definitions[var], Some(Form::Absolute(_))) || var < model.decisions;
            is_absolute
                && shift == 0
                && model.domains[var].low >= 0
                && model.domains[var].high <= entries.len() as i64
        };
        let are_defined =
            entries.iter().filter(|&&(var, _)| var >= model.decisions).count() * 2 > entries.len();
        (are_defined && entries.iter().all(is_distance)).then(|| form.inputs())
    };
    model.demands().find_map(crowded).unwrap_or_default()
}

/// The disjunctions whose cases each settle more than a decision would.
pub fn cases(model: &Model, objective: Option<&Linear>) -> Vec<Vec<Literal>> {
    let definitions = model.definitions();
    let is_conjunction = |literal: &Literal| {
        !literal.value && matches!(definitions[literal.var], Some(Form::Any(_)))
    };
    let is_ordering = |literal: &Literal| matches!(definitions[literal.var], Some(Form::Compare(sum, Test::NotPositive)) if sum.terms.iter().all(|&(var, _)| model.domains[var].size() > MANY_VALUES));
    let is_costly = |literal: &Literal| {
        let terms = objective.map_or(&[][..], |objective| &objective.terms);
        terms
            .binary_search_by_key(&literal.var, |term| term.0)
            .is_ok_and(|place| (terms[place].1 < 0) == literal.value)
    };
    let cases = |form: &Form| {
        let Form::Any(literals) = form else { return None };
        let is_telling = (literals.len() > 2 && literals.iter().all(is_costly))
            || (literals.len() > 2 && literals.iter().all(is_conjunction))
            || (literals.len() == 2 && literals.iter().all(is_ordering));
        is_telling.then(|| literals.clone())
    };
    model.demands().filter_map(cases).collect()
}

/// The sets of open decisions that no rule joins, each in the given order.
pub fn independent_parts(model: &Model, scopes: &[Vec<Var>], order: &[Var]) -> Vec<Vec<Var>> {
    let is_open = |var: &Var| model.domains[*var].only().is_none();
    let mut parts = Parts::new(model.decisions);
    for (one, other) in
        scopes.iter().flat_map(|scope| scope.iter().copied().filter(is_open).tuple_windows())
    {
        parts.merge(one as u32, other as u32);
    }
    order
        .iter()
        .copied()
        .filter(is_open)
        .map(|var| (parts.leader(var as u32), var))
        .into_group_map()
        .into_values()
        .sorted()
        .collect()
}
