//! What a value is built from, as far as a transform cares.

use std::borrow::Cow;
use std::ops::{BitAnd, BitOr};

use itertools::Itertools;

use crate::base::fault::Outcome;
use crate::value::{Value, inward, network};

/// A set of the kinds of thing that a transform can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Holdings(u8);

impl Holdings {
    pub const NOTHING: Holdings = Holdings(0);
    pub const CELLS: Holdings = Holdings(1);
    pub const VERTICES: Holdings = Holdings(2);
    pub const STRINGS: Holdings = Holdings(4);
    pub const NUMBERS: Holdings = Holdings(8);
    /// Routes and lists, which can be reversed.
    pub const SEQUENCES: Holdings = Holdings(16);
    /// Anything else: a graph's nodes may be tuples or sets.
    pub const OTHERS: Holdings = Holdings(32);
    /// What an empty collection might have held.
    pub const ANYTHING: Holdings = Holdings(63);

    /// The kind of the value itself, whatever is in it.
    pub fn kind_of(value: &Value) -> Holdings {
        match value {
            Value::Cell(..) => Holdings::CELLS,
            Value::Vertex(_) => Holdings::VERTICES,
            Value::Text(_) => Holdings::STRINGS,
            Value::Number(_) => Holdings::NUMBERS,
            _ => Holdings::OTHERS,
        }
    }

    /// Every kind that the value is or holds; for a domain, that its values do.
    pub fn of(value: &Value) -> Holdings {
        let own = match value {
            Value::Domain(domain) => return domain.holdings(),
            Value::Set(set) if set.as_range().is_some() => {
                return Holdings::NUMBERS | Holdings::OTHERS;
            }
            Value::List(_) | Value::Route(_) => Holdings::SEQUENCES | Holdings::OTHERS,
            Value::Polygon(_) => Holdings::CELLS | Holdings::OTHERS,
            _ => Holdings::kind_of(value),
        };
        if value.items().is_ok_and(<[Value]>::is_empty) {
            return Holdings::ANYTHING;
        }
        let of_all = |parts: &[Value]| parts.iter().map(Holdings::of).fold(own, BitOr::bitor);
        parts(value).map_or(own, |parts| inward(|| of_all(&parts)))
    }

    pub fn meets(self, other: Holdings) -> bool {
        self.0 & other.0 != 0
    }

    pub fn words(self) -> String {
        let names = ["cells", "vertices", "strings", "numbers", "routes or lists", "such nodes"];
        names.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|x| x.1).join(" or ")
    }
}

impl BitOr for Holdings {
    type Output = Holdings;

    fn bitor(self, other: Holdings) -> Holdings {
        Holdings(self.0 | other.0)
    }
}

impl BitAnd for Holdings {
    type Output = Holdings;

    fn bitand(self, other: Holdings) -> Holdings {
        Holdings(self.0 & other.0)
    }
}

impl FromIterator<Holdings> for Holdings {
    fn from_iter<I: IntoIterator<Item = Holdings>>(kinds: I) -> Holdings {
        kinds.into_iter().fold(Holdings::NOTHING, BitOr::bitor)
    }
}

/// The values directly inside this one that a transform acts on.
pub(super) fn parts(value: &Value) -> Outcome<Cow<'_, [Value]>> {
    Ok(match value {
        Value::Tuple(_) | Value::List(_) | Value::Bag(_) | Value::Set(_) => value.items()?.into(),
        Value::Map(map) => [map.keys().items()?, map.values()].concat().into(),
        Value::Part(part) => vec![part.before.clone().into(), part.after.clone().into()].into(),
        Value::Graph(_) | Value::Edge(_) | Value::Move(_) | Value::Route(_) => {
            network::nodes_of(value).into()
        }
        _ => Cow::Borrowed(&[]),
    })
}

/// Shows `enter` the value and then, unless it says false, everything inside it.
pub(super) fn descend(
    value: &Value,
    enter: &mut dyn FnMut(&Value) -> Outcome<bool>,
) -> Outcome<()> {
    if enter(value)? {
        inward(|| parts(value)?.iter().try_for_each(|part| descend(part, enter)))?;
    }
    Ok(())
}

/// Whether one of the values, or anything inside one, passes the test.
pub(super) fn any_part(values: &[Value], test: &dyn Fn(&Value) -> bool) -> Outcome<bool> {
    for value in values {
        if test(value) || inward(|| any_part(&parts(value)?, test))? {
            return Ok(true);
        }
    }
    Ok(false)
}
