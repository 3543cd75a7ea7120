//! From a translated problem to the searches that answer a request.

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Translation, implied, pairing, strategy, tightening};
use crate::compile::builder::{Gap, Lowered};
use crate::compile::judge::Evaluating;
use crate::compile::symmetry::{Finder, Symmetries};
use crate::engine::closed_form::Reckoning;
use crate::engine::propagate::kernel::{Counting, General, Judge, Strategy, count_by_recall};
use crate::engine::{Aim, Plan, Planned, Request};
use crate::model::{Interchange, Model, Var};
use crate::search::tree;

/// Each part is searched with a copy of the whole model, so only so many variables may be copied.
const MOST_COPIED: usize = 20_000_000;

/// About what a search holds for each variable and each constraint.
const BYTES_OF_PART: usize = 200;

pub fn plan(mut translation: Translation, request: &Request) -> Lowered<Planned> {
    let (mut model, watch) = (translation.model()?, request.problem.watch());
    if translation.builder.is_refuted {
        model = model.without_solutions();
    }
    let scopes = model.scopes().unwrap_or_default();
    watch.check()?;
    let mut strategy = strategy::strategy(&model, &scopes, translation.objective.as_ref());
    let is_trusted = translation.is_whole && !translation.builder.is_refuted;
    watch.check()?;
    let classes = request
        .up_to
        .filter(|_| is_trusted)
        .and_then(|group| Finder::new(&translation).exactly(group));
    let counts_classes = classes.is_some() || translation.builder.is_refuted;
    let may_skip = is_trusted && request.aim != Aim::Each && request.up_to.is_none();
    let Symmetries { listed, interchange } = match classes {
        Some(classes) => classes,
        None if may_skip => Finder::new(&translation).discover(&model, &strategy.order),
        None => Symmetries::default(),
    };
    (strategy.symmetries, strategy.interchange) = (listed, interchange);
    if may_skip && request.aim == Aim::Count {
        strategy.counting = Counting::All(translation.weight);
        if strategy
            .largest_orbit()
            .and_then(|orbit| orbit.checked_mul(translation.weight))
            .is_none()
        {
            (strategy.symmetries, strategy.interchange) = (Vec::new(), None);
        }
    }
    watch.check()?;
    tightening::tighten(&mut model, &scopes);
    strategy.cases = strategy::cases(&model, translation.objective.as_ref());
    strategy.distances = strategy::distances(&model);
    if strategy.distances.is_empty() {
        pairing::pair_up(&mut model);
    }
    watch.check()?;
    let are_scopes_known = scopes.len() == model.demands().count();
    let is_plain_count = are_scopes_known
        && may_skip
        && request.aim == Aim::Count
        && request.objective.is_none()
        && translation.unchecked.is_empty();
    let parts = if is_plain_count {
        strategy::independent_parts(&model, &scopes, &strategy.order)
    } else {
        Vec::new()
    };
    if parts.len() > 1
        && let Some(product) = product(&translation, &model, &scopes, &strategy, parts)
    {
        return Ok(product);
    }
    watch.check()?;
    implied::strengthen(&mut model, &strategy.order);
    if is_plain_count && let Some(count) = recalled(&translation, &model, &strategy) {
        let count = count * translation.weight;
        return Ok(Planned::Reckoned(Reckoning {
            method: "The decisions are made in a fixed order, and where different choices leave the same problem, it is counted once.",
            count: Box::new(move |_| Ok(count.clone())),
        }));
    }
    let plan = search(&translation, &model, strategy)?;
    Ok(Planned::Search(Plan { counts_classes, ..plan }))
}

/// The count of the strategy's decisions, if remembering gives it sooner than that search would.
fn recalled(translation: &Translation, model: &Model, strategy: &Strategy) -> Option<BigUint> {
    count_by_recall(model, &strategy.order, strategy.largest_orbit()?, translation.problem.watch())
}

/// A count as the product of the counts of parts that no rule joins.
fn product(
    translation: &Translation,
    model: &Model,
    scopes: &[Vec<Var>],
    whole: &Strategy,
    parts: Vec<Vec<Var>>,
) -> Option<Planned> {
    let mut is_ruled = vec![false; model.decisions];
    scopes.iter().flatten().for_each(|&var| is_ruled[var] = true);
    let (mut ruled, free): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| is_ruled[part[0]]);
    if ruled.len() * model.domains.len() > MOST_COPIED {
        return None;
    }
    // Even with nothing to decide, one search must see that the rules hold.
    ruled.resize(ruled.len().max(1), Vec::new());
    let mut factor: BigUint =
        free.iter().map(|part| model.domains[part[0]].size()).chain([translation.weight]).product();
    let mut plans = Vec::new();
    for order in ruled {
        let within = |all: &Interchange| Interchange {
            vars: all.vars.iter().copied().filter(|var| order.contains(var)).collect(),
            values: all.values.clone(),
        };
        let (interchange, descending) =
            (whole.interchange.as_ref().map(within), whole.descending.clone());
        let leading =
            order.iter().take_while(|var| whole.order[..whole.leading].contains(var)).count();
        let counting = Counting::All(1);
        let strategy =
            Strategy { order, leading, descending, interchange, counting, ..Strategy::default() };
        match recalled(translation, model, &strategy) {
            Some(count) => factor *= count,
            None => plans.push(search(translation, model, strategy).ok()?),
        }
    }
    Some(Planned::Product(factor, plans))
}

fn search(translation: &Translation, model: &Model, strategy: Strategy) -> Lowered<Plan> {
    let parts = model.domains.len() + model.constraints.len();
    translation.problem.watch().reserve_items(parts, BYTES_OF_PART)?;
    translation.problem.watch().check()?;
    let (codes, shapes) = (Arc::new(translation.codes.clone()), translation.shapes.clone());
    let judge = |question: &super::Question| -> Box<dyn Judge> {
        Box::new(Evaluating {
            question: question.clone().into(),
            codes: codes.clone(),
            evaluator: translation.problem.evaluator(),
        })
    };
    let judges = translation.questions.iter().map(judge).collect_vec();
    let method = [describe(model, &strategy), translation.method.clone()].concat();
    let space = General::new(model, &judges, strategy).ok_or(Gap::NoForm)?;
    let decode =
        move |read: &[i64]| shapes.iter().filter_map(|shape| shape.value(read, &codes)).collect();
    Ok(Plan {
        search: tree(space),
        decode: Box::new(decode),
        unchecked: translation.unchecked.clone(),
        scored: translation.objective.is_some(),
        counts_classes: false,
        divisor: 1,
        deepen_to: None,
        method,
        forms: translation.forms.clone(),
    })
}

fn describe(model: &Model, strategy: &Strategy) -> Vec<String> {
    let mut method = vec![
        format!(
            "The general search (decisions: {}, constraints: {}) removes impossible values after each choice.",
            model.decisions,
            model.demands().count()
        ),
        "It takes the decision with fewest values left first.".into(),
    ];
    let colours = strategy.interchange.as_ref().map(|interchange| interchange.values.len());
    method.extend(colours.map(|colours| {
        format!("{colours} values are interchangeable, so of those not yet used only one is tried.")
    }));
    let symmetries = Some(strategy.symmetries.len() + 1).filter(|&size| size > 1);
    method.extend(symmetries.map(|size| format!("The rules have {size} symmetries, so only the least of a solution's images is searched.")));
    method
}
