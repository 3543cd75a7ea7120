//! Plans any mix of unknown elements, sets, bags, lists, permutations and maps, under any rules.

mod implied;
pub mod kernel;
mod pairing;
mod planning;
mod strategy;
mod tightening;

use itertools::Itertools;

use crate::base::fault::Outcome;
use crate::compile::Problem;
use crate::compile::builder::{Builder, Lowered};
use crate::compile::judge::Question;
use crate::compile::lower::Lowering;
use crate::compile::shape::{Codes, Shape, Sort};
use crate::compile::{encoding, symmetry};
use crate::engine::{Aim, Planned, Request};
use crate::model::{Linear, Model, Values, Var};
use crate::tree::Kind;

/// A problem as integer variables and required literals.
pub struct Translation<'a> {
    pub problem: &'a Problem,
    pub builder: Builder,
    pub codes: Codes,
    /// For each variable of the problem.
    pub shapes: Vec<Shape>,
    /// For each decision: what it stands for, and its values before any rule narrowed them.
    pub sorts: Vec<Sort>,
    pub declared: Vec<Values>,
    questions: Vec<Question>,
    pub objective: Option<Linear>,
    unchecked: Vec<usize>,
    forms: Vec<(usize, &'static str)>,
    /// Whether the model knows every variable that a rule or the objective reads.
    is_whole: bool,
    /// How many solutions each of the model's stands for.
    weight: u64,
    method: Vec<String>,
}

pub fn plan(request: &Request) -> Outcome<Option<Planned>> {
    let planned = translate_and_plan(request);
    // A stop makes forms give up, so what was planned is of no use.
    request.problem.watch().check()?;
    Ok(planned.ok())
}

fn translate_and_plan(request: &Request) -> Lowered<Planned> {
    let mut translation = Translation::new(request, None)?;
    let may_skip = request.aim != Aim::Each
        && request.up_to.is_none()
        && translation.is_whole
        && !translation.builder.is_refuted;
    if may_skip {
        let model = translation.model()?;
        if let Some((class, differ)) = symmetry::interchangeable_decisions(&translation, &model, request.aim)
            // The rules are translated again, since many are simpler once the order is known.
            && let ordered @ Translation { is_whole: true, .. } = Translation::new(request, Some((&class, differ)))?
        {
            translation = ordered;
            translation.weight =
                if request.aim == Aim::Count { (1..=class.len() as u64).product() } else { 1 };
            translation.method.push(format!(
                "{} unknowns can change places, so they are kept in ascending order.",
                class.len()
            ));
        }
        let ways = symmetry::orient_rulers(
            &mut translation.builder,
            translation.objective.as_ref(),
            request.aim,
        )?;
        translation.weight *= ways;
        translation.method.extend(
            (ways > 1).then(|| "Of the marks and their mirror image, only one is searched.".into()),
        );
    }
    planning::plan(translation, request)
}

impl<'a> Translation<'a> {
    /// `ascending`: decisions to keep in order, and whether strictly.
    fn new(request: &Request<'a>, ascending: Option<(&[Var], bool)>) -> Lowered<Translation<'a>> {
        let (problem, mut builder) = (request.problem, Builder::new(request.problem.watch()));
        let encoding::Encoding { codes, shapes, sorts, declared } =
            encoding::encode(request, &mut builder)?;
        if let Some((class, strictly)) = ascending {
            for (one, next) in class.iter().map(|&var| Linear::var(var)).tuple_windows() {
                let ascends = builder.at_most(&one.plus(strictly.into()), &next)?;
                builder.require(ascends);
            }
        }
        let mut lowering = Lowering::new(problem, builder, codes, shapes);
        let (mut unchecked, mut forms, mut is_whole) = (Vec::new(), Vec::new(), true);
        for rule in (0..problem.rules.len())
            .sorted_by_cached_key(|&rule| urgency(&problem.rules[rule].term))
        {
            let before = (lowering.builder.required.len(), lowering.questions.len());
            let is_enforced = lowering.enforce(&problem.rules[rule].term);
            is_whole &= is_enforced;
            // A judge lets a mistake pass, for the evaluator to report if the rest holds.
            unchecked.extend((!is_enforced || lowering.questions.len() > before.1).then_some(rule));
            let builder = &lowering.builder;
            let form = builder.required[before.0..]
                .last()
                .map_or("allowed values", |&literal| builder.name(literal));
            forms.extend(is_enforced.then_some((rule, form)));
            problem.watch().check()?;
        }
        unchecked.sort_unstable();
        forms.sort_unstable();
        let objective = request.objective.and_then(|term| lowering.objective(term));
        is_whole &= objective.is_some() == request.objective.is_some();
        let Lowering { builder, codes, variables: shapes, questions, .. } = lowering;
        let method = Vec::new();
        Ok(Translation {
            problem,
            builder,
            codes,
            shapes,
            sorts,
            declared,
            questions,
            objective,
            unchecked,
            forms,
            is_whole,
            weight: 1,
            method,
        })
    }

    fn model(&mut self) -> Lowered<Model> {
        self.problem.watch().check()?;
        let objective =
            self.objective.as_ref().map(|objective| self.builder.var(objective)).transpose()?;
        Ok(Model { points: self.codes.points(), ..self.builder.model(objective) })
    }
}

/// Rules that narrow one variable, then those that order two, make the others simpler, and so go first.
fn urgency(rule: &crate::tree::Node) -> usize {
    let Kind::Compare(_, left, right) = &rule.kind else { return 3 };
    let rank = |side: &crate::tree::Node| match side.kind {
        Kind::Constant(_) | Kind::Chosen(_) => 0,
        Kind::Variable(_) => 1,
        _ => 3,
    };
    (rank(left) + rank(right)).min(3)
}
