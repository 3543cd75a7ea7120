//! How often a route may stop on an item, and pass over it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hit {
    Stop,
    Pass,
}

/// Bit `8 * stops + passes` tells whether a solution may have those counts; 7 stands for 7 or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quota(u64);

impl Quota {
    /// The count that stands for all greater ones.
    pub const MANY: u32 = 7;
    pub const ANY: Quota = Quota(!0);
    pub const AT_MOST_ONE_STOP: Quota = Quota(0xffff);
    pub const NO_STOP: Quota = Quota(0xff);
    pub const NO_HIT: Quota = Quota(1);
    pub const SOME_STOP: Quota = Quota(!0xff);
    pub const NO_PASS: Quota = Quota(0x0101_0101_0101_0101);
    pub const ONE_STOP: Quota = Quota(0xff00);
    pub const AT_MOST_ONE_HIT: Quota = Quota(0x0103);

    /// `None` if `allows` is undecided for some counts.
    pub fn tabulate(mut allows: impl FnMut([u32; 2]) -> Option<bool>) -> Option<Quota> {
        (0..64)
            .try_fold(0, |bits, at| Some(bits | u64::from(allows([at / 8, at % 8])?) << at))
            .map(Quota)
    }

    pub fn and(self, other: Quota) -> Quota {
        Quota(self.0 & other.0)
    }

    /// `counts` is indexed by `Hit`.
    #[inline(always)]
    pub fn allows(self, counts: [u32; 2]) -> bool {
        self.0 >> (8 * counts[0].min(Quota::MANY) + counts[1].min(Quota::MANY)) & 1 != 0
    }

    /// Whether it allows these counts or greater ones.
    #[inline(always)]
    pub fn can_follow(self, counts: [u32; 2]) -> bool {
        let columns = Quota::NO_PASS.0 * u64::from(0xff_u8 << counts[1].min(Quota::MANY));
        (self.0 & columns) >> (8 * counts[0].min(Quota::MANY)) != 0
    }

    pub fn is_demand(self) -> bool {
        !self.allows([0, 0])
    }

    #[inline(always)]
    pub fn demands_stop(self) -> bool {
        self.0 & Quota::NO_STOP.0 == 0
    }

    /// Whether it demands a hit, and these counts have none of the kind needed.
    #[inline(always)]
    pub fn awaits(self, [stops, passes]: [u32; 2]) -> bool {
        self.is_demand() && stops == 0 && (passes == 0 || self.demands_stop())
    }

    pub fn is_served_by(self, hit: Hit) -> bool {
        self.is_demand() && (hit == Hit::Stop || !self.demands_stop())
    }

    pub fn is_within(self, other: Quota) -> bool {
        self.and(other) == self
    }
}
