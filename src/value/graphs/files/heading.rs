//! Tells a table's title and heading from its edges, and finds the columns of the two ends.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::table::{Row, Table, is_number, starts_with_error};
use super::{File, quoted};
use crate::base::Outcome;

/// A heading is looked for in this many rows.
const TOP: usize = 12;

/// The two headings may have more in common, as `FromNode` and `ToNode` do.
const ENDS: [(&str, &str); 12] = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("start", "end"),
    ("tail", "head"),
    ("parent", "child"),
];
/// These make headings with 1 and 2, or with A and B.
const STEMS: [&str; 10] = ["node", "vertex", "v", "x", "var", "col", "column", "id", "name", "end"];
const ROW_NUMBERS: [&str; 8] = ["id", "index", "no", "nr", "number", "row", "edge", "edgeid"];

pub const SETTLE: &str = "a first line such as `source,target` or `source,target,weight`, which names the columns, settles it";
const NAME_THEM: &str = "give every column a heading, and head the two ends `source` and `target`";

pub struct Layout {
    pub heading: Option<usize>,
    /// The first row that is an edge.
    pub start: usize,
    pub ends: [usize; 2],
    /// The row, if any, that could as well be a heading as an edge.
    pub doubtful: Option<usize>,
}

pub fn layout(file: &File, table: &Table) -> Outcome<Layout> {
    let rows = &table.rows[..];
    let under = |at: usize, ends: [usize; 2]| -> Outcome<Layout> {
        let shift = row_names(file, &rows[at], &rows[at + 1..])?;
        let doubtful =
            stray_heading(rows, at + 1, ends).filter(|&row| !rows[row].is_like(&rows[at]));
        Ok(Layout { heading: Some(at), start: at + 1, ends: ends.map(|end| end + shift), doubtful })
    };
    if let Some((at, ends)) = (0..rows.len().min(TOP)).find_map(|at| Some((at, usual(rows, at)?))) {
        return under(at, ends);
    }
    file.token.check()?;
    let titles = (0..TOP.min(rows.len() - 1)).take_while(|&at| is_title(table, at)).count();
    let (first, body) = (&rows[titles], &rows[titles + 1..]);
    let left =
        rows[titles..].iter().map(|row| row.cells().take_while(|cell| cell.is_empty()).count());
    let left = left.min().unwrap_or(0);
    if body.len() > 2
        && first.cells().skip(left + 1).eq(body.iter().map(|row| row.cell(left)))
        && first.cell(left).is_empty()
    {
        let hint = format!("list one edge on each line; if each is one already, {SETTLE}");
        let cause = "this is the heading of a matrix, which is not read";
        return Err(file.broken(first.line, cause, &hint));
    }
    let over_an_index = first.cell(left).is_empty()
        && first.filled().count() >= 2
        && !body.is_empty()
        && body.iter().map(|row| row.cell(left)).all_unique()
        && (first.filled().zip(0..).all(|(cell, place)| cell == place.to_string())
            || first.filled().all(|cell| !is_number(cell) && !occurs(cell, body)));
    let ends = [left, left + 1];
    let are_new = are_new(&rows[titles..], first, ends);
    let over_numbers =
        |column| is_text(first.cell(column)) && body.iter().all(|row| is_number(row.cell(column)));
    let are_words = is_text(first.cell(left)) && is_text(first.cell(left + 1));
    if over_an_index || are_new && are_words && (left..first.width()).any(over_numbers) {
        let ends = ends.map(|end| end + usize::from(over_an_index));
        check_columns(file, first, body, ends)?;
        return under(titles, ends);
    }
    file.token.check()?;
    let is_numbered = |row: &Row| is_number(row.cell(left)) && is_number(row.cell(left + 1));
    let is_commented_out = |&(line, text): &(usize, &str)| {
        let words = text[1..].split(table.separator).map(key).filter(|word| !word.is_empty());
        line < first.line && named_ends(&words.collect_vec()).is_some()
    };
    let is_doubtful = are_new
        && !(is_numbered(first) && body.iter().any(is_numbered))
        && !table.comments.iter().any(is_commented_out);
    let doubtful = is_doubtful.then_some(titles).or_else(|| stray_heading(rows, titles, ends));
    Ok(Layout { heading: None, start: titles, ends, doubtful })
}

