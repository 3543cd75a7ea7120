//! How many more moves a path on a bitboard can make.

use super::words::{Word, spread, spread_twice};
use super::{Bitboard, Frame};
use crate::engine::route::kernel::colour_bound::ColourBound;

impl<W: Word> Bitboard<W> {
    #[inline(always)]
    pub(super) fn colour_bound(&self, frame: &Frame<W>, nodes: W) -> ColourBound {
        let same = self.board.same_colour[usize::from(frame.at)];
        ColourBound { same: (nodes & same).count_ones(), other: (nodes & !same).count_ones() }
    }

    /// The free nodes that the path could go through. The frame's degrees must still count its last stop.
    #[inline(always)]
    pub(super) fn passages(&self, frame: &Frame<W>) -> W {
        frame.free & (frame.degrees.two_or_more() | self.board.crowded)
    }

    #[inline(always)]
    pub(super) fn live_passages(&self, frame: &Frame<W>, passages: W) -> W {
        if !self.board.is_two_way {
            return passages;
        }
        let left = frame.free | self.home | W::bit(frame.at.into());
        passages & spread_twice(left, self.live_at(frame.length), &self.board.shifts)
    }

    /// If the path can stop only on `free`, and go through only `passages`.
    #[inline(always)]
    pub(super) fn sharp_bound(&self, frame: &Frame<W>, free: W, passages: W) -> u32 {
        let (board, landings) = (&*self.board, free | self.home);
        let mut most = self.colour_bound(frame, landings).landings(board.alternates);
        if let Some(tolls) = &board.tolls {
            let spare = !frame.blocking | self.home;
            let left = |[a, b]: [W; 2]| (a & spare).count_ones().min((b & spare).count_ones());
            let [same, other] = tolls[usize::from(frame.at)];
            let (same, other) = (left(same), left(other));
            most = most.min(ColourBound { same, other }.landings(true));
        }
        if !self.is_bound {
            return most.min(self.colour_bound(frame, passages).passages(board.alternates));
        }
        let (ends, demanded) = (self.ends & landings, board.demanded & frame.free);
        let passages = self.before_the_end(passages, ends);
        let dead_ends = demanded & !passages;
        let is_late = u32::from(frame.length) + u32::from(self.distances[usize::from(frame.at)])
            > self.lengths.longest();
        if is_late || dead_ends.meets(!ends) || !dead_ends.without_first().is_zero() {
            return 0;
        }
        most = most.min(self.colour_bound(frame, passages).passages(board.alternates));
        self.colour_bound(frame, if dead_ends.is_zero() { ends } else { dead_ends })
            .endings(board.alternates, most)
    }

    /// The only end that is left can't be gone through.
    #[inline(always)]
    fn before_the_end(&self, passages: W, ends: W) -> W {
        if ends.without_first().is_zero() { passages & !ends } else { passages }
    }

    /// Bounds the path by the nodes that it can reach, and gives those. It may stop short, once `need` moves look possible.
    #[inline(always)]
    pub(super) fn flood(&self, frame: &Frame<W>, passages: W, most: u32, need: u32) -> (u32, W) {
        let (live, landings) = (self.live_at(frame.length), frame.free | self.home);
        let (ends, demanded) = (self.ends & landings, self.board.demanded & frame.free);
        let passages = self.before_the_end(passages, ends);
        let mut inner = W::bit(frame.at.into());
        loop {
            let near = spread(inner, live, &self.board.shifts);
            let grown = inner | near & passages;
            if grown == inner {
                return (
                    self.sharp_bound(frame, frame.free & near, passages & near)
                        * u32::from(near.meets(ends)),
                    frame.free & near,
                );
            }
            if grown.count_ones() >= need
                && near.meets(ends)
                && !demanded.meets(!near)
                && self.side.is_none()
            {
                return (most, frame.free);
            }
            inner = grown;
        }
    }

    pub(super) fn measure_distances(&mut self, free: W) {
        self.distances.fill(u8::MAX);
        let (mut layer, mut seen) = (self.ends, self.ends);
        for distance in 0..=W::BITS as u8 {
            layer.members().for_each(|place| self.distances[place] = distance);
            layer = (layer & (free | self.home))
                .members()
                .fold(W::zero(), |near, place| near | self.board.entries[place])
                & !seen;
            seen = seen | layer;
        }
    }
}
