//! Decisions that reach beyond one edge's nodes: ties, conflicts, and strands among optional nodes.

use super::Strands;
use crate::engine::circuit::model::{Edge, Node};

impl Strands {
    /// As `decide`, for many edges, which need not be open.
    pub fn impose(&mut self, decisions: Vec<(Edge, bool)>) -> bool {
        let mark = self.mark();
        decisions.into_iter().all(|(edge, is_taken)| self.insist(edge, is_taken))
            && self.tighten()
            && (!self.has_links || self.follow_up(mark))
    }

    /// False if the edge was decided the other way.
    fn insist(&mut self, edge: Edge, is_taken: bool) -> bool {
        if !self.is_open(edge) {
            return self.held(self.place(2 * edge).tail).contains(&(2 * edge)) == is_taken;
        }
        if is_taken {
            self.take(edge)
        } else {
            self.drop(edge)
        }
        true
    }

    /// Where nodes are optional a strand may close, but only if it is the only one. That is judged once
    /// all else has followed, so that the outcome does not depend on the order.
    pub(super) fn follow_up(&mut self, mut mark: usize) -> bool {
        while self.follow_links(mark) {
            mark = self.mark();
            if self.has_optional && self.ends.iter().map(|word| word.count_ones()).sum::<u32>() > 2
            {
                for word in 0..self.ends.len() {
                    let mut bits = self.ends[word];
                    while bits != 0 {
                        let end = 64 * word as Node + bits.trailing_zeros();
                        self.keep_apart(end, self.joints[end as usize].mate);
                        bits &= bits - 1;
                    }
                }
            }
            if mark == self.mark() {
                return self.is_whole || mark < self.places.len();
            }
            if !self.tighten() {
                break;
            }
        }
        false
    }

    /// Applies the ties and conflicts of every edge decided since the mark.
    fn follow_links(&mut self, mut mark: usize) -> bool {
        while let Some(&entry) = self.trail.get(mark) {
            let (edge, is_taken) = (entry as usize / 2, entry & 1 == 0);
            let rivals = self.circuit.conflicts.get(edge).filter(|_| is_taken).map_or(0, Vec::len);
            if !(self
                .circuit
                .ties
                .get(edge)
                .copied()
                .is_none_or(|next| self.insist(next, is_taken))
                && (0..rivals).all(|rival| self.insist(self.circuit.conflicts[edge][rival], false)))
            {
                self.tight.clear();
                return false;
            }
            mark += 1;
            if mark == self.mark() && !self.tighten() {
                return false;
            }
        }
        true
    }
}
