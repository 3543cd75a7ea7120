//! Makes solutions ready to show, and checks each once more against the rules as written.

use super::job::{Job, Marks};
use super::results::{Entry, Key};
use super::verify::Verifier;
use crate::base::{Fault, Outcome};
use crate::compile::{Puzzle, reaches};
use crate::eval::{Binding, Environment};
use crate::query::{Chosen, Solution};
use crate::tree::{Builtin, Kind, Node, Term};
use crate::value::{Collated, Value};

pub struct Presenter<'a> {
    puzzle: &'a Puzzle,
    job: &'a Job,
    showing: &'a [Term],
    guides: Vec<Term>,
    verifier: Verifier<'a>,
}

/// Whether a picture of a solution would want it: the rows of a plantation, or the graph that is coloured.
fn is_guide(environment: &Environment, node: &Node) -> bool {
    let is_off_board = |value: &Value| {
        let first = value.as_graph().and_then(|graph| graph.nodes().first());
        first.is_some_and(|node| node.as_cell().is_none())
    };
    match &node.kind {
        Kind::Global(global) => {
            matches!(environment.binding(*global), Binding::Known(value) if is_off_board(value))
        }
        Kind::Constant(value) => is_off_board(value),
        Kind::Builtin(builtin, _) if builtin.definition().is_value() => {
            builtin.definition().signatures == ["graph"]
        }
        _ => node.call_of(Builtin::Lines).is_some() && node.free_locals().is_empty(),
    }
}

impl<'a> Presenter<'a> {
    pub fn new(puzzle: &'a Puzzle, job: &'a Job, showing: &'a [Term]) -> Presenter<'a> {
        let mut guides: Vec<Term> = Vec::new();
        for rule in &puzzle.rules {
            reaches(&puzzle.environment, &rule.term, &mut |node| {
                if is_guide(&puzzle.environment, node)
                    && !guides.iter().any(|guide| **guide == *node)
                {
                    guides.push(node.clone().into());
                }
                false
            });
        }
        Presenter { puzzle, job, showing, guides, verifier: Verifier::new(puzzle) }
    }

    /// Gives the solutions that a row has kept, or as many as there is time for.
    pub fn present(
        &mut self,
        key: &Key,
        entry: &Entry,
        take: &mut dyn FnMut(Solution),
    ) -> Outcome<()> {
        for values in entry.solutions() {
            self.puzzle.environment.token.check()?;
            let is_as_filed = |marks: Marks| {
                Collated(marks.key) == *key && (entry.best.is_none() || marks.score == entry.best)
            };
            if !self.verifier.judge(values, self.job)?.is_some_and(is_as_filed) {
                return Err(super::defect().into());
            }
            take(self.solution()?);
        }
        Ok(())
    }

    /// The one that the verifier holds.
    fn solution(&mut self) -> Outcome<Solution> {
        let (environment, evaluator) = (&self.puzzle.environment, &mut self.verifier.evaluator);
        let mut solution = Solution::default();
        for unknown in &self.puzzle.unknowns {
            let domain = evaluator.value(&unknown.domain)?;
            let name = unknown.name(environment).to_owned();
            solution.unknowns.push(Chosen {
                name,
                value: evaluator.value(&unknown.term())?,
                domain,
            });
        }
        for term in self.showing {
            let text = environment.program.sources.text(term.span);
            solution.showing.push((text.to_owned(), evaluator.defined_value(term)?));
        }
        for guide in &self.guides {
            match evaluator.value(guide) {
                Ok(lines) => solution.guides.push(lines),
                Err(stop @ Fault::Stopped(_)) => return Err(stop),
                // The rule may never come to it.
                Err(_) => {}
            }
        }
        Ok(solution)
    }
}
