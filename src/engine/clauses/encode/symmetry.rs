//! Lex-leader clauses, which keep at least the least solution of each orbit.

use itertools::Itertools;

use super::{Encoded, Encoder};
use crate::engine::clauses::cnf::Lit;
use crate::model::Symmetry;

/// Later places are seldom reached, and larger domains cost more than they prune.
const MOST_PLACES: usize = 60;
const MOST_VALUES: usize = 64;

#[derive(Default)]
pub struct Breaking {
    pub symmetries: Vec<Symmetry>,
    /// Whether they are a whole group, and just one solution of each orbit must be left.
    pub is_complete: bool,
}

impl Encoder<'_> {
    /// The decisions, in their order, come no later than their image.
    pub(super) fn lex_leader(&mut self, symmetry: &Symmetry, is_complete: bool) -> Encoded<()> {
        let moves = symmetry.targets.iter().zip(0..).sorted();
        let moves = moves.filter(|&(&to, from)| to != from || !symmetry.values[from].is_identity());
        let mut is_tied = Lit::TRUE;
        for (&to, from) in moves.take(if is_complete { usize::MAX } else { MOST_PLACES }) {
            let (own, source) = (self.integer(to)?, self.integer(from)?);
            if self[own].values.len() > MOST_VALUES && !is_complete {
                break;
            }
            self.afford(self.row_count(&[own, source]))?;
            let images = self.cases(source).into_iter();
            let images =
                images.map(|(value, lit)| (symmetry.values[from].apply(value), lit)).collect_vec();
            // A solver tries false first, and a set is mostly small, so its members go first.
            let is_bit = self.builder.members.contains(to);
            let is_still_tied = self.cnf.fresh();
            for (value, lit) in self.cases(own) {
                let images = images.iter().filter(|image| to != from || image.1 == lit);
                for &(image, is_image) in images {
                    if image == value {
                        self.cnf.add([!is_tied, !lit, !is_image, is_still_tied]);
                    } else if (image < value) != is_bit {
                        self.cnf.add([!is_tied, !lit, !is_image]);
                    }
                }
            }
            is_tied = is_still_tied;
        }
        Ok(())
    }
}
