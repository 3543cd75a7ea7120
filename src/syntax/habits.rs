//! What to tell someone who writes as in another language, or pastes from a web page.

use super::token::{Token, TokenKind};
use crate::base::limits::NESTING;
use crate::base::{Diagnostic, quote, typed};

pub fn only_starts_statements(word: &str) -> bool {
    matches!(word, "let" | "def" | "find" | "require" | "param" | "use" | "case")
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("this is nested more than {NESTING} deep, which is the limit"))
        .hint("name some of the inner parts with `let` or `def`")
}

/// The mistake of a token that can stand nowhere.
pub fn foreign(token: Token) -> Option<Diagnostic> {
    match token.kind {
        TokenKind::Stray => Some(stray(token.text)),
        TokenKind::OpenText => Some(open_text(token.text)),
        _ => None,
    }
}

/// The mistake of `1,000`, which would be the two numbers 1 and 0.
pub fn thousands(token: Token, after: &str) -> Option<Diagnostic> {
    let next = after.strip_prefix(',').filter(|_| token.kind == TokenKind::Number)?;
    typed::is_thousands(next).then(|| {
        let written = quote(&format!("{},{}", token.text, &next[..3]));
        Diagnostic::new(format!("the comma in {written} would part two numbers")).hint(
            "write one number with its digits together, as in `1000`, and decimals after a point; for two numbers, put a space after the comma",
        )
    })
}

fn open_text(text: &str) -> Diagnostic {
    let hint = if text.starts_with("\"\"\"") {
        "end it with `\"\"\"`"
    } else if text.contains(['“', '”']) {
        "a curly quote can't end it: type a straight `\"`"
    } else {
        "end it with `\"` on the same line; a string of several lines goes between `\"\"\"` and `\"\"\"`"
    };
    Diagnostic::new("this string is never closed").hint(hint)
}

fn stray(text: &str) -> Diagnostic {
    let first = text.chars().next().unwrap_or(' ');
    if first.is_ascii_digit() {
        return bad_number(text);
    }
    if let Some(mistake) = invisible(first) {
        return mistake;
    }
    let hint = foreign_operator(text)
        .map(str::to_owned)
        .or_else(|| plain_spelling(first).map(|plain| format!("type `{plain}` instead")))
        .or_else(|| {
            let plain = typed::plain_character(first);
            (plain != first).then(|| format!("type `{plain}` instead"))
        })
        .unwrap_or_else(|| "remove it, or put it in a string or after a `#`".to_owned());
    let what = match first {
        '“' | '”' | '„' | '‘' | '’' => format!("the curly quote `{first}`"),
        _ if first != '-' && typed::is_dash(first) => format!("the typeset dash `{first}`"),
        _ => quote(text),
    };
    Diagnostic::new(format!("{what} is not part of the language")).hint(hint)
}

fn invisible(character: char) -> Option<Diagnostic> {
    let (what, hint) = match character {
        '\u{2028}' | '\u{2029}' => {
            ("an unusual line break", "word processors use these: delete it, and press Enter")
        }
        '\0' => ("a zero byte", "save the file as plain text in UTF-8"),
        '\u{a0}' | '\u{202f}' => {
            ("a non-breaking space", "web pages use these: type an ordinary space instead")
        }
        _ if character.is_whitespace() => ("an unusual space", "type an ordinary space instead"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{206f}' | '\u{feff}' => {
            ("an invisible character", "delete it, or type the line again")
        }
        '\u{300}'..='\u{36f}' => {
            ("an accent that is apart from its letter", "type the accented letter as one character")
        }
        _ if character.is_control() => ("a control character", "delete it, or type the line again"),
        _ => return None,
    };
    Some(Diagnostic::new(format!("here is {what} (U+{:04X})", character as u32)).hint(hint))
}

fn bad_number(text: &str) -> Diagnostic {
    let letters = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let digits = &text[..text.len() - letters.len()];
    let digits_after = |mark| {
        let rest = letters.strip_prefix(mark);
        rest.filter(|rest| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let hint = if letters.starts_with('_') {
        format!("write the digits together: {}", quote(&text.replace('_', "")))
    } else if let Some(power) = digits_after('e') {
        format!("write {}", quote(&format!("{digits} * 10^{power}")))
    } else if let Some(ranks) = digits_after('x') {
        format!("a board of that size is {}", quote(&format!("rect({digits}, {ranks})")))
    } else {
        let product = quote(&format!("{digits} * {letters}"));
        format!("a name starts with a letter, and a product is written {product}")
    };
    Diagnostic::new(format!("{} is neither a number nor a name", quote(text))).hint(hint)
}

fn foreign_operator(text: &str) -> Option<&'static str> {
    Some(match text {
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`; for a factorial, `product(1..n)`",
        "~" => "write `not`",
        "%" => "write `mod` for a remainder; a comment starts with `#`",
        "**" => "a power is written with `^`",
        "//" => "a comment starts with `#`; division that rounds down is `div`",
        "/*" => "a comment starts with `#` and ends with its line",
        ";" => "a statement ends with its line, so give each a line of its own",
        "===" | "<=>" => "write `==`",
        "!==" | "<>" => "write `!=`",
        "=<" => "write `<=`",
        "=>" => "write `implies`, or `>=` for \"at least\"",
        ":=" => "write `let name = value`",
        "+=" | "-=" | "*=" => "a name keeps its value; in a game's move, write `n = n + 1`",
        "..." | "..=" | "..<" => "write `a..b`, which includes both ends",
        "'" | "`" => "a string goes between double quotes, as in `\"red\"`",
        "?" => "write `if c then a else b`",
        "\\" => "to continue a statement, indent its next line; the difference of sets is `-`",
        _ => return None,
    })
}

fn plain_spelling(character: char) -> Option<&'static str> {
    Some(match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '″' => "\"",
        '∖' => "-",
        '×' | '·' | '⋅' | '∗' => "*",
        '÷' | '⁄' => "/",
        '≤' | '⩽' | '⊆' => "<=",
        '≥' | '⩾' | '⊇' => ">=",
        '≠' => "!=",
        '…' => "..",
        '→' => "->",
        '⇒' => "implies",
        '∈' => "in",
        '∉' => "not in",
        '∪' => "|",
        '∩' => "&",
        '∧' => "and",
        '∨' => "or",
        '¬' => "not",
        '∅' => "{}",
        '²' => "^2",
        '³' => "^3",
        '½' => "1/2",
        _ => return None,
    })
}
