//! Least costs and longest runs over the usable hops, whatever the route has done so far.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::engine::route::model::{HopId, Node, RouteModel};

/// More than any real cost, yet a hundred of them can be added.
pub const UNREACHABLE: i64 = 1 << 55;

/// Takes a state, and the cost of the step from it.
type Offer<'a> = &'a mut dyn FnMut(u32, i64);

/// For each node, the usable hops to it.
pub fn entries(model: &RouteModel) -> Vec<Vec<HopId>> {
    let mut entries = vec![Vec::new(); model.node_count];
    model.usable_hops().for_each(|(id, hop)| entries[hop.to as usize].push(id));
    entries
}

/// Dijkstra's method, from the goals backwards. `before` offers each state that leads to the given one, with its cost.
fn least_costs(
    states: usize,
    goals: impl IntoIterator<Item = u32>,
    before: &dyn Fn(u32, Offer),
) -> Vec<i64> {
    let mut costs = vec![UNREACHABLE; states];
    let mut pending: BinaryHeap<_> = goals.into_iter().map(|goal| Reverse((0, goal))).collect();
    pending.iter().for_each(|Reverse((_, goal))| costs[*goal as usize] = 0);
    while let Some(Reverse((cost, state))) = pending.pop() {
        if cost == costs[state as usize] {
            before(state, &mut |earlier, step| {
                if cost + step < costs[earlier as usize] {
                    costs[earlier as usize] = cost + step;
                    pending.push(Reverse((cost + step, earlier)));
                }
            });
        }
    }
    costs
}

/// From each node to the nearest goal.
pub fn to_nodes(
    model: &RouteModel,
    entries: &[Vec<HopId>],
    goals: impl IntoIterator<Item = Node>,
    weight: impl Fn(HopId) -> i64,
) -> Vec<i64> {
    least_costs(model.node_count, goals, &|node, offer| {
        entries[node as usize]
            .iter()
            .for_each(|&hop| offer(model.hops[hop as usize].from, weight(hop)));
    })
}

/// From the end of each hop to the nearest goal, by allowed turns. `weight` is of the second of two hops.
pub fn after_hops(
    model: &RouteModel,
    entries: &[Vec<HopId>],
    goals: &[Node],
    weight: impl Fn(HopId, HopId) -> i64,
) -> Vec<i64> {
    let arrivals = goals.iter().flat_map(|&goal| entries[goal as usize].iter().copied());
    least_costs(model.hops.len(), arrivals, &|next, offer| {
        let earlier = entries[model.hops[next as usize].from as usize].iter();
        earlier
            .filter(|&&hop| !model.banned_turns.contains(&(hop, next)))
            .for_each(|&hop| offer(hop, weight(hop, next)));
    })
}

/// For each hop, the most that can follow it by allowed turns, or `usize::MAX` if they can go round. Empty if all turns are allowed.
pub fn most_after_hops(model: &RouteModel, entries: &[Vec<HopId>]) -> Vec<usize> {
    if model.banned_turns.is_empty() {
        return Vec::new();
    }
    let earlier = |next: HopId| {
        let arrivals = entries[model.hops[next as usize].from as usize].iter().copied();
        arrivals.filter(move |&hop| !model.banned_turns.contains(&(hop, next)))
    };
    let usable = || model.usable_hops().map(|(id, _)| id);
    let mut unsettled = vec![0_u32; model.hops.len()];
    usable().flat_map(earlier).for_each(|hop| unsettled[hop as usize] += 1);
    // Hops are settled in the order of their runs, so a hop's last follower has the longest.
    let mut settled: VecDeque<_> =
        usable().filter(|&hop| unsettled[hop as usize] == 0).map(|hop| (hop, 0)).collect();
    let mut most = vec![usize::MAX; model.hops.len()];
    while let Some((next, run)) = settled.pop_front() {
        most[next as usize] = run;
        for hop in earlier(next) {
            unsettled[hop as usize] -= 1;
            settled.extend((unsettled[hop as usize] == 0).then_some((hop, run + 1)));
        }
    }
    most
}
