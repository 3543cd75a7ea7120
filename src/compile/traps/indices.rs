//! Refuses an index that makes its rule false by being out of range, for every value that reaches it.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_integer::Integer;

use super::affine::{Affine, Atom, routes};
use crate::base::fault::{Diagnostic, Outcome};
use crate::compile::{Problem, facts};
use crate::tree::{
    Builtin, Clause, Collect, Kind, LocalId, Node, Operator, Pattern, Term, VariableId,
};
use crate::value::{Domain, Set, Value, inward};

/// A generator over a range, and those of its ends that are reached if anything within it is.
#[derive(Clone)]
struct Counter {
    local: LocalId,
    low: Option<Affine>,
    high: Option<Affine>,
}

/// What stands between a rule and a term within it.
#[derive(Clone, Default)]
struct Path {
    counters: Vec<Counter>,
    /// The conditions on which the term is reached.
    guards: Vec<Term>,
}

struct Checker<'p> {
    problem: &'p Problem,
    /// For a variable that is an index: the least and greatest value that keep it in range, and where it is read.
    allowed: BTreeMap<VariableId, (i128, i128, Term)>,
    /// The lists of variables that must all differ.
    different: Vec<Vec<VariableId>>,
}

/// Takes residual rules, or terms that must be defined.
pub fn check_indices<'t>(
    problem: &Problem,
    terms: impl IntoIterator<Item = &'t Term>,
) -> Outcome<()> {
    let mut checker = Checker { problem, allowed: BTreeMap::new(), different: Vec::new() };
    for term in terms {
        problem.token().check()?;
        if term.any(&mut |node| matches!(node.kind, Kind::Index(..))) {
            checker.required(term, &Path::default())?;
        }
        checker.different.extend(different_variables(term));
    }
    checker.different.iter().try_for_each(|variables| checker.check_pigeonholes(variables))
}

fn different_variables(rule: &Term) -> Option<Vec<VariableId>> {
    let Kind::List(items) = &rule.call_of(Builtin::AllDifferent)?[0].kind else { return None };
    items
        .iter()
        .map(|item| if let Kind::Variable(it) = item.kind { Some(it) } else { None })
        .collect()
}

