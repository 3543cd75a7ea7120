//! A dissection: each piece carries its cells from a source to the target by one rigid motion.

pub const NO_CELL: u32 = u32::MAX;

/// The cells of all the sources are numbered together, and those of the target apart.
pub struct Cutting {
    /// The cells that share a side with each source cell. None is in another source.
    pub source_sides: Vec<Vec<u32>>,
    pub target_sides: Vec<Vec<u32>>,
    /// The source that each source cell is in.
    pub sources: Vec<usize>,
    /// The target's cells, or `NO_CELL`, on a grid wide enough for any source that overlaps the target.
    pub grid: Vec<u32>,
    /// Each target cell's place on the grid.
    pub places: Vec<isize>,
    /// For each way to turn a piece, each source cell's place on the grid, give or take one shift.
    pub turned: Vec<Vec<isize>>,
    /// The symmetries of the target that turn pieces as they may be turned.
    pub restatements: Vec<Restatement>,
    /// The least and the most pieces.
    pub size: (usize, usize),
    /// Each straight line that a cut may follow, as the pairs of cells that it runs between.
    pub seams: Vec<Vec<(u32, u32)>>,
    /// The least and the most straight cuts.
    pub cuts: (usize, usize),
    /// The score is minus the number of cuts.
    pub spares_cuts: bool,
    /// The score is minus the number of pieces.
    pub spares_pieces: bool,
}

/// A symmetry of the target, which makes another dissection of any one.
pub struct Restatement {
    pub cells: Vec<u32>,
    pub turns: Vec<usize>,
}

impl Cutting {
    /// A search keeps the pieces that can reach a cell in one word.
    pub const MOST_PIECES: usize = 64;
}
