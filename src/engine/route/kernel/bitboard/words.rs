//! Sets of nodes in one machine word, and the arithmetic that works on all their members at once.

use num_traits::{PrimInt, WrappingSub};

pub trait Word: PrimInt + WrappingSub + Default + Send + Sync + 'static {
    const BITS: usize = 8 * size_of::<Self>();

    #[inline(always)]
    fn bit(place: usize) -> Self {
        Self::one() << (place % Self::BITS)
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        !(self & other).is_zero()
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.wrapping_sub(&Self::one())
    }

    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }

    /// Every place, or none.
    fn all_if(condition: bool) -> Self {
        if condition { !Self::zero() } else { Self::zero() }
    }

    fn of(places: impl IntoIterator<Item = usize>) -> Self {
        places.into_iter().fold(Self::zero(), |set, place| set | Self::bit(place))
    }
}

impl Word for u64 {}
impl Word for u128 {}

#[derive(Clone, Copy)]
pub struct Members<W>(W);

impl<W: Word> Iterator for Members<W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0.is_zero() {
            return None;
        }
        let first = self.0.trailing_zeros() as usize;
        self.0 = self.0.without_first();
        Some(first)
    }
}

/// A count for each place, with one word for each binary digit.
#[derive(Clone, Copy, Default)]
pub struct Counts<W>([W; 4]);

impl<W: Word> Counts<W> {
    pub const MOST: usize = 15;

    pub fn raise(&mut self, mut carry: W) {
        for digit in &mut self.0 {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }

    #[inline(always)]
    pub fn lower(&mut self, mut borrow: W) {
        for digit in &mut self.0 {
            (*digit, borrow) = (*digit ^ borrow, !*digit & borrow);
        }
    }

    #[inline(always)]
    pub fn two_or_more(&self) -> W {
        self.0[1] | self.0[2] | self.0[3]
    }
}

pub const LANES: usize = 8;

/// Hops, filed by how far they shift a node's place: each lane holds the origins of one shift.
pub type Lanes<W> = [W; LANES];
pub type Shifts = [u32; LANES];

/// Where those hops lead from those nodes.
#[inline(always)]
pub fn spread<W: Word>(nodes: W, hops: &[Lanes<W>], shifts: &[Shifts]) -> W {
    let mut near = W::zero();
    for (block, lanes) in hops.iter().enumerate() {
        let shifts = &shifts[block];
        for lane in 0..LANES {
            near = near | (nodes & lanes[lane]).rotate_left(shifts[lane]);
        }
    }
    near
}

/// Where they lead from two or more of those nodes.
#[inline(always)]
pub fn spread_twice<W: Word>(nodes: W, hops: &[Lanes<W>], shifts: &[Shifts]) -> W {
    let (mut once, mut twice) = (W::zero(), W::zero());
    for (block, lanes) in hops.iter().enumerate() {
        let shifts = &shifts[block];
        for lane in 0..LANES {
            let near = (nodes & lanes[lane]).rotate_left(shifts[lane]);
            (once, twice) = (once | near, twice | once & near);
        }
    }
    twice
}
