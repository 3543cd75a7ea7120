//! Help while typing: completion, colours and the signature of the call at hand.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::{Context, Helper, Validator};

use super::commands::COMMANDS;
use crate::check::Declared;
use crate::render::reference;
use crate::render::style::{BAD, FAINT, PLAIN, QUESTION, STRONG, printable};
use crate::syntax::{RESERVED, Token, TokenKind, tokens};

const KEYWORD: Style = AnsiColor::Magenta.on_default();
const NUMBER: Style = AnsiColor::Yellow.on_default();
const TEXT: Style = AnsiColor::Green.on_default();

#[derive(Helper, Validator)]
pub struct Assistant {
    library: Vec<reference::Entry>,
    /// The names that the session has declared.
    pub declared: Vec<Declared>,
    /// The earlier lines of the entry at hand.
    pub begun: String,
    paths: FilenameCompleter,
}

impl Assistant {
    pub fn new() -> Assistant {
        let library = reference::topics().into_iter().flat_map(|(_, entries)| entries).collect();
        Assistant {
            library,
            declared: Vec::new(),
            begun: String::new(),
            paths: FilenameCompleter::new(),
        }
    }

    fn signature(&self, name: &str) -> Option<String> {
        let own = self
            .declared
            .iter()
            .filter(|declared| declared.name == name)
            .find_map(|declared| declared.parameters.as_ref());
        own.map(|parameters| format!("{name}({})", parameters.join(", "))).or_else(|| {
            let mut forms = self.library.iter().flat_map(|entry| &entry.forms);
            forms
                .find(|form| form.strip_prefix(name).is_some_and(|rest| rest.starts_with('(')))
                .cloned()
        })
    }

    fn style(&self, token: Token, starts_line: bool) -> Style {
        match token.kind {
            TokenKind::Reserved => KEYWORD,
            TokenKind::Word if starts_line && STATEMENT_WORDS.contains(&token.text) => KEYWORD,
            TokenKind::Word
                if self.library.iter().any(|entry| entry.names.contains(&token.text)) =>
            {
                QUESTION
            }
            TokenKind::Number => NUMBER,
            TokenKind::Text | TokenKind::OpenText => TEXT,
            TokenKind::Comment => FAINT,
            TokenKind::Stray => BAD,
            _ => PLAIN,
        }
    }
}

const STATEMENT_WORDS: [&str; 13] = [
    "title", "source", "print", "solve", "list", "count", "maximize", "minimize", "verify",
    "measure", "game", "play", "keys",
];

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..at];
        let command =
            before.strip_prefix(':').map(|command| command.split_once(' ').map(|(name, _)| name));
        let in_text = tokens(before).last().is_some_and(|token| token.kind == TokenKind::OpenText);
        if in_text || matches!(command, Some(Some("load" | "save" | "save!" | "svg"))) {
            return self.paths.complete_path(line, at);
        }
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        let words: Vec<&str> = if command == Some(None) {
            COMMANDS.iter().map(|command| command.name).collect()
        } else {
            let library = self
                .library
                .iter()
                .flat_map(|entry| entry.names.iter().copied())
                .filter(|name| !name.contains(' '));
            library
                .chain(RESERVED)
                .chain(self.declared.iter().map(|declared| declared.name.as_str()))
                .collect()
        };
        let fitting =
            words.into_iter().filter(|word| word.starts_with(&before[start..])).sorted().dedup();
        Ok((
            start,
            fitting.map(|word| Pair { display: word.into(), replacement: word.into() }).collect(),
        ))
    }
}

/// It is there to be read, and the right arrow doesn't take it into the line.
pub struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Signature;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Signature> {
        let (mut open, mut last) = (Vec::new(), "");
        for token in tokens(&line[..at]) {
            match token.kind {
                TokenKind::Open => open.push(if token.text == "(" { last } else { "" }),
                TokenKind::Close => drop(open.pop()),
                _ => {}
            }
            last = token.text;
        }
        let signature = open
            .iter()
            .rev()
            .filter(|name| !name.is_empty())
            .find_map(|name| self.signature(name))?;
        Some(Signature(format!("    {}", printable(&signature))))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if line.starts_with(':') {
            let (command, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
            return format!("{STRONG}{command}{STRONG:#}{rest}").into();
        }
        // An earlier line may have opened a drawing.
        let (whole, mut coloured) = (format!("{}{line}", self.begun), String::new());
        let mut done = self.begun.len();
        for token in tokens(&whole).filter(|token| token.range().end > self.begun.len()) {
            let (start, end) = (token.start.max(done), token.range().end);
            let style = self.style(token, coloured.is_empty());
            coloured += &format!("{}{style}{}{style:#}", &whole[done..start], &whole[start..end]);
            done = end;
        }
        (coloured + &whole[done..]).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{FAINT}{hint}{FAINT:#}").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
