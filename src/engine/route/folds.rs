//! `all`, `any`, `count` and `sum` over the parts of a route, tabulated on every part that it might have.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::analysis::{Miss, Read, Reader, attempted, interned, need, weight};
use super::formulas::hits;
use crate::engine::route::model::{Formula, HopId, Node, Operation, Reading, Sum, entry};
use crate::tree::{Clause, Collect, Comprehension, Kind, Pattern, Term};
use crate::value::{RouteKind, Value};

/// The most turns or pairs that one rule is evaluated on.
const MOST_ENTRIES: usize = 5_000_000;
/// The most hops whose lines are compared.
const MOST_LINES: usize = 20_000;
/// About so many entries of a table are filled in the time of one evaluation.
const ENTRIES_AN_EVALUATION: usize = 16;

/// What one part of a route adds to a fold.
pub(super) type Weigh<'w, 'a> = &'w mut dyn FnMut(&mut Reader<'a>, Value) -> Read<i64>;
type WeighTwo<'w, 'a> = &'w mut dyn FnMut(&mut Reader<'a>, Value, Value) -> Read<i64>;

/// The argument of that library function of one.
pub(super) fn argument<'t>(term: &'t Term, name: &str) -> Option<&'t Term> {
    term.call_named(name).and_then(|arguments| arguments.iter().exactly_one().ok())
}

impl<'a> Reader<'a> {
    pub(super) fn fold(&mut self, whole: &Comprehension) -> Read<Formula> {
        match self.tabulated(whole) {
            Err(Miss::NoForm) => self.rationed(|reader| reader.unrolled(whole)),
            read => read,
        }
    }

    fn tabulated(&mut self, whole: &Comprehension) -> Read<Formula> {
        let rewritten = attempted(self.without_indices(whole))?;
        let (whole, skips_neighbours) =
            rewritten.as_ref().map_or((whole, false), |(whole, skips)| (whole, *skips));
        let [Clause::For(pattern, source), rest @ ..] = &whole.clauses[..] else {
            return Err(Miss::NoForm);
        };
        let total = match rest {
            _ if skips_neighbours => {
                let (inner, stops) =
                    (self.remainder(whole, rest)?, argument(source, "pairs").ok_or(Miss::NoForm)?);
                let pairs = self.pair_sum(stops, true, &mut |reader, a, b| {
                    reader.weigh(pattern, &inner, Value::tuple([a, b]))
                })?;
                self.total(Sum { hops: Vec::new(), ..pairs })
            }
            [Clause::For(second, again), rest @ ..] if again == source => {
                let inner = self.remainder(whole, rest)?;
                let both = |reader: &mut Self, a: &Value, b: &Value| {
                    reader.evaluator.bind(pattern, a.clone())?;
                    reader.weigh(second, &inner, b.clone())
                };
                let apart = self.over_pairs(source, false, &mut |reader, a, b| {
                    Ok(both(reader, &a, &b)? + both(reader, &b, &a)?)
                })?;
                let alike = self.over(source, &mut |reader, part| both(reader, &part, &part))?;
                if whole.collect == Collect::All {
                    return Ok(Formula::all(
                        [apart, alike].map(|total| total.under(Operation::IsZero)),
                    ));
                }
                Formula::apply(Operation::Add, [apart, alike])
            }
            _ => {
                let inner = self.remainder(whole, rest)?;
                let weigh: Weigh = &mut |reader, part| reader.weigh(pattern, &inner, part);
                if whole.collect == Collect::All && self.is_gathered(source) {
                    return self.none_of_gathered(source, weigh);
                }
                if let (Collect::All, Some(list)) = (whole.collect, argument(source, "triples")) {
                    return self.rationed(|reader| reader.none_of_triples(list, weigh));
                }
                self.over(source, weigh)?
            }
        };
        Ok(match whole.collect {
            Collect::All => total.under(Operation::IsZero),
            Collect::Any => total.reaches(1),
            _ => total,
        })
    }

    /// The same fold over these last clauses, which must not read the route.
    fn remainder(&self, whole: &Comprehension, clauses: &[Clause]) -> Read<Term> {
        // An undefined source makes an `any` false only if it comes before what makes it true.
        let is_doubtful = |clause: &Clause| self.problem.can_be_undefined(clause.term());
        need(whole.collect != Collect::Any || !clauses.iter().any(is_doubtful))?;
        let inner = Comprehension {
            collect: whole.collect,
            clauses: clauses.to_vec(),
            body: whole.body.clone(),
        };
        let inner = Kind::Comprehension(inner).at(whole.body.span);
        need(self.problem.variables_of(&inner).is_empty())?;
        Ok(inner)
    }

