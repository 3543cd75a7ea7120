//! Groups of transforms, listed only when they must be.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::joining::{about_origin, closed_blocks, wrapped_alike};
use super::{Isometry, KindMask, Transform};
use crate::base::limits::ELEMENTS;
use crate::base::{Diagnostic, Fault, Outcome, StopToken, refuse};
use crate::value::collation::{self, refine_collation};
use crate::value::{Collate, Collated, Flow, GO_ON, Number, Set, Value, Visit};

const MOST_STANDARDISED: usize = 40_320;

/// An element is one of the core, followed by any permutation of each block, or by any translation.
///
/// `collate` compares how two groups were made; `same_as` compares their elements.
#[derive(Clone, Debug)]
pub struct Group(Arc<Structure>);

#[derive(Clone, Debug)]
struct Structure {
    /// Those of the core. With `translates`, they all keep the origin in place.
    generators: Vec<Transform>,
    /// Disjoint sets of two or more, which the core carries onto one another.
    blocks: Vec<Set>,
    translates: bool,
    moves: KindMask,
    core_size: Option<BigUint>,
    core: OnceLock<Vec<Transform>>,
}

impl Group {
    /// The group that these generate. Its size, if given, need not be found by listing it.
    pub fn generated(generators: Vec<Transform>, size: Option<BigUint>) -> Group {
        Group::assemble(generators, Vec::new(), false, size)
    }

    pub fn permutations(set: Set) -> Group {
        let moves = [set.first(), set.last()].iter().flatten().map(KindMask::kind_of).collect();
        let blocks = if set.len() > 1 { vec![set] } else { Vec::new() };
        Group::assemble(Vec::new(), blocks, false, None).acting_on(moves)
    }

    pub fn translations() -> Group {
        Group::assemble(Vec::new(), Vec::new(), true, None).acting_on(KindMask::CELLS)
    }

    pub fn reversal() -> Group {
        Group::generated(vec![Transform::reversal()], Some(2u8.into()))
    }

    /// A group, or the one that a transform generates.
    pub fn of(value: &Value) -> Outcome<Group> {
        match value {
            Value::Group(group) => Ok(group.clone()),
            Value::Transform(transform) => Ok(Group::generated(vec![transform.clone()], None)),
            Value::Set(_) | Value::Graph(_) => {
                let hint = "write `symmetries(…)`, `rotations(…)` or `permutations(…)` of it";
                Err(value.is_not("a group or a transform").hint(hint).into())
            }
            _ => Err(value.is_not("a group or a transform").into()),
        }
    }

    /// The group that all of these generate.
    pub fn join(groups: &[Group], token: &StopToken) -> Outcome<Group> {
        if let [only] = groups {
            return Ok(only.clone());
        }
        let moves: KindMask = groups.iter().map(Group::moves).collect();
        let translates = groups.iter().any(Group::translates);
        let blocks = groups.iter().flat_map(Group::blocks).cloned().collect_vec();
        let generators = groups.iter().flat_map(|group| &group.0.generators).cloned().collect_vec();
        let generators = if translates {
            about_origin(generators, &blocks)?
        } else {
            wrapped_alike(generators)?
        };
        let blocks = closed_blocks(blocks, &generators, token)?;
        let apart = groups.iter().tuple_combinations().all(|(a, b)| !a.moves().meets(b.moves()));
        let sizes = groups.iter().map(|group| group.0.core_size.clone());
        let size = sizes.product::<Option<BigUint>>().filter(|_| apart);
        Ok(Group::assemble(generators, blocks, translates, size).acting_on(moves))
    }

    fn assemble(
        mut generators: Vec<Transform>,
        blocks: Vec<Set>,
        translates: bool,
        size: Option<BigUint>,
    ) -> Group {
        generators.retain(|generator| !generator.is_identity());
        collation::sort_distinct(&mut generators);
        let moves = generators.iter().map(Transform::moves).collect();
        let core_size = if generators.is_empty() { Some(1u8.into()) } else { size };
        let core = OnceLock::new();
        Group(Arc::new(Structure { generators, blocks, translates, moves, core_size, core }))
    }

    /// Says what the group is about, even if it happens to move nothing.
    pub fn acting_on(mut self, kinds: KindMask) -> Group {
        Arc::make_mut(&mut self.0).moves = self.0.moves | kinds;
        self
    }

    pub fn moves(&self) -> KindMask {
        self.0.moves
    }

