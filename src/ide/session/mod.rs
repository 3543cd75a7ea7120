//! A puzzle that is written an entry at a time, with the way back to earlier states.

mod document;
mod line;
mod mentions;
mod script;
mod state;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

pub use line::{Line, Role};
use mentions::Mention;
pub use script::Renamed;
use state::{State, typed};

use crate::api::{Error, Interpreter, Options, Source};
use crate::base::HOST;
use crate::check::Mode;
use crate::query::Sink;
use crate::render::text::shortened;

const MOST_TO_UNDO: usize = 200;

type Done<T = ()> = Result<T, Vec<Error>>;

/// The state of a REPL. A name that is declared again is replaced, and all that was built on it follows.
///
/// A method that takes a `sink` gives it the events of what it runs. One that fails changes no statement.
pub struct Session {
    state: State,
    /// Each earlier state, with what ended it.
    past: VecDeque<(String, State)>,
    /// A file that could not be loaded, to be tried again once its mistake is mended.
    refused_file: Option<PathBuf>,
}

impl Session {
    /// A session that knows only the library. The limits apply to each entry.
    pub fn new(options: Options) -> Session {
        Session { state: State::new(options), past: VecDeque::new(), refused_file: None }
    }

    /// It has run what is in force. Its [`handle`](Interpreter::handle) serves for the whole session.
    pub fn interpreter(&self) -> &Interpreter {
        &self.state.interpreter
    }

    /// Runs statements, or prints an expression. Gives the replaced values that are still needed.
    ///
    /// If a question is cancelled, the handle is resumed so that the definitions below it can be made.
    pub fn enter(&mut self, entry: &str, sink: Sink) -> Done<Vec<Renamed>> {
        self.change(entry, |state| state.enter(entry, sink))
    }

    /// Gives another solution of the last question. False if there is none.
    pub fn next_solution(&mut self, sink: Sink) -> Done<bool> {
        self.state.interpreter.next_solution(sink)
    }

    /// Says how a question is searched: by default, the last one.
    pub fn explain(&self, question: Option<&str>, sink: Sink) -> Done {
        let last =
            self.lines().rfind(|line| line.is_one_question() && !line.code.starts_with("print"));
        let question = question.or(last.map(|line| &*line.code)).unwrap_or("solve");
        self.interpreter().clone().execute(typed(question), Mode::Entry, true, sink)
    }

    /// Takes out a rule by its number, or a declaration by its name. Gives the rule or the name.
    pub fn remove(&mut self, which: &str, sink: Sink) -> Done<String> {
        let number = which.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let rule = number.and_then(|number| self.state.script.rules().get(number).copied());
        let named = self.declaration(which).map(|(place, name)| (place, Some(name.clone())));
        let Some((place, name)) = rule.map(|place| (place, None)).or(named) else {
            let error = Error::new(format!("no rule or declaration is `{which}`"));
            return Err(error.with_hint("`:rules` shows the numbers and the names").into());
        };
        let uses = |line: &&Line| line.lasts() && name.iter().any(|name| line.uses(name));
        if let Some(user) = self.lines().skip(place + 1).find(uses) {
            let error = Error::new(format!("`{which}` is used by `{}`", shortened(&user.code)));
            return Err(error.with_hint("drop that first").into());
        }
        let code = &self.state.script.lines[place].code;
        let dropped = if name.is_some() { which.to_owned() } else { shortened(code) };
        self.change(&format!(":drop {which}"), |state| state.remove(place, name.as_ref(), sink))?;
        Ok(dropped)
    }

    /// Takes back the last change, and gives the entry or the command that made it.
    pub fn undo(&mut self) -> Option<String> {
        let cause;
        ((cause, self.state), self.refused_file) = (self.past.pop_back()?, None);
        Some(cause)
    }

    /// Forgets everything, until that is undone.
    pub fn reset(&mut self) {
        self.advance(":reset", self.state.clone());
        self.state.reset();
        self.refused_file = None;
    }

