//! One path or tour, as a choice of edges that make a single cycle.

use itertools::Itertools;
use smallvec::smallvec;

use super::readings::{Joint, Layout, Linear, UNIT, entries};
use super::{Fixture, MOST_SYMMETRIES, Translation, lines};
use crate::base::fault::Outcome;
use crate::compile::symmetry::{Finder, most_mappings, permutation};
use crate::compile::{Aim, ConstraintGraph, Request};
use crate::engine::Task;
use crate::engine::frontier::model::{
    Counter, Decisions, Item, ItemId, OptionId, UNBOUNDED, Variety, Weights,
};
use crate::engine::route::Analysis;
use crate::engine::route::model::{
    Closure, Formula, Hit, HopId, Interval, Mapping, Node, Operation, OptionRules, Reading,
    RouteModel, entry,
};
use crate::value::Value;

/// What all the fixtures of a route have in common.
struct Translator<'a> {
    model: &'a RouteModel,
    aim: Aim,
    opposites: Vec<HopId>,
    banned_turns: Joint,
    conflicts: Joint,
    orders: Vec<Vec<ItemId>>,
}

/// A fixture in the making.
struct Draft<'a> {
    layout: Layout<'a>,
    decisions: Decisions,
    ties: Vec<(OptionId, OptionId)>,
    reported: usize,
}

pub fn translate(task: &Task) -> Outcome<Option<Translation>> {
    let (Some((graph, analysis)), request) = (task.route()?, &task.request) else {
        return Ok(None);
    };
    // Every field is named, so that a new kind of rule can't be passed over.
    #[rustfmt::skip]
    let model @ RouteModel {
        node_count: _, hops: _, kind: _, closure: _, backwards: _, usable: _, starts: _, ends: _,
        banned_couples: _, shortest: _, longest: _, banned_turns: _, conflicts: _, quotas: _,
        edge_orbits: _, options: _, sums: _, checkpoints: _, conditions: _, objective: _,
    } = &analysis.model;
    let has_loop = model.is_closed() && model.usable_hops().any(|(_, hop)| hop.from == hop.to);
    let is_local =
        model.is_path() && !model.can_be_blocked() && model.options == OptionRules::default();
    if !is_local || has_loop || !analysis.is_whole {
        return Ok(None);
    }
    let Some(mappings) = symmetries(graph, analysis, request)? else { return Ok(None) };
    let translator = Translator::new(model, request.aim, analysis.route.domain.graph.nodes());
    let Some(fixtures) = mappings.iter().map(|mapping| translator.fixture(mapping)).collect()
    else {
        return Ok(None);
    };
    let offset = model.objective.as_ref().and_then(Linear::of).map(|linear| linear.constant);
    let (opposites, of_hops) = (translator.opposites, analysis.decode());
    let (model, forms) = (model.clone(), analysis.forms.clone());
    let decode = move |options: &[OptionId]| {
        let (start, hops) = follow(&model, &opposites, options);
        of_hops(start, &hops)
    };
    Ok(Some(Translation { fixtures, unit: UNIT, offset, decode: Box::new(decode), forms }))
}

/// The elements of the group that map solutions to solutions, from the identity.
/// `None` unless each of the others maps no solution to one, as when it moves the only start.
fn symmetries(
    graph: &ConstraintGraph,
    analysis: &Analysis,
    request: &Request,
) -> Outcome<Option<Vec<Mapping>>> {
    let (model, token) = (&analysis.model, request.problem.token());
    let mut mappings = vec![Mapping::identity(model.node_count, model.hops.len())];
    let Some(group) = request.group() else { return Ok(Some(mappings)) };
    let most = MOST_SYMMETRIES.min(most_mappings(&analysis.route));
    let Some(elements) = group.elements(most, token)? else { return Ok(None) };
    for element in elements.iter().filter(|element| !element.is_identity()) {
        token.check()?;
        let Some(nodes) = permutation(&analysis.route.domain.graph, element) else {
            return Ok(None);
        };
        let mut sides = [&model.starts, &model.ends];
        sides.rotate_left((element.reverses() && !model.is_closed()).into());
        let mut sides = [&model.starts, &model.ends].into_iter().zip(sides);
        let has_ends = model.closure != Closure::Startless;
        if has_ends && sides.any(|(from, to)| from.ones().all(|node| !to[nodes[node] as usize])) {
            continue;
        }
        let Some(mapping) = analysis.mapping_of(&mut Finder::new(graph), element) else {
            return Ok(None);
        };
        mappings.push(mapping);
    }
    Ok(Some(mappings.into_iter().unique().collect()))
}

