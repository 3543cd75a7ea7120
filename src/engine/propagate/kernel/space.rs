//! The search tree over a model's decisions.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::branching::{Act, Choices, Notation};
use super::engine::{Checkpoint, Engine};
use super::propagators::{LexLeader, OpaqueConstraint};
use super::store::{Counter, Narrowed};
use crate::model::{Interchange, Literal, Model, Symmetry, Var};
use crate::search::{Choice, Score, Space, Step};

/// A number with more values than this is halved, not tried value by value, if its bounds prune.
const MOST_LISTED: u64 = 64;
/// One with more than this is always halved: once a node is cut into tasks, each lists its choices again.
const WIDEST_NODE: u64 = 512;

/// A case settles several decisions, so it may have so many times more rivals than a value.
const CASES_FOR_A_VALUE: u64 = 4;

/// What the solutions' weights add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Counting {
    /// The solutions visited, which are one of each orbit under the strategy's symmetries.
    #[default]
    Visited,
    /// All solutions, times this. Times the size of the largest orbit, it must still fit.
    All(u64),
}

#[derive(Clone, Debug, Default)]
pub struct Strategy {
    /// The decisions to make. The one with fewest values is taken next, and of those the earliest here.
    pub order: Vec<Var>,
    /// So many at the front of the order are taken first, however many values they have.
    pub leading: usize,
    /// For each decision, whether to try its largest value first.
    pub descending: Vec<bool>,
    /// Demanded disjunctions. The search tries the cases of one when they are fewer than any decision's values.
    pub cases: Vec<Vec<Literal>>,
    /// Variables that must use up some small distances. The longest has fewest ways to arise, so some restarts place it first.
    pub distances: Vec<Var>,
    /// A group that preserves the model, less its identity. It must also preserve the interchange.
    pub symmetries: Vec<Symmetry>,
    pub interchange: Option<Interchange>,
    pub counting: Counting,
}

impl Strategy {
    /// The most solutions that one may stand for, if that fits in a weight.
    pub fn largest_orbit(&self) -> Option<u64> {
        let used = self.interchange.as_ref().map_or(0, |interchange| interchange.vars.len());
        self.colourings(used)?.checked_mul(self.symmetries.len() as u64 + 1)
    }

    /// The ways to choose, in order, so many of the interchangeable values.
    fn colourings(&self, used: usize) -> Option<u64> {
        let colours =
            self.interchange.as_ref().map_or(0, |interchange| interchange.values.len() as u64);
        (1..=colours).rev().take(used).try_fold(1, u64::checked_mul)
    }
}

/// What the choices so far have settled, apart from the domains.
#[derive(Clone, Copy)]
struct Path {
    /// The interchangeable values that a choice has named. They are always the first ones.
    colours_used: usize,
    /// The product of the sizes of the variables that were multiplied.
    multiplied: u64,
    /// So many at the front of the order are known to be fixed.
    fixed: usize,
}

/// The luck and memory of a restart.
#[derive(Clone)]
struct Restart {
    /// None for the first, which keeps the plain order of values.
    random: Option<fastrand::Rng>,
    failures: Vec<u64>,
    /// `Strategy::distances`, in every second restart.
    distances: Vec<Var>,
}

#[derive(Clone)]
pub struct General {
    engine: Engine,
    strategy: Arc<Strategy>,
    notation: Notation,
    order: Vec<Var>,
    is_colour: Vec<bool>,
    looks_past_decisions: bool,
    objective: Option<Var>,
    /// Counts the symmetries that fix the solution at hand.
    stabilisers: Option<Counter>,
    /// The most that `Path::multiplied` may reach.
    most_multiplied: u64,
    path: Path,
    levels: Vec<(Checkpoint, Path)>,
    restart: Option<Restart>,
}

impl General {
    /// None if a decision has too many values to be named in a `Choice`.
    pub fn new(
        model: &Model,
        opaques: &[Box<dyn OpaqueConstraint>],
        strategy: Strategy,
    ) -> Option<General> {
        let mut engine = Engine::new(model, opaques);
        let stabilisers = (!strategy.symmetries.is_empty()).then(|| {
            let leader = LexLeader::new(
                &strategy.symmetries,
                &strategy.order,
                strategy.interchange.as_ref(),
                &mut engine.store,
            );
            let tied = leader.tied;
            engine.add(Box::new(leader), 0..model.decisions);
            tied
        });
        let mut is_colour = vec![false; model.domains.len()];
        strategy
            .interchange
            .iter()
            .flat_map(|interchange| &interchange.vars)
            .for_each(|&var| is_colour[var] = true);
        let most_multiplied = match (strategy.counting, model.objective) {
            (Counting::All(factor), None) => u64::MAX / factor / strategy.largest_orbit()?,
            _ => 1,
        };
        Some(General {
            engine,
            notation: Notation::new(model)?,
            order: strategy.order.clone(),
            // Such a choice might name an interchangeable value out of turn.
            looks_past_decisions: strategy.interchange.is_none()
                && strategy.cases.len() + strategy.distances.len() > 0,
            strategy: Arc::new(strategy),
            is_colour,
            objective: model.objective,
            stabilisers,
            most_multiplied,
            path: Path { colours_used: 0, multiplied: 1, fixed: 0 },
            levels: Vec::new(),
            restart: None,
        })
    }

