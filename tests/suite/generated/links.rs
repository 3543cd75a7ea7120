//! Finds the productions that give a type or take one, and remembers them.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use super::productions::{Hole, OPERATORS, Production, SOURCES};
use super::types::{Bindings, Type};

/// A production, as it meets a type.
#[derive(Clone)]
pub struct Link {
    pub production: &'static Production,
    pub bindings: Bindings,
    /// For an operator: the hole that takes the type, and how many of its holes could.
    pub hole: usize,
    pub rivals: usize,
}

impl Link {
    pub fn giving(&self, wanted: &Type) -> Option<Link> {
        let mut link = self.clone();
        let kind = self.production.template.kind.with(&self.bindings);
        kind.fits(wanted, &mut link.bindings).then_some(link)
    }
}

/// By the type, and the type of the graph's nodes.
type Memory = LazyLock<Mutex<HashMap<(Type, Type), &'static [Link]>>>;

fn matched(kind: &Type, wanted: &Type, node: &Type) -> Option<Bindings> {
    let mut bindings = Bindings::from([("N", node.clone())]);
    kind.fits(wanted, &mut bindings).then_some(bindings)
}

pub fn sources_of(wanted: &Type, node: &Type) -> &'static [Link] {
    static KNOWN: Memory = LazyLock::new(Mutex::default);
    let link = |production: &'static Production| {
        let bindings = matched(&production.template.kind, wanted, node)?;
        Some(Link { production, bindings, hole: 0, rivals: 1 })
    };
    let all = || &*SOURCES.iter().filter_map(link).collect::<Vec<_>>().leak();
    KNOWN.lock().unwrap().entry((wanted.clone(), node.clone())).or_insert_with(all)
}

pub fn operators_on(kind: &Type, node: &Type) -> &'static [Link] {
    static KNOWN: Memory = LazyLock::new(Mutex::default);
    let links = |production: &'static Production| {
        let holes = production.template.holes.iter().enumerate();
        let taking = holes.filter_map(|(hole, taken)| match taken {
            Hole::Plain(taken) => Some((hole, matched(kind, taken, node)?)),
            _ => None,
        });
        let taking: Vec<_> = taking.collect();
        let rivals = taking.len();
        taking.into_iter().map(move |(hole, bindings)| Link { production, bindings, hole, rivals })
    };
    let all = || &*OPERATORS.iter().flat_map(links).collect::<Vec<_>>().leak();
    KNOWN.lock().unwrap().entry((kind.clone(), node.clone())).or_insert_with(all)
}
