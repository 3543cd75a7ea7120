//! The types of the grammar, written with their parts after them: `map cell set int`.
//!
//! A capital letter is a variable. `many T` is a list, set or bag; `way T` is a `route T`, which has
//! a first stop, or a `loop T`, which has none. An `int` is also a `num`.

use std::collections::BTreeMap;

/// The types that an expression may have. The others, such as `domain T`, are pieces of syntax.
const VALUES: &[&str] = &[
    "bool", "int", "num", "text", "cell", "vertex", "angle", "move", "edge", "route", "loop",
    "way", "list", "set", "bag", "many", "map", "pair", "tree", "rooted", "part", "polygon",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub name: &'static str,
    pub parts: Vec<Type>,
}

pub type Bindings = BTreeMap<&'static str, Type>;

impl Type {
    pub fn parse(text: &'static str) -> Type {
        let mut words = text.split_whitespace();
        let whole = Type::read(&mut words);
        whole.filter(|_| words.next().is_none()).unwrap_or_else(|| panic!("`{text}` is no type"))
    }

    fn read(words: &mut impl Iterator<Item = &'static str>) -> Option<Type> {
        let name = words.next()?;
        let arity = match name {
            "map" | "pair" => 2,
            "list" | "set" | "bag" | "many" | "move" | "edge" | "route" | "loop" | "way" => 1,
            "domain" | "listed" | "graph" | "group" | "transform" | "tree" => 1,
            _ => 0,
        };
        Some(Type { name, parts: (0..arity).map(|_| Type::read(words)).collect::<Option<_>>()? })
    }

    pub fn is_value(&self) -> bool {
        VALUES.contains(&self.name)
    }

    pub fn is_variable(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    /// Itself, and every type within it.
    pub fn all(&self) -> Vec<&Type> {
        std::iter::once(self).chain(self.parts.iter().flat_map(Type::all)).collect()
    }

    /// The names that can stand for this one.
    pub fn kinds(&self) -> &[&'static str] {
        match self.name {
            "many" => &["list", "set", "bag"],
            "way" => &["route", "loop"],
            "num" => &["num", "int"],
            _ => std::slice::from_ref(&self.name),
        }
    }

    /// Whether it fits, to judge by the outermost names.
    pub fn may_fit(&self, wanted: &Type) -> bool {
        self.name == wanted.name
            || wanted.kinds().contains(&self.name)
            || self.is_variable()
            || wanted.is_variable()
    }

    /// Whether it can stand where `wanted` is needed. One of the two may hold variables.
    pub fn fits(&self, wanted: &Type, bindings: &mut Bindings) -> bool {
        for (variable, other) in [(self, wanted), (wanted, self)] {
            if variable.is_variable() {
                return bindings.entry(variable.name).or_insert_with(|| other.clone()) == other;
            }
        }
        self.may_fit(wanted)
            && self.parts.iter().zip(&wanted.parts).all(|(part, other)| part.fits(other, bindings))
    }

    pub fn with(&self, bindings: &Bindings) -> Type {
        bindings.get(self.name).cloned().unwrap_or_else(|| Type {
            name: self.name,
            parts: self.parts.iter().map(|part| part.with(bindings)).collect(),
        })
    }
}
