//! Answers `measure`, and keeps the other questions away from real unknowns.

use std::ops::Bound::{Excluded, Included, Unbounded};

use itertools::Itertools;

use super::inquiry::PlanSummary;
use super::journal::Page;
use super::journal::records::Finished;
use super::script::{Manner, Script};
use super::{Finding, Reply, constant};
use crate::base::{Diagnostic, Outcome, Span, Stop, refuse};
use crate::compile::{Compiled, Problem, Puzzle};
use crate::measure::{self, Allowed, Measurement, Region};
use crate::tree::{DomainForm, Expected, Kind, Node, Operator, Question, Relation, Term};
use crate::value::{Number, Value};

impl Script<'_> {
    pub(super) fn measure(
        &self,
        question: &Question,
        page: Option<Page>,
        summary: &mut PlanSummary,
    ) -> Outcome<Reply> {
        let problem = real_problem(self.puzzle(question)?, question)?;
        let (region, claim) = (Region::of(&problem)?, self.allowed(question)?);
        if self.manner != Manner::Answer {
            summary.measure(&problem);
            return Err(Stop::Enough.into());
        }
        if page.as_ref().and_then(|page| page.journal.shard).is_some_and(|shard| shard.index > 0) {
            return Err(Stop::Shard.into());
        }
        let (found, stopped) = match page.as_ref().and_then(Page::recorded) {
            Some(Finished::Measure(found)) => (found, None),
            _ => region.measure(claim.as_ref(), &self.pool, self.grace)?,
        };
        if let (Some(page), None) = (page, stopped) {
            page.finish(Finished::Measure(found.clone()))?;
        }
        let is_left_open = claim.is_some() && found.holds.is_none() && stopped.is_none();
        let meaning = meaning(&problem, &found, is_left_open);
        Ok(Reply { stopped, meaning, nodes: found.boxes, ..Reply::of(Finding::Measure(found)) })
    }

    fn allowed(&self, question: &Question) -> Outcome<Option<Allowed>> {
        let Some(claim) = question.claim.as_ref().filter(|_| !self.scope.is_varied) else {
            return Ok(None);
        };
        let number = |term: &Term| -> Outcome<Number> {
            let value = constant(&self.scope.environment, term, "a claim is")?;
            value.to_number().cloned().map_err(|fault| fault.or_at(term.span))
        };
        Ok(Some(match &claim.expected {
            Expected::Compare(Relation::Less, end) => (Unbounded, Excluded(number(end)?)),
            Expected::Compare(Relation::AtMost, end) => (Unbounded, Included(number(end)?)),
            Expected::Compare(Relation::Greater, end) => (Excluded(number(end)?), Unbounded),
            Expected::Compare(Relation::AtLeast, end) => (Included(number(end)?), Unbounded),
            Expected::Compare(Relation::In, range)
                if let Kind::Binary(Operator::Range, low, high) = &range.kind =>
            {
                (Included(number(low)?), Included(number(high)?))
            }
            _ => {
                let message = "`measure` gives bounds, which can't settle this claim";
                let hint =
                    "claim an interval or a bound, as in `expect in 0.78..0.79` or `expect > 3`";
                return Err(Diagnostic::new(message).hint(hint).at(claim.span).into());
            }
        }))
    }

    /// `place` is that of the question, and is empty if the file asks none.
    pub(super) fn refuse_reals(&self, word: &str, place: Span) -> Outcome<()> {
        let is_real = &mut |node: &Node| match (&node.kind, node.constant()) {
            (_, Some(Value::Domain(domain))) => domain.has_reals(),
            (kind, _) => matches!(kind, Kind::Domain(DomainForm::Real, _)),
        };
        let Some(real) = self.scope.unknowns.iter().find(|unknown| unknown.domain.any(is_real))
        else {
            return Ok(());
        };
        let name = real.name(&self.scope.environment);
        let message = format!("`{word}` can't go through the values of `{name}`, which is real");
        let hint = "ask `measure` for the length, area or volume of the solutions";
        Err(Diagnostic::new(message)
            .hint(hint)
            .at(if place.start == place.end { real.domain.span } else { place })
            .into())
    }
}

fn real_problem(puzzle: Puzzle, question: &Question) -> Outcome<Problem> {
    if puzzle.unknowns.is_empty() {
        let hint = "declare one first, as in `find x: real in 0..1`";
        return refuse("there is no unknown to measure", hint);
    }
    for unknown in &puzzle.unknowns {
        let mistake = match unknown.domain.constant() {
            Some(Value::Domain(domain)) if domain.has_reals() => continue,
            Some(_) => measure::not_real(unknown.name(&puzzle.environment)),
            None => {
                puzzle.environment.token.check()?;
                Diagnostic::new("for `measure`, a domain can't depend on another unknown")
                    .hint("give it constant ends, and state the rest as a rule: `require y <= x`")
            }
        };
        return Err(mistake.at(unknown.domain.span).into());
    }
    match question.conditions.iter().cloned().fold(puzzle, Puzzle::with_rule).compile()? {
        Compiled::Whole(problem) => Ok(problem),
        Compiled::Waiting(..) | Compiled::Empty(_) => {
            unreachable!("the domains are constant and real")
        }
    }
}

fn meaning(problem: &Problem, found: &Measurement, is_left_open: bool) -> Vec<String> {
    let names = problem.variables.iter().map(|variable| &variable.name).join(", ");
    let extent = match problem.variables.len() {
        1 => "length",
        2 => "area",
        _ => "volume",
    };
    let mut sentences = vec![format!(
        "This is the {extent} of the solutions for {names}. An estimate is {}.",
        found.estimate
    )];
    if is_left_open {
        sentences.push(format!(
            "The {extent} is at an end of the claim, or too near it to tell: widen the claim."
        ));
    }
    sentences
}
