//! Graph files, and puzzle files, as they are really saved.

use std::fs;

use fastrand::Rng;
use tempfile::TempDir;

use crate::command::Ran;
use crate::graphs::{all_true, attempt, refused};
use crate::support::{answers, puz};

/// A file in a folder of its own, and the string that names it.
fn saved(name: &str, contents: impl AsRef<[u8]>) -> (TempDir, String) {
    let folder = TempDir::new().expect("a folder can be made");
    let path = folder.path().join(name);
    fs::write(&path, contents).expect("the file can be written");
    (folder, format!("{path:?}"))
}

const HCP: &str = "NAME : kite\nCOMMENT : a: b\nTYPE : HCP\nDIMENSION: 4 \nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n  1  2\n  2  3\n  3  1\n  3  4\n-1\nFIXED_EDGES :\n1 2\n-1\nEOF\n";

/// One graph in every format, each with the quirks of published files.
const KITES: &[(&str, &str)] = &[
    ("kite.edges", "# a kite\n1 2\n2 3\n\n3 1\n2 1\n3 4 # its tail\n"),
    ("kite.csv", "1,2\n\"2\",\"3\"\n,\n3, 1\n3,4\n"),
    ("kite.txt", "% weighted\n1\t2\t0.5\n2\t3\t1\n3\t1\t2\n3\t4\t1\n"),
    ("kite.edgelist", "1 2 {}\n2 3 {}\n3 1 {}\n3 4 {}"),
    ("floats.txt", "1.0 2.0\n2.0 3.000e+00\n3.0 1.0\n3.0 4.0\n"),
    ("kite.g6", ">>graph6<<Cx\n"),
    ("kite.s6", ">>sparse6<<:CcM\n"),
    (
        "gephi.csv",
        "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1.0\n2,3,Undirected,1,\"a, b\",2\n3,1,Undirected,2,,1\n3,4,Undirected,3,,1\n",
    ),
    ("geometry.col", "p edge 4 8\nd 2 1\nv 1 0.5\ne 1 2\ne 2 3\ne 3 1\ne 3 4\nx 1 2\n"),
    (
        "display.hcp",
        "DIMENSION : 4\nDISPLAY_DATA_TYPE : TWOD_DISPLAY\nDISPLAY_DATA_SECTION\n1 0 0\n2 0 1\nEDGE_DATA_SECTION\n1 2\n2 3\n3 1\n3 4\n-1\n-1\nEOF\n",
    ),
    ("kite.col", "c both ways\np edges 4 5\ne 1 2\ne 2 1\ne 2 3\ne 3 1\nn 1 7\ne 3 4\n"),
    ("KITE.HCP", HCP),
    (
        "rows.hcp",
        "DIMENSION : 4\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 -1\n3 2\n4 -1\n-1\n",
    ),
];

/// The same text as editors, shells and other systems save it.
fn messy_copies(text: &str) -> Vec<Vec<u8>> {
    let on_windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', " \r\n"));
    let texts = [
        text.to_owned(),
        text.trim_end().to_owned(),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        format!("\n \n{}", text.replace('\n', "\n\n")),
        on_windows.clone(),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| on_windows.encode_utf16().flat_map(bytes).collect());
    texts.map(String::into_bytes).into_iter().chain(utf16).collect()
}

