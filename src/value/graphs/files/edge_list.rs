//! Edge lists: a table with a row for each edge. What can be read in two ways is refused.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::heading::{SETTLE, is_text, key, layout};
use super::table::{Row, Table, is_number, starts_with_error};
use super::{File, quoted, refusal};
use crate::base::{Fault, Outcome, typed};
use crate::value::Value;
use crate::value::graphs::Reading;
use crate::value::graphs::graph::{Graph, NodeId};

const TWO_NODES: &str = "each line names two nodes, parted as on the other lines by a comma, a semicolon, a tab or spaces; put `#` before any other line";
const QUOTE_IT: &str = "if it is a name, put it between straight double quotes";

pub fn read(file: &File) -> Outcome<Vec<Graph>> {
    let no_edges = || refusal(format!("{:?} lists no edges", file.name), TWO_NODES);
    let mut table = Table::read(file)?;
    if table.rows.is_empty() {
        return Err(no_edges());
    }
    // Tabs that line up two columns are no empty cells.
    if table.separator == '\t' && table.rows.iter().all(|row| row.filled().count() == 2) {
        table.rows.iter_mut().for_each(Row::close_up);
    }
    let layout = layout(file, &table)?;
    let heading = layout.heading.map(|at| &table.rows[at]);
    // Files that are joined end to end repeat their heading.
    let is_edge = |row: &&Row| heading.is_none_or(|heading| !heading.is_like(row));
    let rows = table.rows[layout.start..].iter().filter(is_edge).collect_vec();
    if rows.is_empty() {
        return Err(no_edges());
    }
    let list = List { file, table: &table, heading, rows, ends: layout.ends };
    for row in &list.rows {
        file.token.check()?;
        list.check_names(row)?;
    }
    list.check_further_columns()?;
    if heading.is_none() {
        list.check_shape()?;
    }
    list.check_numbers()?;
    if let Some(row) = layout.doubtful.map(|at| &table.rows[at]) {
        let cause = "could be a heading or an edge, since no other line has its names";
        let hint = "a first line `source,target` settles it: put that in place of a heading, or above an edge, parted as the other lines are";
        return Err(list.broken(row, row.text, cause, hint));
    }
    Ok(vec![list.graph()?])
}

struct List<'a> {
    file: &'a File<'a>,
    table: &'a Table<'a>,
    heading: Option<&'a Row<'a>>,
    /// At least one.
    rows: Vec<&'a Row<'a>>,
    /// The columns of an edge's two nodes.
    ends: [usize; 2],
}

impl<'a> List<'a> {
    fn names(&self, row: &'a Row) -> [&'a str; 2] {
        self.ends.map(|end| row.cell(end))
    }

    fn broken(&self, row: &Row, text: &str, cause: &str, hint: &str) -> Fault {
        self.file.broken(row.line, format!("{} {cause}", quoted(text)), hint)
    }

    fn check_names(&self, row: &Row) -> Outcome<()> {
        for (end, other) in [(self.ends[0], self.ends[1]), (self.ends[1], self.ends[0])] {
            let name = row.cell(end);
            let is_sign = || !name.contains(char::is_alphanumeric) || name.ends_with(':');
            let is_comment = |(_, after): (&str, &str)| !after.starts_with(char::is_numeric);
            let (text, cause, hint) = match () {
                _ if name.is_empty() && row.cells().count() < 3 => {
                    (row.text, "is not an edge", TWO_NODES)
                }
                _ if name.is_empty() => (
                    row.text,
                    "has an empty cell in place of a node",
                    "fill it in, or delete the line",
                ),
                _ if name.contains(char::is_control) => (
                    name,
                    "holds a line break or a control character",
                    "type the name again, on one line",
                ),
                _ if starts_with_error(name) => {
                    (name, "is a spreadsheet's error", "mend the formula, and save the file again")
                }
                _ if row.is_quoted(end) => continue,
                _ if name.eq_ignore_ascii_case("total") && is_number(row.cell(other)) => (
                    row.text,
                    "could be an edge or a sum",
                    "delete a sum; put a name between straight double quotes",
                ),
                _ if name == "NA" && row.is_quoted(other) => {
                    (name, "is R's mark for a missing value", "fill it in, or delete the line")
                }
                _ if typed::opens(name).is_some_and(|close| {
                    row.cells().skip(end + 1).any(|cell| cell.contains(close))
                }) =>
                {
                    (
                        row.text,
                        "is parted inside its brackets or quotes",
                        "take them out, or put each name between straight double quotes",
                    )
                }
                _ if name.split_once(" #").is_some_and(is_comment) => (
                    name,
                    "could be a name, or a name and a comment",
                    "put a name between straight double quotes; start a comment with `#`, a space and a word",
                ),
                _ if self.table.separator == ' ' && row.width() > 2 && is_sign() => (
                    row.text,
                    "has a sign among its names",
                    "write only the two nodes of one edge on a line, as in `1 2`",
                ),
                _ => continue,
            };
            return Err(self.broken(row, text, cause, hint));
        }
        Ok(())
    }

