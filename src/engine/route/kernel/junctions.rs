//! The ways in which a trail can use the single steps that meet at a node, and the least that each way costs.

use itertools::Itertools;

use crate::engine::route::model::{Hop, Kind, Node, Quota, Reading, RouteModel, entry};

/// With more steps at a node there are too many drawings to be worth deciding.
const MOST_STEPS: usize = 4;
const COSTS: usize = 3;
/// More ends than any trail has.
const IMPOSSIBLE: i64 = 3;

/// For each of `Junctions::readings`, in halves: the two ends of a step, or of a move, each pay for it.
pub type Spending = [i64; COSTS];

/// The least that a node, or all of them, can come to.
#[derive(Clone, Copy, Default)]
pub struct Prospect {
    /// How many of the trail's two ends it must take.
    ends: i64,
    /// If it takes no more ends than that, and if it may.
    tight: Spending,
    loose: Spending,
}

/// One way to use the steps at a node. A set of steps has a bit for each slot.
#[derive(Clone, Copy, Default)]
struct Usage {
    steps: u8,
    ends: u32,
    turns: u32,
    passes: u32,
}

#[derive(Clone, Default)]
pub struct Junction {
    /// The edge in each slot, and where it leads, in the order in which they are decided.
    pub steps: Vec<(u32, Node)>,
    /// The pairs of steps that a move can run through, and that a turn can join.
    straight: Vec<u8>,
    turning: Vec<u8>,
    usages: Vec<Usage>,
    /// By the steps drawn, under a leading bit that tells how many are decided.
    prospects: Vec<Prospect>,
    move_ends: [u8; 1 << MOST_STEPS],
}

#[derive(Clone, Copy)]
pub struct SingleStep {
    pub edge: u32,
    /// Each node with the step's slot there.
    pub ends: [(Node, u8); 2],
}

pub struct Junctions {
    pub nodes: Vec<Junction>,
    pub steps: Vec<SingleStep>,
    /// For each usable hop, the nodes on it, each with the steps that it uses there.
    pub slots_along: Vec<Vec<(Node, u8)>>,
    /// The length, and then sums that never fall.
    pub readings: Vec<Reading>,
}

impl Prospect {
    #[inline]
    pub fn plus(self, other: &Prospect, times: i64) -> Prospect {
        let add = |own: Spending, others: Spending| {
            std::array::from_fn(|place| own[place] + times * others[place])
        };
        Prospect {
            ends: self.ends + times * other.ends,
            tight: add(self.tight, other.tight),
            loose: add(self.loose, other.loose),
        }
    }

    /// For a trail with so many ends. `None` if they are too few.
    #[inline]
    pub fn spending(&self, ends: i64) -> Option<Spending> {
        (self.ends <= ends).then_some(if self.ends == ends { self.tight } else { self.loose })
    }
}

impl Junctions {
    /// `None` unless the model is of a rider's trail that must hit most of a sparse board.
    pub fn of(model: &RouteModel) -> Option<Junctions> {
        let demanded = model.nodes().filter(|&node| model.quota(node).is_demand()).count();
        let hops = || model.usable_hops().map(|(_, hop)| hop);
        let suits = model.kind == Kind::Trail
            && demanded >= (model.node_count / 2).max(2)
            && hops().any(|hop| !hop.over.is_empty())
            && hops().all(|hop| hop.from != hop.to && hop.over.len() + 1 == hop.steps().count());
        if !suits {
            return None;
        }
        let (edge_ends, mut nodes) =
            (model.edge_ends(), vec![Junction::default(); model.node_count]);
        let edges = hops().flat_map(Hop::steps).unique().sorted_by_key(|&edge| {
            let [a, b] = edge_ends[edge as usize];
            (a.min(b), a.max(b))
        });
        let mut steps = Vec::new();
        for edge in edges {
            let [a, b] = edge_ends[edge as usize];
            let ends = [(a, b), (b, a)].map(|(node, other)| {
                nodes[node as usize].steps.push((edge, other));
                (node, nodes[node as usize].steps.len() as u8 - 1)
            });
            if ends.iter().any(|&(_, slot)| usize::from(slot) >= MOST_STEPS) {
                return None;
            }
            steps.push(SingleStep { edge, ends });
        }
        let is_step =
            |hop: &Hop| nodes[hop.from as usize].steps.iter().any(|&(edge, _)| edge == hop.edge);
        if hops().any(|hop| !hop.over.is_empty() && is_step(hop)) {
            return None;
        }
        let never_falls = |&sum: &usize| model.sums[sum].weights().all(|weight| weight >= 0);
        let sums = (0..model.sums.len()).filter(never_falls).map(Reading::Sum);
        let readings = [Reading::Length].into_iter().chain(sums).take(COSTS).collect();
        let mut junctions =
            Junctions { nodes, steps, slots_along: vec![Vec::new(); model.hops.len()], readings };
        junctions.trace_hops(model)?;
        let prices = junctions.prices(model);
        for (node, junction) in (0..).zip(&mut junctions.nodes) {
            junction.tabulate(model, node, &prices);
        }
        Some(junctions)
    }

