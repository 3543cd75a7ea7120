//! The space of selections: a stack of nodes, each with its own set of live options.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Search;
use super::branch::{Branch, Choices, action, decision, parts};
use super::estimate::{Estimate, estimate};
use super::node::{Node, Scratch};
use super::openings::Openings;
use super::tables::{Goal, Order, Tables};
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Bits, Cover, OptionId, Symmetry};
use crate::search::{Choice, NO_FLOOR, Score, Space, Step, Tree, tree};

/// The rows of lazy rules that a thread remembers take about so many words at most.
const REMEMBERED_WORDS: usize = 1 << 23;

#[derive(Clone)]
pub struct Selector<const W: usize> {
    tables: Arc<Tables<W>>,
    openings: Option<Arc<Openings>>,
    /// For each depth, the live options and then the open demands.
    stack: Vec<u64>,
    stride: usize,
    frames: Vec<Frame>,
    chosen: Bits,
    taken: Vec<OptionId>,
    scratch: Scratch,
    lazy_rows: FxHashMap<(usize, Vec<OptionId>), Bits>,
    random: Option<fastrand::Rng>,
}

#[derive(Clone, Copy)]
struct Frame {
    branch: Branch,
    /// How many options were chosen before the decision that led here.
    before: usize,
}

impl<const W: usize> Selector<W> {
    pub fn new(tables: Tables<W>) -> Selector<W> {
        let none = Bits::empty(tables.model.options);
        let open = &Bits::full(tables.demands)[..tables.demands.div_ceil(64)];
        let stack = [&tables.model.allowed[..], open].concat();
        Selector {
            openings: None,
            stride: stack.len(),
            stack,
            frames: Vec::new(),
            taken: Vec::new(),
            scratch: Scratch {
                options: [none.to_vec(), none.to_vec()],
                demands: open.to_vec(),
                ..Scratch::default()
            },
            chosen: none,
            lazy_rows: FxHashMap::default(),
            random: None,
            tables: Arc::new(tables),
        }
    }

