//! Numbers and truths about a route, as formulas. What can be undefined has no form, save within a table.

use itertools::Itertools;

use super::analysis::{Miss, ROUTE, Read, Reader, attempted, need, weight};
use crate::compile::facts;
use crate::engine::route::model::{Formula, Hit, Item, Node, Operation, Reading};
use crate::tree::{self, Collect, Kind, Operator, Relation, Term, VariableId};
use crate::value::Value;

/// The first of the stand-ins for parts of a route while a term is tabulated.
pub(super) const FIRST_PART: VariableId = 1;
const MOST_ALTERNATIVES: usize = 200;
/// The greatest length or number that a truth is tabulated on.
const MOST_TABULATED: i64 = 1000;

pub(super) fn hits(item: Item, by_passing: bool) -> Formula {
    let kinds = [Hit::Stop, Hit::Pass].into_iter().take(1 + usize::from(by_passing));
    Formula::apply(Operation::Add, kinds.map(|hit| Formula::Read(Reading::Hits(item, hit))))
}

fn either(condition: Formula, then: Formula, otherwise: Formula) -> Formula {
    let branches = [(condition.clone().under(Operation::IsZero), otherwise), (condition, then)];
    Formula::apply(
        Operation::Add,
        branches.map(|(taken, value)| Formula::apply(Operation::Multiply, [taken, value])),
    )
}

