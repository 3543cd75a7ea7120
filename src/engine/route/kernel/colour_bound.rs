//! How many more moves a path can make, by counting the nodes that are left.

/// Counts of nodes: those of the colour that the path stands on, and the others.
#[derive(Clone, Copy, Default)]
pub struct ColourBound {
    pub same: u32,
    pub other: u32,
}

impl ColourBound {
    /// If every move lands on one of these.
    #[inline(always)]
    pub fn landings(self, alternates: bool) -> u32 {
        if alternates { (2 * self.other).min(2 * self.same + 1) } else { self.same + self.other }
    }

    /// If every move but the last does. A node can be gone through only if it has two neighbours left.
    #[inline(always)]
    pub fn passages(self, alternates: bool) -> u32 {
        self.landings(alternates) + 1
    }

    /// The most moves, up to `most`, if the last lands on one of these.
    #[inline(always)]
    pub fn endings(self, alternates: bool, most: u32) -> u32 {
        match (self.same, self.other) {
            (0, 0) => 0,
            (_, 0) if alternates => most & !1,
            (0, _) if alternates => most.saturating_sub(!most & 1),
            _ => most,
        }
    }
}
