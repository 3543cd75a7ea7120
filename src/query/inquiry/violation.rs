//! Why what `verify` was given is invalid: the rule, and the move or element that breaks it.

use std::ops::ControlFlow::{Break, Continue};

use itertools::Itertools;

use crate::base::{Fault, Outcome};
use crate::compile::Puzzle;
use crate::eval::{Binding, Evaluator};
use crate::query::{Quote, Reason};
use crate::tree::{Builtin, Clause, Collect, Comprehension, Kind, Pattern, Term};
use crate::value::graphs::Closure;
use crate::value::{Collated, Route, Value};

/// Functions are opened this deep, so that a recursive one is not followed to its end.
const DEEPEST: usize = 12;

/// The first domain or rule that the given values break, whatever the other unknowns are.
pub fn broken_rule(puzzle: &Puzzle) -> Outcome<Option<Reason>> {
    let environment = &puzzle.environment;
    let mut evaluator = Evaluator::new(environment.clone());
    for unknown in &puzzle.unknowns {
        let Some((given, span)) = &unknown.given else { continue };
        let Some(Some(domain)) = decided(unknown.domain(&mut evaluator))? else { continue };
        match domain.adopt(given, &environment.token).map_err(|fault| fault.or_at(*span))? {
            Ok(value) => evaluator.choose(unknown.global, value),
            Err(detail) => {
                let summary = format!("`{}` is not in its domain", unknown.name(environment));
                let rules = vec![Quote::of(unknown.domain.span, &environment.program.sources)];
                return Ok(Some(Reason { summary, rules, detail: Some(detail) }));
            }
        }
    }
    for rule in &puzzle.rules {
        if decided(evaluator.holds(&rule.term))? == Some(false) {
            let mut clues = Vec::new();
            // The clues only add to the answer, so those found before any fault will do.
            let _ = explain(&mut evaluator, &rule.term, false, DEEPEST, &mut clues);
            let rules = vec![Quote::of(rule.span, &environment.program.sources)];
            let detail = (!clues.is_empty()).then(|| clues.join("; "));
            return Ok(Some(Reason { summary: "it breaks this rule".into(), rules, detail }));
        }
    }
    Ok(None)
}

/// `None` if it depends on an unknown that was not given.
fn decided<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Fault::NeedsUnknown(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// Adds what makes the term come out as `truth`.
fn explain(
    evaluator: &mut Evaluator,
    term: &Term,
    truth: bool,
    depth: usize,
    clues: &mut Vec<String>,
) -> Outcome<()> {
    let environment = evaluator.environment().clone();
    match &term.kind {
        Kind::Not(inner) => explain(evaluator, inner, !truth, depth, clues),
        Kind::Truth(inner) => explain(evaluator, inner, truth, depth, clues),
        Kind::And(parts) | Kind::Or(parts) => {
            let one_decides = matches!(term.kind, Kind::Or(_)) == truth;
            for part in parts {
                if !one_decides || evaluator.holds(part)? == truth {
                    explain(evaluator, part, truth, depth, clues)?;
                    if one_decides {
                        break;
                    }
                }
            }
            Ok(())
        }
        Kind::If(condition, then, otherwise) => {
            let branch = if evaluator.holds(condition)? { then } else { otherwise };
            explain(evaluator, branch, truth, depth, clues)
        }
        Kind::Comprehension(inner)
            if inner.collect == if truth { Collect::Any } else { Collect::All } =>
        {
            clues.extend(witness(evaluator, inner, truth)?);
            explain(evaluator, &inner.body, truth, depth, clues)
        }
        Kind::Global(global) if depth > 0 => match environment.binding(*global) {
            Binding::Derived(inner) => {
                explain(&mut evaluator.clone(), inner, truth, depth - 1, clues)
            }
            _ => Ok(()),
        },
        Kind::Call(function, arguments) if depth > 0 => {
            let mut inside = evaluator.clone();
            for (parameter, argument) in arguments.iter().enumerate() {
                inside.set_local(parameter.into(), evaluator.value(argument)?, true);
            }
            let body = &environment.program.functions[*function].body;
            explain(&mut inside, body, truth, depth - 1, clues)
        }
        Kind::Compare(_, left, right) => {
            for side in
                [left, right].into_iter().filter(|side| !matches!(side.kind, Kind::Local(_)))
            {
                let written = environment.program.sources.text(side.span);
                match evaluator.traced_value(side) {
                    Ok((value, true)) => clues.push(format!("`{written}` is {}", value.brief())),
                    Err(Fault::Undefined(why)) => {
                        clues.push(format!("`{written}` is undefined: {}", why.message))
                    }
                    _ => {}
                }
            }
            Ok(())
        }
        Kind::Builtin(builtin, arguments) if !truth && arguments.len() == 1 => {
            let argument = evaluator.value(&arguments[0])?;
            clues.extend(library_clue(*builtin, term, argument, evaluator)?);
            Ok(())
        }
        _ => Ok(()),
    }
}

/// Leaves the generators at the first choice for which the body is `truth`, and describes it.
fn witness(
    evaluator: &mut Evaluator,
    comprehension: &Comprehension,
    truth: bool,
) -> Outcome<Option<String>> {
    let Comprehension { clauses, body, .. } = comprehension;
    let patterns = clauses.iter().filter_map(|clause| match clause {
        Clause::For(pattern, _) => Some(pattern),
        Clause::If(_) => None,
    });
    let names = patterns.flat_map(Pattern::locals).map(|local| Kind::Local(local).at(body.span));
    let terms: Vec<Term> =
        [Kind::Truth(body.clone()).at(body.span)].into_iter().chain(names).collect();
    let mut choice = None;
    let _ = evaluator.each_choice(clauses, &terms.iter().collect_vec(), &mut |values| {
        if values[0] != Value::Bool(truth) {
            return Ok(Continue(()));
        }
        choice = Some(format!("at {}", values[1..].iter().map(Value::brief).join(", ")));
        Ok(Break(()))
    })?;
    Ok(choice)
}

/// What makes a true-or-false function of the library false, where it can be named.
fn library_clue(
    name: Builtin,
    call: &Term,
    argument: Value,
    evaluator: &mut Evaluator,
) -> Outcome<Option<String>> {
    Ok(match (name, &argument) {
        (Builtin::AllDifferent, items) => {
            let twice = items.items()?.iter().duplicates_by(|&item| Collated(item)).next();
            twice.map(|twice| format!("{} comes twice", twice.brief()))
        }
        // Once false of a route's beginning, these stay false.
        (Builtin::Uncrossed | Builtin::Maximummer | Builtin::Minimummer, Value::Route(route)) => {
            let holds_so_far = |&moves: &usize| {
                let (graph, arcs) = (route.graph().clone(), route.arcs()[..moves].to_vec());
                let beginning =
                    Route::new(graph, route.kind(), Closure::Open, route.after(0), arcs);
                let beginning = Kind::Chosen(Value::Route(beginning.into())).at(call.span);
                evaluator.holds(&call.with_children(vec![beginning])) == Ok(true)
            };
            let place = (1..route.length()).collect_vec().partition_point(holds_so_far);
            route.moves().get(place).map(|step| format!("at move {}, {step}", place + 1))
        }
        _ => None,
    })
}
