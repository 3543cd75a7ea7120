//! Putting a term to the evaluator, for some values of a model's variables.

use std::sync::Arc;

use super::shape::{Codes, Shape};
use crate::base::fault::{Fault, Outcome};
use crate::eval::Evaluator;
use crate::model::OpaqueConstraint;
use crate::tree::{Term, VariableId};
use crate::value::Value;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub term: Term,
    /// What each variable of the term is, in terms of places in a row.
    pub inputs: Vec<(VariableId, Shape)>,
}

#[derive(Clone)]
pub struct Evaluating {
    pub question: Arc<Question>,
    pub codes: Arc<Codes>,
    pub evaluator: Evaluator,
}

impl Question {
    /// None if an input has no value.
    pub fn ask(
        &self,
        evaluator: &mut Evaluator,
        row: &[i64],
        codes: &Codes,
    ) -> Option<Outcome<Value>> {
        for (variable, shape) in &self.inputs {
            evaluator.assign(*variable, shape.value(row, codes)?);
        }
        Some(evaluator.value(&self.term))
    }
}

impl OpaqueConstraint for Evaluating {
    fn holds(&mut self, values: &[i64]) -> Option<bool> {
        match self.question.ask(&mut self.evaluator, values, &self.codes)? {
            Ok(value) => value.as_bool(),
            Err(fault) => matches!(fault, Fault::Undefined(_)).then_some(false),
        }
    }

    fn duplicate(&self) -> Box<dyn OpaqueConstraint> {
        Box::new(self.clone())
    }
}
