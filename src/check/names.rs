//! The names that statements have declared, and which of them are in sight.

use rustc_hash::FxHashMap;

use crate::base::Span;

/// A value, a function and a game may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Value,
    Function,
    Game,
}

const SPACES: [Space; 3] = [Space::Value, Space::Function, Space::Game];

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its place among the program's globals, functions or games.
    pub slot: usize,
    pub span: Span,
    /// The value of `Names::clock` from which it is in sight.
    since: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// For each space and name, its declarations in the open blocks, the innermost last.
    spaces: [FxHashMap<String, Vec<Entry>>; 3],
    clock: usize,
}

impl Names {
    /// Counts the declarations made so far.
    pub fn clock(&self) -> usize {
        self.clock
    }

    pub fn push(&mut self, space: Space, name: &str, slot: usize, span: Span) {
        self.clock += 1;
        let entry = Entry { slot, span, since: self.clock };
        self.spaces[space as usize].entry(name.to_owned()).or_default().push(entry);
    }

    pub fn pop(&mut self, space: Space, name: &str) {
        self.spaces[space as usize].get_mut(name).and_then(Vec::pop);
    }

    pub fn get(&self, space: Space, name: &str) -> Option<Entry> {
        self.get_at(space, name, self.clock)
    }

    /// What the name meant when the clock stood at that value.
    pub fn get_at(&self, space: Space, name: &str, clock: usize) -> Option<Entry> {
        let entries = self.spaces[space as usize].get(name)?;
        entries.iter().rev().find(|entry| entry.since <= clock).copied()
    }

    pub fn within(&self, space: Space) -> impl Iterator<Item = (&str, Entry)> {
        let names = self.spaces[space as usize].iter();
        names.filter_map(|(name, entries)| Some((name.as_str(), *entries.last()?)))
    }

    pub fn all(&self) -> impl Iterator<Item = (Space, &str, Entry)> {
        let of = |space| self.within(space).map(move |(name, entry)| (space, name, entry));
        SPACES.into_iter().flat_map(of)
    }
}
