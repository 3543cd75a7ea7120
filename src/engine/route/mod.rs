//! Plans the search for one unknown route.

mod analysis;
mod folds;
mod formulas;
mod fractions;
mod indices;
pub mod kernel;
mod keys;
pub mod model;
mod places;
mod sets;
mod symmetry;
mod unrolled;
mod walks;
mod whole_rules;

use std::sync::Arc;

use crate::base::fault::Outcome;
use crate::engine::route::kernel::{self as grow, Growth, Orbits, Order};
use crate::engine::route::model::{Kind, RouteModel};
use crate::engine::{Aim, Decode, Plan, Planned, Request};
use crate::value::network::{ArcId, NodeId, RouteDomain};
use crate::value::{Bounds, Graph, Value};
pub use analysis::Analysis;
use walks::prefers_short;

pub fn plan_analysed(request: &Request, mut analysis: Analysis) -> Outcome<Planned> {
    if analysis.model.node_count == 0 {
        return Ok(Planned::Impossible("the graph has no nodes".into()));
    }
    if analysis.model.kind == Kind::Walk && analysis.domain.within.is_none() {
        if request.aim == Aim::One
            && let Some(planned) = analysis.best_by_fractions(request)?
        {
            return Ok(planned);
        }
        analysis.bound_walk(request)?;
    }
    plan_search(request, analysis).map(Planned::Search)
}

fn plan_search(request: &Request, analysis: Analysis) -> Outcome<Plan> {
    let (symmetry, counts_classes) = analysis.symmetry(request)?;
    let Analysis { domain, model, arcs, unchecked, forms, scored, .. } = analysis;
    let (mut method, seeks_short) = (Vec::new(), prefers_short(&model));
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
    let growth = Growth { model: Arc::new(model), orbits, order, places: places(&domain.graph) };
    let grown = grow::grow(&growth, request.problem.watch())?;
    let Growth { model, orbits, .. } = growth;
    method.insert(0, grown.method.into());
    if orbits.all() > 0 {
        method.push(format!(
            "{} symmetries preserve the rules, so one route of each orbit is searched.",
            orbits.all() + 1
        ));
    }
    let deepens =
        request.aim == Aim::One && seeks_short && model.kind != Kind::Tour && !grown.sketches;
    method
        .extend(deepens.then(|| "Short routes are tried first, and then ever longer ones.".into()));
    Ok(Plan {
        search: grown.search,
        decode: decoder(domain.clone(), arcs, model.backwards),
        unchecked,
        scored,
        counts_classes,
        divisor: orbits.divisor(),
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

fn decoder(domain: RouteDomain, arcs: Vec<ArcId>, backwards: bool) -> Decode {
    Box::new(move |solution| {
        let mut taken: Vec<ArcId> = solution[1..].iter().map(|&hop| arcs[hop as usize]).collect();
        if backwards {
            taken.reverse();
        }
        let start = taken.first().map_or(solution[0] as NodeId, |&arc| domain.graph.link(arc).from);
        vec![domain.route(start, taken)]
    })
}
