//! Runs a plan: for any solution, for the best, or for all; with the pauses that checkpoints and streaming need.

use std::time::Duration;

use num_bigint::BigUint;

use super::collector::{Brief, Collector, Entering, Scoring};
use super::job::{Job, Want};
use super::log::{Log, signature};
use super::portfolio::Begun;
use super::results::Results;
use super::stage::{Stage, blank};
use crate::base::{HOST, Outcome};
use crate::compile::Problem;
use crate::engine::{Lead, Plan};
use crate::search::{self, NO_FLOOR, Restarted, Score, Search, Stretch, Tally};
use crate::value::Value;

/// How long a listed solution may wait to be shown.
const STREAM_DELAY: Duration = Duration::from_millis(20);

impl Stage<'_, '_> {
    /// Searches the plan's tree, and gives the nodes taken. What was found is in the results even if it is stopped.
    pub fn walk(
        &mut self,
        brief: Brief,
        plan: &Plan,
        floor: Score,
        results: &mut Results,
    ) -> Outcome<u64> {
        let (room, place, pool) =
            (brief.job.room(), self.searcher.place.clone(), self.searcher.pool.clone());
        let collector = |results| Collector::new(brief, Some(plan), results);
        let fresh = |origin| collector(blank(room, place.as_deref(), origin));
        // Turns that were cut short have not settled which engine goes on, so a resumed run must take them again.
        let is_unsettled = |log: &Log| {
            plan.lead.is_some()
                && pool.token.check().is_err()
                && matches!(log.begun(), Begun::Nothing)
        };
        let is_logged = self.searcher.log.as_ref().is_some_and(|log| !is_unsettled(log));
        let log = self.searcher.log.as_mut().filter(|_| is_logged);
        let resumed = log.map(|log| log.begin_walk(signature(Some(plan)), floor, room));
        let (mut stretches, mut nodes) = match (resumed.transpose()?.flatten(), self.searcher.shard)
        {
            (Some((stretches, nodes)), _) => {
                (stretches.into_iter().map(|stretch| stretch.map(collector)).collect(), nodes)
            }
            (None, Some(shard)) if brief.is_shared => {
                (shard.stretches(&*plan.search, &pool.token)?, 0)
            }
            // A walk for any one solution has no use for a lead that passed over the worse ones.
            (None, _) => {
                match plan.lead.as_ref().filter(|lead| lead.best.is_none() || !brief.ends_when_full)
                {
                    Some(lead) => {
                        let mut first = fresh(0);
                        first.catch_up(plan, lead, floor)?;
                        let rest = lead
                            .rest
                            .iter()
                            .filter(|_| !first.has_enough())
                            .cloned()
                            .map(Stretch::Open)
                            .collect();
                        ([vec![Stretch::Done(first)], rest].into_iter().flatten().collect(), 0)
                    }
                    None => (Stretch::whole(), 0),
                }
            }
        };
        let replay_floor =
            if brief.ends_when_full && brief.job.want == Want::One { floor } else { NO_FLOOR };
        let is_shown = brief.ends_when_full || room > 0 && brief.scoring != Scoring::Objective;
        let streams = self.streams() && brief.is_shared;
        let ended = loop {
            let due = self.searcher.log.as_ref().and_then(|log| log.page.journal.due());
            let pause_at = due.or(streams.then(|| HOST.now() + STREAM_DELAY));
            let should_pause = |found: &Collector| {
                Some(HOST.now()) >= pause_at && !(streams && found.results.rows.is_empty())
            };
            let should_pause = pause_at.map(|_| &should_pause as _);
            let (tree, pool, fresh) = (&*plan.search, &pool, &fresh);
            let search = Search { tree, pool, floor, replay_floor, is_shown, fresh, should_pause };
            let searched = search.run(stretches);
            stretches = searched.stretches;
            nodes += searched.nodes;
            self.searcher.nodes += searched.nodes;
            if let Some(log) =
                self.searcher.log.as_mut().filter(|_| is_logged && searched.is_resumable)
            {
                log.note_walk(&stretches, |collector| &collector.results, nodes);
            }
            if searched.is_finished || searched.fault.is_some() {
                break searched.fault.map_or(Ok(nodes), Err);
            }
            if streams && let Some(Stretch::Done(first)) = stretches.first_mut() {
                self.searcher.hand_on(self.survey, first.results.take())?;
                if self.survey.results.is_full() {
                    return Ok(nodes);
                }
            }
            self.searcher.save_if_due(self.survey)?;
        };
        for stretch in stretches.iter_mut().filter(|_| ended.is_err()) {
            if let Stretch::Done(collector) = stretch {
                self.survey.is_abridged |= collector.results.abridge();
            }
        }
        results.append(joined(stretches, brief, plan));
        ended
    }

    /// Walks on one thread for at most that many nodes, whatever the shard. False if that was too few.
    pub fn trial(
        &mut self,
        brief: Brief,
        plan: &Plan,
        floor: Score,
        nodes: u64,
        results: &mut Results,
    ) -> Outcome<bool> {
        let first = self.blank(0);
        let fresh = |_| Collector::new(brief, Some(plan), first.clone());
        let (tree, pool, replay_floor) = (&*plan.search, &self.searcher.pool, NO_FLOOR);
        let search = Search {
            tree,
            pool,
            floor,
            replay_floor,
            is_shown: false,
            fresh: &fresh,
            should_pause: None,
        };
        let searched = search.run_alone(nodes);
        self.searcher.nodes += searched.nodes;
        results.append(joined(searched.stretches, brief, plan));
        searched.fault.map_or(Ok(searched.is_finished), Err)
    }

