//! The edges decided so far, and what follows from them. Those taken form strands: paths that will join up.

mod links;

use std::sync::Arc;

use itertools::Itertools;

use crate::engine::circuit::model::{Circuit, Dart, Edge, Node};

#[derive(Clone, Copy)]
struct Joint {
    /// Its open darts are the `open` slots from `first`. Those decided follow, the latest first.
    first: u32,
    open: u32,
    /// How many more edges it must take, unless it is optional and takes none.
    need: u32,
    /// The other end of its strand. A bare node is its own; inside a strand this stays as it was last.
    mate: Node,
    /// The darts taken, filled from the back.
    held: [Dart; 2],
}

#[derive(Clone, Copy)]
struct Place {
    tail: Node,
    slot: u32,
}

#[derive(Clone)]
pub struct Strands {
    circuit: Arc<Circuit>,
    joints: Vec<Joint>,
    slots: Vec<Dart>,
    /// For each edge, its two darts.
    places: Vec<[Place; 2]>,
    /// One bit for each node that ends a strand.
    ends: Vec<u64>,
    /// Twice each edge decided, and one more if it was dropped.
    trail: Vec<u32>,
    /// Nodes that may have no edge to spare.
    tight: Vec<Node>,
    /// How many more edges a cycle through every node would take.
    untaken: usize,
    is_whole: bool,
    has_optional: bool,
    /// Whether there are ties, conflicts or optional nodes.
    has_links: bool,
}

impl Strands {
    /// `None` if the required and banned edges leave no cycle.
    pub fn new(circuit: Arc<Circuit>) -> Option<Strands> {
        let bare = |mate| Joint { first: 0, open: 0, need: 2, mate, held: [0; 2] };
        let mut joints = circuit.nodes().map(bare).collect_vec();
        let mut place = |tail: Node| {
            joints[tail as usize].open += 1;
            Place { tail, slot: joints[tail as usize].open - 1 }
        };
        let mut places =
            circuit.tails.iter().tuples().map(|(&a, &b)| [place(a), place(b)]).collect_vec();
        joints.iter_mut().fold(0, |first, joint| {
            joint.first = first;
            first + joint.open
        });
        let mut slots = vec![0; circuit.tails.len()];
        for (place, dart) in places.iter_mut().flatten().zip(0..) {
            place.slot += joints[place.tail as usize].first;
            slots[place.slot as usize] = dart;
        }
        let mut strands = Strands {
            joints,
            slots,
            places,
            ends: vec![0; circuit.node_count.div_ceil(64)],
            trail: Vec::new(),
            tight: circuit.nodes().collect(),
            untaken: circuit.node_count,
            is_whole: false,
            has_optional: !circuit.optional.is_empty(),
            has_links: !circuit.ties.is_empty()
                || !circuit.conflicts.is_empty()
                || !circuit.optional.is_empty(),
            circuit: circuit.clone(),
        };
        let banned = circuit.banned.iter().map(|&edge| (edge, false));
        let required = circuit.required.iter().map(|&edge| (edge, true));
        strands.impose(banned.chain(required).collect()).then_some(strands)
    }

    pub fn circuit(&self) -> &Arc<Circuit> {
        &self.circuit
    }

    #[inline(always)]
    fn place(&self, dart: Dart) -> Place {
        self.places[dart as usize / 2][dart as usize & 1]
    }

    #[inline(always)]
    pub fn head(&self, dart: Dart) -> Node {
        self.place(dart ^ 1).tail
    }

    /// The undecided darts from a node, in an order that depends on the past.
    #[inline(always)]
    pub fn open(&self, node: Node) -> &[Dart] {
        let Joint { first, open, .. } = self.joints[node as usize];
        &self.slots[first as usize..(first + open) as usize]
    }

    /// The darts taken from a node.
    #[inline(always)]
    pub fn held(&self, node: Node) -> &[Dart] {
        let joint = &self.joints[node as usize];
        &joint.held[joint.need as usize..]
    }

    /// How many of its open edges a node will not take.
    #[inline(always)]
    pub fn spare(&self, node: Node) -> u32 {
        let joint = &self.joints[node as usize];
        joint.open.saturating_sub(joint.need)
    }

    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The darts of a whole cycle, from home.
    pub fn darts_from_home(&self) -> impl Iterator<Item = Dart> {
        let visited = [self.circuit.home]
            .into_iter()
            .chain(self.circuit.nodes())
            .find(|&node| !self.held(node).is_empty());
        trace(&self.circuit, visited.unwrap_or(0), |node| self.joints[node as usize].held)
    }

    /// The end of a strand with fewest edges to spare or, before there is a strand, such a node.
    #[inline(always)]
    pub fn tightest(&self) -> Node {
        let mut best = u64::MAX;
        for (word, first) in self.ends.iter().zip((0..).step_by(64)) {
            let mut bits = *word;
            while bits != 0 {
                let node = first + bits.trailing_zeros();
                best = best.min(u64::from(self.joints[node as usize].open) << 32 | u64::from(node));
                bits &= bits - 1;
            }
            if best >> 32 == 2 {
                break;
            }
        }
        if best == u64::MAX {
            let undecided = self.circuit.nodes().filter(|&node| !self.open(node).is_empty());
            undecided
                .min_by_key(|&node| (self.circuit.is_optional(node), self.spare(node)))
                .unwrap_or(0)
        } else {
            best as Node
        }
    }

    #[inline(always)]
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// The ends of each edge decided since the mark.
    pub fn nodes_since(&self, mark: usize) -> impl Iterator<Item = Node> {
        self.trail[mark..]
            .iter()
            .flat_map(|&entry| self.places[entry as usize / 2].map(|place| place.tail))
    }

