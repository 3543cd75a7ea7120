//! The one layout. It keeps the writer's line breaks, comments and strings, and sets all other space.

use rustc_hash::FxHashSet;

use super::layout::{Layout, lay_out};
use super::parser::{Builder, Rule, parse, with_deep_stack};
use super::token::{Token, TokenKind, tokens};
use crate::base::{Diagnostic, Source};

const INDENT: usize = 2;
/// Comments after code on successive lines are lined up, unless that code is wider than this.
const WIDEST_ALIGNED: usize = 72;

/// The text in the one layout, or its first mistake of syntax, placed in source 0.
pub fn format(source: &Source) -> Result<String, Diagnostic> {
    let text = &source.text;
    with_deep_stack(|| {
        parse(text, 0, false).map_err(|mut mistakes| mistakes.swap_remove(0))?;
        let layout = lay_out(text, 0)?;
        let roles = Roles::of(text, &layout);
        let crowded = roles.crowded(text);
        let mut writer = Writer { roles, ..Writer::default() };
        let mut breaks = 1;
        for token in tokens(text) {
            if token.kind == TokenKind::LineBreak {
                breaks += 1;
            } else {
                breaks += usize::from(crowded.contains(&token.start));
                writer.write(token, std::mem::take(&mut breaks));
            }
        }
        Ok(join(&writer.lines))
    })
}

/// What only the grammar can tell about a token, by its offset.
#[derive(Default)]
struct Roles {
    /// The brackets of calls, indices and parameters.
    attached: FxHashSet<usize>,
    prefixes: FxHashSet<usize>,
    block_braces: FxHashSet<usize>,
    statement_starts: FxHashSet<usize>,
}

impl Roles {
    fn of(text: &str, layout: &Layout) -> Roles {
        let mut roles = Roles::default();
        for range in &layout.statements {
            let builder = Builder::new(text, 0, range);
            let whole = builder.read(Rule::whole_statement, layout).expect("it has been parsed");
            roles.statement_starts.insert(range.start);
            let mut after_statement = false;
            for pair in whole.into_inner().flatten() {
                let (rule, start) = (pair.as_rule(), range.start + pair.as_span().start());
                if after_statement && rule != Rule::close_block {
                    roles.statement_starts.insert(start);
                }
                after_statement = matches!(rule, Rule::end | Rule::open_block | Rule::close_block);
                match rule {
                    Rule::arguments | Rule::index | Rule::parameters => {
                        roles.attached.insert(start)
                    }
                    Rule::prefix => roles.prefixes.insert(start),
                    Rule::open_block | Rule::close_block => roles.block_braces.insert(start),
                    _ => false,
                };
            }
        }
        roles
    }

    /// The statements that start beside a block's brace, and have another below them. Each needs a
    /// line of its own, since the next one, once indented, would continue it.
    fn crowded(&self, text: &str) -> FxHashSet<usize> {
        let (mut crowded, mut beside_brace, mut starts_line) = (FxHashSet::default(), None, true);
        for token in tokens(text) {
            if self.block_braces.contains(&token.start) {
                beside_brace = None;
            } else if self.statement_starts.contains(&token.start) {
                crowded.extend(beside_brace);
                beside_brace = (!starts_line).then_some(token.start);
            }
            starts_line = token.kind == TokenKind::LineBreak;
        }
        crowded
    }

    fn space_between(&self, left: Token, right: Token) -> bool {
        let is_brace = |token: Token| self.block_braces.contains(&token.start);
        if is_brace(left) || is_brace(right) {
            return (left.text, right.text) != ("{", "}");
        }
        let holds_right = left.kind == TokenKind::Open
            || matches!(left.text, "." | ".." | "^")
            || (left.text == "-" && self.prefixes.contains(&left.start));
        let holds_left = right.kind == TokenKind::Close
            || matches!(right.text, "," | ":" | "." | ".." | "^")
            || self.attached.contains(&right.start);
        !holds_right && !holds_left
    }
}

#[derive(Default)]
struct Line<'s> {
    after_blank: bool,
    indent: usize,
    code: String,
    comment: &'s str,
}

