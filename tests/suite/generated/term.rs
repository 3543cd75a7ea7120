//! Generated text that remembers its typed parts, so that it can be shrunk.

use std::fmt;

use super::types::Type;

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: Type,
    /// The text before, between and after the parts.
    pub texts: Vec<String>,
    pub parts: Vec<Term>,
}

impl Term {
    pub fn word(text: &str, kind: Type) -> Term {
        Term { kind, texts: vec![text.into()], parts: Vec::new() }
    }

    pub fn line(text: &str) -> Term {
        Term::word(text, Type::parse("_line"))
    }

    pub fn line_of(opening: &str, part: Term) -> Term {
        Term { texts: vec![opening.into(), String::new()], parts: vec![part], ..Term::line("") }
    }

    /// Itself, and every term within it, the outer ones first.
    pub fn all(&self) -> Vec<&Term> {
        std::iter::once(self).chain(self.parts.iter().flat_map(Term::all)).collect()
    }

    /// The term at that place in `all`.
    pub fn at(&mut self, mut place: usize) -> &mut Term {
        if place == 0 {
            return self;
        }
        for part in &mut self.parts {
            let size = part.all().len();
            if place <= size {
                return part.at(place - 1);
            }
            place -= size;
        }
        unreachable!("the place is within the term")
    }
}

/// Whether it has an operator outside all brackets.
fn is_loose(text: &str) -> bool {
    let mut depth = 0;
    text.contains("..") && !text.contains(['(', '[', '{'])
        || text.chars().any(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth == 0 && " -^/".contains(c)
        })
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.texts[0])?;
        for (part, around) in self.parts.iter().zip(self.texts.windows(2)) {
            let (text, before, after) = (part.to_string(), &around[0], &around[1]);
            let is_opened = ["(", "[", "{", ", "].iter().any(|mark| before.ends_with(mark));
            let is_closed = after.starts_with([')', ']', '}', ',']) || after.starts_with(" for ");
            let is_last_of_line = self.kind.name == "_line" && after.is_empty();
            let is_set_off = is_opened && is_closed || is_last_of_line;
            match is_set_off || part.kind.name.starts_with('_') || !is_loose(&text) {
                true => write!(f, "{text}{after}")?,
                false => write!(f, "({text}){after}")?,
            }
        }
        Ok(())
    }
}
