//! Chooses the engine for a task: by the graph's form, by estimates, or by turns of counted effort. Never by the clock.

use super::by_form::{self, Formed};
use super::log::signature;
use super::sweeping::HOPELESS_LAYER;
use super::turns::Turns;
use crate::base::fault::{Diagnostic, Fault, Outcome};
use crate::compile::Aim;
use crate::engine::EngineName::{self, Clauses, Cover, Propagate};
use crate::engine::clauses::{self, Prospect};
use crate::engine::{Plan, Planned, Task};
use crate::search::{Goal, NO_FLOOR, ThreadPool};
use crate::tree::VariableId;

/// Of effort.
const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1000 * MILLISECOND;
/// An easy puzzle ends in the first turn, before a second engine is built.
const FIRST_TURN: u64 = 3 * MILLISECOND;
/// What `propagate` and `cover` each get before estimates choose between them. A count can be estimated sooner.
const RIVALRY: u64 = 40 * MILLISECOND;
/// The shares of the favourite and of the outsider. So one that is favoured rightly loses a fifth at most.
const FAVOURED: u64 = 5;
/// The turns of one share until the backtracker's tree is estimated, and at the very most.
const FIRST_LOOK: [u64; 2] = [100 * MILLISECOND, 600 * MILLISECOND];
const LAST_TURN: u64 = 3 * SECOND / 2;
/// A backtracker that would take longer gives way to clause learning: if it is the favourite, and if it is not.
const HOPELESS: [f64; 2] = [1e6 * SECOND as f64, 60.0 * SECOND as f64];
/// The effort of a state of a sweep.
const STATE: f64 = 5.0;

pub enum Choice {
    Engine(EngineName, Planned),
    /// No engine should take the whole. Any variables that are given are the ones to settle first.
    Stages(Vec<VariableId>),
}

/// What a checkpoint holds of the search that is to be planned.
#[derive(Default)]
pub enum Begun {
    #[default]
    Nothing,
    Stages,
    /// The tree with this signature.
    Walk(String),
}

pub struct Terms<'t> {
    pub pool: &'t ThreadPool,
    pub goal: Goal,
    /// Whether the tree will be cut or estimated, and so is wanted whole. Only our own code may then sway the
    /// choice, since the shards must agree on it, and a foreign solver's course differs from machine to machine.
    pub wants_whole_tree: bool,
    pub begun: Begun,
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

/// With the nodes that were searched to make it.
pub fn choose(task: &Task, terms: &Terms) -> Outcome<(Choice, u64)> {
    let mut portfolio =
        Portfolio { task, terms, turns: Turns::new(task, terms.goal), leader: None };
    let choice = match portfolio.choose() {
        // What has been found by then is still shown.
        Err(Fault::Stopped(stop)) => {
            portfolio.leader.map(|name| portfolio.leave_to(name)).ok_or(stop)?
        }
        choice => choice?,
    };
    Ok((choice, portfolio.turns.nodes))
}

struct Portfolio<'t, 'a> {
    task: &'t Task<'a>,
    terms: &'t Terms<'t>,
    turns: Turns<'t, 'a>,
    /// The engine that goes on if nothing more is learnt.
    leader: Option<EngineName>,
}

