//! The graph's variables as formulas in what can be read off a route.

use itertools::Itertools;

use super::Translator;
use crate::engine::route::model::{
    self as route, Checkpoint, Formula, Hit, Interval, Node, Operation, Part, Sum,
};
use crate::model::{self, Form, Linear, Literal, Reading, Test, Values, Var};

/// The parts that may be evaluated for the table of one or two places.
pub const MOST_WORK: u64 = 5_000_000;
/// The most ranges, or steps of a function, that are written out.
const MOST_PIECES: usize = 1024;

/// The place of a table among others, which it joins unless it is there.
pub fn interned<T: PartialEq>(tables: &mut Vec<T>, table: T) -> usize {
    tables.iter().position(|other| *other == table).unwrap_or_else(|| {
        tables.push(table);
        tables.len() - 1
    })
}

/// Small enough for the tables of any graph to add up in `i64`.
pub fn weight(number: i64) -> Option<i64> {
    (number.unsigned_abs() < 1 << 36).then_some(number)
}

impl Translator<'_> {
    pub(super) fn truth(&mut self, literal: Literal) -> Option<Formula> {
        // The model does not know that a count of hits is a bit.
        let formula = self.number(literal.var)?;
        let formula =
            if self.reading(literal.var).is_some() { formula.reaches(1) } else { formula };
        Some(if literal.value { formula } else { formula.under(Operation::IsZero) })
    }

    pub(super) fn number(&mut self, var: Var) -> Option<Formula> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        if !self.builder.is_open(var) {
            return weight(self.builder.domains[var].low).map(Formula::Constant);
        }
        self.by_places(var)
            .or_else(|| stacker::maybe_grow(64 << 10, 1 << 20, || self.composed(var)))
    }

    fn composed(&mut self, var: Var) -> Option<Formula> {
        let hits = |item, hit| Formula::Read(route::Reading::Hits(item, hit));
        let form = self.builder.form(var)?;
        Some(match form {
            Form::Reading(..) => match *self.reading(var)? {
                Reading::Length => Formula::Read(route::Reading::Length),
                Reading::Number(node) => Formula::Read(route::Reading::Number(node)),
                Reading::Stops(node) => hits(node, Hit::Stop),
                Reading::Passes(node) => hits(node, Hit::Pass),
                Reading::Edge(edge) => hits(self.model.edge_item(edge), Hit::Stop),
                Reading::Touches(node) => Formula::apply(
                    Operation::Add,
                    [Hit::Stop, Hit::Pass].map(|hit| hits(node, hit)),
                )
                .reaches(1),
                Reading::Uses(_) | Reading::Turns(..) | Reading::Pairs(_) => {
                    self.tabled(&Linear::var(var))?
                }
                _ => return None,
            },
            Form::Sum(sum) => self.sum(sum)?,
            Form::Compare(sum, Test::NotPositive) => self.sum(&sum.negated())?.reaches(0),
            Form::Compare(sum, Test::Zero) => self.sum(sum)?.under(Operation::IsZero),
            Form::Member(input, values) => {
                among(self.number(*input)?, values, &self.builder.domains[*input])?
            }
            Form::Any(literals) => self.any(literals)?,
            Form::Operation(model::Operation::Product, ..) => {
                Formula::apply(Operation::Multiply, self.inputs(form)?)
            }
            Form::Operation(model::Operation::Remainder, left, right) => self.number(*left)?.under(
                Operation::Remainder(self.builder.domains[*right].only().filter(|&by| by > 0)?),
            ),
            Form::Absolute(input) => self.number(*input)?.under(Operation::Abs),
            Form::Maximum(_) => Formula::apply(Operation::Greatest, self.inputs(form)?),
            Form::Minimum(_) => Formula::apply(Operation::Least, self.inputs(form)?),
            Form::Element(index, entries) => {
                let mut cases = Vec::new();
                for &(key, entry) in entries {
                    let is_taken = self.number(*index)?.equals(Formula::Constant(key));
                    cases
                        .push(Formula::apply(Operation::Multiply, [is_taken, self.number(entry)?]));
                }
                Formula::apply(Operation::Add, cases)
            }
            // A function of one number is a sum of steps.
            Form::Lookup(inputs, lookup) if let [input] = inputs[..] => {
                let mut steps = vec![Formula::Constant(weight(lookup.outputs[0])?)];
                for ((_, before), (from, after)) in
                    lookup.axes[0].iter().zip(&lookup.outputs).tuple_windows()
                {
                    if after != before {
                        steps
                            .push(self.number(input)?.reaches(from).times(weight(after - before)?));
                    }
                }
                (steps.len() <= MOST_PIECES).then(|| Formula::apply(Operation::Add, steps))?
            }
            _ => return None,
        })
    }

    fn inputs(&mut self, form: &Form) -> Option<Vec<Formula>> {
        form.inputs().into_iter().map(|input| self.number(input)).collect()
    }

    /// The alternatives that a table can count are counted together.
    pub(super) fn any(&mut self, literals: &[Literal]) -> Option<Formula> {
        let (mut counted, mut others) = (Vec::new(), Vec::new());
        for &literal in literals {
            match self.counted(literal) {
                Some((
                    _,
                    Reading::Stops(_) | Reading::Passes(_) | Reading::Edge(_) | Reading::Touches(_),
                )) if literals.len() <= route::MOST_LOCAL_NODES => {
                    others.push(self.truth(literal)?)
                }
                Some((var, _)) => counted.push(Linear::var(var)),
                None if literals.len() > route::MOST_LOCAL_NODES
                    && self.conjuncts(literal).is_some() =>
                {
                    counted.push(literal.into())
                }
                None => others.push(self.truth(literal)?),
            }
        }
        if !counted.is_empty() {
            others.push(
                self.tabled(&Linear::combine(counted.iter().map(|part| (1, part)))?)?.reaches(1),
            );
        }
        Some(Formula::any(others))
    }

    /// A function of what stands at one or two fixed places, or at the end, as a table.
    fn by_places(&mut self, var: Var) -> Option<Formula> {
        let places = self.places[var].clone()?;
        let readings: Vec<&Reading> =
            places.iter().map(|&place| self.reading(place)).collect::<Option<_>>()?;
        (readings.len() == 1 || !readings.contains(&&Reading::End)).then_some(())?;
        let values = self.builder.table_of(var, &places, MOST_WORK)?;
        values.iter().try_for_each(|&value| weight(value).map(drop))?;
        let only_node = values.iter().positions(|&value| value != 0).exactly_one().ok();
        let part = |reading: &&Reading| match **reading {
            Reading::Stop(moves) => Some(Part::Stop(moves)),
            Reading::Move(moves) => Some(Part::Move(moves)),
            _ => None,
        };
        match (&readings[..], only_node) {
            ([Reading::Stop(0)], _) => self.total(Sum { start: values, ..Sum::default() }),
            ([Reading::End], _) => self.total(Sum { end: values, ..Sum::default() }),
            // A node's number is bounded by its distance, which prunes long before the place is reached.
            ([Reading::Stop(moves)], Some(node)) if self.model.is_path() && values[node] == 1 => {
                Some(
                    Formula::Read(route::Reading::Number(node as Node))
                        .equals(Formula::Constant(*moves as i64 + 1)),
                )
            }
            _ => {
                let (parts, extent) = (
                    readings.iter().map(part).collect::<Option<_>>()?,
                    Interval::around(values.iter().copied()),
                );
                let checkpoint = Checkpoint { parts, values, missing: extent.low, extent };
                Some(Formula::Read(route::Reading::Checkpoint(interned(
                    &mut self.model.checkpoints,
                    checkpoint,
                ))))
            }
        }
    }
}

