//! The rows and cells of an edge list, as spreadsheets, programs and people write them.

use std::borrow::Cow;

use itertools::Itertools;

use super::File;
use crate::base::{Fault, Outcome, typed};

/// Where two part as many lines, the earlier wins, since the later also stand in names and numbers.
const SEPARATORS: [char; 3] = ['\t', ';', ','];
/// So many lines choose the separator.
const SAMPLE: usize = 1000;

pub struct Table<'a> {
    pub separator: char,
    /// None is empty.
    pub rows: Vec<Row<'a>>,
    pub comments: Vec<(usize, &'a str)>,
}

pub struct Row<'a> {
    pub line: usize,
    /// As written, less any comment.
    pub text: &'a str,
    cells: csv::StringRecord,
}

impl Row<'_> {
    /// Empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("")
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// Up to the last cell that is filled.
    pub fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.is_empty()).count()
    }

    pub fn is_like(&self, other: &Row) -> bool {
        self.cells == other.cells
    }

    pub fn is_quoted(&self, column: usize) -> bool {
        quotes(self.text, self.cell(column))
    }

    /// Takes out the empty cells.
    pub fn close_up(&mut self) {
        self.cells = self.filled().collect();
    }
}

fn quotes(line: &str, cell: &str) -> bool {
    line.contains('"') && line.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

/// With a decimal point or a decimal comma.
pub fn is_number(cell: &str) -> bool {
    let parses = |text: &str| text.parse::<f64>().is_ok();
    cell.contains(char::is_numeric)
        && (parses(cell) || parses(&typed::plain(cell).replace(',', ".")))
}

/// What a spreadsheet shows for a formula that failed, in any language: `#DIV/0!`, `#NAME?`, `#N/A`.
pub fn starts_with_error(text: &str) -> bool {
    let Some(text) = text.strip_prefix('#') else { return false };
    let word = text.split([' ', '\t', ';', ',']).next().unwrap_or("");
    let is_loud = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    is_loud && word.ends_with(['!', '?']) || ["N/A", "N/D", "N/B", "NV"].contains(&word)
}

impl<'a> Table<'a> {
    pub fn read(file: &File<'a>) -> Outcome<Table<'a>> {
        let (mut lines, comments) = lines(file)?;
        // A spreadsheet quotes each whole line, if the lines were pasted into one column.
        let inside = |line: &'a str| {
            line.trim().strip_prefix('"')?.strip_suffix('"').filter(|rest| !rest.contains('"'))
        };
        let unwrapped = lines.iter().map(|&(number, line)| Some((number, inside(line)?)));
        lines = unwrapped.collect::<Option<_>>().unwrap_or(lines);
        let declared = lines.first().and_then(|(_, line)| {
            let mark = line.trim_matches('"').strip_prefix("sep=")?.chars().next();
            mark.filter(|mark| mark.is_ascii() && *mark != '"')
        });
        lines.drain(..usize::from(declared.is_some()));
        let separator = declared.unwrap_or_else(|| separator(&lines));
        let mut text = String::new();
        for (_, line) in &lines {
            file.token.check()?;
            text.extend([&as_csv(line, separator), "\n"]);
        }
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator as u8)
            .from_reader(text.as_bytes());
        let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
        for (line, text) in lines {
            file.token.check()?;
            // The reader forgives a stray quotation mark, and would take the lines below into its cell.
            let is_closed =
                |cell: &str| quotes(text, cell) || quotes(text, cell.trim_end_matches(' '));
            let is_whole = reader.read_record(&mut record).unwrap_or(false)
                && record.as_slice().matches('\n').count() == text.matches('\n').count()
                && record.iter().filter(|cell| cell.contains('\n')).all(is_closed);
            if !is_whole {
                return Err(unclosed(file, line));
            }
            let cells: csv::StringRecord = record.iter().map(typed::tidy).collect();
            if !cells.as_slice().is_empty() {
                rows.push(Row { line, text, cells });
            }
        }
        Ok(Table { separator, rows, comments })
    }
}

fn unclosed(file: &File, line: usize) -> Fault {
    let hint = "a quoted name has a `\"` at each end, and any `\"` within it is doubled";
    file.broken(line, "a quotation mark is not closed", hint)
}

type Lines<'a> = Vec<(usize, &'a str)>;

