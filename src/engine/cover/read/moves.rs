//! Moves between options, and the options that may block them.

use std::sync::Arc;

use itertools::Itertools;

use super::numbers::compared_with_zero;
use super::{Halt, Read, Reader, cost};
use crate::engine::cover::formula::{Formula, Total};
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Bits, OptionId};
use crate::tree::{Kind, LocalId, Relation, Term};
use crate::value::Graph;
use crate::value::network::NodeId;

/// The moves from one node, or those to it.
struct Fan {
    graph: Arc<Graph>,
    hub: NodeId,
    is_outwards: bool,
}

impl Fan {
    /// What each way between the hub and this node passes over.
    fn ways(&self, node: NodeId) -> impl Iterator<Item = &[NodeId]> {
        let (from, to) = if self.is_outwards { (self.hub, node) } else { (node, self.hub) };
        self.graph.arcs_between(from, to).flat_map(|arc| self.graph.ways(arc))
    }
}

impl Reader<'_> {
    pub(super) fn attacks(
        &mut self,
        graph: &Term,
        ends: [&Term; 2],
        occupied: &Term,
    ) -> Read<Formula> {
        let graph = self.known(graph)?.to_graph()?.clone();
        let (from, to) =
            (graph.locate(&self.known(ends[0])?)?, graph.locate(&self.known(ends[1])?)?);
        let mut ways = Vec::new();
        for over in graph.arcs_between(from, to).flat_map(|arc| graph.ways(arc)) {
            self.spend(over.len() * cost::MEMBER)?;
            if matches!(occupied.kind, Kind::Variable(_)) {
                let mut blockers = Vec::with_capacity(over.len());
                blockers.extend(over.iter().filter_map(|&node| self.options.of_node(&graph, node)));
                blockers.sort_unstable();
                blockers.dedup();
                ways.push(Formula::count(blockers, |count| count == 0));
                continue;
            }
            let blockers = over.iter().map(|&node| self.contains(occupied, graph.node(node)));
            let blockers = Total::of(blockers.collect::<Read<Vec<_>>>()?);
            ways.push(compared_with_zero(blockers, Relation::Equal)?);
        }
        Ok(Formula::any(ways))
    }

    /// The arguments begin with a graph and two ends, one of which is the local.
    fn fan(&mut self, arguments: &[Term], local: LocalId) -> Read<Fan> {
        let is_outwards = arguments[2].kind == Kind::Local(local);
        let (fixed, varying) = if is_outwards { (1, 2) } else { (2, 1) };
        if arguments[varying].kind != Kind::Local(local)
            || arguments[0].mentions(local)
            || arguments[fixed].mentions(local)
        {
            return Err(Halt::Unread);
        }
        let graph = self.known(&arguments[0])?.to_graph()?.clone();
        let hub = graph.locate(&self.known(&arguments[fixed])?)?;
        Ok(Fan { graph, hub, is_outwards })
    }

    /// The options that are a move away.
    pub(super) fn neighbours(
        &mut self,
        arguments: &[Term],
        local: LocalId,
        among: &[OptionId],
    ) -> Read<Vec<OptionId>> {
        let Fan { graph, hub, is_outwards } = self.fan(arguments, local)?;
        graph.check_like(self.options.value(among[0]))?;
        let option = |node| self.options.of_node(&graph, node);
        let mut reached = if is_outwards || graph.is_two_way() {
            graph.neighbours(hub).filter_map(option).sorted_unstable().dedup().collect_vec()
        } else {
            graph
                .node_ids()
                .filter(|&node| !graph.arcs_between(node, hub).is_empty())
                .filter_map(option)
                .collect_vec()
        };
        reached.retain(|option| among.binary_search(option).is_ok());
        Ok(reached)
    }

    /// For a test that is `attacks`: options that only nearer ones of them can block.
    /// If any of these is chosen, then the nearest passes the test.
    pub(super) fn exposed(
        &mut self,
        test: &Term,
        local: LocalId,
        among: &[OptionId],
    ) -> Read<Vec<OptionId>> {
        let arguments = test.call_named("attacks").ok_or(Halt::Unread)?;
        if !matches!(arguments[3].kind, Kind::Variable(_)) {
            return Err(Halt::Unread);
        }
        let fan = self.fan(arguments, local)?;
        self.spend(among.len() * cost::EVALUATION)?;
        let placed = |&option: &OptionId| {
            let node = fan.graph.find(self.options.value(option))?;
            Some((fan.ways(node).map(<[NodeId]>::len).min()?, node, option))
        };
        let (mut nearer, mut exposed) = (Bits::empty(fan.graph.node_count()), Vec::new());
        for (_, node, option) in among.iter().filter_map(placed).sorted_unstable() {
            let is_harmless = |&passed: &NodeId| {
                nearer.has(passed) || self.options.of_node(&fan.graph, passed).is_none()
            };
            if fan.ways(node).any(|over| over.iter().all(is_harmless)) {
                nearer.insert(node);
                exposed.push(option);
            }
        }
        exposed.sort_unstable();
        Ok(exposed)
    }
}