/// That a number of that domain is one of these values.
fn among(number: Formula, values: &Values, domain: &Values) -> Option<Formula> {
    let between = |low: i64, high: i64| match (low <= domain.low, high >= domain.high) {
        _ if low == high && low > domain.low => number.clone().equals(Formula::Constant(low)),
        (true, _) => Formula::Constant(high).minus(number.clone()).reaches(0),
        (_, true) => number.clone().reaches(low),
        _ => number.clone().lies_between(low, high),
    };
    if !values.has_gaps() {
        return Some(between(values.low, values.high));
    } else if let Ok(stride) =
        values.iter().tuple_windows().map(|(one, next)| next - one).all_equal_value()
    {
        let is_in_step = number
            .clone()
            .under(Operation::Remainder(stride))
            .equals(Formula::Constant(values.low.rem_euclid(stride)));
        return Some(Formula::all([between(values.low, values.high), is_in_step]));
    }
    let ranges = values.iter().map(|value| (value, value));
    let ranges = ranges
        .coalesce(
            |one, next| if one.1 + 1 == next.0 { Ok((one.0, next.1)) } else { Err((one, next)) },
        )
        .collect_vec();
    (ranges.len() <= MOST_PIECES)
        .then(|| Formula::any(ranges.into_iter().map(|(low, high)| between(low, high))))
}
