//! Symmetries that are broken by a rule, since they are too many to list or are not permutations of the decisions.

use itertools::Itertools;

use super::proof::Prover;
use super::refinement::Refinement;
use crate::compile::builder::{Builder, Lowered, combine};
use crate::engine::Aim;
use crate::engine::propagate::Translation;
use crate::model::{Form, Linear, Model, Symmetry, Test, Var};

/// The orders of so many fit in a weight, with room to spare.
const MOST_COUNTED: usize = 16;

/// Three or more decisions that may be permuted at will, and whether they all differ. For a count they must.
pub fn interchangeable_decisions(
    translation: &Translation,
    model: &Model,
    aim: Aim,
) -> Option<(Vec<Var>, bool)> {
    let (builder, mut prover) = (&translation.builder, None);
    let is_open = |class: &Vec<Var>| class.len() >= 3 && builder.domains[class[0]].size() > 2;
    Refinement::new(model, &translation.sorts)?
        .classes()
        .into_iter()
        .filter(is_open)
        .take(3)
        .find_map(|class| {
            builder.watch.check().ok()?;
            let differ = all_differ(model, &class);
            if aim == Aim::Count && !(differ && class.len() <= MOST_COUNTED) {
                return None;
            }
            let prover =
                prover.get_or_insert_with(|| Prover::new(builder, translation.objective.as_ref()));
            let is_proved = [2, class.len()].into_iter().all(|length| {
                let mut targets = (0..builder.decisions).collect_vec();
                class[..length]
                    .iter()
                    .circular_tuple_windows()
                    .for_each(|(&from, &to)| targets[from] = to);
                prover.preserves(&Symmetry::of_variables(targets), true)
            });
            is_proved.then_some((class, differ))
        })
}

/// Whether some two must differ, and so all must, if they are interchangeable.
fn all_differ(model: &Model, class: &[Var]) -> bool {
    let (one, other) = (class[0], class[1]);
    model.demands().any(|form| match form {
        Form::AllDifferent(entries) => entries.contains(&(one, 0)) && entries.contains(&(other, 0)),
        Form::Compare(sum, Test::NonZero) => {
            sum.constant == 0 && sum.terms == [(one, 1), (other, -1)]
        }
        Form::Lookup(vars, lookup) => {
            *vars == [one, other]
                && model.domains[one].iter().all(|value| lookup.at([value, value]) == Some(0))
        }
        _ => false,
    })
}

/// Where marks with distinct differences can be slid or turned end for end, keeps one way.
/// Gives how many solutions each one left stands for.
pub fn orient_rulers(builder: &mut Builder, objective: Option<&Linear>, aim: Aim) -> Lowered<u64> {
    let marks_of = |var: Var| {
        if let Some(Form::DistinctDifferences(marks)) = builder.form(var) {
            Some(marks.clone())
        } else {
            None
        }
    };
    let Some(marks) = builder.required.iter().find_map(|literal| marks_of(literal.var)) else {
        return Ok(1);
    };
    let ([first, .., last], true) =
        (&marks[..], marks[1..].iter().all(|&mark| mark < builder.decisions))
    else {
        return Ok(1);
    };
    if *first >= builder.decisions && builder.domains[*first].only().is_none() {
        return Ok(1);
    }
    let (low, high) = (builder.domains[*first].low, builder.domains[*last].high);
    let has_every_place = |mark: &Var| {
        let domain = &builder.domains[*mark];
        !domain.has_gaps() && domain.low <= low + 1 && domain.high >= high - 1
    };
    if !marks[1..marks.len() - 1].iter().all(has_every_place) {
        return Ok(1);
    }
    let (can_slide, start, end) = (
        aim == Aim::One && builder.domains[*first].only().is_none() && has_every_place(last),
        if *first < builder.decisions { Linear::var(*first) } else { Linear::constant(low) },
        Linear::var(*last),
    );
    let slid: Vec<Linear> = marks
        .iter()
        .map(|&mark| combine([(1, &Linear::var(mark).plus(low)), (-1, &start)]))
        .try_collect()?;
    let turned: Vec<Linear> = marks
        .iter()
        .rev()
        .map(|&mark| combine([(1, &start), (1, &end), (-1, &Linear::var(mark))]))
        .try_collect()?;
    if can_slide
        && Prover::new(builder, objective)
            .gain_by(marks.iter().copied().zip(slid))
            .is_some_and(|gain| gain.low >= 0)
    {
        let is_at_start = builder.equal(&start, &Linear::constant(low))?;
        builder.require(is_at_start);
    }
    let middle = (marks.len() - 1) / 2;
    let leans_left = builder.less(&Linear::var(marks[middle]), &turned[middle])?;
    if Prover::new(builder, objective)
        .gain_by(marks.iter().copied().zip(turned).skip(1))
        .is_none_or(|gain| gain.only() != Some(0))
    {
        return Ok(1);
    }
    builder.require(leans_left);
    Ok(2)
}
