//! What a rule says of the options, once everything else in it is worked out.

use itertools::Itertools;

use crate::engine::cover::model::{Cover, OptionId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula {
    /// Whether this option is chosen.
    Is(OptionId, bool),
    /// A cover and its gaps. It allows some counts, but not all.
    Count(Cover, Vec<usize>),
    /// The weights of the chosen options add up to this or more.
    Sum(Vec<(OptionId, i64)>, i64),
    /// The parts, and for each number of them whether just so many may be true.
    Tally(Vec<Formula>, Vec<bool>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

use Formula::{All, Any, Count, Is, Sum, Tally};

impl Formula {
    pub const TRUE: Formula = All(Vec::new());
    pub const FALSE: Formula = Any(Vec::new());

    pub fn constant(truth: bool) -> Formula {
        if truth { Formula::TRUE } else { Formula::FALSE }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            All(parts) | Any(parts) if parts.is_empty() => Some(matches!(self, All(_))),
            _ => None,
        }
    }

    /// Whether it bounds how many options are chosen, or how many such bounds hold.
    pub fn is_about_counts(&self) -> bool {
        match self {
            Count(..) | Tally(..) => true,
            Any(parts) => parts.iter().all(|part| matches!(part, Count(..))),
            _ => false,
        }
    }

    /// The number chosen of these members, which ascend, passes the test.
    pub fn count(members: Vec<OptionId>, allows: impl Fn(usize) -> bool) -> Formula {
        let Some(low) = (0..=members.len()).find(|&count| allows(count)) else {
            return Formula::FALSE;
        };
        let high = (low..=members.len()).rfind(|&count| allows(count)).unwrap_or(low);
        let gaps = (low..high).filter(|&count| !allows(count)).collect_vec();
        match members[..] {
            _ if low == 0 && high == members.len() && gaps.is_empty() => Formula::TRUE,
            [only] => Is(only, low == 1),
            _ => Count(Cover { members, low, high }, gaps),
        }
    }

    pub fn some_of(members: Vec<OptionId>) -> Formula {
        Formula::count(members, |count| count > 0)
    }

    /// The number of the parts that are true passes the test.
    pub fn tally(parts: Vec<Formula>, allows: impl Fn(usize) -> bool) -> Formula {
        let chosen =
            |part: &Formula| if let Is(option, true) = part { Some(*option) } else { None };
        let members = parts.iter().map_while(chosen).sorted_unstable().dedup().collect_vec();
        if members.len() == parts.len() {
            return Formula::count(members, allows);
        }
        let allowed = (0..=parts.len()).map(allows).collect_vec();
        let (whole, wanted) = match allowed[0] {
            first if allowed.iter().all_equal() => return Formula::constant(first),
            first if allowed[1..].iter().all_equal() => (Formula::any(parts), !first),
            first if allowed[..parts.len()].iter().all_equal() => (Formula::all(parts), !first),
            _ => return Tally(parts, allowed),
        };
        whole.is(wanted)
    }

    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                All(inner) => kept.extend(inner),
                Any(inner) if inner.is_empty() => return Formula::FALSE,
                _ => kept.push(part),
            }
        }
        Formula::joined(kept, All)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut kept = Vec::new();
        for part in parts {
            let part = match (&part, kept.last()) {
                (Count(one, gaps), Some(Count(other, other_gaps)))
                    if one.members == other.members =>
                {
                    let allows = |count| one.allows(count, gaps) || other.allows(count, other_gaps);
                    let either = Formula::count(one.members.clone(), allows);
                    kept.pop();
                    either
                }
                _ => part,
            };
            match part {
                Any(inner) => kept.extend(inner),
                All(inner) if inner.is_empty() => return Formula::TRUE,
                _ => kept.push(part),
            }
        }
        Formula::joined(kept, Any)
    }

    /// A rule may have millions of these, so none keeps spare room.
    fn joined(mut parts: Vec<Formula>, join: fn(Vec<Formula>) -> Formula) -> Formula {
        if parts.len() == 1 {
            return parts.swap_remove(0);
        }
        parts.shrink_to_fit();
        join(parts)
    }

    /// The formula, or its negation.
    pub fn is(self, wanted: bool) -> Formula {
        match self {
            _ if wanted => self,
            Is(option, chosen) => Is(option, !chosen),
            Count(Cover { members, low, high }, gaps) => {
                let bounds = Cover { members: Vec::new(), low, high };
                Formula::count(members, |count| !bounds.allows(count, &gaps))
            }
            Sum(weights, low) => Sum(
                weights.into_iter().map(|(option, weight)| (option, -weight)).collect(),
                1 - low,
            ),
            Tally(parts, allowed) => {
                Tally(parts, allowed.into_iter().map(|allowed| !allowed).collect())
            }
            All(parts) => Formula::any(parts.into_iter().map(|part| part.is(false))),
            Any(parts) => Formula::all(parts.into_iter().map(|part| part.is(false))),
        }
    }
}

