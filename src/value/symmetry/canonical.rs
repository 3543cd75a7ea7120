//! The least image of a value under a group.

use itertools::Itertools;

use super::board::pushed;
use super::kind_mask::{any_part, descend};
use super::transform::check_one_side;
use super::{Group, KindMask, Transform};
use crate::base::{Outcome, StopToken};
use crate::value::{Collate, Set, Value, inward};

impl Group {
    /// The least image; with translations, the least of those pushed against file 1 and rank 1.
    pub fn canonical(&self, value: &Value, token: &StopToken) -> Outcome<Value> {
        self.check_maps(value)?;
        let mut least: Option<Value> = None;
        self.each_image(value, token, &mut |mut image| {
            if !self.blocks().is_empty() {
                image = Renaming::least(&image, self.blocks(), token)?;
            }
            least = least.take().into_iter().chain([image]).min();
            Ok(())
        })?;
        Ok(least.unwrap_or_else(|| value.clone()))
    }

    /// The images under the core and the translations, among which only the blocks are left to permute.
    pub(super) fn each_image(
        &self,
        value: &Value,
        token: &StopToken,
        visit: &mut dyn FnMut(Value) -> Outcome<()>,
    ) -> Outcome<()> {
        for element in self.core(token)? {
            token.check()?;
            let image = element.image(value)?;
            match self.translates() {
                true => pushed(&image, token)?.into_iter().try_for_each(&mut *visit)?,
                false => visit(image)?,
            }
        }
        Ok(())
    }

    /// Whether it moves a number that is one of these values, or within one.
    pub fn moves_numbers_of(&self, values: &Set) -> bool {
        let moved = |part: &Value| part.as_number().is_some() && self.moves_singly(part);
        let mut listed = self.core_generators().iter().flat_map(Transform::listed);
        match values.as_range() {
            Some(_) => {
                self.blocks().iter().any(|block| !block.intersection(values).is_empty())
                    || listed.any(|(value, _)| values.contains(value))
            }
            None => any_part(values.listed(), &moved).unwrap_or(true),
        }
    }

    fn moves_singly(&self, value: &Value) -> bool {
        self.blocks().iter().any(|block| block.contains(value))
            || self.core_generators().iter().any(|each| each.look_up(value).is_some())
    }

    /// Refuses a value with a map whose keys and values both hold numbers that the group moves.
    pub fn check_maps(&self, value: &Value) -> Outcome<()> {
        if !self.moves().meets(KindMask::NUMBERS) {
            return Ok(());
        }
        let moved = |number: &Value| self.moves_singly(number);
        descend(value, &mut |part| {
            part.as_map().map_or(Ok(()), |map| check_one_side(map, &moved))?;
            Ok(true)
        })
    }
}

/// With fewer members than this to choose among, trying every order is quicker than bounding.
const WORTH_BOUNDING: usize = 4;

/// The search for the least image under every permutation of some blocks.
///
/// The least image uses only the least names of each block, so just the members that occur in
/// the value are renamed, each in turn to the least name still free.
pub(super) struct Renaming<'a> {
    value: &'a Value,
    blocks: &'a [Set],
    /// For each block, its members that have been named, in the order of their new names.
    named: Vec<Vec<Value>>,
    /// The members that were named by choice, in order.
    choices: Vec<Value>,
    least: Option<Least>,
}

struct Least {
    image: Value,
    choices: Vec<Value>,
    /// In the form that `Renaming::bound` gives.
    bound: Option<Value>,
}

