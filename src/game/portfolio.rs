//! Answers about a game of two players, from whichever of two methods gets there first.
//!
//! Proof search deepens move by move, and is quick on a short win in a vast game. Retrograde analysis lists
//! every position, and is quick on a long or drawn game with few. They take turns by counted steps,
//! so a run is repeatable.

use super::memory::{Goal, Memory, Verdict};
use super::proof_search::ProofSearch;
use super::retrograde::{Retrograde, Survey};
use super::rules::{Ending, Player, Position, Rules};
use super::{ENDLESS, Plies};
use crate::base::{Fault, Outcome, Stop};

/// The survey's start over proof search, in steps. After that it gets one step for proof search's three.
const HEAD_START: u64 = 1 << 10;
const PROOF_SHARE: u64 = 3;
/// When an endless game has outgrown the survey, how many times longer proof search goes on alone.
const GRACE: u64 = 8;
/// A table may always take this many bytes, and otherwise a quarter of the memory limit.
const SMALL_TABLE: usize = 1 << 20;

/// Tests use each of the two methods alone, where that can give an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strategy {
    Both,
    Survey,
    ProofSearch,
}

pub struct Portfolio {
    pub rules: Rules,
    pub horizon: Plies,
    proof_search: ProofSearch,
    rival: Rival,
    /// The count of steps at which proof search gives up, and why.
    last_step: Option<(u64, Stop)>,
    /// Steps taken outside proof search.
    other_steps: u64,
    reports: bool,
}

enum Rival {
    Surveying(Survey),
    Finished(Retrograde),
    Retired,
}

impl Portfolio {
    pub fn new(
        mut rules: Rules,
        horizon: Plies,
        strategy: Strategy,
        reports: bool,
    ) -> Outcome<Portfolio> {
        let mut survey = Survey::new(&rules, horizon)?;
        let head_start = if strategy == Strategy::Survey { u64::MAX } else { HEAD_START };
        let is_alone = strategy == Strategy::ProofSearch && horizon != ENDLESS;
        let is_finished = !is_alone && survey.advance(&mut rules, head_start)?;
        let other_steps = survey.steps;
        let rival = match (is_alone, is_finished) {
            (true, _) => Rival::Retired,
            (_, true) => Rival::Finished(survey.judged(rules.token())?),
            (_, false) => Rival::Surveying(survey),
        };
        let proof_search = ProofSearch::new(&rules);
        Ok(Portfolio { rules, horizon, proof_search, rival, last_step: None, other_steps, reports })
    }

    pub fn steps(&self) -> u64 {
        self.proof_search.steps + self.other_steps
    }

    /// From now on, a question that takes proof search past this many more steps stops as `Enough`.
    pub fn allow(&mut self, steps: u64) {
        let last = (self.proof_search.steps.saturating_add(steps), Stop::Enough);
        self.last_step = self.last_step.filter(|earlier| earlier.0 < last.0).or(Some(last));
    }

    /// Which of these players can force a win within so many moves, and the fewest that it takes.
    pub fn soonest(
        &mut self,
        players: &[Player],
        position: &Position,
        most: Plies,
    ) -> Outcome<Option<(Player, Plies)>> {
        let is_asked =
            |&(winner, plies): &(Player, Plies)| players.contains(&winner) && plies <= most;
        if let Some(ending) = self.ending(position)? {
            return Ok(players
                .iter()
                .map(|&player| (player, 0))
                .find(|won| ending == Ending::Won(won.0)));
        }
        let mut hopeful = players.to_vec();
        for plies in 0..=most {
            if let Rival::Finished(retrograde) = &mut self.rival {
                return Ok(retrograde.verdict(position)?.filter(is_asked));
            }
            for attacker in std::mem::take(&mut hopeful) {
                match self.verdict(position, Goal { attacker, plies })? {
                    Verdict::Wins => return Ok(Some((attacker, plies))),
                    Verdict::NotInTime => hopeful.push(attacker),
                    Verdict::Never => {}
                }
            }
            if hopeful.is_empty() {
                break;
            }
            if self.reports && position.is_start {
                let best = Some(format!("no win in {}", plies / 2));
                self.rules.token().report(|progress| progress.best = best);
            }
        }
        Ok(None)
    }

    /// For a number of moves known to be within reach; `soonest` is safe with any.
    pub fn wins(&mut self, attacker: Player, position: &Position, plies: Plies) -> Outcome<bool> {
        match self.ending(position)? {
            Some(ending) => Ok(ending == Ending::Won(attacker)),
            None => Ok(self.verdict(position, Goal { attacker, plies })? == Verdict::Wins),
        }
    }

    pub fn has_retrograde(&self) -> bool {
        matches!(self.rival, Rival::Finished(_))
    }

    fn ending(&mut self, position: &Position) -> Outcome<Option<Ending>> {
        if position.is_start { Ok(None) } else { self.rules.ending(position) }
    }

    fn verdict(&mut self, position: &Position, goal: Goal) -> Outcome<Verdict> {
        if let Rival::Finished(retrograde) = &mut self.rival {
            let in_time = |(winner, plies)| winner == goal.attacker && plies <= goal.plies;
            let wins = retrograde.verdict(position)?.is_some_and(in_time);
            return Ok(if wins { Verdict::Wins } else { Verdict::NotInTime });
        }
        let Portfolio { rules, horizon, proof_search, rival, last_step, other_steps, reports } =
            self;
        let proof = proof_search.prove(position, goal, &mut |steps, memory: &mut Memory| {
            let token = rules.token().clone();
            let is_heavy =
                |weight| weight > SMALL_TABLE && weight as u64 > token.memory_limit() / 4;
            if is_heavy(memory.weight()) {
                memory.forget();
            }
            if *reports {
                token.report(|progress| progress.nodes = steps + *other_steps);
            }
            if let Rival::Surveying(survey) = rival {
                let is_finished = survey.advance(rules, HEAD_START + steps / PROOF_SHARE)?;
                *other_steps = survey.steps;
                if is_finished
                    && let Rival::Surveying(survey) = std::mem::replace(rival, Rival::Retired)
                {
                    *rival = Rival::Finished(survey.judged(&token)?);
                    return Err(Stop::Enough.into());
                }
            }
            if matches!(rival, Rival::Surveying(survey) if is_heavy(survey.weight())) {
                *rival = Rival::Retired;
                if *horizon == ENDLESS {
                    last_step.get_or_insert((steps.saturating_mul(GRACE), Stop::Memory));
                }
            }
            last_step.filter(|&(last, _)| steps > last).map_or(Ok(()), |(_, stop)| Err(stop.into()))
        });
        match proof {
            Err(Fault::Stopped(Stop::Enough)) if self.has_retrograde() => {
                self.verdict(position, goal)
            }
            // Traced rules try more than the user wrote, so only the written ones may find a mistake.
            Err(Fault::Diagnostic(_)) if self.proof_search.memory.is_tracing() => {
                self.proof_search.stop_tracing(&self.rules);
                self.verdict(position, goal)
            }
            other => other.map(|proof| proof.verdict),
        }
    }
}
