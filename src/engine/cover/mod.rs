//! Plans the search for one unknown set, tiling, packing or dissection.

mod cliques;
mod colours;
mod dissection;
mod formula;
pub mod kernel;
pub(super) mod lines;
pub mod model;
mod options;
mod planting;
mod post;
mod read;
mod rules;
mod stated;
mod strategy;
mod strengthen;
mod symmetry;
mod tiling;

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::base::fault::Outcome;
use crate::base::limits::Watch;
use crate::engine::cover::kernel::Order;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Permutation, Selection};
use crate::engine::{Aim, Decode, Plan, Planned, Request};
use crate::search::Tree;
use crate::value::{Domain, GO_ON, Set, Sizes};
use options::Options;
pub use stated::Stated;
use strategy::Strategy;
use symmetry::Prover;

/// Each depth of the search keeps a bit for every option.
const MOST_ELEMENTS: usize = 50_000;
/// With more options than this, a search for one solution would finish before a proof of symmetry.
const MOST_PROVED_FOR_ONE: usize = 2_500;
/// Every node reads all the conditional covers. With more, propagation by events is quicker.
const MOST_GUARDED: usize = 3_000;
/// A search that leaves a rule to the evaluator is worth making if it is no larger than this.
const FEW_NODES: f64 = 5e6;
const FEW_SOLUTIONS: f64 = 1e5;

pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    let [variable] = &request.problem.variables[..] else { return Ok(None) };
    let watch = request.problem.watch();
    match &variable.domain {
        Domain::Sets { of, sizes } => {
            let Some(all) = elements(of, watch)? else { return Ok(None) };
            plan_selection(set_model(&all, *sizes), Options::new(all.clone()), &all, request)
        }
        Domain::Tilings(tiling) => match tiling::model(tiling, watch)? {
            Ok((model, options)) => plan_selection(model, options, &tiling.region, request),
            Err(reason) => Ok(Some(Planned::Impossible(reason))),
        },
        Domain::Dissections(dissection) => dissection::plan(dissection, request),
        _ => Ok(None),
    }
}

fn set_model(all: &Set, sizes: Sizes) -> Selection {
    let size = (sizes.least.min(all.len() + 1), sizes.most.min(all.len()));
    Selection { size, ..Selection::new(all.len()) }
}

/// `None` if there are too many.
fn elements(domain: &Domain, watch: &Watch) -> Outcome<Option<Set>> {
    if let Some(set) = domain.as_elements() {
        return Ok((set.len() <= MOST_ELEMENTS).then(|| set.clone()));
    }
    let mut values = Vec::new();
    let flow = domain.each(watch, &mut |value| {
        values.push(value);
        if values.len() > MOST_ELEMENTS { Ok(ControlFlow::Break(())) } else { GO_ON }
    })?;
    Ok(flow.is_continue().then(|| values.into_iter().collect()))
}