    /// Starts afresh from a file, and answers its questions.
    pub fn load(&mut self, file: &Path, sink: Sink) -> Done {
        let source = Source::open(file)?;
        let text = source.text.clone();
        self.refused_file = Some(file.to_owned());
        self.change(&format!(":load {}", file.display()), |state| state.load(source, sink))?;
        self.is_in(file, text);
        Ok(())
    }

    /// Writes a file that gives the same answers, over whatever is there.
    pub fn save(&mut self, file: &Path) -> Result<(), Error> {
        let absolute = |path: &Path| HOST.canonical(path).unwrap_or_else(|_| path.to_owned());
        let here = absolute(".".as_ref());
        let there = absolute(&Path::new(".").join(file.parent().unwrap_or(file)));
        let moved = |path: &Path| {
            let whole = absolute(path);
            if here == there { path } else { whole.strip_prefix(&there).unwrap_or(&whole) }.into()
        };
        let folder = self.lines().any(Line::works_out_a_path).then_some(&*here);
        let lines = self.lines().cloned().map(|mut line| {
            line.move_paths(&moved, folder);
            line.text()
        });
        let source = typed(&lines.collect::<String>());
        let source = source.formatted().unwrap_or(source);
        source.save(file)?;
        self.is_in(file, source.text);
        Ok(())
    }

    /// Whether saving to the file would lose anything but an earlier form of this session.
    pub fn would_destroy(&self, file: &Path) -> bool {
        self.state.document.borrow().would_destroy(file)
    }

    /// The file that it was loaded from, or last saved in.
    pub fn file(&self) -> Option<PathBuf> {
        self.state.document.borrow().file.clone()
    }

    /// The file to load again: one that had a mistake, or else its own.
    pub fn file_to_reload(&self) -> Option<PathBuf> {
        self.refused_file.clone().or_else(|| self.file())
    }

    /// Whether nothing has been entered or loaded.
    pub fn is_empty(&self) -> bool {
        self.state.script.lines.is_empty()
    }

    /// The text of its `title` statement.
    pub fn title(&self) -> Option<String> {
        typed(&self.lines().find(|line| line.code.starts_with("title"))?.code).title()
    }

    /// The statement that declares a name, with its comments.
    pub fn definition(&self, name: &str) -> Option<String> {
        Some(self.state.script.lines[self.declaration(name)?.0].text().trim().to_owned())
    }

    /// The statements in force, each with its number if it is a rule.
    pub fn statements(&self) -> impl Iterator<Item = (Option<usize>, &str)> {
        let mut numbers = 1..;
        let standing = self.lines().filter(|line| line.lasts() && line.role != Role::Comment);
        standing.map(move |line| match line.role {
            Role::Rule => (numbers.next(), &*line.code),
            _ => (None, &*line.code),
        })
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = &Line> {
        self.state.script.lines.iter().map(|line| &**line)
    }

    fn declaration(&self, name: &str) -> Option<(usize, &Mention)> {
        self.lines().enumerate().find_map(|(place, line)| {
            Some((place, line.mentions.declared.iter().find(|own| own.name == name)?))
        })
    }

    fn is_in(&mut self, file: &Path, text: String) {
        self.refused_file = None;
        self.state.document.borrow_mut().is_in(file, text);
    }

    /// Works on a copy, so that a mistake changes nothing.
    fn change<T>(&mut self, cause: &str, work: impl FnOnce(&mut State) -> Done<T>) -> Done<T> {
        let mut state = self.state.clone();
        let result = work(&mut state)?;
        self.advance(cause, state);
        Ok(result)
    }

    fn advance(&mut self, cause: &str, next: State) {
        self.past.push_back((cause.to_owned(), std::mem::replace(&mut self.state, next)));
        if self.past.len() > MOST_TO_UNDO {
            self.past.pop_front();
        }
    }
}
