//! What a string literal stands for.

use itertools::Itertools;

use super::parser::{Builder, Pair, Parsed};
use crate::base::{Diagnostic, Span};

impl Builder<'_> {
    pub fn string(&self, pair: &Pair) -> Parsed<String> {
        let written = pair.as_str();
        match written.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\"")) {
            Some(lines) => Ok(dedent(lines)),
            None => unescape(&written[1..written.len() - 1], self.span(pair)),
        }
    }
}

fn unescape(inside: &str, span: Span) -> Parsed<String> {
    let mut characters = inside.char_indices();
    let mut text = String::with_capacity(inside.len());
    while let Some((at, character)) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        text.push(match escaped.map(|(_, escaped)| escaped) {
            None => character,
            Some('n') => '\n',
            Some(plain @ ('"' | '\\')) => plain,
            Some(other) => {
                let start = span.start + 1 + at as u32;
                return Err(Diagnostic::new(format!("`\\{other}` is not an escape"))
                    .hint(r#"the escapes are `\"`, `\\` and `\n`; in a path, write `/`"#)
                    .at(Span { start, end: start + 1 + other.len_utf8() as u32, ..span }));
            }
        });
    }
    Ok(text)
}

/// Drops the blank outer lines, and the indentation that the lines with text share.
fn dedent(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let has_text = |line: &&str| indentation(line).len() < line.len();
    let (Some(first), Some(last)) =
        (lines.iter().position(has_text), lines.iter().rposition(has_text))
    else {
        return String::new();
    };
    let shared = lines.iter().copied().filter(has_text).map(indentation).reduce(|shared, next| {
        &shared[..shared.bytes().zip(next.bytes()).take_while(|(a, b)| a == b).count()]
    });
    let shared = shared.unwrap_or("");
    lines[first..=last].iter().map(|line| line.strip_prefix(shared).unwrap_or("")).join("\n")
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
