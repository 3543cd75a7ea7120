//! A log of the elements that a game's rules have read, which `game::reads` has them keep.

use std::cell::RefCell;

use crate::base::Outcome;
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::Value;

thread_local! {
    /// A stack, since a rule of one game may ask for the winner of another.
    static NOTED: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
}

pub(super) const ENTRIES: &[Definition] = &[
    define(Builtin::LogRead, &["(v: T) -> T"]).run(|call| note(call, &call.arguments[..1])),
    define(Builtin::LogReads, &["(v: T) -> T"]).run(|call| note(call, call.arguments[0].items()?)),
];

fn note(call: &Call, elements: &[Value]) -> Outcome<Value> {
    NOTED.with_borrow_mut(|noted| noted.extend_from_slice(elements));
    Ok(call.arguments[0].clone())
}

/// The elements that traced rules read on this thread, from its making on.
pub struct Notes {
    base: usize,
}

impl Notes {
    pub fn new() -> Notes {
        Notes { base: NOTED.with_borrow(Vec::len) }
    }

    /// Hands over those read since the last time.
    pub fn take(&self, mut each: impl FnMut(&Value)) {
        NOTED.with_borrow_mut(|noted| noted.drain(self.base..).for_each(|element| each(&element)));
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        self.take(|_| ());
    }
}
