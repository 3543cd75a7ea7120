//! The model of a set or a tiling just as its rules state it, for a sweep.

use super::options::Options;
use super::symmetry::Prover;
use super::{elements, rules, set_model, tiling};
use crate::base::fault::Outcome;
use crate::engine::Request;
use crate::engine::cover::model::{OptionId, Permutation, Selection};
use crate::value::Domain;

pub struct Stated {
    pub model: Selection,
    pub options: Options,
    pub forms: Vec<(usize, &'static str)>,
    /// The group whose classes are to be counted, the identity first.
    pub symmetries: Vec<Permutation>,
}

impl Stated {
    /// `None` unless the model holds every rule and the objective, and the group preserves it.
    pub fn of(request: &Request) -> Outcome<Option<Stated>> {
        let [variable] = &request.problem.variables[..] else { return Ok(None) };
        let watch = request.problem.watch();
        let blank = match &variable.domain {
            Domain::Sets { of, sizes } => {
                elements(of, watch)?.map(|all| (set_model(&all, *sizes), Options::new(all)))
            }
            Domain::Tilings(tiling) => tiling::model(tiling, watch)?.ok(),
            _ => None,
        };
        let Some((mut model, options)) = blank else { return Ok(None) };
        let rules::Reading { forms, unchecked, .. } =
            rules::add_rules(&mut model, &options, request)?;
        if !unchecked.is_empty() || model.objective.is_some() != request.objective.is_some() {
            return Ok(None);
        }
        let symmetries = match request.group() {
            Some(group) => Prover::new(&model, &options, watch).whole(group)?,
            None => Some(vec![(0..model.options as OptionId).collect()]),
        };
        Ok(symmetries.map(|symmetries| Stated { model, options, forms, symmetries }))
    }
}
