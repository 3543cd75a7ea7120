//! What a value is built from, as far as a transform cares.

use std::borrow::Cow;

use itertools::Itertools;

use crate::base::Outcome;
use crate::value::{Value, graphs, inward};

bitflags::bitflags! {
    /// A set of the kinds of thing that a transform can move.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct KindMask: u8 {
        const NOTHING = 0;
        const CELLS = 1;
        const VERTICES = 2;
        const STRINGS = 4;
        const NUMBERS = 8;
        /// Routes and lists, which can be reversed.
        const SEQUENCES = 16;
        /// Anything else: a graph's nodes may be tuples or sets.
        const OTHERS = 32;
        /// What an empty collection might have held.
        const ANYTHING = 63;
    }
}

impl KindMask {
    /// The kind of the value itself, whatever is in it.
    pub fn kind_of(value: &Value) -> KindMask {
        match value {
            Value::Cell(..) => KindMask::CELLS,
            Value::Vertex(_) => KindMask::VERTICES,
            Value::Text(_) => KindMask::STRINGS,
            Value::Number(_) => KindMask::NUMBERS,
            _ => KindMask::OTHERS,
        }
    }

    /// Every kind that the value is or holds; for a domain, that its values do.
    pub fn of(value: &Value) -> KindMask {
        let own = match value {
            Value::Domain(domain) => return domain.kind_mask(),
            Value::Set(set) if set.as_range().is_some() => {
                return KindMask::NUMBERS | KindMask::OTHERS;
            }
            Value::List(_) | Value::Route(_) => KindMask::SEQUENCES | KindMask::OTHERS,
            Value::Polygon(_) => KindMask::CELLS | KindMask::OTHERS,
            _ => KindMask::kind_of(value),
        };
        if value.items().is_ok_and(<[Value]>::is_empty) {
            return KindMask::ANYTHING;
        }
        let of_all = |parts: &[Value]| parts.iter().map(KindMask::of).fold(own, KindMask::union);
        parts(value).map_or(own, |parts| inward(|| of_all(&parts)))
    }

    pub fn meets(self, other: KindMask) -> bool {
        self.intersects(other)
    }

    pub fn words(self) -> String {
        let names = ["cells", "vertices", "strings", "numbers", "routes or lists", "such nodes"];
        let held = (0..names.len()).filter(|bit| self.bits() >> bit & 1 == 1);
        held.map(|bit| names[bit]).join(" or ")
    }
}

/// The values directly inside this one that a transform acts on.
pub(super) fn parts(value: &Value) -> Outcome<Cow<'_, [Value]>> {
    Ok(match value {
        Value::Tuple(_) | Value::List(_) | Value::Bag(_) | Value::Set(_) => value.items()?.into(),
        Value::Map(map) => [map.keys().items()?, map.values()].concat().into(),
        Value::Part(part) => vec![part.before.clone().into(), part.after.clone().into()].into(),
        Value::Graph(_) | Value::Edge(_) | Value::Move(_) | Value::Route(_) => {
            graphs::nodes_of(value).into()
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
