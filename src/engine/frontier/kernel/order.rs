//! Finds an order of the places that keeps the frontier narrow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::{Either, Itertools};

use super::estimate::Profile;
use super::timetable::Timetable;
use crate::base::limits::{Stop, StopToken};
use crate::engine::frontier::model::{Decisions, ItemId};

type Neighbours = [Vec<ItemId>];

/// From how many places a graph without a geometry is explored.
const STARTS: usize = 12;
/// Beyond the best two, orders are given a greedy form until so many places have been ordered.
const GREEDY_PLACES: usize = 2000;

/// The cheapest of the model's own orders, breadth-first ones, and their greedy forms.
pub fn best_timetable(model: &Decisions, token: &StopToken) -> Result<Timetable, Stop> {
    let neighbours = neighbours(model);
    let guides = if model.orders.is_empty() {
        Either::Left(breadth_first_orders(&neighbours))
    } else {
        Either::Right(model.orders.iter().cloned())
    };
    let costed = |order: Vec<ItemId>| {
        token
            .check()
            .map(|()| (Profile::of(model, &Timetable::new(model, &order)).log_total(), order))
    };
    let mut orders: Vec<_> = guides.map(costed).try_collect()?;
    orders.sort_by(|a, b| a.0.total_cmp(&b.0));
    for guide in 0..orders.len().min(2 + GREEDY_PLACES / model.places.max(1)) {
        orders.push(costed(greedy(&neighbours, &orders[guide].1))?);
    }
    let best = orders.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(Timetable::new(model, &best.unwrap_or_default().1))
}

/// An order of a graph's nodes in which few of those to come are joined to those that are past.
pub fn narrow_order(neighbours: &Neighbours, token: &StopToken) -> Result<Vec<ItemId>, Stop> {
    let orders = breadth_first_orders(neighbours)
        .map(|guide| token.check().map(|()| greedy(neighbours, &guide)));
    let widths = |order: &Vec<ItemId>| {
        let (mut is_reached, mut reached) = (vec![false; order.len()], 0);
        let width = |(turn, &node): (usize, &ItemId)| {
            for &next in neighbours[node as usize].iter().chain([&node]) {
                reached += usize::from(!std::mem::replace(&mut is_reached[next as usize], true));
            }
            reached - turn
        };
        order.iter().enumerate().map(width).sorted_unstable().rev().collect_vec()
    };
    orders.process_results(|orders| orders.min_by_key(widths).unwrap_or_default())
}

/// Places are neighbours if an option uses both, or a rule joins their options.
fn neighbours(model: &Decisions) -> Vec<Vec<ItemId>> {
    let weights = model.counters.iter().map(|counter| &counter.weights).chain([&model.score]);
    let earning = weights.flat_map(|weights| &weights.pairs).map(|&(a, b, _)| (a, b));
    let own = model.option_ids().map(|option| (option, option));
    let mut neighbours = vec![Vec::new(); model.places];
    for (a, b) in own.chain(model.conflicts.iter().copied()).chain(earning) {
        for (a, b) in
            model.places_of(a).cartesian_product(model.places_of(b)).filter(|(a, b)| a != b)
        {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    neighbours
}

/// The given order, and those from places spread through it and from the place furthest from each.
fn breadth_first_orders(neighbours: &Neighbours) -> impl Iterator<Item = Vec<ItemId>> {
    let all = 0..neighbours.len() as ItemId;
    let near = all.clone().step_by(neighbours.len().div_ceil(STARTS).max(1));
    let far = near.clone().filter_map(|start| breadth_first(neighbours, start).pop());
    let starts = near.chain(far).unique();
    starts.map(|start| breadth_first(neighbours, start)).chain([all.collect()])
}

fn breadth_first(neighbours: &Neighbours, start: ItemId) -> Vec<ItemId> {
    let (mut order, mut is_seen, mut done) = (Vec::new(), vec![false; neighbours.len()], 0);
    let mut see = |place: &ItemId| !std::mem::replace(&mut is_seen[*place as usize], true);
    for root in [start].into_iter().chain(0..neighbours.len() as ItemId) {
        order.extend(Some(root).filter(&mut see));
        while let Some(&place) = order.get(done) {
            order.extend(neighbours[place as usize].iter().copied().filter(&mut see));
            done += 1;
        }
    }
    order
}

/// Always takes the place that widens the frontier least, and of several, the first in the guide.
fn greedy(neighbours: &Neighbours, guide: &[ItemId]) -> Vec<ItemId> {
    let mut ranks = vec![0; guide.len()];
    guide.iter().enumerate().for_each(|(rank, &place)| ranks[place as usize] = rank);
    // How many places each would bring to the frontier, itself among them.
    let mut growths = neighbours.iter().map(|list| list.len() + 1).collect_vec();
    let [mut is_reached, mut is_taken] = [(); 2].map(|()| vec![false; guide.len()]);
    let (mut order, mut offers) = (Vec::new(), BinaryHeap::new());
    let around = |place: usize| neighbours[place].iter().map(|&next| next as usize).chain([place]);
    for first in 0..guide.len() {
        offers.push(Reverse((0, first)));
        while let Some(Reverse((_, rank))) = offers.pop() {
            let place = guide[rank] as usize;
            if std::mem::replace(&mut is_taken[place], true) {
                continue;
            }
            order.push(guide[rank]);
            for reached in
                around(place).filter(|&next| !std::mem::replace(&mut is_reached[next], true))
            {
                for other in around(reached).filter(|&other| !is_taken[other]) {
                    growths[other] -= 1;
                    offers.push(Reverse((growths[other], ranks[other])));
                }
            }
        }
    }
    order
}
