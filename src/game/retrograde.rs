//! Every position of a game, listed breadth first and then judged backwards from the endings.
//! This is what proves a draw where positions repeat.

use std::collections::VecDeque;

use super::rules::{Ending, Player, Position, Rules};
use super::store::{Id, Store};
use super::{ENDLESS, Plies};
use crate::base::{Outcome, StopToken};

/// A list of positions that is still growing.
pub struct Survey {
    store: Store,
    /// How the game has ended at each position, if it has.
    endings: Vec<Option<Ending>>,
    movers: Vec<u8>,
    /// The successors of each position whose moves have been tried, one position after another.
    successors: Vec<Id>,
    counts: Vec<u32>,
    /// How many moves may follow the positions now being tried, and where they end in the store.
    plies_left: Plies,
    layer_end: usize,
    pub steps: u64,
}

impl Survey {
    pub fn new(rules: &Rules, horizon: Plies) -> Outcome<Survey> {
        let mut store = Store::default();
        store.pack(&rules.start, 0)?;
        store.add(rules.token())?;
        Ok(Survey {
            store,
            endings: vec![None],
            movers: vec![0],
            successors: Vec::new(),
            counts: Vec::new(),
            plies_left: horizon,
            layer_end: 1,
            steps: 0,
        })
    }

    /// Roughly how much memory it needs, judging included.
    pub fn weight(&self) -> usize {
        self.store.weight() + 8 * self.successors.len() + 48 * self.store.len()
    }

    /// Goes on until it has taken this many steps in all. True if every position is listed.
    pub fn advance(&mut self, rules: &mut Rules, steps: u64) -> Outcome<bool> {
        while self.counts.len() < self.store.len() && self.steps < steps {
            let (id, before) = (self.counts.len(), self.successors.len());
            if id == self.layer_end {
                self.layer_end = self.store.len();
                self.plies_left -= Plies::from(self.plies_left != ENDLESS);
            }
            self.steps += 1;
            if self.endings[id].is_none() {
                self.try_moves(rules, id)?;
            }
            self.counts.push((self.successors.len() - before) as u32);
        }
        Ok(self.counts.len() == self.store.len())
    }

    fn try_moves(&mut self, rules: &mut Rules, id: usize) -> Outcome<()> {
        let position = self.store.position(Id::new(id));
        let moves = rules.some_moves(&position, self.plies_left == 0)?;
        if moves.is_empty() {
            self.endings[id] = Some(Ending::Won(1 - position.mover));
        }
        for choice in moves.iter().filter(|_| self.plies_left > 0) {
            let next = rules.after(&position, choice)?;
            self.steps += 1;
            self.store.pack(&next, 0)?;
            let successor = match self.store.find() {
                Some(known) => known,
                None => {
                    self.endings.push(rules.ending(&next)?);
                    self.movers.push(next.mover as u8);
                    self.store.add(rules.token())?
                }
            };
            self.successors.push(successor);
        }
        Ok(())
    }

    /// A position is won when one move leads to a won one, and lost when the last is found to lose.
    pub fn judged(mut self, token: &StopToken) -> Outcome<Retrograde> {
        let (starts, predecessors) = self.predecessors();
        let won = |ending: &Option<Ending>| match ending {
            Some(Ending::Won(winner)) => Some((*winner as u8, 0)),
            _ => None,
        };
        let mut verdicts: Vec<_> = self.endings.iter().map(won).collect();
        let mut waiting: VecDeque<_> =
            (0..verdicts.len()).filter(|&id| verdicts[id].is_some()).collect();
        while let Some(id) = waiting.pop_front() {
            token.check()?;
            let Some((winner, plies)) = verdicts[id] else { continue };
            for earlier in predecessors[starts[id]..starts[id + 1]].iter().map(|&id| id.index()) {
                self.counts[earlier] -= 1;
                if verdicts[earlier].is_none()
                    && (self.movers[earlier] == winner || self.counts[earlier] == 0)
                {
                    verdicts[earlier] = Some((winner, plies + 1));
                    waiting.push_back(earlier);
                }
            }
        }
        Ok(Retrograde { store: self.store, verdicts })
    }

    /// The predecessors of each position, one position after another, and where each one's begin.
    fn predecessors(&self) -> (Vec<usize>, Vec<Id>) {
        let mut starts = vec![0; self.store.len() + 1];
        self.successors.iter().for_each(|&id| starts[id.index()] += 1);
        (1..starts.len()).for_each(|id| starts[id] += starts[id - 1]);
        let mut predecessors = vec![Id::new(0); self.successors.len()];
        let sources =
            self.counts.iter().zip(0..).flat_map(|(&count, id)| (0..count).map(move |_| id));
        for (source, &successor) in sources.zip(&self.successors) {
            starts[successor.index()] -= 1;
            predecessors[starts[successor.index()]] = Id::from_raw(source);
        }
        (starts, predecessors)
    }
}

/// The result of every position, exact for as many moves as the horizon leaves it.
pub struct Retrograde {
    store: Store,
    verdicts: Vec<Option<(u8, Plies)>>,
}

impl Retrograde {
    /// Who can force a win from a position that play can reach, and how soon.
    pub fn verdict(&mut self, position: &Position) -> Outcome<Option<(Player, Plies)>> {
        self.store.pack(position, 0)?;
        let id = self.store.find().expect("the table holds every position within the horizon");
        Ok(self.verdicts[id.index()].map(|(winner, plies)| (winner.into(), plies)))
    }
}
