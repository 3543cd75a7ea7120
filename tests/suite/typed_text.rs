//! Text as it is typed and pasted gives what its writer meant, or a mistake that says why not.

use crate::graphs::{all_true, refused};
use crate::support::holds;

#[test]
fn numbers_in_a_grid_are_read_however_they_are_typeset() {
    holds("let g = grid(\"−1 2\\n3 4\")\nfind c: keys(g)\ncount where g[c] == -1 expect 1");
    all_true(
        "",
        &[
            "grid(\"–1 ‑2 －３ +4 0.5 -1.5\") == {a1: -1, b1: -2, c1: -3, d1: 4, e1: 1/2, f1: -3/2}",
            "grid(\"１２\\n３x\") == grid(\"12\\n3x\") and grid(\"1\u{a0}2\u{3000}3\") == grid(\"1 2 3\")",
            "grid(\"- 12+ 1,2 1.\") == {a1: \"-\", b1: \"12+\", c1: \"1,2\", d1: \"1.\"}",
            "numbered(\"２ —\\n1 …\") == {a1: 1, a2: 2}",
            "shape(\"x\u{2800}\u{2800}x\") == {a1, d1} and marked(\"·.\", \"·\") == {a1}",
        ],
    );
}

#[test]
fn a_drawing_that_is_not_what_it_seems_is_refused() {
    refused(&[
        ("print grid(\"1 –\")", "b1 of this grid has the typeset dash"),
        ("print grid(\"3− 4+\")", "a1 of this grid has the typeset dash"),
        ("print grid(\"1,000 2\")", "has a comma in the number"),
        ("print grid(\"1, 2\\n3, 4\")", "have commas between them"),
        ("print grid(\"1\u{200d} 2\")", "invisible U+200D"),
        ("print grid(\"1 2\u{2028}3 4\")", "invisible U+2028"),
        ("print shape(\"x…x\")", "not three dots"),
        ("print shape(\"x·x\")", "could be a cell or a void"),
        ("print marked(\"x–x\", \"-\")", "is another character"),
        ("print letters(\"SE\u{ad}ND\")", "invisible U+00AD"),
        ("print betza(\"W３\")", "is not supported"),
    ]);
}

#[test]
fn chains_are_read_however_they_are_typeset() {
    all_true(
        "let roads = graph([(\"Rome\", \"New York\"), (\"New York\", \"Oslo\")])",
        &[
            "graph(\"A‑B\u{200b}－C，A―D\u{2028}B\u{a0}−\u{a0}D\") == graph(\"A-B-C, A-D, B-D\")",
            "graph(\"Rome - New York - Oslo\") == roads",
            "graph(\"Rome-New York, New\u{a0}York-Oslo\") == roads",
            "graph(\"Rome-New York-Oslo, New York\") == roads",
            "size(nodes(graph(\"Room 1 - Room 2 - St. Ives (old) - A'\"))) == 4",
            "size(nodes(graph(\"A, B, Oslo\"))) == 3",
        ],
    );
}

#[test]
fn chains_that_can_be_read_in_two_ways_are_refused() {
    refused(&[
        ("print digraph(\"A→B\")", "`digraph` makes each dash one-way"),
        ("print graph(\"A ↔ B\")", "does not join names"),
        ("print graph(\"A-B C-D\")", "put a comma between chains"),
        ("print graph(\"1 - 2 3 - 4\")", "the ends of two chains"),
        ("print graph(\"Rome-Oslo Bonn-Paris\")", "the ends of two chains"),
        ("print graph(\"Rome - Oslo Oslo - Bonn\")", "the ends of two chains"),
        ("print graph(\"A-B and C-D\")", "the ends of two chains"),
        ("print graph(\"A B, B C\")", "the ends of two chains"),
        ("print graph(\"Stoke-on-Trent – Rome\")", "one with a hyphen"),
        ("print graph(\"AB, BC, CA\")", "could be a name or an edge"),
        ("print graph(\"A-B=C\")", "could be a name or an edge"),
        ("print graph(\"A-B, B-C.\")", "has punctuation"),
        ("print graph(\"(A-B), (B-C)\")", "has punctuation"),
        ("print graph(\"A-B', B’-C\")", "differ only in the style"),
    ]);
}

#[test]
fn known_routes_are_read_however_they_are_typeset() {
    for route in ["A1-B3-C1", "a1→b3 → c1", "a1 -> b3 -> c1", "a1\u{a0}b3; c1", "a1‑b３\u{200b}‑c1"]
    {
        holds(&format!("find p: path of knight on square(3)\nverify p = \"{route}\" expect valid"));
    }
    holds("find p: path of knight on square(3)\nverify p = \"A1-B3-D4\" expect invalid");
    holds(
        "find p: path of graph(\"A-a-B\")\nverify p = \"A→a→B\"\nverify p = \"A-Z\" expect invalid",
    );
}

#[test]
fn a_route_that_cannot_be_read_is_not_called_invalid() {
    for (graph, route, cause) in [
        ("knight on square(3)", "Na1-b3", "`Na1` can't be read as a stop"),
        ("knight on square(3)", "a1-b3.", "`b3.` can't be read as a stop"),
        ("knight on square(3)", "a1←b3", "can't be read as a stop"),
        ("cube", "v1-v2", "can't be read as a stop"),
        ("graph(\"A-B\")", "a-b", "`a` is not a node, but `A` is"),
        (
            "graph([(\"Aix-en-Provence\", \"Nice\")])",
            "Nice-Aix-en-Provence",
            "as a list of its stops",
        ),
        ("graph([(-1, 0), (0, 1)])", "-1-0", "could be a minus sign"),
    ] {
        refused(&[(
            &format!("find p: path of {graph}\nverify p = \"{route}\" expect invalid"),
            cause,
        )]);
    }
}

#[test]
fn a_comma_separates_unless_it_can_only_mark_thousands() {
    all_true(
        "",
        &["[1,234] == [1, 234]", "[1,0,00,0000] == [1, 000, 0, 0]", "size(\"1,000\") == 5"],
    );
    refused(&[
        ("print size({1,000, 2,000})", "the comma in `1,000` would part two numbers"),
        ("print max(1,234,056)", "the comma in `234,056`"),
        ("print [12,050.5]", "the comma in `12,050`"),
        ("print １", "type `1` instead"),
        ("print 2 ‒ 1", "the typeset dash"),
    ]);
}
