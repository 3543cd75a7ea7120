//! Terms that read only what stands at one or two fixed places of a route, such as `r[4]`, `moves(r)[2]` or `end(r)`.

use itertools::Itertools;

use super::analysis::{Miss, ROUTE, Read, Reader, interned, need, weight};
use super::formulas::FIRST_PART;
use crate::base::fault::Mistake;
use crate::engine::route::model::{Checkpoint, Formula, Interval, Node, Part, Reading, Sum};
use crate::tree::{self, Kind, Term, VariableId};
use crate::value::Value;

const SECOND_PART: VariableId = FIRST_PART + 1;
const MOST_COUPLES: usize = 300_000;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Fixed(Part),
    End,
}

const START: Place = Place::Fixed(Part::Stop(0));

impl Reader<'_> {
    fn place(&self, term: &Term) -> Option<Place> {
        match &term.kind {
            _ if !self.has_start() => None,
            Kind::Index(list, index) => {
                let part = match () {
                    _ if Self::is_call(list, "moves") => Part::Move,
                    _ if Self::is_call(list, "stops") => Part::Stop,
                    _ => (list.kind == Kind::Variable(ROUTE)).then_some(Part::Stop)?,
                };
                let number = index.constant()?.as_i64()?;
                (1..1 << 31).contains(&number).then(|| Place::Fixed(part(number as usize - 1)))
            }
            _ if Self::is_call(term, "end") && !self.model.is_closed() => Some(Place::End),
            _ => (Self::is_call(term, "start") || Self::is_call(term, "end")).then_some(START),
        }
    }

    /// The term with a stand-in for each place that it reads, if it reads nothing else of the route.
    fn with_stand_ins(&self, term: &Term) -> Read<(Term, Vec<Place>)> {
        let mut places = Vec::new();
        let opened = tree::replace(term, &mut |part| {
            Some(
                Kind::Variable(FIRST_PART + interned(&mut places, self.place(part)?)).at(part.span),
            )
        });
        need(!places.is_empty() && !self.problem.variables_of(&opened).contains(&ROUTE))?;
        Ok((opened, places))
    }

    /// The term's value for everything that these stand-ins can be, the last varying fastest.
    fn table(
        &mut self,
        term: &Term,
        stand_ins: &[(VariableId, Part)],
        is_truth: bool,
    ) -> Read<Vec<i64>> {
        let Some((&(stand_in, part), rest)) = stand_ins.split_first() else {
            self.spend(1)?;
            return Ok(vec![match is_truth {
                true => self.evaluator.holds(term)?.into(),
                false => weight(&self.evaluator.value(term)?)?,
            }]);
        };
        let mut table = Vec::new();
        for index in 0..part.range(&self.model) as u32 {
            let value = match part {
                Part::Stop(_) => self.node_value(index),
                Part::Move(_) => Value::Move(self.step(index)),
            };
            self.evaluator.assign(stand_in, value);
            table.extend(self.table(term, rest, is_truth)?);
        }
        Ok(table)
    }

    /// The term's value on every route that lacks one of the parts, if that is always the same.
    fn value_without(
        &mut self,
        opened: &Term,
        stand_ins: &[(VariableId, Part)],
        is_truth: bool,
    ) -> Read<i64> {
        let absent = Kind::Fails(Mistake::new("the route is too short").undefined());
        let lengths = stand_ins.iter().map(|(_, part)| part.fewest_moves(&self.model));
        let mut values = Vec::new();
        for length in lengths.filter(|&length| length > self.model.shortest).collect_vec() {
            let (had, lacked): (Vec<_>, Vec<_>) =
                stand_ins.iter().partition(|(_, part)| part.fewest_moves(&self.model) < length);
            let without = tree::replace(opened, &mut |term| {
                let is_lacked = lacked.iter().any(|&(id, _)| term.kind == Kind::Variable(id));
                is_lacked.then(|| absent.clone().at(term.span))
            });
            values.extend(self.table(&without, &had, is_truth)?);
        }
        Ok(values.into_iter().dedup().at_most_one().map_err(|_| Miss::NoForm)?.unwrap_or(0))
    }

    fn checkpoint(&mut self, opened: &Term, parts: &[Part], is_truth: bool) -> Read<Formula> {
        let stand_ins = (FIRST_PART..).zip(parts.iter().copied()).collect_vec();
        let missing = self.value_without(opened, &stand_ins, is_truth)?;
        let values = self.table(opened, &stand_ins, is_truth)?;
        // A node's number is bounded by its distance, which prunes long before the place is reached.
        if let (&[Part::Stop(place)], true, 0, Ok(node)) = (
            parts,
            is_truth && self.model.is_path(),
            missing,
            values.iter().positions(|&value| value == 1).exactly_one(),
        ) {
            return Ok(Formula::Read(Reading::Number(node as Node))
                .equals(Formula::Constant(place as i64 + 1)));
        }
        let extent = Interval::around(values.iter().copied().chain([missing]));
        let checkpoint = Checkpoint { parts: parts.into(), values, missing, extent };
        Ok(Formula::Read(Reading::Checkpoint(interned(&mut self.model.checkpoints, checkpoint))))
    }

    pub(super) fn of_one_place(&mut self, term: &Term, is_truth: bool) -> Read<Formula> {
        let (opened, places) = self.with_stand_ins(term)?;
        let by_node =
            |reader: &mut Self| reader.table(&opened, &[(FIRST_PART, Part::Stop(0))], is_truth);
        let sum = match places[..] {
            [START] => Sum { start: by_node(self)?, ..Sum::default() },
            [Place::End] => Sum { end: by_node(self)?, ..Sum::default() },
            [Place::Fixed(part)] => return self.checkpoint(&opened, &[part], is_truth),
            _ => return Err(Miss::NoForm),
        };
        Ok(self.total(sum))
    }

    pub(super) fn of_two_places(&mut self, term: &Term, is_truth: bool) -> Read<Formula> {
        let (opened, places) = self.with_stand_ins(term)?;
        let [Place::Fixed(one), Place::Fixed(other)] = places[..] else { return Err(Miss::NoForm) };
        need(one.range(&self.model) * other.range(&self.model) <= MOST_COUPLES)?;
        self.checkpoint(&opened, &[one, other], is_truth)
    }

    /// A whole rule about the start and the end together.
    pub(super) fn couples(&mut self, term: &Term) -> Read<&'static str> {
        let (opened, places) = self.with_stand_ins(term)?;
        let (start_part, end_part) = match places[..] {
            [START, Place::End] => (FIRST_PART, SECOND_PART),
            [Place::End, START] => (SECOND_PART, FIRST_PART),
            _ => return Err(Miss::NoForm),
        };
        let [starts, ends] = [&self.model.starts, &self.model.ends]
            .map(|set| set.ones().map(|node| node as Node).collect_vec());
        need(starts.len() * ends.len() <= MOST_COUPLES)?;
        for (&start, &end) in starts.iter().cartesian_product(&ends) {
            self.spend(1)?;
            self.evaluator.assign(start_part, self.node_value(start));
            self.evaluator.assign(end_part, self.node_value(end));
            if !self.evaluator.holds(&opened)? {
                self.model.banned_couples.insert((start, end));
            }
        }
        Ok("a table of the ends that go together")
    }
}
