//! Adds a request's rules and objective to a model, each in the strongest form that it has.

use std::sync::Arc;

use itertools::Itertools;

use super::formula::{Formula, Total};
use super::options::Options;
use super::post::{post, resolve_blockers};
use super::read::{Reader, optional};
use super::strengthen::tidy;
use crate::base::fault::Outcome;
use crate::compile::Problem;
use crate::engine::Request;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Bits, Lazy, Linear, OptionId, Selection};
use crate::tree::Term;
use crate::value::network::Parts;

/// Past this, the subsets that a lazy rule is tried on cost more than they save.
const LARGEST_ARITY: usize = 4;

/// What became of the rules.
#[derive(Default)]
pub struct Reading {
    pub forms: Vec<(usize, &'static str)>,
    pub unchecked: Vec<usize>,
    /// The rules that bound how many of some formulas are true. They are unchecked.
    pub tallies: Vec<(usize, Vec<Formula>, Vec<bool>)>,
    /// An objective that adds up, but not over single options.
    pub unscored: Option<Total>,
}

pub fn add_rules(model: &mut Selection, options: &Options, request: &Request) -> Outcome<Reading> {
    let (mut reader, mut reading) = (Reader::new(request.problem, options), Reading::default());
    let mut images = Vec::new();
    for (place, rule) in request.problem.rules.iter().enumerate() {
        let term = &rule.term;
        let form = if let Some(connection) = optional(reader.connection(term))? {
            model.connections.push(connection);
            Some("a connection, kept by flooding")
        } else if let Some(more) = optional(reader.images(term))? {
            images.extend(more);
            Some("options merged by orbit")
        } else {
            match optional(reader.rule(term))? {
                Some(Formula::Tally(parts, allowed)) => {
                    reading.tallies.push((place, parts, allowed));
                    None
                }
                formula => formula.and_then(|formula| post(model, formula)),
            }
        };
        if let Some(form) = form {
            reading.forms.push((place, form));
            continue;
        }
        reading.unchecked.push(place);
        if let Some(arity @ 1..=LARGEST_ARITY) = reader.arity(term) {
            model.lazy.push(lazy(request.problem, options, term, arity.max(2)));
        }
    }
    if let Some(total) =
        request.objective.map(|term| optional(reader.objective(term))).transpose()?.flatten()
    {
        match total.weights() {
            Some(terms) => {
                let mut weights = vec![0; model.options];
                terms.into_iter().for_each(|(option, weight)| weights[option as usize] = weight);
                model.objective = Some(Linear { weights, constant: total.constant });
            }
            None => reading.unscored = Some(total),
        }
    }
    merge_orbits(model, &images);
    resolve_blockers(model);
    tidy(model);
    Ok(reading)
}

/// An option is chosen just when its image is, and never if it has none.
fn merge_orbits(model: &mut Selection, images: &[(OptionId, Option<OptionId>)]) {
    if images.is_empty() {
        return;
    }
    let mut parts = Parts::new(model.options);
    for &(option, image) in images {
        match image {
            Some(image) => _ = parts.merge(option, image),
            None => model.allowed.remove(option),
        }
    }
    model.companions = vec![Vec::new(); model.options];
    for orbit in (0..model.options as OptionId)
        .into_group_map_by(|&option| parts.leader(option))
        .into_values()
    {
        for &option in &orbit {
            model.companions[option as usize] =
                orbit.iter().copied().filter(|&other| other != option).collect();
        }
    }
}

/// The evaluator tries the rule on small sets as the search comes to them.
fn lazy(problem: &Problem, options: &Options, rule: &Term, arity: usize) -> Lazy {
    let (evaluator, options, rule) = (problem.evaluator(), options.clone(), rule.clone());
    let forbidden = move |chosen: &[OptionId]| {
        let mut evaluator = evaluator.clone();
        let breaks_rule = |option: &OptionId| {
            let members = chosen.iter().merge([option]).dedup();
            evaluator.assign(0, options.set_of(members.map(|&member| member as usize)));
            // A mistake is reported when a whole solution is judged.
            evaluator.holds(&rule) == Ok(false)
        };
        Bits::of(options.len(), (0..options.len() as OptionId).filter(breaks_rule))
    };
    Lazy { arity, forbidden: Arc::new(forbidden) }
}
