//! Entries from a pipe, whose lines are joined as they are in a file.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;
use puzlang::ide::{has_code, is_unfinished, trails_off};
use puzlang::{Error, Source};

use super::input::{Entry, is_command};

/// How long a pipe is given to show that the next line continues this one.
const LOOKAHEAD: Duration = Duration::from_millis(200);

pub struct Pipe {
    lines: Receiver<Line>,
    /// What was read in looking ahead.
    ahead: Option<Line>,
}

struct Line {
    /// That of a damaged line serves only to find the end of its entry.
    text: String,
    damage: Option<Error>,
}

impl Line {
    fn of(bytes: &[u8], number: usize) -> Line {
        match Source::read("standard input", "".as_ref(), Ok(bytes)) {
            Ok(source) => Line { text: source.text().to_owned(), damage: None },
            Err(error) => {
                let message = error.message().replacen("line 1 ", &format!("line {number} "), 1);
                let damage =
                    Some(error.hint().into_iter().fold(Error::new(message), Error::with_hint));
                Line { text: String::from_utf8_lossy(bytes).into(), damage }
            }
        }
    }
}

impl Pipe {
    pub fn open() -> Pipe {
        let (sender, lines) = mpsc::sync_channel(64);
        std::thread::spawn(move || {
            // UTF-16 has to be turned into UTF-8 before its lines can be told apart.
            let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(io::stdin());
            let mut input = BufReader::new(input);
            for number in 1.. {
                let mut bytes = Vec::new();
                let read =
                    input.by_ref().take(Source::MOST_BYTES + 1).read_until(b'\n', &mut bytes);
                let has_line = read.is_ok() && !bytes.is_empty();
                let is_sent = has_line && sender.send(Line::of(&bytes, number)).is_ok();
                if !is_sent || bytes.len() as u64 > Source::MOST_BYTES {
                    break;
                }
            }
        });
        Pipe { lines, ahead: None }
    }

    /// None at the end of the input.
    pub fn entry(&mut self) -> Option<Entry> {
        let Line { text: mut entry, mut damage } =
            self.ahead.take().or_else(|| self.lines.recv().ok())?;
        let margin = |line: &str| line.len() - line.trim_start().len();
        while entry.len() as u64 <= Source::MOST_BYTES && has_code(&entry) && !is_command(&entry) {
            let is_open = is_unfinished(&entry);
            let next = if is_open || trails_off(&entry) {
                self.lines.recv().ok()
            } else {
                self.lines.recv_timeout(LOOKAHEAD).ok()
            };
            let goes_on = |line: &str| {
                is_open || !has_code(line) || margin(line) > margin(&entry) && !is_command(line)
            };
            match next {
                Some(line) if goes_on(&line.text) => {
                    entry += &line.text;
                    damage = damage.or(line.damage);
                }
                other => {
                    self.ahead = other;
                    break;
                }
            }
        }
        Some(damage.map_or(Ok(entry), Err))
    }
}