    #[inline(always)]
    fn step(&mut self) -> Step {
        let unfixed =
            self.order[self.path.fixed..].iter().position(|&var| !self.engine.store.is_fixed(var));
        self.path.fixed += unfixed.unwrap_or(0);
        if unfixed.is_some() { Step::Open } else { Step::Solved }
    }

    #[inline(always)]
    fn next_variable(&self) -> Var {
        let (store, rest) = (&self.engine.store, &self.order[self.path.fixed..]);
        if self.path.fixed < self.strategy.leading {
            return rest[0];
        }
        let open = rest.iter().map(|&var| (var, store.size(var))).filter(|&(_, size)| size > 1);
        if let Some(Restart { failures, .. }) = &self.restart {
            let urgency = |&(var, size): &(Var, u64)| {
                (u128::from(size) << 32) / u128::from(failures[var] + 1)
            };
            return open.min_by_key(urgency).map_or(rest[0], |(var, _)| var);
        }
        let mut best = (rest[0], u64::MAX);
        for (var, size) in open {
            if size < best.1 {
                best = (var, size);
                if size == 2 {
                    break;
                }
            }
        }
        best.0
    }

    /// Of the interchangeable values that no choice has named, only the first need be tried.
    fn is_spare_colour(&self, var: Var, value: i64) -> bool {
        let colours = self.strategy.interchange.as_ref().filter(|_| self.is_colour[var]);
        colours.is_some_and(|colours| {
            colours.values.binary_search(&value).is_ok_and(|place| place > self.path.colours_used)
        })
    }

    /// A case of the open disjunction that has fewest left, if they are no more than these.
    fn next_case(&self, values: u64) -> Option<Literal> {
        let store = &self.engine.store;
        let first_and_count = |literals: &Vec<Literal>| {
            let mut open = literals.iter().filter(|&&literal| store.truth(literal).is_none());
            let is_met = literals.iter().any(|&literal| store.truth(literal) == Some(true));
            open.next().filter(|_| !is_met).map(|&first| (first, 1 + open.count() as u64))
        };
        let (case, count) = self
            .strategy
            .cases
            .iter()
            .filter_map(first_and_count)
            .min_by_key(|&(_, count)| count)?;
        (count <= values * CASES_FOR_A_VALUE).then_some(case)
    }

    /// Choices about a variable that is no decision, if they are better than those about this one.
    fn indirect_choices(&self, decision: Var) -> Option<Choices> {
        let store = &self.engine.store;
        let distances = self.restart.as_ref().map_or(&[][..], |restart| &restart.distances);
        let longest = distances
            .iter()
            .copied()
            .filter(|&var| !store.is_fixed(var))
            .min_by_key(|&var| -store.max(var));
        // The ends of the distances placed so far have fewer values than this, and are settled first.
        let is_next = |&var: &Var| {
            store.size(decision) as i64 > 2 * (distances.len() as i64 - store.max(var)) + 1
        };
        if let Some(var) = longest.filter(is_next) {
            let [taken, left] = [(Act::Fix, 0), (Act::AtMost, 1)]
                .map(|(act, below)| self.notation.write(act, var, store.max(var) - below));
            return Some(Choices::Listed(SmallVec::from_buf([taken, left]).into_iter()));
        }
        self.next_case(store.size(decision))
            .map(|case| self.notation.window(case.var, 0, 0b11, case.value))
    }

    fn halves(&self, var: Var) -> SmallVec<[Choice; 2]> {
        let (min, max) = self.engine.store.bounds(var);
        let middle = min + (max - min) / 2;
        smallvec![
            self.notation.write(Act::AtMost, var, middle),
            self.notation.write(Act::AtLeast, var, middle + 1)
        ]
    }

    fn listed_choices(&mut self, var: Var) -> SmallVec<[Choice; 2]> {
        let store = &self.engine.store;
        // Among so many values, better solutions might come one unit at a time.
        let is_vast = |var: Var| !store.is_exact(var) && store.size(var) > MOST_LISTED;
        if let Some(objective) = self.objective.filter(|&objective| {
            is_vast(var)
                && is_vast(objective)
                && self.notation.can_write(objective, store.max(objective))
        }) {
            let mut halves = self.halves(objective);
            halves.reverse();
            return halves;
        }
        let prunes = self.engine.heeds_bounds(var) || !store.is_exact(var);
        let halve = store.size(var) > if prunes { MOST_LISTED } else { WIDEST_NODE };
        let mut choices = if halve && !self.is_colour[var] {
            self.halves(var)
        } else {
            let values = store.values(var).filter(|&value| !self.is_spare_colour(var, value));
            values.map(|value| self.notation.write(Act::Fix, var, value)).collect::<SmallVec<_>>()
        };
        match &mut self.restart {
            Some(Restart { random: Some(random), .. }) => random.shuffle(&mut choices),
            _ if self.strategy.descending[var] => choices.reverse(),
            _ => {}
        }
        choices
    }