    /// Refuses a group of a type that is not held. `holder` begins a clause: "the unknowns hold".
    pub fn check_held(&self, held: KindMask, holder: &str) -> Outcome<()> {
        if self.moves() == KindMask::NOTHING || self.moves().meets(held) {
            return Ok(());
        }
        let hint = "leave it out, or give a group of the things that are held";
        refuse(format!("this acts on {}, but {holder} none", self.moves().words()), hint)
    }

    /// Whether it holds every translation, and so is infinite.
    pub fn translates(&self) -> bool {
        self.0.translates
    }

    /// The sets of which it holds every permutation.
    pub fn blocks(&self) -> &[Set] {
        &self.0.blocks
    }

    /// With the blocks' permutations and any translations, these generate it.
    pub fn core_generators(&self) -> &[Transform] {
        &self.0.generators
    }

    /// A few transforms that generate it. Of the translations, those of the plane are given.
    pub fn generators(&self) -> Outcome<Vec<Transform>> {
        let mut generators = self.0.generators.clone();
        for block in self.blocks() {
            let items = block.items()?;
            for cycle in [&items[..2], items] {
                generators
                    .push(Transform::from_pairs(cycle.iter().cloned().circular_tuple_windows()));
            }
        }
        if self.translates() {
            generators.extend([[1, 0, 0], [0, 1, 0]].map(|step| Isometry::shift(step).into()));
        }
        Ok(generators.into_iter().unique_by(|each| Collated(each.clone())).collect())
    }

    /// The elements of the core, in ascending order from the identity.
    pub fn core(&self, token: &StopToken) -> Outcome<&[Transform]> {
        self.core_within(ELEMENTS, token)?.ok_or_else(too_many)
    }

    fn core_within(&self, cap: usize, token: &StopToken) -> Outcome<Option<&[Transform]>> {
        if self.0.core.get().is_none()
            && self.0.core_size.as_ref().is_none_or(|size| *size <= cap.into())
            && let Some(elements) = closure(&self.0.generators, cap, token)?
        {
            self.0.core.get_or_init(|| elements);
        }
        Ok(self.0.core.get().map(Vec::as_slice).filter(|elements| elements.len() <= cap))
    }

    /// One element of the core for each class that the blocks' permutations don't join.
    fn leaders(&self, token: &StopToken) -> Outcome<Vec<Transform>> {
        let core = self.core(token)?.iter();
        core.map(|element| self.leader(element))
            .process_results(|all| all.unique_by(|each| Collated(each.clone())).collect())
    }

    /// The one transform in this one's class that keeps each block in order.
    fn leader(&self, transform: &Transform) -> Outcome<Transform> {
        let mut sorting = Vec::new();
        for block in self.blocks() {
            let images: Vec<Value> =
                block.iter().map(|item| transform.relabel(&item)).try_collect()?;
            sorting.extend(images.iter().cloned().zip(images.iter().cloned().sorted()));
        }
        transform.then(&Transform::from_pairs(sorting))
    }

    pub fn size(&self, token: &StopToken) -> Outcome<Number> {
        if self.translates() {
            return Err(infinite());
        }
        let classes: Number = match &self.0.core_size {
            Some(size) if self.blocks().is_empty() => size.clone().into(),
            _ if self.0.generators.is_empty() => 1.into(),
            _ => self.leaders(token)?.len().into(),
        };
        let factors = self.blocks().iter().flat_map(|block| 2..=block.len());
        Number::product(&mut factors.map(Number::from).chain([classes]), token)
    }

    /// Every element, from the identity. None if there are more than `cap`.
    pub fn elements(&self, cap: usize, token: &StopToken) -> Outcome<Option<Vec<Transform>>> {
        let mut factors = self.blocks().iter().flat_map(|block| 2..=block.len());
        let within = |size: usize, factor| size.checked_mul(factor).filter(|&size| size <= cap);
        if self.translates()
            || factors.try_fold(1, within).is_none()
            || self.core_within(cap, token)?.is_none()
        {
            return Ok(None);
        }
        let mut elements = Vec::new();
        let flow = self.each(token, &mut |element| {
            elements.push(element.to_transform()?.clone());
            if elements.len() > cap { Ok(ControlFlow::Break(())) } else { GO_ON }
        })?;
        Ok(flow.is_continue().then_some(elements))
    }

