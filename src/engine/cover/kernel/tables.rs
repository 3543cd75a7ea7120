//! What a search looks up and never changes.

use std::sync::Arc;

use itertools::Itertools;

use super::ANY_WIDTH;
use super::sets::Sets;
use super::sums::Scale;
use crate::engine::cover::model::bits::{Words, words_for};
use crate::engine::cover::model::{Cover, OptionId, Selection};

/// Which unmet demand a node branches on. A demand is a cover with a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The one with the fewest options to spare.
    Fewest,
    /// The first. This costs far less, and suits a compact region whose cells are in reading order.
    First,
}

/// How the objective bounds the search.
pub enum Goal {
    None,
    /// Every option has this weight, so the objective is a bound on the size.
    Size(i64),
    Weighted(Scale),
}

/// Fractions of a weight are kept in these units, rounded so that bounds stay true.
pub const UNIT: i64 = 1 << 16;

pub struct Tables<const W: usize> {
    pub model: Arc<Selection>,
    pub order: Order,
    pub words: usize,
    /// The members of the demands, of the other covers, then of the guarded covers.
    pub members: Sets<W>,
    /// The `low` and `high` of each of these.
    pub bounds: Vec<(usize, usize)>,
    pub demands: usize,
    pub first_guarded: usize,
    /// For `Order::First`: each demand's members that are in no earlier exact demand.
    pub leading: Sets<W>,
    /// For each option, the demands that it is in; and those of them that want only one option.
    pub serves: Sets<ANY_WIDTH>,
    pub settles: Sets<ANY_WIDTH>,
    /// For each option, the covers whose chosen members must be counted when it is added.
    pub counted: Vec<Vec<u32>>,
    pub partitions: Vec<Vec<u32>>,
    /// Each cell, with the most that it can add to the size and to the objective, in `UNIT`s.
    pub cells: Vec<(u32, [i64; 2])>,
    pub sums: Vec<(Scale, i64)>,
    pub goal: Goal,
    /// The demands fix the size, so that it bounds nothing.
    pub size_is_implied: bool,
    /// Nothing but conflicts and demands can end a branch.
    pub is_plain: bool,
    /// No demand needs more than one option.
    pub wants_ones: bool,
}

impl<const W: usize> Tables<W> {
    pub fn new(model: Arc<Selection>, order: Order) -> Tables<W> {
        let (places, demands) = places(&model);
        let mut covers = model.covers.iter().zip(&places).collect_vec();
        covers.sort_unstable_by_key(|&(_, place)| place);
        let covers = covers.into_iter().filter_map(|(cover, place)| place.map(|_| cover));
        let covers = covers.collect_vec();
        let all = || covers.iter().copied().chain(model.guarded.iter().map(|rule| &rule.cover));
        let mut members = Sets::new();
        for cover in all() {
            members.push(cover.members.iter().copied());
        }
        let place = |&cover: &usize| places[cover].expect("partitions and cells are kept");
        let size_is_implied = size_is_implied(&model);
        let goal = goal(&model);
        Tables {
            order,
            words: words_for(model.options),
            members,
            bounds: all().map(|cover| (cover.low, cover.high)).collect(),
            demands,
            first_guarded: covers.len(),
            leading: leading(&covers[..if order == Order::First { demands } else { 0 }], &model),
            serves: by_option(&model, &covers[..demands], |_| true),
            settles: by_option(&model, &covers[..demands], |cover| cover.low == 1),
            counted: holders(&model, &covers, |cover| cover.low > 1 || is_counted(&model, cover)),
            partitions: model
                .partitions
                .iter()
                .map(|all| all.iter().map(place).collect())
                .collect(),
            cells: (0..model.cells).map(|cell| place(&cell)).zip(shares(&model)).collect(),
            sums: model.sums.iter().map(|sum| (Scale::new(&sum.weights), sum.low)).collect(),
            is_plain: !has_side_rules(&model) && matches!(goal, Goal::None),
            wants_ones: model.covers.iter().all(|cover| cover.low <= 1),
            goal,
            size_is_implied,
            model,
        }
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        if W == ANY_WIDTH { self.words } else { W }
    }
}

