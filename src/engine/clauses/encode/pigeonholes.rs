//! If a set needs as many members as there are cliques of its conflicts, it has one in each. Resolution can't count so.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Encoded, Encoder};
use crate::engine::clauses::cnf::Lit;
use crate::model::{Form, Linear, Literal, Test, Var};

const MOST_MEMBERS: usize = 1000;
const MOST_SETS: usize = 16;
/// Such as the ranks, the files and both kinds of diagonal.
const MOST_PARTITIONS: usize = 4;

/// Divides the nodes into cliques, greedily, and takes their edges out of the graph.
fn partition(edges: &mut [FixedBitSet]) -> Vec<Vec<usize>> {
    let (mut left, mut cliques) = (FixedBitSet::with_capacity(edges.len()), Vec::new());
    left.insert_range(..);
    while let Some(first) = left.minimum() {
        let grown = |second: usize| {
            let (mut clique, mut common) =
                (vec![first, second], &(&edges[first] & &edges[second]) & &left);
            while let Some(next) = common.minimum() {
                clique.push(next);
                common &= &edges[next];
            }
            clique
        };
        let largest = edges[first]
            .intersection(&left)
            .map(grown)
            .min_by_key(|it| std::cmp::Reverse(it.len()));
        let clique = largest.unwrap_or_else(|| vec![first]);
        clique.iter().for_each(|&node| left.remove(node));
        clique
            .iter()
            .cartesian_product(&clique)
            .for_each(|(&one, &other)| edges[one].remove(other));
        cliques.push(clique);
    }
    cliques
}

impl Encoder<'_> {
    /// `sure` are the demands that always hold.
    pub(super) fn fill_pigeonholes(&mut self, sure: &[Literal]) -> Encoded<()> {
        let builder = self.builder;
        let conflicts = sure.iter().filter_map(|demand| match builder.form(demand.var) {
            Some(Form::Nogoods(nogoods)) => Some(nogoods),
            _ => None,
        });
        let is_size = |sum: &Linear| {
            sum.terms.iter().all(|&(var, weight)| weight == 1 && builder.members.contains(var))
        };
        let sizes =
            sure.iter().filter_map(|demand| match (builder.form(demand.var)?, demand.value) {
                (Form::Compare(sum, Test::Zero), true) if is_size(sum) => {
                    Some((sum, -sum.constant))
                }
                (Form::Compare(sum, Test::NotPositive), false) if is_size(sum) => {
                    Some((sum, 1 - sum.constant))
                }
                _ => None,
            });
        let sizes = sizes.filter(|(sum, _)| {
            sum.terms.len() <= MOST_MEMBERS && conflicts.clone().next().is_some()
        });
        for (sum, least) in sizes.take(MOST_SETS) {
            let members: Vec<Var> = sum.terms.iter().map(|term| term.0).collect();
            let place = |literal: Literal| {
                members.binary_search(&literal.var).ok().filter(|_| literal.value)
            };
            let mut edges = vec![FixedBitSet::with_capacity(members.len()); members.len()];
            for (prefix, lasts) in conflicts.clone().flat_map(|nogoods| nogoods.rows()) {
                let Some(one) = prefix.into_iter().exactly_one().ok().and_then(place) else {
                    continue;
                };
                for other in lasts.filter_map(place) {
                    edges[one].insert(other);
                    edges[other].insert(one);
                }
            }
            for cliques in (0..MOST_PARTITIONS).map(|_| partition(&mut edges)) {
                let spare = cliques.len() as i64 - least;
                let mut empty = Vec::new();
                for clique in cliques.into_iter().filter(|_| spare <= 1) {
                    let lits = self.lits(
                        clique.into_iter().map(|at| Literal { var: members[at], value: true }),
                    )?;
                    empty.push(!self.cnf.or(lits));
                }
                match spare {
                    ..0 => self.cnf.add([]),
                    0 => empty.into_iter().for_each(|is_empty| self.cnf.add([!is_empty])),
                    _ => self.cnf.at_most_one(Lit::TRUE, &empty),
                }
            }
        }
        Ok(())
    }
}
