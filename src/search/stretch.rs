//! A search between two of its runs: the stretches of its tree that are done, and the subtrees that are not.

use serde::{Deserialize, Serialize};

use super::walker::Walker;
use super::{Choice, Tree};
use crate::base::{Stop, StopToken};

/// Each shard gets about this many subtrees, so that their uneven sizes average out.
const SUBTREES_A_SHARD: usize = 1024;
const MOST_SUBTREES: usize = 1 << 19;
const MOST_LEVELS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stretch<T> {
    Done(T),
    Open(Subtree),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subtree {
    pub path: Vec<Choice>,
    /// Whether only the solution at its root is meant, and nothing below.
    pub is_root_alone: bool,
    /// Its estimated part of the whole search.
    pub share: f64,
    /// The number of the shard's subtree that it lies in, among those of all shards.
    pub origin: u64,
}

/// One of the parts that a search is cut into, for as many processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[display("{index}/{count}")]
pub struct Shard {
    /// From 0.
    pub index: u64,
    /// How many there are.
    pub count: u64,
}

/// The whole tree.
impl Default for Subtree {
    fn default() -> Subtree {
        Subtree { path: Vec::new(), is_root_alone: false, share: 1.0, origin: 0 }
    }
}

impl<T> Stretch<T> {
    pub fn whole() -> Vec<Stretch<T>> {
        vec![Stretch::Open(Subtree::default())]
    }

    pub fn try_map<U>(&self, convert: impl FnOnce(&T) -> Option<U>) -> Option<Stretch<U>> {
        match self {
            Stretch::Done(result) => convert(result).map(Stretch::Done),
            Stretch::Open(subtree) => Some(Stretch::Open(subtree.clone())),
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Stretch<U> {
        match self {
            Stretch::Done(result) => Stretch::Done(convert(result)),
            Stretch::Open(subtree) => Stretch::Open(subtree),
        }
    }

    pub fn done(self) -> Option<T> {
        if let Stretch::Done(result) = self { Some(result) } else { None }
    }
}

impl Shard {
    /// Deals the numbers round, each round from another start, so that no period of the tree favours a shard.
    pub fn owns(self, number: u64) -> bool {
        let start = (number / self.count).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
        (u128::from(number) + u128::from(start)) % u128::from(self.count) == u128::from(self.index)
    }

    /// Its subtrees of this tree, in order.
    pub fn stretches<T>(self, tree: &dyn Tree, token: &StopToken) -> Result<Vec<Stretch<T>>, Stop> {
        let wanted =
            usize::try_from(self.count).unwrap_or(usize::MAX).saturating_mul(SUBTREES_A_SHARD);
        let all = frontier(&mut *tree.walker(), wanted.min(MOST_SUBTREES), token)?;
        let own: Vec<_> = (0..).zip(all).filter(|(origin, _)| self.owns(*origin)).collect();
        let share = 1.0 / own.len() as f64;
        let subtree = |(origin, (path, is_root_alone))| {
            Stretch::Open(Subtree { path, is_root_alone, share, origin })
        };
        Ok(own.into_iter().map(subtree).collect())
    }
}

/// Cuts the tree, a level at a time, into about that many parts.
fn frontier(
    walker: &mut dyn Walker,
    wanted: usize,
    token: &StopToken,
) -> Result<Vec<(Vec<Choice>, bool)>, Stop> {
    let mut parts = vec![(Vec::new(), false)];
    for _ in 0..MOST_LEVELS {
        let open = parts.iter().filter(|(_, is_alone)| !is_alone).count();
        if open == 0 || open >= wanted || parts.len() >= MOST_SUBTREES {
            break;
        }
        let mut finer = Vec::new();
        for (path, is_alone) in parts {
            token.check()?;
            if is_alone || finer.len() >= 2 * MOST_SUBTREES {
                finer.push((path, is_alone));
            } else {
                walker.go_to(&path, false, super::NO_FLOOR);
                finer.extend(walker.give_up_node());
            }
        }
        parts = finer;
    }
    Ok(parts)
}
