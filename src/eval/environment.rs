//! What the names declared by statements stand for.

use std::sync::Arc;

use crate::base::{Outcome, Stop, StopToken};
use crate::tree::{GameId, GlobalId, Program, Term};
use crate::value::Value;

/// Solves a game, given its arguments and its `within`.
pub type Winner = fn(&Arc<Environment>, GameId, &[Value], Option<&Value>) -> Outcome<Value>;

#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub program: Arc<Program>,
    pub token: StopToken,
    /// Handed in, since the solver of games is built on the evaluator.
    pub winner: Option<Winner>,
    bindings: Vec<Binding>,
}

#[derive(Clone, Debug)]
pub enum Binding {
    /// Its statement has not run.
    Unset,
    Known(Value),
    Unknown,
    /// A `let` that uses unknowns; in a compiled problem, also an unknown in terms of its variables.
    Derived(Term),
    /// It comes from an answer that was not finished.
    Open(Stop),
}

impl Environment {
    pub fn binding(&self, global: GlobalId) -> &Binding {
        self.bindings.get(global.index()).unwrap_or(&Binding::Unset)
    }

    pub fn bind(&mut self, global: GlobalId, binding: Binding) {
        if self.bindings.len() <= global {
            self.bindings.resize(global.index() + 1, Binding::Unset);
        }
        self.bindings[global.index()] = binding;
    }
}
