//! For one order of the places: when each option is decided, and for how long each fact must be remembered.

use itertools::Itertools;

use crate::engine::frontier::model::{Decisions, ItemId, OptionId, Weights};

/// The options of a step are the bits of a word.
const MOST_OPTIONS: usize = 64;

/// The steps that write or read a fact, both ends included.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: usize,
    pub last: usize,
}

pub struct Timetable {
    /// The options of each step, ascending. They all use one place.
    pub steps: Vec<Vec<OptionId>>,
    step_of: Vec<usize>,
    /// How often each item is used.
    pub items: Vec<Option<Span>>,
    /// For each option, whether an earlier one rules it out.
    pub bans: Vec<Option<Span>>,
    /// For each option, whether it was taken, if a later one earns something with it.
    pub memories: Vec<Option<Span>>,
    /// A reported counter lasts beyond the last step.
    pub counters: Vec<Option<Span>>,
}

impl Span {
    /// Whether the layer after that step holds the fact.
    pub fn outlasts(self, step: usize) -> bool {
        self.first <= step && step < self.last
    }
}

fn stretch(span: &mut Option<Span>, first: usize, last: usize) {
    let old = span.unwrap_or(Span { first, last });
    *span = Some(Span { first: old.first.min(first), last: old.last.max(last) });
}

impl Timetable {
    pub fn new(model: &Decisions, order: &[ItemId]) -> Timetable {
        let mut turns = vec![0; model.places];
        order.iter().enumerate().for_each(|(turn, &place)| turns[place as usize] = turn);
        let mut by_turn = vec![Vec::new(); model.places];
        for option in model.option_ids() {
            let turn = model.places_of(option).map(|place| turns[place as usize]).min();
            by_turn[turn.expect("every option uses a place")].push(option);
        }
        let steps =
            by_turn.iter().flat_map(|all| all.chunks(MOST_OPTIONS)).map(Vec::from).collect_vec();
        let (mut step_of, mut items) =
            (vec![0; model.options.len()], vec![None; model.items.len()]);
        for (step, options) in steps.iter().enumerate() {
            for &option in options {
                step_of[option as usize] = step;
                model
                    .uses(option)
                    .iter()
                    .for_each(|&item| stretch(&mut items[item as usize], step, step));
            }
        }
        let [bans, memories] = [(); 2].map(|()| vec![None; model.options.len()]);
        let mut table = Timetable { steps, step_of, items, bans, memories, counters: Vec::new() };
        for &(a, b) in &model.conflicts {
            let (earlier, later) = table.in_order(a, b);
            let (first, last) = (table.step_of(earlier), table.step_of(later));
            stretch(&mut table.bans[later as usize], first, last);
        }
        table.note_earnings(&model.score);
        for counter in &model.counters {
            let span = table.note_earnings(&counter.weights);
            let last = |span: Span| if counter.is_reported { table.steps.len() } else { span.last };
            table.counters.push(span.map(|span| Span { last: last(span), ..span }));
        }
        table
    }

    /// Gives the steps that earn something.
    fn note_earnings(&mut self, weights: &Weights) -> Option<Span> {
        let mut span = None;
        for &(option, _) in &weights.singles {
            stretch(&mut span, self.step_of(option), self.step_of(option));
        }
        for &(a, b, _) in &weights.pairs {
            let (earlier, later) = self.in_order(a, b);
            let (first, last) = (self.step_of(earlier), self.step_of(later));
            stretch(&mut self.memories[earlier as usize], first, last);
            stretch(&mut span, last, last);
        }
        span
    }

    pub fn step_of(&self, option: OptionId) -> usize {
        self.step_of[option as usize]
    }

    /// For each option, the later ones that it rules out.
    pub fn rivals(&self, model: &Decisions) -> Vec<Vec<OptionId>> {
        let mut rivals = vec![Vec::new(); model.options.len()];
        for (earlier, later) in model.conflicts.iter().map(|&(a, b)| self.in_order(a, b)) {
            rivals[earlier as usize].push(later);
        }
        rivals
    }

    /// The one that is decided first, and the other.
    pub fn in_order(&self, a: OptionId, b: OptionId) -> (OptionId, OptionId) {
        if (self.step_of(a), a) < (self.step_of(b), b) { (a, b) } else { (b, a) }
    }
}
