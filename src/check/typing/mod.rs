//! The third pass: finds the types that can be known, and refuses only what is certainly wrong.
//!
//! It also marks each true-or-false value that might be undefined with `Kind::Truth`.

mod call;
mod domain;
mod hints;
mod operator;
pub(super) mod signature;
mod statement;
mod term;
mod types;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, Span};
use crate::tree::{Builtin, FunctionId, GlobalId, Program, Statement, Term};
use call::Variant;
use signature::Signature;
use types::Type;

/// What is known of everything declared so far.
#[derive(Clone, Debug, Default)]
pub struct Types {
    globals: FxHashMap<GlobalId, Type>,
    /// The first variant of each function takes any arguments.
    variants: FxHashMap<FunctionId, Vec<Variant>>,
    /// The original of each function that is a variant's copy.
    copies: FxHashMap<FunctionId, FunctionId>,
}

impl Types {
    pub fn check(
        &mut self,
        program: &mut Program,
        source: u32,
        statements: &mut [Statement],
        mistakes: &mut Vec<Diagnostic>,
    ) {
        let mut typer = Typer::new(self, program, mistakes);
        typer.block(statements);
        typer.check_definitions(source);
    }

    pub fn check_term(
        &mut self,
        program: &mut Program,
        term: &mut Term,
        mistakes: &mut Vec<Diagnostic>,
    ) {
        Typer::new(self, program, mistakes).value(term);
    }
}

struct Typer<'p> {
    known: &'p mut Types,
    program: &'p mut Program,
    mistakes: &'p mut Vec<Diagnostic>,
    signatures: FxHashMap<Builtin, Rc<[Signature]>>,
    frame: Frame,
    /// How many bodies of functions are being checked.
    depth: usize,
}

#[derive(Default)]
struct Frame {
    locals: Vec<Type>,
    /// The call whose argument types the body at hand is checked with.
    call: Option<Span>,
    /// Whether mistakes go unreported, since the code at hand may never run with these types.
    is_quiet: bool,
}

impl<'p> Typer<'p> {
    fn new(
        known: &'p mut Types,
        program: &'p mut Program,
        mistakes: &'p mut Vec<Diagnostic>,
    ) -> Self {
        let (signatures, frame) = Default::default();
        Typer { known, program, mistakes, signatures, frame, depth: 0 }
    }

    /// Reports a mistake, and gives the type that causes no other.
    fn refuse(&mut self, mut mistake: Diagnostic, mut span: Span) -> Type {
        match self.frame.call {
            _ if self.frame.is_quiet => return Type::Any,
            Some(call) if call.source != span.source => span = call,
            Some(call) => {
                let line = self.program.sources.line(call);
                mistake.message += &format!(", in the call on line {line}");
            }
            None => {}
        }
        self.mistakes.push(mistake.at(span));
        Type::Any
    }

    /// Checks code that may be skipped. A function may choose what it runs by what it is given.
    fn conditionally<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_quiet = self.frame.is_quiet;
        self.frame.is_quiet |= self.frame.call.is_some();
        let result = work(self);
        self.frame.is_quiet = was_quiet;
        result
    }

    fn in_frame<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }
}
