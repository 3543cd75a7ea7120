//! Tries a test on many options at once. A large board has millions of pairs, too many for the evaluator.

use std::rc::Rc;

use super::numbers::holds;
use super::{Halt, Read, Reader, cost, optional};
use crate::engine::cover::model::OptionId;
use crate::tree::{Field, Kind, LocalId, Operator, Relation, Term};
use crate::value::{self, Value};

/// Tables are dropped when there are so many.
const MOST_TABLES: usize = 64;

/// A whole number for each option tried, and a bound on their magnitude that rules out overflow.
struct Column {
    numbers: Vec<i64>,
    reach: i64,
}

impl Column {
    fn of(numbers: Vec<i64>) -> Read<Column> {
        let reach = numbers.iter().map(|number| number.unsigned_abs()).max().unwrap_or(0);
        Ok(Column { numbers, reach: reach.try_into().map_err(|_| Halt::Unread)? })
    }

    fn joined(
        mut self,
        other: &Column,
        reach: Option<i64>,
        join: impl Fn(i64, i64) -> i64,
    ) -> Read<Column> {
        self.reach = reach.ok_or(Halt::Unread)?;
        self.numbers
            .iter_mut()
            .zip(&other.numbers)
            .for_each(|(mine, &theirs)| *mine = join(*mine, theirs));
        Ok(self)
    }

    fn apply(self, operator: Operator, other: &Column) -> Read<Column> {
        let (sum, product) =
            (self.reach.checked_add(other.reach), self.reach.checked_mul(other.reach));
        let is_positive = || other.numbers.iter().all(|&number| number > 0);
        match operator {
            Operator::Add => self.joined(other, sum, |a, b| a + b),
            Operator::Subtract => self.joined(other, sum, |a, b| a - b),
            Operator::Multiply => self.joined(other, product, |a, b| a * b),
            Operator::Div if is_positive() => self.joined(other, sum, i64::div_euclid),
            Operator::Mod if is_positive() => self.joined(other, sum, i64::rem_euclid),
            Operator::Power if other.numbers.iter().all(|&number| number == 2) => self.squared(),
            _ => Err(Halt::Unread),
        }
    }

    fn squared(mut self) -> Read<Column> {
        self.reach = self.reach.checked_mul(self.reach).ok_or(Halt::Unread)?;
        self.numbers.iter_mut().for_each(|number| *number *= *number);
        Ok(self)
    }
}

/// The value of a term for each option.
enum Operand {
    Same(Value),
    Each(Rc<[Value]>),
}

impl Operand {
    fn at(&self, option: OptionId) -> &Value {
        match self {
            Operand::Same(value) => value,
            Operand::Each(values) => &values[option as usize],
        }
    }
}

/// Both lists ascend.
pub fn without(mut all: Vec<OptionId>, unwanted: &[OptionId]) -> Vec<OptionId> {
    let mut next = 0;
    all.retain(|&option| {
        while unwanted.get(next).is_some_and(|&other| other < option) {
            next += 1;
        }
        unwanted.get(next) != Some(&option)
    });
    all
}

fn those(
    mut among: Vec<OptionId>,
    mut passes: impl FnMut(usize, OptionId) -> Read<bool>,
) -> Read<Vec<OptionId>> {
    let mut kept = 0;
    for place in 0..among.len() {
        among[kept] = among[place];
        kept += usize::from(passes(place, among[place])?);
    }
    among.truncate(kept);
    Ok(among)
}

