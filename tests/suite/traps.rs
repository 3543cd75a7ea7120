//! Wordings whose plain meaning is not what their writer had in mind.

use crate::support::{agree, holds, mistake, run};

const PATH: &str = "find r: path of wazir on square(3) from a1\n";

fn refused(text: &str, cause: &str) {
    let report = mistake(text);
    assert!(report.contains(cause), "{report}");
}

#[test]
fn an_index_that_is_always_out_of_range_is_refused() {
    for question in [
        "count where all(r[i].x <= r[i + 1].x for i in 0..length(r) - 1)",
        "count where all(r[i - 1] != r[i] for i in 1..length(r))",
        "count where all(r[i] != r[j] for i in 0..length(r), j in i + 1..length(r))",
        "count where r[1 - 1] == a1",
        "def rises(p, i) = p[i].x <= p[i + 1].x\ncount where all(rises(r, i) for i in 0..3)",
        "find b: bool\ncount where b implies all(r[i].x < 3 for i in 0..length(r))",
    ] {
        refused(&format!("{PATH}{question}"), "always comes before the first stop");
    }
    for question in [
        "count where all(r[i].x <= r[i + 1].x for i in 1..size(stops(r)))",
        "count where all(r[i].x <= r[i + 1].x for i in 1..length(r) + 1)",
        "let n = size(visited(r))\ncount where all(stops(r)[i + 1] != a3 for i in 1..n)",
        "count where all(moves(r)[i].dx == moves(r)[i + 1].dx for i in 1..length(r))",
        "count where all(r[i].x <= r[i + 1].x for i in 1..9)",
        "count where sum(r[i + 2].x for i in 1..length(r)) > 3",
        "maximize sum(distance2(r[i], r[i + 1]) for i in 1..size(stops(r)))",
    ] {
        refused(&format!("{PATH}{question}"), "always goes past the last");
    }
    for puzzle in [
        "find x: list of 1..3 size 1..4\ncount where all(x[i] < x[i + 1] for i in 1..size(x))",
        "find x: list of 1..3 size 3\nfind k: 1..3\ncount where x[k + 3] == 1",
        "find hole: square(3)\nfind r: path of wazir on square(3) - {hole}
count where all(r[i + 1] != a1 for i in 1..size(stops(r)))",
    ] {
        refused(puzzle, "always goes past the last");
    }
    for puzzle in [
        "find x: permutation of 1..5\ncount where all(x[x[i] + 1] != i for i in 1..5)",
        "find x: permutation of 0..4\ncount where all(x[v] != v for v in x)",
        "find f: 1..4 -> 1..4\nrequire all_different(values(f))\ncount where all(f[f[i] - 1] > 0 for i in 1..4)",
    ] {
        refused(puzzle, "some item always has that value");
    }
}

#[test]
fn an_index_that_can_stay_in_range_keeps_its_meaning() {
    holds(&format!("{PATH}count where all(r[i].x <= r[i + 1].x for i in 1..length(r)) expect 39"));
    holds(
        "find x: permutation of 1..5\ncount where all(x[x[i] + 1] != i for i in 1..5 if x[i] < 5) expect 69",
    );
    for rule in [
        "r[9] == c3",
        "any(r[i] == c3 for i in 0..100)",
        "any(r[i] == c3 and r[i + 1] == c2 for i in 0..100)",
        "any(r[i] == c3 or r[i] == c2 for i in 1..100)",
        "not any(r[i] == c3 for i in 0..length(r) + 5)",
        "count(r[i].x == 1 for i in 0..20) == 2",
        "all(r[i].x < 3 for i in 1..100 if i <= length(r))",
        "all(i > length(r) or r[i].x < 3 for i in 1..100)",
        "all(i == 0 or r[i].x < 3 for i in 0..length(r))",
        "all(r[i - 1].x <= r[i].x for i in 1..length(r) if i > 1)",
        "all(r[i + 1] != r[j] for i in 1..size(stops(r)), j in i + 2..size(stops(r)))",
        "all((if i == 0 then a1 else r[i]).x < 3 for i in 0..length(r))",
        "length(r) > 20 implies r[20] == a1",
        "r[20] == a1 or length(r) == 2",
    ] {
        let puzzle = format!("{PATH}count where {rule}");
        run(&puzzle);
        agree(&puzzle);
    }
    agree("find x: list of 1..4 size 4\ncount where all(x[x[i] + 1] != i for i in 1..4)");
    agree("find n: 0..3\nfind r: path of wazir on square(2) within n\ncount where r[n] == b1");
}

