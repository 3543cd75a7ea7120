//! Reasons why no tour has the symmetry asked for.
//!
//! A symmetry of a closed tour either slides it along itself or turns it end for end. An open tour can only be turned.

use itertools::Itertools;

use super::obstacles::Ground;
use crate::base::fault::{Fault, Outcome};
use crate::base::limits::StopToken;
use crate::compile::ConstraintGraph;
use crate::engine::route::model::Node;
use crate::model::StructureId;
use crate::value::{Group, Transform, Value};

/// A larger group is judged by its generators alone.
const MOST_ELEMENTS: usize = 48;

/// The route must stop once on every node, and there must be three or more, all joined.
pub fn reason(
    ground: &Ground,
    graph: &ConstraintGraph,
    id: StructureId,
) -> Outcome<Option<String>> {
    for asked in graph.symmetries_asked.iter().filter(|asked| asked.route == id) {
        match ground.by_symmetry(&asked.by, asked.on_axis, graph.problem.token()) {
            Ok(Some(reason)) => return Ok(Some(reason)),
            Err(stopped @ Fault::Stopped(_)) => return Err(stopped),
            // A mistake in the rule is for the evaluator to report.
            Ok(None) | Err(_) => {}
        }
    }
    Ok(None)
}

impl Ground<'_> {
    fn by_symmetry(
        &self,
        by: &Value,
        on_axis: Option<usize>,
        token: &StopToken,
    ) -> Outcome<Option<String>> {
        let images = |transform: &Transform| -> Outcome<Option<Vec<Node>>> {
            self.graph
                .nodes()
                .iter()
                .map(|node| Ok(self.graph.find(&transform.relabel(node)?)))
                .collect()
        };
        if let Some(wanted) = on_axis
            && let Some(mirror) = images(by.to_transform()?)?
            && fixed(&mirror).len() != wanted
        {
            return Ok(Some(format!(
                "the tour would have {} stops on the axis, not {wanted}",
                fixed(&mirror).len()
            )));
        }
        let group = Group::of(by)?;
        let whole = group.elements(MOST_ELEMENTS, token)?;
        let transforms = whole.clone().map_or_else(|| group.generators(), Ok)?;
        let Some(elements) = transforms.iter().map(images).collect::<Outcome<Option<Vec<_>>>>()?
        else {
            return Ok(Some(
                "the symmetry carries some node off the board, so no tour has it".into(),
            ));
        };
        let moving = elements
            .into_iter()
            .filter(|images| fixed(images).len() < images.len())
            .sorted()
            .dedup()
            .collect_vec();
        if let Some(reason) = moving.iter().find_map(|images| self.against(images)) {
            return Ok(Some(reason));
        }
        // The symmetries of a cycle are all slides, and powers of one; or half of them are turns.
        let size = moving.len() + 1;
        let is_cyclic = moving.iter().any(|images| orbit_sizes(images) == [size]);
        let turns = moving.iter().filter(|images| self.can_turn(images)).count();
        let fits = size <= 2 || self.model.is_closed() && (is_cyclic || 2 * turns >= size);
        Ok((whole.is_some() && !fits)
            .then(|| format!("no tour can have all {size} of these symmetries at once")))
    }

    fn against(&self, images: &[Node]) -> Option<String> {
        if self.can_turn(images) || self.model.is_closed() && self.can_slide(images) {
            return None;
        }
        let (size, fixed) = (images.len(), fixed(images));
        let most = if self.model.is_closed() { 2 } else { 1 };
        Some(match orbit_sizes(images)[..] {
            _ if fixed.len() > most => {
                format!("the symmetry leaves {} nodes in place ({}), and a tour that has it allows at most {most}", fixed.len(), self.names(&fixed))
            }
            [order] if self.model.is_closed() => format!(
                "the symmetry would carry each stop {} moves along the tour; every move changes colour, so it would have to {} the colours, and it does not",
                size / order,
                if (size / order) % 2 == 1 { "swap" } else { "keep" },
            ),
            _ => "the symmetry would have to turn the tour end for end about a middle stop or move, and no tour here has one that fits".into(),
        })
    }

    fn can_slide(&self, images: &[Node]) -> bool {
        let [order] = orbit_sizes(images)[..] else { return false };
        let is_odd = (images.len() / order) % 2 == 1;
        self.colours
            .as_ref()
            .is_none_or(|colours| (colours[0] != colours[images[0] as usize]) == is_odd)
    }

    /// It must keep the middle of an open tour, or two opposite points of a closed one: each a stop or a move.
    fn can_turn(&self, images: &[Node]) -> bool {
        let (fixed, middles) = (fixed(images), if self.model.is_closed() { 2 } else { 1 });
        let moves = images.iter().zip(0..).filter(|&(image, node)| {
            *image > node && self.neighbours[node as usize].contains(image)
        });
        let colours_fit = match (&self.colours, &fixed[..]) {
            (Some(colours), &[a, b]) => {
                (colours[a as usize] == colours[b as usize]) == images.len().is_multiple_of(4)
            }
            _ => true,
        };
        orbit_sizes(images).last() == Some(&2)
            && (fixed.len()..=fixed.len() + moves.count()).contains(&middles)
            && colours_fit
    }
}

fn fixed(images: &[Node]) -> Vec<Node> {
    images.iter().zip(0..).filter(|&(&image, node)| image == node).map(|(_, node)| node).collect()
}

/// The different sizes of a permutation's cycles, ascending.
fn orbit_sizes(images: &[Node]) -> Vec<usize> {
    let mut is_seen = vec![false; images.len()];
    let size = |first: usize| {
        let orbit = std::iter::successors(Some(first), |&node| Some(images[node] as usize));
        orbit.take_while(|&node| !std::mem::replace(&mut is_seen[node], true)).count()
    };
    (0..images.len()).map(size).filter(|&size| size > 0).sorted().dedup().collect()
}