    /// `None` if some hop does not run from step to step through the nodes that it passes.
    fn trace_hops(&mut self, model: &RouteModel) -> Option<()> {
        for (id, hop) in model.usable_hops() {
            let mut along = [hop.from]
                .iter()
                .chain(&hop.over)
                .chain([&hop.to])
                .map(|&node| (node, 0))
                .collect_vec();
            for place in 1..along.len() {
                for (here, there) in [(place - 1, place), (place, place - 1)] {
                    let is_used = |&(edge, other): &(u32, Node)| {
                        other == along[there].0 && hop.steps().contains(&edge)
                    };
                    along[here].1 |=
                        1 << self.nodes[along[here].0 as usize].steps.iter().position(is_used)?;
                }
            }
            along[1..along.len() - 1]
                .iter()
                .for_each(|&(node, pair)| self.nodes[node as usize].straight.push(pair));
            self.slots_along[id as usize] = along;
        }
        let exits = model.exits();
        for (id, hop) in model.usable_hops() {
            let arrival = self.slots_along[id as usize].last()?.1;
            let onward = exits[hop.to as usize]
                .iter()
                .filter(|&&next| !model.banned_turns.contains(&(id, next)));
            self.nodes[hop.to as usize]
                .turning
                .extend(onward.map(|&next| arrival | self.slots_along[next as usize][0].1));
        }
        Some(())
    }

    /// For each edge, what every hop along it earns there of each sum, when a hop's steps share its earnings.
    fn prices(&self, model: &RouteModel) -> Vec<Spending> {
        let mut prices = vec![[i64::MAX; COSTS]; model.edge_count()];
        for (id, hop) in model.usable_hops() {
            let shares: Spending = std::array::from_fn(|place| match self.readings.get(place) {
                Some(&Reading::Sum(sum)) => {
                    (entry(&model.sums[sum].hops, id) + entry(&model.sums[sum].stops, hop.to))
                        / (hop.over.len() as i64 + 1)
                }
                _ => 0,
            });
            hop.steps()
                .for_each(|step| prices[step as usize] = least(prices[step as usize], shares));
        }
        prices
    }
}

fn least(one: Spending, other: Spending) -> Spending {
    std::array::from_fn(|place| one[place].min(other[place]))
}

impl Usage {
    fn counts(&self) -> [u32; 2] {
        [self.turns + self.ends, self.passes]
    }

    fn move_ends(&self) -> u32 {
        self.ends + 2 * self.turns
    }
}

impl Junction {
    #[inline]
    pub fn prospect(&self, decided: u8, drawn: u8) -> &Prospect {
        &self.prospects[usize::from(1 << decided | drawn)]
    }

    #[inline]
    pub fn fewest_move_ends(&self, steps: u8) -> i64 {
        self.move_ends[usize::from(steps)].into()
    }

    /// Whether a trail that has started elsewhere, or left, can use just these steps and so meet the quota.
    pub fn can_finish(&self, steps: u8, counts: [u32; 2], quota: Quota) -> bool {
        let meets_quota =
            |usage: &Usage| quota.allows([0, 1].map(|hit| counts[hit] + usage.counts()[hit]));
        self.usages
            .iter()
            .any(|usage| usage.steps == steps && usage.ends <= 1 && meets_quota(usage))
    }

    /// Adds each way to use the slots from this one on.
    fn list_usages(&mut self, slot: usize, usage: Usage) {
        if slot == self.steps.len() {
            return self.usages.push(usage);
        }
        self.list_usages(slot + 1, usage);
        if usage.steps & 1 << slot != 0 {
            return;
        }
        self.list_usages(
            slot + 1,
            Usage { steps: usage.steps | 1 << slot, ends: usage.ends + 1, ..usage },
        );
        for other in (slot + 1..self.steps.len()).filter(|other| usage.steps & 1 << other == 0) {
            let pair = 1 << slot | 1 << other;
            if self.straight.contains(&pair) {
                self.list_usages(
                    slot + 1,
                    Usage { steps: usage.steps | pair, passes: usage.passes + 1, ..usage },
                );
            }
            if self.turning.contains(&pair) {
                self.list_usages(
                    slot + 1,
                    Usage { steps: usage.steps | pair, turns: usage.turns + 1, ..usage },
                );
            }
        }
    }

    fn tabulate(&mut self, model: &RouteModel, node: Node, prices: &[Spending]) {
        self.list_usages(0, Usage::default());
        self.move_ends.fill(MOST_STEPS as u8);
        for usage in &self.usages {
            let fewest = &mut self.move_ends[usize::from(usage.steps)];
            *fewest = (*fewest).min(usage.move_ends() as u8);
        }
        let most_ends = if model.is_closed() {
            0
        } else {
            u32::from(model.starts[node as usize]) + u32::from(model.ends[node as usize])
        };
        self.usages.retain(|usage| usage.ends <= most_ends);
        let spending = |usage: &Usage| -> Spending {
            let used =
                self.steps.iter().enumerate().filter(|(slot, _)| usage.steps & 1 << slot != 0);
            let paid = |place: usize| {
                used.clone().map(|(_, &(edge, _))| prices[edge as usize][place]).sum()
            };
            std::array::from_fn(
                |place| if place == 0 { usage.move_ends().into() } else { paid(place) },
            )
        };
        let prospect = |key: u8| {
            let leading = 1 << key.max(1).ilog2();
            let fits = |usage: &&Usage| {
                usage.steps & (leading - 1) == key & (leading - 1)
                    && model.quota(node).allows(usage.counts())
            };
            let usages = self.usages.iter().filter(fits);
            let ends =
                usages.clone().map(|usage| i64::from(usage.ends)).min().unwrap_or(IMPOSSIBLE);
            let tight = usages
                .clone()
                .filter(|usage| i64::from(usage.ends) == ends)
                .map(spending)
                .reduce(least);
            Prospect {
                ends,
                tight: tight.unwrap_or_default(),
                loose: usages.map(spending).reduce(least).unwrap_or_default(),
            }
        };
        self.prospects = (0..2 << self.steps.len()).map(prospect).collect();
    }
}