    /// Cells that no heading explains may be pieces of a name, or more neighbours.
    fn check_further_columns(&self) -> Outcome<()> {
        let explained = self.heading.map_or(0, Row::width).max(self.ends[0].max(self.ends[1]) + 1);
        let further = |row: &'a Row| {
            let is_comment = |cell: &str| cell.starts_with('#') && self.table.separator == ' ';
            row.cells().take(row.width()).skip(explained).take_while(move |cell| !is_comment(cell))
        };
        let counts = self.rows.iter().map(|row| match self.table.separator {
            ' ' => further(row).count(),
            _ => row.cells().count().saturating_sub(explained),
        });
        let is_ragged = !counts.clone().all_equal();
        // Without a heading, any edge may have a weight.
        let spare = usize::from(self.heading.is_none_or(|heading| heading.width() == 2));
        for row in &self.rows {
            self.file.token.check()?;
            let is_numbered = || self.names(row).into_iter().all(is_number);
            if is_ragged && further(row).count() > spare {
                let hint = "a line is one edge, not a node and all its neighbours; put a name that holds the separator between double quotes";
                return Err(self.broken(row, row.text, "has more cells than other lines", hint));
            }
            if further(row).any(is_text) && !is_numbered() {
                let hint = format!(
                    "put a name that holds the separator between double quotes; otherwise {SETTLE}"
                );
                return Err(self.broken(row, row.text, "has more than two names", &hint));
            }
        }
        Ok(())
    }

    /// Refuses other tables that would pass for an edge list with no heading.
    fn check_shape(&self) -> Outcome<()> {
        let (rows, [from, to]) = (&self.rows, self.ends);
        let all = |holds: &dyn Fn(&Row) -> bool| rows.iter().all(|row| holds(row));
        let is_matrix = rows.len() > 2
            && all(&|row| row.width() == from + rows.len())
            && (all(&|row| row.filled().all(|cell| matches!(whole(cell), Some(0 | 1))))
                || rows.iter().zip(from..).all(|(row, column)| whole(row.cell(column)) == Some(0)));
        // Matrix Market gives the number of nodes twice.
        let (counts, others) = (rows[0].filled().map(whole).collect_vec(), rows.len() as i64 - 1);
        let are_counts = match counts[..] {
            [Some(nodes), Some(edges)] if edges == others && others > 2 => {
                rows[1..].iter().flat_map(|row| self.names(row)).unique().count() as i64 <= nodes
            }
            [Some(nodes), Some(again), Some(edges)] => nodes == again && edges == others,
            _ => false,
        };
        let parts_first = |mark: &str| {
            all(&|row| {
                let is_parted =
                    row.cell(from).replace(", ", "").contains(mark) && !row.is_quoted(from);
                is_parted
                    && !row.cell(to).contains(mark)
                    && (mark != " " || is_number(row.cell(to)))
            })
        };
        let is_pair = |cell: &str| {
            let ends = cell.split(|mark| mark == ' ' || typed::is_dash(mark));
            ends.collect_tuple().is_some_and(|(a, b)| is_number(a) && is_number(b))
        };
        let cause = match () {
            _ if is_matrix => "could be an edge or a row of a matrix, which is not read",
            _ if are_counts => {
                "could be an edge, or the numbers of nodes and edges, which need a `#` before them"
            }
            _ if all(&|row| {
                is_number(row.cell(from)) && !is_number(row.cell(to)) && is_number(row.cell(to + 1))
            }) =>
            {
                "could have its nodes in the first two columns, or in the first and third"
            }
            _ if [",", " "].into_iter().any(parts_first) => "can be parted into names in two ways",
            _ if all(&|row| row.width() > to + 1 && row.filled().all(is_pair)) => {
                "could be several edges, and each needs a line"
            }
            _ => return Ok(()),
        };
        Err(self.broken(rows[0], rows[0].text, cause, &format!("if it is one edge, {SETTLE}")))
    }

    /// A line such as `#1,Hall` may be a comment or an edge.
    fn check_comments(&self, names: &FxHashSet<&str>) -> Outcome<()> {
        let top = self.heading.unwrap_or(self.rows[0]).line;
        for &(line, text) in &self.table.comments {
            let Some((name, _)) = text.split_once(self.table.separator) else { continue };
            let is_among_edges = line > top && self.table.separator != ' ';
            let is_new =
                name[1..].starts_with(char::is_alphanumeric) && !names.contains(name[1..].trim());
            if name.len() > 1 && names.contains(name) || is_among_edges && is_new {
                let hint = format!(
                    "{QUOTE_IT}; if the line is a comment, put a space after its `{}`",
                    &text[..1]
                );
                let cause = format!("{} could start a comment or an edge", quoted(name));
                return Err(self.file.broken(line, cause, &hint));
            }
        }
        Ok(())
    }

    /// Whether Gephi's column `Type` makes the edges one-way.
    fn is_directed(&self) -> Outcome<bool> {
        let column =
            self.heading.and_then(|heading| heading.cells().position(|cell| key(cell) == "type"));
        let is_directed =
            |row: &Row| column.is_some_and(|at| row.cell(at).eq_ignore_ascii_case("directed"));
        let first = is_directed(self.rows[0]);
        match self.rows.iter().find(|row| is_directed(row) != first) {
            None => Ok(first),
            Some(row) => {
                let hint = "give all edges one `Type`; a two-way edge can be two directed ones";
                Err(self.broken(row, row.text, "mixes directed and undirected edges", hint))
            }
        }
    }

    /// Refuses a word among numbers, which is more likely a slip than a name.
    fn check_numbers(&self) -> Outcome<()> {
        let (mut numbered, mut odd_one) = (0, None);
        for &row in &self.rows {
            self.file.token.check()?;
            let mut words =
                self.ends.into_iter().filter(|&end| whole(row.cell(end)).is_none()).peekable();
            numbered += usize::from(words.peek().is_none());
            if words.any(|end| !(row.is_quoted(end) && is_text(row.cell(end)))) {
                odd_one.get_or_insert(row);
            }
        }
        let Some(row) = odd_one.filter(|_| 2 * numbered >= self.rows.len()) else { return Ok(()) };
        let [a, b] = self.names(row);
        let cause = format!("and {} are not both whole numbers, as on other lines", quoted(b));
        let hint = "correct a slip, and write a number with its digits alone; put `#` before a line that is no edge, and a name between straight double quotes";
        Err(self.broken(row, a, &cause, hint))
    }

    /// The vertex of each name, if all are whole numbers and no zero in front tells two apart.
    fn vertices(&self, names: &FxHashSet<&'a str>) -> Outcome<Option<FxHashMap<&'a str, u32>>> {
        let vertex = |&name: &&'a str| Some((name, u32::try_from(whole(name)?).ok()?));
        let Some(vertices) = names.iter().map(vertex).collect::<Option<FxHashMap<_, _>>>() else {
            return Ok(None);
        };
        let is_thousands =
            |name: &str| name.strip_suffix(".000").is_some_and(|units| names.contains(units));
        if let Some(row) =
            self.rows.iter().find(|row| self.names(row).into_iter().any(is_thousands))
        {
            let hint = "write the nodes with their digits alone";
            let cause = "has a point that could mark thousands or decimals";
            return Err(self.broken(row, row.text, cause, hint));
        }
        let in_digits =
            vertices.iter().filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_digit()));
        Ok(in_digits.map(|(_, number)| number).all_unique().then_some(vertices))
    }

    fn graph(&self) -> Outcome<Graph> {
        let in_order = || self.rows.iter().flat_map(|row| self.names(row));
        let names: FxHashSet<&str> = in_order().collect();
        self.file.token.check()?;
        let vertices = self.vertices(&names)?;
        self.file.token.check()?;
        if vertices.is_none() {
            self.check_comments(&names)?;
            if let Some((one, other)) = typed::look_alikes(names.iter().copied().sorted_unstable())
            {
                let row = self.rows[in_order().position(|name| name == other).unwrap_or(0) / 2];
                let cause = format!("and {} differ only in the style of a character", quoted(one));
                return Err(self.broken(row, other, &cause, "spell a node alike everywhere"));
            }
        }
        let node = |name: &str| {
            vertices.as_ref().map_or_else(|| name.into(), |all| Value::Vertex(all[name]))
        };
        let nodes = names.iter().map(|name| node(name)).sorted_unstable().dedup().collect_vec();
        let mut ids = FxHashMap::default();
        let is_directed = self.is_directed()?;
        let mut pairs = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            self.file.token.check()?;
            let [a, b] = self.names(row).map(|name| {
                let place = || nodes.binary_search(&node(name)).expect("each name has its node");
                *ids.entry(name).or_insert_with(|| place() as NodeId)
            });
            pairs.push((a, b));
        }
        let reading = Reading { is_digraph: is_directed, merge: true };
        Graph::of_pairs(nodes, &pairs, reading, self.file.token)
    }
}

/// Programs that save a table of numbers write 3 as `3.0` or `3e+00`.
fn whole(name: &str) -> Option<i64> {
    let number = typed::plain(name).parse::<f64>().ok()?;
    (number.fract() == 0.0).then_some(number as i64)
}
