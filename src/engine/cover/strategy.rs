//! Chooses how to branch, and where to break the symmetry, by estimating each way's work.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::compile::Aim;
use crate::engine::cover::kernel::{Order, Search, search};
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Cover, OptionId, Permutation, Selection, Symmetry};

/// How many sets of orbits are compared.
const MOST_OPENINGS: usize = 7;
/// A comparison may take one node in so many of the search that it is for.
const THRIFT: f64 = 40.0;
const FEWEST_SAMPLES: usize = 16;
const MOST_SAMPLES: usize = 2000;
/// With more cells, looking for the tightest at every node takes too long even to find one tiling.
const MOST_CELLS_SCANNED: usize = 10_000;

pub struct Strategy {
    pub search: Box<dyn Search>,
    pub order: Order,
    /// The size of the group that is used.
    pub symmetries: usize,
}

pub fn choose(
    model: Selection,
    group: Vec<Permutation>,
    counts_classes: bool,
    aim: Aim,
    token: &StopToken,
) -> Outcome<Strategy> {
    let (model, group) = (Arc::new(model), Arc::new(group));
    let is_exhaustive = aim != Aim::One && model.objective.is_none() && model.lazy.is_empty();
    let orders: &[Order] = match demands(&model).next() {
        Some(_) if model.cells > MOST_CELLS_SCANNED => &[Order::First],
        Some(_) if is_exhaustive && model.cells > 0 => &[Order::First, Order::Fewest],
        Some(_) if is_exhaustive => &[Order::Fewest, Order::First],
        _ => &[Order::Fewest],
    };
    // Without a demand to open with, the orbits would displace the branching that finds a good solution soon.
    let is_symmetric = group.len() > 1 && (aim == Aim::Count || demands(&model).next().is_some());
    let openings = if is_symmetric { openings(&model, &group) } else { Vec::new() };
    let ways = |order: Order| {
        let plain = search(model.clone(), order);
        let opened = |orbits: &Vec<_>| {
            plain.with_symmetry(&Symmetry {
                group: group.clone(),
                orbits: orbits.clone(),
                counts_classes,
            })
        };
        let opened = openings.iter().filter_map(opened).collect_vec();
        let (searches, symmetries) =
            if opened.is_empty() { (vec![plain], 1) } else { (opened, group.len()) };
        searches.into_iter().map(move |search| Strategy { search, order, symmetries })
    };
    let mut strategies = ways(orders[0]).collect_vec();
    let rivals = orders.len() * strategies.len();
    if is_exhaustive && rivals > 1 {
        let guess = strategies[0].search.estimate(FEWEST_SAMPLES);
        let samples = guess.nodes / (THRIFT * (rivals * guess.work / FEWEST_SAMPLES + 1) as f64);
        if samples >= 1.0 && samples.is_finite() {
            strategies.extend(orders[1..].iter().flat_map(|&order| ways(order)));
            let samples = (samples as usize).clamp(2 * FEWEST_SAMPLES, MOST_SAMPLES);
            let mut times = Vec::new();
            for strategy in &strategies {
                token.check()?;
                times.push(
                    strategy.search.estimate(samples).nodes * strategy.search.node_cost() as f64,
                );
            }
            return Ok(strategies
                .swap_remove(times.into_iter().position_min_by(f64::total_cmp).unwrap_or(0)));
        }
    }
    Ok(strategies.swap_remove(0))
}

fn demands(model: &Selection) -> impl Iterator<Item = &Cover> {
    model.covers.iter().filter(|cover| cover.low > 0)
}

/// Lists of orbits that every solution but the empty one meets: those of a demand, or else all.
fn openings(model: &Selection, group: &[Permutation]) -> Vec<Vec<Vec<OptionId>>> {
    let orbit = |option: OptionId| {
        group.iter().map(|images| images[option as usize]).sorted_unstable().dedup().collect_vec()
    };
    let leaders = (0..model.options)
        .map(|option| group.iter().map(|images| images[option]).fold(OptionId::MAX, Ord::min));
    let leaders = leaders.collect_vec();
    let met = |members: &[OptionId]| {
        members
            .iter()
            .map(|&member| leaders[member as usize])
            .sorted_unstable()
            .dedup()
            .collect_vec()
    };
    let mut lists = demands(model).map(|demand| met(&demand.members)).unique().collect_vec();
    if lists.is_empty() {
        lists.push(met(&model.allowed.ones().collect_vec()));
    }
    lists.sort_by_key(Vec::len);
    let shortest = lists[0].len();
    // An orbit that is short gains least from the group, so it comes when most of the others are struck out.
    let orbits = |leaders: Vec<OptionId>| {
        leaders.into_iter().map(orbit).sorted_by_key(|orbit| Reverse(orbit.len())).collect()
    };
    lists
        .into_iter()
        .take_while(|list| list.len() <= 2 * shortest)
        .take(MOST_OPENINGS)
        .map(orbits)
        .collect()
}
