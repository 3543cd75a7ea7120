//! The ways to split a node, and their decisions.

use smallvec::SmallVec;

use crate::engine::cover::model::OptionId;
use crate::search::Choice;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    /// No larger set is a solution.
    End,
    /// On the first member of this cover to be added.
    Member(u32),
    /// The same, or no member at all.
    MemberOrNone(u32),
    /// On the first of all the options to be added.
    Any,
    /// With this option, then without it.
    Either(OptionId),
    /// This option must be added.
    Only(OptionId),
    /// At the root: on the first orbit that the solution meets.
    Orbit,
}

/// A decision is one of these, then a cover in 28 bits, then an option in 32.
pub mod action {
    /// Adds the option.
    pub const TAKE: u64 = 0;
    /// Adds the option, and strikes out the cover's members before it.
    pub const TAKE_FIRST_MEMBER: u64 = 1;
    /// Adds the option, and strikes out all before it.
    pub const TAKE_FIRST: u64 = 2;
    /// The "option" numbers an orbit: adds its first, and strikes out the orbits before it.
    pub const TAKE_ORBIT: u64 = 3;
    /// Strikes out the option.
    pub const DROP: u64 = 4;
    /// Strikes out the cover's members.
    pub const DROP_MEMBERS: u64 = 5;
}

#[inline(always)]
pub fn decision(action: u64, cover: u32, option: OptionId) -> Choice {
    action << 60 | u64::from(cover) << 32 | u64::from(option)
}

#[inline(always)]
pub fn parts(choice: Choice) -> (u64, usize, OptionId) {
    (choice >> 60, (choice >> 32) as usize & ((1 << 28) - 1), choice as u32)
}

/// One action on each of some options, and perhaps one more decision.
pub struct Choices {
    pub action: Choice,
    pub options: SmallVec<[OptionId; 12]>,
    pub last: Option<Choice>,
    next: usize,
}

impl Choices {
    #[inline(always)]
    pub fn new() -> Choices {
        Choices { action: 0, options: SmallVec::new(), last: None, next: 0 }
    }
}

impl Iterator for Choices {
    type Item = Choice;

    #[inline(always)]
    fn next(&mut self) -> Option<Choice> {
        let Some(&option) = self.options.get(self.next) else { return self.last.take() };
        self.next += 1;
        Some(self.action | u64::from(option))
    }
}
