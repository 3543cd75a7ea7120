//! Boards that wrap: the wrap belongs to each cell, and a leap half way round has two drawings.

use crate::support::{agree, holds, mistake};

/// The claims hold, and the solver agrees with generate-and-test.
fn proven(text: &str) {
    holds(text);
    agree(text);
}

#[test]
fn a_cell_keeps_its_wrap() {
    holds(
        r#"
let b = torus(4, 4)
let corner = max(b)
print corner + (1, 1) expect a1
print corner - (4, 8) expect d4
print corner == d4 and corner in {d4} and {corner: 1} == {d4: 1} expect true
print d4 + (1, 1) expect e5
print flat(corner) + (1, 1) expect e5
print max(cylinder(4, 4)) + (1, 1) expect a5
print sorted(b)[16] + (1, 0) expect a4
print max({c for c in b}) + (1, 0) expect a4
print max(keys({c: 0 for c in b})) + (1, 0) expect a4
print max(max(subsets(b, 1))) + (1, 0) expect a4
print image(half_turn(square(4)), corner) - (1, 0) expect d1
print image(transform({a1: d4, d4: a1}), corner) - (1, 0) expect d1
print max(files(b)[4]) + (1, 0) expect a4
print max(max(lines(b, 4))) + (0, 1) expect d1
print the(b & {d4}) + (1, 0) expect a4
print the({d4} - (b - {d4})) + (1, 0) expect e4
print min({a1, corner}) - (1, 0) expect d1
print connected([corner, a4]) expect true
print connected(flat([corner, a4])) expect false
print image(quarter_turn(square(4)), max(cylinder(4, 4))) + (-1, 1) expect cell(0, 1)
print size(edges(wazir on flat(b))) expect 24
print distance2(min(b), corner) expect 18
"#,
    );
}

#[test]
fn rules_see_the_wrap_however_the_cells_are_reached() {
    proven(
        "let b = torus(3, 3)
find m: b -> bool
count where connected({c for c in b if m[c]}) expect 398
count where connected({c for c in keys(m) if m[c]}) expect 398",
    );
    holds(
        "find q: set of torus(5, 5) size 5
count where all(c + (1, 0) not in q for c in q) expect 19375",
    );
    proven(
        "let weight = {c: 1 for c in torus(4, 4)}
find q: set of keys(weight) size 4
count where all(not adjacent(king on keys(weight), a, b) for (a, b) in pairs(q)) expect 12",
    );
    proven(
        "find q: set of torus(3, 3) size 3
count where all(connected(s) for s in subsets(q, 2)) expect 6
count where not any(connected(s) for s in subsets(q, 2)) expect 6",
    );
}

#[test]
fn a_flat_cell_takes_the_wrap_of_the_set_that_it_joins() {
    for rule in [
        "connected(q | {a1, d1})",
        "connected({c for c in q if c.y == 2} | {a1, d1})",
        "connected({c + (1, 0) for c in q} | {a1, d1})",
        "all(c + (1, 0) in q for c in q | {d1})",
        "all(c + (1, 0) in q for c in {d1, d2} & q)",
        "all(c + (1, 0) in q for c in {d1, d2} - q)",
        "any(c + (1, 0) == a1 for c in {if c.x == 1 then d1 else c for c in q})",
        "any(c + (1, 0) == a1 for c in {d1, min(q)})",
        "all_different(sorted(q) + [a1])",
        "size({(c, 1) for c in q} | {(a1, 1)}) == 2",
    ] {
        agree(&format!("find q: set of torus(4, 2) size 0..2\ncount where {rule}"));
        agree(&format!(
            "find q: set of torus(4, 2) size 0..2\nfind n: 1..2\ncount where n == 1 and {rule}"
        ));
    }
    agree(
        "find q: set of rect(4, 2) size 2\ncount where all(c + (1, 0) in q for c in q & torus(4, 2))",
    );
    agree(
        "find r: path of wazir on torus(3, 2) within 2
count where all(c + (1, 0) != a1 for c in visited(r) | {c1})
count where all(c + (1, 0) != a1 for c in {c1} | visited(r) - {a1})",
    );
    agree(
        "find c: torus(3, 2)
find d: rect(3, 2)
count where c == d
count where (if c.y == 1 then c else d) + (1, 0) == a2
count by if c.y == 1 then c else d
count distinct if c.y == 1 then c else d",
    );
}

#[test]
fn a_domain_gives_back_its_own_element() {
    proven(
        "find q: subsets(torus(4, 4), 3)
require connected(q)
count up to symmetries(square(4)) expect 14
list up to symmetries(square(4)) expect 14
verify q = {a1, b1, d1}",
    );
    proven(
        "find q: subsets(torus(3, 3), 2)
require connected(q | {a3})
count up to symmetries(square(3)) expect 7",
    );
    holds("find c: torus(3, 3)\nrequire c + (1, 0) == a1\nverify c = c1");
}

