//! What can be told of typed text before it is run.

use super::session::{Line, Role};
use crate::syntax::{TokenKind, tokens};

/// Whether it holds anything but comments and spaces.
pub fn has_code(text: &str) -> bool {
    tokens(text).any(|token| token.is_code())
}

/// Whether it ends in something that must be followed, such as `and` or a comma.
pub fn trails_off(text: &str) -> bool {
    let last = tokens(text).filter(|token| token.is_code()).last();
    last.is_some_and(|last| {
        matches!(last.kind, TokenKind::Symbol | TokenKind::Reserved)
            && !matches!(last.text, "true" | "false")
    })
}

/// Whether it ends within a string, where a path may be wanted.
pub fn ends_in_string(text: &str) -> bool {
    tokens(text).last().is_some_and(|token| token.kind == TokenKind::OpenText)
}

/// Whether it is a single question or expression, and so has a single answer.
pub fn is_one_question(text: &str) -> bool {
    let mut lines = Line::all_of(text).unwrap_or_default();
    lines.retain(|line| line.role != Role::Comment);
    matches!(&lines[..], [line] if line.is_one_question())
}
