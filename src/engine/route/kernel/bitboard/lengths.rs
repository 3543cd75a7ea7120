//! The lengths that a path may have, as far as the rules about its length alone can tell.

use crate::engine::route::model::{Formula, Interval, Reading, RouteModel};
use crate::search::{NO_FLOOR, Score};

/// More moves than any path on a bitboard has.
const TOO_MANY: u8 = u8::MAX;

#[derive(Clone)]
pub struct Lengths {
    /// The most that a path of each length can score.
    scores: [Score; 256],
    floor: Score,
    /// From each length, the moves to the next one that reaches the floor.
    needs: [u8; 256],
    longest: u32,
}

pub fn reads_only_length(formula: &Formula) -> bool {
    !formula.reads(|reading| reading != Reading::Length)
}

impl Lengths {
    pub fn new(model: &RouteModel) -> Lengths {
        let mut scores = [Score::MIN; 256];
        for (length, score) in
            scores.iter_mut().enumerate().take(model.longest + 1).skip(model.shortest)
        {
            let most = |formula: &Formula| {
                formula
                    .interval(&|reading| model.extent(reading, Interval::exactly(length as i64)))
                    .high
            };
            if model
                .conditions
                .iter()
                .filter(|condition| reads_only_length(condition))
                .all(|condition| most(condition) > 0)
            {
                *score = model.objective.as_ref().map_or(0, most);
            }
        }
        let mut lengths = Lengths { scores, floor: NO_FLOOR, needs: [TOO_MANY; 256], longest: 0 };
        lengths.move_floor(NO_FLOOR);
        lengths
    }

    #[inline(always)]
    pub fn aim_at(&mut self, floor: Score) {
        if floor != self.floor {
            self.move_floor(floor);
        }
    }

    #[cold]
    fn move_floor(&mut self, floor: Score) {
        self.floor = floor;
        self.longest = self.scores.iter().rposition(|&score| score >= floor).unwrap_or(0) as u32;
        for length in (0..255).rev() {
            self.needs[length] = if self.scores[length + 1] >= floor {
                1
            } else {
                self.needs[length + 1].saturating_add(1)
            };
        }
    }

    #[inline(always)]
    pub fn score(&self, length: u8) -> Score {
        self.scores[usize::from(length)]
    }

    #[inline(always)]
    pub fn need(&self, length: u8) -> u32 {
        self.needs[usize::from(length)].into()
    }

    /// The greatest length that reaches the floor.
    #[inline(always)]
    pub fn longest(&self) -> u32 {
        self.longest
    }

    pub fn best_up_to(&self, length: u32) -> Score {
        self.scores.iter().take(length as usize + 1).copied().fold(NO_FLOOR, Score::max)
    }
}
