//! Forms that stand for very many plain constraints, and stay compact.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Literal, Var};

/// A literal in four bytes: a large board has millions of conflicts.
type Packed = u32;
type Prefix = SmallVec<[Packed; 2]>;

/// Sets of literals that can't all be true. Each set ascends, and is filed under all but its last literal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nogoods(Vec<(Prefix, Vec<Packed>)>);

/// Nogoods in the making.
#[derive(Default)]
pub struct NogoodList(FxHashMap<Prefix, Vec<Packed>>);

/// Which tiles may go together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExactCover {
    pub items: Vec<Item>,
    /// The first so many items are the cells of the region, in an order that keeps the frontier short.
    pub cells: usize,
}

/// Between `low` and `high` of these ascending decisions are 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    pub options: Vec<Var>,
    pub low: usize,
    pub high: usize,
}

fn pack(literal: Literal) -> Packed {
    (literal.var as Packed) << 1 | Packed::from(literal.value)
}

fn unpack(packed: &Packed) -> Literal {
    Literal { var: (packed >> 1) as Var, value: packed & 1 == 1 }
}

impl NogoodList {
    /// Adds the prefix with each of the others in turn. No literal is constant.
    pub fn add(&mut self, prefix: &[Literal], others: impl IntoIterator<Item = Literal>) {
        let prefix: Prefix = prefix.iter().copied().map(pack).sorted_unstable().dedup().collect();
        let mut later = Vec::new();
        for other in others.into_iter().map(pack) {
            if prefix.last() < Some(&other) {
                later.push(other);
                continue;
            }
            let mut whole: SmallVec<[Packed; 4]> = prefix[..].into();
            if let Err(place) = whole.binary_search(&other) {
                whole.insert(place, other);
            }
            let last = whole.pop();
            self.0.entry(whole[..].into()).or_default().extend(last);
        }
        if !later.is_empty() {
            self.0.entry(prefix).or_default().extend(later);
        }
    }

    /// The literals that are nogoods by themselves, and all the other nogoods, if there are any.
    pub fn finish(mut self) -> (Vec<Literal>, Option<Nogoods>) {
        let units = self.0.remove(&[][..]).unwrap_or_default().iter().map(unpack).collect();
        let mut rows = self.0.into_iter().collect_vec();
        for (_, lasts) in &mut rows {
            lasts.sort_unstable();
            lasts.dedup();
            lasts.shrink_to_fit();
        }
        rows.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        (units, (!rows.is_empty()).then_some(Nogoods(rows)))
    }
}

impl Nogoods {
    /// Each prefix, with the literals that complete it.
    pub fn rows(&self) -> impl Iterator<Item = (Vec<Literal>, impl Iterator<Item = Literal>)> {
        self.0
            .iter()
            .map(|(prefix, lasts)| (prefix.iter().map(unpack).collect(), lasts.iter().map(unpack)))
    }

    /// Each nogood as the clause that forbids it.
    pub fn clauses(&self) -> impl Iterator<Item = Vec<Literal>> {
        self.rows().flat_map(|(prefix, lasts)| {
            lasts.map(move |last| prefix.iter().chain([&last]).map(|&literal| !literal).collect())
        })
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|(_, lasts)| lasts.len()).sum()
    }

    pub fn vars(&self) -> Vec<Var> {
        let most = self.0.iter().filter_map(|(_, lasts)| lasts.last()).max();
        let mut seen =
            fixedbitset::FixedBitSet::with_capacity(most.map_or(0, |it| unpack(it).var + 1));
        for (prefix, lasts) in &self.0 {
            seen.extend(prefix.iter().chain(lasts).map(|packed| unpack(packed).var));
        }
        seen.ones().collect()
    }
}
