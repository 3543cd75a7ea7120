//! A connected set has more nodes than the distance between any two of them, which no clause of either rule shows.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Encoded, Encoder};
use crate::engine::clauses::cnf::Lit;
use crate::model::{Form, Linear, Literal, Origin, Test, Var};

type Nodes = [(Literal, Vec<usize>)];

/// While all of `when` hold, so does this comparison.
struct Limit<'a> {
    when: Vec<Literal>,
    guard: Lit,
    sum: &'a Linear,
    is_equation: bool,
}

fn distances(nodes: &Nodes, from: usize) -> Vec<Option<i64>> {
    let (mut distances, mut waiting) = (vec![None; nodes.len()], VecDeque::from([(from, 0)]));
    while let Some((node, distance)) = waiting.pop_front() {
        if distances[node].is_none() {
            distances[node] = Some(distance);
            waiting.extend(nodes[node].1.iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}

impl Encoder<'_> {
    /// For each demanded connection whose size some demand limits.
    pub(super) fn bound_diameters(&mut self, guard: &dyn Fn(Origin) -> Lit) {
        let builder = self.builder;
        let connections = builder.demands.iter().filter_map(|&(literal, origin)| {
            match builder.form(literal.var) {
                Some(Form::Connected(nodes)) if literal.value => Some((nodes, guard(origin))),
                _ => None,
            }
        });
        let connections = connections.collect_vec();
        let mut limits: FxHashMap<Var, Vec<Limit>> = FxHashMap::default();
        for &(demand, origin) in builder.demands.iter().take_while(|_| !connections.is_empty()) {
            let cases = match builder.form(demand.var) {
                Some(Form::Any(cases)) if demand.value && cases.len() == 2 => &cases[..],
                _ => &[demand],
            };
            for case in cases.iter().filter(|case| case.value) {
                let Some(Form::Compare(sum, test)) = builder.form(case.var) else { continue };
                for &(var, _) in sum.terms.iter().take(2).chain(sum.terms.last()) {
                    let when =
                        cases.iter().filter(|&other| other != case).map(|&other| !other).collect();
                    let limit =
                        Limit { when, guard: guard(origin), sum, is_equation: *test == Test::Zero };
                    limits.entry(var).or_default().push(limit);
                }
            }
        }
        for (nodes, own) in connections {
            let mut open = nodes.iter().filter(|node| builder.known(node.0).is_none());
            for limit in
                open.next().and_then(|first| limits.get(&first.0.var)).into_iter().flatten()
            {
                // What can't be encoded is only implied.
                let _ = self.bound_diameter(nodes, own, limit);
            }
        }
    }

    fn bound_diameter(&mut self, nodes: &Nodes, guard: Lit, limit: &Limit) -> Encoded<()> {
        let builder = self.builder;
        let is_anchor = |node: &(Literal, _)| {
            builder.known(node.0) == Some(true)
                || builder.is_required(node.0)
                || limit.when.contains(&node.0)
        };
        let Some(anchor) = nodes.iter().position(is_anchor) else { return Ok(()) };
        let literals = nodes.iter().map(|node| Linear::from(node.0)).collect_vec();
        for sign in [1, -1].into_iter().take(1 + usize::from(limit.is_equation)) {
            // The size is at most this.
            let room =
                Linear::combine(literals.iter().map(|it| (1, it)).chain([(-sign, limit.sum)]));
            let Some(room) = room.and_then(|room| builder.settled(&room).ok()) else { continue };
            let most = match room.terms[..] {
                [] => self.free([room.constant]),
                [(var, factor)] => self.scaled(self.integer(var)?, factor, room.constant),
                _ => continue,
            };
            let unless = self.lits(limit.when.iter().map(|&it| !it))?;
            let lits = self.lits(nodes.iter().map(|node| node.0))?;
            // An anchor that is only demanded may lose its rule.
            let is_free = if builder.keeps_rules_apart || !limit.when.is_empty() {
                !lits[anchor]
            } else {
                Lit::FALSE
            };
            for (&lit, distance) in lits.iter().zip(distances(nodes, anchor)) {
                let reaches =
                    distance.map_or(Lit::FALSE, |distance| self.at_least(most, distance + 1));
                self.cnf.add(unless.iter().copied().chain([
                    !guard,
                    !limit.guard,
                    is_free,
                    !lit,
                    reaches,
                ]));
            }
        }
        Ok(())
    }
}
