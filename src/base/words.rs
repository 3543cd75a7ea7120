//! Pieces of sentences, for messages and answers.

use std::fmt::Display;

/// The longest piece of the user's text that a message quotes.
const QUOTED_CHARACTERS: usize = 40;

/// The user's text in backticks, cut short if it is long.
pub fn quote(text: &str) -> String {
    let line = text.lines().next().unwrap_or("");
    let shown: String = line.chars().take(QUOTED_CHARACTERS).collect();
    let cut = if shown.len() < text.len() { "…" } else { "" };
    format!("`{shown}{cut}`")
}

/// `1 move`, `2 moves`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a, b or c", where `conjunction` is "or".
pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// The candidate that the word most likely misspells.
pub fn nearest<'c>(word: &str, candidates: impl Iterator<Item = &'c str>) -> Option<&'c str> {
    let length = word.chars().count();
    if length > QUOTED_CHARACTERS {
        return None;
    }
    let (word, slack) = (word.to_lowercase(), length / 3);
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 2 * slack)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= slack.min(3))
        .min()
        .map(|(_, candidate)| candidate)
}
