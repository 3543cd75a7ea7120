//! Which piece has each cell, and which could still reach it.

use itertools::Itertools;

use crate::engine::cover::model::{Cutting, NO_CELL};

/// The owner of a source cell that has none.
pub const FREE: u8 = u8::MAX;

#[derive(Clone, Default)]
pub struct Piece {
    pub turn: usize,
    /// The cell that it was opened with.
    seed: u32,
    /// Where its motion sends each cell of its source, and the converse; or `NO_CELL`.
    pub images: Vec<u32>,
    pub origins: Vec<u32>,
}

impl Piece {
    pub fn open(&mut self, model: &Cutting, seed: u32, image: u32, turn: usize) {
        (self.turn, self.seed) = (turn, seed);
        let turned = &model.turned[turn];
        let shift = model.places[image as usize] - turned[seed as usize];
        self.images.clear();
        self.origins.clear();
        self.origins.resize(model.places.len(), NO_CELL);
        for (cell, &source) in model.sources.iter().enumerate() {
            let is_own = source == model.sources[seed as usize];
            let image = if is_own { model.grid[(turned[cell] + shift) as usize] } else { NO_CELL };
            self.images.push(image);
            if image != NO_CELL {
                self.origins[image as usize] = cell as u32;
            }
        }
    }
}

/// The cell to decide next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Source(u32),
    Target(u32),
    Finished,
}

#[derive(Clone)]
pub struct State {
    pub opened: usize,
    /// The most pieces that there may be.
    pub most: usize,
    pub owners: Vec<u8>,
    filled: Vec<bool>,
    /// For each source cell, and each target cell, a bit for each open piece that has it or can reach it.
    pub takers: Vec<u64>,
    pub fillers: Vec<u64>,
    pub next: Next,
    /// A lower bound, which is exact once every cell has its piece.
    pub cuts: usize,
    pub restatement: usize,
}

impl State {
    pub fn new(model: &Cutting) -> State {
        let cells = model.sources.len();
        State {
            opened: 0,
            most: model.size.1,
            owners: vec![FREE; cells],
            filled: vec![false; cells],
            takers: vec![0; cells],
            fillers: vec![0; cells],
            next: Next::Finished,
            cuts: 0,
            restatement: 0,
        }
    }

    /// Copies what `settle` does not work out.
    pub fn copy(&mut self, parent: &State) {
        (self.opened, self.most, self.cuts) = (parent.opened, parent.most, parent.cuts);
        self.owners.copy_from_slice(&parent.owners);
        self.filled.copy_from_slice(&parent.filled);
    }

    pub fn give(&mut self, cell: u32, piece: usize, pieces: &[Piece]) {
        self.owners[cell as usize] = piece as u8;
        self.filled[pieces[piece].images[cell as usize] as usize] = true;
    }

    pub fn is_vacant(&self, image: u32) -> bool {
        self.filled.get(image as usize) == Some(&false)
    }

    pub fn free(&self) -> impl Iterator<Item = u32> {
        self.owners.iter().positions(|&owner| owner == FREE).map(|cell| cell as u32)
    }

    pub fn vacant(&self) -> impl Iterator<Item = u32> {
        self.filled.iter().positions(|filled| !filled).map(|cell| cell as u32)
    }

    /// The source cells that no open piece can reach.
    pub fn stranded(&self) -> impl Iterator<Item = u32> {
        self.takers.iter().positions(|&takers| takers == 0).map(|cell| cell as u32)
    }

    /// Draws all consequences and picks the next cell. `None` if no dissection is left.
    pub fn settle(
        &mut self,
        model: &Cutting,
        pieces: &[Piece],
        queue: &mut Vec<u32>,
    ) -> Option<()> {
        let unopened = self.most.checked_sub(self.opened)?;
        self.reach(model, pieces, queue)?;
        while unopened == 0 && self.give_forced(pieces)? {
            self.reach(model, pieces, queue)?;
        }
        if unopened > 0 {
            let free = self.owners.iter().map(|&owner| owner == FREE).collect();
            let vacant = self.filled.iter().map(|filled| !filled).collect();
            if islands(&model.source_sides, &self.takers, free, queue) > unopened
                || islands(&model.target_sides, &self.fillers, vacant, queue) > unopened
            {
                return None;
            }
        }
        let sources = self.free().map(|cell| (self.takers[cell as usize], Next::Source(cell)));
        let targets = self.vacant().map(|cell| (self.fillers[cell as usize], Next::Target(cell)));
        let tightest = sources.chain(targets).min_by_key(|(pieces, _)| pieces.count_ones());
        self.next = tightest.map_or(Next::Finished, |(_, next)| next);
        Some(())
    }