impl Reader<'_> {
    pub(super) fn truth(&mut self, term: &Term) -> Read<Formula> {
        if let Some(truth) = term.constant().and_then(Value::as_bool) {
            return Ok(Formula::Constant(truth.into()));
        }
        if let Some(formula) = attempted(self.of_one_place(term, true))? {
            return Ok(formula);
        }
        match self.composed_truth(term) {
            Err(Miss::NoForm) => self.rationed(|reader| {
                attempted(reader.of_one_number(term))?
                    .map_or_else(|| reader.of_two_places(term, true), Ok)
            }),
            read => read,
        }
    }

    fn composed_truth(&mut self, term: &Term) -> Read<Formula> {
        match &term.kind {
            Kind::Truth(inner) => self.truth(inner),
            Kind::Not(inner) => Ok(self.truth(inner)?.under(Operation::IsZero)),
            Kind::And(parts) => Ok(Formula::all(self.each(parts, Self::truth)?)),
            Kind::Or(parts) => Ok(Formula::any(self.each(parts, Self::truth)?)),
            Kind::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                let otherwise = Formula::all([
                    condition.clone().under(Operation::IsZero),
                    self.truth(otherwise)?,
                ]);
                Ok(Formula::any([Formula::all([condition, self.truth(then)?]), otherwise]))
            }
            Kind::Compare(relation, left, right) => {
                match attempted(self.comparison(*relation, left, right))? {
                    Some(formula) => Ok(formula),
                    None => self.set_comparison(*relation, left, right),
                }
            }
            Kind::Comprehension(inner) if matches!(inner.collect, Collect::All | Collect::Any) => {
                self.fold(inner)
            }
            _ if Self::is_call(term, "uncrossed") => self.uncrossed(),
            _ => match term.call_named("all_different") {
                Some([items]) => self.all_different(items),
                _ => Err(Miss::NoForm),
            },
        }
    }

    fn each(
        &mut self,
        terms: &[Term],
        read: fn(&mut Self, &Term) -> Read<Formula>,
    ) -> Read<Vec<Formula>> {
        terms.iter().map(|term| read(self, term)).collect()
    }

    fn comparison(&mut self, relation: Relation, left: &Term, right: &Term) -> Read<Formula> {
        let sides = match relation {
            Relation::In => {
                return among(self.number(left)?, right.constant().ok_or(Miss::NoForm)?);
            }
            Relation::Equal | Relation::Unequal if facts::is_truth(left) => {
                vec![self.truth(left)?, self.truth(right)?]
            }
            _ => self.scaled_alike(&[left, right])?,
        };
        let (left, right) = sides.into_iter().collect_tuple().ok_or(Miss::NoForm)?;
        Ok(match relation {
            Relation::Equal | Relation::In => left.equals(right),
            Relation::Unequal => left.equals(right).under(Operation::IsZero),
            Relation::Less => right.minus(left).reaches(1),
            Relation::AtMost => right.minus(left).reaches(0),
            Relation::Greater => left.minus(right).reaches(1),
            Relation::AtLeast => left.minus(right).reaches(0),
        })
    }

    pub(super) fn number(&mut self, term: &Term) -> Read<Formula> {
        if let Some(value) = term.constant() {
            return weight(value).map(Formula::Constant);
        }
        if let Some(formula) = attempted(self.of_one_place(term, false))? {
            return Ok(formula);
        }
        match self.composed_number(term) {
            Err(Miss::NoForm) => self.rationed(|reader| reader.of_two_places(term, false)),
            read => read,
        }
    }

    fn composed_number(&mut self, term: &Term) -> Read<Formula> {
        match &term.kind {
            Kind::Negate(inner) => Ok(self.number(inner)?.under(Operation::Negate)),
            Kind::Binary(operator, left, right) => {
                match (operator, self.number(left)?, self.number(right)?) {
                    (Operator::Add, left, right) => {
                        Ok(Formula::apply(Operation::Add, [left, right]))
                    }
                    (Operator::Subtract, left, right) => Ok(left.minus(right)),
                    (Operator::Multiply, left, right) => {
                        Ok(Formula::apply(Operation::Multiply, [left, right]))
                    }
                    (Operator::Mod, left, Formula::Constant(by @ 1..)) => {
                        Ok(left.under(Operation::Remainder(by)))
                    }
                    (Operator::Divide, _, Formula::Constant(by)) if by.abs() > 1 => {
                        Err(Miss::Fraction(by.abs()))
                    }
                    (Operator::Power, left, Formula::Constant(power @ 1..=3)) => {
                        Ok(Formula::apply(Operation::Multiply, vec![left; power as usize]))
                    }
                    _ => Err(Miss::NoForm),
                }
            }
            Kind::If(condition, then, otherwise) => {
                Ok(either(self.truth(condition)?, self.number(then)?, self.number(otherwise)?))
            }
            Kind::Comprehension(inner)
                if matches!(inner.collect, Collect::Count | Collect::Sum) =>
            {
                self.fold(inner)
            }
            Kind::Builtin(builtin, arguments) => self.function(builtin.name(), arguments),
            _ => Err(Miss::NoForm),
        }
    }

    fn function(&mut self, name: &str, arguments: &[Term]) -> Read<Formula> {
        let is_route = |term: &Term| term.kind == Kind::Variable(ROUTE);
        let listed = match arguments {
            [only] => {
                if let Kind::List(items) = &only.kind {
                    &items[..]
                } else {
                    &[]
                }
            }
            _ => arguments,
        };
        match (name, arguments) {
            ("length", [route]) if is_route(route) => Ok(Formula::Read(Reading::Length)),
            ("number", [route, node]) if is_route(route) && self.has_start() => {
                Ok(Formula::Read(Reading::Number(self.constant_node(node)?)))
            }
            ("occurrences", [list, node])
                if Self::is_call(list, "stops") || Self::is_call(list, "track") =>
            {
                Ok(hits(self.constant_node(node)?, Self::is_call(list, "track")))
            }
            ("size", [items]) => self.size(items),
            ("min" | "max", [items]) if listed.is_empty() => {
                self.rationed(|reader| reader.extreme_key(items, name == "max"))
            }
            ("abs", [inner]) => Ok(self.number(inner)?.under(Operation::Abs)),
            _ if listed.is_empty() => Err(Miss::NoForm),
            ("sum", [_]) => Ok(Formula::apply(Operation::Add, self.each(listed, Self::number)?)),
            ("count", [_]) => Ok(Formula::apply(Operation::Add, self.each(listed, Self::truth)?)),
            ("min", _) => Ok(Formula::apply(Operation::Least, self.each(listed, Self::number)?)),
            ("max", _) => Ok(Formula::apply(Operation::Greatest, self.each(listed, Self::number)?)),
            _ => Err(Miss::NoForm),
        }
    }

    fn constant_node(&self, term: &Term) -> Read<Node> {
        term.constant().and_then(|node| self.domain.graph.find(node)).ok_or(Miss::NoForm)
    }

    /// Any truth about the length alone, or about the number of one node, as the ranges where it holds.
    fn of_one_number(&mut self, term: &Term) -> Read<Formula> {
        let mut numbers = Vec::new();
        let opened = tree::replace(term, &mut |part| {
            part.call_named("number").or_else(|| part.call_named("length"))?;
            numbers.push(part.clone());
            Some(Kind::Variable(FIRST_PART).at(part.span))
        });
        let number = numbers.iter().all_equal_value().map_err(|_| Miss::NoForm)?;
        let most = self.model.longest as i64 + 1;
        need(most <= MOST_TABULATED && !self.problem.variables_of(&opened).contains(&ROUTE))?;
        let number = self.composed_number(number)?;
        let mut ranges: Vec<(i64, i64)> = Vec::new();
        for value in 0..=most {
            self.spend(1)?;
            self.evaluator.assign(FIRST_PART, Value::from(value));
            match (self.evaluator.holds(&opened)?, ranges.last_mut()) {
                (false, _) => {}
                (true, Some((_, high))) if *high + 1 == value => *high = value,
                (true, _) => ranges.push((value, value)),
            }
        }
        need(ranges.len() <= MOST_ALTERNATIVES)?;
        Ok(Formula::any(
            ranges.into_iter().map(|(low, high)| number.clone().lies_between(low, high)),
        ))
    }
}

fn among(number: Formula, collection: &Value) -> Read<Formula> {
    if let Some(set) = collection.as_set().filter(|set| set.as_range().is_some()) {
        let (low, high) = set.first().zip(set.last()).ok_or(Miss::NoForm)?;
        return Ok(number.lies_between(weight(&low)?, weight(&high)?));
    }
    let (Value::Set(_) | Value::List(_)) = collection else { return Err(Miss::NoForm) };
    let items = collection.items()?;
    need(items.len() <= MOST_ALTERNATIVES)?;
    let is_item = |item| Ok(number.clone().equals(Formula::Constant(weight(item)?)));
    Ok(Formula::any(items.iter().map(is_item).collect::<Read<Vec<_>>>()?))
}
