//! What a move does to the strands. Their open ends are numbered in the order of their bits.

use super::pairings::{MOST_ENDS, MOST_NIBBLES, Mates, Register, nibble, rank};
use super::step::Step;

/// Marks an end that the move makes, in place of an old end's number. Its mate's number is added.
const NEW: u8 = 128;

/// What one move does to every pairing of a shape.
pub struct Splice<'a> {
    register: &'a Register,
    before: usize,
    after: usize,
    /// Old ends that the move joins.
    joins: [[u8; 2]; MOST_ENDS / 2],
    join_count: usize,
    /// For each end after the move, the old one that it continues.
    sources: Mates,
    /// The converse.
    targets: Mates,
    /// The nibbles of the ends that the move makes, and a mask of the others.
    made: u64,
    continued: u64,
    changes_nothing: bool,
}

impl<'a> Splice<'a> {
    pub fn new(register: &'a Register) -> Splice<'a> {
        let (joins, sources, targets) = ([[0; 2]; MOST_ENDS / 2], [0; MOST_ENDS], [0; MOST_ENDS]);
        let (before, after, join_count, made, continued) = Default::default();
        Splice {
            register,
            before,
            after,
            joins,
            join_count,
            sources,
            targets,
            made,
            continued,
            changes_nothing: true,
        }
    }

    /// Becomes the move that takes these options where these ends are open. False if that can never be part of one cycle.
    #[inline(always)]
    pub fn prepare(&mut self, step: &Step, before: u64, taken: u64) -> bool {
        self.changes_nothing = true;
        if taken == 0 || step.ends[0] == 0 {
            return true;
        }
        // For each node that the move leaves open: the old end, or the other node, that its new links lead to.
        let (mut leads, mut open, mut touched, mut cycles) = ([0; 64], before, 0_u64, 0);
        self.join_count = 0;
        for take in step.taken(taken) {
            for &link in &take.links {
                let beyond = |bit: u8| match (open >> bit & 1, touched >> bit & 1) {
                    (0, _) => NEW | bit,
                    (_, 0) => rank(before, bit),
                    _ => leads[bit as usize % 64],
                };
                let far = [beyond(link[0]), beyond(link[1])];
                let bits = 1 << link[0] | 1 << link[1];
                (open, touched) = (open ^ bits, touched | bits);
                cycles += usize::from(far[0] == NEW | link[1]);
                if (far[0] | far[1]) & NEW == 0 {
                    self.joins[self.join_count] = far;
                    self.join_count += 1;
                }
                for (one, other) in [(far[0], far[1]), (far[1], far[0])] {
                    if one & NEW != 0 {
                        leads[one as usize % 64] = other;
                    }
                }
            }
        }
        (self.before, self.after) = (before.count_ones() as usize, open.count_ones() as usize);
        (self.made, self.continued) = (0, 0);
        self.changes_nothing = self.before == self.after;
        let mut rest = open;
        for end in 0..self.after {
            let bit = rest.trailing_zeros() as u8;
            rest &= rest - 1;
            let mut source =
                if touched >> bit & 1 == 0 { rank(before, bit) } else { leads[bit as usize % 64] };
            if source & NEW == 0 {
                self.targets[source as usize % MOST_ENDS] = end as u8;
                self.continued |= 15 << (4 * end % 64);
            } else {
                source = NEW | rank(open, source ^ NEW);
                self.made |= u64::from(source & 15) << (4 * end % 64);
            }
            self.sources[end % MOST_ENDS] = source;
            self.changes_nothing &= source == end as u8;
        }
        cycles == 0 || (cycles == 1 && before == 0 && open == 0)
    }

    /// `None` if the move closes a cycle while another strand is open.
    #[inline(always)]
    pub fn apply(&self, mut pairing: u64) -> Option<u64> {
        if self.changes_nothing {
            return Some(pairing);
        } else if self.before.max(self.after) > MOST_NIBBLES {
            return self.apply_widely(pairing);
        }
        for (index, join) in self.joins[..self.join_count].iter().enumerate() {
            let (a, b) = (u64::from(join[0]), u64::from(join[1]));
            let (past_a, past_b) = (nibble(pairing, a), nibble(pairing, b));
            if past_a == b {
                return self.may_close(index).then_some(0);
            }
            pairing ^= (a ^ past_b) << (4 * past_a) | (b ^ past_a) << (4 * past_b);
        }
        let mut next = 0;
        for &source in self.sources[..self.after].iter().rev() {
            next =
                next << 4 | u64::from(self.targets[nibble(pairing, source.into()) as usize] & 15);
        }
        Some(next & self.continued | self.made)
    }

    fn may_close(&self, join: usize) -> bool {
        self.after == 0 && join + 1 == self.join_count
    }

    fn apply_widely(&self, pairing: u64) -> Option<u64> {
        let mut mates = self.register.unpack(pairing, self.before);
        for (index, &[a, b]) in self.joins[..self.join_count].iter().enumerate() {
            let (past_a, past_b) = (mates[a as usize], mates[b as usize]);
            if past_a == b {
                return self.may_close(index).then_some(0);
            }
            (mates[past_a as usize], mates[past_b as usize]) = (past_b, past_a);
        }
        let mate = |source: u8| match source & NEW {
            0 => self.targets[mates[source as usize] as usize],
            _ => source ^ NEW,
        };
        let mut next = [0; MOST_ENDS];
        next.iter_mut()
            .zip(&self.sources[..self.after])
            .for_each(|(end, &source)| *end = mate(source));
        Some(self.register.pack(&next, self.after))
    }
}
