//! Options to take or leave, under rules that each reach only a short way. Routes, tilings and placements all come to this.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub type OptionId = u32;
pub type ItemId = u32;
/// The items that an option uses. The nodes among them come in twos: each two are joined by a link.
pub type Uses = SmallVec<[ItemId; 4]>;

/// Stands for no bound, far enough from the edge for arithmetic.
pub const UNBOUNDED: i64 = i64::MAX / 4;

/// If there are nodes, the links of a solution make exactly one cycle.
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    pub items: Vec<Item>,
    /// The first so many items are the places that are swept in turn. Every option uses one.
    pub places: usize,
    /// `None` for one that is banned.
    pub options: Vec<Option<Uses>>,
    /// Options that can't go together.
    pub conflicts: Vec<(OptionId, OptionId)>,
    pub counters: Vec<Counter>,
    /// Maximised, if a best solution is sought.
    pub score: Weights,
    /// Orders of the places that are worth trying.
    pub orders: Vec<Vec<ItemId>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// A node is used twice or not at all; any other item, once at most.
    pub is_node: bool,
    pub is_required: bool,
    pub variety: Variety,
}

/// How much the state of an item adds to that of the others, for the estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variety {
    Full,
    Slight,
    /// Just the same options use another.
    Nothing,
}

/// A number earned by options, and by two options together.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    pub singles: Vec<(OptionId, i64)>,
    pub pairs: Vec<(OptionId, OptionId, i64)>,
}

/// A number that the frontier carries, and that must end between `low` and `high`.
#[derive(Clone, Debug)]
pub struct Counter {
    pub weights: Weights,
    pub low: i64,
    pub high: i64,
    /// Values above this are read as this. It is no less than `low`, and unbounded unless `high` is.
    pub enough: i64,
    /// Whether the solutions are sorted by its last value.
    pub is_reported: bool,
}

impl Item {
    pub fn capacity(self) -> usize {
        1 + usize::from(self.is_node)
    }
}

impl Weights {
    pub fn of(singles: impl IntoIterator<Item = (OptionId, i64)>) -> Weights {
        let singles = singles.into_iter().filter(|&(_, weight)| weight != 0).collect();
        Weights { singles, pairs: Vec::new() }
    }

    pub fn negated(mut self) -> Weights {
        self.singles.iter_mut().for_each(|single| single.1 = -single.1);
        self.pairs.iter_mut().for_each(|pair| pair.2 = -pair.2);
        self
    }

    pub fn all(&self) -> impl Iterator<Item = i64> {
        self.singles.iter().map(|single| single.1).chain(self.pairs.iter().map(|pair| pair.2))
    }

    /// No sum of some of the weights is further from zero.
    pub fn magnitude(&self) -> i64 {
        self.all().fold(0, |sum, weight| sum.saturating_add(weight.saturating_abs()))
    }

    fn renamed(&self, names: &[Option<OptionId>]) -> Weights {
        let name = |option: OptionId| names[option as usize];
        let singles = self.singles.iter().filter_map(|&(a, weight)| Some((name(a)?, weight)));
        let mut weights = Weights::of(singles);
        for &(a, b, weight) in &self.pairs {
            match name(a).zip(name(b)) {
                Some((a, b)) if a == b => weights.singles.push((a, weight)),
                Some((a, b)) => weights.pairs.push((a, b, weight)),
                None => {}
            }
        }
        weights
    }
}

impl Counter {
    pub fn between(weights: Weights, low: i64, high: i64) -> Counter {
        match (low > -UNBOUNDED, high < UNBOUNDED) {
            (false, true) => Counter::between(weights.negated(), -high, UNBOUNDED),
            (_, false) => Counter { weights, low, high, enough: low, is_reported: false },
            _ => Counter { weights, low, high, enough: UNBOUNDED, is_reported: false },
        }
    }

    pub fn reported(weights: Weights, enough: i64) -> Counter {
        Counter { weights, low: -UNBOUNDED, high: UNBOUNDED, enough, is_reported: true }
    }
}

impl Decisions {
    pub fn add_item(&mut self, users: Vec<OptionId>, kind: Item) {
        let item = self.items.len() as ItemId;
        self.items.push(kind);
        for option in users {
            self.options[option as usize].iter_mut().for_each(|uses| uses.push(item));
        }
    }

    pub fn uses(&self, option: OptionId) -> &[ItemId] {
        self.options[option as usize].as_deref().unwrap_or_default()
    }

    pub fn places_of(&self, option: OptionId) -> impl Iterator<Item = ItemId> + Clone {
        self.uses(option).iter().copied().filter(|&item| (item as usize) < self.places)
    }

    /// For each item, the options that use it, ascending and once for each use.
    pub fn users(&self) -> Vec<Vec<OptionId>> {
        let mut users = vec![Vec::new(); self.items.len()];
        for option in self.option_ids() {
            self.uses(option).iter().for_each(|&item| users[item as usize].push(option));
        }
        users
    }

    pub fn option_ids(&self) -> std::ops::Range<OptionId> {
        0..self.options.len() as OptionId
    }

    pub fn has_nodes(&self) -> bool {
        self.items.iter().any(|item| item.is_node)
    }

    /// Makes one option of those with the same label, and drops what can never be taken. Also gives the members of each.
    pub fn merged(&self, labels: &[u32]) -> (Decisions, Vec<Vec<OptionId>>) {
        let label = |option: OptionId| labels[option as usize];
        let mut is_banned = vec![false; labels.len()];
        for &(a, _) in self.conflicts.iter().filter(|&&(a, b)| label(a) == label(b)) {
            is_banned[a as usize] = true;
        }
        let (mut options, mut all_members) = (Vec::new(), Vec::new());
        let mut names = vec![None; labels.len()];
        for (_, members) in &self.option_ids().sorted_by_key(|&a| label(a)).chunk_by(|&a| label(a))
        {
            let members = members.collect_vec();
            let uses: Uses = members.iter().flat_map(|&a| self.uses(a)).copied().collect();
            let fits =
                |(times, &item): (usize, &ItemId)| times <= self.items[item as usize].capacity();
            let is_free =
                |&a: &OptionId| self.options[a as usize].is_some() && !is_banned[a as usize];
            if members.iter().all(is_free) && uses.iter().sorted().dedup_with_count().all(fits) {
                members.iter().for_each(|&a| names[a as usize] = Some(options.len() as OptionId));
                options.push(Some(uses));
                all_members.push(members);
            }
        }
        let conflicts = self.conflicts.iter().filter_map(|&(a, b)| {
            names[a as usize].zip(names[b as usize]).map(|(a, b)| (a.min(b), a.max(b)))
        });
        let counter = |old: &Counter| Counter { weights: old.weights.renamed(&names), ..*old };
        let mut merged = Decisions {
            items: self.items.clone(),
            places: self.places,
            options,
            conflicts: conflicts.sorted().dedup().collect(),
            counters: self.counters.iter().map(counter).collect(),
            score: self.score.renamed(&names),
            orders: self.orders.clone(),
        };
        let mut seen = FxHashSet::default();
        for (users, item) in merged.users().into_iter().zip(&mut merged.items) {
            if !seen.insert(users) {
                item.variety = Variety::Nothing;
            }
        }
        (merged, all_members)
    }
}
