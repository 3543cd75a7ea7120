//! The REPL.

mod commands;
mod document;
mod helper;
mod input;
mod line;
mod mentions;
mod pipe;
mod script;
mod session;

use std::path::{Path, PathBuf};

use input::Input;
use line::{Line, Role};
use script::Renamed;
use session::{Done, Session, refusal};

use crate::base::fault::Mistake;
use crate::cli::console::{Console, Status};
use crate::cli::monitor::{self, Sink};
use crate::cli::printer::Printer;
use crate::query::{Answer, Event, Options};
use crate::render::style::{FAINT, styled};
use crate::render::text::Setting;
use crate::syntax::{self, tree::Action};

struct Repl<'c> {
    session: Session,
    printer: Printer,
    console: &'c mut Console,
    last_answer: Option<Box<Answer>>,
    /// A file that could not be loaded, for `:reload` once its mistake is mended.
    refused_file: Option<PathBuf>,
    is_over: bool,
}

/// At a terminal it ends well whatever went wrong on the way. On a pipe it ends as the same statements in a file would.
pub fn repl(
    file: Option<&Path>,
    options: Options,
    printer: Printer,
    console: &mut Console,
) -> Result<(), Mistake> {
    if !options.params.is_empty() || options.case.is_some() {
        let hint = "name a file to run, as in `puz FILE -p n=6`; in the REPL, type `param n = 6`";
        return Err(Mistake::new("the REPL takes no `-p` or `--case`").hint(hint));
    }
    if let Some(file) = file {
        crate::check::read_source(file)?;
    }
    let mut input = Input::open(console.has_colour())?;
    let is_terminal = matches!(input, Input::Terminal(_));
    let session = Session::new(options);
    let mut repl =
        Repl { session, printer, console, last_answer: None, refused_file: None, is_over: false };
    if is_terminal {
        repl.note(&format!(
            "puz {}. Type :help for help, and :quit to leave.",
            env!("CARGO_PKG_VERSION")
        ));
    }
    let mut done = file.map_or(Ok(()), |file| commands::load_file(&mut repl, file));
    loop {
        if let Err(reports) = done {
            repl.console.errors(&reports);
        }
        if is_terminal {
            monitor::resume();
            repl.console.forgive();
        }
        if monitor::is_interrupted() {
            repl.console.note(Status::Interrupted);
        }
        if repl.is_over || monitor::is_interrupted() || repl.console.status() == Status::Interrupted
        {
            return Ok(());
        }
        match input.entry(repl.session.state.interpreter.checker())? {
            Some(entry) => done = entry.map_err(refusal).and_then(|entry| repl.take(&entry)),
            None => return Ok(()),
        }
    }
}

impl Repl<'_> {
    fn take(&mut self, entry: &str) -> Done {
        if let Some(command) = entry.trim().strip_prefix(':') {
            return commands::run(self, command);
        }
        let lines = Line::all_of(entry);
        let code: Vec<&Line> =
            lines.iter().flatten().filter(|line| line.role != Role::Comment).collect();
        let setting = match code[..] {
            [] if entry.trim().is_empty() => return Ok(()),
            [line]
                if matches!(line.code.as_str(), "print help" | "print quit" | "print exit")
                    && !self.knows(entry.trim()) =>
            {
                return commands::run(self, &entry.trim().replace("exit", "quit"));
            }
            [line]
                if line.role == Role::Question
                    && !line.code.starts_with("case")
                    && !line.code.starts_with("for") =>
            {
                Setting::Prompt
            }
            _ => Setting::Session,
        };
        let renamed = self.showing(setting, |session, sink| {
            session.change(entry, |state| state.enter(entry, sink))
        })?;
        for Renamed { name, spare } in renamed {
            self.note(&format!("the earlier `{name}` is now `{spare}`"));
        }
        Ok(())
    }

    fn knows(&self, name: &str) -> bool {
        self.session
            .state
            .interpreter
            .checker()
            .names()
            .iter()
            .any(|declared| declared.name == name)
    }

    /// Does something to the session, and shows the answers that come of it.
    fn showing<T>(
        &mut self,
        setting: Setting,
        work: impl FnOnce(&mut Session, Sink) -> Done<T>,
    ) -> Done<T> {
        self.printer.title = self.title();
        self.printer.turn_page(setting);
        work(&mut self.session, &mut |event| {
            self.printer.show(&event, self.console);
            if let Event::Answer(answer) = event {
                self.last_answer = Some(answer);
            }
        })
    }

    fn title(&self) -> Option<String> {
        let line =
            self.session.state.script.lines.iter().find(|line| line.code.starts_with("title"))?;
        let Action::Title(title) = syntax::parse(&line.code, 0, false).ok()?.pop()?.action else {
            return None;
        };
        Some(title)
    }

    /// Anything but an answer. With `--json` it goes to standard error.
    fn say(&mut self, text: &str) {
        if self.printer.json {
            self.console.aside(text)
        } else {
            self.console.line(text)
        }
        self.console.flush();
    }

    fn note(&mut self, text: &str) {
        self.say(&styled(FAINT, text));
    }
}
