//! Counts that have mathematics of their own, and need no search.

mod euler;
mod kirchhoff;
mod tarry;

use num_bigint::BigUint;

use super::{Engine, Offer, Planned, Task};
use crate::base::limits::{Stop, StopToken};
use crate::compile::Aim;
use crate::model::Structure;
use crate::value::graphs::{NodeId, Parts, TreeDomain};
use crate::value::{Domain, RouteKind};

type Link = (NodeId, NodeId);
type Count = Box<dyn Fn(&StopToken) -> Result<BigUint, Stop>>;

/// A count that is worked out only when it is wanted.
pub struct Calculation {
    /// A sentence on how.
    pub method: &'static str,
    pub count: Count,
}

pub struct ClosedForm;

impl Engine for ClosedForm {
    fn plan(&self, task: &Task) -> Offer {
        let request = &task.request;
        let calculation = match () {
            _ if request.aim != Aim::Count
                || request.objective.is_some()
                || request.has_scoped_group() =>
            {
                None
            }
            _ if task.has(|it| matches!(it, Domain::Routes(it) if it.kind == RouteKind::Trail)) => {
                euler::calculation(task)?
            }
            _ if task.has(|it| matches!(it, Domain::Trees(_))) && request.up_to.is_none() => {
                task.graph()?.and_then(spanning_trees)
            }
            _ => None,
        };
        Ok(calculation
            .map(Planned::Calculated)
            .ok_or("only counts spanning trees and Euler trails, under no other rule"))
    }
}

fn spanning_trees(graph: &crate::compile::ConstraintGraph) -> Option<Calculation> {
    let [Structure::Trees(TreeDomain::Spanning(domain))] = &graph.encoding.structures[..] else {
        return None;
    };
    (graph.is_one_structure() && graph.is_whole && !graph.builder.is_refuted).then_some(())?;
    let both_ways =
        domain.edge_links().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let (arcs, nodes): (Vec<Link>, _) = (both_ways.collect(), domain.node_count());
    graph.builder.demands.is_empty().then(|| Calculation {
        method: "Spanning trees are counted by a determinant, by Kirchhoff's matrix-tree theorem.",
        count: Box::new(move |token| kirchhoff::arborescences(nodes, &arcs, token)),
    })
}

/// The same links, with the nodes numbered so that few are joined across any cut. `None` unless they join all the nodes.
fn narrowed(nodes: usize, links: &[Link], token: &StopToken) -> Result<Option<Vec<Link>>, Stop> {
    let (mut parts, mut neighbours) = (Parts::new(nodes), vec![Vec::new(); nodes]);
    if links.iter().filter(|&&(a, b)| parts.merge(a, b)).count() + 1 != nodes {
        return Ok(None);
    }
    for &(a, b) in links {
        neighbours[a as usize].push(b);
        neighbours[b as usize].push(a);
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    let mut numbers = vec![0; nodes];
    for (node, number) in
        crate::engine::frontier::kernel::narrow_order(&neighbours, token)?.into_iter().zip(0..)
    {
        numbers[node as usize] = number;
    }
    Ok(Some(links.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize])).collect()))
}
