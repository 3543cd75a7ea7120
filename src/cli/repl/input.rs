//! Gathers lines into entries, from a terminal or from a pipe.

use std::io::{self, ErrorKind, IsTerminal};
use std::path::PathBuf;

use puzlang::ide::{Vocabulary, is_unfinished, trails_off};
use puzlang::{Error, Interpreter};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::helper::Assistant;
use super::pipe::Pipe;
use crate::cli::monitor;

const PROMPT: &str = "puz> ";
const CONTINUATION: &str = "...> ";
const HISTORY_LENGTH: usize = 5000;

/// Its text, or why that can't be read.
pub type Entry = Result<String, Error>;

pub enum Input {
    Terminal(Box<Terminal>),
    Pipe(Pipe),
}

impl Input {
    pub fn open(colour: bool) -> Result<Input, Error> {
        if !io::stdin().is_terminal() {
            return Ok(Input::Pipe(Pipe::open()));
        }
        Terminal::open(colour)
            .map(|terminal| Input::Terminal(Box::new(terminal)))
            .map_err(unreadable)
    }

    /// None at the end of the input.
    pub fn entry(&mut self, interpreter: &Interpreter) -> Result<Option<Entry>, Error> {
        let terminal = match self {
            Input::Terminal(terminal) => terminal,
            Input::Pipe(pipe) => return Ok(pipe.entry()),
        };
        match monitor::tidily(settings::saved(), || terminal.entry(interpreter)) {
            Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                // The rest of a paste would be taken for entries of its own.
                settings::discard_input();
                let message = "this entry holds a byte that is not UTF-8, and is dropped";
                let hint = "type it again; if that fails, set the terminal to UTF-8";
                Ok(Some(Err(Error::new(message).with_hint(hint))))
            }
            entry => Ok(entry.map_err(unreadable)?.map(Ok)),
        }
    }
}

fn unreadable(error: ReadlineError) -> Error {
    Error::new(format!("can't read the terminal: {error}"))
}

pub fn is_command(entry: &str) -> bool {
    entry.trim_start().starts_with(':')
}

pub struct Terminal {
    editor: Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
}

impl Terminal {
    fn open(colour: bool) -> rustyline::Result<Terminal> {
        let config = Config::builder()
            .max_history_size(HISTORY_LENGTH)?
            .completion_type(CompletionType::List)
            .color_mode(if colour { ColorMode::Enabled } else { ColorMode::Disabled });
        let mut editor = Editor::with_config(config.build())?;
        editor.set_helper(Some(Assistant::default()));
        let folder =
            dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("puz"));
        let history = folder
            .filter(|folder| std::fs::create_dir_all(folder).is_ok())
            .map(|folder| folder.join("history"));
        // The REPL works as well without a history.
        history.iter().for_each(|file| drop(editor.load_history(file)));
        Ok(Terminal { editor, history })
    }

    fn entry(&mut self, interpreter: &Interpreter) -> rustyline::Result<Option<String>> {
        let mut entry = String::new();
        loop {
            if let Some(assistant) = self.editor.helper_mut() {
                (assistant.words, assistant.begun) = (Vocabulary::of(interpreter), entry.clone());
            }
            let line =
                match self.editor.readline(if entry.is_empty() { PROMPT } else { CONTINUATION }) {
                    Ok(line) => line,
                    Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
                    Err(ReadlineError::Eof) if entry.is_empty() => return Ok(None),
                    Err(ReadlineError::Eof) => break,
                    Err(error) => return Err(error),
                };
            if entry.is_empty() {
                entry += line.trim_start_matches('\n');
            } else {
                // In a file only indentation continues a statement whose brackets are closed.
                let indent = entry.len() - entry.trim_start().len();
                let margin = if is_unfinished(&entry) { 0 } else { indent + 2 };
                entry += &(" ".repeat(margin) + &line);
            }
            if is_command(&entry)
                || !is_unfinished(&entry) && (line.trim().is_empty() || !trails_off(&entry))
            {
                break;
            }
            entry.push('\n');
        }
        if self.editor.add_history_entry(entry.trim_end())? {
            self.history.iter().for_each(|file| drop(self.editor.append_history(file)));
        }
        Ok(Some(entry))
    }
}

/// The terminal's settings, as they are outside the editor.
#[cfg(unix)]
mod settings {
    use std::io::{self, Write};

    use rustix::termios::{self, OptionalActions, QueueSelector};

    const END_BRACKETED_PASTE: &str = "\x1b[?2004l";

    /// Gives what puts them back as they are.
    pub fn saved() -> impl FnOnce() + Send {
        let settings = termios::tcgetattr(io::stdin());
        // The process is ending, so nothing can be done about a failure.
        move || {
            let _ = settings.map(|old| termios::tcsetattr(io::stdin(), OptionalActions::Now, &old));
            let _ = writeln!(io::stdout(), "{END_BRACKETED_PASTE}");
        }
    }

    pub fn discard_input() {
        let _ = termios::tcflush(io::stdin(), QueueSelector::IFlush);
    }
}

#[cfg(not(unix))]
mod settings {
    pub fn saved() -> impl FnOnce() + Send {
        || {}
    }

    pub fn discard_input() {}
}
