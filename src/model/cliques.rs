//! Covers the pairs of variables that must differ by cliques, greedily.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Var;

const BUDGET: usize = 2_000_000;

/// The cliques of three or more, each in ascending order, and the pairs that they cover. A pair ascends too.
pub fn cliques(pairs: Vec<(Var, Var)>) -> (Vec<Vec<Var>>, BTreeSet<(Var, Var)>) {
    let mut neighbours: BTreeMap<Var, BTreeSet<Var>> = BTreeMap::new();
    for (one, other) in pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]) {
        neighbours.entry(one).or_default().insert(other);
    }
    let (mut cliques, mut covered, mut budget) = (Vec::new(), BTreeSet::new(), BUDGET);
    for (one, other) in pairs {
        if budget == 0 || covered.contains(&(one, other)) {
            continue;
        }
        let mut clique = vec![one, other];
        let mut common = neighbours[&one].intersection(&neighbours[&other]).copied().collect_vec();
        budget = budget.saturating_sub(neighbours[&one].len() + common.len().pow(2));
        // The one with most pairs still to cover keeps a row from turning into a box.
        let fresh = |clique: &[Var], var: Var| {
            clique
                .iter()
                .filter(|&&member| !covered.contains(&(member.min(var), member.max(var))))
                .count()
        };
        while let Some(&next) = common.iter().rev().max_by_key(|&&var| fresh(&clique, var)) {
            clique.push(next);
            common.retain(|var| neighbours[&next].contains(var));
        }
        if clique.len() > 2 {
            clique.sort_unstable();
            covered.extend(clique.iter().copied().tuple_combinations::<(Var, Var)>());
            cliques.push(clique);
        }
    }
    (cliques, covered)
}
