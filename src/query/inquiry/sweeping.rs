//! Chooses between backtracking and the layered sweep, by estimates and budgets of nodes: never by the clock.

use super::collector::{Brief, Collector, Scoring};
use super::job::Marks;
use super::results::Results;
use super::stage::Stage;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::Stop;
use crate::compile::{Aim, Request};
use crate::engine::frontier::kernel::{Estimate, Halt, Run};
use crate::engine::{EngineName, Plan, Planned, SweepPlan, Task};
use crate::query::journal::LayerFile;
use crate::search::{NO_FLOOR, Score};
use crate::value::Value;

/// Most searches end within this many nodes, and pay nothing for the choice.
const FIRST_NODES: u64 = 20_000;
/// On a larger board each node is slow in proportion, so a trial gets fewer.
const MANY_PLACES: u64 = 200;
/// A shallow search that is expected to take fewer nodes than this is not worth planning a sweep for.
const SMALL_SEARCH: f64 = 2e6;
/// A node costs about as much as this many states, as the two are estimated: the states run high and the nodes low.
const STATES_IN_A_NODE: f64 = 20.0;
/// A sweep of so many states takes seconds, so it may as well stand behind an estimate of nodes that could be wrong.
const QUICK_SWEEP: f64 = 1e9;
/// No memory holds a layer that is estimated at more states than this.
pub const HOPELESS_LAYER: f64 = 1e11;
/// Backtracking takes over from a sweep that runs out of memory, unless it is expected to take more nodes than this.
const BEARABLE_SEARCH: f64 = 1e8;

/// What is done with a search that is not small.
#[derive(Clone, Copy)]
enum Course {
    /// Backtracking is tried for so many nodes, and then it is swept.
    Sweep(u64),
    /// A sweep is tried for so many states, since their estimate may be far too high, and then it is left to backtracking.
    Backtrack(u64),
}

/// A count or an optimum.
struct Contest<'r> {
    request: Request<'r>,
    brief: Brief<'r>,
    floor: Score,
    /// By the last trial, or by the sweep.
    found: Results,
    layers: Option<LayerFile>,
}

impl Stage<'_, '_> {
    /// Does the job if it is quickly done or a sweep suits it, and leaves what it finds pending. False if it is left to backtracking.
    pub fn try_sweep(
        &mut self,
        task: Task,
        brief: Brief,
        planned: &mut Planned,
        floor: Score,
    ) -> Outcome<bool> {
        let request = task.request;
        // Each shard has a best of its own, which must not sway the choice.
        let floor = if self.searcher.shard.is_some() { NO_FLOOR } else { floor };
        let mut contest = Contest { request, brief, floor, found: self.blank(0), layers: None };
        let is_done = match planned {
            Planned::Search(plan) => {
                let is_whole =
                    plan.unchecked.is_empty() && (plan.scored || request.objective.is_none());
                if task.is_forced
                    || !is_whole
                    || task.token().check().is_err()
                    || self.searcher.answered_by == Some(EngineName::Clauses)
                    || plan.lead.as_ref().is_some_and(|lead| lead.rest.is_empty())
                    || plan.deepen_to.is_some()
                    || !SweepPlan::may_suit(&task)?
                {
                    return Ok(false);
                } else if task.is_dry_run {
                    if describe(&task, plan)? {
                        self.searcher.answered_by = Some(EngineName::Frontier);
                        self.end_dry_run(request.problem, Some(planned))?;
                    }
                    return Ok(false);
                }
                let is_done = self.contend(&task, plan, &mut contest);
                // At a stop, the turns may have found a better solution than the trial has.
                if let Some(lead) =
                    plan.lead.as_ref().filter(|lead| is_done.is_err() && lead.best.is_some())
                {
                    let mut collector = Collector::new(brief, Some(plan), self.blank(0));
                    collector.catch_up(plan, lead, floor)?;
                    contest.found.append(collector.results);
                }
                is_done
            }
            Planned::Sweep(_) if task.is_dry_run => {
                return self.end_dry_run(request.problem, Some(planned)).map(|()| true);
            }
            Planned::Sweep(sweep) => {
                self.survey
                    .remarks
                    .extend(self.searcher.always_sweeps.then(|| "It was swept.".into()));
                self.sweep(&mut contest, sweep, u64::MAX, false)
            }
            _ => return Ok(false),
        };
        if is_done != Ok(false) && self.searcher.leads() {
            self.survey.pending.append(contest.found);
        }
        is_done
    }

