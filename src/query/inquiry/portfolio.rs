//! Chooses the engine for a task: by the graph's form, by estimates, or by turns of counted effort. Never by the clock.

use super::prefixes::Prefixes;
use crate::base::fault::{Diagnostic, Outcome};
use crate::compile::{Aim, ConstraintGraph};
use crate::engine::EngineName::{self, Circuit, ClosedForm, Cover, Propagate, Route};
use crate::engine::{Plan, Planned, Task};
use crate::search::{self, Goal, ThreadPool};
use crate::tree::VariableId;
use crate::value::Domain;

/// The nodes of propagation's first turn. Each later one has four times as many.
const FIRST_TURN: u64 = 1_000;
const LAST_TURN: u64 = 16_000;
/// A turn ends sooner on a large graph: its nodes times the graph's variables are at most this.
const MOST_TURN_WORK: u64 = 40_000_000;
/// A node of propagation costs about as much as so many of the cover engine's.
const COVER_NODES: u64 = 16;
/// Beside a set, unknowns with no more values than this in all are tried one by one.
const FEW_HELPER_VALUES: u64 = 256;
/// A first stage whose tree is larger than this is worse than searching all the unknowns together.
const LARGEST_FIRST_STAGE: f64 = 1e5;

pub enum Choice {
    Engine(EngineName, Planned),
    /// No engine should take the whole. Any variables that are given are the ones to settle first.
    Stages(Vec<VariableId>),
}

fn offer(name: EngineName, task: &Task) -> Outcome<Option<Choice>> {
    Ok(name.engine().plan(task)?.ok().map(|planned| Choice::Engine(name, planned)))
}

/// That engine's plan, or a mistake that says why it has none.
pub fn force(name: EngineName, task: &Task) -> Outcome<Choice> {
    match name.engine().plan(task)? {
        Ok(planned) => Ok(Choice::Engine(name, planned)),
        Err(why) => Err(Diagnostic::new(format!(
            "the engine `{name}` can't answer this question: it {why}"
        ))
        .hint("leave out `--engine`, and puz will choose one")
        .into()),
    }
}

pub fn choose(task: &Task, pool: &ThreadPool) -> Outcome<Choice> {
    for name in [ClosedForm, Circuit, Route] {
        if let Some(choice) = offer(name, task)? {
            return Ok(choice);
        }
    }
    let is_whole = |domain: &Domain| {
        matches!(
            domain,
            Domain::Routes(_) | Domain::Trees(_) | Domain::Tilings(_) | Domain::Dissections(_)
        )
    };
    let has_whole = task.has(is_whole);
    let graph = if has_whole || task.has(|it| matches!(it, Domain::Sets { .. })) {
        task.graph()?
    } else {
        None
    };
    let chosen = match graph {
        Some(graph) if has_one_unknown(graph) => match offer(Cover, task)? {
            None if !has_whole => offer(Propagate, task)?,
            cover => cover,
        },
        _ if has_whole => together(task, pool)?,
        _ => match (offer(Propagate, task)?, graph.and_then(few_helpers)) {
            (Some(Choice::Engine(_, Planned::Search(plan))), Some(helpers))
                if !ends_within(task, &plan, pool, FIRST_TURN)? =>
            {
                Some(Choice::Stages(helpers))
            }
            (Some(Choice::Engine(_, Planned::Search(plan))), None)
                if task.request.aim != Aim::Each && task.bits()?.is_some() =>
            {
                Some(take_turns(task, plan, pool)?)
            }
            (chosen, _) => chosen,
        },
    };
    Ok(chosen.unwrap_or(Choice::Stages(Vec::new())))
}

fn has_one_unknown(graph: &ConstraintGraph) -> bool {
    graph.open_variables().len() + graph.encoding.structures.len() <= 1
}

