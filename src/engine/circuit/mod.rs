//! Searches for a tour, or a path with many clues, as a choice of edges, and says at once why a route can't exist.

pub mod kernel;
mod layout;
mod mirrors;
pub mod model;
mod obstacles;
mod rules;
mod symmetries;

use super::route::{Analysis, NOT_ONE_ROUTE};
use super::{Engine, Offer, Plan, Planned, Task};
use crate::base::fault::Outcome;
use crate::compile::{Aim, ConstraintGraph};
use crate::model::StructureId;
use crate::search::{self, Tree};
use crate::value::Domain;
use kernel::{Barren, CircuitSpace, Counting, Obstacle, Root};
use layout::Layout;

/// A tour of more nodes than this is patched together before any search is tried.
const MOST_SEARCHED_NODES: usize = 40;

pub struct CircuitEngine;

impl Engine for CircuitEngine {
    fn plan(&self, task: &Task) -> Offer {
        let Some((graph, analysis)) = task.route()? else {
            return Ok(obstacle_among_others(task)?.map(Planned::Impossible).ok_or(NOT_ONE_ROUTE));
        };
        if let Some(reason) = obstacles::reason(analysis, graph, StructureId(0))? {
            return Ok(Ok(Planned::Impossible(reason)));
        }
        match rules::translated(analysis) {
            Some(layout) => plan_tour(task, graph, analysis, layout).map(Ok),
            None => Ok(Err(
                "takes a tour, or a path with many clues, that nothing blocks and whose rules don't depend on the order of its moves",
            )),
        }
    }
}

/// Why a route that is one of several unknowns can't meet the demands on it alone.
fn obstacle_among_others(task: &Task) -> Outcome<Option<String>> {
    let has_route = task.has(|domain| matches!(domain, Domain::Routes(_)));
    let Some(graph) = has_route.then(|| task.graph()).transpose()?.flatten() else {
        return Ok(None);
    };
    for id in (0..graph.encoding.structures.len()).map(StructureId) {
        if let Some(analysis) = Analysis::of(graph, id)?
            && let Some(reason) = obstacles::reason(&analysis, graph, id)?
        {
            return Ok(Some(reason));
        }
    }
    Ok(None)
}

fn plan_tour(
    task: &Task,
    graph: &ConstraintGraph,
    analysis: &Analysis,
    mut layout: Layout,
) -> Outcome<Planned> {
    let (request, token) = (&task.request, task.token());
    let (decoder, complete) = (layout.decoder(analysis), analysis.completion());
    let root = Root::of(std::mem::take(&mut layout.circuit), token)?;
    let is_exact = analysis.is_whole;
    let mut method = [graph.method.clone(), layout.in_words()].concat();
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
            {
                method.insert(0, "A tour is first patched together from a cover by cycles, and searched for only if that fails.".into());
                if !task.is_dry_run
                    && let Some(darts) = root.patched(token)?
                {
                    return Ok(Planned::Found(complete(decoder.route(0, darts))));
                }
            }
            let (symmetries, counting) = match request.aim {
                Aim::Each => (Vec::new(), Counting::Each),
                _ if !is_exact => (Vec::new(), Counting::Each),
                _ if wants_any => (Vec::new(), Counting::Images(1)),
                _ => {
                    let used =
                        symmetries::to_use(graph, request, analysis, &layout, circuit.readings)?;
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
            search::tree(CircuitSpace::new(root, symmetries, counting, request.aim == Aim::One))
        }
    };
    Ok(Planned::Search(Plan {
        search,
        decode: Box::new(move |read| {
            complete(decoder.route(read[0] as usize, read[1..].iter().map(|&dart| dart as u32)))
        }),
        unchecked: analysis.unchecked.clone(),
        scored: analysis.model.objective.is_some() == request.objective.is_some(),
        counts_classes,
        divisor: 1,
        lists_each: false,
        lead: None,
        deepen_to: None,
        method,
        forms: analysis.forms.clone(),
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