/// The start and the hops of the route that these options make. They ascend.
fn follow(model: &RouteModel, opposites: &[HopId], options: &[OptionId]) -> (Node, Vec<HopId>) {
    let (taken, ends) =
        options.split_at(options.partition_point(|&option| (option as usize) < model.hops.len()));
    let hop = |id: HopId| &model.hops[id as usize];
    let either_way = taken.iter().chain(taken.iter().filter_map(|&id| opposites.get(id as usize)));
    let exits = either_way.copied().into_group_map_by(|&id| hop(id).from);
    let start = match ends.first() {
        Some(&end) => (end as usize - model.hops.len()) % model.node_count,
        None => model.starts.ones().find(|&node| exits.contains_key(&(node as Node))).unwrap_or(0),
    };
    let next = |last: Option<HopId>| {
        let exits = exits.get(&last.map_or(start as Node, |id| hop(id).to))?;
        exits.iter().copied().find(|&id| last.is_none_or(|last| hop(last).edge != hop(id).edge))
    };
    (
        start as Node,
        std::iter::successors(next(None), |&last| next(Some(last))).take(taken.len()).collect(),
    )
}

impl<'a> Translator<'a> {
    fn new(model: &'a RouteModel, aim: Aim, nodes: &[Value]) -> Translator<'a> {
        let rows = (0..).zip(&model.conflicts);
        let conflicts =
            rows.flat_map(|(a, row)| row.ones().map(move |b| ((a, b as HopId), 1))).collect();
        let banned_turns = model.banned_turns.iter().map(|&turn| (turn, 1)).collect();
        let mut opposites: Vec<HopId> = (0..model.hops.len() as HopId).collect();
        for hops in model.usable_hops().into_group_map_by(|(_, hop)| hop.edge).into_values() {
            if let [(a, _), (b, _)] = hops[..] {
                opposites.swap(a as usize, b as usize);
            }
        }
        let mut translator = Translator {
            model,
            aim,
            opposites,
            banned_turns,
            conflicts,
            orders: lines::orders(nodes),
        };
        if !translator.is_two_way() {
            translator.opposites.clear();
        }
        translator
    }

    /// Whether no rule but those on the ends cares which way an edge is run.
    fn is_two_way(&self) -> bool {
        let (model, back) = (self.model, |hop: HopId| self.opposites[hop as usize]);
        let turns = |table| {
            entries(model, table)
                .all(|(a, b, weight)| table.get(&(back(b), back(a))) == Some(&weight))
        };
        let pairs = |table| {
            entries(model, table).all(|(a, b, weight)| table.get(&(back(a), b)) == Some(&weight))
        };
        let hops =
            |table| model.usable_hops().all(|(id, _)| entry(table, id) == entry(table, back(id)));
        model.usable_hops().all(|(id, hop)| back(id) != id || hop.from == hop.to)
            && turns(&self.banned_turns)
            && pairs(&self.conflicts)
            && model
                .sums
                .iter()
                .all(|sum| hops(&sum.hops) && turns(&sum.turns) && pairs(&sum.pairs))
    }

    /// The routes that the mapping leaves as they are.
    fn fixture(&self, mapping: &Mapping) -> Option<Fixture> {
        let model = self.model;
        let moves_nodes = !mapping.nodes.is_sorted();
        let are_ends_alike = model.starts == model.ends
            && model.banned_couples.is_empty()
            && model.sums.iter().all(|sum| sum.start == sum.end);
        let names_ends =
            !are_ends_alike || self.opposites.is_empty() || moves_nodes || mapping.reverses;
        let mut draft = Draft::new(
            Layout { model, opposites: &self.opposites, names_ends },
            self.orders.clone(),
        );
        let conflicts = draft.layout.joint(&self.banned_turns, &self.conflicts)?;
        draft.decisions.conflicts.extend(conflicts.into_iter().map(|(a, b, _)| (a, b)));
        draft.tie(mapping)?;
        draft.bound_length()?;
        let mut conditions = Vec::new();
        for condition in &model.conditions {
            conditions.extend(draft.require(condition)?);
        }
        let objective = model.objective.as_ref().unwrap_or(&Formula::Constant(0));
        let objective = match Linear::of(objective).filter(|_| self.aim == Aim::One) {
            Some(Linear { constant, terms }) => {
                draft.decisions.score = draft.layout.weights(&terms)?;
                Formula::Constant(constant)
            }
            None => draft.in_counters(objective)?,
        };
        conditions.extend([draft.starts(mapping)?, draft.senses(mapping)]);
        let weight = Formula::apply(Operation::Multiply, conditions);
        let appraise = move |readings: &[i64]| {
            let read = |reading| match reading {
                Reading::Sum(counter) => Interval::exactly(readings[counter] / UNIT),
                _ => unreachable!("these formulas read only counters"),
            };
            (objective.interval(&read).low, weight.interval(&read).low as u64)
        };
        Some(Fixture { model: draft.decisions, ties: draft.ties, appraise: Box::new(appraise) })
    }
}

impl<'a> Draft<'a> {
    /// Every route of the usable hops that meets the quotas.
    fn new(layout: Layout<'a>, orders: Vec<Vec<ItemId>>) -> Draft<'a> {
        let (model, outside) = (layout.model, layout.model.node_count as ItemId);
        let node = |is_required| Item { is_node: true, is_required, variety: Variety::Full };
        let nodes = model.nodes().map(|id| model.quota(id).is_demand()).chain([!model.is_closed()]);
        let may_hit = |item| model.quota(item).allows([1, 0]);
        let hops = model.hops.iter().zip(0..).map(|(hop, id)| {
            let is_usable = model.usable[id as usize] && hop.from != hop.to && layout.hop(id) == id;
            let is_allowed = [hop.from, hop.to, model.edge_item(hop.edge)].into_iter().all(may_hit);
            (is_usable && is_allowed).then(|| smallvec![hop.from, hop.to])
        });
        let ends = [(&model.starts, 1), (&model.ends, if layout.names_ends { 1 } else { 2 })];
        let ends =
            ends.into_iter().cartesian_product(model.nodes()).map(|((allowed, links), id)| {
                (!model.is_closed() && allowed[id as usize] && may_hit(id))
                    .then(|| [id, outside].repeat(links).into())
            });
        let (items, options) = (nodes.map(node).collect(), hops.chain(ends).collect());
        let mut decisions =
            Decisions { items, places: model.node_count, options, orders, ..Decisions::default() };
        let mut add_item = |users: Vec<OptionId>, is_required| {
            decisions
                .add_item(users, Item { is_node: false, is_required, variety: Variety::Slight });
        };
        if layout.names_ends && !model.is_closed() {
            add_item(model.nodes().map(|id| layout.start(id)).collect(), true);
            add_item(model.nodes().map(|id| layout.end(id)).collect(), true);
        }
        let [mut leaving, mut reaching] = [Layout::end, Layout::start]
            .map(|end| model.nodes().map(|id| vec![end(&layout, id)]).collect_vec());
        let mut along = vec![Vec::new(); model.edge_count()];
        for (id, hop) in model.usable_hops() {
            leaving[hop.from as usize].push(id);
            reaching[hop.to as usize].push(id);
            along[hop.edge as usize].push(id);
        }
        if layout.has_direction() {
            leaving.into_iter().chain(reaching).for_each(|users| add_item(users, false));
        }
        for (users, edge) in along.into_iter().zip(0..) {
            let is_required = model.quota(model.edge_item(edge)).is_demand();
            if is_required || layout.has_direction() && users.len() > 1 {
                add_item(users, is_required);
            }
        }
        decisions.conflicts.extend(
            model.banned_couples.iter().map(|&(start, end)| (layout.start(start), layout.end(end))),
        );
        Draft { layout, decisions, ties: Vec::new(), reported: 0 }
    }

    /// Ties the edges of each orbit that the rules ask for, and each option to its image.
    fn tie(&mut self, mapping: &Mapping) -> Option<()> {
        let (layout, model) = (&self.layout, self.layout.model);
        if !model.edge_orbits.is_empty() {
            let orbits = model
                .usable_hops()
                .into_group_map_by(|(_, hop)| model.edge_orbits[hop.edge as usize]);
            let successive = orbits.into_values().flat_map(|hops| {
                hops.into_iter().map(|(id, _)| layout.hop(id)).tuple_windows::<(_, _)>()
            });
            self.ties.extend(successive);
            (!layout.has_direction()).then_some(())?;
        }
        self.ties.extend(
            model.usable_hops().map(|(id, _)| (layout.hop(id), layout.hop(mapping.hop(id)))),
        );
        for node in model.nodes() {
            let mut images = [layout.start(mapping.node(node)), layout.end(mapping.node(node))];
            images.rotate_left(mapping.reverses.into());
            self.ties.extend([layout.start(node), layout.end(node)].into_iter().zip(images));
        }
        // Only a route of no moves is its own reversal, and a route with a start that keeps its direction stays where it is.
        let keeps_start = !mapping.reverses && model.closure != Closure::Startless;
        for (id, hop) in model.usable_hops() {
            let is_moved = [hop.from, hop.to].into_iter().any(|node| mapping.node(node) != node);
            if if is_moved { keeps_start } else { mapping.reverses } {
                self.decisions.options[id as usize] = None;
            }
        }
        Some(())
    }

    fn bound_length(&mut self) -> Option<()> {
        let model = self.layout.model;
        let moves = |stops: usize| (stops + usize::from(model.is_closed())).saturating_sub(1);
        let (nodes, edges): (Vec<_>, Vec<_>) =
            model.demanded().partition(|&item| (item as usize) < model.node_count);
        let low = Some(model.shortest)
            .filter(|&shortest| shortest > moves(nodes.len().max(1)).max(edges.len()));
        let high = Some(model.longest).filter(|&longest| longest < moves(model.node_count));
        if low.or(high).is_some() {
            let bound = |length: Option<usize>| length.map(|length| UNIT * length as i64);
            let weights = self.layout.weights(&[(Reading::Length, 1)])?;
            let counter = Counter::between(
                weights,
                bound(low).unwrap_or(-UNBOUNDED),
                bound(high).unwrap_or(UNBOUNDED),
            );
            self.decisions.counters.push(counter);
        }
        Some(())
    }

    /// Makes a bounded counter of a linear condition. Gives any other back, to be judged on the last layer.
    fn require(&mut self, condition: &Formula) -> Option<Option<Formula>> {
        fn operand(formula: &Formula, wanted: Operation) -> Option<&Formula> {
            let Formula::Apply(operation, operands) = formula else { return None };
            operands.first().filter(|_| *operation == wanted)
        }
        let (zero, natural) =
            (operand(condition, Operation::IsZero), operand(condition, Operation::IsNatural));
        let negative = zero.and_then(|inner| operand(inner, Operation::IsNatural));
        for (number, low, high) in
            [(zero, Some(0), Some(0)), (natural, Some(0), None), (negative, None, Some(-1))]
        {
            let Some(Linear { constant, terms }) = number.and_then(Linear::of) else { continue };
            let bound = |value: Option<i64>| value.map(|value| UNIT * (value - constant));
            let (low, high) = (bound(low).unwrap_or(-UNBOUNDED), bound(high).unwrap_or(UNBOUNDED));
            self.decisions.counters.push(Counter::between(self.layout.weights(&terms)?, low, high));
            return Some(None);
        }
        self.in_counters(condition).map(Some)
    }

    /// The same formula, with a reported counter for each linear part.
    fn in_counters(&mut self, formula: &Formula) -> Option<Formula> {
        match (Linear::of(formula), formula) {
            (Some(Linear { constant, terms }), _) => {
                let counter = self.report(self.layout.weights(&terms)?, UNBOUNDED);
                Some(Formula::apply(Operation::Add, [counter, Formula::Constant(constant)]))
            }
            (None, Formula::Apply(operation, operands)) => Some(Formula::Apply(
                *operation,
                operands.iter().map(|part| self.in_counters(part)).collect::<Option<_>>()?,
            )),
            _ => None,
        }
    }

    fn report(&mut self, weights: Weights, enough: i64) -> Formula {
        self.decisions.counters.push(Counter::reported(weights, enough));
        self.reported += 1;
        Formula::Read(Reading::Sum(self.reported - 1))
    }

    /// 1 if one of these options is taken, and 0 if none is.
    fn report_any(&mut self, options: impl Iterator<Item = OptionId>) -> Formula {
        self.report(Weights::of(options.map(|option| (option, UNIT))), UNIT)
    }

    /// How many starts a cycle has that the mapping leaves in place.
    fn starts(&mut self, mapping: &Mapping) -> Option<Formula> {
        let model = self.layout.model;
        if model.closure != Closure::Started {
            return Some(Formula::Constant((!model.starts.is_clear()).into()));
        }
        let starts =
            model.starts.ones().map(|node| node as Node).filter(|&node| mapping.node(node) == node);
        let stop = |node| {
            if model.quota(node).is_demand() {
                Formula::Constant(1)
            } else {
                Formula::Read(Reading::Hits(node, Hit::Stop))
            }
        };
        self.in_counters(&Formula::apply(Operation::Add, starts.map(stop)))
    }

    /// How many ways the chosen edges can be run, so that the mapping leaves the route as it is.
    fn senses(&mut self, mapping: &Mapping) -> Formula {
        let (layout, model) = (&self.layout, self.layout.model);
        if layout.has_direction() || layout.names_ends && !model.is_closed() {
            return Formula::Constant(1);
        } else if !model.is_closed() {
            let stays = model.nodes().map(|node| layout.end(node)).collect_vec();
            return Formula::Constant(2).minus(self.report_any(stays.into_iter()));
        } else if mapping.nodes.is_sorted() {
            return Formula::Constant(2);
        }
        // A symmetry turns a cycle over if it moves a part of it, and fixes a stop or the middle of an edge.
        let is_fixed = |node: Node| mapping.node(node) == node;
        let hops = || model.usable_hops().filter(|&(id, _)| layout.hop(id) == id);
        let moved = hops().filter(|(_, hop)| !is_fixed(hop.from) || !is_fixed(hop.to));
        let pivots = hops().filter(|&(id, hop)| {
            is_fixed(hop.from) || is_fixed(hop.to) || layout.hop(mapping.hop(id)) == id
        });
        let parts = [moved.map(|(id, _)| id).collect_vec(), pivots.map(|(id, _)| id).collect_vec()];
        let turns_over = Formula::all(parts.map(|options| self.report_any(options.into_iter())));
        let fits = turns_over.equals(Formula::Constant(mapping.reverses.into()));
        Formula::apply(Operation::Multiply, [Formula::Constant(2), fits])
    }
}