/// Whether a cover's upper bound is left to the search: the matrices hold those of 1 and 2.
fn is_counted(model: &Selection, cover: &Cover) -> bool {
    let tabled = match cover.high {
        1 => model.conflicts.is_some(),
        2 => model.thirds.is_some(),
        _ => false,
    };
    cover.caps() && !tabled
}

/// Numbers the covers that the search reads, the demands first, and says how many those are.
fn places(model: &Selection) -> (Vec<Option<u32>>, usize) {
    let mut is_read = model.covers.iter().map(|cover| is_counted(model, cover)).collect_vec();
    for cover in model.partitions.iter().flatten().copied().chain(0..model.cells) {
        is_read[cover] = true;
    }
    let (demands, others): (Vec<_>, Vec<_>) =
        (0..model.covers.len()).partition(|&cover| model.covers[cover].low > 0);
    let mut places = vec![None; model.covers.len()];
    let kept = demands.iter().chain(others.iter().filter(|&&cover| is_read[cover]));
    for (&cover, place) in kept.zip(0..) {
        places[cover] = Some(place);
    }
    (places, demands.len())
}

/// For each option, the places of the wanted covers that hold it.
fn holders(model: &Selection, covers: &[&Cover], wanted: impl Fn(&Cover) -> bool) -> Vec<Vec<u32>> {
    let mut holders = vec![Vec::new(); model.options];
    for (cover, place) in covers.iter().zip(0..).filter(|(cover, _)| wanted(cover)) {
        cover.members.iter().for_each(|&member| holders[member as usize].push(place));
    }
    holders
}

fn by_option(
    model: &Selection,
    covers: &[&Cover],
    wanted: impl Fn(&Cover) -> bool,
) -> Sets<ANY_WIDTH> {
    let mut sets = Sets::new();
    for places in holders(model, covers, wanted) {
        sets.push(places);
    }
    sets
}

fn leading<const W: usize>(demands: &[&Cover], model: &Selection) -> Sets<W> {
    let mut fresh = model.allowed.clone();
    let mut sets = Sets::new();
    for demand in demands {
        sets.push(demand.members.iter().copied().filter(|&member| fresh.has(member)));
        if demand.is_exact() {
            demand.members.iter().for_each(|&member| fresh.remove(member));
        }
    }
    sets
}

/// Whether something other than a table, a cover or the objective can end a branch.
pub fn has_side_rules(model: &Selection) -> bool {
    let bounds_size = model.size != (0, model.options) && !size_is_implied(model);
    bounds_size
        || !(model.guarded.is_empty() && model.sums.is_empty() && model.connections.is_empty())
}

fn size_is_implied(model: &Selection) -> bool {
    model.partitions.iter().any(|partition| {
        let covers = || partition.iter().map(|&cover| &model.covers[cover]);
        let total = covers().map(|cover| cover.low).sum();
        covers().all(|cover| cover.low == cover.high) && model.size == (total, total)
    })
}

fn goal(model: &Selection) -> Goal {
    let Some(objective) = &model.objective else { return Goal::None };
    match model.allowed.ones().map(|option| objective.weights[option as usize]).all_equal_value() {
        Ok(0) | Err(None) => Goal::None,
        Ok(weight) => Goal::Size(weight),
        Err(Some(_)) => Goal::Weighted(Scale::new(&objective.weights)),
    }
}

/// A tile's worth is spread over its cells, and a cell is worth the most that any tile gives it.
fn shares(model: &Selection) -> Vec<[i64; 2]> {
    let cells = &model.covers[..model.cells];
    let mut areas = vec![0; model.options];
    cells.iter().flat_map(|cell| &cell.members).for_each(|&tile| areas[tile as usize] += 1);
    let share = |cell: &Cover, worth: &dyn Fn(usize) -> i64| {
        let of = |&tile: &OptionId| {
            let area = areas[tile as usize];
            (worth(tile as usize).max(0) * UNIT + area - 1) / area
        };
        cell.members.iter().map(of).max().unwrap_or(0)
    };
    let weight = |tile: usize| model.objective.as_ref().map_or(0, |goal| goal.weights[tile]);
    cells.iter().map(|cell| [share(cell, &|_| 1), share(cell, &weight)]).collect()
}