    /// The node at the depth after the last frame.
    #[inline(always)]
    fn next_node(&mut self) -> Node<'_, W> {
        let words = self.tables.words();
        let state = &mut self.stack[self.frames.len() * self.stride..][..self.stride];
        let (live, open) = state.split_at_mut(words);
        let (chosen, taken) = (&self.chosen[..words], &self.taken[..]);
        Node { tables: &self.tables, live, open, chosen, taken, scratch: &mut self.scratch }
    }

    /// Writes the next node's sets, and gives the option that the decision adds. `None` if that is not live.
    #[inline(always)]
    fn descend(&mut self, choice: Choice) -> Option<Option<OptionId>> {
        let (tables, stride, depth) = (&*self.tables, self.stride, self.frames.len());
        let words = tables.words();
        if self.stack.len() < (depth + 1) * stride {
            self.stack.resize((depth + 1) * stride, 0);
        }
        let (parent, child) = self.stack[(depth - 1) * stride..].split_at_mut(stride);
        let (was_live, was_open) = parent.split_at(words);
        let (live, open) = child[..stride].split_at_mut(words);
        match (open, was_open) {
            ([only], [was_only]) => *only = *was_only,
            (open, _) => open.copy_from_slice(was_open),
        }
        let (action, cover, mut option) = parts(choice);
        match &tables.model.conflicts {
            Some(conflicts) if action <= action::TAKE_FIRST => {
                let row = conflicts.row_of_width(option as usize, words);
                for word in 0..words {
                    live[word] = was_live[word] & !row[word];
                }
            }
            _ => live[..words].copy_from_slice(&was_live[..words]),
        }
        match action {
            action::TAKE | action::DROP => {}
            action::TAKE_FIRST_MEMBER => tables.members.remove_below(cover, option, live),
            action::TAKE_FIRST => {
                live[..option as usize / 64].fill(0);
                live[option as usize / 64] &= u64::MAX << (option % 64);
            }
            action::TAKE_ORBIT => {
                option = self.openings.as_ref()?.open(option as usize, live);
                if let Some(conflicts) = &tables.model.conflicts {
                    live.subtract(conflicts.row(option as usize));
                }
            }
            _ => {
                tables.members.remove(cover, live);
                return Some(None);
            }
        }
        live.remove(option);
        if action == action::DROP {
            Some(None)
        } else {
            was_live.has(option).then_some(Some(option))
        }
    }

    /// Strikes out what the lazy rules forbid beside the last option taken and some of the others.
    fn apply_lazy(&mut self) {
        let live = &mut self.stack[self.frames.len() * self.stride..][..self.tables.words];
        if self.lazy_rows.len() * (live.len() + 16) > REMEMBERED_WORDS {
            self.lazy_rows.clear();
        }
        let Some((&last, earlier)) = self.taken.split_last() else { return };
        for (place, rule) in self.tables.model.lazy.iter().enumerate() {
            for mut subset in
                earlier.iter().copied().combinations(earlier.len().min(rule.arity - 2))
            {
                subset.push(last);
                subset.sort_unstable();
                let row = self.lazy_rows.entry((place, subset));
                live.subtract(row.or_insert_with_key(|(_, subset)| (rule.forbidden)(subset)));
            }
        }
    }

    /// The members of a cover, each as the first to be added.
    #[inline(always)]
    fn members(&mut self, cover: u32, choices: &mut Choices) {
        let tables = &*self.tables;
        let live = &self.stack[(self.frames.len() - 1) * self.stride..][..tables.words()];
        let leads = tables.order == Order::First && tables.is_plain;
        let members = if leads { &tables.leading } else { &tables.members };
        members.each(cover as usize, live, |option| choices.options.push(option));
        // Taking one member of a cover with room for one strikes out the others anyway.
        let exclusive = tables.bounds[cover as usize].1 == 1;
        let action = if exclusive { action::TAKE } else { action::TAKE_FIRST_MEMBER };
        choices.action = decision(action, cover, 0);
        if let Some(random) = &mut self.random {
            random.shuffle(&mut choices.options);
            if !exclusive && let Some(&option) = choices.options.first() {
                *choices = either(option);
            }
        } else if let Goal::Weighted(scale) = &tables.goal {
            choices.options.sort_by_key(|&option| Reverse(scale.weights[option as usize]));
        }
    }

    #[inline(always)]
    fn take(&mut self, option: OptionId) {
        self.chosen.insert(option);
        self.taken.push(option);
        if !self.tables.model.lazy.is_empty() {
            self.apply_lazy();
        }
        self.next_node().absorb(option);
    }

    /// False if one of them is not live.
    fn take_companions(&mut self, option: OptionId) -> bool {
        for place in 0..self.tables.model.companions[option as usize].len() {
            let Node { tables, live, .. } = self.next_node();
            let companion = tables.model.companions[option as usize][place];
            if !live.has(companion) {
                return false;
            }
            live.remove(companion);
            if let Some(conflicts) = &tables.model.conflicts {
                live.subtract(conflicts.row(companion as usize));
            }
            self.take(companion);
        }
        true
    }

    #[inline(always)]
    fn keep_first(&mut self, options: usize) {
        for &option in &self.taken[options..] {
            self.chosen.remove(option);
        }
        self.taken.truncate(options);
    }
}

#[inline(always)]
fn either(option: OptionId) -> Choices {
    let mut choices = Choices::new();
    choices.options.push(option);
    choices.last = Some(decision(action::DROP, 0, option));
    choices
}

#[inline(always)]
fn step(solved: bool, branch: Branch) -> Step {
    match (solved, branch) {
        (false, Branch::End) => Step::Dead,
        (false, _) => Step::Open,
        (true, Branch::End) => Step::Solved,
        (true, _) => Step::SolvedAndOpen,
    }
}

impl<const W: usize> Space for Selector<W> {
    type Choices = Choices;

    const STEADY: bool = false;

    fn start(&mut self) -> Step {
        let score = self.score();
        let (solved, mut branch) = self.next_node().judge(score, NO_FLOOR);
        if self.openings.is_some() && branch != Branch::End {
            branch = Branch::Orbit;
        }
        self.frames.push(Frame { branch, before: 0 });
        step(solved, branch)
    }

    #[inline(always)]
    fn choices(&mut self) -> Choices {
        let depth = self.frames.len() - 1;
        let mut choices = Choices::new();
        match self.frames[depth].branch {
            Branch::End => {}
            branch @ (Branch::Member(cover) | Branch::MemberOrNone(cover)) => {
                self.members(cover, &mut choices);
                if branch == Branch::MemberOrNone(cover) && choices.last.is_none() {
                    choices.last = Some(decision(action::DROP_MEMBERS, cover, 0));
                }
            }
            Branch::Any => {
                choices.action = decision(action::TAKE_FIRST, 0, 0);
                for option in self.stack[depth * self.stride..][..self.tables.words()].ones() {
                    choices.options.push(option);
                }
            }
            Branch::Either(option) => choices = either(option),
            Branch::Only(option) => choices.options.push(option),
            Branch::Orbit => {
                choices.action = decision(action::TAKE_ORBIT, 0, 0);
                choices
                    .options
                    .extend(0..self.openings.as_ref().map_or(0, |all| all.orbits().len() as u32));
            }
        }
        choices
    }

