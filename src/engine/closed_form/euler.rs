//! Trails that must use every edge open to them, as multiples of the Euler circuits of a graph with no loops.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Calculation, Link, kirchhoff, tarry};
use crate::base::fault::Outcome;
use crate::base::limits::{Stop, StopToken};
use crate::engine::Task;
use crate::engine::route::model::{Closure, Node, Quota, RouteModel};
use crate::value::Transform;

/// The edges that a trail must use.
struct Figure {
    /// All but the loops. They run both ways, or all one way.
    links: Vec<Link>,
    is_two_way: bool,
    /// At each node.
    loops: Vec<usize>,
}

/// `None` unless the rules ask for an Euler trail, and say no more than where it may start and end.
pub fn calculation(task: &Task) -> Outcome<Option<Calculation>> {
    let Some((graph, analysis)) = task.route()?.filter(|(_, analysis)| analysis.is_whole) else {
        return Ok(None);
    };
    let (request, model) = (&task.request, &analysis.model);
    // Reversal may not keep an unknown that the rules define.
    let Some(mut figure) =
        Figure::of(model).filter(|_| request.up_to.is_none() || graph.eliminated.is_empty())
    else {
        return Ok(None);
    };
    let generators =
        request.group().map(|group| group.generators()).transpose()?.unwrap_or_default();
    let joins_reversals = generators.iter().any(Transform::reverses);
    if !generators.iter().all(|transform| transform.forwards().is_identity())
        || joins_reversals && !figure.is_two_way
    {
        return Ok(None);
    }
    let senses = 1 + usize::from(figure.is_two_way && !joins_reversals);
    let runs = |start: Node, end: Node| model.starts[start as usize] && model.ends[end as usize];
    let readings = match (&figure.odd_ends()[..], model.closure) {
        ([], Closure::Startless) if !model.starts.is_clear() => senses,
        ([], _) => {
            let starts = figure
                .visits()
                .into_iter()
                .zip(&figure.loops)
                .zip(0..)
                .filter(|&(_, node)| runs(node, node));
            senses * starts.map(|((visits, loops), _)| visits + loops).sum::<usize>()
        }
        // An edge from the end back to the start makes a circuit of the trail.
        (&[start, end], Closure::Open) => {
            figure.links.push((end, start));
            senses.min(
                usize::from(runs(start, end)) + usize::from(figure.is_two_way && runs(end, start)),
            )
        }
        _ => 0,
    };
    let method = if figure.is_two_way {
        "Euler trails are counted by Tarry's method: each node in turn is taken out by joining its edges in twos, and equal figures are merged."
    } else {
        "Euler trails are counted by a determinant, by the theorem of de Bruijn, van Aardenne-Ehrenfest, Smith and Tutte."
    };
    // Where there is none, the search can say why.
    let count = Box::new(move |token: &StopToken| Ok(figure.circuits(token)? * readings));
    Ok((readings > 0).then_some(Calculation { method, count }))
}

impl Figure {
    fn of(model: &RouteModel) -> Option<Figure> {
        let is_free = model.nodes().all(|node| model.quota(node) == Quota::ANY);
        let mut along = vec![Vec::new(); model.edge_count()];
        model.usable_hops().for_each(|(_, hop)| along[hop.edge as usize].push(hop));
        let (mut links, mut ways, mut loops) = (Vec::new(), Vec::new(), vec![0; model.node_count]);
        for (hops, edge) in along.iter().zip(0..) {
            let quota = model.quota(model.edge_item(edge));
            match hops.first() {
                None if !quota.is_demand() => {}
                Some(hop)
                    if quota.is_demand()
                        && quota.allows([1, 0])
                        && hops.iter().all(|hop| hop.stretches.len() <= 1) =>
                {
                    if hop.from == hop.to {
                        loops[hop.from as usize] += 1;
                    } else {
                        links.push((hop.from, hop.to));
                        ways.push(hops.len());
                    }
                }
                _ => return None,
            }
        }
        let length = links.len() + loops.iter().sum::<usize>();
        let is_plain = is_free && model.has_only_filters() && model.edge_orbits.is_empty();
        let is_two_way = ways.into_iter().all_equal_value().ok()? == 2;
        (is_plain && (model.shortest..=model.longest).contains(&length)).then_some(Figure {
            links,
            is_two_way,
            loops,
        })
    }

    /// The nodes that a trail must leave more often than it reaches them, and then the converse; or else the odd nodes.
    fn odd_ends(&self) -> Vec<Node> {
        let mut excesses = vec![0_i64; self.loops.len()];
        for &(from, to) in &self.links {
            excesses[from as usize] += 1;
            excesses[to as usize] -= 1;
        }
        if self.is_two_way {
            excesses.iter_mut().for_each(|excess| *excess = excess.rem_euclid(2));
        }
        let with_sign = |sign: i64| {
            excesses
                .iter()
                .zip(0..)
                .flat_map(move |(excess, node)| vec![node; (sign * excess).max(0) as usize])
        };
        with_sign(1).chain(with_sign(-1)).collect()
    }

    /// How often a circuit comes to each node from another.
    fn visits(&self) -> Vec<usize> {
        let mut ends = vec![0; self.loops.len()];
        self.links.iter().flat_map(|&(a, b)| [a, b]).for_each(|node| ends[node as usize] += 1);
        ends.into_iter().map(|ends| ends / 2).collect()
    }

    /// They have no start, and where edges run both ways, no direction.
    fn circuits(&self, token: &StopToken) -> Result<BigUint, Stop> {
        let visits = self.visits();
        let nodes = visits.iter().positions(|&visits| visits > 0).collect_vec();
        let number = |node: Node| nodes.partition_point(|&other| other < node as usize) as Node;
        let links = self.links.iter().map(|&(a, b)| (number(a), number(b))).collect_vec();
        let mut count = if self.is_two_way {
            tarry::circuits(nodes.len(), &links, token)?
        } else {
            kirchhoff::arborescences(nodes.len(), &links, token)?
        };
        for (&visits, &loops) in visits.iter().zip(&self.loops) {
            // Beside a tree of last exits, the other exits come in any order. Each loop comes at a visit, and makes one more.
            let orders = if self.is_two_way { 0..0 } else { 1..visits };
            for factor in orders.chain(visits..visits + loops) {
                token.check()?;
                count *= factor;
            }
        }
        Ok(count)
    }
}