/// The symmetries of the `board` are tried unasked.
fn plan_selection(
    mut model: Selection,
    options: Options,
    board: &Set,
    request: &Request,
) -> Outcome<Option<Planned>> {
    let watch = request.problem.watch();
    let is_set = matches!(request.problem.variables[0].domain, Domain::Sets { .. });
    let reading = rules::add_rules(&mut model, &options, request)?;
    if is_set && let Some(plan) = planting::plan(&model, &options, &reading, request) {
        return Ok(Some(Planned::Search(plan)));
    }
    let scored = model.objective.is_some();
    let is_scored_if_asked = scored || request.objective.is_none();
    let is_whole = reading.unchecked.is_empty() && is_scored_if_asked;
    if is_whole
        && request.aim == Aim::Count
        && !scored
        && request.up_to.is_none()
        && is_free(&model)
    {
        return Ok(Some(Planned::Counted(subsets(model.allowed.size(), model.size, watch)?)));
    }
    let (group, counts_classes) =
        if is_whole { symmetries(&model, &options, board, request)? } else { (Vec::new(), false) };
    let has_differences =
        |&rule: &usize| request.problem.rules[rule].term.call_named("all_different").is_some();
    // With a fixed size the general search has a form for them, and even estimating is slow here.
    if is_set && model.size.0 == model.size.1 && reading.unchecked.iter().any(has_differences) {
        return Ok(None);
    }
    let is_weak = reading.unchecked.len() > model.lazy.len()
        || reading.unchecked.iter().any(has_differences)
        || !is_scored_if_asked
        || model.guarded.len() > MOST_GUARDED;
    strengthen::strengthen(&mut model, watch)?;
    let mut method = vec![describe(&model, is_set)];
    let Strategy { search, order, symmetries } =
        strategy::choose(model, group, counts_classes, request.aim, watch)?;
    if is_set && is_weak {
        let estimate = search.estimate(64);
        if estimate.nodes > FEW_NODES || estimate.solutions > FEW_SOLUTIONS {
            return Ok(None);
        }
    }
    method.push(match order {
        Order::First => {
            "It fills the covers that need a member in a fixed order, since that is quickest here."
                .to_owned()
        }
        Order::Fewest => "It branches where there are the fewest options to spare.".to_owned(),
    });
    if symmetries > 1 {
        method.push(format!(
            "{symmetries} symmetries preserve every rule, so it starts once in each orbit."
        ));
    }
    let rules::Reading { unchecked, forms, .. } = reading;
    let plan = plain_plan(search.tree(), options.decode(), method);
    Ok(Some(Planned::Search(Plan { unchecked, forms, scored, counts_classes, ..plan })))
}

/// A group that preserves the model, and whether it is the one whose classes are to be counted.
fn symmetries(
    model: &Selection,
    options: &Options,
    board: &Set,
    request: &Request,
) -> Outcome<(Vec<Permutation>, bool)> {
    let prover = || Prover::new(model, options, request.problem.watch());
    Ok(match (request.aim, request.group()) {
        (Aim::Count, Some(group)) => {
            prover().whole(group)?.map_or((Vec::new(), false), |group| (group, true))
        }
        (Aim::Each, _) => (Vec::new(), false),
        (Aim::One, _) if model.options > MOST_PROVED_FOR_ONE => (Vec::new(), false),
        _ => (prover().of_board(board)?, false),
    })
}

/// Whether any allowed options make a solution, if there are the right number of them.
fn is_free(model: &Selection) -> bool {
    let has_tables =
        model.conflicts.is_some() || model.thirds.is_some() || !model.companions.is_empty();
    !has_tables
        && model.covers.is_empty()
        && model.guarded.is_empty()
        && model.sums.is_empty()
        && model.connections.is_empty()
}

fn subsets(options: usize, (least, most): (usize, usize), watch: &Watch) -> Outcome<BigUint> {
    let (mut total, mut ways) = (BigUint::ZERO, BigUint::from(1u8));
    for size in 0..=most.min(options) {
        watch.check()?;
        if size >= least {
            total += &ways;
        }
        ways = ways * (options - size) / (size + 1);
    }
    Ok(total)
}

fn describe(model: &Selection, is_set: bool) -> String {
    let options = if is_set { "elements" } else { "placements of tiles" };
    let demands = model.covers.iter().filter(|cover| cover.low > 0).count();
    format!(
        "It chooses among {} {options}, and keeps those that still fit as a bitset. Of {} covers, stated or implied, {demands} need a member.",
        model.allowed.size(),
        model.covers.len()
    )
}

/// A plan that enforces every rule and has no objective.
fn plain_plan(search: Box<dyn Tree>, decode: Decode, method: Vec<String>) -> Plan {
    let (unchecked, forms) = (Vec::new(), Vec::new());
    Plan {
        search,
        decode,
        unchecked,
        scored: false,
        counts_classes: false,
        divisor: 1,
        deepen_to: None,
        method,
        forms,
    }
}
