//! The events of a run as one page of text.

use super::{Listing, Setting};
use crate::query::{Answer, Event};
use crate::render::explanation;
use crate::render::style::{FAINT, STRONG, styled};

type Put<'a> = &'a mut dyn FnMut(&str);

/// Lays out the events of a run as `puz` prints them, in colour.
///
/// Each method calls `put` with one line or several, without the last line break.
pub struct Transcript {
    setting: Setting,
    /// A list whose solutions are still coming.
    listing: Option<Listing>,
    case: Vec<String>,
    last: Option<Paragraph>,
}

/// An empty line parts paragraphs, save headings and short values that follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Paragraph {
    Heading,
    ShortValue,
    Other,
}

impl Transcript {
    /// An empty page.
    pub fn new(setting: Setting) -> Transcript {
        Transcript { setting, listing: None, case: Vec::new(), last: None }
    }

    /// Adds an event. Warnings are left out: see [`Error::render`](crate::Error::render).
    pub fn show(&mut self, event: &Event, put: Put) {
        match event {
            Event::Title(title) => self.write(Paragraph::Heading, &styled(STRONG, title), put),
            Event::Source(source) => self.write(Paragraph::Heading, &styled(FAINT, source), put),
            Event::Warning(_) => {}
            Event::Solutions(answer) => self.answer(answer, false, put),
            Event::Answer(answer) => self.answer(answer, true, put),
            Event::Explanation(plan) => {
                self.enter(&plan.case, put);
                self.paragraph(&explanation::text(plan, self.setting), put);
            }
        }
    }

    /// Adds text beside the answers.
    pub fn paragraph(&mut self, text: &str, put: Put) {
        self.write(Paragraph::Other, text, put);
    }

    /// Adds a heading, under which the cases are named afresh.
    pub fn section(&mut self, name: &str, put: Put) {
        self.paragraph(&styled(STRONG, format!("══ {name} ══")), put);
        self.case.clear();
    }

    fn write(&mut self, kind: Paragraph, text: &str, put: Put) {
        if self.last.replace(kind).is_some_and(|last| last != kind || kind == Paragraph::Other) {
            put("");
        }
        put(text);
    }

    fn enter(&mut self, case: &[String], put: Put) {
        if self.case != case {
            let name = if case.is_empty() { "the whole puzzle".into() } else { case.join(", ") };
            self.paragraph(&styled(STRONG, format!("── {name} ──")), put);
            self.case = case.to_vec();
        }
    }

    /// An answer, or if it is not final, the next solutions of a list.
    fn answer(&mut self, answer: &Answer, is_final: bool, put: Put) {
        self.enter(&answer.case, put);
        let (setting, mut listing) = (self.setting, self.listing.take());
        let mut started = listing.is_some();
        let put = &mut |lines: String| {
            if std::mem::replace(&mut started, true) {
                put(&lines);
                self.last = Some(Paragraph::Other);
            } else if answer.question == "print" && !lines.contains('\n') {
                self.write(Paragraph::ShortValue, &lines, put);
            } else {
                self.paragraph(&lines, put);
            }
        };
        match listing.take() {
            Some(listing) if is_final => listing.finish(answer, put),
            None if is_final => super::answer(answer, setting, put),
            begun => listing
                .insert(begun.unwrap_or_else(|| Listing::begin(answer, setting, put)))
                .extend(answer, put),
        }
        self.listing = listing;
    }
}