impl Reader<'_> {
    /// The options that, as the local, give the test the truth wanted. If it reads the set, others may stay too.
    pub(super) fn sift(
        &mut self,
        test: &Term,
        wanted: bool,
        local: LocalId,
        among: Vec<OptionId>,
    ) -> Read<Vec<OptionId>> {
        let inputs = self.inputs(test);
        self.spend(among.len())?;
        let quickly = match &test.kind {
            _ if among.is_empty() => return Ok(among),
            Kind::Truth(inner) => return self.sift(inner, wanted, local, among),
            Kind::Not(inner) => return self.sift(inner, !wanted, local, among),
            Kind::And(parts) | Kind::Or(parts) if matches!(test.kind, Kind::And(_)) == wanted => {
                return parts
                    .iter()
                    .try_fold(among, |among, part| self.sift(part, wanted, local, among));
            }
            _ if inputs.reads_set => {
                let moves = test.call_named("attacks").filter(|_| wanted);
                let reached = moves.map(|arguments| self.neighbours(arguments, local, &among));
                return Ok(optional(reached.unwrap_or(Err(Halt::Unread)))?.unwrap_or(among));
            }
            _ if !inputs.locals.contains(&local) => {
                return Ok(if self.evaluator.holds(test)? == wanted { among } else { Vec::new() });
            }
            Kind::And(_) | Kind::Or(_) => {
                let others = self.sift(test, !wanted, local, among.clone())?;
                return Ok(without(among, &others));
            }
            Kind::Compare(relation, left, right) => {
                self.compared(*relation, [left, right], local, &among)
            }
            Kind::Builtin(builtin, arguments) if builtin.name() == "adjacent" => {
                self.neighbours(arguments, local, &among)
            }
            Kind::Builtin(builtin, arguments) if builtin.name() == "collinear" => {
                self.in_line(arguments, local, &among)
            }
            _ => Err(Halt::Unread),
        };
        if let Some(passed) = optional(quickly)? {
            return Ok(if wanted { passed } else { without(among, &passed) });
        }
        self.spend(among.len() * cost::EVALUATION)?;
        those(among, |_, option| {
            self.evaluator.set_local(local, self.options.value(option).clone(), true);
            Ok(self.evaluator.holds(test)? == wanted)
        })
    }

    fn compared(
        &mut self,
        relation: Relation,
        sides: [&Term; 2],
        local: LocalId,
        among: &[OptionId],
    ) -> Read<Vec<OptionId>> {
        if relation != Relation::In
            && let Some(left) = optional(self.column(sides[0], local, among))?
            && let Some(right) = optional(self.column(sides[1], local, among))?
        {
            return those(among.to_vec(), |place, _| {
                Ok(holds(relation, left.numbers[place], right.numbers[place]))
            });
        }
        let (left, right) = (self.operand(sides[0], local)?, self.operand(sides[1], local)?);
        self.spend(among.len() * cost::MEMBER)?;
        those(among.to_vec(), |_, option| {
            Ok(value::compare(relation, left.at(option), right.at(option))?)
        })
    }

    fn in_line(
        &mut self,
        arguments: &[Term],
        local: LocalId,
        among: &[OptionId],
    ) -> Read<Vec<OptionId>> {
        let cells =
            arguments.iter().map(|cell| self.operand(cell, local)).collect::<Read<Vec<_>>>()?;
        self.spend(among.len() * cost::MEMBER)?;
        those(among.to_vec(), |_, option| {
            let [a, b, c] = [0, 1, 2].map(|place| cells[place].at(option).as_cell());
            let (Some(a), Some(b), Some(c)) = (a, b, c) else { return Err(Halt::Unread) };
            let (u, v) = (a.way_to(b), a.way_to(c));
            Ok((0..3).all(|axis| u[axis] * v[(axis + 1) % 3] == u[(axis + 1) % 3] * v[axis]))
        })
    }

    fn column(&mut self, term: &Term, local: LocalId, among: &[OptionId]) -> Read<Column> {
        self.spend(among.len())?;
        match &term.kind {
            _ if !self.inputs(term).locals.contains(&local) => {}
            Kind::Binary(operator, left, right) => {
                let left = self.column(left, local, among)?;
                return left.apply(*operator, &self.column(right, local, among)?);
            }
            Kind::Field(cell, field @ (Field::X | Field::Y)) if cell.kind == Kind::Local(local) => {
                return self.coordinate(cell, usize::from(*field == Field::Y), local, among);
            }
            Kind::Builtin(builtin, arguments) => match (builtin.name(), &arguments[..]) {
                ("abs", [inner]) => {
                    let mut column = self.column(inner, local, among)?;
                    column.numbers.iter_mut().for_each(|number| *number = number.abs());
                    return Ok(column);
                }
                (name @ ("min" | "max"), [left, right]) => {
                    let (left, right) =
                        (self.column(left, local, among)?, self.column(right, local, among)?);
                    let reach = Some(left.reach.max(right.reach));
                    return left.joined(
                        &right,
                        reach,
                        if name == "min" { i64::min } else { i64::max },
                    );
                }
                ("distance2", [from, to]) => {
                    let mut sum = Column { numbers: vec![0; among.len()], reach: 0 };
                    for axis in 0..3 {
                        let (from, to) = (
                            self.coordinate(from, axis, local, among)?,
                            self.coordinate(to, axis, local, among)?,
                        );
                        sum = sum.apply(
                            Operator::Add,
                            &from.apply(Operator::Subtract, &to)?.squared()?,
                        )?;
                    }
                    return Ok(sum);
                }
                _ => {}
            },
            _ => {}
        }
        self.measured(term, local, among, Value::as_i64)
    }

    fn coordinate(
        &mut self,
        cell: &Term,
        axis: usize,
        local: LocalId,
        among: &[OptionId],
    ) -> Read<Column> {
        self.measured(cell, local, among, |value| Some(value.as_cell()?.coordinates()[axis]))
    }

    fn measured(
        &mut self,
        term: &Term,
        local: LocalId,
        among: &[OptionId],
        measure: impl Fn(&Value) -> Option<i64>,
    ) -> Read<Column> {
        match self.operand(term, local)? {
            Operand::Same(value) => {
                let number = measure(&value).ok_or(Halt::Unread)?;
                Ok(Column {
                    numbers: vec![number; among.len()],
                    reach: number.checked_abs().ok_or(Halt::Unread)?,
                })
            }
            Operand::Each(values) => {
                let mut numbers = vec![0; among.len()];
                for (number, &option) in numbers.iter_mut().zip(among) {
                    *number = measure(&values[option as usize]).ok_or(Halt::Unread)?;
                }
                Column::of(numbers)
            }
        }
    }

    /// For a term that reads the local alone, or not at all.
    fn operand(&mut self, term: &Term, local: LocalId) -> Read<Operand> {
        let inputs = self.inputs(term);
        if !inputs.locals.contains(&local) {
            return Ok(Operand::Same(self.known(term)?));
        }
        if inputs.locals.len() > 1 {
            return Err(Halt::Unread);
        }
        if !self.tables.contains_key(&Term::as_ptr(term)) {
            if self.tables.len() == MOST_TABLES {
                self.tables.clear();
            }
            let table = optional(self.tabulate(term, local))?;
            self.tables.insert(Term::as_ptr(term), (term.clone(), table));
        }
        self.tables[&Term::as_ptr(term)].1.clone().map(Operand::Each).ok_or(Halt::Unread)
    }

    fn tabulate(&mut self, term: &Term, local: LocalId) -> Read<Rc<[Value]>> {
        if term.kind == Kind::Local(local) {
            return Ok(self.values.clone());
        }
        let values = self.values.clone();
        let value = |option: &Value| {
            self.evaluator.set_local(local, option.clone(), true);
            self.known(term)
        };
        values.iter().map(value).collect()
    }
}
