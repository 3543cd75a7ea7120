//! The ways to run a puzzle.

use std::path::Path;

use super::{Answer, Error, Event, Handle, Interpreter, Source};
use crate::check::Mode;

impl Interpreter {
    /// Answers the questions in this text. Paths in it are relative to the current folder.
    ///
    /// # Errors
    /// The mistakes in the text. The interpreter is then as it was before.
    pub fn run(&mut self, text: &str) -> Result<Vec<Answer>, Vec<Error>> {
        self.answers(Source::new("<text>", Path::new(""), text))
    }

    /// Answers the questions in this file.
    ///
    /// # Errors
    /// The mistakes in the file, or why it can't be read. The interpreter is then as it was before.
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Answer>, Vec<Error>> {
        self.answers(Source::open(path.as_ref())?)
    }

    /// Answers the questions in this source, and gives `sink` each event as it comes.
    ///
    /// # Errors
    /// The mistakes in the source, which may come after some answers. The interpreter is then as it was before.
    pub fn stream(
        &mut self,
        source: Source,
        sink: &mut dyn FnMut(Event),
    ) -> Result<(), Vec<Error>> {
        self.execute(source, Mode::File, false, sink)
    }

    /// Gives `sink` an [`Event::Explanation`] in place of each search. Nothing is declared.
    ///
    /// # Errors
    /// The mistakes in the source.
    pub fn explain(&self, source: Source, sink: &mut dyn FnMut(Event)) -> Result<(), Vec<Error>> {
        self.clone().execute(source, Mode::File, true, sink)
    }

    /// The warnings and then the mistakes of a source, found without a search. Nothing is declared.
    pub fn check(&self, source: Source) -> Vec<Error> {
        self.clone().dry_run(source)
    }

    /// What follows and cancels the runs of this interpreter, and of its clones.
    pub fn handle(&self) -> Handle {
        Handle(self.token.clone())
    }

    fn answers(&mut self, source: Source) -> Result<Vec<Answer>, Vec<Error>> {
        // These answers must hold all their solutions.
        let (mut answers, streams) = (Vec::new(), std::mem::take(&mut self.options.streams));
        let ended = self.stream(source, &mut |event| {
            if let Event::Answer(answer) = event {
                answers.push(*answer);
            }
        });
        self.options.streams = streams;
        ended.map(|()| answers)
    }
}