    pub fn each(&self, token: &StopToken, visit: &mut Visit) -> Flow {
        if self.translates() {
            return Err(infinite());
        }
        for leader in self.leaders(token)? {
            if each_permuted(&leader, self.blocks(), token, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    }

    pub fn contains(&self, transform: &Transform, token: &StopToken) -> Outcome<bool> {
        let sought = if self.translates() {
            transform.with_isometry(transform.isometry().unshifted())
        } else {
            transform.clone()
        };
        if self.blocks().is_empty() {
            return Ok(collation::position(self.core(token)?, &sought).is_some());
        }
        let leader = self.leader(&sought)?;
        Ok(self.leaders(token)?.iter().any(|other| other.equals(&leader)))
    }

    /// Whether every element leaves the value unchanged.
    pub fn keeps(&self, value: &Value, token: &StopToken) -> Outcome<bool> {
        self.check_maps(value)?;
        for generator in self.generators()? {
            token.check()?;
            if !generator.keeps(value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same group, generated in a way that depends on its elements alone, if they are few.
    pub fn in_standard_form(&self, token: &StopToken) -> Outcome<Group> {
        let Some(mut elements) = self.elements(MOST_STANDARDISED, token)? else {
            return Ok(self.clone());
        };
        elements.sort_unstable();
        let mut group = Group::generated(Vec::new(), None);
        for element in elements {
            if !group.contains(&element, token)? {
                group = Group::generated([group.core_generators(), &[element]].concat(), None);
            }
        }
        Ok(group.acting_on(self.moves()))
    }

    pub fn same_as(&self, other: &Group, token: &StopToken) -> Outcome<bool> {
        for (inner, outer) in [(self, other), (other, self)] {
            for generator in inner.generators()? {
                if !outer.contains(&generator, token)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn key(&self) -> impl Ord + Hash {
        (Collated((&self.0.generators, &self.0.blocks)), self.0.translates)
    }

    fn form(&self) -> (&[Transform], &[Set], bool, KindMask) {
        (&self.0.generators, &self.0.blocks, self.0.translates, self.0.moves)
    }
}

fn each_permuted(first: &Transform, blocks: &[Set], token: &StopToken, visit: &mut Visit) -> Flow {
    token.check()?;
    let Some((block, others)) = blocks.split_first() else { return visit(first.clone().into()) };
    let items = block.items()?;
    for images in items.iter().cloned().permutations(items.len()) {
        let permuted = first.then(&Transform::from_pairs(items.iter().cloned().zip(images)))?;
        if each_permuted(&permuted, others, token, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    GO_ON
}

/// All the products of the generators, in ascending order. None if there are more than `cap`.
pub(super) fn closure(
    generators: &[Transform],
    cap: usize,
    token: &StopToken,
) -> Outcome<Option<Vec<Transform>>> {
    let mut known = FxHashSet::from_iter([Collated(Transform::identity())]);
    let mut waiting = std::collections::VecDeque::from([Transform::identity()]);
    while let Some(element) = waiting.pop_front() {
        token.check()?;
        if element.isometry().is_endless_shift() {
            return Err(different_centres());
        }
        for generator in generators {
            let product = element.then(generator)?;
            if known.insert(Collated(product.clone())) {
                waiting.push_back(product);
            }
        }
        if known.len() > cap {
            return Ok(None);
        }
    }
    Ok(Some(known.into_iter().sorted_unstable().map(|each| each.0).collect()))
}

fn too_many() -> Fault {
    Diagnostic::new("listing this group would pass the limit of 10,000,000 elements")
        .hint("`permutations(s)` need not be listed, and may be of any size")
        .into()
}

fn infinite() -> Fault {
    Diagnostic::new("there are infinitely many translations, so they can't be counted or walked")
        .hint("use them in `canonical` or `up to`")
        .into()
}

fn different_centres() -> Fault {
    Diagnostic::new(
        "these symmetries have no common centre, so together they shift cells without end",
    )
    .hint("take them all from one board, or add `translations`")
    .into()
}

impl PartialEq for Group {
    fn eq(&self, other: &Group) -> bool {
        self.form() == other.form()
    }
}

impl Eq for Group {}

impl Collate for Group {
    fn collate(&self, other: &Group) -> Ordering {
        self.key().cmp(&other.key())
    }
}

refine_collation!(Group, |a, b| a.form().cmp(&b.form()));

impl Hash for Group {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let generators = self.0.generators.iter().map(Transform::to_string);
        let blocks = self.blocks().iter().map(|block| format!("permutations({block})"));
        let translations = self.translates().then(|| "translations".to_string());
        let parts = generators.chain(blocks).chain(translations).collect_vec();
        match &parts[..] {
            [] => f.write_str("group(identity)"),
            [only] if !only.starts_with("transform") => f.write_str(only),
            _ => write!(f, "group({})", parts.join(", ")),
        }
    }
}