impl Portfolio<'_, '_> {
    fn choose(&mut self) -> Outcome<Choice> {
        let (task, pool) = (self.task, self.terms.pool);
        let may_race = !self.terms.wants_whole_tree && !pool.splinters;
        if may_race
            && let Some(head_start) = clauses::head_start(task)?
            && self.admit(Clauses, 1)?
        {
            self.leader = Some(Clauses);
            self.run(head_start)?;
            if task.is_dry_run || self.turns.winner().is_some() {
                return Ok(self.decided(Clauses));
            }
        }
        let Formed { choice, helpers } = by_form::choose(task, pool)?;
        let (name, plan) = match choice {
            Choice::Engine(name, Planned::Search(plan)) if self.can_race(&plan) => (name, plan),
            Choice::Stages(_) | Choice::Engine(_, Planned::Search(_) | Planned::Product(..))
                if !matches!(self.terms.begun, Begun::Stages)
                    && self.turns.get(Clauses).is_some_and(|it| !it.has_many()) =>
            {
                return Ok(self.leave_to(Clauses));
            }
            choice => return Ok(choice),
        };
        self.turns.admit(name, plan, 1);
        self.leader = Some(name);
        if pool.splinters && !task.is_dry_run && helpers.is_none() {
            // Tests of small puzzles must come to the handing over.
            self.turns.turn(name, &|runner| runner.nodes() > 0)?;
            return Ok(self.decided(name));
        } else if !task.is_dry_run {
            self.turns.turn(name, &|it| it.effort() > FIRST_TURN)?;
        }
        match helpers {
            _ if self.turns.winner().is_some() => return Ok(self.decided(name)),
            Some(helpers) => return Ok(Choice::Stages(helpers)),
            None => {}
        }
        if name == Propagate && task.request.aim != Aim::Each && task.bits()?.is_some() {
            self.admit(Cover, 1)?;
        }
        self.contend(name)
    }

    /// Whether its solutions come with their scores, and count as the task wants.
    fn can_race(&self, plan: &Plan) -> bool {
        let request = &self.task.request;
        plan.deepen_to.is_none()
            && (plan.scored || request.objective.is_none())
            && (plan.counts_classes || plan.lists_each || request.up_to.is_none())
    }

