//! What `up to` takes as one: a direct product of groups, each acting on some parts of a solution.

use itertools::Itertools;

use super::canonical::Renaming;
use super::{Group, Transform};
use crate::base::{Outcome, StopToken};
use crate::value::{Number, Set, Value, inward};

/// Any two factors move different parts, or different kinds of thing, so they commute.
#[derive(Clone, Debug)]
pub struct Equivalence {
    pub factors: Vec<Factor>,
}

#[derive(Clone, Debug)]
pub struct Factor {
    pub group: Group,
    /// For each part of a solution.
    pub reach: Vec<Reach>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    /// All but the numbers in the keys of maps.
    Values,
    Whole,
}

impl Equivalence {
    /// The group, if it simply acts on the whole solution.
    pub fn plain(&self) -> Option<&Group> {
        let only = self.factors.iter().exactly_one().ok()?;
        only.reach.iter().all(|&reach| reach == Reach::Whole).then_some(&only.group)
    }

    pub fn order(&self, token: &StopToken) -> Outcome<Number> {
        let orders: Vec<Number> =
            self.factors.iter().map(|it| it.group.size(token)).try_collect()?;
        Number::product(&mut orders.into_iter(), token)
    }

    /// A value that two solutions share just when they are one. `whole` is the tuple of their parts, or the only part.
    pub fn class_of(&self, whole: &Value, token: &StopToken) -> Outcome<Value> {
        if let Some(group) = self.plain() {
            return group.canonical(whole, token);
        }
        let is_one_part = self.factors.iter().all(|factor| factor.reach.len() == 1);
        let parts = if is_one_part { std::slice::from_ref(whole) } else { whole.items()? };
        let prepared = parts.iter().enumerate().map(|(place, part)| {
            let spares_keys = self.factors.iter().any(|it| it.reach[place] == Reach::Values);
            if spares_keys { with_keys_named(part, false) } else { Ok(part.clone()) }
        });
        let mut images: Vec<Vec<Value>> = vec![prepared.try_collect()?];
        let mut blocks = Vec::new();
        for factor in &self.factors {
            let naming = factor.name_blocks(&mut blocks);
            images = images
                .iter()
                .map(|parts| factor.images(parts, &naming, token))
                .flatten_ok()
                .try_collect()?;
        }
        let least =
            images.into_iter().map(|parts| Renaming::least(&Value::tuple(parts), &blocks, token));
        least.process_results(|least| least.min().unwrap_or_else(|| whole.clone()))
    }
}

impl Factor {
    /// Gives the members of its blocks names that no other factor has, so that all can be permuted at once.
    fn name_blocks(&self, named: &mut Vec<Set>) -> Transform {
        let mut pairs = Vec::new();
        for block in self.group.blocks() {
            let names = (0..block.len()).map(|place| format!("\0{}.{place:08}", named.len()));
            let names = Set::from_sorted(names.map(Value::from).collect());
            pairs.extend(block.iter().zip(names.iter()));
            named.push(names);
        }
        Transform::from_pairs(pairs)
    }

    fn images(
        &self,
        parts: &[Value],
        naming: &Transform,
        token: &StopToken,
    ) -> Outcome<Vec<Vec<Value>>> {
        let places = self.reach.iter().positions(|&reach| reach != Reach::Nothing).collect_vec();
        let reached = Value::tuple(places.iter().map(|&place| parts[place].clone()));
        self.group.check_maps(&reached)?;
        let mut images = Vec::new();
        self.group.each_image(&reached, token, &mut |image| {
            let mut parts = parts.to_vec();
            for (&place, part) in places.iter().zip(image.items()?) {
                parts[place] = naming.image(part)?;
            }
            images.push(parts);
            Ok(())
        })?;
        Ok(images)
    }
}

/// The value with each number in a map's key turned into a name that no group moves.
fn with_keys_named(value: &Value, is_in_key: bool) -> Outcome<Value> {
    let each = |items: &[Value], is_in_key| -> Outcome<Vec<Value>> {
        inward(|| items.iter().map(|item| with_keys_named(item, is_in_key)).collect())
    };
    Ok(match value {
        Value::Number(number) if is_in_key => format!("\0#{number}").into(),
        Value::Tuple(items) => Value::tuple(each(items, is_in_key)?),
        Value::List(items) => Value::list(each(items, is_in_key)?),
        Value::Bag(items) => Value::bag(each(items, is_in_key)?),
        Value::Set(set) if !set.is_empty() => Value::set(each(set.items()?, is_in_key)?),
        Value::Map(map) => {
            let keys = each(map.keys().items()?, true)?;
            Value::Map(keys.into_iter().zip(each(map.values(), is_in_key)?).collect())
        }
        _ => value.clone(),
    })
}
