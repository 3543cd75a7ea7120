//! Values that are equal but not interchangeable, and the one meaning of `==`.

use crate::support::{agree, holds, mistake};

#[test]
fn each_way_of_a_move_has_its_own_key() {
    for puzzle in [
        "find r: tour of rook on cylinder(5, 1) from a1
maximize max(distance2(m) for m in moves(r)) expect 9
count where max(distance2(m) for m in moves(r)) <= 4 expect 4
solve where size({distance2(m) for m in moves(r)}) == 3 expect some",
        "find r: path of rook on cylinder(5, 1) from a1
require all_different(distance2(m) for m in moves(r))
count expect 15
maximize length(r) expect 3",
        "find r: path of (mao | moa) on square(4) from a1
count where all_different(m.over for m in moves(r)) expect 39",
    ] {
        holds(puzzle);
        agree(puzzle);
    }
}

#[test]
fn a_move_is_the_same_by_either_way() {
    agree(
        "find r: path of rook on cylinder(5, 1) from a1
count by moves(r)[3]
count distinct moves(r)[3]
count distinct set(moves(r))",
    );
}

#[test]
fn every_test_of_equality_takes_a_loop_for_its_round() {
    let rounds = "let g = wazir on rect(3, 2)
find t: closed tour of g
find u: closed tour of g from a1\n";
    for rule in [
        "t != u",
        "all_different([t, u])",
        "all_different([(1, t), (1, u)])",
        "size({t, u}) == 2",
        "size({[t]} | {[u]}) == 2",
        "[t] not in {[u]}",
        "t not in {u: 1}",
        "not ({u: 1}[t] == 1)",
        "{t: 1} != {u: 1}",
        "occurrences([t, u], t) == 1",
    ] {
        let puzzle = format!("{rounds}count where {rule} expect 2");
        holds(&puzzle);
        agree(&puzzle);
    }
    let report = mistake(&format!("{rounds}count where size({{t: 1, u: 2}}) == 2"));
    assert!(report.contains("two keys of this map are equal"), "{report}");
}

#[test]
fn a_group_is_its_elements() {
    holds(
        "print all_different([permutations({vertex(1), vertex(2), vertex(3)}), symmetries(ring(3))]) expect false
find g: {ring(3), complete(3), graph([(vertex(1), vertex(2)), (vertex(1), vertex(2))], nodes(ring(3)))}
find whole: bool
count distinct if whole then permutations(nodes(g)) else symmetries(g) expect 2",
    );
}