/// A constant, and a weight for each formula that is true.
#[derive(Default)]
pub struct Total {
    pub constant: i64,
    pub terms: Vec<(i64, Formula)>,
}

impl Total {
    /// No total's parts add up to more, so that the search's fractions of them fit a word.
    const LARGEST: u64 = 1 << 44;

    pub fn of(parts: impl IntoIterator<Item = Formula>) -> Total {
        let mut total = Total::default();
        for part in parts {
            match part.truth() {
                Some(truth) => total.constant += i64::from(truth),
                None => total.terms.push((1, part)),
            }
        }
        total
    }

    /// Adds so many times the other total, where the condition holds. `None` on overflow.
    pub fn add(&mut self, times: i64, other: Total, condition: &Formula) -> Option<()> {
        for (weight, part) in [(other.constant, Formula::TRUE)].into_iter().chain(other.terms) {
            let weight = weight.checked_mul(times)?;
            let part = if condition.truth() == Some(true) {
                part
            } else {
                Formula::all([condition.clone(), part])
            };
            match part.truth() {
                Some(true) => self.constant = self.constant.checked_add(weight)?,
                None if weight != 0 => self.terms.push((weight, part)),
                _ => {}
            }
        }
        Some(())
    }

    /// The same total, with one term for each option that is a term by itself. `None` if it is too large.
    pub fn gathered(self) -> Option<Total> {
        let mut magnitudes = self.terms.iter().map(|(weight, _)| weight.unsigned_abs());
        magnitudes
            .try_fold(self.constant.unsigned_abs(), u64::checked_add)
            .filter(|&sum| sum <= Total::LARGEST)?;
        let (mut total, mut weights) =
            (Total { constant: self.constant, terms: Vec::new() }, Vec::new());
        for (weight, part) in self.terms {
            match part {
                Is(option, true) => weights.push((option, weight)),
                Is(option, false) => {
                    total.constant += weight;
                    weights.push((option, -weight));
                }
                _ => total.terms.push((weight, part)),
            }
        }
        weights.sort_unstable();
        for run in weights.chunk_by(|one, other| one.0 == other.0) {
            let weight = run.iter().map(|(_, weight)| weight).sum();
            total.terms.extend((weight != 0).then_some((weight, Is(run[0].0, true))));
        }
        Some(total)
    }

    /// The options and their weights, if each term is that an option is chosen.
    pub fn weights(&self) -> Option<Vec<(OptionId, i64)>> {
        let weight = |(weight, part): &(i64, Formula)| {
            if let Is(option, true) = part { Some((*option, *weight)) } else { None }
        };
        self.terms.iter().map(weight).collect()
    }

    /// If the terms have one weight: the total for each number of them that is true.
    pub fn steps(&self) -> Option<Vec<i64>> {
        let weight = self.terms.first().map_or(0, |(weight, _)| *weight);
        let is_even = self.terms.iter().all(|(other, _)| *other == weight);
        is_even.then(|| {
            (0..=self.terms.len() as i64).map(|count| self.constant + count * weight).collect()
        })
    }

    pub fn parts(self) -> Vec<Formula> {
        self.terms.into_iter().map(|(_, part)| part).collect()
    }
}
