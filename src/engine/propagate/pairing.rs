//! An `all_different` of distances, sums or the like of pairs of decisions, as one constraint on those decisions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::tightening::parts_of;
use crate::model::{FARTHEST_PAIRED, Form, Lookup, Model, Var, each_row};

/// The parts that one model may evaluate for such constraints.
const BUDGET: u64 = 5_000_000;
/// With no more values to spare than this, it pays to ask where each can go, which needs a variable for each entry.
const FEW_SPARE: usize = 2;

struct Pairing<'a> {
    model: &'a Model,
    definitions: Vec<Option<&'a Form>>,
    is_shared: Vec<bool>,
    values: Vec<i64>,
    budget: u64,
}

/// For each variable, whether the objective depends on it, or more than one demand does.
fn shared_variables(model: &Model) -> Vec<bool> {
    const SEVERAL: Option<usize> = Some(usize::MAX);
    let mut users = vec![None; model.domains.len()];
    model.objective.into_iter().for_each(|var| users[var] = SEVERAL);
    for (number, constraint) in model.constraints.iter().enumerate().rev() {
        let user = constraint.result.map_or(Some(number), |result| users[result]);
        for var in constraint.form.inputs() {
            users[var] = if users[var].is_none() || users[var] == user { user } else { SEVERAL };
        }
    }
    users.into_iter().map(|user| user == SEVERAL).collect()
}

pub fn pair_up(model: &mut Model) {
    if !model.demands().any(|form| matches!(form, Form::AllDifferent(_))) {
        return;
    }
    let is_shared = shared_variables(model);
    let (definitions, values) =
        (model.definitions(), model.domains.iter().map(|domain| domain.low));
    let mut pairing =
        Pairing { model, definitions, is_shared, values: values.collect(), budget: BUDGET };
    let forms =
        model.constraints.iter().map(|constraint| pairing.paired(&constraint.form)).collect_vec();
    for (constraint, form) in model.constraints.iter_mut().zip(forms) {
        if let Some(form) = form {
            constraint.form = form;
        }
    }
    model.drop_unused();
}

impl Pairing<'_> {
    fn paired(&mut self, form: &Form) -> Option<Form> {
        let Form::AllDifferent(entries) = form else { return None };
        // Another rule that reads an entry would no longer hear which values are taken.
        let defined = entries.iter().filter(|(var, _)| self.definitions[*var].is_some());
        (defined.map(|&(var, _)| self.is_shared[var]).all_equal_value() == Ok(false))
            .then_some(())?;
        let mut numbers = FxHashMap::default();
        let functions: Vec<_> = entries
            .iter()
            .map(|&entry| self.function(entry, &mut numbers))
            .collect::<Option<_>>()?;
        let inputs = functions.iter().flat_map(|(vars, _)| vars).unique().count();
        let is_apt = functions.iter().any(|(vars, _)| vars.len() == 2)
            && (numbers.len() > entries.len() + FEW_SPARE || entries.len() > 2 * inputs)
            && numbers.len() >= entries.len()
            && numbers.len() < usize::from(u16::MAX);
        is_apt.then(|| Form::Unrepeated(functions.into()))
    }

    /// An entry as a function of one or two decisions. Its values are numbered from 1 as they come up.
    fn function(
        &mut self,
        (entry, shift): (Var, i64),
        numbers: &mut FxHashMap<i64, i64>,
    ) -> Option<(Vec<Var>, Lookup)> {
        let Pairing { model: Model { domains, decisions, .. }, values, .. } = self;
        let parts = parts_of(vec![entry], &self.definitions)?;
        let read = parts.iter().flat_map(|(_, form)| form.inputs()).chain([entry]);
        let vars = read.filter(|var| var < decisions).sorted().dedup().collect_vec();
        let axes = vars.iter().map(|&var| domains[var].clone()).collect_vec();
        let is_small = axes.iter().all(|axis| axis.high.max(-axis.low) <= FARTHEST_PAIRED);
        (is_small && (1..=2).contains(&vars.len())).then_some(())?;
        let rows: u64 = axes.iter().map(|axis| axis.span() as u64).product();
        self.budget = self.budget.checked_sub(rows * (1 + parts.len() as u64))?;
        let mut outputs = Vec::new();
        let tabulated = each_row::<()>(&axes, &mut |row| {
            vars.iter().zip(row).for_each(|(&var, &value)| values[var] = value);
            for &(var, form) in &parts {
                values[var] = form.evaluate(values).ok_or(())?;
                // Another rule forbids this row, and what follows may have no value on it.
                if !domains[var].contains(values[var]) {
                    outputs.push(0);
                    return Ok(());
                }
            }
            let next = numbers.len() as i64 + 1;
            outputs.push(*numbers.entry(values[entry] + shift).or_insert(next));
            Ok(())
        });
        tabulated.ok().map(|()| (vars, Lookup { axes, outputs }))
    }
}
