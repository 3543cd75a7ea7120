//! Finds the unknowns that the rules define in terms of others.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::compile::ConstraintGraph;
use crate::compile::builder::Builder;
use crate::compile::shape::{Shape, Sort};
use crate::model::{Form, Linear, Literal, Origin, Test, Var};

/// The most pairs of values that a rule on two variables is tried on.
const MOST_WORK: u64 = 100_000;
/// A bit for each unknown. The last stands for all later ones, and for whatever can't be worked out afterwards.
type Unknowns = u64;
const OTHERS: Unknowns = 1 << 63;

pub struct Definition {
    pub var: Var,
    pub sum: Linear,
    pub origin: Origin,
}

/// An unknown is taken out whole or not at all, so that its parts stay alike. No definition reads another.
pub fn find(graph: &mut ConstraintGraph) -> Vec<Definition> {
    let unknown_of = |var: Var| graph.problem.variables[graph.encoding.owners[var]].leaf.0;
    let open = graph.open_decisions().into_group_map_by(|&var| unknown_of(var));
    if open.is_empty() || open.len() + graph.encoding.structures.len() < 2 {
        return Vec::new();
    }
    let bits = (0..graph.builder.decisions).map(|var| 1 << unknown_of(var).min(63)).collect_vec();
    let (mut found, mut reads) = (FxHashMap::<Var, Vec<Definition>>::default(), Vec::new());
    for (literal, origin) in graph.builder.demands.clone() {
        extend_reads(&mut reads, &graph.builder, &bits);
        // What reads one unknown alone defines nothing.
        if reads[literal.var].is_power_of_two() && graph.encoding.structures.is_empty() {
            continue;
        }
        for (var, sum) in solutions(&mut graph.builder, literal) {
            found.entry(var).or_default().push(Definition { var, sum, origin });
        }
    }
    extend_reads(&mut reads, &graph.builder, &bits);
    let reads_of = |sum: &Linear| sum.terms.iter().fold(0, |all, &(var, _)| all | reads[var]);
    let (mut definitions, mut taken, mut needed) = (Vec::new(), OTHERS, OTHERS);
    // A set is kept where there is a choice, since it has an engine of its own.
    let order = |(unknown, vars): &(usize, Vec<Var>)| {
        (graph.builder.members.contains(vars[0]), usize::MAX - unknown)
    };
    for (unknown, vars) in open.into_iter().sorted_by_key(order) {
        let bit = 1 << unknown.min(63);
        let suits = |it: &Definition| reads_of(&it.sum) & (taken | bit) == 0 && is_safe(graph, it);
        let definition = |var: &Var| found.remove(var)?.into_iter().find(suits);
        let Some(own) =
            vars.iter().map(definition).collect::<Option<Vec<_>>>().filter(|_| needed & bit == 0)
        else {
            continue;
        };
        taken |= bit;
        needed |= own.iter().fold(0, |all, it| all | reads_of(&it.sum));
        definitions.extend(own);
        for var in (0..bits.len()).filter(|&var| bits[var] == bit && !graph.builder.is_open(var)) {
            let sum = Linear::constant(graph.builder.domains[var].low);
            definitions.push(Definition { var, sum, origin: Origin::Domain });
        }
    }
    definitions
}

/// A number that the objective pushes against the only demand on it is best at that bound, if its domain reaches so far.
pub fn dominant(graph: &ConstraintGraph) -> Option<Definition> {
    let builder = &graph.builder;
    let [(var, pull)] = graph.objective.as_ref()?.terms[..] else { return None };
    let unknown_of = |var: Var| graph.problem.variables[graph.encoding.owners[var]].leaf.0;
    let is_alone = || {
        (0..builder.decisions).filter(|&other| unknown_of(other) == unknown_of(var)).count() == 1
    };
    (var < builder.decisions
        && builder.is_open(var)
        && !builder.domains[var].has_gaps()
        && is_alone())
    .then_some(())?;
    let is_free = builder.independent_of(&[var]);
    let &(literal, origin) =
        builder.demands.iter().filter(|(literal, _)| !is_free[literal.var]).exactly_one().ok()?;
    let Form::Compare(sum, Test::NotPositive) = builder.form(literal.var)? else { return None };
    let excess = if literal.value { sum.clone() } else { sum.negated().plus(1) };
    let sum = Linear::combine([(-pull.signum(), &excess), (1, &Linear::var(var))])?;
    let (range, domain) = (builder.range(&sum).ok()?, &builder.domains[var]);
    let reaches = if pull > 0 { range.high <= domain.high } else { range.low >= domain.low };
    let is_plain = |input: Var| {
        builder
            .cone([input], usize::MAX)
            .into_iter()
            .flatten()
            .all(|part| part != var && is_decodable(builder, part))
    };
    let definition = Definition { var, sum, origin };
    (reaches
        && definition.sum.terms.iter().all(|term| is_plain(term.0))
        && is_safe(graph, &definition))
    .then_some(definition)
}

