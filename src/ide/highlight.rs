//! The parts of a text that get a colour.

use std::ops::Range;

use super::reference::ENTRIES;
use crate::syntax::{TokenKind, tokens};

/// Keywords only at the start of a line.
const STATEMENT_WORDS: &str =
    "title source print solve list count maximize minimize verify measure game play keys";

/// What a stretch of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// A reserved word, or one that starts a statement.
    Keyword,
    /// A name that there is [`help`](super::help) on.
    Library,
    /// A number.
    Number,
    /// A string, even one that is not closed.
    Text,
    /// A comment.
    Comment,
    /// Something that is no part of the language.
    Stray,
}

/// The stretches to colour, in bytes and in order. The text may be unfinished or wrong.
pub fn highlights(text: &str) -> impl Iterator<Item = (Range<usize>, Highlight)> {
    let mut last = TokenKind::LineBreak;
    tokens(text).filter_map(move |token| {
        let starts_line = std::mem::replace(&mut last, token.kind) == TokenKind::LineBreak;
        let is_statement = starts_line && STATEMENT_WORDS.split(' ').any(|word| word == token.text);
        let highlight = match token.kind {
            kind if kind == TokenKind::Reserved || is_statement => Highlight::Keyword,
            TokenKind::Word if ENTRIES.iter().any(|entry| entry.names.contains(&token.text)) => {
                Highlight::Library
            }
            TokenKind::Number => Highlight::Number,
            TokenKind::Text | TokenKind::OpenText => Highlight::Text,
            TokenKind::Comment => Highlight::Comment,
            TokenKind::Stray => Highlight::Stray,
            _ => return None,
        };
        Some((token.range(), highlight))
    })
}

#[cfg(test)]
mod tests {
    use super::Highlight::*;
    use super::*;

    #[test]
    fn a_statement_word_is_a_keyword_only_at_the_start_of_a_line() {
        let text = "count where count(x) > 2 # many\nprint \"a\" && \"b";
        let found: Vec<_> = highlights(text).map(|(range, kind)| (&text[range], kind)).collect();
        let expected = [
            ("count", Keyword),
            ("where", Keyword),
            ("count", Library),
            ("2", Number),
            ("# many", Comment),
            ("print", Keyword),
            ("\"a\"", Text),
            ("&&", Stray),
            ("\"b", Text),
        ];
        assert_eq!(found, expected);
    }
}
