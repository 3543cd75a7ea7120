//! Runs the propagators until none has more to remove.

use std::collections::VecDeque;
use std::sync::Arc;

use super::propagators::{Covering, Knapsack, OpaqueConstraint, Propagator, Verdict, Workshop};
use super::store::{Event, Mark, Narrowed, Store};
use crate::model::{Constraint, Form, Model, Test, Var};

const MOST_KNAPSACKS: usize = 32;

/// Who must hear of a change to one variable.
#[derive(Clone, Default)]
struct Watchers {
    /// The propagators that each event wakes.
    woken: [Vec<u32>; 3],
    /// The variable's places in `WatchLists::unequal`.
    places: Vec<(u32, u32)>,
}

#[derive(Clone, Default)]
struct WatchLists {
    by_variable: Vec<Watchers>,
    /// Lists of variables that, each plus its constant, all differ.
    unequal: Vec<Vec<(Var, i64)>>,
    costly: Vec<bool>,
    /// The effort of one run of each propagator.
    efforts: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Asleep,
    Awake,
    Entailed,
}

#[derive(Clone, Default)]
pub struct Engine {
    pub store: Store,
    lists: Arc<WatchLists>,
    propagators: Vec<Box<dyn Propagator>>,
    states: Vec<State>,
    entailed: Vec<u32>,
    /// The cheap propagators that are awake, and the costly ones.
    queues: [VecDeque<u32>; 2],
    /// See `Walker::effort`.
    pub effort: u64,
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    mark: Mark,
    entailed: usize,
}

/// The entries of a demand that says only that they differ.
fn unequal_entries(constraint: &Constraint) -> Option<Vec<(Var, i64)>> {
    match (&constraint.form, constraint.result) {
        (Form::AllDifferent(entries), _) => Some(entries.clone()),
        (Form::Compare(sum, Test::NonZero), None) => match sum.terms[..] {
            [(one, 1), (other, -1)] => Some(vec![(one, sum.constant), (other, 0)]),
            _ => None,
        },
        _ => None,
    }
}

/// What a run takes beyond a look at each variable.
fn further_effort(form: &Form) -> u32 {
    let effort = match form {
        Form::Table(_, rows) => rows.len(),
        Form::Lookup(vars, lookup) => vars.len() * lookup.outputs.len().min(1500) + 50,
        Form::Element(_, entries) => 10 * entries.len(),
        Form::Connected(nodes) => 25 * nodes.len(),
        Form::AllDifferent(entries) => 5 * entries.len(),
        Form::Opaque(..) => 500,
        _ => 0,
    };
    effort.min(1 << 24) as u32
}

impl Engine {
    pub fn new(model: &Model, opaques: &[Box<dyn OpaqueConstraint>]) -> Engine {
        let mut engine = Engine::default();
        for values in &model.domains {
            let var = engine.store.add(values);
            engine.store.events.extend(values.only().map(|_| (var, Event::Fixed)));
        }
        Arc::make_mut(&mut engine.lists)
            .by_variable
            .resize(model.domains.len(), Watchers::default());
        let mut workshop = Workshop::new(model, opaques);
        for constraint in &model.constraints {
            if let Some(entries) = unequal_entries(constraint) {
                let (lists, is_pair) = (Arc::make_mut(&mut engine.lists), entries.len() == 2);
                for (place, &(var, _)) in entries.iter().enumerate() {
                    lists.by_variable[var].places.push((lists.unequal.len() as u32, place as u32));
                }
                lists.unequal.push(entries);
                if is_pair {
                    continue;
                }
            }
            if let Some(propagator) = workshop.make(constraint, &mut engine.store) {
                engine
                    .add(propagator, constraint.form.inputs().into_iter().chain(constraint.result));
                let last = Arc::make_mut(&mut engine.lists).efforts.last_mut();
                last.into_iter().for_each(|effort| *effort += further_effort(&constraint.form));
            }
        }
        engine.bound_objective(model);
        engine
    }

    fn bound_objective(&mut self, model: &Model) {
        let Some(objective) = model.objective else { return };
        let Some(Form::Sum(gain)) = model.definitions()[objective] else { return };
        if let Some(covering) = Covering::new(objective, gain, model) {
            let vars = covering.vars();
            self.add(Box::new(covering), vars);
        }
        let loads = model.demands().flat_map(|form| match form {
            Form::Compare(sum, Test::NotPositive) => vec![sum.clone()],
            Form::Compare(sum, Test::Zero) => vec![sum.clone(), sum.negated()],
            _ => Vec::new(),
        });
        // A limit on few of the terms bounds little.
        let loads = loads.filter(|load| 2 * load.terms.len() >= gain.terms.len());
        for knapsack in
            loads.filter_map(|load| Knapsack::new(objective, gain, &load)).take(MOST_KNAPSACKS)
        {
            let vars = knapsack.vars();
            self.add(Box::new(knapsack), vars);
        }
    }

    pub fn add(&mut self, propagator: Box<dyn Propagator>, vars: impl IntoIterator<Item = Var>) {
        let (lists, number) = (Arc::make_mut(&mut self.lists), self.propagators.len() as u32);
        let mut effort = 20;
        for var in vars {
            effort += 5;
            lists.by_variable[var].woken[propagator.wakes_on() as usize..]
                .iter_mut()
                .for_each(|woken| woken.push(number));
        }
        lists.efforts.push(effort);
        lists.costly.push(propagator.is_costly());
        self.queues[usize::from(propagator.is_costly())].push_back(number);
        self.states.push(State::Awake);
        self.propagators.push(propagator);
    }

