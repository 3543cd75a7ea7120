//! Plans a tour, or a path with many clues, as a choice of edges, and says at once why a route can't exist.

pub mod kernel;
mod layout;
mod mirrors;
pub mod model;
mod obstacles;
mod rules;
mod symmetries;

use super::route::{self, Analysis};
use crate::base::fault::Outcome;
use crate::engine::circuit::kernel::{Barren, CircuitSpace, Counting, Obstacle, Root};
use crate::engine::{Aim, Plan, Planned, Request};
use crate::search::{self, Tree};
use crate::value::Domain;
use layout::Layout;

/// A tour of more nodes than this is patched together before any search is tried.
const MOST_SEARCHED_NODES: usize = 40;

/// Takes any problem of one route, and hands on those that are better grown move by move.
pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    let Some(analysis) = Analysis::of(request)? else {
        return Ok(obstacle_among_others(request)?.map(Planned::Impossible));
    };
    if let Some(reason) = obstacles::reason(&analysis, request.problem)? {
        return Ok(Some(Planned::Impossible(reason)));
    }
    match rules::translated(&analysis) {
        Some(layout) => plan_tour(request, analysis, layout).map(Some),
        None => route::plan_analysed(request, analysis).map(Some),
    }
}

/// Why a route that is one of several unknowns can't meet the rules that speak of it alone.
fn obstacle_among_others(request: &Request) -> Outcome<Option<String>> {
    for (place, variable) in request.problem.variables.iter().enumerate() {
        if let Domain::Routes(_) = variable.domain {
            let problem = &request.problem.restricted_to(&[place]);
            if let Some(analysis) =
                Analysis::of(&Request { problem, aim: Aim::One, objective: None, up_to: None })?
                && let Some(reason) = obstacles::reason(&analysis, problem)?
            {
                return Ok(Some(reason));
            }
        }
    }
    Ok(None)
}

fn plan_tour(request: &Request, analysis: Analysis, mut layout: Layout) -> Outcome<Planned> {
    let watch = request.problem.watch();
    let decoder = layout.decoder(&analysis);
    let root = Root::of(std::mem::take(&mut layout.circuit), watch)?;
    let is_exact = analysis.unchecked.is_empty() && analysis.scored;
    let mut method = layout.in_words();
    let mut counts_classes = false;
    let search: Box<dyn Tree> = match root {
        Err(obstacle) if request.problem.rules.is_empty() => {
            return Ok(Planned::Impossible(in_words(obstacle).into()));
        }
        // A search that fails lets the caller name the rules that clash.
        Err(obstacle) => {
            method.push(format!("Under these rules {}.", in_words(obstacle)));
            counts_classes = true;
            search::tree(Barren)
        }
        Ok(root) => {
            let wants_any = request.aim == Aim::One && request.objective.is_none();
            let circuit = root.circuit();
            if wants_any
                && is_exact
                && circuit.is_plain()
                && circuit.node_count > MOST_SEARCHED_NODES
                && let Some(darts) = root.patched(watch)?
            {
                return Ok(Planned::Found(vec![decoder.route(0, darts)]));
            }
            let (symmetries, counting) = match request.aim {
                Aim::Each => (Vec::new(), Counting::Each),
                _ if !is_exact => (Vec::new(), Counting::Each),
                _ if wants_any => (Vec::new(), Counting::Images(1)),
                _ => {
                    let used = symmetries::to_use(request, &analysis, &layout, circuit.readings)?;
                    counts_classes = used.counts_classes;
                    (used.group, used.counting)
                }
            };
            if symmetries.len() > 1 {
                let size = symmetries.len();
                method.push(format!(
                    "{size} symmetries keep every rule, so only one route of each class is searched."
                ));
            }
            search::tree(CircuitSpace::new(root, symmetries, counting))
        }
    };
    Ok(Planned::Search(Plan {
        search,
        decode: Box::new(move |read| {
            vec![decoder.route(read[0] as usize, read[1..].iter().map(|&dart| dart as u32))]
        }),
        unchecked: analysis.unchecked,
        scored: analysis.scored,
        counts_classes,
        divisor: 1,
        deepen_to: None,
        method,
        forms: analysis.forms,
    }))
}

fn in_words(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Forced => {
            "the moves that are forced, where a node has no others, close a short circuit or strand a node"
        }
        Obstacle::NoCover => "no choice of moves gives every node a way in and a way out",
        Obstacle::Split => {
            "every choice of moves that gives each node a way in and a way out falls into separate circuits"
        }
    }
}
