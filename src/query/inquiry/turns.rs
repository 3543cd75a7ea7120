//! Engines that search by turns. The first to finish answers, and what one has done is not done again.

use super::verify;
use crate::base::Outcome;
use crate::engine::{EngineName, Lead, Plan, Planned, Task};
use crate::search::{Goal, Judge, NO_FLOOR, Runner, Score};
use crate::value::Value;

/// A count that has found so many solutions is not one for turns: they would all have to be kept.
const MANY_SOLUTIONS: usize = 100;

pub struct Entrant {
    pub name: EngineName,
    pub plan: Plan,
    pub runner: Runner,
    /// Its turns are in proportion to this.
    pub share: u64,
}

impl Entrant {
    pub fn has_many(&self) -> bool {
        self.runner.found.len() >= MANY_SOLUTIONS
    }

    /// Solutions for its effort.
    pub fn rate(&self) -> f64 {
        let weights: f64 = self.runner.found.iter().map(|kept| kept.weight as f64).sum();
        weights / self.plan.divisor as f64 / self.runner.effort().max(1) as f64
    }
}

pub struct Turns<'t, 'a> {
    task: &'t Task<'a>,
    goal: Goal,
    /// They share it, so an optimum that one finds may be proved by another.
    pub floor: Score,
    best: Option<(Score, Vec<Value>)>,
    pub entrants: Vec<Entrant>,
    /// Of those that have left too.
    pub nodes: u64,
}

impl<'t, 'a> Turns<'t, 'a> {
    pub fn new(task: &'t Task<'a>, goal: Goal) -> Turns<'t, 'a> {
        Turns { task, goal, floor: NO_FLOOR, best: None, entrants: Vec::new(), nodes: 0 }
    }

    pub fn admit(&mut self, name: EngineName, plan: Plan, share: u64) {
        let runner = Runner::new(&*plan.search, self.goal);
        self.entrants.push(Entrant { name, plan, runner, share });
    }

    pub fn get(&mut self, name: EngineName) -> Option<&mut Entrant> {
        self.entrants.iter_mut().find(|entrant| entrant.name == name)
    }

    pub fn winner(&self) -> Option<EngineName> {
        self.entrants.iter().find(|entrant| entrant.runner.is_finished()).map(|it| it.name)
    }

    /// Takes turns until one finishes, or each has had its share times that effort, or has many solutions.
    pub fn run(&mut self, effort: u64) -> Outcome<()> {
        while self.winner().is_none() {
            let is_due = |it: &&Entrant| it.runner.effort() < it.share * effort && !it.has_many();
            let behind = |it: &&Entrant| it.runner.effort() / it.share;
            let Some(next) = self.entrants.iter().filter(is_due).min_by_key(behind) else { break };
            // A long turn keeps the caches warm.
            let until = (next.runner.effort() / 8 * 9).min(next.share * effort);
            self.turn(next.name, &|runner| runner.effort() > until)?;
        }
        Ok(())
    }

    /// One entrant goes on until it has had enough.
    pub fn turn(
        &mut self,
        name: EngineName,
        has_had_enough: &dyn Fn(&Runner) -> bool,
    ) -> Outcome<()> {
        let Some(entrant) = self.entrants.iter_mut().find(|it| it.name == name) else {
            return Ok(());
        };
        let (problem, plan) = (self.task.request.problem, &entrant.plan);
        let mut evaluator = problem.evaluator();
        let judge: &mut Judge = &mut |read| {
            for (variable, value) in (plan.decode)(read).into_iter().enumerate() {
                evaluator.assign(variable, value);
            }
            verify::all_hold(
                &mut evaluator,
                plan.unchecked.iter().map(|&rule| &problem.rules[rule]),
            )
        };
        let (runner, floor) = (&mut entrant.runner, self.floor);
        let (nodes, mut stepped) = (runner.nodes(), Ok(()));
        while stepped.is_ok()
            && !runner.is_finished()
            && runner.found.len() < MANY_SOLUTIONS
            && !has_had_enough(runner)
        {
            let judge = (!plan.unchecked.is_empty()).then_some(&mut *judge);
            stepped = runner.step(&*plan.search, &mut self.floor, judge, problem.token());
        }
        self.nodes += runner.nodes() - nodes;
        if let Some(kept) =
            runner.found.last().filter(|_| self.floor > floor || self.goal == Goal::Any)
        {
            self.best = Some((kept.score, (plan.decode)(&kept.read)));
        }
        stepped
    }

    /// Ends the turns. That entrant is to go on alone, from where it is unless it must begin afresh.
    pub fn leave_to(&mut self, name: EngineName, keeps_lead: bool) -> Option<Planned> {
        let place = self.entrants.iter().position(|entrant| entrant.name == name)?;
        let Entrant { mut plan, mut runner, .. } = self.entrants.swap_remove(place);
        self.entrants.clear();
        if !keeps_lead {
            return Some(Planned::Search(plan));
        } else if let Some((_, values)) = self.best.take_if(|_| runner.is_finished()) {
            return Some(Planned::Found(values));
        }
        let is_whole = matches!(self.goal, Goal::First(_));
        let (found, rest) = match runner.rest() {
            Some(rest) if is_whole => (runner.found, rest),
            rest => (Vec::new(), rest.unwrap_or_else(|| vec![Default::default()])),
        };
        let attempt = runner.attempt.filter(|_| !runner.is_exhausted);
        plan.lead = Some(Lead { found, best: self.best.take(), rest, attempt }.into());
        Some(Planned::Search(plan))
    }
}
