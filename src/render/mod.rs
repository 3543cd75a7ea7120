//! Answers as text, JSON and pictures.

pub mod explanation;
mod figure;
pub mod json;
pub mod reference;
pub mod style;
pub mod svg;
pub mod text;

use crate::query::{Answer, Finding};

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Answer {
    /// Whether its solutions are shown before their number, so that they can be shown as they are found.
    fn is_listing(&self) -> bool {
        self.question == "list" && !matches!(self.reply.finding, Finding::Table(_))
    }
}
