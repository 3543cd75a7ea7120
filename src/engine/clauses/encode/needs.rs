//! What the demands need of each variable, so that nothing else is encoded.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::totals::Window;
use crate::compile::builder::Builder;
use crate::model::{Form, Literal, Lookup, Test, Values, Var, each_row};

/// A demand on a few small decisions is written as the rows that break it, if there are few.
const MOST_DECISIONS: usize = 4;
const MOST_PARTS: usize = 16;
const MOST_WORK: u64 = 4000;

pub type Windows<'a> = FxHashMap<&'a [(Var, i64)], Window>;

pub struct Needs<'a> {
    builder: &'a Builder,
    /// For each variable, whether its being 0, and its being 1, must imply what it stands for (Plaisted and Greenbaum).
    pub polarities: Vec<[bool; 2]>,
    /// For the terms of each sum that is compared.
    pub windows: Windows<'a>,
}

impl<'a> Needs<'a> {
    /// `numbers` are needed whole.
    pub fn new(
        builder: &'a Builder,
        demands: impl Iterator<Item = Literal>,
        numbers: impl Iterator<Item = Var>,
    ) -> Needs<'a> {
        let polarities = vec![[false; 2]; builder.domains.len()];
        let mut needs = Needs { builder, polarities, windows: Windows::default() };
        numbers.for_each(|var| needs.polarities[var] = [true; 2]);
        demands.for_each(|demand| needs.open(demand));
        for var in (builder.decisions..builder.domains.len()).rev() {
            for value in [false, true] {
                if needs.polarities[var][usize::from(value)] {
                    needs.open(Literal { var, value });
                }
            }
        }
        needs
    }

    /// Notes what it takes to enforce the literal's form.
    fn open(&mut self, literal: Literal) {
        let mut need = |var: Var, value: bool| self.polarities[var][usize::from(value)] = true;
        match self.builder.form(literal.var) {
            Some(Form::Any(parts)) => {
                parts.iter().for_each(|part| need(part.var, part.value == literal.value));
            }
            Some(form) => {
                form.inputs().into_iter().for_each(|var| self.polarities[var] = [true; 2]);
                if let Form::Compare(sum, test) = form {
                    let (target, is_bound) = (-sum.constant, *test == Test::NotPositive);
                    let window = Window {
                        low: target - i64::from(!is_bound),
                        high: target + 1,
                        is_capped: !is_bound || literal.value,
                        is_floored: !is_bound || !literal.value,
                    };
                    self.windows.entry(&sum.terms).or_insert(window).join(window);
                }
            }
            None => {}
        }
    }
}

/// A demand that takes fewer clauses than its parts would.
pub enum Shortcut {
    /// Its decisions, and the rows that break it.
    Nogoods(Vec<Var>, Vec<Vec<i64>>),
    /// It says that two variables differ, and a clique says so too.
    Covered,
    /// It tests an element: the index, and each key with its entry and the values that the test allows there.
    Entrywise(Var, Vec<(i64, Var, Values)>),
}

impl Shortcut {
    pub fn of(builder: &Builder, demand: Literal) -> Option<Shortcut> {
        let entrywise = |element: Var, values: &dyn Fn(Var, i64) -> Option<Values>| {
            let Form::Element(index, entries) = builder.form(element)? else { return None };
            let entries =
                entries.iter().map(|&(key, entry)| Some((key, entry, values(*index, key)?)));
            Some(Shortcut::Entrywise(*index, entries.collect::<Option<_>>()?))
        };
        match builder.form(demand.var)? {
            Form::Member(element, values) => entrywise(*element, &|_, _| Some(values.clone())),
            Form::Compare(sum, Test::Zero) if let [(other, 1), (element, -1)] = sum.terms[..] => {
                let value = |key| Values::between(key + sum.constant, key + sum.constant);
                entrywise(element, &|index, key| (index == other).then(|| value(key)))
            }
            _ => as_nogoods(builder, demand).map(|(scope, rows)| Shortcut::Nogoods(scope, rows)),
        }
    }

    pub fn inputs(&self) -> Vec<Var> {
        match self {
            Shortcut::Nogoods(..) | Shortcut::Covered => Vec::new(),
            Shortcut::Entrywise(index, entries) => {
                entries.iter().map(|it| it.1).chain([*index]).collect()
            }
        }
    }
}

/// The two variables, if the demand is that they differ.
pub fn unequal_pair(builder: &Builder, demand: Literal) -> Option<(Var, Var)> {
    let Form::Compare(sum, Test::Zero) = builder.form(demand.var)? else { return None };
    let [(one, 1), (other, -1)] = sum.terms[..] else { return None };
    (!demand.value && sum.constant == 0 && other < builder.decisions).then_some((one, other))
}

/// If the variable is a function of two small decisions: that function.
pub fn as_function_of_two(builder: &Builder, var: Var) -> Option<(Vec<Var>, Lookup)> {
    let cone = builder.cone([var], MOST_PARTS)?;
    let scope = cone.into_iter().filter(|&var| var < builder.decisions).collect_vec();
    let outputs = (scope.len() == 2).then(|| builder.table_of(var, &scope, 4 * MOST_WORK))??;
    let axes = scope.iter().map(|&var| builder.domains[var].clone()).collect();
    Some((scope, Lookup { axes, outputs }))
}

fn as_nogoods(builder: &Builder, demand: Literal) -> Option<(Vec<Var>, Vec<Vec<i64>>)> {
    let Form::Any(parts) = builder.form(demand.var)? else { return None };
    let is_compound = |part: &Literal| matches!(builder.form(part.var), Some(Form::Compare(..)));
    let cone = builder.cone([demand.var], MOST_PARTS).filter(|_| parts.iter().all(is_compound))?;
    let scope = cone.into_iter().filter(|&var| var < builder.decisions).collect_vec();
    (scope.len() <= MOST_DECISIONS).then_some(())?;
    let truths = builder.table_of(demand.var, &scope, MOST_WORK)?;
    let axes: Vec<Values> = scope.iter().map(|&var| builder.domains[var].clone()).collect();
    let (mut truths, mut rows) = (truths.into_iter(), Vec::new());
    each_row::<()>(&axes, &mut |row| {
        rows.extend((truths.next() != Some(demand.value.into())).then(|| row.to_vec()));
        Ok(())
    })
    .ok()?;
    let is_short = rows.len() as u64 <= axes.iter().map(Values::size).max()?;
    is_short.then_some((scope, rows))
}
