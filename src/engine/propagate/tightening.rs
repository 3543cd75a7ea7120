//! Turns an involved rule on a few decisions into the table of its solutions, which hides nothing from propagation.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::model::{Form, Model, Var};

const MOST_DECISIONS: usize = 8;
const MOST_PARTS: usize = 400;
const MOST_TRIED: u64 = 50_000;
const MOST_ROWS: usize = 6_000;
/// The parts that one model may evaluate for such tables.
const BUDGET: u64 = 20_000_000;

struct Rule<'a> {
    demand: &'a Form,
    /// The definitions that it needs, each after its inputs.
    parts: Vec<(Var, &'a Form)>,
    scope: &'a [Var],
    /// Whether another rule makes all the decisions differ, so that only such rows need be tried.
    differ: bool,
}

/// `scopes` is `Model::scopes`, or empty.
pub fn tighten(model: &mut Model, scopes: &[Vec<Var>]) {
    let definitions = model.definitions();

    let lists = model
        .demands()
        .filter_map(
            |form| if let Form::AllDifferent(entries) = form { Some(entries) } else { None },
        )
        .take(MOST_PARTS)
        .collect_vec();
    let (mut budget, mut values) =
        (BUDGET, model.domains.iter().map(|domain| domain.low).collect_vec());
    let mut table = |(demand, scope): (&Form, &Vec<Var>)| {
        let scope = scope
            .iter()
            .copied()
            .filter(|&var| model.domains[var].only().is_none())
            .sorted()
            .collect_vec();
        (3..=MOST_DECISIONS).contains(&scope.len()).then_some(())?;
        let parts = parts_of(demand.inputs(), &definitions)
            .filter(|parts| parts.len() >= 2 * scope.len())?;
        let differ = lists
            .iter()
            .any(|entries| scope.iter().all(|&var| entries.binary_search(&(var, 0)).is_ok()));
        let sizes = scope.iter().zip(0..).map(|(&var, place)| {
            model.domains[var].size().saturating_sub(if differ { place } else { 0 }).max(1)
        });
        let tried =
            Some(sizes.fold(1, u64::saturating_mul)).filter(|&tried| tried <= MOST_TRIED)?;
        budget = budget.checked_sub(tried * parts.len() as u64)?;
        let (mut rows, mut steps_left) = (Vec::new(), 20 * tried * scope.len() as u64);
        Rule { demand, parts, scope: &scope, differ }.list(
            0,
            model,
            &mut values,
            &mut rows,
            &mut steps_left,
        )?;
        Some(Form::Table(scope, rows.into()))
    };
    let tables = model.demands().zip(scopes).map(&mut table).collect_vec();
    let demands = model.constraints.iter_mut().filter(|constraint| constraint.result.is_none());
    for (constraint, table) in
        demands.zip(tables).filter_map(|(constraint, table)| Some((constraint, table?)))
    {
        constraint.form = table;
    }
    model.drop_unused();
}

/// The definitions that these variables need, each after its inputs. None if they are many.
pub fn parts_of<'a>(
    mut waiting: Vec<Var>,
    definitions: &[Option<&'a Form>],
) -> Option<Vec<(Var, &'a Form)>> {
    let mut found = BTreeSet::new();
    while let Some(var) = waiting.pop() {
        waiting.extend(
            definitions[var].filter(|_| found.insert(var)).into_iter().flat_map(Form::inputs),
        );
        (found.len() <= MOST_PARTS).then_some(())?;
    }
    found.into_iter().map(|var| Some((var, definitions[var]?))).collect()
}

impl Rule<'_> {
    /// Adds the rows that begin with the values of the first `depth` decisions. None if they are too many, or can't be told.
    fn list(
        &self,
        depth: usize,
        model: &Model,
        values: &mut [i64],
        rows: &mut Vec<i64>,
        steps_left: &mut u64,
    ) -> Option<()> {
        let Some(&next) = self.scope.get(depth) else {
            for &(var, form) in &self.parts {
                values[var] = form.evaluate(values)?;
            }
            if self.demand.evaluate(values)? != 0 {
                rows.extend(self.scope.iter().map(|&var| values[var]));
            }
            return (rows.len() <= MOST_ROWS * depth).then_some(());
        };
        for value in model.domains[next].iter() {
            *steps_left = steps_left.checked_sub(1)?;
            if !self.differ || self.scope[..depth].iter().all(|&earlier| values[earlier] != value) {
                values[next] = value;
                self.list(depth + 1, model, values, rows, steps_left)?;
            }
        }
        Some(())
    }
}
