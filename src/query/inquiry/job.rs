//! One pass over the solutions of a puzzle: how they are sorted, and how many are wanted.

use crate::base::Outcome;
use crate::compile::{Problem, traps};
use crate::eval::Evaluator;
use crate::tree::Term;
use crate::value::{Collate, Equivalence, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// One solution in each row, and a best one if there is an objective.
    One,
    Count,
    /// The count, and the first so many solutions of each row. With no `by`, it ends at that many.
    List(usize),
}

#[derive(Clone, Debug)]
pub struct Job {
    pub want: Want,
    pub by: Option<Term>,
    /// Always maximised.
    pub objective: Option<Term>,
    pub distinct: Option<Term>,
    pub group: Option<Equivalence>,
}

/// What a job's terms come to for one solution.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub key: Option<Value>,
    pub score: Option<Value>,
    pub distinction: Option<Value>,
}

impl Marks {
    pub fn equals(&self, other: &Marks) -> bool {
        self.score == other.score
            && (&self.key, &self.distinction).equals(&(&other.key, &other.distinction))
    }
}

/// The term, unless it is the same for every solution.
pub fn varying(term: &Option<Term>) -> Option<&Term> {
    term.as_ref().filter(|term| term.constant().is_none())
}

pub fn constant(term: &Option<Term>) -> Option<Value> {
    term.as_ref()?.constant().cloned()
}

impl Job {
    pub fn plain(want: Want) -> Job {
        Job { want, by: None, objective: None, distinct: None, group: None }
    }

    /// How many solutions each row keeps.
    pub fn room(&self) -> usize {
        match self.want {
            Want::One => 1,
            Want::Count => 0,
            Want::List(most) => most,
        }
    }

    /// Whether the first solutions to come settle it.
    pub fn ends_when_full(&self) -> bool {
        self.want != Want::Count && self.by.is_none() && self.objective.is_none()
    }

    /// The same job in terms of the problem's variables.
    pub fn residual(&self, problem: &mut Problem) -> Outcome<Job> {
        let mut residual =
            |term: &Option<Term>| term.as_ref().map(|term| problem.residual(term)).transpose();
        let job = Job {
            by: residual(&self.by)?,
            objective: residual(&self.objective)?,
            distinct: residual(&self.distinct)?,
            ..self.clone()
        };
        traps::check_indices(problem, &job.objective)?;
        Ok(job)
    }

    /// `None` if one of them is undefined, which excludes the solution.
    pub fn marks(&self, evaluator: &mut Evaluator) -> Outcome<Option<Marks>> {
        let mut values = [None, None, None];
        for (term, value) in
            [&self.by, &self.objective, &self.distinct].into_iter().zip(&mut values)
        {
            if let Some(term) = term {
                *value = evaluator.defined_value(term)?;
                match value {
                    None => return Ok(None),
                    Some(Value::Group(group)) => {
                        *group = group.in_standard_form(&evaluator.environment().token)?
                    }
                    Some(_) => {}
                }
            }
        }
        let [key, score, distinction] = values;
        if let Some((score, term)) = score.as_ref().zip(self.objective.as_ref()) {
            score.to_number().map_err(|fault| fault.or_at(term.span))?;
        }
        Ok(Some(Marks { key, score, distinction }))
    }
}