    /// Floods each piece from its seed, over cells that are free on both sides. It must reach all its own.
    fn reach(&mut self, model: &Cutting, pieces: &[Piece], queue: &mut Vec<u32>) -> Option<()> {
        self.takers.fill(0);
        self.fillers.fill(0);
        for (number, piece) in pieces[..self.opened].iter().enumerate() {
            let bit = 1 << number;
            self.takers[piece.seed as usize] |= bit;
            queue.push(piece.seed);
            while let Some(cell) = queue.pop() {
                self.fillers[piece.images[cell as usize] as usize] |= bit;
                for &side in &model.source_sides[cell as usize] {
                    let owner = self.owners[side as usize];
                    let is_open = owner == FREE && self.is_vacant(piece.images[side as usize]);
                    if self.takers[side as usize] & bit == 0 && (is_open || owner == number as u8) {
                        self.takers[side as usize] |= bit;
                        queue.push(side);
                    }
                }
            }
        }
        let mut cells = self.owners.iter().zip(&self.takers);
        cells.all(|(&owner, &takers)| owner == FREE || takers != 0).then_some(())
    }

    /// With every piece open, a cell that only one can reach is that one's. Says whether there was any.
    fn give_forced(&mut self, pieces: &[Piece]) -> Option<bool> {
        if self.takers.contains(&0) || self.fillers.contains(&0) {
            return None;
        }
        let mut gave = false;
        for place in 0..self.owners.len() {
            for is_source in [true, false] {
                let (only, is_done) = match is_source {
                    true => (self.takers[place], self.owners[place] != FREE),
                    false => (self.fillers[place], self.filled[place]),
                };
                if is_done || !only.is_power_of_two() {
                    continue;
                }
                let piece = only.trailing_zeros() as usize;
                let cell = if is_source { place as u32 } else { pieces[piece].origins[place] };
                let image = pieces[piece].images[cell as usize];
                if self.owners[cell as usize] != FREE || !self.is_vacant(image) {
                    return None;
                }
                self.give(cell, piece, pieces);
                gave = true;
            }
        }
        Some(gave)
    }

    /// Along a seam, cuts that are certain are apart if a certain join lies between them.
    pub fn least_cuts(&self, model: &Cutting) -> usize {
        let mut cuts = 0;
        for seam in &model.seams {
            let mut in_cut = false;
            for &(one, other) in seam {
                let (one, other) = (one as usize, other as usize);
                let owned = self.owners[one] != FREE || self.owners[other] != FREE;
                let is_known = owned || self.opened == self.most;
                if is_known && self.takers[one] & self.takers[other] == 0 {
                    cuts += usize::from(!in_cut);
                    in_cut = true;
                } else if owned && self.owners[one] == self.owners[other] {
                    in_cut = false;
                }
            }
        }
        cuts
    }
}

/// How many connected parts of the unused cells hold one that no open piece can reach. Each needs a new piece.
fn islands(
    sides: &[Vec<u32>],
    reached: &[u64],
    mut unused: Vec<bool>,
    queue: &mut Vec<u32>,
) -> usize {
    let mut islands = 0;
    for start in reached.iter().positions(|&pieces| pieces == 0) {
        if !std::mem::take(&mut unused[start]) {
            continue;
        }
        islands += 1;
        queue.push(start as u32);
        while let Some(cell) = queue.pop() {
            let sides = sides[cell as usize].iter();
            queue.extend(sides.filter(|&&side| std::mem::take(&mut unused[side as usize])));
        }
    }
    islands
}
