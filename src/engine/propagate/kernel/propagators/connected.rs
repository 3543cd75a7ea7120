//! The chosen nodes of a graph hang together.

use std::sync::Arc;

use super::{Propagated, Propagator, Verdict};
use crate::engine::propagate::kernel::store::{Conflict, Event, Store};
use crate::model::Literal;

#[derive(Clone)]
pub struct Connected {
    nodes: Arc<[(Literal, Vec<usize>)]>,
    visits: Vec<Visit>,
    /// The path of the depth-first walk: each node, and how many of its neighbours have been tried.
    path: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// From 1; 0 if it was not reached.
    time: usize,
    /// The earliest node next to it or to one below it.
    earliest: usize,
    /// Whether it, or a node below it, is chosen.
    is_needed: bool,
}

impl Connected {
    pub fn new(nodes: Vec<(Literal, Vec<usize>)>) -> Connected {
        Connected {
            visits: vec![Visit::default(); nodes.len()],
            nodes: nodes.into(),
            path: Vec::new(),
        }
    }
}

impl Propagator for Connected {
    /// Chooses each node that alone joins chosen ones, and drops each that they can't reach.
    fn propagate(&mut self, store: &mut Store) -> Propagated {
        let Connected { nodes, visits, path } = self;
        let Some(root) = nodes.iter().position(|&(literal, _)| store.truth(literal) == Some(true))
        else {
            return Ok(Verdict::Settled);
        };
        visits.fill(Visit::default());
        visits[root] = Visit { time: 1, earliest: 1, is_needed: true };
        path.clear();
        path.push((root, 0));
        let (mut time, mut bridges) = (1, Vec::new());
        while let Some((node, tried)) = path.pop() {
            if let Some(&next) = nodes[node].1.get(tried) {
                path.push((node, tried + 1));
                match store.truth(nodes[next].0) {
                    Some(false) => {}
                    _ if visits[next].time > 0 => {
                        visits[node].earliest = visits[node].earliest.min(visits[next].time)
                    }
                    truth => {
                        time += 1;
                        visits[next] = Visit { time, earliest: time, is_needed: truth.is_some() };
                        path.push((next, 0));
                    }
                }
            } else if let Some(&(parent, _)) = path.last() {
                let (below, above) = (visits[node], &mut visits[parent]);
                if below.is_needed
                    && below.earliest >= above.time
                    && store.truth(nodes[parent].0).is_none()
                {
                    bridges.push(parent);
                }
                above.earliest = above.earliest.min(below.earliest);
                above.is_needed |= below.is_needed;
            }
        }
        let unreached =
            (0..nodes.len()).filter(|&node| visits[node].time == 0).map(|node| (node, false));
        let mut conclusions = bridges.into_iter().map(|node| (node, true)).chain(unreached);
        conclusions.try_for_each(|(node, chosen)| -> Result<(), Conflict> {
            store.assert(nodes[node].0, chosen)
        })?;
        Ok(Verdict::Unsettled)
    }

    fn wakes_on(&self) -> Event {
        Event::Fixed
    }

    fn is_costly(&self) -> bool {
        true
    }
}
