//! Makes a failing puzzle as short as it can be while it fails in the same way.

use super::laws::{Failure, Finding, check};
use super::productions::SOURCES;
use super::puzzles::Puzzle;
use super::term::Term;
use super::types::Bindings;

const MOST_CHECKS: usize = 1500;

pub fn shrunk(mut puzzle: Puzzle, mut failure: Failure) -> (Puzzle, Failure) {
    let mut tried = std::collections::HashSet::new();
    loop {
        let length = puzzle.text().len();
        let mut smaller: Vec<(String, Puzzle)> =
            variants(&puzzle).into_iter().map(|variant| (variant.text(), variant)).collect();
        smaller.retain(|(text, variant)| text.len() < length && variant.is_lawful());
        smaller.sort_by_key(|(text, _)| text.len());
        let found = smaller.into_iter().find_map(|(text, variant)| {
            match (tried.len() < MOST_CHECKS && tried.insert(text)).then(|| check(&variant))? {
                Finding::Fails(again) if again.kind == failure.kind => Some((variant, again)),
                _ => None,
            }
        });
        match found {
            Some(found) => (puzzle, failure) = found,
            None => return (puzzle, failure),
        }
    }
}

/// The puzzle without a line, or with another term of the same type for one of its own. Those that
/// lose a name are refused when they are run.
fn variants(puzzle: &Puzzle) -> Vec<Puzzle> {
    let mut variants = Vec::new();
    for (number, line) in puzzle.lines.iter().enumerate() {
        if number + 1 < puzzle.lines.len() {
            variants.push(puzzle.clone());
            variants.last_mut().unwrap().lines.remove(number);
        }
        for (place, term) in line.all().into_iter().enumerate() {
            for other in substitutes(term, puzzle) {
                variants.push(puzzle.clone());
                *variants.last_mut().unwrap().lines[number].at(place) = other;
            }
        }
    }
    variants
}

/// The terms within it, and the constants, that have its type.
fn substitutes(term: &Term, puzzle: &Puzzle) -> Vec<Term> {
    let constants = SOURCES.iter().filter_map(|production| {
        let template = &production.template;
        let is_plain = template.holes.is_empty() && !template.texts[0].contains(" // ");
        (is_plain && production.invariance >= puzzle.invariance)
            .then(|| Term::word(template.texts[0], template.kind.clone()))
    });
    let all = term.all().into_iter().skip(1).cloned().chain(constants);
    all.filter(|other| other.kind.fits(&term.kind, &mut Bindings::new()))
        .map(|other| Term { kind: term.kind.clone(), ..other })
        .collect()
}
