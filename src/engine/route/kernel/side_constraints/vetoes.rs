//! Conditions on which of a few nodes are stopped on. Each is tabulated, and bars a node as soon as a stop there would doom it.

use std::sync::Arc;

use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::route::model::{Formula, Interval, MOST_LOCAL_NODES, Node, Reading, RouteModel};

/// In all the tables together.
const MOST_ENTRIES: usize = 2_000_000;
/// Marks an entry where the condition is false as things stand.
const FAILS: u16 = 1 << MOST_LOCAL_NODES;

/// One condition. A set of its nodes has a bit for each.
struct Patch {
    nodes: Vec<Node>,
    /// For each set that is stopped on, the nodes that no solution has as well, and perhaps `FAILS`.
    table: Vec<u16>,
}

#[derive(Clone)]
pub struct Vetoes {
    patches: Arc<[Patch]>,
    /// For each node, the patches that hold it, each with its bit there.
    holders: Arc<[Vec<(usize, u16)>]>,
    /// For each patch.
    stopped: Vec<u16>,
    /// For each node, how many patches bar it.
    bars: Vec<i32>,
    failing: i32,
}

impl Patch {
    /// `None` if it matters how often a node is stopped on, or if the condition never holds.
    fn new(model: &RouteModel, condition: &Formula, nodes: Vec<Node>) -> Option<Patch> {
        let stopped = if model.is_path() { Interval::exactly(1) } else { Interval::at_least(1) };
        let holds_on = |set: usize| {
            let truth = condition.interval(&|reading| match reading {
                Reading::Hits(node, _) if set >> nodes.partition_point(|&n| n < node) & 1 == 1 => {
                    stopped
                }
                _ => Interval::exactly(0),
            });
            (truth.low == truth.high).then_some(truth.low == 1)
        };
        let holds: Vec<bool> = (0..1 << nodes.len()).map(holds_on).collect::<Option<_>>()?;
        let bits = || (0..nodes.len()).map(|place| 1 << place);
        let mut may_hold = holds.clone();
        for set in (0..holds.len()).rev() {
            may_hold[set] = bits().any(|bit| may_hold[set | bit]);
        }
        let entry = |set: usize| {
            let barred: usize = bits().filter(|bit| !may_hold[set | bit]).sum();
            barred as u16 | if holds[set] { 0 } else { FAILS }
        };
        let table = (0..holds.len()).map(entry).collect();
        may_hold[0].then_some(Patch { nodes, table })
    }

    /// Moves the counts from one entry to another.
    #[inline]
    fn change(&self, before: u16, after: u16, bars: &mut [i32], failing: &mut i32) {
        let mut changed = before ^ after;
        while changed != 0 {
            let place = changed.trailing_zeros() as usize;
            let count = self.nodes.get(place).map_or(&mut *failing, |&n| &mut bars[n as usize]);
            *count += if after >> place & 1 == 1 { 1 } else { -1 };
            changed &= changed - 1;
        }
    }
}

impl Vetoes {
    /// Takes out of the conditions those that it keeps. `None` if there are none.
    pub fn new(
        model: &RouteModel,
        conditions: &mut Vec<Formula>,
        token: &StopToken,
    ) -> Outcome<Option<Vetoes>> {
        let (mut patches, mut entries) = (Vec::new(), 0);
        let mut holders = vec![Vec::new(); model.node_count];
        let (mut bars, mut failing) = (vec![0; model.node_count], 0);
        for condition in std::mem::take(conditions) {
            token.check()?;
            let nodes = model
                .stops_read(&condition)
                .filter(|nodes| nodes.len() <= MOST_LOCAL_NODES && entries < MOST_ENTRIES);
            entries += nodes.as_ref().map_or(0, |nodes| 1 << nodes.len());
            let Some(patch) = nodes.and_then(|nodes| Patch::new(model, &condition, nodes)) else {
                conditions.push(condition);
                continue;
            };
            for (place, &node) in patch.nodes.iter().enumerate() {
                holders[node as usize].push((patches.len(), 1 << place));
            }
            patch.change(0, patch.table[0], &mut bars, &mut failing);
            patches.push(patch);
        }
        Ok((!patches.is_empty()).then(|| Vetoes {
            stopped: vec![0; patches.len()],
            patches: patches.into(),
            holders: holders.into(),
            bars,
            failing,
        }))
    }

    /// Notes the first stop on a node, or undoes that.
    pub fn toggle(&mut self, node: Node) {
        for &(place, bit) in &self.holders[node as usize] {
            let (patch, stopped) = (&self.patches[place], &mut self.stopped[place]);
            let before = patch.table[usize::from(*stopped)];
            *stopped ^= bit;
            let after = patch.table[usize::from(*stopped)];
            patch.change(before, after, &mut self.bars, &mut self.failing);
        }
    }

    #[inline]
    pub fn bars(&self, node: Node) -> bool {
        self.bars[node as usize] > 0
    }

    pub fn all_hold(&self) -> bool {
        self.failing == 0
    }
}
