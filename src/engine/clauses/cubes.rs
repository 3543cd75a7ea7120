//! Chooses the literal on which to split a cube, by looking ahead. It asks no solver, so every shard splits alike.

use itertools::Itertools;

use super::cnf::Lit;
use super::encode::Formula;

/// The clauses that one choice may visit.
const BUDGET: usize = 300_000;

pub struct Splitter {
    /// For each literal, where the clauses that have it begin.
    occurrences: Vec<Vec<u32>>,
    units: Vec<Lit>,
    /// The decisions' literals, those in most clauses first.
    candidates: Vec<Lit>,
}

struct Lookahead<'a> {
    splitter: &'a Splitter,
    literals: &'a [Lit],
    is_true: Vec<bool>,
    trail: Vec<Lit>,
    visits: usize,
}

impl Splitter {
    pub fn new(formula: &Formula) -> Splitter {
        let (mut occurrences, mut units) = (vec![Vec::new(); 2 * formula.cnf.vars + 2], Vec::new());
        let mut start = 0;
        for clause in formula.cnf.clauses() {
            clause.iter().for_each(|lit| occurrences[lit.index()].push(start));
            units.extend(clause.iter().filter(|_| clause.len() == 1));
            start += clause.len() as u32 + 1;
        }
        let weight = |lit: Lit| {
            (occurrences[lit.index()].len() + 1) * (occurrences[(!lit).index()].len() + 1)
        };
        let candidates = formula.decisions.iter().flat_map(|decision| decision.literals()).copied();
        let candidates = candidates.sorted_by_key(|&lit| std::cmp::Reverse(weight(lit))).collect();
        Splitter { occurrences, units, candidates }
    }

    /// The decision whose two sides both shorten most clauses. None if propagation settles the cube.
    pub fn choose(&self, formula: &Formula, cube: &[Lit]) -> Option<Lit> {
        let (literals, is_true) = (&formula.cnf.literals[..], vec![false; self.occurrences.len()]);
        let mut ahead =
            Lookahead { splitter: self, literals, is_true, trail: Vec::new(), visits: 0 };
        for &lit in self.units.iter().chain(cube) {
            ahead.assume(lit)?;
        }
        let (mut best, most) = (None, ahead.visits + BUDGET);
        for &lit in &self.candidates {
            if ahead.visits > most && best.is_some() {
                break;
            } else if !ahead.is_open(lit) {
                continue;
            }
            match [lit, !lit].map(|side| ahead.trying(side)) {
                [Some(one), Some(other)] => best = best.max(Some(((one + 1) * (other + 1), lit))),
                [one, _] => _ = ahead.assume(lit.being(one.is_some()))?,
            }
        }
        best.map(|(_, lit)| lit)
    }
}

impl Lookahead<'_> {
    fn is_open(&self, lit: Lit) -> bool {
        !self.is_true[lit.index()] && !self.is_true[(!lit).index()]
    }

    fn trying(&mut self, lit: Lit) -> Option<u64> {
        let (length, shortened) = (self.trail.len(), self.assume(lit));
        self.trail.drain(length..).for_each(|lit| self.is_true[lit.index()] = false);
        shortened
    }

    /// Propagates it, and gives a measure of the clauses that are left shorter. None at a conflict.
    fn assume(&mut self, lit: Lit) -> Option<u64> {
        let (mut waiting, mut shortened) = (vec![lit], 0);
        while let Some(lit) = waiting.pop() {
            if self.is_true[(!lit).index()] {
                return None;
            } else if std::mem::replace(&mut self.is_true[lit.index()], true) {
                continue;
            }
            self.trail.push(lit);
            for &start in &self.splitter.occurrences[(!lit).index()] {
                self.visits += 1;
                let clause = self.literals[start as usize..].iter().take_while(|lit| lit.0 != 0);
                if clause.clone().all(|lit| !self.is_true[lit.index()]) {
                    let mut open = clause.filter(|&&lit| self.is_open(lit));
                    match (open.next()?, open.count()) {
                        (&only, 0) => waiting.push(only),
                        (_, more) => shortened += 16 >> (2 * more - 2).min(4),
                    }
                }
            }
        }
        Some(shortened)
    }
}
