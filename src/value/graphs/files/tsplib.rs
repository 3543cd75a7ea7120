//! TSPLIB's files for the Hamiltonian cycle problem.

use super::{File, merged, quoted, refusal};
use crate::base::Outcome;
use crate::value::graphs::{Graph, NodeId};

/// Keys and sections that say nothing of which nodes are joined.
const REMARKS: [&str; 5] =
    ["NAME", "COMMENT", "DISPLAY_DATA_TYPE", "NODE_COORD_TYPE", "EDGE_WEIGHT_TYPE"];
const OTHER_SECTIONS: [&str; 4] =
    ["DISPLAY_DATA_SECTION", "NODE_COORD_SECTION", "FIXED_EDGES_SECTION", "FIXED_EDGES"];

pub fn read(file: &File) -> Outcome<Vec<Graph>> {
    let hint = "a TSPLIB file has `TYPE : HCP` and `DIMENSION : NODES`, then `EDGE_DATA_SECTION`, the edges, and -1";
    let (mut size, mut by_rows) = (None, false);
    let mut lines = file.lines().peekable();
    while let Some((number, line)) = lines.next() {
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        match (key.trim(), value.trim(), size) {
            ("DIMENSION", value, _) => size = Some(file.size(number, value)?),
            ("EDGE_DATA_FORMAT", value @ ("EDGE_LIST" | "ADJ_LIST"), _) => {
                by_rows = value == "ADJ_LIST"
            }
            ("TYPE", "HCP", _) => {}
            (key, ..) if REMARKS.contains(&key) => {}
            (key, ..) if OTHER_SECTIONS.contains(&key) => {
                let is_data = |line: &str| !line.starts_with(char::is_alphabetic);
                while lines.next_if(|(_, line)| is_data(line)).is_some() {}
            }
            ("EDGE_DATA_SECTION", _, None) => {
                return Err(file.broken(number, "no `DIMENSION` has been given", hint));
            }
            ("EDGE_DATA_SECTION", _, Some(size)) => {
                let words = lines.flat_map(|(number, line)| {
                    line.split_whitespace().map(move |word| (number, word))
                });
                return Ok(vec![merged(file, size, &edges(file, words, size, by_rows)?)?]);
            }
            _ => return Err(file.broken(number, format!("can't read {}", quoted(line)), hint)),
        }
    }
    Err(refusal(format!("{:?} has no `EDGE_DATA_SECTION`", file.name), hint))
}

/// Reads up to the closing -1. What follows, such as fixed edges, is no part of the graph.
fn edges<'a>(
    file: &File,
    mut words: impl Iterator<Item = (usize, &'a str)>,
    size: usize,
    by_rows: bool,
) -> Outcome<Vec<(NodeId, NodeId)>> {
    let (mut pairs, mut first) = (Vec::new(), None);
    while let Some((number, word)) = words.next() {
        match (word, first) {
            ("-1" | "EOF", None) => {
                let next = words.find(|(_, word)| *word != "-1");
                let Some((line, _)) = next.filter(|(_, word)| word.parse::<NodeId>().is_ok())
                else {
                    return Ok(pairs);
                };
                let hint = "if each row is a node, its neighbours and -1, put `EDGE_DATA_FORMAT : ADJ_LIST` in the header";
                return Err(file.broken(line, "the edges go on after their end", hint));
            }
            ("-1", Some(_)) if by_rows => first = None,
            (_, Some((line, _))) if !by_rows && (line != number || word == "-1") => {
                let hint = "each line names two nodes";
                return Err(file.broken(line, "this edge has only one end", hint));
            }
            (_, None) => first = Some((number, file.node(number, word, size)?)),
            (_, Some((_, node))) => {
                pairs.push((node, file.node(number, word, size)?));
                first = first.filter(|_| by_rows);
            }
        }
    }
    let last = file.lines().last().map_or(1, |(number, _)| number);
    Err(file.broken(last, "the edges end without -1", "the file may have been cut short"))
}