    /// Under `all`, a part that breaks the rule weighs 1.
    fn weigh(&mut self, pattern: &Pattern, inner: &Term, part: Value) -> Read<i64> {
        self.spend(1)?;
        self.evaluator.bind(pattern, part)?;
        match (self.evaluator.value(inner)?, &inner.kind) {
            (Value::Bool(truth), Kind::Comprehension(fold)) => {
                Ok((truth == (fold.collect == Collect::Any)).into())
            }
            (value, _) => weight(&value),
        }
    }

    pub(super) fn size(&mut self, items: &Term) -> Read<Formula> {
        match items.kind {
            Kind::Comprehension(_) => self.rationed(|reader| reader.key_count(items)),
            _ => self.over(items, &mut |_, _| Ok(1)),
        }
    }

    pub(super) fn over(&mut self, source: &Term, weigh: Weigh<'_, 'a>) -> Read<Formula> {
        if self.is_gathered(source) {
            return self.over_gathered(source, weigh);
        }
        if let Some(list) = argument(source, "pairs") {
            return self
                .over_pairs(list, true, &mut |reader, a, b| weigh(reader, Value::tuple([a, b])));
        }
        let is_open = !self.model.is_closed();
        let runs_along = |name| {
            is_open && argument(source, "consecutive").is_some_and(|list| Self::is_call(list, name))
        };
        let mut sum = Sum::default();
        if Self::is_call(source, "moves") {
            sum.hops =
                self.by_hop(&mut |reader, hop| weigh(reader, Value::Move(reader.step(hop))))?;
        } else if Self::is_call(source, "turns") || runs_along("moves") {
            sum.turns = self.by_turn(weigh)?;
        } else if runs_along("stops") {
            sum.hops = self.by_hop(&mut |reader, hop| {
                let step = reader.step(hop);
                weigh(reader, Value::tuple([step.from().clone(), step.to().clone()]))
            })?;
        } else {
            need(Self::is_call(source, "stops") || Self::is_call(source, "track"))?;
            sum.stops =
                self.model.nodes().map(|node| weigh(self, self.node_value(node))).try_collect()?;
            if Self::is_call(source, "track") {
                sum.hops = self
                    .model
                    .hops
                    .iter()
                    .map(|hop| hop.over.iter().map(|&node| entry(&sum.stops, node)).sum())
                    .collect();
            }
        }
        Ok(self.total(sum))
    }

    fn by_hop(&mut self, weigh: &mut dyn FnMut(&mut Self, HopId) -> Read<i64>) -> Read<Vec<i64>> {
        let mut table = vec![0; self.model.hops.len()];
        for hop in self.usable() {
            table[hop as usize] = weigh(self, hop)?;
        }
        Ok(table)
    }

    fn by_turn(&mut self, weigh: Weigh<'_, 'a>) -> Read<FxHashMap<(HopId, HopId), i64>> {
        let exits = self.model.exits();
        let onward = |hop: HopId| &exits[self.model.hops[hop as usize].to as usize];
        let firsts = self.usable().into_iter().map(|hop| (hop, onward(hop))).collect_vec();
        need(firsts.iter().map(|(_, nexts)| nexts.len()).sum::<usize>() <= MOST_ENTRIES)?;
        let mut table = FxHashMap::default();
        for (first, nexts) in firsts {
            for &next in nexts {
                let weight = weigh(
                    self,
                    Value::tuple([first, next].map(|hop| Value::Move(self.step(hop)))),
                )?;
                table.extend((weight != 0).then_some(((first, next), weight)));
            }
        }
        Ok(table)
    }

    /// Over each two items of the list, the earlier first if `order_matters`.
    pub(super) fn over_pairs(
        &mut self,
        list: &Term,
        order_matters: bool,
        weigh: WeighTwo<'_, 'a>,
    ) -> Read<Formula> {
        self.pair_sum(list, order_matters, weigh).map(|sum| self.total(sum))
    }