/// If the graph is one set and some elements that have few values: those.
fn few_helpers(graph: &ConstraintGraph) -> Option<Vec<VariableId>> {
    let (builder, variables) = (&graph.builder, &graph.problem.variables);
    let (helpers, others): (Vec<_>, Vec<_>) = graph
        .open_variables()
        .into_iter()
        .partition(|&it| variables[it].domain.as_elements().is_some());
    let values = graph
        .open_decisions()
        .filter(|&var| !builder.members.contains(var))
        .map(|var| builder.domains[var].size());
    let is_set =
        matches!(others[..], [only] if matches!(variables[only].domain, Domain::Sets { .. }));
    (is_set && graph.is_whole && values.fold(1, u64::saturating_mul) <= FEW_HELPER_VALUES)
        .then_some(helpers)
}

/// For a route or a tiling beside other unknowns: propagation, if there would be very many stages.
fn together(task: &Task, pool: &ThreadPool) -> Outcome<Option<Choice>> {
    let problem = task.request.problem;
    if problem.is_narrowed || problem.variables.len() < 2 {
        return Ok(None);
    }
    let first = Prefixes::choose(problem, &[], pool)?.and_then(|first| first.plan);
    if first
        .is_none_or(|plan| plan.search.walker().estimate_nodes(task.token()) <= LARGEST_FIRST_STAGE)
    {
        return Ok(None);
    }
    let is_strong = |choice: &Choice| !matches!(choice, Choice::Engine(_, Planned::Search(plan)) if !is_whole(task, plan));
    Ok(offer(Propagate, task)?.filter(is_strong))
}

fn is_whole(task: &Task, plan: &Plan) -> bool {
    plan.unchecked.is_empty() && (plan.scored || task.request.objective.is_none())
}

/// Whether its search would end within so many nodes. A dry run makes no trial.
fn ends_within(task: &Task, plan: &Plan, pool: &ThreadPool, nodes: u64) -> Outcome<bool> {
    let goal = match task.request.aim {
        Aim::One if task.request.objective.is_none() => Goal::First,
        Aim::One => Goal::Best,
        Aim::Count | Aim::Each => Goal::All,
    };
    Ok(!task.is_dry_run && search::ends_within(&*plan.search, pool, goal, nodes)?)
}

/// Propagation and the cover engine search by turns, and the first to finish is chosen.
fn take_turns(task: &Task, propagation: Plan, pool: &ThreadPool) -> Outcome<Choice> {
    let chosen = |name, plan| Ok(Choice::Engine(name, Planned::Search(plan)));
    if !is_whole(task, &propagation) || ends_within(task, &propagation, pool, FIRST_TURN)? {
        return chosen(Propagate, propagation);
    }
    let cover = match Cover.engine().plan(task)? {
        Ok(Planned::Search(plan))
            if is_whole(task, &plan) && plan.counts_classes >= propagation.counts_classes =>
        {
            plan
        }
        Ok(Planned::Search(_)) | Err(_) => return chosen(Propagate, propagation),
        Ok(settled) => return Ok(Choice::Engine(Cover, settled)),
    };
    let variables = task.graph()?.map_or(1, |graph| graph.builder.domains.len().max(1));
    // The size of a count can be estimated, so it needs no long turns.
    let longest = if task.request.aim == Aim::Count { FIRST_TURN } else { LAST_TURN };
    let last = (MOST_TURN_WORK / variables as u64).clamp(FIRST_TURN, longest);
    for nodes in std::iter::successors(Some(FIRST_TURN), |nodes| Some(4 * nodes))
        .take_while(|&nodes| nodes <= last)
    {
        if nodes > FIRST_TURN && ends_within(task, &propagation, pool, nodes)? {
            return chosen(Propagate, propagation);
        } else if ends_within(task, &cover, pool, COVER_NODES * nodes)? {
            return chosen(Cover, cover);
        }
    }
    // The cover engine has the sharper bounds on an optimum, and propagation the better restarts.
    let nodes = |plan: &Plan| plan.search.walker().estimate_nodes(task.token());
    let prefers_cover = match task.request.aim {
        Aim::One => task.request.objective.is_some(),
        _ => nodes(&cover) < COVER_NODES as f64 * nodes(&propagation),
    };
    let (name, mut plan) = if prefers_cover { (Cover, cover) } else { (Propagate, propagation) };
    plan.method.push("The engines `propagate` and `cover` first take short turns, and one that finishes is used instead.".into());
    chosen(name, plan)
}
