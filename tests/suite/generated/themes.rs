//! A fault needs several things to meet, as a wrapped board, a subset and `connected` do. Each puzzle
//! has a theme, which makes such things likely together, and rules out nothing.

pub struct Theme {
    pub weight: usize,
    /// How many unknowns there may be.
    pub counts: &'static [usize],
    /// Their types, parted by commas.
    pub unknowns: &'static str,
    /// A production is favoured if its line has one of these, which are parted by commas.
    pub words: &'static str,
}

const ANY: &str = "int, int, int, num, bool, text, cell, cell, N, pair int int, pair cell text, \
    list int, list int, list int, list num, list cell, list text, list bool, list N, \
    set int, set num, set cell, set cell, set text, set N, set edge N, \
    bag int, bag int, bag cell, bag text, map int int, map text int, map int text, \
    map N text, map N int, map cell bool, map int cell, map text num, route N, route N, loop N, \
    tree N, tree vertex, rooted, set part";

const NESTED: &str = "map text set int, map int list int, map int map int bool, map text set cell, \
    map int bag int, list set int, list list int, list set cell, list bag int, list pair int bool, \
    list map text int, set set int, set set cell, set list int, set pair int int, set bag int, \
    set map int bool, bag set int, bag list int, list route N, set loop N, map int route N, int";

pub const THEMES: &[Theme] = &[
    Theme { weight: 6, counts: &[1, 2, 2, 2, 3], unknowns: ANY, words: "" },
    Theme { weight: 3, counts: &[1, 1, 2], unknowns: NESTED, words: "" },
    // The lone unknowns that have searches of their own.
    Theme { weight: 4, counts: &[1], unknowns: "route N, route N, loop N", words: "" },
    Theme {
        weight: 3,
        counts: &[1],
        unknowns: "set cell, set cell, set N, set int, map cell bool, map cell int",
        words: "",
    },
    Theme { weight: 2, counts: &[1], unknowns: "set set cell", words: "tiling, packing" },
    // Items that may be absent, and operations that may be undefined.
    Theme {
        weight: 3,
        counts: &[1, 1, 2],
        unknowns: "list int, list int, bag int, set int, set num, list num, set cell, list list int, int",
        words: "size := 0.., size := 1.., 0..2, / `, div `, mod `, ^, min(, max(, the(, int`], digits",
    },
    // The same, for the unknowns that have searches of their own.
    Theme {
        weight: 2,
        counts: &[1],
        unknowns: "set cell, set int, map cell bool, set set cell, route N, loop N",
        words: "/ `, div `, mod `, min(, max(, the(, int`], distance(",
    },
    // Cells and sets that are equal to flat ones, but wrap.
    Theme {
        weight: 3,
        counts: &[1, 1, 1, 2],
        unknowns: "set cell, set cell, set cell, list cell, map cell bool, set set cell, cell",
        words: "torus, cylinder, connected, subsets, _shift, translations, symmetries(, up to",
    },
    // Moves that can be made or drawn in two ways.
    Theme {
        weight: 3,
        counts: &[1],
        unknowns: "route N, route N, route N, loop N",
        words: "torus(4, cylinder(4, cylinder(5, cylinder(6, := rook, mao | moa, := knight, \
            in moves(, distance2(`move, .over, track(, uncrossed, crosses",
    },
    // Rounds with a start and without.
    Theme {
        weight: 2,
        counts: &[2, 2, 3],
        unknowns: "route N, loop N",
        words: "closed, := square(2), := rect(3, := complete, := tour, `loop T`]), == `loop, `+way N`, `_clash`",
    },
    // Classes.
    Theme {
        weight: 3,
        counts: &[1, 1, 2],
        unknowns: ANY,
        words: "up to, _alike`, distinct `, symmetric(, canonical(, image(",
    },
];

impl Theme {
    pub fn weight_of(&self, line: &str, weight: usize) -> usize {
        let is_favoured =
            self.words.split(", ").any(|word| !word.is_empty() && line.contains(word));
        if is_favoured { 8 * weight } else { weight }
    }
}
