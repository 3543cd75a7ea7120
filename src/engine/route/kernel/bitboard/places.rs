//! The places to try next, in order.

use super::words::{Members, Word};
use crate::search::Choice;

const QUEUED: usize = 8;

/// Up to eight places, a byte each and plus one, and then the members of a set.
pub struct Places<W> {
    queue: u64,
    rest: Members<W>,
}

impl<W: Word> Iterator for Places<W> {
    type Item = Choice;

    #[inline(always)]
    fn next(&mut self) -> Option<Choice> {
        if self.queue == 0 {
            return self.rest.next().map(|place| place as Choice);
        }
        let place = (self.queue & 0xff) - 1;
        self.queue >>= 8;
        Some(place)
    }
}

impl<W: Word> Places<W> {
    #[inline(always)]
    pub fn ascending(places: W) -> Places<W> {
        Places { queue: 0, rest: places.members() }
    }

    /// Those of the least keys come first. A key must be under 2^24.
    #[inline(always)]
    pub fn by_key(mut places: W, key: impl Fn(usize) -> u32) -> Places<W> {
        let mut least = [u32::MAX; QUEUED];
        for place in places.members() {
            let mut carried = key(place) << 8 | place as u32;
            for slot in &mut least {
                (*slot, carried) = (carried.min(*slot), carried.max(*slot));
            }
        }
        let mut queue = 0;
        for (turn, &keyed) in least.iter().enumerate() {
            if keyed == u32::MAX {
                break;
            }
            queue |= u64::from(keyed as u8 + 1) << (8 * turn);
            places = places & !W::bit(usize::from(keyed as u8));
        }
        Places { queue, rest: places.members() }
    }
}
