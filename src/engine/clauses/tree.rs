//! A formula as a tree for the driver. A subtree is a cube: some literals that are assumed.
//!
//! A solver keeps what it has learnt from cube to cube, so which solution it finds depends on how the tree was cut.
//! One that is to be shown therefore always comes from a solver that has assumed nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::cnf::Lit;
use super::cubes::Splitter;
use super::encode::Formula;
use super::session::{Advance, Found, Session};
use super::solver::Solver;
use crate::base::StopToken;
use crate::search::walker::{Pause, Slice, Walker};
use crate::search::{Choice, NO_FLOOR, Score, Tree};

/// In a path, this ends the cube. The digests of the solutions that were already visited follow, in two halves each.
const END_OF_CUBE: Choice = 0;

pub struct Clauses {
    formula: Arc<Formula>,
    token: StopToken,
    /// Whether one solution is enough, so that two threads may find the same.
    wants_one: bool,
    ceiling: Option<Score>,
    /// The sessions that no walker holds. They outlast a pause.
    idle: Mutex<Vec<Session>>,
    splitter: OnceLock<Splitter>,
    /// Whether some cube has a solution, and its walker has gone back to the root for the one to show.
    is_back_at_root: AtomicBool,
}

impl Clauses {
    pub fn tree(
        formula: Formula,
        token: &StopToken,
        wants_one: bool,
        ceiling: Option<Score>,
    ) -> Box<dyn Tree> {
        let (formula, token) = (Arc::new(formula), token.clone());
        let (idle, splitter, is_back_at_root) = Default::default();
        Box::new(Arc::new(Clauses {
            formula,
            token,
            wants_one,
            ceiling,
            idle,
            splitter,
            is_back_at_root,
        }))
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tree for Arc<Clauses> {
    fn walker(&self) -> Box<dyn Walker> {
        Box::new(Cursor {
            tree: self.clone(),
            session: None,
            place: Place::default(),
            unreported: 0,
        })
    }

    fn restart(&self, _: u64) -> Option<(Box<dyn Walker>, u64)> {
        None
    }

    fn is_steady(&self) -> bool {
        false
    }
}

struct Cursor {
    tree: Arc<Clauses>,
    session: Option<Session>,
    place: Place,
    /// Conflicts, which are reported as nodes a slice at a time.
    unreported: u64,
}

#[derive(Default)]
struct Place {
    cube: Vec<Lit>,
    visited: FxHashSet<u128>,
    /// So many of the session's solutions have been looked at. The last is the one at hand.
    seen: usize,
    is_begun: bool,
    is_exhausted: bool,
    /// Whether the solver has worked in vain since the last split.
    is_hard: bool,
    /// Whether the solutions must come in the one order.
    is_shown: bool,
}

impl Drop for Cursor {
    fn drop(&mut self) {
        self.tree.idle().extend(self.session.take());
    }
}

fn digest(found: &Found) -> u128 {
    xxh3_128(&found.values.iter().flat_map(|value| value.to_le_bytes()).collect_vec())
}

impl Cursor {
    fn at_hand(&self) -> &Found {
        &self.session.as_ref().expect("a solution was found").found[self.place.seen - 1]
    }

    fn path_to(&self, last: Option<Lit>) -> Vec<Choice> {
        let cube = self.place.cube.iter().chain(&last).map(|lit| Choice::from(lit.0 as u32));
        let digests =
            self.place.visited.iter().sorted().flat_map(|&it| [(it >> 64) as Choice, it as Choice]);
        cube.chain([END_OF_CUBE]).chain(digests).collect()
    }

    fn pivot(&self) -> Option<Lit> {
        let Clauses { formula, splitter, .. } = &*self.tree;
        splitter.get_or_init(|| Splitter::new(formula)).choose(formula, &self.place.cube)
    }

    /// Whether its cube is only to be refuted.
    fn is_scout(&self) -> bool {
        self.place.is_shown && self.tree.wants_one && !self.place.cube.is_empty()
    }

    /// Moves to the next solution of the cube that the session already has.
    fn recall(&mut self, floor: Score) -> bool {
        let (place, decisions) = (&mut self.place, &self.tree.formula.decisions);
        let found = self.session.as_ref().map_or(&[][..], |session| &session.found);
        while let Some(found) = found.get(place.seen) {
            place.seen += 1;
            let breaks = |lit: Lit| {
                decisions
                    .iter()
                    .zip(&found.values)
                    .any(|(it, &value)| it.truth(lit, value) == Some(false))
            };
            if found.score >= floor
                && !place.cube.iter().copied().any(breaks)
                && place.visited.insert(digest(found))
            {
                return true;
            }
        }
        false
    }

    /// Takes up a session. For a solution to show, it is one whose course repeats.
    fn prepare(&mut self, floor: Score) {
        let must_repeat = self.place.is_shown && self.place.cube.is_empty();
        let suits = |session: &Session| !must_repeat || session.is_steady(floor);
        if self.session.take_if(|session| !suits(session)).is_some() || self.session.is_none() {
            let mut idle = self.tree.idle();
            self.session = idle.iter().rposition(suits).map(|place| idle.swap_remove(place));
            drop(idle);
            self.session.get_or_insert_with(|| Session::new(&self.tree.formula, &self.tree.token));
            self.place.seen = 0;
        }
    }
}

impl Walker for Cursor {
    fn go_to(&mut self, path: &[Choice], _: bool, _: Score) {
        let mut choices = path.iter().copied();
        let cube = choices.by_ref().take_while(|&choice| choice != END_OF_CUBE);
        let cube = cube.map(|choice| Lit(choice as i32)).collect();
        let visited =
            choices.tuples().map(|(high, low)| u128::from(high) << 64 | u128::from(low)).collect();
        self.place = Place { cube, visited, ..Place::default() };
    }

    fn walk(&mut self, slice: &mut Slice) -> Pause {
        let floor = if self.tree.formula.objective.is_some() { slice.floor } else { NO_FLOOR };
        (self.place.is_begun, self.place.is_shown) = (true, slice.is_shown);
        let mut has_worked = false;
        loop {
            let reported = self.unreported.min(slice.nodes_left);
            (self.unreported, slice.nodes_left) =
                (self.unreported - reported, slice.nodes_left - reported);
            if self.unreported > 0 {
                return Pause::OutOfNodes;
            } else if self.is_scout() && self.tree.is_back_at_root.load(Relaxed) {
                return Pause::Finished;
            }
            self.prepare(floor);
            if self.recall(floor) {
                if self.is_scout() {
                    if self.tree.is_back_at_root.swap(true, Relaxed) {
                        return Pause::Finished;
                    }
                    self.place = Place { is_begun: true, is_shown: true, ..Place::default() };
                } else if slice.adding {
                    slice.weights += 1;
                } else {
                    return Pause::AtSolution;
                }
                continue;
            }
            let Some(session) = self.session.as_mut().filter(|_| !self.place.is_exhausted) else {
                return Pause::Finished;
            };
            if std::mem::replace(&mut has_worked, true) {
                return Pause::OutOfNodes;
            }
            let before = session.solver.conflicts();
            let advance = session.advance(&self.place.cube, floor);
            self.unreported = 1 + session.solver.conflicts() - before;
            self.place.is_exhausted = advance == Advance::Exhausted;
            self.place.is_hard = advance == Advance::Undecided;
        }
    }

    fn split(&mut self) -> Vec<Vec<Choice>> {
        let Place { is_shown, visited, .. } = &self.place;
        let may_split = !is_shown
            || self.tree.wants_one
                && visited.is_empty()
                && !self.tree.is_back_at_root.load(Relaxed);
        let is_due = may_split && std::mem::take(&mut self.place.is_hard);
        let Some(pivot) = is_due.then(|| self.pivot()).flatten() else { return Vec::new() };
        let other = self.path_to(Some(!pivot));
        self.place.cube.push(pivot);
        vec![other]
    }

    fn is_cheap_to_cut(&self) -> bool {
        false
    }

    fn give_up_node(&mut self) -> Vec<(Vec<Choice>, bool)> {
        match (!self.place.is_begun).then(|| self.pivot()).flatten() {
            Some(pivot) => [pivot, !pivot].map(|side| (self.path_to(Some(side)), false)).into(),
            None => vec![(self.path_to(None), true)],
        }
    }

    fn unvisit(&mut self) {
        self.place.visited.remove(&digest(self.at_hand()));
        self.place.seen -= 1;
    }

    fn depth(&self) -> usize {
        0
    }

    fn signature(&mut self) -> Vec<u64> {
        let mut digest = Xxh3::new();
        self.tree.formula.cnf.literals.iter().for_each(|lit| digest.update(&lit.0.to_le_bytes()));
        vec![digest.digest()]
    }

    fn score(&self) -> Score {
        self.at_hand().score
    }

    fn weight(&mut self) -> u64 {
        1
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend(&self.at_hand().values);
    }

    fn ceiling(&self) -> Option<Score> {
        self.tree.ceiling
    }

    /// Random descents say nothing of a search that learns.
    fn estimate_nodes(&mut self, _: &StopToken) -> f64 {
        0.0
    }

    fn path(&self) -> Vec<Choice> {
        self.path_to(None)
    }

    fn share_before(&mut self, _: &[Choice], _: Score) -> f64 {
        0.0
    }

    fn effort(&self, _: u64) -> u64 {
        self.session.as_ref().map_or(0, |session| session.solver.effort())
    }
}
