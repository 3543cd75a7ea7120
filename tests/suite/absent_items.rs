//! An item that is absent takes no part, even if it would have been undefined.

use itertools::iproduct;

use crate::support::{agree, holds};

#[test]
fn sums_of_fractions() {
    holds(
        "find x: list of 0..2 size 1..2
count where sum(1 / a for a in x) == 7 expect 0
count where sum(1 / a for a in x) == 1 expect 2
solve where sum(1 / a for a in x) == 7 expect none",
    );
    holds(
        "find lamp: square(3)
find posts: set of square(3) size 2
require lamp not in posts
count where sum(1 / distance2(p, lamp) for p in posts) > 1 expect 146",
    );
    holds(
        "find x: bag of 0..9 size 1..2\ncount where sum(1 / a for a in x if a != 0) == 1 expect 3",
    );
}

#[test]
fn every_fold_of_every_partial_operation() {
    let domains = ["list of 0..2 size 0..3", "set of -1..2", "bag of 0..2 size 0..2"];
    let bodies =
        ["n / a", "a / (a - n)", "n div a", "n mod a", "[2, 1][a]", "a ^ (0 - n)", "1 / a / n"];
    let folds = [
        "sum(ITEMS) >= 1",
        "product(ITEMS) <= 1",
        "min(ITEMS) < 1",
        "max(ITEMS) == 1",
        "all_different(ITEMS)",
        "1 in [ITEMS]",
        "size({ITEMS}) == 1",
        "the([ITEMS]) == 1",
        "[ITEMS] == [1]",
        "sum(bag(ITEMS)) != 1",
    ];
    for (domain, body) in iproduct!(domains, bodies) {
        let mut puzzle = format!("find x: {domain}\nfind n: 0..2\n");
        for (fold, filter) in iproduct!(folds, ["", " if a != 0 and a != n"]) {
            let rule = fold.replace("ITEMS", &format!("{body} for a in x{filter}"));
            puzzle += &format!("count where {rule}\n");
        }
        agree(&puzzle);
    }
}
