//! What the side constraints makes of a route as it stands, and of all the ways to go on.

use super::{Drawing, Outlook, Rules, SideConstraints, Vetoes};
use crate::engine::route::model::{Checkpoint, Hit, Interval, Part, Reading, entry};
use crate::search::Score;

impl SideConstraints {
    /// The route's score, if it is a solution as it stands.
    pub fn finish(&mut self) -> Option<Score> {
        let (model, length, at) = (&*self.rules.model, self.hops.len(), self.at());
        let closing = self
            .hops
            .last()
            .zip(self.hops.first())
            .map(|(&last, &first)| (last, first))
            .filter(|_| model.is_closed());
        let is_done = self.unmet == 0
            && (model.shortest..=model.longest).contains(&length)
            && if model.is_closed() { at == self.start } else { model.ends[at as usize] }
            && !model.banned_couples.contains(&(self.start, at))
            && closing.is_none_or(|turn| !model.banned_turns.contains(&turn))
            && self.vetoes.as_ref().is_none_or(Vetoes::all_hold)
            && self.drawing.as_ref().is_none_or(|drawing| drawing.owed() == 0);
        if !is_done {
            return None;
        }
        for (place, sum) in model.sums.iter().enumerate() {
            let turn = closing.and_then(|turn| sum.turns.get(&turn)).unwrap_or(&0);
            self.sums[place] = Interval::exactly(self.earned(place) + entry(&sum.end, at) + turn);
        }
        self.verdict(Interval::exactly(0))
    }

    /// A score that no longer route from this one passes. `None` if none of them is a solution.
    pub fn promise(&mut self, outlook: Outlook) -> Option<Score> {
        let (model, length) = (&*self.rules.model, self.hops.len());
        let (at, last) = (self.at(), self.hops.last().copied());
        let owed = self.drawing.as_ref().map_or(0, Drawing::owed);
        let by_turns = last.and_then(|hop| self.rules.most_after_hops.get(hop as usize));
        let most_moves = by_turns.map_or(outlook.most_moves, |&most| most.min(outlook.most_moves));
        let mut more = Interval {
            low: model.shortest.saturating_sub(length).max(owed).max(1) as i64,
            high: model.longest.saturating_sub(length).min(most_moves) as i64,
        };
        if more.low > more.high || self.bars(self.start) {
            return None;
        }
        more.low = more.low.max(self.costs.ahead(Reading::Length, at, last)?.unwrap_or(0));
        if more.low > more.high {
            return None;
        }
        for (place, earnings) in self.rules.earnings.iter().enumerate() {
            let cost = self.costs.ahead(Reading::Sum(place), at, last)?;
            let reach = outlook.reach.map(|items| {
                items.iter().map(|&item| {
                    (item, self.counts(item)[0] == 0 && model.quota(item).demands_stop())
                })
            });
            let mut ahead = earnings.ahead(length, more, self.earned_once[place], reach);
            ahead.low = cost.map_or(ahead.low, |cost| ahead.low.max(cost));
            self.sums[place] = ahead.plus(Interval::exactly(self.earned(place)));
        }
        self.verdict(more)
    }

    /// Judges the formulas on the routes with so many more moves, once `sums` is set for them.
    fn verdict(&self, more: Interval) -> Option<Score> {
        let Rules { conditions, objective, .. } = &*self.rules;
        let read = |reading| self.read(reading, more);
        let is_possible = conditions.iter().all(|condition| condition.interval(&read).high > 0);
        is_possible
            .then(|| objective.as_ref().map_or(0, |objective| objective.interval(&read).high))
    }

    fn read_checkpoint(&self, checkpoint: &Checkpoint, most_moves: i64) -> Interval {
        let model = &self.rules.model;
        if checkpoint.parts.iter().any(|part| part.fewest_moves(model) as i64 > most_moves) {
            return Interval::exactly(checkpoint.missing);
        }
        let place = checkpoint.parts.iter().try_fold(0, |row, &part| {
            let index = match part {
                Part::Stop(place) => (place <= self.hops.len()).then(|| self.after(place))?,
                Part::Move(place) => *self.hops.get(place)?,
            };
            Some(row * part.range(model) + index as usize)
        });
        place.map_or(checkpoint.extent, |place| Interval::exactly(checkpoint.values[place]))
    }

    #[inline]
    fn read(&self, reading: Reading, more: Interval) -> Interval {
        let (model, length) = (&self.rules.model, self.hops.len());
        let lengths = more.plus(Interval::exactly(length as i64));
        match reading {
            Reading::Length => lengths,
            Reading::Sum(sum) => self.sums.get(sum).copied().unwrap_or_else(|| {
                let total = sum - self.sums.len();
                self.numbering.total(total, self.at(), length as i64 + 1, lengths.high + 1)
            }),
            Reading::Checkpoint(checkpoint) => {
                self.read_checkpoint(&model.checkpoints[checkpoint], lengths.high)
            }
            Reading::Number(node) => match self.numbering.numbers[node as usize] {
                0 if more.high > 0 => {
                    let soonest = length as i64 + 1 + self.numbering.moves_between(self.at(), node);
                    Interval {
                        low: if model.quota(node).demands_stop() { soonest } else { 0 },
                        high: lengths.high + 1,
                    }
                }
                number => Interval::exactly(number.into()),
            },
            Reading::Hits(item, hit) => {
                let low = i64::from(self.counts(item)[hit as usize]);
                let high = match hit {
                    Hit::Stop if model.is_path() => (low + more.high).min(1),
                    Hit::Stop => low + more.high,
                    Hit::Pass => low + more.high * self.rules.longest_pass,
                };
                Interval { low, high }
            }
        }
    }
}
