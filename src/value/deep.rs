//! The parts of a value. Recursion can nest them to any depth, so each step into them may grow the stack.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use std::sync::Arc;

use super::Value;

/// Less than any recursion keeps in hand, so that a shallow value never needs a new stack.
const STACK_NEEDED: usize = 32 << 10;
const STACK_ADDED: usize = 1 << 20;

/// Compares, hashes and drops what it holds, however deep that is.
#[derive(Clone, Debug, derive_more::Deref)]
pub struct Deep<T: Default>(pub(super) T);

/// Of a tuple, a list or a bag.
pub type Items = Deep<Arc<[Value]>>;

/// Like `inward`, for a step that needs little stack.
#[inline]
pub(super) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_NEEDED, STACK_ADDED, step)
}

impl<T: Default> Drop for Deep<T> {
    #[inline]
    fn drop(&mut self) {
        if stacker::remaining_stack().is_some_and(|left| left < STACK_NEEDED) {
            drop_on_new_stack(&mut self.0);
        }
    }
}

#[cold]
fn drop_on_new_stack<T: Default>(parts: &mut T) {
    stacker::grow(STACK_ADDED, || *parts = T::default());
}

impl<T: Default + PartialEq> PartialEq for Deep<T> {
    fn eq(&self, other: &Deep<T>) -> bool {
        deeper(|| self.0 == other.0)
    }
}

impl<T: Default + Eq> Eq for Deep<T> {}

impl<T: Default + Ord> Ord for Deep<T> {
    fn cmp(&self, other: &Deep<T>) -> Ordering {
        deeper(|| self.0.cmp(&other.0))
    }
}

impl<T: Default + Ord> PartialOrd for Deep<T> {
    fn partial_cmp(&self, other: &Deep<T>) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Default + Hash> Hash for Deep<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        deeper(|| self.0.hash(state));
    }
}

impl From<Vec<Value>> for Items {
    fn from(items: Vec<Value>) -> Items {
        Deep(items.into())
    }
}

impl From<&[Value]> for Items {
    fn from(items: &[Value]) -> Items {
        Deep(items.into())
    }
}

impl FromIterator<Value> for Items {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Items {
        Deep(items.into_iter().collect())
    }
}