    /// The product of the counts of parts that no rule joins. Shards can't share it.
    pub fn count_parts(&mut self, problem: &Problem, parts: &[Plan]) -> Outcome<BigUint> {
        let brief = Brief { entering: Entering::Weighed, is_shared: false, ..self.brief(problem) };
        let mut product = BigUint::from(1_u8);
        for part in parts {
            let mut results = Results::new(0);
            self.walk(brief, part, NO_FLOOR, &mut results)?;
            let Some(entry) = results.rows.values().next() else { return Ok(BigUint::ZERO) };
            product *= entry.count();
        }
        Ok(product)
    }

    /// Finds the same solution in every shard.
    pub fn find_any(&mut self, brief: Brief, plan: &Plan, results: &mut Results) -> Outcome<()> {
        let want = if self.job.want == Want::One { Want::One } else { Want::List(1) };
        let first_only = Job { want, ..self.job.clone() };
        let brief = Brief { job: &first_only, ends_when_full: true, is_shared: false, ..brief };
        if plan.deepen_to.is_some() {
            return self.deepen(brief, plan, NO_FLOOR, results);
        }
        let accept = |read: &[i64]| {
            let mut collector = Collector::new(brief, Some(plan), Results::new(0));
            Ok(collector.judge((plan.decode)(read))?.is_some())
        };
        match self.restart(plan, &accept)? {
            Restarted::Found(read) => self.enter(brief.problem, (plan.decode)(&read), results),
            Restarted::NoSolution => Ok(()),
            Restarted::Undecided => self.walk(brief, plan, NO_FLOOR, results).map(drop),
        }
    }

    /// The restarts that the plan has yet to make.
    fn restart(
        &mut self,
        plan: &Plan,
        accept: &(dyn Fn(&[i64]) -> Outcome<bool> + Sync),
    ) -> Outcome<Restarted> {
        let first = match plan.lead.as_deref() {
            Some(lead) if lead.rest.is_empty() => return Ok(Restarted::NoSolution),
            Some(Lead { attempt: None, .. }) => return Ok(Restarted::Undecided),
            lead => lead.as_ref().and_then(|lead| lead.attempt).unwrap_or(0),
        };
        let (restarted, nodes) = search::restart(&*plan.search, first, &self.searcher.pool, accept);
        self.searcher.nodes += nodes;
        restarted
    }

    /// The values of the variables in some solution of a plan that enforces every rule. It is the same in every shard.
    pub fn any_solution(&mut self, plan: &Plan) -> Outcome<Option<Vec<Value>>> {
        let mut found = match self.restart(plan, &|_| Ok(true))? {
            Restarted::Found(read) => return Ok(Some((plan.decode)(&read))),
            Restarted::NoSolution => return Ok(None),
            Restarted::Undecided => None,
        };
        self.searcher.nodes += search::each(&*plan.search, &self.searcher.pool, &mut |read| {
            found = read.map(&plan.decode);
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    /// Seeks the best solutions that reach the floor.
    pub fn optimize(
        &mut self,
        brief: Brief,
        plan: &Plan,
        floor: Score,
        results: &mut Results,
    ) -> Outcome<()> {
        // A part of a tree with no bottom may hold no solution, and would be deepened for ever.
        let brief = Brief { is_shared: plan.deepen_to.is_none(), ..brief };
        if !brief.is_shared && !self.searcher.leads() {
            return Ok(());
        }
        self.deepen(brief, plan, if plan.scored { floor } else { NO_FLOOR }, results)?;
        let is_unsteady = plan.scored && !plan.search.is_steady() && self.job.want != Want::Count;
        // What was found in the turns is found on any number of threads.
        let steady = plan.lead.as_ref().and_then(|lead| Some(lead.best.as_ref()?.0));
        if let Some(best) = results
            .best()
            .and_then(|best| best.as_i64())
            .filter(|&best| is_unsteady && Some(best) != steady)
        {
            // The order of the solutions depended on when the threads heard of each other's scores.
            let mut steady = self.blank(0);
            self.survey.ceiling = Some(best);
            self.walk(Brief { ends_when_full: true, ..brief }, plan, best, &mut steady)?;
            *results = steady;
        }
        Ok(())
    }

    /// Searches down to the floor: at once, or for a tree with no bottom, a little deeper each time.
    fn deepen(
        &mut self,
        brief: Brief,
        plan: &Plan,
        floor: Score,
        results: &mut Results,
    ) -> Outcome<()> {
        self.survey.ceiling = plan.search.walker().ceiling().filter(|_| plan.scored);
        let Some((mut level, lowest)) = self.survey.ceiling.zip(plan.deepen_to) else {
            return self.walk(brief, plan, floor, results).map(drop);
        };
        let (lowest, mut step, mut last_nodes) = (lowest.max(floor), 1, 0);
        loop {
            level = level.max(lowest);
            let nodes = self.walk(brief, plan, level, results)?;
            if !results.rows.is_empty() || level == lowest {
                return Ok(());
            }
            self.survey.ceiling = Some(level - 1);
            if nodes < 3 * last_nodes {
                step = (2 * step).min(-NO_FLOOR);
            }
            (level, last_nodes) = (level - step, nodes.max(1));
        }
    }
}

/// What the finished stretches found, with weights turned into counts.
fn joined(stretches: Vec<Stretch<Collector>>, brief: Brief, plan: &Plan) -> Results {
    let mut results = Results::new(brief.job.room());
    for collector in stretches.into_iter().filter_map(Stretch::done) {
        results.append(collector.results);
    }
    if matches!(brief.entering, Entering::Weighed) {
        results.divide(plan.divisor);
    }
    results
}
