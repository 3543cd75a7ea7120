//! What can be settled before any choice is made.

use std::sync::Arc;

use super::factor::Factor;
use super::strands::Strands;
use crate::base::limits::{Stop, StopToken};
use crate::engine::circuit::model::{Circuit, Dart, Node, parts_without};
use crate::engine::route::model::two_colouring;

/// Why there is no cycle through every node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The forced edges close a short cycle, or leave a node too few.
    Forced,
    /// No choice of edges gives every node two.
    NoCover,
    /// The edges that any such choice could use fall apart, or hang together by one node.
    Split,
}

pub struct Root {
    pub(super) strands: Strands,
}

impl Root {
    pub fn of(circuit: Circuit, token: &StopToken) -> Result<Result<Root, Obstacle>, Stop> {
        let Some(mut strands) = Strands::new(Arc::new(circuit)) else {
            return Ok(Err(Obstacle::Forced));
        };
        if !strands.circuit().optional.is_empty() {
            return Ok(Ok(Root { strands }));
        }
        // Only the open edges need to join unlike colours.
        if let Some(colours) = two_colouring(&neighbours(&strands, false)) {
            let mut factor = Factor::greedy(&strands);
            if !factor.complete(token)? {
                return Ok(Err(Obstacle::NoCover));
            }
            let settled = factor.settled(&colours);
            if !strands.impose(settled) {
                return Ok(Err(Obstacle::Split));
            }
        }
        let holds_together = parts_without(&neighbours(&strands, true))
            .is_ok_and(|parts| parts.iter().all(|&parts| parts == 1));
        Ok(if holds_together { Ok(Root { strands }) } else { Err(Obstacle::Split) })
    }

    pub fn circuit(&self) -> &Circuit {
        self.strands.circuit()
    }

    /// A cycle of a plain circuit, as its darts from home, built without search. `None` proves nothing.
    pub fn patched(&self, token: &StopToken) -> Result<Option<Vec<Dart>>, Stop> {
        let mut factor = Factor::greedy(&self.strands);
        if factor.complete(token)? { factor.patched(token) } else { Ok(None) }
    }
}

fn neighbours(strands: &Strands, with_taken: bool) -> Vec<Vec<Node>> {
    let of_node = |node| {
        let taken = if with_taken { strands.held(node) } else { &[] };
        strands.open(node).iter().chain(taken).map(|&dart| strands.head(dart)).collect()
    };
    strands.circuit().nodes().map(of_node).collect()
}
