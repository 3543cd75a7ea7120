//! Sets of nodes that must hang together.

use std::collections::VecDeque;

use super::branch::Branch;
use super::node::Node;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Connection, Literal};

#[derive(Clone, Default)]
pub struct Flood {
    reached: Vec<bool>,
    waiting: VecDeque<(u32, usize)>,
}

impl Flood {
    /// Spreads from a node over those that have a cost, 0 or 1, as far as the budget goes.
    /// Gives the first node that it paid for.
    fn spread(
        &mut self,
        connection: &Connection,
        start: usize,
        budget: usize,
        cost: impl Fn(Option<Literal>) -> Option<usize>,
    ) -> Option<usize> {
        self.reached.clear();
        self.reached.resize(connection.nodes.len(), false);
        self.reached[start] = true;
        self.waiting.push_back((start as u32, 0));
        let mut first_paid = None;
        while let Some((node, spent)) = self.waiting.pop_front() {
            for &side in &connection.sides[node as usize] {
                if self.reached[side as usize] {
                    continue;
                }
                match cost(connection.nodes[side as usize]) {
                    Some(0) => self.waiting.push_front((side, spent)),
                    Some(_) if spent < budget => {
                        self.waiting.push_back((side, spent + 1));
                        first_paid.get_or_insert(side as usize);
                    }
                    _ => continue,
                }
                self.reached[side as usize] = true;
            }
        }
        first_paid
    }
}

impl<const W: usize> Node<'_, W> {
    /// Whether they hold if nothing more is added.
    pub fn connections_hold(&mut self) -> bool {
        let (chosen, flood) = (self.chosen, &mut self.scratch.flood);
        let is_present = |node: Option<Literal>| {
            node.is_none_or(|(option, wanted)| chosen.has(option) == wanted)
        };
        self.tables.model.connections.iter().all(|connection| {
            let Some(start) = connection.nodes.iter().position(|&node| is_present(node)) else {
                return true;
            };
            flood.spread(connection, start, 0, |node| is_present(node).then_some(0));
            connection
                .nodes
                .iter()
                .zip(&flood.reached)
                .all(|(&node, &reached)| reached || !is_present(node))
        })
    }

    /// Strikes out the options that are too far from a node that is sure to be present.
    /// `None` if another such node is. Otherwise a branch that grows the part around it, if there is one.
    pub fn apply_connections(&mut self, room: usize) -> Option<Option<Branch>> {
        let (chosen, flood) = (self.chosen, &mut self.scratch.flood);
        let (mut forced, mut growing) = (None, None);
        for connection in &self.tables.model.connections {
            let live = &*self.live;
            let is_sure = |node: Option<Literal>| {
                node.is_none_or(|(option, wanted)| {
                    !live.has(option) && chosen.has(option) == wanted
                })
            };
            let Some(start) = connection.nodes.iter().position(|&node| is_sure(node)) else {
                continue;
            };
            let cost = |node: Option<Literal>| match node {
                Some((option, wanted)) if live.has(option) => Some(usize::from(wanted)),
                _ => is_sure(node).then_some(0),
            };
            let beside =
                flood.spread(connection, start, room, cost).and_then(|node| connection.nodes[node]);
            growing = growing.or(beside.map(|(option, _)| Branch::Either(option)));
            for (node, _) in
                connection.nodes.iter().zip(&flood.reached).filter(|(_, reached)| !**reached)
            {
                match (*node)? {
                    (option, true) if self.live.has(option) => self.live.remove(option),
                    (option, false) if self.live.has(option) => forced = Some(Branch::Only(option)),
                    (option, wanted) if chosen.has(option) == wanted => return None,
                    _ => {}
                }
            }
        }
        Some(forced.or(growing))
    }
}
