//! A flat graph as a program in 0 and 1: each decision takes just one of its columns, and each row has a limit.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::compile::ConstraintGraph;
use crate::compile::builder::Builder;
use crate::model::{Form, Linear, Test, Var};

const MOST_VALUES: u64 = 1000;
const MOST_ENTRIES: usize = 500_000;
const MOST_PARTS: usize = 20;
/// Sums of such weights are exact in floating point.
const LARGEST_WEIGHT: i64 = 1 << 30;

#[derive(Default)]
pub struct Column {
    pub decision: Var,
    pub value: i64,
    pub profit: i64,
    /// Each row that it adds to, and how much.
    pub loads: Vec<(usize, i64)>,
}

#[derive(Default)]
pub struct Program {
    pub columns: Vec<Column>,
    /// The columns of each decision.
    pub groups: Vec<Range<usize>>,
    pub limits: Vec<i64>,
    pub constant: i64,
}

struct Writer<'a> {
    builder: &'a Builder,
    program: Program,
    /// For a variable that depends on one decision: that, and its value for each of the decision's.
    tables: FxHashMap<Var, (Var, Vec<i64>)>,
    entries: usize,
}

/// A constant, and what each column adds to it.
type Weights = (i64, BTreeMap<usize, i64>);

impl Program {
    pub fn of(graph: &ConstraintGraph) -> Option<Program> {
        let builder = &graph.builder;
        (builder.plain_size() <= MOST_ENTRIES).then_some(())?;
        let mut writer = Writer {
            builder,
            program: Program::default(),
            tables: FxHashMap::default(),
            entries: 0,
        };
        let Program { columns, groups, .. } = &mut writer.program;
        for (decision, domain) in builder.domains[..builder.decisions].iter().enumerate() {
            (domain.size() <= MOST_VALUES && columns.len() <= MOST_ENTRIES).then_some(())?;
            groups.push(columns.len()..columns.len() + domain.size() as usize);
            columns.extend(domain.iter().map(|value| Column {
                decision,
                value,
                ..Column::default()
            }));
        }
        let (constant, profits) = writer.weights(graph.objective.as_ref()?)?;
        writer.program.constant = constant;
        profits
            .into_iter()
            .for_each(|(column, profit)| writer.program.columns[column].profit = profit);
        builder.model(None).demands().try_for_each(|form| writer.demand(form))?;
        Some(writer.program)
    }

    /// Whether the objective does more than count.
    pub fn is_weighted(&self) -> bool {
        self.columns.iter().map(|column| column.profit).unique().nth(3).is_some()
    }
}

impl Writer<'_> {
    fn table(&mut self, var: Var) -> Option<&(Var, Vec<i64>)> {
        if !self.tables.contains_key(&var) {
            let (builder, cone) = (self.builder, self.builder.cone([var], MOST_PARTS)?);
            let open =
                cone.into_iter().filter(|&part| part < builder.decisions && builder.is_open(part));
            let decision = open.exactly_one().ok()?;
            let outputs = builder.table_of(var, &[decision], MOST_PARTS as u64 * MOST_VALUES)?;
            self.tables.insert(var, (decision, outputs));
        }
        self.tables.get(&var)
    }

    fn weights(&mut self, sum: &Linear) -> Option<Weights> {
        let sum = self.builder.settled(sum).ok()?;
        let (mut constant, mut weights) = (sum.constant, BTreeMap::new());
        for (var, factor) in sum.terms {
            let (decision, outputs) = self.table(var)?.clone();
            constant += factor * outputs[0];
            for (column, output) in self.program.groups[decision].clone().zip(&outputs) {
                *weights.entry(column).or_default() += factor * (output - outputs[0]);
            }
            self.entries += outputs.len();
        }
        weights.retain(|_, weight: &mut i64| *weight != 0);
        let fits = weights.values().chain([&constant]).all(|weight| weight.abs() <= LARGEST_WEIGHT);
        (fits && self.entries <= MOST_ENTRIES).then_some((constant, weights))
    }

    /// The sum is not positive.
    fn row(&mut self, (constant, weights): Weights) {
        let Program { columns, limits, .. } = &mut self.program;
        weights
            .into_iter()
            .for_each(|(column, weight)| columns[column].loads.push((limits.len(), weight)));
        limits.push(-constant);
    }

    fn demand(&mut self, form: &Form) -> Option<()> {
        let sums = match form {
            Form::Compare(sum, Test::NotPositive) => vec![sum.clone()],
            Form::Compare(sum, Test::Zero) => vec![sum.clone(), sum.negated()],
            Form::Any(literals) => {
                let each = literals.iter().map(|&literal| Linear::from(literal)).collect_vec();
                vec![Linear::combine(each.iter().map(|part| (-1, part)))?.plus(1)]
            }
            Form::AllDifferent(entries) => {
                let mut takers: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
                for &(var, shift) in entries {
                    for column in self.program.groups.get(var)?.clone() {
                        takers
                            .entry(self.program.columns[column].value + shift)
                            .or_default()
                            .push(column);
                    }
                }
                takers.into_values().for_each(|columns| {
                    self.row((-1, columns.into_iter().map(|it| (it, 1)).collect()))
                });
                Vec::new()
            }
            _ => return None,
        };
        sums.iter().try_for_each(|sum| self.weights(sum).map(|weights| self.row(weights)))
    }
}
