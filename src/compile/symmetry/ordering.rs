//! Symmetries that are broken by a demand, since they are too many to list or are not permutations of the decisions.

use itertools::Itertools;

use super::proof::Prover;
use super::refinement::Refinement;
use crate::base::fault::Outcome;
use crate::compile::builder::{Builder, Lowered, combine, difference};
use crate::compile::shape::Sort;
use crate::compile::{Aim, ConstraintGraph, Request, presolve};
use crate::model::{Form, Linear, Model, Symmetry, Test, Var};

/// The orders of so many fit in a weight, with room to spare.
const MOST_COUNTED: usize = 16;

/// Takes a whole graph of which only one solution, or the count, is wanted.
pub fn break_by_order<'a>(
    mut graph: ConstraintGraph<'a>,
    request: &Request<'a>,
) -> Outcome<ConstraintGraph<'a>> {
    if let Some((class, differ)) = interchangeable_decisions(&mut graph, request.aim)
        && let Some(ordered @ ConstraintGraph { is_whole: true, .. }) =
            graph.ascending(request, &class, differ)?
    {
        graph = ordered;
        graph.weight =
            if request.aim == Aim::Count { (1..=class.len() as u64).product() } else { 1 };
        graph.method.push(format!(
            "{} unknowns can change places, so they are kept in ascending order.",
            class.len()
        ));
    }
    // Whatever was demanded before a step gave up is sound by itself.
    let _ = break_affine(&mut graph, request.aim);
    Ok(graph)
}

/// Three or more decisions that may be permuted at will, and whether they all differ. For a count they must.
fn interchangeable_decisions(graph: &mut ConstraintGraph, aim: Aim) -> Option<(Vec<Var>, bool)> {
    let objective = graph.objective.as_ref().map(|sum| graph.builder.var(sum)).transpose().ok()?;
    let (graph, mut prover) = (&*graph, None);
    let (builder, model) = (&graph.builder, graph.builder.model(objective));
    let is_open = |class: &Vec<Var>| class.len() >= 3 && builder.domains[class[0]].size() > 2;
    let classes = Refinement::new(&model, &graph.encoding.sorts)?.classes();
    classes.into_iter().filter(is_open).take(3).find_map(|class| {
        builder.token.check().ok()?;
        let prover = prover.get_or_insert_with(|| Prover::new(graph));
        let differ = all_differ(&model, &class) || prover.refutes(class[1], Linear::var(class[0]));
        if aim == Aim::Count && !(differ && class.len() <= MOST_COUNTED) {
            return None;
        }
        let is_proved = [2, class.len()].into_iter().all(|length| {
            let mut targets = (0..builder.decisions).collect_vec();
            class[..length]
                .iter()
                .circular_tuple_windows()
                .for_each(|(&from, &to)| targets[from] = to);
            prover.preserves(&Symmetry::of_variables(targets), true, None)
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

/// Tries the maps of the number line that keep an ascending chain of decisions one: translation and reflection.
fn break_affine(graph: &mut ConstraintGraph, aim: Aim) -> Lowered<()> {
    let chain = graph.builder.chain();
    let ([first, _, ..], true) =
        (&chain[..], chain.iter().all(|&var| graph.encoding.sorts[var] == Sort::Number))
    else {
        return Ok(());
    };
    let (low, start) = (graph.builder.domains[*first].low, Linear::var(*first));
    let mut marks = chain.iter().map(|&var| Linear::var(var)).collect_vec();
    let slid: Vec<Linear> =
        marks.iter().map(|mark| difference(&mark.clone().plus(low), &start)).try_collect()?;
    if aim == Aim::One
        && marks
            .iter()
            .zip(low..)
            .all(|(mark, least)| has_range(&graph.builder, mark, least, i64::MIN))
        && Prover::new(graph)
            .gain_by(chain.iter().copied().zip(slid))
            .is_some_and(|gain| gain.low >= 0)
    {
        marks[0] = Linear::constant(low);
        let is_at_start = graph.builder.equal(&start, &marks[0])?;
        graph.builder.require(is_at_start);
        presolve::substitute(graph, &[])?;
    }
    // The chain may begin with a constant, which has left only a bound.
    if !break_reflection(graph, &marks, aim)? && graph.builder.is_open(*first) {
        marks.insert(0, Linear::constant(low - 1));
        break_reflection(graph, &marks, aim)?;
    }
    Ok(())
}

/// Whether the decision's domain has no gap, and reaches so far each way. A proof does not look at domains.
fn has_range(builder: &Builder, mark: &Linear, low: i64, high: i64) -> bool {
    builder
        .values(mark)
        .is_ok_and(|values| !values.has_gaps() && values.low <= low && values.high >= high)
}

/// Keeps the ends of the chain, and turns what lies between end for end. False if that is no symmetry.
fn break_reflection(graph: &mut ConstraintGraph, marks: &[Linear], aim: Aim) -> Lowered<bool> {
    let [start, _, .., end] = marks else { return Ok(false) };
    let (low, high) =
        (graph.builder.range(start)?.low, graph.builder.range(end)?.high - marks.len() as i64 + 1);
    if !(1..marks.len() - 1)
        .all(|at| has_range(&graph.builder, &marks[at], low + at as i64, high + at as i64))
    {
        return Ok(false);
    }
    let turned: Vec<Linear> =
        marks.iter().rev().map(|mark| combine([(1, start), (1, end), (-1, mark)])).try_collect()?;
    let changes =
        (1..marks.len() - 1).map(|place| (marks[place].terms[0].0, turned[place].clone()));
    if Prover::new(graph).gain_by(changes).is_none_or(|gain| gain.only() != Some(0)) {
        return Ok(false);
    }
    let (builder, middle) = (&mut graph.builder, (marks.len() - 1) / 2);
    let gaps = [difference(&marks[middle], start)?, difference(&turned[middle], start)?];
    // A solution that is its own image would be counted twice.
    let never_ties = builder.must_differ(&gaps);
    if never_ties || aim == Aim::One {
        let leans_left = builder.at_most(&gaps[0].clone().plus(never_ties.into()), &gaps[1])?;
        builder.require(leans_left);
        graph.weight *= 2;
        graph.method.push(
            "The ascending unknowns can be turned end for end, so only one way round is searched."
                .into(),
        );
    }
    Ok(true)
}
