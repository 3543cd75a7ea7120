//! Brendan McKay's graph6, sparse6 and digraph6: one graph a line, whose node 0 is `vertex(1)`.

use super::File;
use crate::base::Outcome;
use crate::value::graphs::Reading;
use crate::value::graphs::graph::{Graph, NodeId, check_size};

const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
const CUT: &str = "the line may have been cut short, or joined to another";

type Pairs = Vec<(NodeId, NodeId)>;

pub fn read(file: &File) -> Outcome<Vec<Graph>> {
    let lines = file.lines().map(|(number, line)| {
        (number, HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line))
    });
    lines
        .filter(|(_, line)| !line.is_empty())
        .map(|(number, line)| graph(file, number, line))
        .collect()
}

fn graph(file: &File, number: usize, line: &str) -> Outcome<Graph> {
    file.token.check()?;
    let (format, body) = match line.split_at_checked(1) {
        Some((":", body)) => ("sparse6", body),
        Some(("&", body)) => ("digraph6", body),
        Some((";", _)) => {
            let hint = "nauty's `copyg -s` writes each graph in full";
            return Err(file.broken(number, "this is incremental sparse6", hint));
        }
        _ => ("graph6", line),
    };
    if let Some(stray) = body.chars().find(|letter| !('?'..='~').contains(letter)) {
        let cause = format!("{stray:?} can't occur in {format}");
        return Err(file.broken(number, cause, "its characters run from `?` to `~`"));
    }
    let (digits, data) = match body.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        all => all.split_at_checked(1),
    }
    .ok_or_else(|| file.broken(number, "the size is unfinished", CUT))?;
    let size = bits(digits).fold(0, |size: usize, bit| size.saturating_mul(2) | usize::from(bit));
    check_size(size, 0)?;
    let (nodes, is_digraph) = (0..size as NodeId, format == "digraph6");
    let pairs = if format == "sparse6" {
        sparse(file, number, size, data)?
    } else {
        let places = if is_digraph { size * size } else { size * size.saturating_sub(1) / 2 };
        let wanted = line.len() - data.len() + places.div_ceil(6);
        if line.len() != wanted {
            let cause =
                format!("a graph of {size} nodes takes {wanted} characters, not {}", line.len());
            return Err(file.broken(number, cause, CUT));
        }
        check_size(size, data.iter().map(|byte| (byte - b'?').count_ones() as usize).sum())?;
        let row = |a| (0..if is_digraph { size as NodeId } else { a }).map(move |b| (a, b));
        let mut bits = bits(data);
        let mut pairs = Vec::new();
        for a in nodes.clone() {
            file.token.check()?;
            pairs.extend(row(a).zip(&mut bits).filter(|(_, bit)| *bit).map(|(pair, _)| pair));
        }
        pairs
    };
    Graph::of_pairs(Graph::vertices(size), &pairs, Reading { is_digraph, merge: false }, file.token)
}

fn bits(data: &[u8]) -> impl Iterator<Item = bool> {
    data.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - b'?') >> bit & 1 == 1))
}

/// Each step is a bit that moves on to the next node, and a node to join to it or to jump to.
fn sparse(file: &File, number: usize, size: usize, data: &[u8]) -> Outcome<Pairs> {
    if size == 1 && !data.is_empty() {
        let cause = "nauty and networkx count the loops of a one-node graph differently";
        return Err(file.broken(number, cause, "leave this graph out"));
    }
    let width = size.next_power_of_two().ilog2() as usize;
    let (mut bits, mut left) = (bits(data), 6 * data.len());
    let (mut node, mut pairs) = (0, Vec::new());
    while left > width {
        file.token.check()?;
        node += usize::from(bits.next() == Some(true));
        let other = bits.by_ref().take(width).fold(0, |other, bit| other << 1 | usize::from(bit));
        if node.max(other) >= size {
            break;
        }
        left -= width + 1;
        if other > node {
            node = other;
        } else {
            pairs.push((other as NodeId, node as NodeId));
            check_size(size, pairs.len())?;
        }
    }
    // Padding is less than a character.
    if left >= 6 {
        return Err(file.broken(number, format!("this is no graph of {size} nodes"), CUT));
    }
    Ok(pairs)
}