    /// Every shard makes the same choice. A sweep can't be split, so it falls to the first.
    fn contend(&mut self, task: &Task, plan: &Plan, contest: &mut Contest) -> Outcome<bool> {
        let is_alone = self.searcher.shard.is_none();
        let is_count = contest.request.aim == Aim::Count;
        let first = if is_count { rationed(&contest.request, FIRST_NODES) } else { FIRST_NODES };
        if self.backtrack(plan, contest, first)? {
            return Ok(is_alone);
        }
        let nodes = estimate_nodes(&contest.request, plan);
        if is_small(task, nodes) {
            return Ok(false);
        }
        let Some(sweep) = task.sweep()? else { return Ok(false) };
        match Course::of(&contest.request, nodes, &sweep.estimate) {
            Course::Backtrack(states) => {
                Ok(states > 0 && is_alone && self.sweep(contest, sweep, states, true)?)
            }
            Course::Sweep(trial) => {
                let identity =
                    format!("{:?}", (sweep.signature(), contest.request.aim, contest.floor));
                if let Some(log) = &self.searcher.log {
                    contest.layers =
                        LayerFile::of(&log.page, &identity, &self.searcher.pool.token)?;
                }
                let is_tried = contest.layers.as_ref().is_some_and(LayerFile::resumes);
                if trial > FIRST_NODES && !is_tried && self.backtrack(plan, contest, trial)? {
                    return Ok(is_alone);
                } else if !self.searcher.leads() {
                    return Ok(true);
                }
                self.sweep(contest, sweep, u64::MAX, nodes < BEARABLE_SEARCH && is_alone)
            }
        }
    }

    /// Whether the search ends within so many nodes.
    fn backtrack(&mut self, plan: &Plan, contest: &mut Contest, nodes: u64) -> Outcome<bool> {
        let Contest { request, brief, floor, found, .. } = contest;
        if request.up_to.is_some() && !plan.counts_classes {
            return Ok(false);
        }
        *found = self.blank(0);
        let is_done = self.trial(*brief, plan, *floor, nodes, found);
        if is_done != Ok(true) && brief.scoring == Scoring::Objective {
            self.survey.ceiling = plan.search.walker().ceiling();
        }
        is_done
    }

    /// False if it gives way to backtracking, for want of states or of memory.
    fn sweep(
        &mut self,
        contest: &mut Contest,
        sweep: &SweepPlan,
        most: u64,
        may_give_way: bool,
    ) -> Outcome<bool> {
        let Contest { request, brief, floor, found, layers, .. } = contest;
        let pool = self.searcher.pool.clone();
        let mut run = Run {
            pool: &pool,
            states: 0,
            most_states: most,
            layers: layers.as_ref().map(|file| file as _),
        };
        let mut whole = self.blank(0);
        let swept = if request.aim == Aim::One {
            // The sweep finds a solution of its own even if the trial's is as good, since a resumed run makes no trial.
            sweep.best(found.best().and_then(Value::as_i64).unwrap_or(*floor), &mut run)
        } else {
            sweep.count(&mut run).map(|counts| {
                counts
                    .into_iter()
                    .for_each(|(value, count)| whole.add(self.marks(brief.scoring, value), count));
                None
            })
        };
        self.searcher.nodes += run.states;
        let halt = match swept {
            Ok(best) => {
                best.map(|values| self.enter(request.problem, values, &mut whole)).transpose()?;
                layers.iter().for_each(LayerFile::discard);
                (*found, self.searcher.answered_by) = (whole, Some(EngineName::Frontier));
                return Ok(true);
            }
            Err(halt) => halt,
        };
        if let Fault::Stopped(stop) = halt.fault {
            if may_give_way && pool.token.check().is_ok() {
                layers.iter().for_each(LayerFile::discard);
                return Ok(false);
            }
            pool.token.stop(stop);
            self.searcher.answered_by = Some(EngineName::Frontier);
            self.survey.remarks.push(how_far(&halt, &sweep.estimate));
        }
        Err(halt.fault)
    }

    fn marks(&self, scoring: Scoring, value: Score) -> Marks {
        match scoring {
            Scoring::Nothing => self.constant_marks(),
            Scoring::Key => Marks { key: Some(value.into()), ..self.constant_marks() },
            Scoring::Objective => Marks { score: Some(value.into()), ..self.constant_marks() },
        }
    }
}

fn rationed(request: &Request, nodes: u64) -> u64 {
    let places = SweepPlan::places(request.problem) as u64;
    if places > MANY_PLACES { nodes.saturating_mul(MANY_PLACES) / places } else { nodes }
}

fn estimate_nodes(request: &Request, plan: &Plan) -> f64 {
    // Without weights, the evaluator compares each solution with its images.
    const COMPARING: f64 = 100.0;
    let nodes = plan.search.walker().estimate_nodes(request.problem.token());
    if request.up_to.is_some() && !plan.counts_classes { nodes * COMPARING } else { nodes }
}