#[test]
fn translations_go_round() {
    proven("find q: set of torus(4, 4) size 2\ncount up to translations expect 9");
    // Of the 4 × 4 differences between two cells, each is one with its negative.
    proven("find q: set of cylinder(4, 4) size 2\ncount up to translations expect 14");
    proven(
        "let b = torus(4, 4)
find q: set of b size 3
count up to symmetries(b) as classes
count up to symmetries(b), translations expect classes
count up to symmetries(square(4)), translations expect classes",
    );
    proven("find m: cylinder(6, 1) -> bool\ncount up to translations expect 14");
}

#[test]
fn what_could_go_round_or_not_is_refused() {
    let report = mistake("let c = max(torus(4, 4))\nprint c..c + (1, 1)");
    assert!(report.contains("could go round or stay inside"), "{report}");
    let report = mistake("print {max(torus(4, 4)), e1}");
    assert!(report.contains("e1 lies beyond where this board wraps"), "{report}");
    let report = mistake("print {max(torus(4, 4)), min(torus(3, 3))}");
    assert!(report.contains("wrap differently"), "{report}");
}

#[test]
fn a_route_agrees_with_its_reverse_and_its_mirror_image() {
    for graph in ["knight on cylinder(4, 4)", "knight on torus(3, 3)", "king on torus(2, 3)"] {
        proven(&format!(
            "let g = {graph}
find t: path of g within 4
count where uncrossed(t) != uncrossed(image(reversal, t)) expect 0
count where uncrossed(t) != uncrossed(image(mirror_left_right(nodes(g)), t)) expect 0
count where uncrossed(t)"
        ));
    }
    for (kind, piece) in [("path", "rook"), ("path", "queen"), ("trail", "rook")] {
        proven(&format!(
            "let b = cylinder(4, 2)
def routes(c) = ({kind} of {piece} on b from c within 3)
print count(uncrossed(r) for r in routes(a1)) == count(uncrossed(r) for r in routes(d1)) expect true
print size({{count(true for r in routes(c)) for c in b}}) expect 1
find t: routes(b1)
count where uncrossed(t)"
        ));
    }
}

#[test]
fn a_leap_of_half_the_period_crosses_what_either_drawing_does() {
    let leap = "let g = (dabbaba | wazir | knight) on cylinder(4, 5)
def m(text) = moves(route(g, text))[1]\n";
    holds(&format!(
        r#"{leap}
print crosses(m("a2-c2"), m("b1-b3")) and crosses(m("a2-c2"), m("d1-d3")) expect true
print (m("a2-c3").dy, distance2(m("a2-c3"))) expect (1, 5)
print angle(m("a2-c2"), m("c2-c3")) expect "right"
print inside(m("a2-c2"), nodes(g) - {{d2}}) expect false
"#
    ));
    for reading in [r#"m("a2-c2").dx"#, r#"angle(m("a2-c2"), m("c2-d2"))"#] {
        let report = mistake(&format!("{leap}print {reading}"));
        assert!(report.contains("as short one way round"), "{report}");
    }
    let report = mistake(
        "find t: path of knight on cylinder(4, 4)\ncount where all(m.dx > 0 for m in moves(t))",
    );
    assert!(report.contains("no single `dx`"), "{report}");
}

#[test]
fn a_ride_half_way_round_is_drawn_by_the_ways_that_are_clear() {
    let ride = "def last(text) = moves(route(rook on cylinder(4, 1), text))[2]\n";
    holds(&format!(
        r#"{ride}print (last("b1-a1-c1").dx, last("d1-a1-c1").dx) expect (-2, 2)
print last("b1-a1-c1").over expect [d1]
print image(mirror_left_right(rect(4, 1)), last("b1-a1-c1")).dx expect 2"#
    ));
    let report = mistake(r#"print track(route(rook on cylinder(4, 1), "a1-c1"))"#);
    assert!(report.contains("as short one way round"), "{report}");
}

#[test]
fn a_group_must_permute_the_cells_that_it_acts_on() {
    let turned = "find x: list of torus(3, 2) size 3\ncount up to mirror_antidiagonal(square(3))";
    assert!(mistake(turned).contains("wraps in another way"));
    let folded = "find x: dissection of [rect(4, 1)] into square(2) size 2..3";
    let report = mistake(&format!("{folded}\ncount up to rotations(torus(2, 2))"));
    assert!(report.contains("a board that c1 is not on"), "{report}");
}
