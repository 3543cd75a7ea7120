//! Counts that have mathematics of their own, and need no search.

mod euler;
mod kirchhoff;
mod tarry;

use num_bigint::BigUint;

use crate::base::fault::Outcome;
use crate::base::limits::{Stop, Watch};
use crate::engine::{Aim, Planned, Request};
use crate::value::network::{NodeId, Parts, TreeDomain};
use crate::value::{Domain, RouteKind};

type Link = (NodeId, NodeId);
type Calculation = Box<dyn Fn(&Watch) -> Result<BigUint, Stop>>;

/// A count that is worked out only when it is wanted.
pub struct Reckoning {
    /// A sentence on how.
    pub method: &'static str,
    pub count: Calculation,
}

pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    let problem = request.problem;
    let ([variable], Aim::Count, None) = (&problem.variables[..], request.aim, request.objective)
    else {
        return Ok(None);
    };
    let reckoning = match &variable.domain {
        Domain::Trees(TreeDomain::Spanning(graph))
            if problem.rules.is_empty() && request.up_to.is_none() =>
        {
            let both_ways =
                graph.edge_links().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
            let (arcs, nodes): (Vec<Link>, _) = (both_ways.collect(), graph.node_count());
            Some(Reckoning {
                method: "Spanning trees are counted by a determinant, by Kirchhoff's matrix-tree theorem.",
                count: Box::new(move |watch| kirchhoff::arborescences(nodes, &arcs, watch)),
            })
        }
        Domain::Routes(domain) if domain.kind == RouteKind::Trail => euler::reckoning(request)?,
        _ => None,
    };
    Ok(reckoning.map(Planned::Reckoned))
}

/// The same links, with the nodes numbered so that few are joined across any cut. `None` unless they join all the nodes.
fn narrowed(nodes: usize, links: &[Link], watch: &Watch) -> Result<Option<Vec<Link>>, Stop> {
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
        crate::engine::frontier::kernel::narrow_order(&neighbours, watch)?.into_iter().zip(0..)
    {
        numbers[node as usize] = number;
    }
    Ok(Some(links.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize])).collect()))
}
