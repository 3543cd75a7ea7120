//! Counts without visiting each solution: where different choices leave the same problem, it is counted once.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::engine::Engine;
use super::store::Store;
use crate::base::limits::StopToken;
use crate::model::{Model, Var};

/// With fewer choices of the decisions than this, any search is quick.
const FEWEST_CHOICES: u64 = 10_000;
/// A node reads every variable and constraint.
const LARGEST_MODEL: usize = 5_000;
const MOST_READ: usize = 500_000_000;
const MOST_NODES: usize = 5_000_000;
const MOST_BYTES: usize = 32 << 20;
const BYTES_OF_ENTRY: usize = 120;

/// The nodes that it may take before it has any solution, and before it must be well ahead of a search.
const FIRST_TRIAL: u64 = 300;
const SECOND_TRIAL: u64 = 30_000;

/// A list of integers, each in as few bytes as it needs.
#[derive(Default)]
pub struct MemoKey(Vec<u8>);

impl MemoKey {
    pub fn push(&mut self, number: i64) {
        let mut rest = (number << 1 ^ number >> 63) as u64;
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    fn push_domain(&mut self, var: Var, store: &Store) {
        let (min, max) = store.bounds(var);
        [var as i64, min, max].into_iter().for_each(|number| self.push(number));
        if store.is_exact(var) {
            (min..max).step_by(64).for_each(|from| self.push(store.window(var, from) as i64));
        }
    }
}

struct Memo<'a> {
    engine: Engine,
    variables: usize,
    /// The variables of each propagator.
    scopes: Vec<Vec<Var>>,
    counts: FxHashMap<Vec<u8>, BigUint>,
    bytes: usize,
    nodes: u64,
    most_nodes: u64,
    /// Those counted so far, unless they are too many.
    solutions: u64,
    orbit: u64,
    token: &'a StopToken,
}

/// The ways to make these decisions, in a model with no objective and no opaque constraint.
/// None as soon as a search, in which a solution stands for up to `orbit`, seems the quicker way.
/// That is told by counting and never by the clock, so that all shards agree.
pub fn count_by_memo(
    model: &Model,
    order: &[Var],
    orbit: u64,
    token: &StopToken,
) -> Option<BigUint> {
    let size = model.domains.len() + model.constraints.len();
    let choices = order.iter().map(|&var| model.domains[var].size()).fold(1, u64::saturating_mul);
    if size > LARGEST_MODEL || choices < FEWEST_CHOICES {
        return None;
    }
    let mut engine = Engine::new(model, &[]);
    let is_exact = order.iter().all(|&var| engine.store.is_exact(var)) && engine.excludes_exactly();
    (is_exact && engine.propagate().is_ok()).then_some(())?;
    let mut memo = Memo {
        scopes: engine.scopes(),
        engine,
        variables: model.domains.len(),
        counts: FxHashMap::default(),
        bytes: 0,
        nodes: 0,
        most_nodes: MOST_NODES.min(MOST_READ / size) as u64,
        solutions: 0,
        orbit,
        token,
    };
    memo.count(order).filter(|_| memo.solutions > memo.nodes)
}

impl Memo<'_> {
    fn count(&mut self, order: &[Var]) -> Option<BigUint> {
        let Some(place) = order.iter().position(|&var| !self.engine.store.is_fixed(var)) else {
            self.solutions = self.solutions.saturating_add(1);
            return Some(BigUint::ONE);
        };
        let MemoKey(key) = self.key();
        if let Some(count) = self.counts.get(&key) {
            self.solutions = self.solutions.saturating_add(count.to_u64().unwrap_or(u64::MAX));
            return Some(count.clone());
        }
        let (var, rest, mut count) = (order[place], &order[place + 1..], BigUint::ZERO);
        for value in self.engine.store.values(var).collect::<Vec<_>>() {
            self.nodes += 1;
            self.pays().then_some(())?;
            let checkpoint = self.engine.checkpoint();
            if self.engine.store.fix(var, value).and_then(|()| self.engine.propagate()).is_ok() {
                count += stacker::maybe_grow(64 << 10, 1 << 20, || self.count(rest))?;
            }
            self.engine.restore(checkpoint);
        }
        self.bytes += BYTES_OF_ENTRY + key.len() + count.bits() as usize / 8;
        self.counts.insert(key.as_slice().into(), count.clone());
        Some(count)
    }

    fn pays(&self) -> bool {
        let early = self.solutions.saturating_mul(8).saturating_add(FIRST_TRIAL);
        let late = SECOND_TRIAL + self.solutions / self.orbit / 2;
        self.nodes <= early.min(late).min(self.most_nodes)
            && self.bytes <= MOST_BYTES
            && self.token.check().is_ok()
    }

    /// All that the count below this node depends on: the open domains, and what each live propagator has of the rest.
    fn key(&self) -> MemoKey {
        let (store, mut key) = (&self.engine.store, MemoKey(Vec::with_capacity(256)));
        for var in (0..self.variables).filter(|&var| !store.is_fixed(var)) {
            key.push_domain(var, store);
        }
        key.push(-1);
        for (number, propagator) in self.engine.live_propagators() {
            let scope = &self.scopes[number];
            if !scope.iter().all(|&var| store.is_fixed(var)) {
                key.push(number as i64);
                propagator.sum_up(scope, store, &mut key);
            }
        }
        key
    }
}