    #[inline(always)]
    fn enter(&mut self, choice: Choice, floor: Score) -> Step {
        let Some(added) = self.descend(choice) else { return Step::Dead };
        let before = self.taken.len();
        if let Some(option) = added {
            self.take(option);
            if !self.tables.model.companions.is_empty() && !self.take_companions(option) {
                self.keep_first(before);
                return Step::Dead;
            }
        }
        let score = self.score();
        let (solved, branch) = self.next_node().judge(score, floor);
        // A set is a solution where its last option is added, and not again as others are struck out.
        let step = step(solved && added.is_some(), branch);
        if step == Step::Dead {
            self.keep_first(before);
        } else {
            self.frames.push(Frame { branch, before });
        }
        step
    }

    #[inline(always)]
    fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.keep_first(frame.before);
        }
    }

    fn read(&self, into: &mut Vec<i64>) {
        into.extend(self.chosen.ones().map(i64::from));
    }

    #[inline(always)]
    fn score(&self) -> Score {
        let Some(objective) = &self.tables.model.objective else { return 0 };
        objective.constant
            + match &self.tables.goal {
                Goal::None => 0,
                Goal::Size(weight) => weight * self.taken.len() as i64,
                Goal::Weighted(scale) => scale.total(&self.taken),
            }
    }

    #[inline(always)]
    fn weight(&mut self) -> u64 {
        self.openings.as_ref().map_or(1, |openings| openings.weight(&self.taken, &self.chosen))
    }

    /// The highest floor at which the bounds leave the root open.
    fn ceiling(&self) -> Option<Score> {
        let objective = self.tables.model.objective.as_ref()?;
        let sum = |part: fn(i64, i64) -> i64| -> i64 {
            objective.constant
                + objective.weights.iter().map(|&weight| part(weight, 0)).sum::<i64>()
        };
        let (mut low, mut high) = (sum(i64::min), sum(i64::max));
        while low < high {
            let floor = high - (high - low) / 2;
            let mut root = Selector { frames: Vec::new(), taken: Vec::new(), ..self.clone() };
            root.chosen.fill(0);
            let (solved, branch) = root.next_node().judge(objective.constant, floor);
            let reached = (solved && objective.constant >= floor) || branch != Branch::End;
            (low, high) = if reached { (floor, high) } else { (low, floor - 1) };
        }
        Some(high)
    }

    fn effort(&self, nodes: u64) -> u64 {
        let Tables { model, words, bounds, is_plain, demands, .. } = &*self.tables;
        let covers = if *is_plain { demands / 4 } else { bounds.len() };
        let floods = 5 * model.connections.len() * model.options;
        nodes
            * (40
                + covers * (2 + words)
                + 100 * model.sums.len()
                + 2000 * model.lazy.len().min(10)
                + floods) as u64
    }

    fn shuffle(&mut self, seed: u64) -> bool {
        // An opening would send every restart the same way.
        self.openings = None;
        self.random = Some(fastrand::Rng::with_seed(seed));
        true
    }

    fn restart_nodes(&self, attempt: u64) -> Option<u64> {
        let first = 100 + 4 * self.tables.demands as u64;
        (self.tables.demands > 0 && attempt < 40).then(|| first << (attempt / 6))
    }
}

impl<const W: usize> Search for Selector<W> {
    fn with_symmetry(&self, symmetry: &Symmetry) -> Option<Box<dyn Search>> {
        Some(Box::new(Selector {
            openings: Some(Arc::new(Openings::new(symmetry))),
            ..self.clone()
        }))
    }

    fn estimate(&self, samples: usize) -> Estimate {
        estimate(self.clone(), samples)
    }

    fn node_cost(&self) -> usize {
        let (tables, model) = (&self.tables, &self.tables.model);
        let words =
            |cover: &Cover| cover.members.iter().map(|member| member / 64).dedup().count().max(2);
        // About half of the demands are open, at the depths that have the most nodes.
        let scanned =
            model.covers.iter().filter(|cover| cover.low > 0 && tables.order == Order::Fewest);
        let pairs = if model.thirds.is_some() { tables.words * model.size.0 / 2 } else { 0 };
        35 + tables.words + pairs + scanned.map(words).sum::<usize>() / 2 + 4 * model.guarded.len()
    }

    fn tree(&self) -> Box<dyn Tree> {
        tree(self.clone())
    }
}
