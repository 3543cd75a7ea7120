//! Why a computation gave no value.

use crate::base::limits::Stop;
use crate::base::source::Span;

pub type Outcome<T> = Result<T, Fault>;

/// Fails with a mistake that has no place yet.
pub fn refuse<T, E: From<Diagnostic>>(
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Result<T, E> {
    Err(Diagnostic::new(message).hint(hint).into())
}

/// Something that the user must change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub message: String,
    pub hint: Option<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Left for the evaluator, which knows the expression at hand.
    Unknown,
    /// An argument (from 0) of the call at hand; `offset` is a byte within it, if it is a string.
    Argument {
        index: usize,
        offset: Option<usize>,
    },
    At(Span),
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), hint: None, place: Place::Unknown }
    }

    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// A general hint, which gives way to a particular one.
    pub fn or_hint(self, hint: impl Into<String>) -> Diagnostic {
        if self.hint.is_some() { self } else { self.hint(hint) }
    }

    pub fn at(self, span: Span) -> Diagnostic {
        Diagnostic { place: Place::At(span), ..self }
    }

    pub fn at_argument(self, index: usize) -> Diagnostic {
        Diagnostic { place: Place::Argument { index, offset: None }, ..self }
    }

    /// Places it at a byte of the string that is the first argument.
    pub fn at_offset(self, offset: usize) -> Diagnostic {
        Diagnostic { place: Place::Argument { index: 0, offset: Some(offset) }, ..self }
    }

    /// The same report for a value that does not exist, such as a quotient by zero.
    pub fn undefined(self) -> Fault {
        Fault::Undefined(Box::new(self))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::From)]
pub enum Fault {
    #[from(Diagnostic)]
    Diagnostic(Box<Diagnostic>),
    /// Makes a rule false if it depends on an unknown, and is a mistake otherwise.
    Undefined(Box<Diagnostic>),
    /// The expression read an unknown that has no value yet.
    NeedsUnknown(Span),
    /// A limit was reached, now or in an earlier answer that this one uses.
    #[from]
    Stopped(Stop),
}

impl Fault {
    /// Gives the fault this place, unless it has one.
    pub fn or_at(mut self, span: Span) -> Fault {
        if let Fault::Diagnostic(mistake) | Fault::Undefined(mistake) = &mut self
            && !matches!(mistake.place, Place::At(_))
        {
            mistake.place = Place::At(span);
        }
        self
    }
}
