//! Making graphs: from pairs, from a few words, ready-made, and from files.

use itertools::Itertools;

use crate::base::{Diagnostic, Outcome};
use crate::eval::{Call, Definition, define};
use crate::tree::Builtin;
use crate::value::graphs::{Reading, chains, figures, files};
use crate::value::{Graph, Value};

const OF_PAIRS: &[&str] = &[
    "(pairs: many((T, T))) -> graph",
    "(pairs: many((T, T)), nodes: many(T)) -> graph",
    "(chains: string) -> graph",
];

pub const ENTRIES: &[Definition] = &[
    define(Builtin::Graph, OF_PAIRS)
        .help("The graph with an edge for each pair, and any other nodes given; or that of chains of names, as \"A-B-C, A-D\". A repeated pair is a parallel edge.")
        .example("degree(graph(\"A-B-C-A, A-B\"), \"A\") == 3")
        .run(|call| of_pairs(call, false)),
    define(Builtin::Digraph, OF_PAIRS)
        .help("As `graph`, but each edge runs only from its first node to its second.")
        .example("neighbours(digraph([(1, 2), (2, 3)]), 2) == {3}")
        .run(|call| of_pairs(call, true)),
    define(Builtin::Vertex, &["(n: number) -> vertex"])
        .help("A node of a ready-made graph, or a numbered node of a file.")
        .example("vertex(8) in nodes(cube)")
        .run(|call| {
            let number = u32::try_from(call.read(0, Value::to_count)?);
            let too_large =
                |_| Diagnostic::new("this is too large for a vertex").at_argument(0).into();
            number.map(Value::Vertex).map_err(too_large)
        }),
    define(Builtin::Complete, &["(n: number) -> graph"])
        .help("The graph that joins each of `n` vertices to every other.")
        .example("size(edges(complete(5))) == 10")
        .run(|call| Ok(figures::complete(call.read(0, Value::to_count)?, call.token)?.into())),
    define(Builtin::Ring, &["(n: number) -> graph"])
        .help("The graph of `n` vertices in a circle.")
        .example("adjacent(ring(6), vertex(6), vertex(1))")
        .run(|call| match call.read(0, Value::to_count)? {
            0 => Err(call.arguments[0].is_not("1 or more").at_argument(0).into()),
            size => Ok(figures::ring(size, call.token)?.into()),
        }),
    define(Builtin::Hypercube, &["(n: number) -> graph"])
        .help("The corners and edges of a cube in `n` dimensions.")
        .example("size(nodes(hypercube(4))) == 16")
        .run(|call| Ok(figures::hypercube(call.read(0, Value::to_count)?, call.token)?.into())),
    define(Builtin::Petersen, &["graph"])
        .help("Petersen's graph: a pentagon, a pentagram and five spokes.")
        .example("size(symmetries(petersen)) == 120")
        .run(|_| Ok(figures::petersen().into())),
    define(Builtin::Tetrahedron, &["graph"])
        .help("The 4 corners and 6 edges of the regular solid.")
        .example("size(rotations(tetrahedron)) == 12")
        .run(|_| Ok(figures::tetrahedron().into())),
    define(Builtin::Cube, &["graph"])
        .help("The 8 corners and 12 edges of the regular solid.")
        .example("size(faces(cube)) == 6")
        .run(|_| Ok(figures::cube().into())),
    define(Builtin::Octahedron, &["graph"])
        .help("The 6 corners and 12 edges of the regular solid.")
        .example("strokes(octahedron) == 1")
        .run(|_| Ok(figures::octahedron().into())),
    define(Builtin::Dodecahedron, &["graph"])
        .help("The 20 corners and 30 edges of the regular solid.")
        .example("size(faces(dodecahedron)) == 12")
        .run(|_| Ok(figures::dodecahedron().into())),
    define(Builtin::Icosahedron, &["graph"])
        .help("The 12 corners and 30 edges of the regular solid.")
        .example("degree(icosahedron, vertex(1)) == 5")
        .run(|_| Ok(figures::icosahedron().into())),
    define(Builtin::ReadGraph, &["(file: string) -> graph"])
        .help("The graph in an edge list (plain or CSV), graph6, sparse6, digraph6, DIMACS or TSPLIB HCP file, told by its extension and found relative to this file. Repeated edges merge, save in sparse6. Below, the file has the lines `1 2`, `2 3` and `3 1`.")
        .example("read_graph(\"triangle.edges\") == ring(3)")
        .run(|call| {
            read(call)?.into_iter().exactly_one().map_err(|graphs| {
                let message = format!("this file holds {} graphs, not one", graphs.count());
                Diagnostic::new(message)
                    .hint("`read_graphs` gives a list of them")
                    .at_argument(0)
                    .into()
            })
        }),
    define(Builtin::ReadGraphs, &["(file: string) -> [graph]"])
        .help("The list of the graphs in a file. A graph6, sparse6 or digraph6 file has one on each line: below, `Bw` and `C~`.")
        .example("read_graphs(\"two.g6\") == [complete(3), complete(4)]")
        .run(|call| Ok(Value::list(read(call)?))),
];

fn read(call: &Call) -> Outcome<Vec<Value>> {
    let graphs = files::read(call.archive, call.folder, call.read(0, Value::to_text)?, call.token)?;
    Ok(graphs.into_iter().map(Value::from).collect())
}

fn of_pairs(call: &Call, is_digraph: bool) -> Outcome<Value> {
    let (pairs, mut others) = match &call.arguments[0] {
        Value::Text(text) => chains::read(text)?,
        _ => {
            let items = call.read(0, |given| given.gathered(call.token))?;
            let pair = |item| call.token.check().map(|()| pair(item))?;
            (call.read(0, |_| items.iter().map(pair).collect())?, Vec::new())
        }
    };
    if call.arguments.len() > 1 {
        others.extend_from_slice(&call.many(1)?);
    }
    Graph::of_values(&pairs, &others, Reading { is_digraph, merge: false }, call.token)
        .map(Value::from)
}

fn pair(item: &Value) -> Outcome<(Value, Value)> {
    match item {
        Value::Tuple(ends) if ends.len() == 2 => Ok((ends[0].clone(), ends[1].clone())),
        _ => Err(item
            .is_not("a pair of nodes")
            .hint("for example, `graph([(1, 2), (2, 3)])`")
            .into()),
    }
}
