//! What a run reports as it goes.

use super::{Answer, Quote};
use crate::base::Report;

/// What a run reports as it goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The text of a `title` statement.
    Title(String),
    /// The text of a `source` statement.
    Source(String),
    /// Something that is legal, but probably not meant.
    Warning(Report),
    /// The next solutions of a `list` that is still running, in an answer that says nothing else yet.
    Solutions(Box<Answer>),
    /// After `Solutions`, it holds only the solutions that they did not.
    Answer(Box<Answer>),
    /// In place of an answer, when the interpreter only explains.
    Explanation(Explanation),
}

/// How a question would be searched.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub(crate) question: Quote,
    pub(crate) case: Vec<String>,
    /// Each variable's name, and its domain in words.
    pub(crate) variables: Vec<(String, String)>,
    pub(crate) constraints: Vec<Constraint>,
    /// Sentences on the search that was chosen, and why.
    pub(crate) method: Vec<String>,
}

/// A rule, or one part of it: a node of the constraint graph.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub rule: Quote,
    /// Places in `Explanation::variables`.
    pub variables: Vec<usize>,
    /// What it was compiled to; `None` if it is only checked at the end.
    pub form: Option<&'static str>,
}

pub type Sink<'a> = &'a mut dyn FnMut(Event);