/// Whether there are other rows, and none has either of this row's two names.
fn are_new(rows: &[Row], row: &Row, ends: [usize; 2]) -> bool {
    let names = ends.map(|end| row.cell(end));
    let mut others = rows.iter().filter(|other| !other.is_like(row)).peekable();
    !names.contains(&"")
        && others.peek().is_some()
        && !others.any(|other| ends.iter().any(|&end| names.contains(&other.cell(end))))
}

/// A row of the usual words among the edges, as when two files are joined.
fn stray_heading(rows: &[Row], start: usize, ends: [usize; 2]) -> Option<usize> {
    let has_the_words = |row: &Row| {
        let [a, b] = ends.map(|end| row.cell(end));
        ENDS[..2]
            .iter()
            .any(|(from, to)| a.eq_ignore_ascii_case(from) && b.eq_ignore_ascii_case(to))
    };
    let at = start + rows[start..].iter().position(has_the_words)?;
    are_new(&rows[start..], &rows[at], ends).then_some(at)
}

/// A heading without its capitals, spaces and punctuation.
pub fn key(cell: &str) -> String {
    cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Neither a number nor what stands for a missing one.
pub fn is_text(cell: &str) -> bool {
    let is_missing = || ["na", "nan", "null", "none", "inf"].contains(&key(cell).as_str());
    !is_number(cell)
        && cell.contains(char::is_alphabetic)
        && !is_missing()
        && !starts_with_error(cell)
}

fn occurs(name: &str, rows: &[Row]) -> bool {
    rows.iter().any(|row| row.cells().contains(name))
}

/// The columns that the usual words head.
fn named_ends(keys: &[String]) -> Option<[usize; 2]> {
    let pair = |fits: &dyn Fn(&str, &str) -> bool| {
        let mut columns = (0..keys.len().min(64)).cartesian_product(0..keys.len().min(64));
        columns.find(|&(a, b)| fits(&keys[a], &keys[b])).map(|(a, b)| [a, b])
    };
    let exact = |&(from, to): &(&str, &str)| pair(&|a, b| a == from && b == to);
    let alike =
        |&(from, to): &(&str, &str)| pair(&|a, b| a.contains(from) && a.replacen(from, to, 1) == b);
    let counted = |a: &str, b: &str| {
        let suffixes = |stem: &&str| Some((a.strip_prefix(stem)?, b.strip_prefix(stem)?));
        STEMS.iter().filter_map(suffixes).any(|both| matches!(both, ("1", "2") | ("a", "b")))
    };
    (ENDS[..3].iter().find_map(exact))
        .or_else(|| ENDS.iter().find_map(alike))
        .or_else(|| pair(&counted))
}

/// The ends, if this row has the usual words and they are not the names of nodes, as `V1` and `V2` may be.
fn usual(rows: &[Row], at: usize) -> Option<[usize; 2]> {
    let (above, row, below) = (&rows[..at], &rows[at], &rows[at + 1..]);
    let keys = row.cells().map(key).collect_vec();
    let ends = named_ends(&keys)?;
    let [from, to] = ends.map(|end| keys[end].as_str());
    let is_edge = |other: &Row| {
        let [a, b] = ends.map(|end| other.cell(end));
        let recurs = |name| {
            rows.iter().any(|third| third.line != other.line && third.cells().contains(name))
        };
        let has_nodes = || occurs(a, below) || occurs(b, below) || recurs(a) && recurs(b);
        !b.is_empty()
            && (is_number(a) && is_number(b) || other.width() <= keys.len() && has_nodes())
    };
    // A sentence such as "roads from town to town" is a title.
    let is_sentence = below.iter().all(|edge| edge.cells().count() <= ends[0].max(ends[1]));
    if above.iter().any(is_edge) || is_sentence && !below.is_empty() {
        return None;
    }
    let stem = from.strip_suffix(['1', 'a']).filter(|stem| STEMS.contains(stem));
    let is_akin = |name: &str| {
        let name = key(name);
        let suffix = stem.and_then(|stem| name.strip_prefix(stem));
        name == from || name == to || suffix.is_some_and(|rest| rest.len() == 1 || is_number(rest))
    };
    let mut others = below.iter().filter(|other| !other.is_like(row));
    let is_heading = ENDS[..2].contains(&(from, to))
        || !others.any(|other| ends.iter().any(|&end| is_akin(other.cell(end))));
    is_heading.then_some(ends)
}

/// Text that has not the shape of an edge, above numbers, a heading or an empty row.
fn is_title(table: &Table, at: usize) -> bool {
    let (row, below) = (&table.rows[at], &table.rows[at + 1..]);
    let (width, last) = (row.filled().count(), &below[below.len() - 1]);
    let is_sentence = table.separator == ' ' && width > 2 && width != last.width();
    let has_names = || row.filled().take(2).any(|cell| !is_number(cell) && occurs(cell, below));
    let starts_with_text = row
        .filled()
        .next()
        .is_some_and(|cell| is_text(cell) && !cell.starts_with(char::is_numeric));
    let block = table.rows[at..]
        .iter()
        .tuple_windows()
        .take_while(|(row, _)| row.filled().count() == width);
    let over_a_gap = block.take(TOP).any(|(row, next)| next.line > row.line + 1);
    let ends_in_numbers = last.filled().take(2).all(is_number);
    let over_heading = || {
        below.len() > 1
            && below[0].filled().count() > 2
            && below[0].filled().all(is_text)
            && last.filled().any(is_number)
    };
    starts_with_text
        && (width == 1 || is_sentence)
        && !has_names()
        && (ends_in_numbers || over_heading() || over_a_gap)
}

/// Under headings of the user's own, the first two columns are the ends only if nothing speaks against it.
fn check_columns(file: &File, heading: &Row, body: &[Row], [from, to]: [usize; 2]) -> Outcome<()> {
    let [first, second, third] = [from, to, to + 1].map(|column| key(heading.cell(column)));
    if first == "id" && ["label", "name"].contains(&second.as_str()) {
        let hint = "read the file of edges, whose heading has `Source` and `Target`";
        return Err(file.broken(heading.line, "this is the heading of a list of nodes", hint));
    }
    let starts: FxHashSet<&str> = body.iter().map(|row| row.cell(from)).collect();
    let is_plain = heading.width() <= to + 1
        || !ROW_NUMBERS.contains(&first.as_str())
            && (third == "weight" || body.iter().any(|row| starts.contains(row.cell(to))));
    if is_plain {
        return Ok(());
    }
    let cause = format!(
        "the heading {} does not say which two columns are the ends of an edge",
        quoted(heading.text)
    );
    Err(file.broken(heading.line, cause, NAME_THEM))
}

/// 1 if each row starts with its own number, which R's `write.table` quotes and gives no heading.
fn row_names(file: &File, heading: &Row, body: &[Row]) -> Outcome<usize> {
    let is_longer = |row: &Row| row.width() == heading.width() + 1 && is_number(row.cell(0));
    if body.is_empty()
        || !body.iter().all(is_longer)
        || !body.iter().map(|row| row.cell(0)).all_unique()
    {
        return Ok(0);
    }
    if heading.is_quoted(0) && body.iter().all(|row| row.is_quoted(0)) {
        return Ok(1);
    }
    let counts_up = body.iter().zip(1..).all(|(row, place)| row.cell(0) == place.to_string());
    if counts_up && !heading.filled().eq(["source", "target"]) {
        let cause =
            "the rows have one more column than the heading, and the first may only number them";
        return Err(file.broken(heading.line, cause, NAME_THEM));
    }
    Ok(0)
}