    /// Of an open route's stops, the successive ones earn their weight by the hop between them.
    fn pair_sum(&mut self, list: &Term, order_matters: bool, weigh: WeighTwo<'_, 'a>) -> Read<Sum> {
        let (hops, is_set) = (self.usable(), Self::is_call(list, "visited"));
        need(hops.len().max(self.model.node_count).pow(2) <= MOST_ENTRIES)?;
        self.spend(hops.len().pow(2) / ENTRIES_AN_EVALUATION)?;
        // Sets and bags ascend, as the numbers of hops and nodes do.
        let ascends = is_set || !self.has_start() || !order_matters;
        let is_moves = Self::is_call(list, "moves");
        let parts = if is_moves {
            (0..self.model.hops.len() as HopId).map(|hop| Value::Move(self.step(hop))).collect_vec()
        } else {
            need(Self::is_call(list, "stops") || is_set && self.model.is_path())?;
            need(ascends || !self.model.is_closed())?;
            self.domain.graph.nodes().to_vec()
        };
        let may_repeat =
            if is_moves { self.domain.kind == RouteKind::Walk } else { !self.model.is_path() };
        let mut known = vec![None; parts.len() * parts.len()];
        let mut weigh_parts = |reader: &mut Self, a: u32, b: u32| -> Read<i64> {
            let (a, b) = if ascends {
                (a.min(b) as usize, a.max(b) as usize)
            } else {
                (a as usize, b as usize)
            };
            let slot = &mut known[a * parts.len() + b];
            if slot.is_none() && (a != b || may_repeat) {
                *slot = Some(weigh(reader, parts[a].clone(), parts[b].clone())?);
            }
            Ok(slot.unwrap_or(0))
        };
        // The stops of a closed route are where its hops arrive. Of an open one, the earlier is where a hop sets out.
        let is_open = !self.model.is_closed();
        let mut sum = Sum::default();
        for (&earlier, &later) in hops.iter().cartesian_product(&hops) {
            let [first, second] = [earlier, later].map(|hop| &self.model.hops[hop as usize]);
            let (a, b) = if is_moves {
                (earlier, later)
            } else {
                (if is_open { first.from } else { first.to }, second.to)
            };
            let weight = weigh_parts(self, a, b)?;
            sum.pairs.extend((weight != 0).then_some(((earlier, later), weight)));
        }
        if is_open && !is_moves {
            sum.hops = self.by_hop(&mut |reader, hop| {
                let hop = &reader.model.hops[hop as usize];
                let (from, to) = (hop.from, hop.to);
                weigh_parts(reader, from, to)
            })?;
        }
        Ok(sum)
    }

    pub(super) fn no_node_twice(&self, by_passing: bool) -> Formula {
        let at_most_once = |node: Node| hits(node, by_passing).reaches(2).under(Operation::IsZero);
        Formula::all(self.model.nodes().map(at_most_once))
    }

    /// With no loops, a route that crosses nowhere meets itself only where it stops twice.
    pub(super) fn uncrossed(&mut self) -> Read<Formula> {
        let hops = self.usable();
        need(hops.len() <= MOST_LINES && self.model.hops.iter().all(|hop| hop.from != hop.to))?;
        let mut lines: Vec<(HopId, _)> = hops
            .iter()
            .map(|&hop| self.step(hop).drawing().map(|line| (hop, line)))
            .try_collect()?;
        // Only lines that overlap along the board's longest axis are compared.
        let places = |axis| lines.iter().map(|(_, line)| line.extent(axis)).unique().count();
        let axis = (0..3).max_by_key(|&axis| places(axis)).unwrap_or(0);
        lines.sort_by_key(|(_, line)| line.extent(axis));
        let wraps = !self.domain.graph.wrap().is_none();
        let mut sum = Sum::default();
        for (place, (one, line)) in lines.iter().enumerate() {
            self.problem.watch().check()?;
            need(sum.pairs.len() <= MOST_ENTRIES)?;
            let near = lines[place..]
                .iter()
                .take_while(|(_, other)| wraps || other.extent(axis).0 <= line.extent(axis).1);
            for (other, _) in near.filter(|(_, other)| line.crosses(other)) {
                sum.pairs.extend([((*one, *other), 1), ((*other, *one), 1)]);
            }
        }
        let apart = self.total(sum).under(Operation::IsZero);
        Ok(if self.model.is_path() {
            apart
        } else {
            Formula::all([apart, self.no_node_twice(false)])
        })
    }

    /// Reads a sum. What is the same for every move or stop becomes a multiple of the length.
    pub(super) fn total(&mut self, mut sum: Sum) -> Formula {
        let (mut each, mut first) = (0, 0);
        if let Ok(&weight) = sum.stops.iter().all_equal_value() {
            (each, first) = (weight, if self.model.is_closed() { 0 } else { weight });
            sum.stops.clear();
        }
        if let Ok(weight) =
            self.model.usable_hops().map(|(hop, _)| entry(&sum.hops, hop)).all_equal_value()
        {
            each += weight;
            sum.hops.clear();
        }
        let mut parts = vec![Formula::Constant(first), Formula::Read(Reading::Length).times(each)];
        if sum.weights().any(|weight| weight != 0) {
            parts.push(Formula::Read(Reading::Sum(interned(&mut self.model.sums, sum))));
        }
        Formula::apply(Operation::Add, parts)
    }
}
