//! A few points, to be chosen so that many lines hold just so many of them.

use super::{Bits, OptionId};

/// The chosen options are trees. A line that holds exactly `row_length` of them is a row.
pub struct Planting {
    pub options: usize,
    pub allowed: Bits,
    /// The least and the most trees.
    pub size: (usize, usize),
    /// Each is in ascending order, and no two share more than one option.
    pub lines: Vec<Vec<OptionId>>,
    /// A kind for each line. No two rows are of one kind.
    pub kinds: Vec<usize>,
    /// At least 3.
    pub row_length: usize,
    /// For each number of rows, up to that of the lines, whether it is allowed.
    pub rows: Vec<bool>,
    /// The score is the number of rows.
    pub wants_rows: bool,
}

impl Planting {
    /// A decision has a bit for each row that a new row may share a tree with.
    pub const MOST_TREES: usize = 32;
}
