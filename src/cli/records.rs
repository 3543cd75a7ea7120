//! Writes answers as lines of JSON: a list's as its solutions come, and a shard's with its result.

use std::io::{self, Seek, Write};

use super::console::Console;
use crate::base::host::{HOST, Spool};
use crate::query::Answer;
use crate::render::json;
use crate::search::Shard;

#[derive(Default)]
pub struct Records {
    pub shard: Option<Shard>,
    /// The members of a shard's latest line, which may have to carry the result.
    held: Option<String>,
    /// While a list's line is open: its `showing` so far.
    showing: Option<Box<dyn Spool>>,
}

impl Records {
    pub fn solutions(&mut self, answer: &Answer, console: &mut Console) {
        let solutions = &answer.reply.solutions;
        if solutions.is_empty() {
            return;
        }
        let (lead, comma) = match self.showing {
            None => (format!("{{{},\"solutions\":[", json::question(answer)), ""),
            Some(_) => (",".to_owned(), ","),
        };
        let spool = self.showing.get_or_insert_with(|| HOST.spool());
        console.verbatim(|out| {
            if let Some(shown) = json::shown(solutions) {
                write!(spool, "{comma}{shown}")?;
            }
            write!(out, "{lead}{}", json::chosen(solutions))
        });
    }

    pub fn answer(&mut self, answer: &Answer, console: &mut Console) {
        if self.showing.is_some() {
            self.solutions(answer, console);
            self.close(&json::conclusion(answer), console);
        } else if self.shard.is_some() {
            self.release(None, console);
            self.held = Some(json::members(answer));
        } else {
            console.verbatim(|out| writeln!(out, "{}", answer.to_json()));
        }
    }

    /// Ends the line of a list that a mistake has cut short.
    pub fn break_off(&mut self, console: &mut Console) {
        self.close(json::BROKEN_OFF, console);
    }

    /// Writes a shard's last line. Only one that is finished has a result.
    pub fn release(&mut self, result: Option<&str>, console: &mut Console) {
        let held =
            self.held.take().or_else(|| result.map(|_| format!("\"format\":{}", json::FORMAT)));
        if let Some((members, shard)) = held.zip(self.shard) {
            let result = result
                .map(|result| format!(",\"result\":{}", json::line(&result)))
                .unwrap_or_default();
            console.verbatim(|out| {
                writeln!(out, "{{{members},\"shard\":{}{result}}}", json::line(&shard))
            });
        }
    }

    fn close(&mut self, conclusion: &str, console: &mut Console) {
        let Some(mut spool) = self.showing.take() else { return };
        console.verbatim(|out| {
            if spool.stream_position()? > 0 {
                spool.rewind()?;
                write!(out, "],\"showing\":[")?;
                io::copy(&mut spool, out)?;
            }
            writeln!(out, "],{conclusion}}}")
        });
    }
}
