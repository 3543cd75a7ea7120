//! The unknowns that stand for an amount of something, and so are no labels for a group to rename.

use crate::base::fault::Outcome;
use crate::compile::{Compiled, Problem, Puzzle, Unknown, reaches};
use crate::eval::Binding;
use crate::tree::{Builtin, Collect, Kind, Node, Relation, Term};

const AMOUNTS: [Builtin; 6] = [
    Builtin::Count,
    Builtin::Size,
    Builtin::Sum,
    Builtin::Occurrences,
    Builtin::Length,
    Builtin::Degree,
];

/// Each with the reason, in words that follow "which is".
pub fn quantities<'p>(
    puzzle: &'p Puzzle,
    objective: Option<&Term>,
) -> Outcome<Vec<(&'p Unknown, &'static str)>> {
    let (Compiled::Whole(problem) | Compiled::Waiting(problem, _)) = puzzle.compile()? else {
        return Ok(Vec::new());
    };
    let unknown = |node: &Node| match node.kind {
        Kind::Variable(variable) => Some(&puzzle.unknowns[problem.variables[variable].leaf.0]),
        Kind::Global(global) => puzzle.unknowns.iter().find(|unknown| unknown.global == global),
        _ => None,
    };
    let mut found = Vec::new();
    // The residual rules show through functions; those that wait for a domain are taken as written.
    let written = puzzle.rules.iter().filter(|rule| problem.awaits_domain(&rule.term));
    for rule in problem.rules.iter().chain(written) {
        problem.token().check()?;
        reaches(&problem.environment, &rule.term, &mut |node| {
            if let Kind::Compare(relation, left, right) = &node.kind
                && (*relation != Relation::In || matches!(right.kind, Kind::Binary(..)))
                && let operands = operands(&problem, vec![left, right])
                && operands.iter().any(|operand| is_amount(operand))
            {
                let role = "compared with a count, a size or a sum";
                found.extend(operands.into_iter().filter_map(unknown).map(|it| (it, role)));
            }
            false
        });
    }
    found.extend(
        objective.and_then(|term| unknown(term)).map(|it| (it, "an amount to be optimised")),
    );
    Ok(found)
}

fn is_amount(term: &Node) -> bool {
    match &term.kind {
        Kind::Comprehension(inner) => matches!(inner.collect, Collect::Count | Collect::Sum),
        Kind::Builtin(builtin, _) => AMOUNTS.contains(builtin),
        _ => false,
    }
}

/// What these terms are worked out from by arithmetic and choice alone.
fn operands<'t>(problem: &'t Problem, mut pending: Vec<&'t Term>) -> Vec<&'t Node> {
    let mut operands = Vec::new();
    while let Some(term) = pending.pop() {
        match &term.kind {
            Kind::Negate(_)
            | Kind::Binary(..)
            | Kind::Chain(..)
            | Kind::List(_)
            | Kind::Tuple(_)
            | Kind::Map(_) => {
                pending.extend(term.children());
            }
            Kind::Builtin(builtin, arguments) if *builtin == Builtin::Abs => {
                pending.extend(arguments)
            }
            Kind::If(_, then, otherwise) => pending.extend([then, otherwise]),
            Kind::Index(base, _) => pending.push(base),
            Kind::Global(global)
                if let Binding::Derived(inner) = problem.environment.binding(*global) =>
            {
                pending.push(inner);
            }
            _ => operands.push(&**term),
        }
    }
    operands
}
