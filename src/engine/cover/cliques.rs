//! Finds, among tabulated conflicts, the large sets that have room for only one or two options.

use itertools::Itertools;

use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Bits, Cover, Matrix, OptionId};

/// The words that the search for cliques may read. A dense, irregular graph would take far more, for little gain.
const EFFORT: usize = 40_000_000;

/// Largest cliques that between them hold every conflict, as far as the effort allows.
pub fn cliques(conflicts: &Matrix, allowed: &[u64], token: &StopToken) -> Outcome<Vec<Cover>> {
    let mut unseen = conflicts.clone();
    let (mut found, mut effort) = (Vec::new(), 0);
    for first in allowed.ones() {
        token.check()?;
        let rivals = conflicts.row(first as usize);
        let shared =
            |other: OptionId| std::cmp::Reverse(rivals.common(conflicts.row(other as usize)));
        effort += rivals.common(unseen.row(first as usize)) * rivals.len();
        for second in unseen.row(first as usize).ones().sorted_by_cached_key(|&other| shared(other))
        {
            if !unseen.row(first as usize).has(second) {
                continue;
            }
            let mut joining = Bits::copied(rivals);
            joining.intersect(conflicts.row(second as usize));
            let mut members = vec![first, second];
            while let Some(next) = best_joined(conflicts, &joining, members.len() == 2) {
                members.push(next);
                joining.intersect(conflicts.row(next as usize));
            }
            let clique = Bits::of(allowed.len() * 64, members.iter().copied());
            members.iter().for_each(|&member| unseen.row_mut(member as usize).subtract(&clique));
            effort += 3 * members.len() * rivals.len();
            found.push(Cover { members: clique.ones().collect(), low: 0, high: 1 });
        }
        if effort > EFFORT {
            break;
        }
    }
    Ok(found)
}

/// The third member fixes a clique's course, so it is picked with care. The others come in order.
fn best_joined(conflicts: &Matrix, joining: &[u64], with_care: bool) -> Option<OptionId> {
    if !with_care {
        return joining.lowest();
    }
    joining
        .ones()
        .min_by_key(|&next| std::cmp::Reverse(joining.common(conflicts.row(next as usize))))
}

/// The sets of four or more in which every triple is forbidden, and that two of their members determine.
pub fn lines_of_two(thirds: &Matrix, options: usize) -> Vec<Cover> {
    let row = |a: OptionId, b: OptionId| thirds.row(a as usize * options + b as usize);
    let line = |(a, b): (OptionId, OptionId)| {
        let rest = row(a, b);
        if rest.lowest()? < b || rest.size() < 2 {
            return None;
        }
        let members = [a, b].into_iter().chain(rest.ones()).collect_vec();
        let line = Bits::of(options, members.iter().copied());
        let spans = |(&a, &b)| row(a, b).common(&line) == members.len() - 2;
        members.iter().tuple_combinations().all(spans).then_some(Cover { members, low: 0, high: 2 })
    };
    (0..options as OptionId).tuple_combinations().filter_map(line).collect()
}

/// Splits these options greedily into cliques.
pub fn split(conflicts: Option<&Matrix>, mut rest: Bits) -> Vec<Vec<OptionId>> {
    let Some(conflicts) = conflicts else {
        return rest.ones().map(|option| vec![option]).collect();
    };
    let mut cliques = Vec::new();
    while rest.lowest().is_some() {
        let (mut joining, mut members) = (rest.clone(), Vec::new());
        while let Some(next) = joining.lowest() {
            members.push(next);
            rest.remove(next);
            joining.intersect(conflicts.row(next as usize));
        }
        cliques.push(members);
    }
    cliques
}

/// Joins lone options of a partition into pairs, by paths that alternate through its other pairs.
pub fn pair_up(parts: &mut Vec<Cover>, conflicts: &Matrix, options: usize) {
    let is_small = |part: &mut Cover| part.high == 1 && part.members.len() <= 2;
    let (mut small, mut mates) = (Bits::empty(options), vec![None; options]);
    for part in parts.extract_if(.., is_small) {
        part.members.iter().for_each(|&member| small.insert(member));
        if let [a, b] = part.members[..] {
            (mates[a as usize], mates[b as usize]) = (Some(b), Some(a));
        }
    }
    let mut unvisited = small.clone();
    for lone in small.ones() {
        // What one failed search has visited is of no use to the next.
        if mates[lone as usize].is_none() && augment(lone, &mut mates, &mut unvisited, conflicts) {
            unvisited = small.clone();
        }
    }
    for option in
        small.ones().filter(|&option| mates[option as usize].is_none_or(|mate| option < mate))
    {
        let members = [option].into_iter().chain(mates[option as usize]).collect();
        parts.push(Cover { members, low: 0, high: 1 });
    }
}

fn augment(
    lone: OptionId,
    mates: &mut [Option<OptionId>],
    unvisited: &mut Bits,
    conflicts: &Matrix,
) -> bool {
    // Each entry is an option that would be left alone, and the entry whose option would take its mate.
    let mut queue = vec![(lone, 0)];
    unvisited.remove(lone);
    for place in 0.. {
        let Some(&(option, _)) = queue.get(place) else { break };
        for rival in conflicts.row(option as usize).ones() {
            if !unvisited.has(rival) {
                continue;
            }
            unvisited.remove(rival);
            if let Some(mate) = mates[rival as usize] {
                unvisited.remove(mate);
                queue.push((mate, place));
                continue;
            }
            let (mut place, mut partner) = (place, Some(rival));
            while let Some(new) = partner {
                let (option, earlier) = queue[place];
                partner = mates[option as usize].replace(new);
                mates[new as usize] = Some(option);
                place = earlier;
            }
            return true;
        }
    }
    false
}