#[derive(Default)]
struct Writer<'s> {
    roles: Roles,
    lines: Vec<Line<'s>>,
    /// How many of the last lines hold only a comment, and wait to be indented like the next code.
    waiting: usize,
    /// For each open bracket, the indentation of its closer and whether it is a block's.
    open: Vec<(usize, bool)>,
    /// The indentation of the first line of each open block's statement, then of the one at hand.
    statement_indents: Vec<usize>,
    last: Option<Token<'s>>,
}

impl<'s> Writer<'s> {
    fn write(&mut self, token: Token<'s>, breaks: usize) {
        if breaks > 0 {
            let after_opener = self.last.is_none_or(|last| last.kind == TokenKind::Open);
            let at_edge = (after_opener && self.waiting == 0) || token.kind == TokenKind::Close;
            self.lines.push(Line { after_blank: breaks > 1 && !at_edge, ..Line::default() });
            self.waiting += 1;
        }
        if token.kind == TokenKind::Comment {
            self.line().comment = token.text.trim_end();
            return;
        }
        if breaks > 0 {
            self.indent_waiting_lines(token);
        } else if self.last.is_some_and(|last| self.roles.space_between(last, token)) {
            self.line().code.push(' ');
        }
        self.line().code.push_str(token.text);
        self.follow_nesting(token);
        self.last = Some(token);
    }

    fn line(&mut self) -> &mut Line<'s> {
        self.lines.last_mut().expect("the first token starts a line")
    }

    fn indent_waiting_lines(&mut self, first: Token) {
        let starts_statement = self.roles.statement_starts.contains(&first.start);
        let inner = match self.open.last() {
            Some(&(outer, is_block))
                if !is_block || starts_statement || first.kind == TokenKind::Close =>
            {
                outer + INDENT
            }
            None if starts_statement => 0,
            _ => self.statement_indent() + INDENT,
        };
        let waiting = std::mem::take(&mut self.waiting);
        self.lines.iter_mut().rev().take(waiting).for_each(|line| line.indent = inner);
        if first.kind == TokenKind::Close {
            self.line().indent -= INDENT;
        }
    }

    fn statement_indent(&self) -> usize {
        self.statement_indents.last().copied().unwrap_or(0)
    }

    fn follow_nesting(&mut self, token: Token) {
        let indent = self.line().indent;
        if self.roles.statement_starts.contains(&token.start) {
            self.statement_indents.pop();
            self.statement_indents.push(indent);
        }
        match (token.kind, self.roles.block_braces.contains(&token.start)) {
            (TokenKind::Open, false) => self.open.push((indent, false)),
            (TokenKind::Open, true) => {
                self.open.push((self.statement_indent(), true));
                self.statement_indents.push(indent);
            }
            (TokenKind::Close, is_block) => {
                self.open.pop();
                if is_block {
                    self.statement_indents.pop();
                }
            }
            _ => {}
        }
    }
}

impl Line<'_> {
    /// The width of its code, if its comment is to be lined up with its neighbours'.
    fn aligned_width(&self) -> Option<usize> {
        let width = self.indent + self.code.chars().count();
        let has_both = !self.code.is_empty() && !self.comment.is_empty();
        (has_both && width <= WIDEST_ALIGNED && !self.code.contains('\n')).then_some(width)
    }
}

fn join(lines: &[Line]) -> String {
    let together = |above: &Line, below: &Line| {
        !below.after_blank && above.aligned_width().is_some() && below.aligned_width().is_some()
    };
    let mut text = String::new();
    for group in lines.chunk_by(together) {
        let widest = group.iter().filter_map(Line::aligned_width).max().unwrap_or(0);
        for line in group {
            let has_both = !line.code.is_empty() && !line.comment.is_empty();
            let padding = line.aligned_width().map_or(0, |width| widest - width);
            let gap = if has_both { padding + 2 } else { 0 };
            let blank = if line.after_blank { "\n" } else { "" };
            text.extend([blank, &" ".repeat(line.indent), &line.code]);
            text.extend([&" ".repeat(gap), line.comment, "\n"]);
        }
    }
    text
}