impl Checker<'_> {
    /// A term whose being false, or undefined, makes the rule false.
    fn required(&mut self, term: &Term, path: &Path) -> Outcome<()> {
        match &term.kind {
            Kind::And(parts) => parts.iter().try_for_each(|part| self.required(part, path)),
            Kind::Truth(inner) => self.required(inner, path),
            // The parts of an unrolled `any` share their place, and none of them need be true.
            Kind::Or(parts) if let [earlier @ .., last] = &parts[..] => {
                let is_any = earlier.iter().any(|part| part.span == last.span);
                if is_any { Ok(()) } else { self.required(last, &path.guarded(earlier)) }
            }
            Kind::If(condition, then, otherwise) => {
                let path = path.guarded(std::slice::from_ref(condition));
                self.required(then, &path).and_then(|()| self.required(otherwise, &path))
            }
            Kind::Comprehension(inner) if inner.collect == Collect::All => {
                self.required(&inner.body, &path.within(&inner.clauses, self.problem))
            }
            Kind::Compare(..) | Kind::Builtin(..) => {
                term.children().into_iter().try_for_each(|child| self.defined(child, path))
            }
            _ => self.defined(term, path),
        }
    }

    /// A term whose being undefined makes the rule false.
    fn defined(&mut self, term: &Term, path: &Path) -> Outcome<()> {
        inward(|| match &term.kind {
            _ if facts::is_truth(term) => Ok(()),
            Kind::Comprehension(inner) if inner.collect == Collect::Count => Ok(()),
            Kind::Comprehension(inner) => {
                self.defined(&inner.body, &path.within(&inner.clauses, self.problem))
            }
            Kind::If(condition, then, otherwise) => {
                let path = path.guarded(std::slice::from_ref(condition));
                self.defined(then, &path).and_then(|()| self.defined(otherwise, &path))
            }
            // A base is often one large list that many rules share.
            Kind::Index(base, index) => {
                self.check(term, base, index, path)?;
                self.defined(index, path)?;
                if matches!(base.kind, Kind::Index(..)) { self.defined(base, path) } else { Ok(()) }
            }
            _ => term.children().into_iter().try_for_each(|child| self.defined(child, path)),
        })
    }

    fn check(&mut self, whole: &Term, base: &Term, index: &Term, path: &Path) -> Outcome<()> {
        let problem = self.problem;
        let Some((first, last)) = self.indices(base) else { return Ok(()) };
        let read = [base, index].map(|term| problem.variables_of(term)).concat();
        let is_related = |guard: &Term| {
            problem.variables_of(guard).iter().any(|variable| read.contains(variable))
                || whole.free_locals().iter().any(|&local| guard.mentions(local))
        };
        if !path.guards.is_empty() && path.guards.iter().any(is_related) {
            return Ok(());
        }
        // Under a condition, an index that is merely too large for this board may be meant for another.
        let by_domains = path.guards.is_empty() && !problem.is_narrowed;
        let index = Affine::of(index, problem);
        let is_positive = |excess: Affine| {
            path.greatest(excess).least(problem, by_domains).is_some_and(|it| it > 0)
        };
        let thing = if routes(base, problem).is_some() { "stop" } else { "item" };
        let (message, hint) = if is_positive(Affine::constant(first).plus(-1, &index)) {
            ("comes before the first", format!("the first {thing} has the index {first}"))
        } else if is_positive(index.clone().plus(-1, &last))
            && (by_domains || !last.multiples.is_empty())
        {
            let hint = format!(
                "stop sooner; `consecutive(xs)` pairs each {thing} with the next, and stays in range"
            );
            ("goes past the last", hint)
        } else {
            if by_domains && path.counters.is_empty() && last.multiples.is_empty() {
                self.narrow(&index, first, last.constant, whole);
            }
            return Ok(());
        };
        let message = format!("this index always {message} {thing}, so the rule could never hold");
        Err(Diagnostic::new(message).hint(hint).at(whole.span).into())
    }

    /// The first and the last, if it is a list, a route, or a map whose keys are a range.
    fn indices(&self, base: &Term) -> Option<(i128, Affine)> {
        let is_sequence = match &base.kind {
            Kind::Variable(variable) => {
                matches!(
                    self.problem.variables[*variable].domain,
                    Domain::Routes(_) | Domain::Lists { .. }
                )
            }
            Kind::Builtin(builtin, _) => [
                Builtin::Stops,
                Builtin::Moves,
                Builtin::Track,
                Builtin::Sorted,
                Builtin::Reversed,
                Builtin::Digits,
            ]
            .contains(builtin),
            Kind::List(_) | Kind::Constant(Value::List(_)) => true,
            Kind::Map(entries) if !self.problem.is_narrowed => {
                let key =
                    |entry: Option<&Term>| Some(i128::from(facts::map_entry(entry?)?.0.as_i64()?));
                let (first, last) = (key(entries.first())?, key(entries.last())?);
                return (last - first + 1 == entries.len() as i128)
                    .then(|| (first, Affine::constant(last)));
            }
            _ => false,
        };
        is_sequence.then(|| (1, Affine::size(base, self.problem)))
    }

    fn narrow(&mut self, index: &Affine, first: i128, last: i128, whole: &Term) {
        let [(Atom::Term(term), factor)] = &index.multiples[..] else { return };
        let Kind::Variable(variable) = term.kind else { return };
        let ends = [first, last].map(|end| end - index.constant);
        let [low, high] = if *factor > 0 { ends } else { [ends[1], ends[0]] };
        let (low, high) = (Integer::div_ceil(&low, factor), Integer::div_floor(&high, factor));
        let own = self.problem.variables[variable].domain.as_elements();
        let is_narrowed = own.is_some_and(|own| between(own, low, high).len() < own.len());
        if is_narrowed {
            let entry = self.allowed.entry(variable).or_insert((low, high, whole.clone()));
            (entry.0, entry.1) = (entry.0.max(low), entry.1.min(high));
        }
    }

    /// Variables that all differ may be too many for the values that keep their indices in range.
    fn check_pigeonholes(&self, variables: &[VariableId]) -> Outcome<()> {
        let Some((.., violation)) =
            variables.iter().find_map(|variable| self.allowed.get(variable))
        else {
            return Ok(());
        };
        let (mut all, mut kept) = (Set::empty(), Set::empty());
        for variable in variables {
            let Some(own) = self.problem.variables[*variable].domain.as_elements() else {
                return Ok(());
            };
            let allowed = self.allowed.get(variable).map(|&(low, high, _)| between(own, low, high));
            (all, kept) = (all.union(own)?, kept.union(allowed.as_ref().unwrap_or(own))?);
        }
        if kept.len() >= variables.len() || all.len() < variables.len() {
            return Ok(());
        }
        let value = all.difference(&kept)?.first().iter().join("");
        let message = format!(
            "this index is out of range where the value is {value}, and some item always has that value"
        );
        let hint = "leave that item out with `if`, or bring the index round with `mod`";
        Err(Diagnostic::new(message).hint(hint).at(violation.span).into())
    }
}

fn between(set: &Set, low: i128, high: i128) -> Set {
    let end = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    set.intersection(&Set::range(end(low), end(high)))
}

impl Path {
    fn guarded(&self, conditions: &[Term]) -> Path {
        Path { guards: [&self.guards, conditions].concat(), ..self.clone() }
    }

    fn within(&self, clauses: &[Clause], problem: &Problem) -> Path {
        let mut path = self.clone();
        for clause in clauses {
            let (Clause::For(_, term) | Clause::If(term)) = clause;
            let ends = range_ends(term, problem);
            // An inner range that widens towards an end of an outer one is not empty there, if it is anywhere.
            for counter in path.counters.iter_mut().filter(|counter| term.mentions(counter.local)) {
                let width = ends.as_ref().map(|[low, high]| high.clone().plus(-1, low));
                let slope = width.and_then(|width| width.factor_of(counter.local));
                counter.low.take_if(|_| slope.is_none_or(|slope| slope > 0));
                counter.high.take_if(|_| slope.is_none_or(|slope| slope < 0));
            }
            match (clause, ends) {
                (Clause::For(Pattern::Name(local), _), Some([low, high])) => {
                    path.counters.push(Counter { local: *local, low: Some(low), high: Some(high) });
                }
                (Clause::For(..), _) => {}
                (Clause::If(_), _) => path.guards.push(term.clone()),
            }
        }
        path
    }

    /// The sum where each counter that can be is at the end that makes it greatest.
    fn greatest(&self, mut sum: Affine) -> Affine {
        for counter in self.counters.iter().rev() {
            let factor = sum.factor_of(counter.local).unwrap_or(0);
            if let Some(end) = if factor > 0 { &counter.high } else { &counter.low } {
                sum = if factor == 0 { sum } else { sum.substituted(counter.local, end) };
            }
        }
        sum
    }
}

fn range_ends(source: &Node, problem: &Problem) -> Option<[Affine; 2]> {
    let Kind::Binary(Operator::Range, low, high) = &source.kind else { return None };
    Some([low, high].map(|end| Affine::of(end, problem)))
}
