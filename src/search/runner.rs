//! A search on one thread that goes a turn at a time. Its turns are of counted effort, so its course always repeats.

use super::stretch::Subtree;
use super::walker::{Pause, Slice, Walker};
use super::{Score, Tree};
use crate::base::{Outcome, StopToken};

const SLICE_NODES: u64 = 16;
/// The first restarts are short, and often succeed. Later ones get one part in so many of what the plain search gets.
const FIRST_RESTARTS: u64 = 3;
const RESTARTS_SHARE: u64 = 3;
/// The effort of having the evaluator judge a solution.
const JUDGING: u64 = 20_000;
/// Paths to all that a deeper search has left would take too much room.
const DEEPEST_HANDOVER: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Any,
    Best,
    /// All the solutions, in the tree's order, or the first so many.
    First(usize),
}

impl Goal {
    pub const ALL: Goal = Goal::First(usize::MAX);
}

#[derive(Clone)]
pub struct Kept {
    pub read: Vec<i64>,
    pub score: Score,
    pub weight: u64,
}

/// Has the last word on a solution.
pub type Judge<'a> = dyn FnMut(&[i64]) -> Outcome<bool> + 'a;

struct Lane {
    walker: Box<dyn Walker>,
    nodes: u64,
    most_nodes: u64,
    judged: u64,
}

impl Lane {
    fn effort(&self) -> u64 {
        self.walker.effort(self.nodes) + JUDGING * self.judged
    }
}

pub struct Runner {
    goal: Goal,
    plain: Lane,
    restart: Option<Lane>,
    /// The next restart, unless there are no more; and the nodes and effort of those that are over.
    pub attempt: Option<u64>,
    restarted: (u64, u64),
    /// For `Goal::Best`, only the last.
    pub found: Vec<Kept>,
    pub is_exhausted: bool,
}

impl Runner {
    pub fn new(tree: &dyn Tree, goal: Goal) -> Runner {
        Runner {
            goal,
            plain: Lane { walker: tree.walker(), nodes: 0, most_nodes: u64::MAX, judged: 0 },
            restart: None,
            attempt: (goal == Goal::Any).then_some(0),
            restarted: (0, 0),
            found: Vec::new(),
            is_exhausted: false,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_exhausted
            || match self.goal {
                Goal::Any => !self.found.is_empty(),
                Goal::Best => false,
                Goal::First(enough) => self.found.len() >= enough,
            }
    }

    pub fn nodes(&self) -> u64 {
        self.plain.nodes + self.restarted.0 + self.restart.as_ref().map_or(0, |lane| lane.nodes)
    }

    pub fn effort(&self) -> u64 {
        self.plain.effort() + self.restarted.1 + self.restart.as_ref().map_or(0, Lane::effort)
    }

    /// Goes on for a few nodes, or to the next solution. A best one raises the floor.
    pub fn step(
        &mut self,
        tree: &dyn Tree,
        floor: &mut Score,
        judge: Option<&mut Judge>,
        token: &StopToken,
    ) -> Outcome<()> {
        token.check()?;
        let is_due = RESTARTS_SHARE * (self.effort() - self.plain.effort()) < self.plain.effort();
        let attempt = self.attempt.filter(|&attempt| attempt < FIRST_RESTARTS || is_due);
        if let Some(attempt) = attempt.filter(|_| self.restart.is_none()) {
            let lane = |(walker, most_nodes)| Lane { walker, nodes: 0, most_nodes, judged: 0 };
            self.restart = tree.restart(attempt).map(lane);
            self.attempt = self.restart.as_ref().map(|_| attempt);
        }
        let lane = self.restart.as_mut().filter(|_| attempt.is_some()).unwrap_or(&mut self.plain);
        let nodes = SLICE_NODES.max(lane.nodes / 64).min(lane.most_nodes - lane.nodes);
        let is_shown = self.goal != Goal::Best;
        let mut slice =
            Slice { floor: *floor, adding: false, is_shown, nodes_left: nodes, weights: 0 };
        let pause = lane.walker.walk(&mut slice);
        lane.nodes += nodes - slice.nodes_left;
        token.report(|progress| progress.nodes += nodes - slice.nodes_left);
        self.is_exhausted = pause == Pause::Finished;
        if pause == Pause::AtSolution {
            let (mut read, score, weight) = (Vec::new(), lane.walker.score(), lane.walker.weight());
            lane.walker.read(&mut read);
            lane.judged += u64::from(judge.is_some());
            let verdict = judge.map_or(Ok(true), |judge| judge(&read));
            if verdict.inspect_err(|_| lane.walker.unvisit())? {
                if self.goal == Goal::Best {
                    (*floor, self.found) = (score + 1, Vec::new());
                    token.report(|progress| progress.reach(score));
                }
                self.found.push(Kept { read, score, weight });
            }
        }
        if let Some(over) = self.restart.take_if(|lane| lane.nodes == lane.most_nodes) {
            self.restarted = (self.restarted.0 + over.nodes, self.restarted.1 + over.effort());
            self.attempt = self.attempt.map(|attempt| attempt + 1);
        }
        Ok(())
    }

    /// The effort of the whole tree above the floor, from how far it has come. That errs high, where random descents err low.
    pub fn projection(&self, tree: &dyn Tree, floor: Score) -> f64 {
        self.plain.effort() as f64 / tree.walker().share_before(&self.plain.walker.path(), floor)
    }

    /// The subtrees that it has yet to search, in order. None if they are too many to write down.
    pub fn rest(&mut self) -> Option<Vec<Subtree>> {
        let (walker, mut rest, mut share) = (&mut self.plain.walker, Vec::new(), 1.0);
        if self.is_exhausted {
            return Some(rest);
        } else if walker.depth() > DEEPEST_HANDOVER {
            return None;
        }
        let mut cut = |parts: Vec<(Vec<_>, bool)>| {
            share /= parts.len() as f64 + 1.0;
            let subtree = |(path, is_root_alone)| Subtree { path, is_root_alone, share, origin: 0 };
            rest.extend(parts.into_iter().rev().map(subtree));
        };
        while walker.is_cheap_to_cut()
            && let paths = walker.split()
            && !paths.is_empty()
        {
            cut(paths.into_iter().map(|path| (path, false)).collect());
        }
        cut(walker.give_up_node());
        rest.reverse();
        Some(rest)
    }
}