    /// Before any propagation: silences the propagator that was added last.
    pub fn dismiss_last(&mut self) {
        let number = self.propagators.len() - 1;
        self.queues
            .iter_mut()
            .for_each(|queue| queue.retain(|&waiting| waiting as usize != number));
        self.states[number] = State::Entailed;
    }

    /// Whether a change of this variable's bounds can lead to anything.
    pub fn heeds_bounds(&self, var: Var) -> bool {
        !self.lists.by_variable[var].woken[Event::Bounded as usize].is_empty()
    }

    /// Whether it makes no difference to any constraint which of its values the variable takes.
    pub fn is_free(&self, var: Var) -> bool {
        let watchers = &self.lists.by_variable[var];
        let is_last = |&(list, place): &(u32, u32)| {
            let mut entries = self.lists.unequal[list as usize].iter().enumerate();
            self.store.is_exact(var)
                && entries
                    .all(|(at, &(other, _))| at == place as usize || self.store.is_fixed(other))
        };
        watchers.woken[Event::Fixed as usize]
            .iter()
            .all(|&number| self.states[number as usize] == State::Entailed)
            && watchers.places.iter().all(is_last)
    }

    /// Whether a fixed value can be removed from all that must differ from it.
    pub fn excludes_exactly(&self) -> bool {
        self.lists.unequal.iter().flatten().all(|&(var, _)| self.store.is_exact(var))
    }

    /// The variables of each propagator.
    pub fn scopes(&self) -> Vec<Vec<Var>> {
        let mut scopes = vec![Vec::new(); self.propagators.len()];
        for (var, watchers) in self.lists.by_variable.iter().enumerate() {
            for &number in &watchers.woken[Event::Fixed as usize] {
                scopes[number as usize].push(var);
            }
        }
        scopes
    }

    /// Those that are not entailed, each with its number.
    pub fn live_propagators(&self) -> impl Iterator<Item = (usize, &dyn Propagator)> {
        let all = self.propagators.iter().map(|propagator| &**propagator).enumerate();
        all.filter(|&(number, _)| self.states[number] != State::Entailed)
    }

    #[inline(always)]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { mark: self.store.mark(), entailed: self.entailed.len() }
    }

    #[inline(always)]
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.store.restore(checkpoint.mark);
        for queue in &mut self.queues {
            while let Some(number) = queue.pop_back() {
                self.states[number as usize] = State::Asleep;
            }
        }
        for &number in &self.entailed[checkpoint.entailed..] {
            self.states[number as usize] = State::Asleep;
        }
        self.entailed.truncate(checkpoint.entailed);
    }

    /// After a conflict, the caller must restore a checkpoint.
    #[inline(always)]
    pub fn propagate(&mut self) -> Narrowed {
        // Bounds can creep for ever, as with x < y and y < x over a huge range. After so many runs
        // only a fixed variable wakes anything, which is all that correctness needs.
        let mut patience = 10_000 + 100 * self.propagators.len();
        self.announce(patience > 0)?;
        while let Some(number) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) {
            let at = number as usize;
            let verdict = self.propagators[at].propagate(&mut self.store);
            self.states[at] = State::Asleep;
            self.effort += u64::from(self.lists.efforts[at]);
            patience = patience.saturating_sub(1);
            match verdict? {
                Verdict::Unsettled => {}
                Verdict::Settled => {
                    // It sleeps through its own changes, but not through what the exclusions make of them.
                    let own_changes = self.store.events.len();
                    self.states[at] = State::Awake;
                    self.wake(0..own_changes, patience > 0);
                    self.states[at] = State::Asleep;
                    self.exclude_and_wake(own_changes, patience > 0)?;
                    continue;
                }
                Verdict::Entailed => {
                    self.states[at] = State::Entailed;
                    self.entailed.push(number);
                }
            }
            self.announce(patience > 0)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn announce(&mut self, patient: bool) -> Narrowed {
        self.exclude_and_wake(0, patient)
    }

    /// Removes each newly fixed value from those that must differ, then wakes propagators for the events from `first` on.
    #[inline(always)]
    fn exclude_and_wake(&mut self, first: usize, patient: bool) -> Narrowed {
        let mut next = 0;
        while let Some(&(var, event)) = self.store.events.get(next) {
            next += 1;
            if event != Event::Fixed {
                continue;
            }
            for &(list, place) in &self.lists.by_variable[var].places {
                let (before, rest) = self.lists.unequal[list as usize].split_at(place as usize);
                self.effort += 3 * (before.len() + rest.len()) as u64;
                let taken = self.store.min(var) + rest[0].1;
                for &(other, shift) in before.iter().chain(&rest[1..]) {
                    self.store.remove(other, taken - shift)?;
                }
            }
        }
        self.wake(first..next, patient);
        self.store.events.clear();
        Ok(())
    }

    #[inline(always)]
    fn wake(&mut self, events: std::ops::Range<usize>, patient: bool) {
        for &(var, event) in
            self.store.events[events].iter().filter(|(_, event)| patient || *event == Event::Fixed)
        {
            for &number in &self.lists.by_variable[var].woken[event as usize] {
                if self.states[number as usize] == State::Asleep {
                    self.states[number as usize] = State::Awake;
                    self.queues[usize::from(self.lists.costly[number as usize])].push_back(number);
                }
            }
        }
    }
}