#[test]
fn puzzles_and_libraries_are_read_as_people_save_them() {
    let library = "# Café\ndef twice(n) =\n  2 * n\n";
    let puzzle = "use \"library.puz\"\nprint twice(size(\"é−\")) expect 4\n";
    for (library, puzzle) in messy_copies(library).into_iter().zip(messy_copies(puzzle)) {
        let (folder, _) = saved("library.puz", library);
        fs::write(folder.path().join("p.puz"), puzzle).unwrap();
        let ran = Ran::of(puz().current_dir(folder.path()).arg("p.puz"));
        assert!(ran.status == 0 && ran.out.contains('4'), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_graph_file_in_another_encoding_is_refused() {
    for (name, text) in KITES {
        let (_folder, file) = saved(name, [b"\nCaf\xe9\n", text.as_bytes()].concat());
        refused(&[(&format!("print read_graph({file})"), "is not UTF-8 text")]);
    }
}

fn assert_reads(text: &str, graph: &str) {
    for bytes in messy_copies(text) {
        let (_folder, file) = saved("g.csv", &bytes);
        let same = attempt(&format!("read_graph({file}) == {graph}"));
        assert_eq!(same.as_deref(), Some("true"), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn numbered_edge_lists_are_read_in_every_layout() {
    for text in [
        "from,to\n1,2\n2,3\n3,1\n",
        "\"1,2\"\n\"2,3\"\n\"3,1\"\n",
        "01 02\n02 03\n03 01\n",
        "u v\n1 2\n2 3\n3 1\n",
        "von;nach;km\n1;2;1,5\n2;3;2\n3;1;0,5\n",
        "sep=|\nSource|Target\n1|2\n2|3\n3|1\n",
        "Roads of 2020, by hand\nExported,Monday\n\nsource,target\n1,2\n,\n2,3\n3,1\n",
        "My triangle\n1,2\n2,3\n3,1\n",
        "The roads from town to town\n1 2\n2 3\n3 1\n",
        ",,\n,from,to\n,1,2\n,2,3\n,3,1\n",
        ",1,2\n,2,3\n,3,1\n",
        ",0,1\n0,1,2\n1,2,3\n2,3,1\n",
        "\"\",\"V1\",\"V2\"\n\"1\",2,3\n\"2\",3,1\n\"3\",1,2\n",
        "\"V1\" \"V2\"\n\"1\" 3 2\n\"2\" 3 1\n\"3\" 1 2\n",
        "id,weight,Target,Source\n7,9,1,2\n8,9,2,3\n9,9,3,1\n",
        "source,target\n1,2,5\n2,3,5\n3,1,5\n",
        "source,target\n1,2\nsource,target\n2,3\n3,1\n",
        "# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t1\n",
        "1 2 1 100\n2 3 1 200\n3 1 1 300\n",
        "1 2 {'weight': 3, 'a': \"b's\"}\n2 3 {}\n3 1 {}\n",
        "  1   2\n2\t3\n3,1\n#1 4\n",
        "1,2 #first\n2,3 # and a 5\" nail\n3 1\n#1,4\n",
        "1\u{a0}2\n２ 3\u{200b}\n3 1\n",
        "1 2 1,5\n2 3 1\n3 1 2\n",
    ] {
        assert_reads(text, "ring(3)");
    }
}

#[test]
fn named_edge_lists_keep_their_names_whole() {
    let triangle = "graph(\"A-B-C-A\")";
    let oak = "graph([(\"Ash\", \"Oak, Old\"), (\"Ash\", \"Elm\")])";
    for (text, graph) in [
        ("A,B\nB,C\nC,A\n", triangle),
        ("A B\nB\tC # a comment\nC  A 2\n", triangle),
        ("A\t\tB\nB\tC\nC\t\t\tA\n", triangle),
        ("Node 1,Node 2\nA,B\nB,C\nC,A\n", triangle),
        ("\"V1\",\"V2\"\n\"A\",\"B\"\n\"B\",\"C\"\n\"C\",\"A\"\n", triangle),
        ("left,right,km\nA,B,1\nB,C,2\nC,A,3\n", triangle),
        ("Three towns\n\nA,B\nB,C\n#A,D\nC,A\n", triangle),
        ("from_town,to_town,note\nA,B,x; y\nB,C,x; y\nC,A,x; y\n", triangle),
        ("A;B;1,5\nB;C;2,25\nC;A;1,5\n", triangle),
        ("A ,B\u{a0}\n\u{200b}B, C\nC,A\n", triangle),
        ("Source,Target,Type\nA,B,Directed\nB,A,Directed\n", "digraph(\"A-B-A\")"),
        ("\"Oak, Old\",Ash\nAsh,Elm\n", oak),
        ("Ash, \"Oak, Old\"\nAsh, Elm\n", oak),
        ("Oak, Old;Ash\nAsh;Elm\n", oak),
        ("\"Oak, Old\" Ash\nAsh Elm\n", oak),
        (
            "\"Oak, Old\",3\n\"Elm, New\",3\n",
            "graph([(\"Oak, Old\", \"3\"), (\"Elm, New\", \"3\")])",
        ),
        (
            "Hall,Room #1\nHall,Room #2\n",
            "graph([(\"Hall\", \"Room #1\"), (\"Hall\", \"Room #2\")])",
        ),
        ("V1,V2\nV2,V3\n", "graph(\"V1-V2-V3\")"),
        ("start,end\nstart,A\n", "graph(\"end-start-A\")"),
        ("source,A\nA,target\nsource,target\n", "graph(\"source-A-target-source\")"),
        ("source,target\nA,B\nC,D\n", "graph(\"A-B, C-D\")"),
        ("# source,target\nA,B\nC,D\n", "graph(\"A-B, C-D\")"),
        ("A,B\n", "graph(\"A-B\")"),
        ("1,2\n2,\"End\"\n", "graph(\"1-2-End\")"),
        ("-1 0\n0 1\n1 2\n", "graph([(\"-1\", \"0\"), (\"0\", \"1\"), (\"1\", \"2\")])"),
        ("0 00\n00 01\n1 01\n", "graph(\"0-00-01-1\")"),
        (
            "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n",
            "graph([(\"(0, 0)\", \"(0, 1)\"), (\"(0, 1)\", \"(1, 1)\")])",
        ),
    ] {
        assert_reads(text, graph);
    }
    assert_reads("source,target,note\nA,B,\"two\n\"\"lines\"\"\"\nB,C,\nC,A,\n", triangle);
}

#[test]
fn an_edge_list_that_can_be_read_in_two_ways_is_refused() {
    for (text, cause) in [
        ("Town,Neighbour\nA,B\nB,C\n", "line 1: \"Town,Neighbour\" could be a heading or an edge"),
        ("Town,Oslo\nSource,Target\nOslo,Rome\n", "line 2: \"Source,Target\" could be a heading"),
        ("A,B\nB,C\nTotal,2\n", "could be an edge or a sum"),
        ("%%MatrixMarket\n3 3 2\n1 2\n2 3\n", "the numbers of nodes and edges"),
        ("V1,V2\nV3,V4\n", "a first line `source,target` settles it"),
        ("0,1\nA,B\nB,C\n", "could be a heading or an edge"),
        ("source,target\n", "lists no edges"),
        ("Id,Label\n1,A\n2,B\n", "a list of nodes"),
        ("year,winner,loser\n1990,A,B\n1991,B,C\n", "does not say which two columns"),
        (",A,B,C\nA,0,1,1\nB,1,0,1\nC,1,1,0\n", "the heading of a matrix"),
        ("0,1,1\n1,0,1\n1,1,0\n", "a row of a matrix"),
        ("V1 V2\n1 5 6\n2 6 7\n", "one more column than the heading"),
        ("4 3\n1 2\n2 3\n3 4\n", "the numbers of nodes and edges"),
        ("1,2,5\n2,,7\n3,1,5\n", "line 2: \"2,,7\" has an empty cell"),
        ("1\t2\t5\n2\t\t7\n", "has an empty cell"),
        ("#DIV/0!\t2\n2\t3\n", "line 1: \"#DIV/0!\" is a spreadsheet's error"),
        ("A,B\nB,#N/A\n", "line 2: \"#N/A\" is a spreadsheet's error"),
        ("\"from\",\"to\"\n\"A\",NA\n", "missing value"),
        ("1 - 2\n2 - 3\n3 - 1\n", "has a sign among its names"),
        ("1: 2 3\n2: 1 3\n", "has a sign among its names"),
        ("1 to 2\n2 to 3\n", "in the first and third"),
        ("(1, 2)\n(2, 3)\n(3, 1)\n", "is parted inside its brackets"),
        ("1-2\n2-3\n", "is not an edge"),
        ("1 2, 2 3, 3 1\n", "could be several edges"),
        ("1 2 3 4\n2 3\n", "has more cells than other lines"),
        ("New York Rome\nRome Oslo\n", "line 1: \"New York Rome\" has more than two names"),
        ("source,target\nOak, Old,Ash\nAsh,Elm\n", "has more than two names"),
        ("A,B\nNew York\nB,C\n", "line 2: \"New York\" is not an edge"),
        ("A B 1,5\nB C 1,5\n", "can be parted into names in two ways"),
        ("1,2\n2,3\n3,l\n", "line 3: \"3\" and \"l\" are not both whole numbers"),
        ("1;2\n2;1.000\n", "thousands or decimals"),
        ("A,B #old\nA,C\n", "a name and a comment"),
        ("Hall,#1\n#1,Yard\nHall,Yard\n", "line 2: \"#1\" could start a comment or an edge"),
        ("A,B\nB,\"C\nC,D\n", "line 2: a quotation mark is not closed"),
        ("from,to,note\nA,B,\"x\nB,C,\"y\n", "line 2: a quotation mark is not closed"),
        ("A,B\nB,\"New\nYork\"\n", "holds a line break"),
        ("O'Neil,A\nO’Neil,A\n", "differ only in the style of a character"),
        ("Source,Target,Type\nA,B,Directed\nB,C,Undirected\n", "mixes directed and undirected"),
    ] {
        let (_folder, file) = saved("g.csv", text);
        refused(&[(&format!("print read_graph({file}) # {text:?}"), cause)]);
    }
}

#[test]
fn graph_files_are_read_as_people_save_them() {
    let kite = "graph([(vertex(a), vertex(b)) for (a, b) in [(1, 2), (2, 3), (1, 3), (3, 4)]])";
    for (name, text) in KITES {
        for bytes in messy_copies(text) {
            let (_folder, file) = saved(name, &bytes);
            let same = answers(&format!("print read_graph({file}) == {kite}"));
            assert_eq!(same, ["true"], "{name}: {bytes:?}");
        }
    }
    for (name, text, fact) in [
        ("towns.csv", "New York,C#\nC#,Oslo\n", "g[1] == graph(\"New York-C#-Oslo\")"),
        // The examples in McKay's description of the formats.
        (
            "mckay.s6",
            ":Fa@x^\n",
            "g[1] == graph([(vertex(a), vertex(b)) for (a, b) in [(1, 2), (1, 3), (2, 3), (6, 7)]], nodes(ring(7)))",
        ),
        (
            "mckay.d6",
            "&DI?AO?\n",
            "g[1] == digraph([(vertex(a), vertex(b)) for (a, b) in [(1, 3), (1, 5), (4, 2), (4, 5)]])",
        ),
        ("multigraph.s6", ":A_\n", "size(edges(g[1], vertex(1), vertex(2))) == 3"),
        ("zero.edges", "0 1\n", "nodes(g[1]) == {vertex(0), vertex(1)}"),
        (
            "lone.col",
            "p col 3 2\ne 1 1\ne 1 1\n",
            "[degree(g[1], v) for v in nodes(g[1])] == [2, 0, 0]",
        ),
        ("many.g6", ">>graph6<<DQc\n>>graph6<<@\nC~\n", "[size(edges(h)) for h in g] == [4, 0, 6]"),
    ] {
        let (_folder, file) = saved(name, text);
        all_true(&format!("let g = read_graphs({file})"), &[fact]);
    }
}

#[test]
fn a_broken_graph_file_names_its_line_and_cause() {
    for (name, text, cause) in [
        ("g.edges", "1 2\n3\n", "line 2: \"3\" is not an edge"),
        ("g.g6", "\n", "holds no graph"),
        ("g.col", "p edge 3 1\ne 1 4\n", "line 2: \"4\" is not a node"),
        ("g.col", "e 1 2\n", "line 1: an edge comes before the `p` line"),
        ("g.g6", "Cx\nDQ\n", "line 2: a graph of 5 nodes takes 3 characters, not 2"),
        ("g.s6", ":Fa@x^\n;o\n", "line 2: this is incremental sparse6"),
        ("g.s6", ":An~~\n", "line 1: this is no graph of 2 nodes"),
        ("g.s6", ":@N\n", "one-node graph"),
        ("g.d6", "&DI?AO\n", "a graph of 5 nodes takes 7 characters, not 6"),
        (
            "g.col",
            "p edge 4 6\ne 1 2\ne 1 3\n",
            "gives \"6\" as the number of edges, but the file lists 2",
        ),
        (
            "g.hcp",
            "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2 -1\n2 3 -1\n-1\n",
            "line 4: the edges go on after their end",
        ),
        ("g.g6", "Cx\nCx\n", "holds 2 graphs, not one"),
        ("g.hcp", "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n", "line 3: the edges end without -1"),
        (
            "g.hcp",
            "DIMENSION : 3\nEDGE_DATA_SECTION\n1\n2 3\n-1\n",
            "line 3: this edge has only one end",
        ),
        ("g.dot", "graph {}", "can't tell the format"),
    ] {
        let (_folder, file) = saved(name, text);
        refused(&[(&format!("print read_graph({file})"), cause)]);
    }
}

#[test]
fn a_damaged_graph_file_is_a_mistake_or_a_sound_graph() {
    let mut random = Rng::with_seed(4);
    let mut graphs = 0;
    for (name, text) in KITES.iter().cycle().take(200) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..bytes.len());
            match random.u8(..3) {
                0 => _ = bytes.remove(at),
                1 => bytes.insert(at, b"0129 -\n~?e:,\xff"[random.usize(..13)]),
                _ => bytes[at] = random.u8(..),
            }
        }
        let (_folder, file) = saved(name, &bytes);
        let shakes_hands = "sum(degree(g, v) for v in nodes(g)) == 2 * size(edges(g))";
        if let Some(is_sound) =
            attempt(&format!("all({shakes_hands} for g in read_graphs({file}))"))
        {
            assert_eq!(is_sound, "true", "{:?}", String::from_utf8_lossy(&bytes));
            graphs += 1;
        }
    }
    assert!((10..190).contains(&graphs), "{graphs} were graphs");
}
