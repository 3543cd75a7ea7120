//! Turns `!=` between every two of some sums into one all-different.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::ConstraintGraph;
use crate::compile::builder::Lowered;
use crate::model::{Linear, Literal};
use crate::value::graphs::Parts;

const LARGEST_CLIQUE: usize = 500;

/// Only a connected part that is a clique by itself is taken. That leaves no choice, and so keeps every symmetry.
pub fn gather(graph: &mut ConstraintGraph, sides: Vec<[Linear; 2]>) -> Lowered<()> {
    let builder = &mut graph.builder;
    let (mut places, mut edges) = (FxHashMap::default(), Vec::new());
    for [one, other] in sides {
        let differ = !builder.equal(&one, &other)?;
        if differ != Literal::TRUE && builder.is_required(differ) {
            edges.push([builder.settled(&one)?, builder.settled(&other)?].map(|side| {
                let next = places.len() as u32;
                *places.entry(side).or_insert(next)
            }));
        }
    }
    let mut parts = Parts::new(places.len());
    edges.into_iter().for_each(|[one, other]| _ = parts.merge(one, other));
    let groups =
        places.into_iter().map(|(side, place)| (parts.leader(place), side)).into_group_map();
    let groups = groups.into_values().filter(|sums| (3..=LARGEST_CLIQUE).contains(&sums.len()));
    let mut implied = FxHashSet::default();
    for sums in groups.map(|sums| sums.into_iter().sorted().collect_vec()).sorted() {
        let mut differ = |(one, other)| {
            builder.equal(one, other).ok().map(|it| !it).filter(|&it| builder.is_required(it))
        };
        if let Some(literals) =
            sums.iter().tuple_combinations().map(&mut differ).collect::<Option<Vec<_>>>()
        {
            let all = builder.all_different(&sums)?;
            builder.require(all);
            implied.extend(literals);
        }
    }
    for (_, origin) in builder.demands.extract_if(.., |(literal, _)| implied.contains(literal)) {
        graph.account.note(origin, Some("all different"));
    }
    Ok(())
}