/// The lines of data, of which a quoted cell may join several, and the lines of comment.
fn lines<'a>(file: &File<'a>) -> Outcome<(Lines<'a>, Lines<'a>)> {
    let (mut data, mut comments) = (Vec::new(), Vec::new());
    let (mut rest, mut number) = (file.text, 1);
    while !rest.is_empty() {
        file.token.check()?;
        let first = rest.split('\n').next().unwrap_or(rest);
        let start = first.trim_start_matches(|c: char| c.is_whitespace() || typed::is_invisible(c));
        let mut end = first.len();
        if start.starts_with(['#', '%']) && !starts_with_error(start) {
            comments.push((number, start));
        } else if !start.is_empty() {
            let ends_data = |&(at, mark): &(usize, char)| mark == '\n' || is_remark(rest, at, mark);
            let length = unquoted(rest).find(ends_data).map_or(rest.len(), |(at, _)| at);
            let line = &rest[..length];
            if line.matches('"').count() % 2 == 1 {
                return Err(unclosed(file, number));
            }
            data.push((number, line.trim_start_matches([' ', '\u{feff}'])));
            number += line.matches('\n').count();
            end = rest[length..].find('\n').map_or(rest.len(), |more| length + more);
        }
        (rest, number) = (rest.get(end + 1..).unwrap_or(""), number + 1);
    }
    Ok((data, comments))
}

/// The characters outside quotation marks, with their places.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_inside = false;
    text.char_indices().filter(move |&(_, mark)| {
        is_inside ^= mark == '"';
        !is_inside && mark != '"'
    })
}

/// Whether a comment, or networkx's `{'weight': 3}`, starts here. The `#` of `Room #1` starts none.
fn is_remark(text: &str, at: usize, mark: char) -> bool {
    if !matches!(mark, '#' | '{') {
        return false;
    }
    let (before, after) = (&text[..at], &text[at + 1..]);
    if mark == '{' {
        return !before.trim().is_empty() && after.starts_with(['}', '\'', '"']);
    }
    let next_cell = || after.split(['\n', '\t', ';', ',']).next().unwrap_or("").trim();
    let stands_alone = after.chars().next().is_none_or(char::is_whitespace);
    before.ends_with([' ', '\t'])
        && (stands_alone && !is_number(next_cell()) || are_numbers(before))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
        .filter(|word| !word.is_empty())
}

fn are_numbers(line: &str) -> bool {
    words(line).all(is_number) && words(line).nth(1).is_some()
}

fn holds(line: &str, separator: char) -> bool {
    unquoted(with_tuples_quoted(line).trim()).any(|(_, mark)| mark == separator)
}

/// The one that parts most lines, or else a space. A title may lack it.
fn separator(lines: &Lines) -> char {
    let top = &lines[..lines.len().min(SAMPLE)];
    let count = |mark| top.iter().filter(|(_, line)| holds(line, mark)).count();
    let counts = SEPARATORS.into_iter().rev().map(|mark| (mark, count(mark)));
    let (mark, count) = counts.max_by_key(|&(_, count)| count).unwrap_or_default();
    let is_usual = 2 * count > top.len() || lines.last().is_some_and(|(_, line)| holds(line, mark));
    // People who type a list mix tabs and spaces.
    let is_one_word = |cell: &str| cell.split_whitespace().count() == 1;
    let is_typed = mark == '\t'
        && lines.iter().any(|(_, line)| !line.contains(mark))
        && lines.iter().all(|(_, line)| !holds(line, mark) || line.split(mark).all(is_one_word));
    if is_usual && !is_typed { mark } else { ' ' }
}

/// The line as the CSV reader needs it, with no spaces before a quoted cell.
fn as_csv(line: &str, separator: char) -> String {
    let line = with_tuples_quoted(line);
    let is_parted = match separator {
        ' ' => line.trim().contains(char::is_whitespace) && !line.contains(", "),
        _ => line.contains(separator),
    };
    if !is_parted && are_numbers(&line) {
        return words(&line).join(separator.encode_utf8(&mut [0; 4]));
    }
    let (mut csv, mut is_inside) = (String::with_capacity(line.len()), false);
    for mark in line.chars() {
        is_inside ^= mark == '"';
        let is_space = !is_inside && mark.is_whitespace() && (mark != separator || mark == ' ');
        match is_space {
            true if csv.is_empty() || csv.ends_with(separator) => {}
            true => csv.push(' '),
            false => csv.push(mark),
        }
    }
    // The reader skips a line that is quite empty.
    if csv.is_empty() { separator.into() } else { csv }
}

/// networkx names the nodes of a grid `(0, 1)`, and does not quote them.
fn with_tuples_quoted(line: &str) -> Cow<'_, str> {
    fn tuple(text: &str) -> Option<(&str, &str)> {
        let mut depth = 0;
        let closes = |mark| {
            depth += i32::from(mark == '(') - i32::from(mark == ')');
            depth == 0
        };
        Some(text.split_at(text.strip_prefix('(').and(text.find(closes))? + 1))
    }
    let both = || {
        let (first, rest) = tuple(line).filter(|_| !line.contains('"'))?;
        let (between, rest) = rest.split_at(rest.find('(')?);
        let (second, rest) =
            tuple(rest).filter(|_| !between.is_empty() && words(between).next().is_none())?;
        Some(format!("\"{first}\"{between}\"{second}\"{rest}"))
    };
    both().map_or(line.into(), Cow::Owned)
}
