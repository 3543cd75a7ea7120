//! Tests of the checker. Examples are damaged at random, and sent through it, the parser and the formatter.

use std::path::Path;

use fastrand::Rng;

use super::typing::signature::Signature;
use super::{Checker, Mode};
use crate::base::{Place, Report, Source};
use crate::eval::library;
use crate::syntax::{self, Token};

const ROUNDS: u64 = 4_000;

const ODD_PIECES: [&str; 30] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "\"\"\"",
    "\\",
    "#",
    "\n",
    "\n    ",
    "\n\t",
    "\r",
    ",",
    ":",
    ".",
    "..",
    "->",
    "-",
    "=",
    "_",
    "0",
    "é",
    "“",
    "\u{a0}",
    "\u{1b}",
    "{:}",
    "[0]",
    " # note\n",
];

fn source(text: &str) -> Source {
    Source::new("damaged.puz", Path::new(""), text)
}

fn examples() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|end| end == "puz"));
    let fences = include_str!("../../docs/language.md").split("```");
    let fences = fences.filter_map(|fence| fence.strip_prefix("puz\n").map(str::to_owned));
    files.map(|file| Source::open(file.path()).unwrap().text).chain(fences).collect()
}

/// Changes one token: often for another of its kind, so that the text still parses.
fn damage(text: &mut String, spare: &[Token], rng: &mut Rng) {
    let Some(token) = rng.choice(syntax::tokens(text).collect::<Vec<_>>()) else { return };
    let mut others = std::iter::repeat_with(|| spare[rng.usize(..spare.len())]).take(100);
    let any = others.next().map_or("", |other| other.text);
    let alike = others.find(|other| other.kind == token.kind).map_or("", |other| other.text);
    let replacement = match rng.u8(..10) {
        0 => String::new(),
        1 => format!("{any} {}", token.text),
        2 => format!("{}{}", ODD_PIECES[rng.usize(..ODD_PIECES.len())], token.text),
        3 => format!("\n{}{}", " ".repeat(rng.usize(..9)), token.text),
        4 => format!("[{}]", token.text),
        _ => alike.to_owned(),
    };
    text.replace_range(token.range(), &replacement);
}

/// The tree as written, without its places.
fn meaning(text: &str) -> String {
    let tree = format!("{:?}", syntax::parse(text, 0, false));
    tree.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let comments = syntax::tokens(text).filter(|token| token.kind == syntax::TokenKind::Comment);
    comments.map(|token| token.text.trim_end()).collect()
}

#[test]
fn every_signature_of_the_library_can_be_read() {
    for entry in library::topics().flat_map(|(_, entries)| entries) {
        for text in entry.signatures {
            assert!(Signature::parse(text).is_some(), "{}{text}", entry.id.name());
        }
    }
}

/// Whether the text parses.
fn examine(mut checker: Checker, source_text: &str, mode: Mode) -> bool {
    let text = &source(source_text).text;
    for mistake in checker.check(source(source_text), mode).err().unwrap_or_default() {
        assert!(mistake.hint.is_some() && matches!(mistake.place, Place::At(_)), "{mistake:?}");
        let report = Report::of(&mistake, &checker.program().sources).render(false);
        assert!(report.contains("damaged.puz:") && !report.contains('\u{1b}'), "{report}");
    }
    let Ok(formatted) = syntax::format(&source(source_text)) else { return false };
    assert_eq!(meaning(&formatted), meaning(text));
    assert_eq!(comments(&formatted), comments(text));
    assert_eq!(syntax::format(&source(&formatted)).as_ref(), Ok(&formatted));
    true
}

#[test]
fn a_damaged_example_is_reported_or_accepted_and_keeps_its_meaning_when_formatted() {
    let (examples, (checker, _)) = (examples(), Checker::new());
    let spare: Vec<Token> = examples.iter().flat_map(|text| syntax::tokens(text)).collect();
    let mut parsed = 0;
    for seed in 0..ROUNDS {
        let mut rng = Rng::with_seed(seed);
        let mut text = examples[rng.usize(..examples.len())].clone();
        (0..rng.u8(1..4)).for_each(|_| damage(&mut text, &spare, &mut rng));
        let mode = if rng.bool() { Mode::File } else { Mode::Entry };
        let work = std::panic::AssertUnwindSafe(|| examine(checker.clone(), &text, mode));
        let outcome = std::panic::catch_unwind(work);
        parsed += u64::from(outcome.unwrap_or_else(|_| panic!("seed {seed} gives:\n{text}")));
    }
    assert!(parsed > ROUNDS / 10, "only {parsed} texts got past the parser");
}