    pub fn is_open(&self, edge: Edge) -> bool {
        let Place { tail, slot } = self.place(2 * edge);
        let Joint { first, open, .. } = self.joints[tail as usize];
        slot < first + open
    }

    /// Takes or drops an open edge, with all that follows. If that fails, the caller undoes it.
    #[inline(always)]
    pub fn decide(&mut self, edge: Edge, is_taken: bool) -> bool {
        let mark = self.mark();
        if is_taken {
            self.take(edge)
        } else {
            self.drop(edge)
        }
        self.tighten() && (!self.has_links || self.follow_up(mark))
    }

    #[inline(always)]
    fn tighten(&mut self) -> bool {
        while let Some(node) = self.tight.pop() {
            let Joint { first, open, need, .. } = self.joints[node as usize];
            if self.has_optional && need == 2 && self.circuit.is_optional(node) {
                if open == 1 {
                    self.drop(self.slots[first as usize] / 2);
                }
            } else if open < need {
                self.tight.clear();
                return false;
            } else if open == need && need > 0 {
                self.take(self.slots[first as usize] / 2);
            }
        }
        true
    }

    /// Moves a dart behind the open ones of its node, and gives that node.
    #[inline(always)]
    fn close(&mut self, dart: Dart) -> Node {
        let Place { tail, slot } = self.place(dart);
        let joint = &mut self.joints[tail as usize];
        joint.open -= 1;
        let last = joint.first + joint.open;
        let other = std::mem::replace(&mut self.slots[last as usize], dart);
        self.slots[slot as usize] = other;
        self.places[other as usize / 2][other as usize & 1].slot = slot;
        self.places[dart as usize / 2][dart as usize & 1].slot = last;
        tail
    }

    #[inline(always)]
    fn review(&mut self, node: Node) {
        let joint = &self.joints[node as usize];
        if joint.open <= joint.need {
            self.tight.push(node);
        }
    }

    #[inline(always)]
    fn drop(&mut self, edge: Edge) {
        self.trail.push(2 * edge + 1);
        for dart in [2 * edge, 2 * edge + 1] {
            let node = self.close(dart);
            self.review(node);
        }
    }

    #[inline(always)]
    fn take(&mut self, edge: Edge) {
        self.trail.push(2 * edge);
        self.untaken -= 1;
        let (a, b) = (self.attach(2 * edge), self.attach(2 * edge + 1));
        self.joints[a as usize].mate = b;
        self.joints[b as usize].mate = a;
        if a == self.head(2 * edge) {
            self.finish();
        } else if self.untaken > 1 && !self.has_optional {
            self.keep_apart(a, b);
        }
    }

    /// The cycle is closed, so any other strand, and any node that may not be left out, will fall short.
    fn finish(&mut self) {
        self.is_whole = true;
        if self.has_optional {
            for edge in 0..self.places.len() as Edge {
                if self.is_open(edge) {
                    self.drop(edge);
                }
            }
        }
    }

    /// Adds a dart to the strand at its node, and gives the far end of that strand.
    #[inline(always)]
    fn attach(&mut self, dart: Dart) -> Node {
        let node = self.close(dart);
        self.ends[node as usize / 64] ^= 1 << (node % 64);
        let joint = &mut self.joints[node as usize];
        joint.need -= 1;
        joint.held[joint.need as usize & 1] = dart;
        let Joint { first, open, need, mate, .. } = *joint;
        if need == 0 {
            joint.open = 0;
            for slot in first..first + open {
                let unused = self.slots[slot as usize];
                self.trail.push(unused | 1);
                let other = self.close(unused ^ 1);
                self.review(other);
            }
        } else {
            self.review(node);
        }
        mate
    }

    /// Drops the edges between the two ends of a strand.
    #[inline(always)]
    fn keep_apart(&mut self, a: Node, b: Node) {
        let (a, b) = if self.open(a).len() <= self.open(b).len() { (a, b) } else { (b, a) };
        let Joint { first, open, .. } = self.joints[a as usize];
        for slot in (first..first + open).rev() {
            let dart = self.slots[slot as usize];
            if self.head(dart) == b {
                self.drop(dart / 2);
            }
        }
    }

    #[inline(always)]
    pub fn undo_to(&mut self, mark: usize) {
        for &entry in self.trail[mark..].iter().rev() {
            let [a, b] = self.places[entry as usize / 2];
            self.joints[a.tail as usize].open += 1;
            self.joints[b.tail as usize].open += 1;
            if entry & 1 == 0 {
                self.untaken += 1;
                self.is_whole = false;
                for node in [a.tail, b.tail] {
                    self.ends[node as usize / 64] ^= 1 << (node % 64);
                    let joint = &mut self.joints[node as usize];
                    joint.need += 1;
                    let far_end = if joint.need == 2 { node } else { joint.mate };
                    self.joints[far_end as usize].mate = node;
                }
            }
        }
        self.trail.truncate(mark);
    }
}

/// The darts of a whole cycle from one of its nodes, given the two that each node holds.
pub fn trace(
    circuit: &Circuit,
    first: Node,
    held: impl Fn(Node) -> [Dart; 2],
) -> impl Iterator<Item = Dart> {
    let [one, other] = held(first);
    let onward = move |&dart: &Dart| {
        let node = circuit.head(dart);
        let [one, other] = held(node);
        (node != first).then_some(one ^ other ^ dart ^ 1)
    };
    std::iter::successors(Some(one.min(other)), onward)
}
