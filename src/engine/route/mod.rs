//! Grows one route move by move. Its tables of a route serve `circuit`, `frontier` and `closed_form` too.

mod analysis;
pub mod kernel;
pub mod model;
mod symmetry;
mod translate;
mod walks;

pub use analysis::Analysis;

use std::sync::Arc;

use super::{Engine, Offer, Plan, Planned, Task};
use crate::base::fault::Outcome;
use crate::compile::{Aim, ConstraintGraph, Request};
use crate::value::{Bounds, Graph, Value};
use kernel::{self as grow, Growth, Orbits, Order};
use model::{HopId, Kind, RouteModel};
use walks::prefers_short;

pub const NOT_ONE_ROUTE: &str =
    "takes one route, and only such other unknowns as the rules define by it";

pub struct RouteEngine;

impl Engine for RouteEngine {
    fn plan(&self, task: &Task) -> Offer {
        let Some((graph, analysis)) = task.route()? else { return Ok(Err(NOT_ONE_ROUTE)) };
        let (request, mut analysis) = (&task.request, analysis.clone());
        if analysis.model.node_count == 0 {
            return Ok(Ok(Planned::Impossible("the graph has no nodes".into())));
        }
        if analysis.model.kind == Kind::Walk && analysis.route.domain.within.is_none() {
            if request.aim == Aim::One
                && let Some(planned) = analysis.best_by_fractions(graph, task)?
            {
                return Ok(Ok(planned));
            }
            analysis.bound_walk(request)?;
        }
        Ok(Ok(Planned::Search(plan_search(graph, request, analysis)?)))
    }
}

fn plan_search(graph: &ConstraintGraph, request: &Request, analysis: Analysis) -> Outcome<Plan> {
    let ((symmetry, counts_classes), decode) =
        (analysis.symmetry(graph, request)?, analysis.decode());
    let Analysis { route, model, unchecked, forms, .. } = analysis;
    let (mut method, seeks_short) = (graph.method.clone(), prefers_short(&model));
    let seeks_long =
        model.objective.is_some() && !seeks_short || 3 * model.shortest > model.node_count;
    let model = match reason_to_turn_round(&model, seeks_long) {
        Some(reason) => {
            method.push(format!("The route is searched from its end, {reason}."));
            model.turned_round()
        }
        None => model,
    };
    let order = match request.aim {
        Aim::One if model.is_path() && seeks_long => Order::FewestExits,
        Aim::One => Order::Nearest,
        Aim::Each | Aim::Count => Order::Natural,
    };
    let orbits = Orbits::new(&model, symmetry, request.aim == Aim::Count);
    let growth =
        Growth { model: Arc::new(model), orbits, order, places: places(&route.domain.graph) };
    let grown = grow::grow(&growth, request.problem.token())?;
    let Growth { model, orbits, .. } = growth;
    method.insert(0, grown.method.into());
    if orbits.all() > 0 {
        method.push(format!(
            "{} symmetries preserve the rules, so one route of each orbit is searched.",
            orbits.all() + 1
        ));
    }
    let deepens =
        request.aim == Aim::One && seeks_short && model.kind != Kind::Tour && !grown.is_edge_first;
    method
        .extend(deepens.then(|| "Short routes are tried first, and then ever longer ones.".into()));
    let backwards = model.backwards;
    let decode = move |read: &[i64]| {
        let mut hops: Vec<HopId> = read[1..].iter().map(|&hop| hop as HopId).collect();
        if backwards {
            hops.reverse();
        }
        decode(read[0] as u32, &hops)
    };
    Ok(Plan {
        search: grown.search,
        decode: Box::new(decode),
        unchecked,
        scored: model.objective.is_some() == request.objective.is_some(),
        counts_classes,
        divisor: orbits.divisor(),
        lists_each: false,
        lead: None,
        deepen_to: deepens.then(|| model.scores().low),
        method,
        forms,
    })
}

fn reason_to_turn_round(model: &RouteModel, seeks_long: bool) -> Option<&'static str> {
    let blocks = model.can_be_blocked();
    if model.must_run_forwards() || blocks && !grow::suits_bitboard(model) {
        None
    } else if blocks && seeks_long && !model.uses_up_passed_nodes() {
        Some("so that a node passed over is struck out for good")
    } else if blocks && seeks_long {
        lands_off_colour(model).then_some("so that each move uses up two nodes of one colour")
    } else {
        let has_fewer_ends =
            !model.is_closed() && model.ends.count_ones(..) < model.starts.count_ones(..);
        has_fewer_ends.then_some("as it has fewer ends than starts")
    }
}

/// Whether every move lands on another colour than it has just passed.
fn lands_off_colour(model: &RouteModel) -> bool {
    model.colouring().is_some_and(|colours| {
        model.usable_hops().all(|(_, hop)| {
            hop.over
                .last()
                .is_some_and(|&passed| colours[passed as usize] != colours[hop.to as usize])
        })
    })
}

/// Each cell's place in the board's bounding box.
fn places(graph: &Graph) -> Vec<usize> {
    let cells = || graph.nodes().iter().filter_map(Value::as_cell);
    let Some(bounds) = Bounds::of(cells()) else { return Vec::new() };
    let place = |coordinates: [i64; 3]| {
        let along = |place: i64, axis: usize| {
            place
                .saturating_mul(bounds.extent(axis))
                .saturating_add(coordinates[axis] - bounds.low[axis])
        };
        (0..3).fold(0, along) as usize
    };
    cells().map(|cell| place(cell.coordinates())).collect()
}
