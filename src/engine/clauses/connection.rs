//! The chosen nodes of a graph hang together: a propagator whose reasons are worked out only when they are asked for.

use super::cnf::Lit;
use super::theory::Trail;

/// While the guard holds.
pub struct Connection {
    pub guard: Lit,
    pub nodes: Vec<Lit>,
    /// Where each node's neighbours begin.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

/// Nodes that are not chosen, and perhaps the bridge, lie on every way from `apart` to `root`.
#[derive(Clone, Copy, Default)]
pub struct Split {
    root: u32,
    apart: u32,
    bridge: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// From 1; 0 if it was not reached.
    time: u32,
    /// The earliest node next to it or to one below it.
    earliest: u32,
    /// A chosen node at or below it.
    chosen: Option<u32>,
}

#[derive(Default)]
pub struct Scratch {
    visits: Vec<Visit>,
    /// The path of the depth-first walk: each node, and its next place in the neighbours.
    path: Vec<(u32, u32)>,
    sides: Vec<Side>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Unseen,
    Seen,
    Border,
}

impl Connection {
    pub fn new<'a>(
        guard: Lit,
        nodes: Vec<Lit>,
        lists: impl Iterator<Item = &'a [usize]>,
    ) -> Connection {
        let (mut starts, mut neighbours) = (vec![0], Vec::new());
        for list in lists {
            neighbours.extend(list.iter().map(|&next| next as u32));
            starts.push(neighbours.len() as u32);
        }
        Connection { guard, nodes, starts, neighbours }
    }

    fn around(&self, node: u32) -> &[u32] {
        &self.neighbours
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// One low-link search fails on a split, drops the nodes that can't be reached, and chooses the cut nodes.
    /// Gives the nodes visited.
    pub fn propagate(
        &self,
        trail: &Trail,
        scratch: &mut Scratch,
        implied: &mut Vec<(Lit, Split)>,
    ) -> u32 {
        if trail.truth(self.guard) == Some(false) {
            return 0;
        }
        let truth = |node: u32| trail.truth(self.nodes[node as usize]);
        let (all, earlier) =
            (0..self.nodes.len() as u32, |&node: &u32| trail.place(self.nodes[node as usize]));
        let chosen = all.clone().filter(|&node| truth(node) == Some(true));
        let Some(root) = chosen.min_by_key(earlier) else { return 0 };
        let Scratch { visits, path, .. } = scratch;
        visits.clear();
        visits.resize(self.nodes.len(), Visit::default());
        visits[root as usize] = Visit { time: 1, earliest: 1, chosen: Some(root) };
        let (mut time, mut node, mut place) = (1, root, self.starts[root as usize]);
        loop {
            if place < self.starts[node as usize + 1] {
                let next = self.neighbours[place as usize];
                place += 1;
                let seen = visits[next as usize].time;
                if seen > 0 {
                    visits[node as usize].earliest = visits[node as usize].earliest.min(seen);
                } else if truth(next) != Some(false) {
                    time += 1;
                    visits[next as usize] =
                        Visit { time, earliest: time, chosen: truth(next).map(|_| next) };
                    path.push((node, place));
                    (node, place) = (next, self.starts[next as usize]);
                }
                continue;
            }
            let below = visits[node as usize];
            let Some(parent) = path.pop() else { break };
            (node, place) = parent;
            let above = &mut visits[node as usize];
            if let Some(apart) = below.chosen
                && below.earliest >= above.time
                && truth(node).is_none()
            {
                implied
                    .push((self.nodes[node as usize], Split { root, apart, bridge: Some(node) }));
            }
            above.earliest = above.earliest.min(below.earliest);
            above.chosen = above.chosen.or(below.chosen);
        }
        let unreached =
            all.filter(|&node| visits[node as usize].time == 0 && truth(node) != Some(false));
        let split = |apart| Split { root, apart, bridge: None };
        if let Some(apart) =
            unreached.clone().filter(|&node| truth(node).is_some()).min_by_key(earlier)
        {
            let is_guarded = trail.truth(self.guard).is_some();
            implied.clear();
            implied.push((
                !if is_guarded { self.nodes[apart as usize] } else { self.guard },
                split(apart),
            ));
        } else if trail.truth(self.guard).is_none() {
            implied.clear();
        } else {
            implied.extend(unreached.map(|apart| (!self.nodes[apart as usize], split(apart))));
        }
        time
    }

    /// The clause behind a split, which was seen when the trail was so long. Its border is a minimal separator.
    pub fn explain(
        &self,
        split: Split,
        trail: &Trail,
        length: u32,
        scratch: &mut Scratch,
    ) -> Vec<Lit> {
        let Scratch { sides, .. } = scratch;
        sides.clear();
        sides.resize(self.nodes.len(), Side::Unseen);
        let lit = |node: u32| self.nodes[node as usize];
        let is_closed = |node: u32| {
            Some(node) == split.bridge
                || trail.truth(lit(node)) == Some(false) && trail.place(lit(node)) < length
        };
        let mut clause = vec![!self.guard, !lit(split.root), !lit(split.apart)];
        // The first flood marks the border of one side. The second keeps what the other side can reach of it.
        for start in [split.apart, split.root] {
            let mut waiting = vec![start];
            sides[start as usize] = Side::Seen;
            while let Some(node) = waiting.pop() {
                for &next in self.around(node) {
                    sides[next as usize] = match sides[next as usize] {
                        Side::Unseen if start == split.apart && is_closed(next) => Side::Border,
                        Side::Unseen => {
                            waiting.push(next);
                            Side::Seen
                        }
                        Side::Border if start == split.root => {
                            clause.push(lit(next));
                            Side::Seen
                        }
                        side => side,
                    };
                }
            }
        }
        clause.retain(|&lit| lit != Lit::FALSE);
        clause.sort_unstable();
        clause.dedup();
        clause
    }
}
