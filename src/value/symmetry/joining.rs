//! Making the generators of several groups fit together.

use itertools::Itertools;

use super::Transform;
use crate::base::{Diagnostic, Outcome, StopToken, refuse};
use crate::value::{Set, Value};

/// Beside all the translations, only a generator's turn or reflection matters.
pub fn about_origin(generators: Vec<Transform>, blocks: &[Set]) -> Outcome<Vec<Transform>> {
    let is_cell = |value: &Value| value.as_cell().is_some();
    let lists_cells =
        |generator: &Transform| generator.listed().iter().any(|pair| is_cell(&pair.0));
    if generators.iter().any(lists_cells)
        || blocks.iter().filter_map(Set::first).any(|v| is_cell(&v))
    {
        let message = "`translations` can't be joined to a group that moves cells one by one";
        let hint = "join it to the `symmetries` or `rotations` of a board, not of a graph";
        return refuse(message, hint);
    }
    Ok(generators.iter().map(|each| each.with_isometry(each.isometry().unshifted())).collect())
}

/// If one generator goes round a board that wraps, they all must.
pub fn wrapped_alike(generators: Vec<Transform>) -> Outcome<Vec<Transform>> {
    let wrap = generators.iter().map(|each| each.isometry().wrap()).max().unwrap_or_default();
    let wrapped = |generator: &Transform| match generator.isometry().round(wrap) {
        Some(isometry) => Ok(generator.with_isometry(isometry)),
        None => Err(Diagnostic::new("these symmetries belong to boards that wrap differently")
            .hint("take them all from one board")
            .into()),
    };
    generators.iter().map(wrapped).collect()
}

/// The permutations of two sets that overlap generate those of their union, and with a transform
/// those of their images.
pub fn closed_blocks(
    mut waiting: Vec<Set>,
    generators: &[Transform],
    token: &StopToken,
) -> Outcome<Vec<Set>> {
    if !waiting.is_empty() {
        // Refuses motions with no common centre, whose images would never end.
        let motions = generators.iter().map(|each| (*each.isometry()).into()).collect();
        super::Group::generated(motions, None).core(token)?;
    }
    let mut blocks: Vec<Set> = Vec::new();
    while let Some(mut block) = waiting.pop() {
        token.check()?;
        if blocks.iter().any(|known| block.is_subset(known)) {
            continue;
        }
        let touching = blocks.extract_if(.., |known| !known.intersection(&block).is_empty());
        for known in touching.collect_vec() {
            block = block.union(&known)?;
        }
        for generator in generators {
            waiting.push(generator.forwards().image_of_set(&block)?);
        }
        blocks.push(block);
    }
    blocks.sort_unstable();
    Ok(blocks)
}