impl Renaming<'_> {
    pub fn least(value: &Value, blocks: &[Set], token: &StopToken) -> Outcome<Value> {
        let named = vec![Vec::new(); blocks.len()];
        let mut renaming = Renaming { value, blocks, named, choices: Vec::new(), least: None };
        renaming.name_in_order(value)?;
        let mut interchangeable = renaming.interchangeable(token)?;
        renaming.try_orders(&mut interchangeable, token)?;
        Ok(renaming.least.map_or_else(|| value.clone(), |least| least.image))
    }

    fn block_of(&self, value: &Value) -> Option<usize> {
        self.blocks.iter().position(|block| block.contains(value))
    }

    fn is_unnamed(&self, value: &Value) -> bool {
        self.block_of(value)
            .is_some_and(|block| !self.named[block].iter().any(|named| named.equals(value)))
    }

    /// While members come in a fixed order, the first must take the least name. False once they don't.
    fn name_in_order(&mut self, value: &Value) -> Outcome<bool> {
        if let Some(block) = self.block_of(value) {
            if self.is_unnamed(value) {
                self.named[block].push(value.clone());
            }
            return Ok(true);
        }
        let is_member = |part: &Value| self.block_of(part).is_some();
        let ordered: &[Value] = match value {
            Value::Tuple(items) | Value::List(items) => items,
            Value::Map(map) if !any_part(map.keys().items()?, &is_member)? => map.values(),
            _ => return Ok(!any_part(std::slice::from_ref(value), &|part| self.is_unnamed(part))?),
        };
        for item in ordered {
            if !inward(|| self.name_in_order(item))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The unnamed members with their blocks, in classes within which a swap changes nothing.
    fn interchangeable(&self, token: &StopToken) -> Outcome<Vec<(usize, Vec<Value>)>> {
        let mut unnamed = Vec::new();
        descend(self.value, &mut |part| {
            let block = self.block_of(part);
            unnamed.extend(block.filter(|_| self.is_unnamed(part)).map(|at| (at, part.clone())));
            Ok(block.is_none())
        })?;
        let mut classes: Vec<(usize, Vec<Value>)> = Vec::new();
        'members: for (block, member) in
            unnamed.into_iter().sorted().dedup_by(|a, b| a.1.equals(&b.1))
        {
            for (_, class) in classes.iter_mut().filter(|class| class.0 == block) {
                token.check()?;
                let swap = [(member.clone(), class[0].clone()), (class[0].clone(), member.clone())];
                if Transform::from_pairs(swap).image(self.value)?.equals(self.value) {
                    class.push(member);
                    continue 'members;
                }
            }
            classes.push((block, vec![member]));
        }
        Ok(classes)
    }

    /// What no image can be less than, however the other members are named: each takes the least name that it might.
    /// Sets and maps become bags, which are ordered alike and keep what has become equal.
    fn bound(&self, value: &Value) -> Option<Value> {
        if let Some(block) = self.block_of(value) {
            let named = &self.named[block];
            let place = named.iter().position(|member| member.equals(value)).unwrap_or(named.len());
            return self.blocks[block].iter().nth(place).filter(Value::is_plain);
        }
        let each = |items: &[Value]| -> Option<Vec<Value>> {
            inward(|| items.iter().map(|item| self.bound(item)).collect())
        };
        Some(match value {
            _ if value.is_plain() => value.clone(),
            Value::Tuple(items) => Value::tuple(each(items)?),
            Value::List(items) => Value::list(each(items)?),
            Value::Bag(items) => Value::bag(each(items)?),
            Value::Set(set) => Value::bag(self.told_apart(each(set.items().ok()?)?)?),
            Value::Map(map) => {
                let entries = each(map.keys().items().ok()?)?.into_iter().zip(each(map.values())?);
                Value::bag(entries.map(|entry| Value::tuple(<[Value; 2]>::from(entry))))
            }
            _ => return None,
        })
    }

    /// The unnamed members of one set can't share a name, so they take the free ones in turn.
    fn told_apart(&self, mut bounds: Vec<Value>) -> Option<Vec<Value>> {
        for (block, named) in self.blocks.iter().zip(&self.named) {
            let mut free = block.iter().skip(named.len()).peekable();
            let first = free.peek().cloned();
            for bound in bounds.iter_mut().filter(|bound| Some(&**bound).equals(&first.as_ref())) {
                *bound = free.next()?;
            }
        }
        Some(bounds)
    }

    /// Gives how many of the choices at hand may still lead to something new.
    fn try_orders(
        &mut self,
        interchangeable: &mut [(usize, Vec<Value>)],
        token: &StopToken,
    ) -> Outcome<usize> {
        token.check()?;
        let Some(&(block, _)) = interchangeable.iter().find(|(_, members)| !members.is_empty())
        else {
            return self.compare();
        };
        let is_bounded =
            interchangeable.iter().filter(|class| !class.1.is_empty()).count() >= WORTH_BOUNDING;
        let mut candidates = Vec::new();
        for (class, (_, members)) in
            interchangeable.iter().enumerate().filter(|(_, class)| class.0 == block)
        {
            let Some(member) = members.last() else { continue };
            self.named[block].push(member.clone());
            candidates.push((is_bounded.then(|| self.bound(self.value)).flatten(), class));
            self.named[block].pop();
        }
        let depth = self.choices.len();
        for (bound, class) in candidates.into_iter().sorted() {
            let least = self.least.as_ref().and_then(|least| least.bound.as_ref());
            if bound.as_ref().zip(least).is_some_and(|(bound, least)| bound.collate(least).is_gt())
            {
                break;
            }
            self.choices.extend(interchangeable[class].1.pop());
            self.named[block].push(self.choices[depth].clone());
            let kept = inward(|| self.try_orders(interchangeable, token))?;
            self.named[block].pop();
            interchangeable[class].1.extend(self.choices.pop());
            if kept < depth {
                return Ok(kept);
            }
        }
        Ok(depth)
    }

    /// Takes the image of a whole naming. If it is the least again, the value has a symmetry, and all that
    /// follows the choice where the two namings part has been seen.
    fn compare(&mut self) -> Outcome<usize> {
        let names = self.named.iter().zip(self.blocks);
        let pairs = names.flat_map(|(named, block)| named.iter().cloned().zip(block.iter()));
        let image = Transform::from_pairs(pairs).image(self.value)?;
        match &self.least {
            Some(least) if least.image.equals(&image) => {
                let pairs = least.choices.iter().zip(&self.choices);
                return Ok(pairs.take_while(|(a, b)| a.equals(b)).count());
            }
            Some(least) if least.image < image => {}
            _ => {
                let is_bounded = self.choices.len() >= WORTH_BOUNDING;
                let bound = is_bounded.then(|| self.bound(self.value)).flatten();
                self.least = Some(Least { image, choices: self.choices.clone(), bound });
            }
        }
        Ok(self.choices.len())
    }
}