fn is_small(task: &Task, nodes: f64) -> bool {
    nodes < SMALL_SEARCH && SweepPlan::has_few_choices(task)
}

impl Course {
    fn of(request: &Request, nodes: f64, states: &Estimate) -> Course {
        let aim = request.aim;
        // A trial costs a small part of what it might save, and a smaller part the more that is.
        let trial = (states.total / 64.0).min(1.5e7).max(states.total / 1000.0) as u64;
        let wager =
            if aim == Aim::Count && nodes > 2e7 { (nodes / 200.0).min(2e7) as u64 } else { 0 };
        // Bounds may cut the search for an optimum short, and random descents miss most of a tree whose branches mostly die.
        let is_doubtful =
            aim == Aim::One || nodes < FIRST_NODES as f64 || states.total < QUICK_SWEEP;
        if states.peak > HOPELESS_LAYER {
            Course::Backtrack(wager)
        } else if aim == Aim::Count && nodes * STATES_IN_A_NODE > states.total {
            Course::Sweep(0)
        } else if is_doubtful {
            Course::Sweep(rationed(request, trial))
        } else {
            Course::Backtrack(wager)
        }
    }
}

/// Adds the choice to the plan's sentences. True if it is the sweep.
fn describe(task: &Task, plan: &mut Plan) -> Outcome<bool> {
    let (Some(sweep), request) = (task.sweep()?, &task.request) else { return Ok(false) };
    let (nodes, states) = (estimate_nodes(request, plan), &sweep.estimate);
    let (choice, is_swept) = match Course::of(request, nodes, states) {
        _ if is_small(task, nodes) || nodes < FIRST_NODES as f64 => {
            ("backtracking is chosen, as the search looks small".into(), false)
        }
        Course::Sweep(0) => ("the sweep is chosen".into(), true),
        Course::Sweep(trial) if nodes < trial as f64 => (
            format!(
                "backtracking is chosen, unless it takes more than {} nodes",
                roughly(trial as f64)
            ),
            false,
        ),
        Course::Sweep(trial) => (
            format!(
                "the sweep is chosen, unless backtracking ends within {} nodes",
                roughly(trial.max(FIRST_NODES) as f64)
            ),
            true,
        ),
        Course::Backtrack(0) => ("backtracking is chosen".into(), false),
        Course::Backtrack(wager) => (
            format!(
                "backtracking is chosen, unless the sweep ends within {} states",
                roughly(wager as f64)
            ),
            false,
        ),
    };
    if is_swept {
        (plan.forms, plan.method) = (sweep.forms(), sentences(sweep));
    }
    let (nodes, states) = (roughly(nodes), roughly(states.total));
    let bounds = if request.aim == Aim::One { " before bounds" } else { "" };
    let reason = format!(
        "Backtracking should take {nodes} nodes{bounds}, and a layered sweep {states} states, so {choice}."
    );
    plan.method.insert(0, reason);
    Ok(is_swept)
}

pub fn sentences(sweep: &SweepPlan) -> Vec<String> {
    let (Estimate { steps, width, .. }, peak) = (&sweep.estimate, roughly(sweep.estimate.peak));
    let mut method = vec![format!(
        "It decides one place after another in {steps} steps, in the narrowest order found, and merges the part solutions whose frontiers are alike. The frontier is at most {width} wide, and the largest layer should hold {peak} states."
    )];
    method.extend((sweep.symmetries() > 1).then(|| {
        format!(
            "By Burnside's lemma, the classes are the mean of what each of {} symmetries fixes.",
            sweep.symmetries()
        )
    }));
    method
}

/// To one figure.
fn roughly(number: f64) -> String {
    let power = number.max(1.0).log10().floor();
    match power {
        ..6.0 => {
            format!("about {}", (number / 10_f64.powf(power)).round().max(1.0) * 10_f64.powf(power))
        }
        ..16.0 => format!("about 10^{power}"),
        _ => "more than 10^16".into(),
    }
}

fn how_far(halt: &Halt, estimate: &Estimate) -> String {
    let Halt { fault, made, steps, states } = halt;
    let progress = format!(
        "The sweep made {made} of its {steps} steps, and its last layer held {states} states."
    );
    if *fault != Stop::Memory.into() {
        return progress;
    }
    let peak = Some(estimate.peak).filter(|&peak| peak > 2.0 * *states as f64);
    let peak = peak
        .map(|peak| format!(" The largest may hold {}, at 20 to 50 bytes each.", roughly(peak)));
    format!(
        "{progress}{} A higher --memory-limit would help, as would a narrower board or a rule of symmetry.",
        peak.unwrap_or_default()
    )
}
