//! A game of one player: the fewest moves, breadth first.

use super::Plies;
use super::rules::{Ending, Move, Position, Rules};
use super::store::{Id, Store};
use crate::base::Outcome;

const POSITIONS_BETWEEN_REPORTS: usize = 1 << 12;

#[derive(Default)]
pub struct Search {
    pub steps: u64,
    /// No solution has this many moves or fewer.
    pub ruled_out: Plies,
    pub reports: bool,
}

impl Search {
    /// A shortest way to win from a position at which the game goes on: each position with its move.
    pub fn shortest(
        &mut self,
        rules: &mut Rules,
        start: &Position,
        most: Plies,
    ) -> Outcome<Option<Vec<(Position, Move)>>> {
        let mut store = Store::default();
        store.pack(start, 0)?;
        store.add(rules.token())?;
        // For each position, the one before it and the place of the move among that one's.
        let mut parents: Vec<(Id, u32)> = vec![(Id::new(0), 0)];
        let mut layer = 0..1_usize;
        self.ruled_out = 0;
        while !layer.is_empty() && self.ruled_out < most {
            for id in layer.clone().map(Id::new) {
                if self.reports && id.index().is_multiple_of(POSITIONS_BETWEEN_REPORTS) {
                    let best = Some(format!("more than {} moves", self.ruled_out));
                    rules
                        .token()
                        .report(|progress| (progress.nodes, progress.best) = (self.steps, best));
                }
                let position = store.position(id);
                for (choice, place) in rules.moves(&position)?.iter().zip(0..) {
                    let next = rules.after(&position, choice)?;
                    self.steps += 1;
                    store.pack(&next, 0)?;
                    if store.find().is_some() {
                        continue;
                    }
                    match rules.ending(&next)? {
                        Some(Ending::Drawn) => {}
                        Some(Ending::Won(_)) => {
                            return retrace(rules, &store, &parents, (id, place)).map(Some);
                        }
                        None => {
                            store.add(rules.token())?;
                            parents.push((id, place));
                        }
                    }
                }
            }
            layer = layer.end..store.len();
            self.ruled_out += 1;
        }
        Ok(None)
    }

    /// Whether a win is still possible, within so many moves, after a move has led here.
    pub fn can_win(
        &mut self,
        rules: &mut Rules,
        position: &Position,
        most: Plies,
    ) -> Outcome<bool> {
        match rules.ending(position)? {
            Some(ending) => Ok(ending != Ending::Drawn),
            None => Ok(self.shortest(rules, position, most)?.is_some()),
        }
    }
}

fn retrace(
    rules: &mut Rules,
    store: &Store,
    parents: &[(Id, u32)],
    last: (Id, u32),
) -> Outcome<Vec<(Position, Move)>> {
    let mut line = Vec::new();
    for (id, place) in
        std::iter::successors(Some(last), |&(id, _)| (id > 0).then(|| parents[id.index()]))
    {
        let position = store.position(id);
        let choice = rules.moves(&position)?.swap_remove(place as usize);
        line.push((position, choice));
    }
    line.reverse();
    Ok(line)
}