/// Whether its value can be worked out from those of its inputs, or from a structure.
fn is_decodable(builder: &Builder, var: Var) -> bool {
    builder.form(var).is_none_or(|form| {
        form.is_function() || matches!(form, Form::Reading(_, it) if it.is_numeric())
    })
}

/// For each variable, the unknowns whose decisions it depends on.
fn extend_reads(reads: &mut Vec<Unknowns>, builder: &Builder, bits: &[Unknowns]) {
    while reads.len() < builder.domains.len() {
        let var = reads.len();
        reads.push(match builder.form(var) {
            _ if !is_decodable(builder, var) => Unknowns::MAX,
            None => bits[var] * u64::from(builder.is_open(var)),
            Some(form) => form.inputs().into_iter().fold(0, |all, input| all | reads[input]),
        });
    }
}

/// Whether all that reads the decision can read the sum instead, which may stray from its domain until that is enforced.
fn is_safe(graph: &ConstraintGraph, Definition { var, sum, .. }: &Definition) -> bool {
    let domain = &graph.builder.domains[*var];
    match &graph.encoding.shapes[graph.encoding.owners[*var]] {
        Shape::Scalar(Sort::Number, _) => true,
        Shape::Structure(_) => false,
        _ if graph.encoding.region.is_some() && graph.builder.members.contains(*var) => false,
        _ => graph.builder.values(sum).is_ok_and(|values| domain.common(&values) == Some(values)),
    }
}

/// The decisions that this demand settles, each as a sum of other variables.
fn solutions(builder: &mut Builder, literal: Literal) -> Vec<(Var, Linear)> {
    let is_decision = |builder: &Builder, var: Var| var < builder.decisions && builder.is_open(var);
    match (builder.form(literal.var).cloned(), literal.value) {
        (Some(Form::Compare(sum, Test::Zero)), true) => solved(builder, &sum),
        (Some(Form::Compare(sum, Test::NotPositive)), true)
            if builder
                .compare(&sum.negated(), Test::NotPositive)
                .is_ok_and(|it| builder.is_required(it)) =>
        {
            solved(builder, &sum)
        }
        // Two implications make an equivalence.
        (Some(Form::Any(pair)), true)
            if let [one, other] = pair[..]
                && (is_decision(builder, one.var) || is_decision(builder, other.var))
                && builder.any([!one, !other]).is_ok_and(|it| builder.is_required(it)) =>
        {
            Linear::from(one)
                .minus(&(!other).into())
                .map_or_else(Vec::new, |sum| solved(builder, &sum))
        }
        (Some(form @ (Form::Lookup(..) | Form::Compare(_, Test::Zero))), _)
            if let [one, other] = form.inputs()[..] =>
        {
            let sides = [(one, other), (other, one)]
                .into_iter()
                .filter(|&(var, _)| is_decision(builder, var))
                .collect_vec();
            let function = |(var, input)| Some((var, as_function(builder, literal, var, input)?));
            sides.into_iter().filter_map(function).collect()
        }
        _ => Vec::new(),
    }
}

/// A long sum of numbers prunes better with its result as a decision, so it stays.
fn solved(builder: &Builder, sum: &Linear) -> Vec<(Var, Linear)> {
    let is_number =
        |var: Var| !builder.is_bit(var) && !matches!(builder.form(var), Some(Form::Reading(..)));
    let numbers = sum.terms.iter().filter(|&&(var, _)| is_number(var)).count();
    let is_short = |var: Var| {
        sum.terms.len() <= 3
            || numbers == 1 && is_number(var)
            || numbers == 0 && sum.terms.len() <= 8
    };
    let solvable = sum.terms.iter().filter(|&&(var, factor)| {
        var < builder.decisions && builder.is_open(var) && factor.abs() == 1 && is_short(var)
    });
    solvable
        .filter_map(|&(var, factor)| {
            Some((var, Linear::combine([(-factor, sum), (1, &Linear::var(var))])?))
        })
        .collect()
}

/// If the demand allows `var` at most one value for each of `input`: that value.
fn as_function(builder: &mut Builder, literal: Literal, var: Var, input: Var) -> Option<Linear> {
    let (table, domain) =
        (builder.table_of(literal.var, &[input, var], MOST_WORK)?, &builder.domains[var]);
    let value = |row: &[i64]| {
        let allowed = domain.iter().zip(row).filter(|&(_, &truth)| (truth == 1) == literal.value);
        Some(allowed.at_most_one().ok()?.map_or(domain.low, |(value, _)| value))
    };
    let outputs = table.chunks(domain.size() as usize).map(value).collect::<Option<_>>()?;
    builder.lookup(vec![input], outputs).ok()
}
