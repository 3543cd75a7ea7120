//! Cuts any text into tokens, for the layout, the formatter and highlighting.

use std::ops::Range;

use crate::base::Span;

/// The words that can't be names.
pub const RESERVED: [&str; 23] = [
    "let", "def", "find", "require", "param", "use", "case", "for", "in", "if", "then", "else",
    "and", "or", "not", "implies", "true", "false", "on", "div", "mod", "where", "expect",
];

/// Operators of other languages, which would otherwise be read as two of ours.
const FOREIGN: [&str; 18] = [
    "===", "!==", "...", "..=", "..<", "<=>", "&&", "||", "**", "//", "/*", "<>", "=>", "=<", ":=",
    "+=", "-=", "*=",
];

const PAIRED: [&str; 6] = ["==", "!=", "<=", ">=", "..", "->"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Reserved,
    /// A name, or a word that is a keyword only in its place.
    Word,
    Number,
    Text,
    /// A string without its closing quotes.
    OpenText,
    Comment,
    LineBreak,
    Open,
    Close,
    Symbol,
    /// Something that is no part of the language.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: TokenKind,
    pub text: &'s str,
    /// In bytes.
    pub start: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn span(&self, source: u32) -> Span {
        Span { source, start: self.start as u32, end: self.range().end as u32 }
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::LineBreak)
    }
}

/// Everything in the text but its spaces and tabs.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t']);
        let (kind, length) = first_token(rest)?;
        let token = Token { kind, text: &rest[..length], start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '\n' => (TokenKind::LineBreak, 1),
        // What an editor may show as a line's end must not hide the next line in a comment.
        '#' => (TokenKind::Comment, run(text, |c| !matches!(c, '\n' | '\u{2028}' | '\u{2029}'))),
        '(' | '[' | '{' => (TokenKind::Open, 1),
        ')' | ']' | '}' => (TokenKind::Close, 1),
        ',' => (TokenKind::Symbol, 1),
        '"' => string(text),
        '0'..='9' => number(text),
        _ if is_letter(first) => {
            let word = &text[..run(text, is_letter)];
            let kind = if RESERVED.contains(&word) { TokenKind::Reserved } else { TokenKind::Word };
            (kind, word.len())
        }
        _ => symbol(text, first),
    })
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() || c.is_ascii_digit() || c == '_'
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn number(text: &str) -> (TokenKind, usize) {
    let digits = |text| run(text, |c| c.is_ascii_digit());
    let whole = digits(text);
    let length = match text[whole..].strip_prefix('.').map(digits) {
        None | Some(0) => whole,
        Some(decimals) => whole + 1 + decimals,
    };
    match run(&text[length..], is_letter) {
        0 => (TokenKind::Number, length),
        letters => (TokenKind::Stray, length + letters),
    }
}

fn string(text: &str) -> (TokenKind, usize) {
    if let Some(inside) = text.strip_prefix("\"\"\"") {
        let closed = inside.find("\"\"\"").map(|length| (TokenKind::Text, length + 6));
        return closed.unwrap_or((TokenKind::OpenText, text.len()));
    }
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' => return (TokenKind::OpenText, at),
            b'"' if !escaped => return (TokenKind::Text, at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    (TokenKind::OpenText, text.len())
}

fn symbol(text: &str, first: char) -> (TokenKind, usize) {
    if let Some(foreign) = FOREIGN.iter().find(|&foreign| text.starts_with(foreign)) {
        (TokenKind::Stray, foreign.len())
    } else if PAIRED.iter().any(|paired| text.starts_with(paired)) {
        (TokenKind::Symbol, 2)
    } else if "+-*/^&|<>=:.".contains(first) {
        (TokenKind::Symbol, 1)
    } else {
        (TokenKind::Stray, first.len_utf8())
    }
}
