//! Follows a solver's trail, and propagates the constraints that are not clauses.

use std::sync::Arc;

use super::cnf::Lit;
use super::connection::{Scratch, Split};
use super::encode::Formula;

/// A run costs as much as many decisions, so a connection that keeps finding nothing runs less often.
const MOST_SKIPS: u32 = 15;

/// The assignments of the variables that the theory observes.
pub struct Trail {
    /// For each literal, and for each variable its place in the order.
    truths: Vec<Option<bool>>,
    places: Vec<u32>,
    order: Vec<Lit>,
    /// Where each decision level begins.
    levels: Vec<usize>,
}

impl Trail {
    #[inline]
    pub fn truth(&self, lit: Lit) -> Option<bool> {
        self.truths[lit.index()]
    }

    /// Of a literal that is assigned.
    #[inline]
    pub fn place(&self, lit: Lit) -> u32 {
        self.places[lit.var()]
    }

    fn set(&mut self, lit: Lit, truth: Option<bool>) {
        (self.truths[lit.index()], self.truths[(!lit).index()]) =
            (truth, truth.map(|truth| !truth));
    }
}

/// Which connection implied a literal, how long the trail was then, and why.
#[derive(Clone, Copy, Default)]
struct Reason {
    connection: usize,
    length: u32,
    split: Split,
}

pub struct Theory {
    formula: Arc<Formula>,
    trail: Trail,
    /// The connections that read each variable.
    readers: Vec<Vec<usize>>,
    is_stale: Vec<bool>,
    stale: Vec<usize>,
    /// For each connection: its runs in a row that found nothing, and how often it has been skipped since the last.
    idleness: Vec<(u32, u32)>,
    /// What the last propagation has yet to hand over, with all but the split of its reason.
    implied: Vec<(Lit, Split)>,
    source: Reason,
    /// The literal that was last handed over. Its own connection need not hear of it.
    last: Lit,
    reasons: rustc_hash::FxHashMap<Lit, Reason>,
    scratch: Scratch,
    /// The nodes visited.
    pub work: u64,
}

impl Theory {
    /// None if the formula is all clauses.
    pub fn new(formula: &Arc<Formula>) -> Option<Theory> {
        let (vars, connections) = (formula.cnf.vars + 1, &formula.connections);
        connections.first()?;
        let mut readers = vec![Vec::new(); vars];
        for (number, connection) in connections.iter().enumerate() {
            for lit in
                connection.nodes.iter().chain([&connection.guard]).filter(|lit| lit.var() > 1)
            {
                readers[lit.var()].push(number);
            }
        }
        let (truths, places) = (vec![None; 2 * vars], vec![0; vars]);
        let mut theory = Theory {
            formula: formula.clone(),
            trail: Trail { truths, places, order: Vec::new(), levels: Vec::new() },
            readers,
            is_stale: vec![true; connections.len()],
            stale: (0..connections.len()).collect(),
            idleness: vec![(0, 0); connections.len()],
            implied: Vec::new(),
            source: Reason::default(),
            last: Lit::TRUE,
            reasons: Default::default(),
            scratch: Scratch::default(),
            work: 0,
        };
        theory.assign(Lit::TRUE);
        Some(theory)
    }

    #[cfg(feature = "cadical")]
    pub fn observed(&self) -> Vec<Lit> {
        (0..).zip(&self.readers).filter(|(_, it)| !it.is_empty()).map(|(var, _)| Lit(var)).collect()
    }

    pub fn assign(&mut self, lit: Lit) {
        if self.readers.get(lit.var()).is_none() || self.trail.truth(lit).is_some() {
            return;
        }
        self.trail.set(lit, Some(true));
        self.trail.places[lit.var()] = self.trail.order.len() as u32;
        self.trail.order.push(lit);
        let mut own = (lit == self.last).then_some(self.source.connection);
        for &number in &self.readers[lit.var()] {
            if own.take_if(|own| *own == number).is_none()
                && !std::mem::replace(&mut self.is_stale[number], true)
            {
                self.stale.push(number);
            }
        }
    }

    pub fn levels(&self) -> usize {
        self.trail.levels.len()
    }

    pub fn decide(&mut self) {
        self.trail.levels.push(self.trail.order.len());
    }

    pub fn backtrack(&mut self, level: usize) {
        let level = level.min(self.levels());
        let Some(length) = self.trail.levels.drain(level..).next() else { return };
        while self.trail.order.len() > length
            && let Some(lit) = self.trail.order.pop()
        {
            self.trail.set(lit, None);
        }
        self.implied.clear();
        self.last = Lit::TRUE;
    }

    /// A literal that follows from the trail and is not yet assigned; or a clause that the trail breaks.
    pub fn propagate(&mut self) -> Result<Option<Lit>, Vec<Lit>> {
        loop {
            while let Some((lit, split)) = self.implied.pop() {
                let reason = Reason { split, ..self.source };
                match self.trail.truth(lit) {
                    Some(true) => {}
                    Some(false) => return Err(self.clause(reason)),
                    None => {
                        self.reasons.insert(lit, reason);
                        self.last = lit;
                        return Ok(Some(lit));
                    }
                }
            }
            let Some(number) = self.stale.pop() else { return Ok(None) };
            (self.is_stale[number], self.last) = (false, Lit::TRUE);
            let (idle, skipped) = &mut self.idleness[number];
            *skipped = if *skipped < (*idle / 2).min(MOST_SKIPS) { *skipped + 1 } else { 0 };
            if *skipped > 0 {
                continue;
            }
            (self.source.connection, self.source.length) = (number, self.trail.order.len() as u32);
            let connection = &self.formula.connections[number];
            let visited = connection.propagate(&self.trail, &mut self.scratch, &mut self.implied);
            *idle = if self.implied.is_empty() { idle.saturating_add(1) } else { 0 };
            self.work += u64::from(visited) + connection.nodes.len() as u64 / 8;
        }
    }

    /// Once all is assigned: a clause that the trail breaks, if there is one.
    pub fn check(&mut self) -> Result<(), Vec<Lit>> {
        self.stale = (0..self.is_stale.len()).collect();
        self.is_stale.fill(true);
        self.idleness.iter_mut().for_each(|(_, skipped)| *skipped = MOST_SKIPS);
        self.propagate().map(drop)
    }

    /// A clause with a literal that `propagate` gave. All its other literals were false by then.
    pub fn explain(&mut self, lit: Lit) -> Vec<Lit> {
        let clause = self.clause(self.reasons[&lit]);
        debug_assert!(clause.contains(&lit));
        debug_assert!(clause.iter().all(|&it| it == lit || self.trail.truth(it) == Some(false)));
        clause
    }

    fn clause(&mut self, Reason { connection, length, split }: Reason) -> Vec<Lit> {
        let connection = &self.formula.connections[connection];
        self.work += connection.nodes.len() as u64 / 2;
        connection.explain(split, &self.trail, length, &mut self.scratch)
    }
}
