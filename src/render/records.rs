//! The events of a run as lines of JSON: a list's as its solutions come, and a shard's with its result.

use std::io::{self, Seek, Write};

use super::json;
use crate::base::HOST;
use crate::base::host::Spool;
use crate::query::{Answer, Event};
use crate::search::Shard;

/// Writes the events of a run as `puz --json` does. Each method fails only if writing does.
#[derive(Default)]
pub struct JsonLines {
    /// The shard that the run is, if it is one.
    pub shard: Option<Shard>,
    /// The members of a shard's latest line, which may have to carry the result.
    held: Option<String>,
    /// While a list's line is open: its `showing` so far.
    showing: Option<Box<dyn Spool>>,
}

impl JsonLines {
    /// Writes answers and explanations, and passes over the other events.
    pub fn write(&mut self, event: &Event, out: &mut dyn Write) -> io::Result<()> {
        match event {
            Event::Solutions(answer) => self.solutions(answer, out),
            Event::Answer(answer) if self.showing.is_some() => {
                self.solutions(answer, out)?;
                self.close(&json::conclusion(answer), out)
            }
            Event::Answer(answer) if self.shard.is_some() => {
                self.finish(None, out)?;
                self.held = Some(json::members(answer));
                Ok(())
            }
            Event::Answer(answer) => writeln!(out, "{}", answer.to_json()),
            Event::Explanation(plan) => writeln!(out, "{}", plan.to_json()),
            Event::Title(_) | Event::Source(_) | Event::Warning(_) => Ok(()),
        }
    }

    /// Call it after each run: it ends the line of a list that a mistake has cut short.
    pub fn break_off(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.close(json::BROKEN_OFF, out)
    }

    /// Writes a shard's last line, with its [result](crate::Journal::shard_result) if it is finished.
    pub fn finish(&mut self, result: Option<&str>, out: &mut dyn Write) -> io::Result<()> {
        let held =
            self.held.take().or_else(|| result.map(|_| format!("\"format\":{}", json::FORMAT)));
        let Some((members, shard)) = held.zip(self.shard) else { return Ok(()) };
        let result = result.map(|result| format!(",\"result\":{}", json::line(&result)));
        let (shard, result) = (json::line(&shard), result.unwrap_or_default());
        writeln!(out, "{{{members},\"shard\":{shard}{result}}}")
    }

    fn solutions(&mut self, answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
        let solutions = &answer.reply.solutions;
        if solutions.is_empty() {
            return Ok(());
        }
        let (lead, comma) = match self.showing {
            None => (format!("{{{},\"solutions\":[", json::question(answer)), ""),
            Some(_) => (",".to_owned(), ","),
        };
        let spool = self.showing.get_or_insert_with(|| HOST.spool());
        if let Some(shown) = json::shown(solutions) {
            write!(spool, "{comma}{shown}")?;
        }
        write!(out, "{lead}{}", json::chosen(solutions))
    }

    fn close(&mut self, conclusion: &str, out: &mut dyn Write) -> io::Result<()> {
        let Some(mut spool) = self.showing.take() else { return Ok(()) };
        if spool.stream_position()? > 0 {
            spool.rewind()?;
            write!(out, "],\"showing\":[")?;
            io::copy(&mut spool, out)?;
        }
        writeln!(out, "],{conclusion}}}")
    }
}