const COLOURING: &str = "let g = ring(5)
find colour: nodes(g) -> 1..3
find used: 1..3
require all(colour[a] != colour[b] for a in nodes(g), b in neighbours(g, a))\n";

#[test]
fn a_group_may_not_rename_a_quantity() {
    for rule in [
        "used == size(set(values(colour)))",
        "count(k in values(colour) for k in 1..3) - used == 0",
        "used >= sum(if k in values(colour) then 1 else 0 for k in 1..3)",
    ] {
        let puzzle = format!("{COLOURING}require {rule}\ncount up to permutations(1..3)");
        refused(&puzzle, "adding `of colour` after the group");
        holds(&format!("{puzzle} of colour expect 5"));
        holds(&format!("{puzzle} distinct colour expect 5"));
    }
    let least = "require all(k <= used for k in values(colour))\ncount minimizing used up to permutations(1..3)";
    refused(&format!("{COLOURING}{least}"), "an amount to be optimised");
}

#[test]
fn of_says_whose_values_a_group_moves() {
    for puzzle in [
        // The partitions of four things into at most three blocks.
        "find f: 1..4 -> 1..3\ncount up to permutations(1..3) of f expect 14",
        "find f: 1..3 -> 1..6\ncount up to permutations(1..3) of f expect 77",
        "find f: 1..4 -> bool\ncount up to permutations(1..4) of f expect 5",
        "find x, y: list of 1..2 size 2
count up to permutations(1..2) expect 8
count up to permutations(1..2) of (x, y) expect 8
count up to permutations(1..2) of x expect 8
count up to permutations(1..2) of x, permutations(1..2) of y expect 4
count up to reversal of x, reversal of y expect 9
count up to permutations(1..2) of x, reversal expect 6
count distinct (x, sum(y)) up to permutations(1..2) of x expect 6
list up to reversal of y expect 12",
        "find q: set of square(3) size 2
find c: square(3)
count up to symmetries(square(3)) of q expect 72
count up to symmetries(square(3)) of q, symmetries(square(3)) of c expect 24
count up to translations of q, translations of c expect 12",
        "find s: 1..3 -> 1..3 -> 1..3
require all(all_different(values(s[i])) and all_different(s[j][i] for j in 1..3) for i in 1..3)
count up to permutations(1..3) of s expect 2",
    ] {
        holds(puzzle);
        agree(puzzle);
    }
    let two = "find x, y: list of 1..2 size 2\ncount up to permutations(1..2) of ";
    refused(&format!("{two}x[1]"), "`of` names an unknown");
    refused(&format!("{two}x, permutations(1..2)"), "two groups move numbers");
    refused(
        "find x: 1..2\nfind c: square(2)\ncount up to permutations(1..2) of c",
        "this holds none",
    );
}

#[test]
fn necklaces_are_the_same_in_any_colours_from_any_bead() {
    // OEIS A000013.
    holds("find m: cylinder(6, 1) -> 1..2\ncount up to translations, permutations(1..2) expect 8");
}

#[test]
fn an_answer_gives_the_order_of_its_group() {
    let answer =
        |groups: &str| run(&format!("find m: square(2) -> 1..3\ncount up to {groups}")).remove(0);
    let finite = answer("symmetries(square(2)), permutations(1..3)");
    assert!(finite.to_string().contains("The group has order 48."));
    assert!(finite.to_json().contains(r#""group_order":"48""#));
    assert!(!answer("translations").to_string().contains("order"));
}