    fn admit(&mut self, name: EngineName, share: u64) -> Outcome<bool> {
        match name.engine().plan(self.task)? {
            Ok(Planned::Search(plan))
                if self.can_race(&plan) && (name == Clauses || plan.unchecked.is_empty()) =>
            {
                self.turns.admit(name, plan, share);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// A dry run makes no trial.
    fn run(&mut self, effort: u64) -> Outcome<()> {
        if self.task.is_dry_run { Ok(()) } else { self.turns.run(effort) }
    }

    /// The turns that follow the backtracker's first.
    fn contend(&mut self, mut name: EngineName) -> Outcome<Choice> {
        let (task, is_count) = (self.task, self.task.request.aim != Aim::One);
        let has_rival = self.turns.get(Cover).is_some() && name != Cover;
        let has_many = |turns: &mut Turns, name| turns.get(name).is_some_and(|it| it.has_many());
        if has_rival {
            self.run(if is_count { FIRST_TURN } else { RIVALRY })?;
            name = self.better_backtracker();
            self.leader = Some(name);
        }
        let prospect = clauses::prospect(task, name)?;
        if task.is_dry_run {
            let others = [
                has_rival.then_some(if name == Cover { Propagate } else { Cover }),
                prospect.map(|_| Clauses),
            ];
            let method = others.into_iter().flatten().map(|other| {
                format!("The engine `{other}` takes turns with it, and answers instead if it finishes first.")
            });
            self.turns
                .get(name)
                .into_iter()
                .zip([method])
                .for_each(|(it, method)| it.plan.method.extend(method));
            return Ok(self.leave_to(name));
        }
        let Some(Prospect { is_favourite, setting_up }) =
            prospect.filter(|_| self.turns.winner().is_none() && !has_many(&mut self.turns, name))
        else {
            return Ok(self.decided(name));
        };
        let sweep =
            task.sweep()?.map(|sweep| &sweep.estimate).filter(|it| it.peak < HOPELESS_LAYER);
        let sweeping = sweep.map_or(f64::INFINITY, |estimate| STATE * estimate.total);
        let (own, other) = if is_favourite { (1, FAVOURED) } else { (FAVOURED, 1) };
        // A sweep that is soon done leaves no time for turns.
        let most = (sweeping / 60.0).min(LAST_TURN as f64) as u64;
        if most < setting_up / other {
            return Ok(self.decided(name));
        }
        self.turns.get(name).into_iter().for_each(|entrant| entrant.share = own);
        self.turns.turn(name, &|runner| runner.effort() > setting_up / other * own)?;
        let may_learn = !self.terms.wants_whole_tree && !has_many(&mut self.turns, name);
        if let Some(entrant) = self.turns.get(Clauses) {
            entrant.share = other;
        } else if may_learn && self.turns.winner().is_none() {
            self.admit(Clauses, other)?;
        }
        // Once one has many solutions, the other needs only as long again to show its rate.
        let look = FIRST_LOOK[usize::from(is_favourite)].min(most);
        for effort in (0..8).rev().map(|halvings| look >> halvings) {
            if self.turns.entrants.iter().all(|entrant| !entrant.has_many()) {
                self.run(effort)?;
            }
        }
        if self.turns.winner().is_some() || has_many(&mut self.turns, name) {
            return Ok(self.decided(name));
        }
        let floor = self.turns.floor;
        let Some(own) = self.turns.get(name) else { return Ok(self.decided(name)) };
        let (rate, has_none) = (own.rate(), own.runner.found.is_empty());
        let needed = own.runner.estimate(&*own.plan.search, floor, task.token()).min(sweeping);
        let is_hopeless = needed > HOPELESS[usize::from(is_favourite)] && sweep.is_none();
        if self.terms.wants_whole_tree {
            let learns = is_hopeless
                && is_favourite
                && has_none
                && task.request.aim != Aim::Each
                && self.admit(Clauses, 1)?;
            return Ok(self.leave_to(if learns { Clauses } else { name }));
        } else if !(is_hopeless && is_favourite || has_many(&mut self.turns, Clauses)) {
            self.turns
                .entrants
                .iter_mut()
                .for_each(|it| it.share = if it.name == name { FAVOURED } else { 1 });
            self.run(((needed / 60.0) as u64).min(most))?;
        }
        let learns = self.turns.get(Clauses).is_some_and(|learner| match is_count && !has_none {
            true => learner.rate() > FAVOURED as f64 * rate,
            false => {
                is_favourite
                    || is_count
                    || has_none
                    || learner.runner.found.iter().any(|it| it.score + 1 == floor)
            }
        });
        Ok(self.decided(if is_hopeless && learns { Clauses } else { name }))
    }

    /// Of `propagate` and `cover`. The other leaves.
    fn better_backtracker(&mut self) -> EngineName {
        let (token, request) = (self.task.token(), &self.task.request);
        let mut effort = |name| {
            // Their first turns may have found nothing, which tells little.
            let cost = if name == Cover { 1.0 } else { 16.0 };
            self.turns
                .get(name)
                .map(|it| cost * it.plan.search.walker().estimate_nodes(NO_FLOOR, token))
        };
        // The cover engine has the sharper bounds on an optimum, and propagation the better restarts.
        let prefers_cover = match request.aim {
            Aim::One => request.objective.is_some(),
            _ => effort(Cover) < effort(Propagate),
        };
        let better = self.turns.winner().unwrap_or(if prefers_cover { Cover } else { Propagate });
        self.turns.entrants.retain(|entrant| entrant.name == better || entrant.name == Clauses);
        better
    }

    /// The engine that has finished; or the one that a checkpoint has begun; or else this one.
    fn decided(&mut self, name: EngineName) -> Choice {
        let begun = self.turns.entrants.iter().find(|entrant| {
            matches!(&self.terms.begun, Begun::Walk(begun) if *begun == signature(Some(&entrant.plan)))
        });
        self.leave_to(self.turns.winner().or(begun.map(|entrant| entrant.name)).unwrap_or(name))
    }

    fn leave_to(&mut self, name: EngineName) -> Choice {
        let keeps_lead = !self.terms.wants_whole_tree && !self.task.is_dry_run;
        let planned = self.turns.leave_to(name, keeps_lead);
        planned.map_or(Choice::Stages(Vec::new()), |planned| Choice::Engine(name, planned))
    }
}
