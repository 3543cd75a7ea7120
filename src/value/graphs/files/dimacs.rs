//! The files of the DIMACS challenge on cliques and colouring.

use itertools::Itertools;

use super::{File, merged, quoted, refusal};
use crate::base::Outcome;
use crate::value::Graph;

const FORM: &str = "a DIMACS file has one line `p edge NODES EDGES`, and then lines `e NODE NODE`";

pub fn read(file: &File) -> Outcome<Vec<Graph>> {
    let (mut size, mut promised, mut pairs) = (None, None, Vec::new());
    for (number, line) in file.lines().filter(|(_, line)| !line.starts_with('c')) {
        match (&line.split_whitespace().collect_vec()[..], size) {
            (["p", _, nodes, rest @ ..], None) => {
                size = Some(file.size(number, nodes)?);
                promised = rest.first().map(|&edges| (number, edges));
            }
            (["p", ..], Some(_)) => {
                return Err(file.broken(number, "this is a second `p` line", FORM));
            }
            (["e", ..], None) => {
                return Err(file.broken(number, "an edge comes before the `p` line", FORM));
            }
            (["e", a, b] | ["e", a, b, _], Some(size)) => {
                pairs.push((file.node(number, a, size)?, file.node(number, b, size)?));
            }
            // The weights of nodes, and the geometry and parameters that the graph was made from.
            (["n", _, _] | ["d" | "v" | "x", _, ..], _) => {}
            _ => return Err(file.broken(number, format!("can't read {}", quoted(line)), FORM)),
        }
    }
    let size = size.ok_or_else(|| refusal(format!("{:?} has no `p` line", file.name), FORM))?;
    // Published files list each edge both ways and count it once, or list it once and count it twice.
    let listed = pairs.len();
    let fits = |edges: usize| {
        edges == listed || edges == 2 * listed || edges.checked_mul(2) == Some(listed)
    };
    if let Some((number, edges)) = promised.filter(|(_, edges)| !edges.parse().is_ok_and(fits)) {
        let cause = format!(
            "the header gives {} as the number of edges, but the file lists {listed}",
            quoted(edges)
        );
        let hint = "the file may have been cut short; if it is whole, correct the `p` line";
        return Err(file.broken(number, cause, hint));
    }
    Ok(vec![merged(file, size, &pairs)?])
}