    #[inline(always)]
    fn act(&mut self, act: Act, var: Var, value: i64, floor: Score) -> Narrowed {
        let store = &mut self.engine.store;
        match act {
            Act::AtMost => store.at_most(var, value)?,
            Act::AtLeast => store.at_least(var, value)?,
            Act::Multiply => {
                self.path.multiplied *= store.size(var);
                store.fix(var, value)?;
            }
            Act::Fix => {
                store.fix(var, value)?;
                let colours = self.strategy.interchange.as_ref().filter(|_| self.is_colour[var]);
                if colours.is_some_and(|colours| {
                    colours.values.get(self.path.colours_used) == Some(&value)
                }) {
                    self.path.colours_used += 1;
                }
            }
        }
        self.objective.map_or(Ok(()), |objective| store.at_least(objective, floor))?;
        self.engine.propagate()
    }
}

impl Space for General {
    type Choices = Choices;

    const STEADY: bool = false;

    fn start(&mut self) -> Step {
        if self.engine.propagate().is_err() { Step::Dead } else { self.step() }
    }

    #[inline(always)]
    fn choices(&mut self) -> Choices {
        let var = self.next_variable();
        if self.looks_past_decisions
            && let Some(choices) = self.indirect_choices(var)
        {
            return choices;
        }
        let store = &self.engine.store;
        let (min, max) = store.bounds(var);
        let may_multiply = self.most_multiplied > 1
            && self.engine.is_free(var)
            && store.size(var) <= self.most_multiplied / self.path.multiplied;
        if may_multiply {
            Choices::Listed(
                SmallVec::from_elem(self.notation.write(Act::Multiply, var, min), 1).into_iter(),
            )
        } else if max - min < 64 && !self.is_colour[var] && self.restart.is_none() {
            self.notation.window(var, min, store.window(var, min), self.strategy.descending[var])
        } else {
            Choices::Listed(self.listed_choices(var).into_iter())
        }
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        let (act, var, value) = self.notation.read(choice);
        self.levels.push((self.engine.checkpoint(), self.path));
        if self.act(act, var, value, floor).is_ok() {
            return self.step();
        }
        if let Some(restart) = &mut self.restart {
            restart.failures[var] += 1;
        }
        self.leave();
        Step::Dead
    }

    #[inline(always)]
    fn leave(&mut self) {
        if let Some((checkpoint, path)) = self.levels.pop() {
            self.engine.restore(checkpoint);
            self.path = path;
        }
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend((0..self.strategy.descending.len()).map(|var| self.engine.store.min(var)));
    }

    fn score(&self) -> Score {
        self.objective.map_or(0, |objective| self.engine.store.min(objective))
    }

    fn weight(&mut self) -> u64 {
        let Counting::All(factor) = self.strategy.counting else { return 1 };
        let fixing = 1 + self.stabilisers.map_or(0, |tied| self.engine.store.count(tied));
        let images = ((self.strategy.symmetries.len() + 1) / fixing) as u64;
        let colourings =
            self.strategy.colourings(self.path.colours_used).expect("the largest orbit fits");
        factor * self.path.multiplied * images * colourings
    }

    fn ceiling(&self) -> Option<Score> {
        self.objective.map(|objective| self.engine.store.max(objective))
    }

    fn effort(&self, nodes: u64) -> u64 {
        self.engine.effort + nodes * (50 + self.order.len() as u64)
    }

    fn shuffle(&mut self, seed: u64) -> bool {
        let mut random = (seed > 0).then(|| fastrand::Rng::with_seed(seed));
        if let Some(random) = random.as_mut().filter(|_| seed.is_multiple_of(2)) {
            random.shuffle(&mut self.order[self.strategy.leading..]);
        }
        let mut distances =
            if seed % 2 == 1 { self.strategy.distances.clone() } else { Vec::new() };
        random.iter_mut().for_each(|random| random.shuffle(&mut distances));
        self.restart = Some(Restart { distances, random, failures: vec![0; self.is_colour.len()] });
        // Any solution will do, and the least of its images may be far harder to find.
        if self.stabilisers.take().is_some() {
            self.engine.dismiss_last();
        }
        true
    }

    fn restart_nodes(&self, attempt: u64) -> Option<u64> {
        (attempt < 24).then(|| (200 + 4 * self.order.len() as u64) << (attempt / 3))
    }
}
