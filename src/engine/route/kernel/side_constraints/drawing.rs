//! A symmetric drawing: each edge that the route uses draws its whole orbit.

use std::sync::Arc;

use crate::engine::route::model::{Node, RouteModel};

#[derive(Clone)]
pub struct Drawing {
    model: Arc<RouteModel>,
    /// The ends of the edges of each orbit.
    members: Arc<[Vec<[Node; 2]>]>,
    /// For each orbit, how many of its edges the route has used.
    used: Vec<u32>,
    degrees: Vec<u32>,
    owed: usize,
}

impl Drawing {
    pub fn new(model: &Arc<RouteModel>) -> Option<Drawing> {
        let mut members = vec![Vec::new(); model.edge_orbits.len()];
        model
            .edge_orbits
            .iter()
            .zip(model.edge_ends())
            .for_each(|(&orbit, ends)| members[orbit as usize].push(ends));
        (!members.is_empty()).then(|| Drawing {
            model: model.clone(),
            used: vec![0; members.len()],
            members: members.into(),
            degrees: vec![0; model.node_count],
            owed: 0,
        })
    }

    /// The edges that are drawn but not yet used.
    pub fn owed(&self) -> usize {
        self.owed
    }

    /// Notes the first use of an edge, or undoes that. False if no path from `start` has such a drawing.
    pub fn mark(&mut self, edge: u32, is_used: bool, start: Node) -> bool {
        let orbit = self.model.edge_orbits[edge as usize] as usize;
        let members = &self.members[orbit];
        let others = self.used[orbit] - u32::from(!is_used);
        self.used[orbit] = others + u32::from(is_used);
        if others > 0 {
            self.owed = if is_used { self.owed - 1 } else { self.owed + 1 };
            return true;
        }
        self.owed =
            if is_used { self.owed + (members.len() - 1) } else { self.owed - (members.len() - 1) };
        let mut is_simple = true;
        for &node in members.iter().flatten() {
            let degree = &mut self.degrees[node as usize];
            *degree = if is_used { *degree + 1 } else { *degree - 1 };
            is_simple &= *degree <= if node == start && !self.model.is_closed() { 1 } else { 2 };
        }
        is_simple || !self.model.is_path()
    }
}
