//! Graphs written as chains of names: "A-B-C, A-D".

use std::borrow::Cow;

use itertools::Itertools;

use crate::base::{Diagnostic, Fault, Outcome, quote, typed};
use crate::value::Value;

const FORM: &str = "one dash joins two names and a comma parts two chains, as in \"A-B-C, A-D\"; `digraph` makes each dash one-way";
const SPACES: &str = "put a comma between chains, as in \"A-B, C-D\"; a name of several words needs spaces round its dashes, as in \"Rome - New York - Oslo\", or pairs: `graph([(\"A\", \"B C\")])`";
const PAIRS: &str = "if it is a name, give pairs and nodes: `graph([(\"Stoke-on-Trent\", \"St. Ives\")], [\"Oslo\"])`";

type Chains = (Vec<(Value, Value)>, Vec<Value>);

/// The pairs, and the first name of each chain. A line's end parts chains as a comma does.
pub fn read(text: &str) -> Outcome<Chains> {
    let mistake = |part: &str, message: String, hint: &str| -> Fault {
        let offset = part.as_ptr() as usize - text.as_ptr() as usize;
        Diagnostic::new(message).hint(hint).at_offset(offset).into()
    };
    if let Some((_, arrow)) = text.match_indices(typed::is_arrow).next() {
        let message = format!("an arrow such as `{arrow}` does not join names");
        return Err(mistake(arrow, message, FORM));
    }
    let chains = text.split(|mark| matches!(typed::plain_character(mark), ',' | ';' | '\n'));
    let chains = chains.filter(|chain| !typed::tidy(chain).is_empty());
    let written = chains.map(|chain| chain.split(typed::is_dash).collect_vec()).collect_vec();
    let names = written.iter().map(|chain| chain.iter().map(|name| typed::tidy(name)).collect());
    let names: Vec<Vec<_>> = names.collect();
    let uses = names.iter().flatten().map(|name| &**name).counts();
    let has_edges = names.iter().any(|chain| chain.len() > 1);
    for (chain, tidy) in written.iter().zip(&names) {
        let has_spaced_dash = chain
            .iter()
            .tuple_windows()
            .any(|(a, b)| a.ends_with(char::is_whitespace) && b.starts_with(char::is_whitespace));
        for (place, (&part, name)) in chain.iter().zip(tidy).enumerate() {
            let is_word = |name: &str| name.chars().filter(|mark| mark.is_alphabetic()).count() > 1;
            let is_inner = 0 < place && place + 1 < chain.len();
            let is_tight = part.trim() == part;
            let words = || name.split_whitespace();
            let is_known = |word| uses.contains_key(word);
            let may_be_two = words().count() > 1
                && (!words().any(is_word)
                    || name.contains("  ")
                    || part.trim().contains('\t')
                    || words().all(is_known)
                    || is_inner
                        && uses[&**name] == 1
                        && (is_tight || words().any(is_known) || !words().all_unique()));
            let may_be_half = has_spaced_dash
                && !part.ends_with(char::is_whitespace)
                && is_word(name)
                && chain
                    .get(place + 1)
                    .is_some_and(|next| next.starts_with(char::is_alphabetic) && is_word(next));
            let is_an_edge = || match name.chars().collect_vec()[..] {
                [a, b] => !has_edges && a.is_uppercase() && b.is_uppercase(),
                _ => {
                    name.trim_matches(['=', '~', '─']).contains(['=', '~', '─'])
                        || chain.len() == 1 && name.contains([':', '|'])
                }
            };
            let has_full_stop = name.strip_suffix('.').is_some_and(|rest| {
                is_known(rest) || rest.chars().count() == 1 && uses[&**name] == 1
            });
            let (cause, hint) = match () {
                _ if name.is_empty() => {
                    return Err(mistake(part, "expected the name of a node here".into(), FORM));
                }
                _ if may_be_two => ("could be one name, or the ends of two chains", SPACES.into()),
                _ if may_be_half => (
                    "could be a name, or the start of one with a hyphen",
                    format!("space all the dashes of a chain alike; {PAIRS}"),
                ),
                _ if is_an_edge() => {
                    ("could be a name or an edge", format!("a dash joins two names; {PAIRS}"))
                }
                _ if has_full_stop || typed::opens(name).is_some() => (
                    "has punctuation that may be no part of the name",
                    format!("take it out; {PAIRS}"),
                ),
                _ => continue,
            };
            return Err(mistake(part.trim_start(), format!("{} {cause}", quote(name)), &hint));
        }
    }
    if let Some((one, other)) = typed::look_alikes(names.iter().flatten().map(|name| &**name)) {
        let message = format!("{one:?} and {other:?} differ only in the style of a character");
        let hint = "spell a node alike everywhere";
        return Err(Diagnostic::new(message).hint(hint).at_argument(0).into());
    }
    let node = |name: &Cow<str>| Value::from(&**name);
    let pairs = names.iter().flat_map(|chain| chain.iter().map(node).tuple_windows());
    Ok((pairs.collect(), names.iter().map(|chain| node(&chain[0])).collect()))
}
