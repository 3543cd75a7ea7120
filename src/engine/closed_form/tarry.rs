//! Counts Euler circuits as Tarry did: take out a node by joining its edges in twos, in every way, and merge equal figures.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::{Link, narrowed};
use crate::base::limits::{Stop, StopToken};
use crate::value::graphs::NodeId;

/// The edges that the nodes taken out have left, ascending and each with its lesser end first.
type Figure = Box<[Link]>;
/// Each figure, and the number of ways to come to it.
type Figures = FxHashMap<Figure, BigUint>;

/// The circuits of a graph with no loops, which have no start and no direction. Every degree must be even.
pub fn circuits(nodes: usize, edges: &[Link], token: &StopToken) -> Result<BigUint, Stop> {
    let Some(edges) = narrowed(nodes, edges, token)? else { return Ok(BigUint::ZERO) };
    let edges = edges.into_iter().map(|(a, b)| (a.min(b), a.max(b))).sorted().collect_vec();
    // The ends at each node of the edges that no figure holds yet.
    let (mut untouched, mut edges_left) = (vec![0; nodes], edges.len());
    edges.iter().flat_map(|&(a, b)| [a, b]).for_each(|node| untouched[node as usize] += 1);
    let (mut figures, mut total) =
        (Figures::from_iter([(Figure::default(), 1_u8.into())]), BigUint::ZERO);
    let mut edges = edges.into_iter().peekable();
    for node in 0..nodes as NodeId {
        let own = edges.peeking_take_while(|edge| edge.0 == node).collect_vec();
        own.iter().for_each(|edge| untouched[edge.1 as usize] -= 1);
        edges_left -= own.len();
        let mut waiting = Figures::default();
        for (figure, ways) in std::mem::take(&mut figures) {
            add(&mut waiting, figure.iter().merge(&own).copied().collect(), ways, token)?;
        }
        while !waiting.is_empty() {
            for (figure, ways) in std::mem::take(&mut waiting) {
                let degree = figure.partition_point(|edge| edge.0 == node);
                if degree == 0 {
                    add(&mut figures, figure, ways, token)?;
                    continue;
                }
                let a = figure[0].1;
                for (copies, place) in
                    (1..degree).dedup_by_with_count(|&x, &y| figure[x] == figure[y])
                {
                    let (b, mut rest) =
                        (figure[place].1, [&figure[1..place], &figure[place + 1..]].concat());
                    let mut choices = copies;
                    if a != b {
                        rest.insert(rest.partition_point(|&edge| edge < (a, b)), (a, b));
                    } else if rest.is_empty() && edges_left == 0 {
                        total += &ways;
                        continue;
                    } else {
                        // A loop is run either way round, at any visit to its node.
                        choices *= untouched[a as usize]
                            + rest.iter().filter(|edge| edge.0 == a || edge.1 == a).count();
                    }
                    if choices > 0 {
                        add(&mut waiting, rest.into(), &ways * choices, token)?;
                    }
                }
            }
        }
    }
    Ok(total)
}

fn add(
    figures: &mut Figures,
    figure: Figure,
    ways: BigUint,
    token: &StopToken,
) -> Result<(), Stop> {
    const LARGE: usize = 1 << 14;
    if figures.len() == figures.capacity() && figures.len() > LARGE {
        token.reserve((3 * figures.len() * size_of::<(Figure, BigUint)>()) as u64)?;
    }
    *figures.entry(figure).or_default() += ways;
    token.check()
}
