//! Gathers the terms of a linear sum into tables of what a route earns as it goes.

use itertools::Itertools;

use super::formulas::{MOST_WORK, interned, weight};
use super::{MOST_CONFLICTING_HOPS, Translator};
use crate::engine::route::model::{self as route, Formula, HopId, Node, Operation, Sum, entry};
use crate::model::{Form, Linear, Literal, Reading, Var};

/// The tables of one model may have so many entries between them.
const MOST_ENTRIES: usize = 50_000_000;

pub struct Incidence {
    along: Vec<Vec<HopId>>,
    over: Vec<Vec<HopId>>,
    arriving: Vec<Vec<HopId>>,
}

/// A sum in the making.
#[derive(Default)]
struct Tables {
    constant: i64,
    sum: Sum,
    /// What is earned once for an item: by stopping, and by stopping or passing.
    once: [Vec<i64>; 2],
}

fn raise(table: &mut Vec<i64>, size: usize, place: u32, by: i64) {
    table.resize(size, 0);
    table[place as usize] += by;
}

impl Translator<'_> {
    /// A few hits are read one by one, so that a condition on them can be judged as soon as they are settled.
    pub(super) fn sum(&mut self, sum: &Linear) -> Option<Formula> {
        let is_hit = |&(var, _): &(Var, i64)| {
            matches!(
                self.reading(var),
                Some(Reading::Stops(_) | Reading::Passes(_) | Reading::Edge(_))
            )
        };
        if let Some(formula) = self.as_degree(sum) {
            return Some(formula);
        } else if sum.terms.len() > route::MOST_LOCAL_NODES || !sum.terms.iter().all(is_hit) {
            return self.tabled(sum);
        }
        let terms: Vec<Formula> = sum
            .terms
            .iter()
            .map(|&(var, factor)| Some(self.number(var)?.times(weight(factor)?)))
            .collect::<Option<_>>()?;
        Some(Formula::apply(
            Operation::Add,
            terms.into_iter().chain([Formula::Constant(sum.constant)]),
        ))
    }

    /// The edges at a node of a closed route are used twice for each stop there.
    fn as_degree(&self, sum: &Linear) -> Option<Formula> {
        let graph = &self.route.domain.graph;
        let factor = sum.terms.iter().map(|term| term.1).all_equal_value().ok().and_then(weight)?;
        let edge = |&(var, _): &(Var, i64)| {
            if let Reading::Edge(edge) = self.reading(var)? { Some(*edge) } else { None }
        };
        let edges = sum
            .terms
            .iter()
            .map(edge)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .sorted()
            .collect_vec();
        let has_just_those = |&node: &Node| {
            let links = || graph.arcs_from(node).map(|arc| graph.link(arc));
            links().all(|link| link.to != node)
                && links().map(|link| link.edge).sorted().eq(edges.iter().copied())
        };
        let first = graph.link(graph.edge_arc(edges[0]));
        let node = [first.from, first.to].into_iter().find(has_just_those)?;
        let stops = Formula::Read(route::Reading::Hits(node, route::Hit::Stop)).times(2 * factor);
        (self.model.is_closed() && graph.is_two_way() && !graph.is_digraph())
            .then(|| Formula::apply(Operation::Add, [stops, Formula::Constant(sum.constant)]))
    }

    pub(super) fn tabled(&mut self, sum: &Linear) -> Option<Formula> {
        if let Some(known) = self.sums.get(sum) {
            return known.clone();
        }
        let formula = self.gathered(sum);
        self.sums.insert(sum.clone(), formula.clone());
        formula
    }

    fn gathered(&mut self, sum: &Linear) -> Option<Formula> {
        let (mut tables, mut parts) =
            (Tables { constant: sum.constant, ..Tables::default() }, Vec::new());
        for &(var, factor) in &sum.terms {
            if self
                .add(&mut tables, var, weight(factor)?, sum.terms.len() > route::MOST_LOCAL_NODES)
                .is_none()
            {
                parts.push(self.number(var)?.times(factor));
            }
        }
        for ((changes, once_by_passing), sign) in
            tables.once.iter().zip([false, true]).cartesian_product([1, -1])
        {
            let once = changes.iter().map(|change| (change * sign).max(0)).collect();
            parts.push(self.total(Sum { once, once_by_passing, ..Sum::default() })?.times(sign));
        }
        parts.extend([Formula::Constant(tables.constant), self.total(tables.sum)?]);
        Some(Formula::apply(Operation::Add, parts))
    }

    fn incidence(&mut self) -> &Incidence {
        self.incidence.get_or_insert_with(|| {
            let (nodes, edges) = (
                vec![Vec::new(); self.model.node_count],
                vec![Vec::new(); self.model.edge_count()],
            );
            let mut incidence = Incidence { along: edges, over: nodes.clone(), arriving: nodes };
            for (id, hop) in (0..).zip(&self.model.hops) {
                incidence.along[hop.edge as usize].push(id);
                incidence.arriving[hop.to as usize].push(id);
                hop.over.iter().for_each(|&node| incidence.over[node as usize].push(id));
            }
            incidence
        })
    }

    /// None, with nothing added, if no table holds the variable. Conjunctions are tabled only in a long sum.
    fn add(&mut self, tables: &mut Tables, var: Var, factor: i64, is_long: bool) -> Option<()> {
        let (nodes, hops, items) =
            (self.model.node_count, self.model.hops.len(), self.model.quotas.len());
        let sum = &mut tables.sum;
        match self.reading(var) {
            Some(&Reading::Uses(hop)) => raise(&mut sum.hops, hops, hop, factor),
            Some(&Reading::Stops(node)) => raise(&mut sum.stops, nodes, node, factor),
            Some(&Reading::Edge(edge)) => self.incidence().along[edge as usize]
                .iter()
                .for_each(|&hop| raise(&mut sum.hops, hops, hop, factor)),
            Some(&Reading::Passes(node)) => self.incidence().over[node as usize]
                .iter()
                .for_each(|&hop| raise(&mut sum.hops, hops, hop, factor)),
            Some(&Reading::Touches(node)) => raise(&mut tables.once[1], items, node, factor),
            Some(&Reading::Turns(one, next)) => {
                *sum.turns.entry((one, next)).or_default() += factor
            }
            Some(Reading::Pairs(table)) if factor.unsigned_abs() < 1 << 20 => {
                table.iter().for_each(|&(a, b, weight)| {
                    *sum.pairs.entry((a, b)).or_default() += factor * weight
                })
            }
            _ if let Some(&[place]) = self.places[var].as_deref() => {
                let table = match self.reading(place)? {
                    &Reading::START => &mut sum.start,
                    Reading::End => &mut sum.end,
                    _ => return None,
                };
                let values = self.builder.table_of(var, &[place], MOST_WORK)?;
                let values: Vec<i64> = values
                    .into_iter()
                    .map(|value| weight(value.checked_mul(factor)?))
                    .collect::<Option<_>>()?;
                values
                    .into_iter()
                    .zip(0..)
                    .for_each(|(value, node)| raise(table, nodes, node, value));
            }
            Some(_) => return None,
            None => {
                // The variable is the literal, or 1 less the literal.
                let literal = Literal { var, value: true };
                let (literal, by) = if self.counted(literal).is_some() {
                    (literal, factor)
                } else {
                    (!literal, -factor)
                };
                self.builder.is_bit(var).then_some(())?;
                match self.counted(literal) {
                    Some((_, &Reading::Stops(node))) => raise(&mut tables.once[0], items, node, by),
                    Some((_, &Reading::Edge(edge))) => {
                        raise(&mut tables.once[0], items, self.model.edge_item(edge), by)
                    }
                    _ => self.add_joint(sum, self.conjuncts(literal).filter(|_| is_long)?, by)?,
                }
                tables.constant += if literal.value { 0 } else { factor };
            }
        }
        Some(())
    }

    /// The two literals of which this is the conjunction, if they both say that something is counted.
    pub(super) fn conjuncts(&self, literal: Literal) -> Option<[Literal; 2]> {
        let Some(Form::Any(parts)) = self.builder.form(literal.var).filter(|_| !literal.value)
        else {
            return None;
        };
        parts
            .iter()
            .map(|&part| !part)
            .collect_array()
            .filter(|both: &[Literal; 2]| both.iter().all(|&it| self.counted(it).is_some()))
    }

    /// Adds a weight for taking both of two hops, or stopping on both of two nodes, if neither can come twice.
    pub(super) fn add_joint(
        &mut self,
        sum: &mut Sum,
        both: [Literal; 2],
        weight: i64,
    ) -> Option<()> {
        let [(var, one), (_, other)] = [self.counted(both[0])?, self.counted(both[1])?];
        (self.builder.is_bit(var)
            && one != other
            && self.model.hops.len() <= MOST_CONFLICTING_HOPS)
            .then_some(())?;
        let (pairs, joining) = match (one, other) {
            (&Reading::Uses(one), &Reading::Uses(other)) => {
                (vec![(one, other), (other, one)], Vec::new())
            }
            (&Reading::Stops(one), &Reading::Stops(other)) if self.model.is_path() => {
                self.hops_of_stops(one, other)
            }
            _ => return None,
        };
        pairs.into_iter().for_each(|pair| *sum.pairs.entry(pair).or_default() += weight);
        joining
            .into_iter()
            .for_each(|hop| raise(&mut sum.hops, self.model.hops.len(), hop, weight));
        Some(())
    }

    /// A path that stops on both nodes has just one of these: a hop and a later one, or one hop between the nodes.
    pub(super) fn hops_of_stops(
        &mut self,
        one: Node,
        other: Node,
    ) -> (Vec<(HopId, HopId)>, Vec<HopId>) {
        let (route, is_closed) = (self.route, self.model.is_closed());
        let (arriving, mut pairs, mut joining) =
            (&self.incidence().arriving, Vec::new(), Vec::new());
        for (first, second) in [(one, other), (other, one)] {
            let earlier = if is_closed {
                arriving[first as usize].clone()
            } else {
                route.hops_from(first).collect()
            };
            for (earlier, &later) in
                earlier.into_iter().cartesian_product(&arriving[second as usize])
            {
                if earlier == later { joining.push(later) } else { pairs.push((earlier, later)) }
            }
        }
        (pairs, joining)
    }

    /// Reads a sum. What is the same for every move or stop becomes a multiple of the length.
    pub(super) fn total(&mut self, mut sum: Sum) -> Option<Formula> {
        let (mut each, mut first, model) = (0, 0, &mut self.model);
        if let Ok(&weight) = sum.stops.iter().all_equal_value() {
            (each, first) = (weight, if model.is_closed() { 0 } else { weight });
            sum.stops.clear();
        }
        if !sum.hops.is_empty()
            && let Ok(weight) =
                model.usable_hops().map(|(hop, _)| entry(&sum.hops, hop)).all_equal_value()
        {
            each += weight;
            sum.hops.clear();
        }
        sum.turns.retain(|_, weight| *weight != 0);
        sum.pairs.retain(|_, weight| *weight != 0);
        let mut parts =
            vec![Formula::Constant(first), Formula::Read(route::Reading::Length).times(each)];
        // The kernels bound best a sum that never falls.
        let sign = if sum.weights().all(|weight| weight <= 0) { -1 } else { 1 };
        let tables =
            [&mut sum.start, &mut sum.end, &mut sum.stops, &mut sum.hops].into_iter().flatten();
        tables
            .chain(sum.turns.values_mut())
            .chain(sum.pairs.values_mut())
            .for_each(|weight| *weight *= sign);
        if sum.weights().any(|weight| weight != 0) {
            (model.sums.len() * model.hops.len() <= MOST_ENTRIES
                && sum.weights().all(|it| weight(it).is_some()))
            .then_some(())?;
            parts.push(
                Formula::Read(route::Reading::Sum(interned(&mut model.sums, sum))).times(sign),
            );
        }
        Some(Formula::apply(Operation::Add, parts))
    }
}
